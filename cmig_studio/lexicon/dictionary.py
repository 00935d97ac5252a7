"""What WordNet says of any English word: its parts of speech, base forms, sort and relatives."""

import gzip
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Literal

from msgspec import Struct

from cmig_studio.core.paths import resource

TABLE = resource("reasoner", "dictionary.tsv.gz")

PartOfSpeech = Literal["n", "v", "a", "r"]
Inflection = Literal["", "s", "ed", "ing", "er"]

HISSED = tuple((f"{end}es", end) for end in ("s", "x", "z", "ch", "sh", "o"))
ENDINGS: dict[PartOfSpeech, tuple[tuple[str, str], ...]] = {
    "n": (("s", ""), *HISSED, ("ies", "y"), ("men", "man")),
    "v": (("s", ""), *HISSED, ("ies", "y"), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")),
    "a": (("er", "e"), ("er", ""), ("est", "e"), ("est", "")),
    "r": (),
}


class Sense(Struct, frozen=True):
    """One way to read a word."""

    base: str
    pos: PartOfSpeech
    inflection: Inflection
    # How often WordNet's tagged texts use the base form as this part of speech.
    uses: int
    # A noun's kinds or a verb's fields, usual one first; then "name", or "animate" for what only people do.
    # For an adjective such as "economic", the noun that it refers to.
    sorts: tuple[str, ...]
    alike: tuple[str, ...]
    broader: tuple[str, ...]


@cache
def _table() -> list[str]:
    return gzip.decompress(TABLE.read_bytes()).decode("ascii").split("\n")


def _rows(word: str, pos: PartOfSpeech) -> Iterator[list[str]]:
    table, prefix = _table(), f"{word}\t{pos}\t"
    start = bisect_left(table, prefix)
    return (row.split("\t")[2:] for row in table[start : start + 3] if row.startswith(prefix))


def headwords() -> Iterator[tuple[str, str, int]]:
    """Every base form, with its part of speech and its uses."""
    rows = (row.split("\t") for row in _table())
    return ((word, pos, int(uses)) for word, pos, uses, *_ in rows if uses.isdigit())


def _inflection(word: str, pos: PartOfSpeech) -> Inflection:
    if pos != "v":
        return "s" if pos == "n" else "er"
    return "ing" if word.endswith("ing") else "s" if word.endswith("s") else "ed"


@lru_cache(maxsize=8192)
def senses(word: str, pos: PartOfSpeech) -> tuple[Sense, ...]:
    """The readings of a lower-case word as one part of speech, commonest first."""
    bases = [word, *(row[0][1:] for row in _rows(word, pos) if row[0].startswith("="))]
    if not word.endswith("ss"):
        regular = [word.removesuffix(end) + stem for end, stem in ENDINGS[pos] if word.endswith(end)]
        bases += [base for base in regular if len(base) > 2 or base in ("go", "do")]
    found = [
        Sense(
            base,
            pos,
            "" if base == word else _inflection(word, pos),
            int(row[0]),
            *(tuple(filter(None, column.split(","))) for column in row[1:]),
        )
        for base in dict.fromkeys(bases)
        for row in _rows(base, pos)
        if not row[0].startswith("=")
    ]
    # "hoping" is "hope" before it is "hop", so verbs keep the order of the endings.
    return tuple(found if pos == "v" and word.endswith("ing") else sorted(found, key=lambda s: -s.uses))


def sense(word: str, pos: PartOfSpeech) -> Sense | None:
    return next(iter(senses(word, pos)), None)


def is_english(word: str) -> bool:
    return any(senses(word, pos) for pos in ENDINGS)
