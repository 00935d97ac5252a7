"""Finds the entry for a word, and says whether a property can describe a concept."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Literal, cast

from msgspec import Struct

from cmig_studio.lexicon.dictionary import PartOfSpeech, Sense, sense, senses
from cmig_studio.lexicon.english import DETERMINERS, PRONOUN_NAMES, be, head_words, mention
from cmig_studio.lexicon.entries import REALM_OF_KIND, Concept, Idiom, Kind, Property, Realm
from cmig_studio.lexicon.files import read_colours, read_folder

How = Literal["exact", "base form", "synonym", "nearest"]

# How many of a word's broader terms still look like the word itself.
NEAR_ANCESTORS = 3
REALM_NAMES: dict[Realm, str] = {
    "person": "a person", "animal": "an animal", "plant": "a plant", "object": "an object",
    "substance": "a substance", "place": "a place", "event": "an event", "abstraction": "an idea",
}  # fmt: skip
# Realms between which a word's sort in the dictionary and a concept's kind may differ.
NEIGHBOURS = ({"event", "abstraction"}, {"object", "substance", "place"}, {"plant", "substance"})


class Match(Struct, frozen=True):
    concept: Concept
    how: How


class Lexicon:
    def __init__(self) -> None:
        self.concepts = read_folder("concepts", Concept)
        self.properties = read_folder("properties", Property)
        self.colours = read_colours()
        self._synonyms = {word: concept for concept in self.concepts.values() for word in concept.synonyms}

    @cached_property
    def idioms(self) -> dict[str, Idiom]:
        return read_folder("idioms", Idiom)

    def resolve(self, words: str) -> Match | None:
        """The concept that a domain's name stands for, or the nearest one."""
        whole = re.findall(r"[^\W_]+(?:['-][^\W_]+)*", words.lower().replace("’", "'"))
        while len(whole) > 1 and whole[0] in DETERMINERS:
            del whole[0]
        name = " ".join(whole)
        if found := self.entry(PRONOUN_NAMES.get(name, name)):
            return found
        head = head_words(whole)
        if found := next(filter(None, map(self.entry, _endings(head))), None):
            return Match(found.concept, "base form") if found.how == "exact" else found
        near = next(self._relatives(head), None)
        return Match(near, "nearest") if near else None

    def entry(self, name: str, parts: tuple[PartOfSpeech, ...] = ("n", "v", "a")) -> Match | None:
        """The concept with this name or synonym, in any inflection as one of the parts of speech."""
        front, space, last = name.rpartition(" ")
        bases = [front + space + found.base for pos in parts for found in senses(last, pos)]
        spellings = [name, name.replace("-", " "), name.replace(" ", "-"), re.sub("[ -]", "", name)]
        forms = [*spellings, *(bases or [name.removesuffix("s")])]
        for form in forms:
            if form in self.concepts:
                return Match(self.concepts[form], "exact" if form in spellings else "base form")
        return next(
            (Match(self._synonyms[form], "synonym") for form in forms if form in self._synonyms), None
        )

    def resolve_verb(self, word: str) -> Match | None:
        """The action that is nearest to a verb, for a word that may also be a noun."""
        first = [name for verb in senses(word, "v")[:1] for name in (*verb.alike, *verb.broader)]
        second = [name for word in first for verb in senses(word, "v")[:1] for name in verb.alike]
        entries = filter(None, (self.entry(name, ()) for name in (*first, *second)))
        return next(
            (Match(found.concept, "nearest") for found in entries if found.concept.kind == "action"), None
        )

    def _relatives(self, head: list[str]) -> Iterator[Concept]:
        readings = [found for name in _endings(head) for found in senses(name, "n")]
        readings = readings or [
            found for word in head[-1:] for found in (*senses(word, "v"), *senses(word, "a"))
        ]
        for reading in readings[:2]:
            for word in (*reading.alike, *reading.broader[:NEAR_ANCESTORS]):
                found = self.entry(word, ())
                if found and _same_sort(reading, found.concept):
                    yield found.concept

    def kind(self, words: str) -> Kind | None:
        """What sort of thing the words name, whether or not the lexicon has an entry for it."""
        if found := self.resolve(words):
            return found.concept.kind
        nouns = (sense(name, "n") for name in _endings(head_words(words.lower().split())))
        return next((cast(Kind, noun.sorts[0]) for noun in nouns if noun), None)

    def nearest_property(self, name: str) -> Property | None:
        """The property itself, or the one that means most nearly the same."""
        last = name.lower().rpartition(" ")[2]
        readings = senses(last, "a")
        words = [name, *(word for found in readings for word in (found.base, *found.alike, *found.broader))]
        return next(filter(None, map(self.property, words)), None)

    def property(self, name: str) -> Property | None:
        return self.properties.get(name.strip().lower())

    def objection(self, name: str, concept: Concept, called: str = "") -> str | None:
        """Why the property can't describe the concept, or None if it can. `called` rewords the concept."""
        if name in concept.typical or name in concept.rigid:
            return None
        known, subject = self.property(name), called or mention(concept.name, concept.kind)
        if f"-{name}" in concept.rigid:
            return f"{subject} {be(subject)} never {name}"
        if known and known.opposite in concept.rigid:
            return f"{subject} {be(subject)} always {known.opposite}"
        return realm_objection(known, subject, concept.realm) if known else None


def realm_objection(known: Property, subject: str, realm: Realm) -> str | None:
    """Why a thing of this realm can't have the property, or None if it can."""
    if realm in known.describes:
        return None
    if realm in ("abstraction", "event") and known.aspect in ("matter", "shape", "surface", "colour"):
        return f"{subject} {'have' if be(subject) == 'are' else 'has'} no physical form"
    if len(known.describes) > 2:
        return f"{subject} can't be {known.name}"
    return f"{subject} {be(subject)} not {' or '.join(REALM_NAMES[other] for other in known.describes)}"


def _endings(words: list[str]) -> list[str]:
    """The last three, two and one words, then what follows a hyphen: English puts the head last."""
    names = [" ".join(words[-size:]) for size in (3, 2, 1) if size <= len(words)]
    return list(dict.fromkeys([*names, *(name.rpartition("-")[2] for name in names[-1:])]))


def _same_sort(reading: Sense, concept: Concept) -> bool:
    if reading.pos != "n" or concept.literal_for:
        return concept.kind == {"v": "action", "a": "quality"}.get(reading.pos)
    realms = {REALM_OF_KIND[cast(Kind, reading.sorts[0])], concept.realm}
    return len(realms) == 1 or any(realms <= group for group in NEIGHBOURS)


@cache
def lexicon() -> Lexicon:
    return Lexicon()
