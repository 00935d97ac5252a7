"""The two domains of a reasoning, with what the lexicon and the sentence say of them."""

import re
import zlib
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from cmig_studio.core.reasoning import Reasoning
from cmig_studio.lexicon.dictionary import sense
from cmig_studio.lexicon.english import (
    DETERMINERS,
    PRONOUN_NAMES,
    head_of,
    head_words,
    indefinite,
    is_plural,
    mention,
    says,
    word_set,
)
from cmig_studio.lexicon.entries import REALM_OF_KIND, Concept, Form, Idiom, Kind, Realm
from cmig_studio.lexicon.lookup import How, Match, lexicon
from cmig_studio.reasoning.builtin.parsing.figure import Figure
from cmig_studio.reasoning.builtin.parsing.parse import figures
from cmig_studio.reasoning.builtin.parsing.sentence import NAMES_TOO
from cmig_studio.reasoning.builtin.parsing.vividness import is_coined
from cmig_studio.reasoning.builtin.repertoire import Role
from cmig_studio.reasoning.builtin.senses import Mood, in_sense, mood_of

FORM_OF_REALM: dict[Realm, Form] = {
    "person": "person", "animal": "animal", "plant": "object", "object": "object", "substance": "object",
    "place": "place", "event": "people", "abstraction": "person",
}  # fmt: skip
# "The pension system" is pictured as a pension, not as a system.
WRAPPERS = word_set("system sector industry process crisis scheme policy code market price prices bill bills")
STATIVE = word_set("be look seem feel sound smell become appear act behave resemble treat go get come live")


class Domain(Struct, frozen=True):
    name: str
    kind: Kind | None
    concept: Concept | None = None
    how: How | None = None
    # The words of the name that the concept doesn't cover: "parked" in "parked taxi".
    modifiers: tuple[str, ...] = ()
    is_verb: bool = False
    # The sentence uses the name with no article, which settles that it takes none.
    is_bare: bool = False
    # The sentence gives it one: winter, but "a long winter".
    is_counted: bool = False

    @property
    def realm(self) -> Realm | None:
        return REALM_OF_KIND[self.kind] if self.kind else None

    @property
    def form(self) -> Form:
        return self.concept.form if self.concept else FORM_OF_REALM[self.realm or "object"]

    @property
    def pictured_kind(self) -> Kind | None:
        """The kind that it looks like: a dragon is pictured as an animal, and a fire as a substance."""
        looks: dict[Form, Kind] = {"animal": "animal", "object": "object", "place": "place"}
        if (self.kind, self.form) == ("event", "object"):
            return "substance" if self.concept and "hot" in self.concept.typical else "object"
        is_misleading = self.kind == "myth" or (self.form == "place" and self.realm == "object")
        return looks.get(self.form, self.kind) if is_misleading else self.kind

    @property
    def is_abstract(self) -> bool:
        return self.realm in ("abstraction", "event") and self.kind != "weather"

    @property
    def mood(self) -> Mood | None:
        """Whether people dread it or prize it."""
        return mood_of(self.concept) if self.concept else None

    @property
    def mention(self) -> str:
        """The name as it reads in a sentence: "a shark", "grief", "drowning"."""
        if sense(self.name, "a") and (self.kind == "quality" or not (sense(self.name, "n") or self.is_verb)):
            return f"something {self.name}"
        if self.is_verb and " " in self.name:
            return gerund(self.name)
        if (self.kind == "action" or self.is_verb) and (verb := sense(self.name, "v")):
            return self.name if verb.inflection else gerund(self.name)
        if self.is_counted:
            return indefinite(self.name)
        return self.name if self.is_bare else mention(self.name, self.kind)


def gerund(verb: str) -> str:
    first, _, particle = verb.partition(" ")
    if particle:
        return f"{gerund(first)} {particle}"
    if sense(doubled := f"{verb}{verb[-1]}ing", "v"):
        return doubled
    if verb.endswith("ie"):
        return f"{verb[:-2]}ying"
    return f"{verb if verb.endswith('ee') else verb.removesuffix('e')}ing"


def domain(name: str, *, as_verb: bool = False) -> Domain:
    """`as_verb` prefers what the word does to what it names."""
    name = PRONOUN_NAMES.get(name.strip().lower(), " ".join(name.split()))
    if name.istitle() and name.lower() in NAMES_TOO:
        return Domain(name, "person")
    found = lexicon().resolve(name)
    # "To torpedo" is best pictured by a torpedo, but "to lead" not by the metal.
    if as_verb and (lexicon().verb_picture(name) or not is_coined(name)):
        found = lexicon().resolve_verb(name) or (found if found and found.how == "exact" else None)
    if found is None:
        is_name = name.istitle() and not lexicon().kind(name)
        return Domain(name, "person" if is_name else "action" if as_verb else lexicon().kind(name))
    topic, _, head = name.lower().rpartition(" ")
    if head in WRAPPERS and not lexicon().entry(name.lower()) and (about := lexicon().entry(topic, ("n",))):
        return Domain(name, "institution", replace(about.concept, kind="institution", rigid=()), "base form")
    noun = sense(head_of(name), "n")
    if found.how == "synonym" and found.concept.kind == "group" and noun and noun.sorts[0] == "person":
        # An aunt belongs to a family, but she is pictured as one person.
        found = Match(lexicon().concepts["person"], "nearest")
    words = name.lower().split()
    covered = as_verb or lexicon().entry(name.lower()) is not None
    # "A ribbon of silver" is modified as "a silver ribbon" is.
    before = [] if covered else [*head_words(words)[:-1], *(words[-1:] if "of" in words else [])]
    modifiers = tuple(
        word for word in before if word not in DETERMINERS and not says(found.concept.name, word)
    )
    is_verb = as_verb and (found.how == "nearest" or len(words) > 1)
    return Domain(name, found.concept.kind, found.concept, found.how, modifiers, is_verb)


