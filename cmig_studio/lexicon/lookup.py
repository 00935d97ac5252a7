"""Finds the entry for a word, and says whether a property can describe a concept."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Literal, cast

import rtoml
from msgspec import Struct

from cmig_studio.core.paths import resource
from cmig_studio.lexicon.dictionary import PartOfSpeech, Sense, sense, senses
from cmig_studio.lexicon.english import (
    DETERMINERS,
    PRONOUN_NAMES,
    be,
    head_of,
    head_words,
    is_coined_abstraction,
    mention,
)
from cmig_studio.lexicon.entries import REALM_OF_KIND, Concept, Idiom, Kind, Property, Realm
from cmig_studio.lexicon.files import read_colours, read_folder

How = Literal["exact", "base form", "synonym", "nearest"]

# How many of a word's broader terms still look like the word itself.
NEAR_ANCESTORS = 3
# Uses in WordNet's tagged texts from which a verb counts as common.
COMMON = 20
ADJECTIVE_ENDING = re.compile(r"(\w{3,}?)(?:y|ous|some|ish|en|ic|-?like)")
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

    def is_compound(self, first: str, second: str) -> bool:
        """Whether the two words name one thing that has an entry: "slot machine", "mine field"."""
        found = self.entry(f"{first} {second}", ("n",))
        return found is not None and not found.concept.literal_for and first not in DETERMINERS

    def resolve_verb(self, word: str) -> Match | None:
        """The concept that pictures a verb, even if the word is also a noun."""
        own = self.entry(word, ("v",))
        if own and own.concept.kind == "action":
            return own
        near = self.verb_picture(word) or next(self._actions_like(word), None)
        return Match(near, "exact" if near.name == word else "nearest") if near else None

    def verb_picture(self, base: str) -> Concept | None:
        """The verb's own entry, or the concept that is set down to stand in for it."""
        own = self.entry(base, ())
        if own and own.concept.kind == "action":
            return own.concept
        found = self.entry(self._stand_ins[base], ()) if base in self._stand_ins else None
        return found.concept if found else None

    @cached_property
    def _stand_ins(self) -> dict[str, str]:
        table = rtoml.load(resource("reasoner", "verbs.toml"))
        phrasal = rtoml.load(resource("reasoner", "phrasal-verbs.toml"))
        lists = [*((name, verbs.split()) for name, verbs in table.items()), *phrasal.items()]
        return {verb: name for name, verbs in lists for verb in verbs}

    def _relatives(self, head: list[str]) -> Iterator[Concept]:
        bases = [found.base for word in head[-1:] for found in (*senses(word, "n"), *senses(word, "v"))]
        yield from filter(None, map(self.verb_picture, bases))
        for noun in [found for name in _endings(head) for found in senses(name, "n")][:2]:
            # WordNet's first "browser" and "charger" are not today's, and a wrong guess is worse than none.
            if (
                noun.base.endswith("er")
                and noun.sorts[0] in ("person", "animal")
                and {"object", "machine", "idea"} & {*noun.sorts}
            ):
                return
            is_abstract = REALM_OF_KIND[cast(Kind, noun.sorts[0])] == "abstraction"
            for word in (*noun.alike, *noun.broader[: NEAR_ANCESTORS if is_abstract else None]):
                found = self.entry(word, ())
                if found and _same_sort(noun, found.concept):
                    yield found.concept
        for word in (word for word in head[-1:] if not _is_mostly_noun(word)):
            yield from self._qualities_like(word)
            yield from self._actions_like(word)

    def _actions_like(self, word: str) -> Iterator[Concept]:
        for verb in senses(word, "v")[:1]:
            # Any sense of a common verb has some odd relative; a rare verb is true to all of its own.
            broader = verb.broader if verb.uses < COMMON else verb.broader[:1]
            yield from filter(None, map(self.verb_picture, (verb.base, *verb.alike, *broader)))

    def _qualities_like(self, word: str) -> Iterator[Concept]:
        """For an adjective: the thing it is made from, a quality like it, or the thing most known for it."""
        for adjective in senses(word, "a")[:1]:
            if thing := self.namesake(adjective.base):
                yield thing
            entries = filter(None, (self.entry(name, ()) for name in (*adjective.alike, *adjective.broader)))
            yield from (found.concept for found in entries if found.concept.kind == "quality")
            if known := self.nearest_property(word):
                bearers = [concept for concept in self.concepts.values() if known.name in concept.typical]
                yield from sorted(bearers, key=lambda concept: -concept.typical[known.name])[:1]

    def namesake(self, adjective: str) -> Concept | None:
        """The thing that an adjective is named after: "storm" for "stormy"."""
        made = ADJECTIVE_ENDING.fullmatch(adjective)
        names = [made[1], f"{made[1]}e", made[1][:-1] if made[1][-1] == made[1][-2] else ""] if made else []
        entries = filter(None, (self.entry(name, ()) for name in names))
        return next((found.concept for found in entries), None)

    def kind(self, words: str) -> Kind | None:
        """What sort of thing the words name, whether or not the lexicon has an entry for it."""
        if found := self.resolve(words):
            return found.concept.kind
        nouns = (sense(name, "n") for name in _endings(head_words(words.lower().split())))
        coined: Kind | None = "idea" if is_coined_abstraction(head_of(words)) else None
        return next((cast(Kind, noun.sorts[0]) for noun in nouns if noun), coined)

    def nearest_property(self, name: str) -> Property | None:
        """The property itself, or the one that means most nearly the same."""
        readings = senses(name.lower().rpartition(" ")[2], "a")
        near = [word for found in readings for word in (found.base, *found.alike, *found.broader)]
        words = [
            name,
            *near,
            *(word for one in near for found in senses(one, "a")[:1] for word in found.alike),
        ]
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
    return list(
        dict.fromkeys([*names, *(name.rpartition("-")[2] for name in names[-1:] if "non-" not in name)])
    )


def _is_mostly_noun(word: str) -> bool:
    noun, others = sense(word, "n"), (*senses(word, "v"), *senses(word, "a"))
    return noun is not None and noun.uses > max((other.uses for other in others), default=0)


def _same_sort(reading: Sense, concept: Concept) -> bool:
    realms = {REALM_OF_KIND[cast(Kind, reading.sorts[0])], concept.realm}
    return len(realms) == 1 or any(realms <= group for group in NEIGHBOURS)


@cache
def lexicon() -> Lexicon:
    return Lexicon()
