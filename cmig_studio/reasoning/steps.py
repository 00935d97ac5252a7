"""The order of CMIG's steps, what each follows from, and when one is out of date."""

import hashlib
from typing import Any

from msgspec.structs import replace

from cmig_studio.core.errors import BadInput
from cmig_studio.core.files import compact_json
from cmig_studio.core.i18n import tr
from cmig_studio.core.reasoning import DESIGNER, MAX_TEXT_LENGTH, Attribute, Reasoning, Step, StepName
from cmig_studio.core.strategy import STRATEGIES
from cmig_studio.core.task import Task
from cmig_studio.reasoning.base import Reasoner

STEPS: tuple[StepName, ...] = ("domains", "meaning", "attributes", "dependency", "interference", *STRATEGIES)

Chips = tuple[Attribute, ...]


def step_of(reasoning: Reasoning, name: StepName) -> Step[Any] | None:
    step: Step[Any] | None = getattr(reasoning, name)
    return step


def fingerprint(reasoning: Reasoning, name: StepName) -> str:
    """A hash of what the step follows from."""
    inputs: list[object] = [" ".join(reasoning.text.split())]
    if name != "domains":
        inputs += [reasoning.target, reasoning.source]
    if name not in ("domains", "meaning"):
        inputs.append(reasoning.meaning_text)
    if name in STRATEGIES:
        inputs += [reasoning.kept, reasoning.removed, reasoning.take]
    return hashlib.blake2b(compact_json(inputs), digest_size=8).hexdigest()


def by_designer(reasoning: Reasoning, name: StepName) -> bool:
    step = step_of(reasoning, name)
    return step is not None and step.author == DESIGNER


def is_stale(reasoning: Reasoning, name: StepName) -> bool:
    step = step_of(reasoning, name)
    return step is not None and step.inputs != fingerprint(reasoning, name)


def can_write(reasoning: Reasoning, name: StepName) -> bool:
    return bool(reasoning.text.strip()) if name == "domains" else reasoning.figurative


def is_due(reasoning: Reasoning, name: StepName) -> bool:
    """Whether a reasoner should write the step: it is missing or out of date, and not the designer's."""
    missing = step_of(reasoning, name) is None
    wanted = missing or (is_stale(reasoning, name) and not by_designer(reasoning, name))
    return wanted and can_write(reasoning, name)


def out_of_date(reasoning: Reasoning) -> set[StepName]:
    """The first step that is due and all that will follow from it, but for the designer's own."""
    due = {name for name in STEPS if is_due(reasoning, name)}
    if "attributes" in due:
        due.update(STRATEGIES)
    if due & {"domains", "meaning"}:
        due.update(STEPS[1:])
    return {name for name in due if not by_designer(reasoning, name)}


def check_text(text: str) -> None:
    if not text.strip():
        raise BadInput(tr("Type a metaphor first, such as “Time is money”."))
    if len(text) > MAX_TEXT_LENGTH:
        message = tr(
            "That is {length:,} characters, and the limit is {limit:,}. Keep the sentence with the metaphor."
        )
        raise BadInput(message.format(length=len(text), limit=MAX_TEXT_LENGTH))


def ask(reasoner: Reasoner, given: Reasoning, name: StepName, task: Task) -> object:
    """The reasoner's value for one step."""
    check_text(given.text or given.target)
    match name:
        case "domains":
            return reasoner.domains(given, task)
        case "meaning":
            return reasoner.meaning(given, task)
        case "attributes":
            return reasoner.attributes(given, task)
        case "dependency" | "interference":
            return reasoner.judge(given, name, task)
        case _:
            return reasoner.prompt(given, name, task)


def with_step(reasoning: Reasoning, name: StepName, value: Any, author: str) -> Reasoning:
    if name == "attributes":
        value, dormant = _under_edits(value, (*reasoning.dormant, *reasoning.chips))
        reasoning = replace(reasoning, dormant=dormant)
    return replace(reasoning, **{name: Step(value, author, fingerprint(reasoning, name))})


def _under_edits(fresh: Chips, old: Chips) -> tuple[Chips, Chips]:
    """Fresh attributes with the designer's edits laid over them, and the choices left without a chip."""
    edits = {(chip.proposed or chip).name.casefold(): chip for chip in old if chip.edited}
    chips = [edits.pop(chip.name.casefold(), chip) for chip in fresh]
    dormant = tuple(chip for chip in edits.values() if chip.proposed and chip.proposed.name == chip.name)
    chips += [chip for chip in edits.values() if chip not in dormant]
    # Where a name stands twice, the designer's chip wins.
    unique = {chip.name.casefold(): chip for chip in chips}
    unique.update({chip.name.casefold(): chip for chip in chips if chip.edited})
    return tuple(unique.values()), dormant


def bring_up_to_date(reasoning: Reasoning, reasoner: Reasoner, task: Task) -> Reasoning:
    """Writes every step that is due, in order."""
    for name in STEPS:
        if is_due(reasoning, name):
            reasoning = with_step(reasoning, name, ask(reasoner, reasoning, name, task), reasoner.label)
    return reasoning


def confirmed(reasoning: Reasoning) -> Reasoning:
    """The designer's steps, accepted as still true of the steps before them as they now stand."""
    own = {name: step for name in STEPS if (step := step_of(reasoning, name)) and step.author == DESIGNER}
    return replace(
        reasoning, **{name: replace(step, inputs=fingerprint(reasoning, name)) for name, step in own.items()}
    )


def outgrown(reasoning: Reasoning) -> list[StepName]:
    """The designer's steps that were written for earlier steps which have since changed."""
    return [name for name in STEPS if by_designer(reasoning, name) and is_stale(reasoning, name)]
