"""`analyze` and `ideas`."""

import textwrap
from typing import Annotated

import typer

from cmig_studio.cli.common import (
    Answer,
    Json,
    ListFile,
    ReasonerName,
    Text,
    answer_each,
    entries_from,
    settings_with,
)
from cmig_studio.core.i18n import tr
from cmig_studio.core.reasoning import Domains, Reasoning
from cmig_studio.core.strategy import STRATEGIES, Level, strategy_title
from cmig_studio.studio.lists import Entry
from cmig_studio.studio.studio import IDEA_COUNT, Studio
from cmig_studio.studio.thinking import literal_advice

Target = Annotated[
    str | None, typer.Option(help="What the metaphor is about, in place of the reasoner's reading.")
]
Source = Annotated[str | None, typer.Option(help="What it is like, in place of the reasoner's reading.")]
Dependency = Annotated[
    Level | None, typer.Option(help="Does the idea need the source?", case_sensitive=False)
]
Interference = Annotated[
    Level | None, typer.Option(help="Would a real source mislead?", case_sensitive=False)
]


def analyze(
    text: Text = None,
    file: ListFile = None,
    reasoner: ReasonerName = "builtin",
    target: Target = None,
    source: Source = None,
    dependency: Dependency = None,
    interference: Interference = None,
    as_json: Json = False,
) -> None:
    """Show CMIG's steps for a metaphor."""
    with Studio(settings=settings_with(reasoner=reasoner)) as studio:

        def answer(entry: Entry) -> Answer:
            reasoning = analyze_entry(studio, entry, target, source, dependency, interference)
            return reasoning_record(reasoning, reasoner), reasoning_prose(
                reasoning, studio.notes_on(reasoning)
            )

        answer_each(entries_from(text, file), answer, as_json)


def ideas(
    topic: Annotated[str | None, typer.Argument(help="A topic, a headline or an article.")] = None,
    file: ListFile = None,
    reasoner: ReasonerName = "builtin",
    count: Annotated[int, typer.Option(min=1, max=50, help="How many to propose.")] = IDEA_COUNT,
    as_json: Json = False,
) -> None:
    """Propose metaphors for a topic."""
    with Studio(settings=settings_with(reasoner=reasoner)) as studio:

        def answer(entry: Entry) -> Answer:
            found = studio.ideas(entry.text, count)
            cliche = f"  ({tr('cliché')})"
            prose = "\n".join(f"{idea.text}{cliche * idea.cliche}\n    {idea.why}" for idea in found)
            return {"text": entry.text, "ideas": found}, prose

        answer_each(entries_from(topic, file), answer, as_json)


def analyze_entry(
    studio: Studio,
    entry: Entry,
    target: str | None,
    source: str | None,
    dependency: Level | None,
    interference: Level | None,
) -> Reasoning:
    return studio.analyze(
        entry.text,
        target=target or entry.target,
        source=source or entry.source,
        meaning=entry.meaning,
        dependency=dependency,
        interference=interference,
    )


def reasoning_record(reasoning: Reasoning, reasoner: str) -> dict[str, object]:
    steps = reasoning if reasoning.figurative else Reasoning()
    domains = steps.domains.value if steps.domains else Domains()
    return {
        "text": reasoning.text,
        "figurative": reasoning.figurative,
        "target": steps.target or None,
        "source": steps.source or None,
        "target_text": domains.target_text,
        "source_text": domains.source_text,
        "meaning": steps.meaning_text or None,
        "attributes": [{"name": chip.name, "kept": chip.kept, "reason": chip.reason} for chip in steps.chips],
        "dependency": steps.dependency and steps.dependency.value.level,
        "interference": steps.interference and steps.interference.value.level,
        "strategy": steps.strategy,
        "prompts": {each: steps.prompt(each).text for each in STRATEGIES} if steps.figurative else None,
        "reasoner": reasoner,
    }


def reasoning_prose(reasoning: Reasoning, notes: list[str]) -> str:
    if not reasoning.figurative:
        return f"{reasoning.text}\n  {literal_advice()}\n"
    rows = [(tr("Target"), reasoning.target), (tr("Source"), reasoning.source)]
    rows += [("", note) for note in notes]
    rows.append((tr("Meaning"), reasoning.meaning_text))
    rows += [
        (tr("Kept") if chip.kept else tr("Removed"), f"{chip.name}: {chip.reason}")
        for chip in reasoning.chips
    ]
    for title, step in (
        (tr("Dependency"), reasoning.dependency),
        (tr("Interference"), reasoning.interference),
    ):
        rows += [(title, f"{step.value.level}: {step.value.reason}")] if step else []
    for strategy in STRATEGIES:
        mark = " *" if strategy == reasoning.strategy else ""
        rows.append((strategy_title(strategy) + mark, reasoning.prompt(strategy).text))
    lines = [
        textwrap.fill(value or "-", 100, initial_indent=f"  {title:<16}", subsequent_indent=" " * 18)
        for title, value in rows
    ]
    return "\n".join([reasoning.text, *lines, ""])