class Pair(Struct, frozen=True):
    target: Domain
    source: Domain
    # The sentence's own figure, as long as the designer's domains still agree with it.
    figure: Figure | None

    @property
    def idiom(self) -> Idiom | None:
        return self.figure.idiom if self.figure else None

    @property
    def doing(self) -> str:
        """What a person or an animal is compared at: "singing" in "she sings like an angel"."""
        verb = (
            sense(self.figure.verb, "v") if self.figure and self.figure.target == self.target.name else None
        )
        is_active = (
            verb and verb.base not in STATIVE and verb.sorts[0] not in ("stative", "cognition", "possession")
        )
        return gerund(verb.base) if verb and is_active and self.target.realm in ("person", "animal") else ""

    @property
    def patient(self) -> Domain | None:
        """What the target acts on, in a sentence such as "taxes strangle small firms"."""
        figure = self.figure
        if figure is None or not figure.patient or figure.target != self.target.name:
            return None
        # In "sales soared last quarter", the quarter is only when: nothing is soared.
        lead = lexicon().property(next(iter(self.source.concept.typical))) if self.source.concept else None
        return None if lead and lead.treatment in ("rise", "fall", "speed") else domain(figure.patient)

    @property
    def role(self) -> Role:
        figure = self.figure
        if figure is None or not (figure.idiom or figure.is_measure or figure.is_verb):
            return "likeness"
        if not figure.is_verb or figure.idiom:
            return "saying" if figure.idiom else "measure"
        if figure.doer or figure.acted_on:
            return "surrounds" if figure.doer else "undergoes"
        return "acts-on" if self.patient else "acts"

    @property
    def is_suffered(self) -> bool:
        """Whether the attributes are of something that happens to the target, as in "nurses burn out"."""
        return self.source.kind in ("condition", "feeling") and self.role in ("acts", "undergoes")

    def pick(self, count: int, salt: str = "") -> int:
        """A choice that varies from one metaphor to the next, and never between runs."""
        return zlib.crc32(f"{self.target.name}|{self.source.name}|{salt}".encode(errors="replace")) % count


def _en_masse(target: Domain) -> Domain:
    """The target as a landscape of its own, for "a sea of faces"."""
    if target.concept is None or target.is_abstract:
        return target
    scenes = ("filling a wide square from wall to wall", "stretching away to the horizon")
    subject = f"a vast mass of {target.name}"
    return replace(target, concept=replace(target.concept, form="place", subject=subject, scenes=scenes))


def _several(target: Domain) -> Domain:
    """Children are more than one child, whatever the entry pictures."""
    concept = target.concept
    if not (concept and concept.kind == "person" and concept.form == "person" and is_plural(target.name)):
        return target
    return replace(target, concept=replace(concept, form="people", subject=f"a group of {target.name}"))


@lru_cache(maxsize=16)
def pair_in(text: str, target: str, source: str) -> Pair:
    figure = next((one for one in figures(text) if head_of(one.source) == head_of(source)), None)
    subject = _several(domain(target))
    if figure and figure.target == target:
        has_article = re.search(rf"\b(an?|the) (\w+ )?{re.escape(target)}\b", text, re.IGNORECASE)
        is_bare = (figure.target_text or "").lower() == target and not has_article
        subject = replace(subject, is_bare=is_bare and subject.kind != "person")
        subject = _en_masse(subject) if figure.is_measure else subject
    elif figure:
        figure = replace(figure, is_measure=False)
    image = domain(source, as_verb=bool(figure and figure.is_verb))
    # A ladder out of poverty is no image of poverty itself, and owes nothing to its mood.
    is_apart = figure and (figure.is_verb or figure.path or figure.acted_on)
    if image.concept and not (image.modifiers or is_apart):
        image = replace(image, concept=in_sense(image.concept, subject.mood))
    if figure and image.modifiers and re.match("an? ", figure.source_text, re.IGNORECASE):
        image = replace(image, is_counted=True)
    return Pair(subject, image, figure)


def pair_of(given: Reasoning) -> Pair:
    return pair_in(given.text, given.target, given.source)


def source_noun(given: Reasoning) -> str:
    """The source as it can follow "the", whether it is a thing, a verb or an adjective."""
    noun = re.sub("^something (.+)", r"\1 look", pair_of(given).source.mention)
    return re.sub("(?i)^(the|an?) ", "", noun)
