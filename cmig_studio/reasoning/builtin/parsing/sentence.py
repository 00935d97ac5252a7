"""A tagged sentence: its noun phrases, and the subject and object of each verb."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from cmig_studio.lexicon.dictionary import PartOfSpeech, sense
from cmig_studio.lexicon.english import is_coined_abstraction, word_set
from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.reasoning.builtin.parsing.tagger import tag, tokenise

NOUN_PHRASE = re.compile(r"D*(?:(?:R*A(?:[,C](?=R*A))?|#|[NS]O?)*[NS])(?!O)|U")
PARTS_OF_SPEECH: dict[str, PartOfSpeech] = {"N": "n", "S": "n", "A": "a", **dict.fromkeys("VZEG", "v")}
# In "a kind of magic" or "a piece of glass", the second noun is the thing meant.
PARTITIVES = word_set(
    "kind sort type form piece bit bunch lot pair couple set slice lump chunk cup glass sheet block pile "
    "group number series round amount part rest half"
)
PARTICLES = ("up", "down", "out", "off")
VAGUE = word_set("it this that")
# First names that the dictionary takes for common nouns.
NAMES_TOO = word_set(
    "john bill jack mark bob tom peter mike nick sue frank harry jimmy sally ben billy maria matt max rob"
)
NEGATIONS = word_set("not n't ain't never no")


class Span(NamedTuple):
    """The tokens from `start` up to `end`. The last one is the head."""

    start: int
    end: int

    @property
    def head(self) -> int:
        return self.end - 1


class Sentence:
    def __init__(self, text: str, tagger: Callable[[list[str]], str] = tag) -> None:
        self.text = text
        self.tokens = tokenise(text)
        self.words = [token.word for token in self.tokens]
        self.tags = tagger(self.words)

    @cached_property
    def phrases(self) -> list[Span]:
        return [Span(*found.span()) for found in NOUN_PHRASE.finditer(self.tags)]

    def word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def tag(self, at: int) -> str:
        return self.tags[at] if 0 <= at < len(self.tags) else "."

    def base(self, at: int) -> str:
        pos = PARTS_OF_SPEECH.get(self.tag(at))
        # After "can", "wound" is itself and no form of "wind".
        if self.tag(at) == "V":
            return self.words[at]
        found = sense(self.words[at], pos) if pos and self.tags[at] not in "NA" else None
        return found.base if found else self.word(at)

    def quote(self, span: Span) -> str:
        return self.text[self.tokens[span.start].start : self.tokens[span.head].end]

    def where(self, tags: str) -> list[int]:
        return [at for at, found in enumerate(self.tags) if found in tags]

    def skip(self, at: int, tags: str, step: int = 1) -> int:
        """The first place from `at` on, or back, whose tag is none of these."""
        while 0 <= at < len(self.tags) and self.tags[at] in tags:
            at += step
        return at

    def phrase_from(self, at: int) -> Span | None:
        return next((Span(at, span.end) for span in self.phrases if span.start <= at < span.end), None)

    def phrase_until(self, end: int) -> Span | None:
        return next((span for span in self.phrases if span.end == end), None)

    def thing_from(self, at: int) -> Span | None:
        """The noun phrase here, with the “of” phrase that completes it, as in "a house of cards"."""
        span = self.phrase_from(at)
        rest = self.phrase_from(span.end + 1) if span and self.word(span.end) == "of" else None
        if span is None or rest is None or self.tags[rest.head] == "U":
            return span
        is_whole = lexicon().entry(" ".join(self.words[span.head : rest.end]))
        return Span(at, rest.end) if is_whole or self.base(span.head) in PARTITIVES else span

    def is_name(self, at: int) -> bool:
        """Whether the word is a proper name. Capitals say nothing in a headline or at the start."""
        word, noun = self.words[at], sense(self.words[at], "n")
        if self.tags[at] not in "NS" or not self.text[self.tokens[at].start].isupper():
            return False
        if word in NAMES_TOO and self.tag(at - 1) not in "DAO":
            return True
        if lexicon().entry(word):
            return False
        if noun is None:
            is_coinage = self.tag(at - 1) == "." and is_coined_abstraction(word)
            return self.tag(at - 1) != "D" and not (self.text.isupper() or is_coinage)
        return "name" in noun.sorts or (self.tag(at - 1) not in ".D" and not self._is_headline)

    @cached_property
    def _is_headline(self) -> bool:
        return all(self.text[self.tokens[at].start].isupper() for at in self.where("NSAVZEG"))

    def is_negated(self, start: int, end: int) -> bool:
        words = self.words[max(start, 0) : end]
        return bool(NEGATIONS.intersection(words)) and not {"just", "only", "but", "more"}.intersection(words)

    def subject(self, verb: int) -> Span | None:
        """Who or what the verb is said of."""
        at = self.skip(verb - 1, "RXBT", -1)
        if self.tag(at) in "VZEGA" and at >= 0 and not self._opens_clause(at):
            return self.subject(at)
        if self.word(at) in ("that", "which", "who") and self.tags[at] == "W":
            return self.phrase_until(self.skip(at - 1, ",", -1) + 1) or self._clause_subject(at)
        if span := self.phrase_until(at + 1):
            # A participle belongs to the noun next to it, a main verb to the first of a chain.
            return span if self.tags[verb] == "G" and at == verb - 1 else self._first_of_chain(span)
        if self.tag(at) == "G":
            return Span(at, at + 1 + (self.word(at + 1) in PARTICLES))
        return self._clause_subject(at)

    def _opens_clause(self, at: int) -> bool:
        return (self.tag(at) == "G" or self.word(at) == "being") and self.tag(at - 1) in ".W,"

    def _first_of_chain(self, span: Span) -> Span:
        """From "the fluid" to "the impact" in "the impact of the fluid"."""
        before = span.start - 1
        link = self.skip(before, "PT", -1)
        link -= self.tag(link) == "G" or (self.tag(link) == "E" and link < before)
        if link < before and (owner := self.phrase_until(link + 1)):
            is_measure = self.base(owner.head) in PARTITIVES and self.word(before) == "of"
            return span if is_measure or self.tags[owner.head] == "U" else self._first_of_chain(owner)
        if self.words[span.head].endswith(("self", "selves")):
            return self.phrase_until(span.start) or span
        doing = self.skip(before, "PT", -1)
        return Span(doing, span.end if doing == before else doing + 1) if self._opens_clause(doing) else span

    def _clause_subject(self, before: int) -> Span | None:
        """The subject of the last main verb, which a verb after "and" or a comma shares."""
        start = self.tags.rfind(".", 0, max(before, 0)) + 1
        for verb in reversed(range(start, before)):
            if self.tags[verb] in "BXVZE" and (span := self.phrase_until(self.skip(verb - 1, "R", -1) + 1)):
                return self._first_of_chain(span)
        earlier = [span for span in self.phrases if span.end <= before + 1]
        return next((span for span in earlier if span.start >= start), earlier[-1] if earlier else None)

    def referent(self, span: Span) -> Span:
        """What an "it" stands for: the last thing spoken of, or itself if there is none."""
        if self.words[span.head] not in VAGUE | {"them"}:
            return span
        number = "S" if self.words[span.head] == "them" else "N"
        for earlier in reversed([other for other in self.phrases if other.end <= span.start]):
            first = self._first_of_chain(earlier)
            is_someone = self.is_name(first.head) or lexicon().kind(self.words[first.head]) in (
                "person",
                "time",
            )
            if (
                self.tags[first.head] == number
                and self.tag(first.start - 1) != "P"
                and (number == "S" or not is_someone)
            ):
                return first
        return span

    def object(self, verb: int) -> Span | None:
        has_particle = self.word(verb + 1) in PARTICLES or self.phrasal_verb(verb) == (verb, verb + 2)
        return self.thing_from(self.skip(verb + 1 + has_particle, "R"))

    def has_particle(self, verb: int) -> bool:
        """Whether the next word completes the verb, as in "dry up" but not in "climb out of"."""
        return self.tags[verb] in "VZEG" and self.word(verb + 1) in PARTICLES and self.word(verb + 2) != "of"

    def phrasal_verb(self, verb: int) -> Span | None:
        """The verb up to a particle that changes its picture: "took off", "holding us back"."""
        done_to = self.phrase_from(verb + 1)
        places = [verb + 1, *([done_to.end] if done_to and self.tag(done_to.end + 1) in ".,C" else [])]
        for at in places if self.tags[verb] in "VZEG" else ():
            if self.word(at) and lexicon().verb_picture(f"{self.base(verb)} {self.word(at)}"):
                return Span(verb, at + 1)
        return None

    def compound(self, span: Span) -> Span:
        """The span, with the word before it if the two name one thing."""
        is_half = span.start and lexicon().is_compound(self.words[span.start - 1], self.words[span.start])
        return Span(span.start - 1, span.end) if is_half else span

    def is_passive(self, verb: int) -> bool:
        return self.tags[verb] == "E" and self.tag(self.skip(verb - 1, "R", -1)) == "B"
