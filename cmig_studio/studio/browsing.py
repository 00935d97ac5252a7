"""Filters, groups and sorts a project's pictures."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from cmig_studio.core.i18n import tr, trn
from cmig_studio.core.picture import Flag, Picture
from cmig_studio.core.strategy import STRATEGIES, strategy_title
from cmig_studio.studio.document import Document
from cmig_studio.studio.undo import Editable

Grouping = Literal["metaphor", "strategy", "generator", "stars", "flag", "none"]
Sorting = Literal["oldest", "newest", "stars", "score"]


class Sieve(Struct, frozen=True, kw_only=True):
    """None lets everything through."""

    metaphor: str | None = None
    strategy: str | None = None
    generator: str | None = None
    least_stars: int = 0
    flags: tuple[Flag, ...] | None = None
    # Every word must be in the metaphor, the prompt, the model's name, the caption or a note.
    text: str = ""
    trash: bool = False
    group_by: Grouping = "metaphor"
    sort_by: Sorting = "oldest"


def flag_title(flag: Flag) -> str:
    return {"pick": tr("Picks"), "none": tr("Unflagged"), "reject": tr("Rejected")}[flag]


def stars_title(stars: int) -> str:
    return trn("{count} star", "{count} stars", stars).format(count=stars)


def sift(document: Document, sieve: Sieve) -> list[tuple[str, list[Picture]]]:
    """The groups, each with its title."""
    words = sieve.text.casefold().split()
    pictures = [
        picture
        for picture in document.pictures(sieve.metaphor, sieve.trash)
        if picture.marks.stars >= sieve.least_stars
        and sieve.strategy in (None, picture.recipe.strategy)
        and sieve.generator in (None, picture.recipe.generator)
        and (sieve.flags is None or picture.marks.flag in sieve.flags)
        and (not words or _holds(picture, words))
    ]
    key, title = _grouping(document, sieve.group_by)
    groups = defaultdict(list)
    for picture in _in_order(pictures, sieve.sort_by):
        groups[key(picture)].append(picture)
    return [(title(groups[each][0]), groups[each]) for each in sorted(groups)]


def trash(document: Document, picture_ids: Iterable[str]) -> None:
    document.mark(picture_ids, tr("Move to the trash"), trashed=True)


def restore(document: Document, picture_ids: Iterable[str]) -> None:
    """A picture of a closed metaphor comes back with the metaphor."""
    with document.lock:
        restored: dict[str, Editable] = {}
        for picture in map(document.picture, picture_ids):
            restored[picture.id] = replace(picture.marks, trashed=False)
            restored[picture.metaphor] = replace(document.metaphor(picture.metaphor), trashed=False)
        document.commit(tr("Restore from the trash"), restored)


def _holds(picture: Picture, words: list[str]) -> bool:
    recipe, marks, seen = picture.recipe, picture.marks, picture.scores.caption
    notes = (
        marks.note.text,
        marks.caption,
        seen.text if seen else "",
        *(pin.note.text for pin in marks.pins),
    )
    text = " ".join((recipe.text, recipe.prompt, recipe.model, *notes)).casefold()
    return all(word in text for word in words)


def _in_order(pictures: list[Picture], sorting: Sorting) -> list[Picture]:
    match sorting:
        case "oldest":
            return pictures
        case "newest":
            return pictures[::-1]
        case "stars":
            return sorted(pictures, key=lambda picture: -picture.marks.stars)
        case "score":
            return sorted(pictures, key=_by_score)


def _by_score(picture: Picture) -> tuple[bool, str, str, str, float]:
    """Scores from different metaphors, models or meanings are kept apart, since they don't compare."""
    lip = picture.scores.measured.get("lip")
    return (False, picture.metaphor, lip.model, lip.against, -lip.value) if lip else (True, "", "", "", 0)


def _grouping(document: Document, by: Grouping) -> tuple[Callable[[Picture], Any], Callable[[Picture], str]]:
    """What puts a picture's group in its place, and the group's title."""
    places = {name: place for place, name in enumerate((*STRATEGIES, "pick", "none", "reject"))}
    groupings: dict[Grouping, tuple[Callable[[Picture], Any], Callable[[Picture], str]]] = {
        "metaphor": (
            lambda each: each.metaphor,
            lambda each: document.metaphor(each.metaphor).reasoning.text or tr("No metaphor"),
        ),
        "strategy": (
            lambda each: (places.get(each.recipe.strategy, len(places)), each.recipe.strategy),
            lambda each: strategy_title(each.recipe.strategy),
        ),
        "generator": (lambda each: each.recipe.generator, lambda each: each.recipe.generator),
        "stars": (lambda each: -each.marks.stars, lambda each: stars_title(each.marks.stars)),
        "flag": (lambda each: places[each.marks.flag], lambda each: flag_title(each.marks.flag)),
        "none": (lambda _: 0, lambda _: tr("All pictures")),
    }
    return groupings[by]
