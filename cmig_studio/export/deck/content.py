"""What a deck says. Only what a client may see gets in here, so no later step can leak anything."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from cmig_studio.core.i18n import language, tr, trn
from cmig_studio.core.picture import Picture, Pin
from cmig_studio.core.project import Note, Project
from cmig_studio.core.reasoning import DESIGNER, Reasoning
from cmig_studio.core.strategy import STRATEGIES, strategy_title
from cmig_studio.export.item import SKETCH, Item
from cmig_studio.services.keys import redact

HEADLINE_LENGTH = 120
MODELS_NAMED = 4
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")


class Plate(Struct, frozen=True, kw_only=True):
    """A picture in a deck."""

    id: str
    # What the client calls it in a reply, such as "2B".
    number: str
    image: Path | bytes
    ratio: float
    strategy: str
    is_sketch: bool
    is_ai: bool
    model: str
    stars: int
    # What a viewer sees, for a screen reader.
    description: str
    note: str
    pins: tuple[Pin, ...]

    @property
    def treatment(self) -> str:
        return strategy_title(self.strategy) if self.strategy in STRATEGIES else ""

    @property
    def origin(self) -> str:
        return tr("Sketch") if self.is_sketch else tr("AI-generated") if self.is_ai else tr("Imported")


class Concept(Struct, frozen=True):
    title: str
    rationale: str
    note: str
    plates: tuple[Plate, ...]
    lead: Plate
    # The best of each strategy, if there are two or more.
    compared: tuple[Plate, ...]
    # A sentence on each strategy.
    approaches: dict[str, str]


class Deck(Struct, frozen=True):
    title: str
    brief: str
    note: str
    day: str
    concepts: tuple[Concept, ...]
    disclosure: str


class Draft(Struct, frozen=True):
    """A metaphor and its chosen pictures, best first, each with whether AI made it."""

    reasoning: Reasoning
    rationale: str
    note: Note
    items: list[tuple[Item, bool]]


def best_first(pictures: Sequence[Picture], reasoning: Reasoning) -> list[Picture]:
    """A pick, then stars, then a render before a sketch, then the strategy that the tests chose."""

    def merit(picture: Picture) -> tuple[object, ...]:
        marks, recipe = picture.marks, picture.recipe
        chosen = recipe.strategy == reasoning.strategy
        return marks.flag == "pick", marks.stars, recipe.generator != SKETCH, chosen, picture.id

    return sorted(pictures, key=merit, reverse=True)


def suggested_rationale(reasoning: Reasoning, strategy: str) -> str:
    """Two lines: what the metaphor says, and how the picture says it."""
    return "\n".join(filter(None, (reasoning.meaning_text.strip(), _approaches(reasoning).get(strategy))))


def build_deck(project: Project, drafts: Sequence[Draft]) -> Deck:
    concepts = tuple(_concept(number, draft) for number, draft in enumerate(drafts, 1))
    title, brief = printable(project.title, " "), printable(project.brief)
    if not title and len(brief) <= HEADLINE_LENGTH and "\n" not in brief:
        title = brief
    return Deck(
        title or (concepts[0].title if len(concepts) == 1 else tr("Picture concepts")),
        "" if brief == title else brief,
        _for_client(project.note),
        _today(),
        concepts,
        " ".join([_disclosure([plate for each in concepts for plate in each.plates]), *_on_words(drafts)]),
    )


def printable(text: str, between_lines: str = "\n") -> str:
    """Without keys, control characters or empty lines."""
    lines = (_UNPRINTABLE.sub("", line.replace("\t", " ")).strip() for line in text.splitlines())
    return unicodedata.normalize("NFC", redact(between_lines.join(filter(None, lines))))


def _for_client(note: Note) -> str:
    return printable(note.text) if note.for_client else ""


def _today() -> str:
    from babel.dates import format_date

    return format_date(date.today(), "long", "en_GB" if language() == "en" else language())


def _concept(number: int, draft: Draft) -> Concept:
    title = printable(draft.reasoning.text, " ") or tr("Pictures")
    ranked = [item.picture for item, _ in draft.items]
    best = {picture.recipe.strategy: picture.id for picture in reversed(ranked)}
    compared = [best[strategy] for strategy in STRATEGIES if strategy in best]
    compared = compared if len(compared) > 1 else []
    # The pictures that stand side by side are lettered from left to right.
    items = {item.picture.id: (item, is_ai) for item, is_ai in draft.items}
    plates = {
        id: _plate(f"{number}{_letters(index)}", *items[id], title)
        for index, id in enumerate(dict.fromkeys([*compared, *items]))
    }
    lead = plates[ranked[0].id]
    return Concept(
        title=title,
        rationale=printable(draft.rationale.strip() or suggested_rationale(draft.reasoning, lead.strategy)),
        note=_for_client(draft.note),
        plates=tuple(plates.values()),
        lead=lead,
        compared=tuple(plates[id] for id in compared),
        approaches={name: printable(text, " ") for name, text in _approaches(draft.reasoning).items()},
    )


def _plate(number: str, item: Item, is_ai: bool, title: str) -> Plate:
    picture, marks = item.picture, item.picture.marks
    return Plate(
        id=picture.id,
        number=number,
        image=item.image,
        ratio=max(1, picture.width) / max(1, picture.height),
        strategy=picture.recipe.strategy,
        is_sketch=picture.recipe.generator == SKETCH,
        is_ai=is_ai,
        # A local model may be named by its folder, which is no business of the client's.
        model=printable(re.split(r"[/\\]", picture.recipe.model.rstrip("/\\"))[-1], " ")[:40],
        stars=marks.stars,
        description=title,
        note=_for_client(marks.note),
        pins=tuple(
            replace(pin, note=Note(_for_client(pin.note), True)) for pin in marks.pins if pin.note.for_client
        ),
    )


def _letters(index: int) -> str:
    return (_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _approaches(reasoning: Reasoning) -> dict[str, str]:
    if not reasoning.figurative:
        return {}
    sentences = {
        "dominant": tr("The {source} is in plain view, so the idea reads at a glance."),
        "weakening": tr("The {source} is only suggested, so the viewer completes the thought."),
        "omission": tr("The {source} stays out of the picture; only its character remains."),
    }
    from cmig_studio.reasoning.builtin.pair import source_noun

    source = source_noun(reasoning)
    return {strategy: sentence.format(source=source) for strategy, sentence in sentences.items()}


def _on_words(drafts: Sequence[Draft]) -> list[str]:
    """Says so if a language model's words stand in a rationale unedited."""
    from cmig_studio.reasoning.builtin.reasoner import BuiltinReasoner

    meanings = (each.reasoning.meaning for each in drafts if not each.rationale.strip())
    authors = {meaning.author for meaning in meanings if meaning} - {"", DESIGNER, BuiltinReasoner.label}
    return [tr("Some of the wording was drafted with AI.")] if authors else []


def _disclosure(plates: list[Plate]) -> str:
    made, sketches = sum(each.is_ai for each in plates), sum(each.is_sketch for each in plates)
    others = len(plates) - made - sketches
    if sketches == len(plates):
        return tr("No picture here is AI-generated: the sketches are composed from pictograms.")
    models = Counter(each.model for each in plates if each.is_ai and each.model)
    named = ", ".join(
        [*(name for name, _ in models.most_common(MODELS_NAMED)), *"…"[: len(models) > MODELS_NAMED]]
    )
    sentences = (
        (
            made,
            trn(
                "{count} picture is AI-generated{models}.", "{count} pictures are AI-generated{models}.", made
            ),
        ),
        (
            sketches,
            trn(
                "{count} sketch is composed from pictograms, without an image model.",
                "{count} sketches are composed from pictograms, without an image model.",
                sketches,
            ),
        ),
        (
            others,
            trn(
                "{count} imported picture carries no AI label.",
                "{count} imported pictures carry no AI label.",
                others,
            ),
        ),
    )
    return " ".join(
        text.format(count=count, models=named and f" ({named})") for count, text in sentences if count
    )
