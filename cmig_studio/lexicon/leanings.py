"""How a word leans in metaphors, as estimated by `python -m training.leanings`."""

from bisect import bisect_left
from functools import cache, lru_cache
from typing import NamedTuple

from cmig_studio.core.paths import resource
from cmig_studio.lexicon.dictionary import PartOfSpeech, senses

TABLE = resource("reasoner", "leanings.tsv")


class Leanings(NamedTuple):
    """Each runs from 0 to 1."""

    # It is what metaphors are about.
    topic: float = 0.2
    # It is borrowed for its picture.
    image: float = 0.2
    tangible: float = 0.5
    # It is a creature, or something that only creatures do.
    living: float = 0.5


@cache
def _table() -> list[str]:
    return TABLE.read_text(encoding="utf-8").splitlines()[1:]


def _own(word: str) -> Leanings | None:
    table = _table()
    at = bisect_left(table, f"{word}\t")
    name, *percents = table[min(at, len(table) - 1)].split("\t")
    return Leanings(*(int(percent) / 100 for percent in percents)) if name == word else None


@lru_cache(maxsize=8192)
def leanings(word: str, pos: PartOfSpeech) -> Leanings:
    """A word that the table lacks leans as its nearest relative does."""
    last = word.rpartition("-")[2]
    readings = senses(last, pos) or senses(last, "v")
    relatives = [name for found in readings for name in (*found.alike, *found.broader)]
    names = [*(found.base for found in readings), last, *relatives]
    return next(filter(None, map(_own, names)), Leanings())
