"""A figure of speech found in a sentence, and the clean names of its domains."""

from typing import cast

from msgspec import Struct

from cmig_studio.lexicon.dictionary import sense
from cmig_studio.lexicon.english import PRONOUN_NAMES, word_set
from cmig_studio.lexicon.entries import Idiom, Kind
from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.reasoning.builtin.parsing.sentence import PARTITIVES, Sentence, Span

# Adjectives that stress or count a noun, and add nothing to its picture.
EMPTY_ADJECTIVES = word_set(
    "real true total complete absolute veritable own whole entire mere other same very proper actual "
    "virtual literal regular certain particular typical next last first few only best most more much "
    "walking living"
)
MOST_MODIFIERS = 2


class Figure(Struct, frozen=True, kw_only=True):
    # How sure it is that this is the sentence's metaphor. The highest wins.
    strength: float
    target: str
    source: str
    target_text: str | None
    source_text: str
    # What the sentence itself says the two share: "brave" in "as brave as a lion".
    grounds: tuple[str, ...] = ()
    # The verb of a simile, which says what sense the likeness strikes.
    verb: str = ""
    negated: bool = False
    is_verb: bool = False
    # The source says how much of the target there is, as in "a sea of faces".
    is_measure: bool = False
    # The target undergoes the source's action, as in "they buried the report".
    acted_on: bool = False
    # Who does the action when the target only surrounds it: "we" in "we are drowning in debt".
    doer: str = ""
    # How a movement relates to the target: "out of" in "she climbed out of debt".
    path: str = ""
    # What the target acts on: "savings" in "inflation eats our savings".
    patient: str = ""
    idiom: Idiom | None = None


def name_of(sentence: Sentence, span: Span, *, singular: bool = False) -> str:
    """The phrase without its determiners, owners and empty words."""
    words, head = sentence.words, span.head
    if sentence.tags[head] == "U":
        return PRONOUN_NAMES.get(words[head], "situation")
    if "of" in words[span.start : head]:
        of = words.index("of", span.start)
        whole = " ".join(words[of - 1 : span.end])
        if sentence.base(of - 1) not in PARTITIVES or lexicon().entry(whole):
            return whole
    if sentence.tags[span.start] in "GB":
        return " ".join(words[span.start : span.end]).removesuffix(
            f" {words[head]}" * (sentence.tags[head] == "U")
        )
    start = head
    while start > span.start and head - start < MOST_MODIFIERS and _modifies(sentence, start - 1):
        start -= 1
    if (
        len(words[head]) < 5
        and sentence.quote(Span(head, span.end)).isupper()
        and not sentence.text.isupper()
    ):
        return " ".join([*words[start:head], words[head].upper()])
    if sentence.is_name(head):
        return sentence.quote(
            Span(next(at for at in range(start, span.end) if sentence.is_name(at)), span.end)
        )
    is_entry = words[head] in lexicon().concepts
    return " ".join([*words[start:head], sentence.base(head) if singular and not is_entry else words[head]])


def _modifies(sentence: Sentence, at: int) -> bool:
    is_formula = sentence.words[at - 1 : at + 1] == ["the", "new"] and "B" in sentence.tags[: at - 1]
    return not is_formula and sentence.tags[at] in "ANS" and sentence.words[at] not in EMPTY_ADJECTIVES


def _is_hedge(sentence: Sentence, at: int) -> bool:
    return sentence.words[at] in ("kind", "sort", "type", "form") and sentence.words[at + 1] == "of"


def text_of(sentence: Sentence, span: Span) -> str:
    """The words as typed. A long phrase loses its determiner and owner, and any loses "a kind of"."""
    start = span.start
    if hedge := next((at for at in range(start, span.head - 1) if _is_hedge(sentence, at)), None):
        start = hedge + 2
    if span.end - start - sentence.tags.count("O", start, span.end) > 3:
        start = max(sentence.skip(start, "D"), sentence.tags.rfind("O", start, span.end) + 1)
    return sentence.quote(Span(start, span.end))


def kinds_of(sentence: Sentence, span: Span) -> tuple[Kind, ...]:
    """What sorts of thing the phrase can name, the usual one first."""
    word = sentence.words[span.head]
    noun = sense(word, "n")
    if sentence.tags[span.start] in "GB":
        return ("event",)
    if sentence.tags[span.head] == "U":
        return ("person",) if PRONOUN_NAMES.get(word, "situation") != "situation" else ()
    if sentence.is_name(span.head):
        return ("place",) if noun and noun.sorts[0] == "place" and "name" in noun.sorts else ("person",)
    pair = " ".join(sentence.words[max(span.start, span.head - 1) : span.end])
    entry = lexicon().entry(pair, ("n",)) or lexicon().entry(word, ("n",))
    known = [entry.concept.kind] if entry and not entry.concept.literal_for else []
    sorts = [cast(Kind, sort) for sort in (noun.sorts if noun else ()) if sort != "name"]
    return tuple(dict.fromkeys([*known, *sorts]))


def kind_of(sentence: Sentence, span: Span | None) -> Kind | None:
    return next(iter(kinds_of(sentence, span)), None) if span else None


def between(sentence: Sentence, target: Span, source: Span, strength: float) -> Figure:
    """The figure in which one phrase of the sentence is seen as another."""
    is_verb = sentence.tags[source.head] in "VZEG"
    return Figure(
        strength=strength,
        target=name_of(sentence, target),
        source=sentence.base(source.head) if is_verb else name_of(sentence, source, singular=True),
        target_text=text_of(sentence, target),
        source_text=text_of(sentence, source),
        is_verb=is_verb,
    )
