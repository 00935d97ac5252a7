"""Finds the entry for a word, and says whether a property can describe a concept."""

from functools import cache
from typing import Literal

from msgspec import Struct

from cmig_studio.lexicon.entries import Concept, Idiom, Property
from cmig_studio.lexicon.files import read_colours, read_folder


class Match(Struct, frozen=True):
    concept: Concept
    how: Literal["exact", "base form", "synonym", "nearest"]


class Lexicon:
    def __init__(self) -> None:
        self.concepts = read_folder("concepts", Concept)
        self.properties = read_folder("properties", Property)
        self.idioms = read_folder("idioms", Idiom)
        self.colours = read_colours()
        self._synonyms = {word: concept for concept in self.concepts.values() for word in concept.synonyms}

    def resolve(self, words: str) -> Match | None:
        """The concept that a domain's name stands for."""
        name = words.strip().lower()
        if name in self.concepts:
            return Match(self.concepts[name], "exact")
        if name in self._synonyms:
            return Match(self._synonyms[name], "synonym")
        return None

    def property(self, name: str) -> Property | None:
        return self.properties.get(name.strip().lower())

    def objection(self, name: str, concept: Concept) -> str | None:
        """Why the property can't describe the concept, or None if it can."""
        known = self.property(name)
        if f"-{name}" in concept.rigid or (known and known.opposite in concept.rigid):
            return f"{concept.name} is never {name}"
        if known and concept.realm not in known.describes:
            return f"{concept.name} can't be {name}"
        return None


@cache
def lexicon() -> Lexicon:
    return Lexicon()
