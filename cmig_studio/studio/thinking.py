"""Runs a reasoner over a metaphor's steps: an instant one with each edit, a slow one on request."""

from contextlib import suppress

from msgspec.structs import replace

from cmig_studio.core.errors import BadInput, Cancelled, StudioError, unexpected
from cmig_studio.core.i18n import tr
from cmig_studio.core.reasoning import DESIGNER, Idea, Reasoning, StepName
from cmig_studio.core.strategy import strategy_title
from cmig_studio.core.task import Task
from cmig_studio.reasoning import steps
from cmig_studio.reasoning.base import Reasoner
from cmig_studio.studio import edits
from cmig_studio.studio.document import Document
from cmig_studio.studio.undo import ONE_RUN


def step_title(name: StepName) -> str:
    titles = {
        "domains": tr("Domains"),
        "meaning": tr("Meaning"),
        "attributes": tr("Attributes"),
        "dependency": tr("Dependency"),
        "interference": tr("Interference"),
    }
    return titles.get(name) or tr("Prompt: {strategy}").format(strategy=strategy_title(name))


def flowed(reasoning: Reasoning, reasoner: Reasoner) -> Reasoning:
    """The reasoning with its free steps brought up to date. Text that can't be read is kept as it is."""
    if reasoner.instant:
        # Not even a fault in the reasoner may cost the edit. `obstacle` says what went wrong.
        with suppress(Exception):
            return steps.bring_up_to_date(reasoning, reasoner, Task())
    return reasoning


def from_idea(idea: Idea, reasoner: Reasoner) -> Reasoning:
    """The idea's own domains stand, however its sentence would be read."""
    named = edits.set_domains(idea.target, idea.source).apply(Reasoning(text=idea.text))
    domains = named.domains and replace(named.domains, author=reasoner.label)
    return flowed(replace(named, domains=domains), reasoner)


def obstacle(reasoning: Reasoning, reasoner: Reasoner) -> str:
    """Why the steps can't follow the text as it stands; empty if they can."""
    try:
        if reasoning.text.strip():
            steps.check_text(reasoning.text)
        if reasoner.instant:
            steps.bring_up_to_date(reasoning, reasoner, Task())
    except StudioError as error:
        return str(error)
    except Exception as error:
        return str(unexpected(error))
    return ""


def check_drawable(reasoning: Reasoning) -> None:
    if not reasoning.figurative:
        steps.check_text(reasoning.text)
        raise BadInput(literal_advice())


def literal_advice() -> str:
    return tr("This reads as a literal sentence. Compare it to something, or name a target and a source.")


def think(document: Document, metaphor_id: str, reasoner: Reasoner, task: Task, second_opinion: bool) -> None:
    """Writes the steps that are due, and with `second_opinion` those that another reasoner wrote.

    Each lands as it arrives, unless the designer has meanwhile changed it or what it follows from.
    """
    start = document.metaphor(metaphor_id).reasoning
    steps.check_text(start.text or start.target)
    for done, name in enumerate(steps.STEPS):
        given = document.metaphor(metaphor_id).reasoning
        step = steps.step_of(given, name)
        by_another = step is not None and step.author not in (DESIGNER, reasoner.label)
        if not (
            steps.is_due(given, name) or (second_opinion and by_another and steps.can_write(given, name))
        ):
            continue
        task.check()
        task.report(done / len(steps.STEPS), step_title(name))
        value = steps.ask(reasoner, given, name, task)
        with document.lock:
            task.check()
            now = document.metaphor(metaphor_id).reasoning
            if steps.by_designer(now, name):
                continue
            if steps.fingerprint(now, name) != steps.fingerprint(given, name):
                # Going on would pay for steps that follow from one that is already out of date.
                raise Cancelled
            written = steps.with_step(now, name, value, reasoner.label)
            label = tr("Reason with {reasoner}").format(reasoner=reasoner.label)
            document.change_metaphor(metaphor_id, label, ONE_RUN, reasoning=written)
