"""Reads a topic, headline or article: what it is about, and what it says that thing is like."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from cmig_studio.core.errors import BadInput
from cmig_studio.core.i18n import tr
from cmig_studio.lexicon.dictionary import sense
from cmig_studio.lexicon.english import word_set
from cmig_studio.lexicon.entries import Concept
from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.reasoning.builtin.candidates import typical
from cmig_studio.reasoning.builtin.pair import Domain, domain
from cmig_studio.reasoning.builtin.parsing.figure import name_of
from cmig_studio.reasoning.builtin.parsing.idioms import idioms
from cmig_studio.reasoning.builtin.parsing.sentence import PARTITIVES, Sentence, Span
from cmig_studio.reasoning.builtin.parsing.vividness import LIGHT_WORDS, VAGUE_NOUNS

# An article says what it is about early on.
CHARACTERS_READ = 4000
# These frame a topic without being one: "the rise of remote work".
FRAMING = word_set(
    "rise fall future importance impact effect role problem state end death cost danger risk power value "
    "benefit lack loss growth decline report study survey article story campaign poster piece cover "
    "percent"
)
TELLING_KINDS = ("action", "quality", "feeling", "condition")
# One of these is easier to picture than many: "a small farm is ...".
ONE_FOR_ALL = ("person", "building", "place", "machine", "vehicle", "animal")
LONGEST_COMPOUND = 3
BACKGROUND = 0.45


class Topic(NamedTuple):
    target: Domain
    # The target as the subject of a sentence.
    called: str
    # The weight of each word that it uses, and of each property that a metaphor for it should carry.
    words: dict[str, float]
    wanted: dict[str, float]


def _subject(sentence: Sentence) -> Span:
    """The phrase whose noun comes earliest and most often."""
    things = [span for span in sentence.phrases if sentence.tags[span.head] != "U"]
    vague = FRAMING | PARTITIVES | VAGUE_NOUNS
    things = [span for span in things if sentence.base(span.head) not in vague] or things
    if not things:
        spoken = sentence.where("GVZEA")
        if not spoken:
            raise BadInput(
                tr("Type a topic, a headline or an article, such as “middle managers are burning out”.")
            )
        return Span(spoken[0], spoken[0] + 1)
    weights: dict[str, float] = defaultdict(float)
    for place, span in enumerate(things):
        is_subject = sentence.tag(sentence.skip(span.end, "R")) in "BXVZE"
        weights[sentence.base(span.head)] += (1 + is_subject) * (1 + 1 / (1 + place))
    return max(things, key=lambda span: weights[sentence.base(span.head)])


def _compound(sentence: Sentence) -> Span | None:
    """A topic that is one run of nouns, such as "the gender pay gap", whatever a tagger makes of "pay"."""
    start = int(sentence.word(0) == "the")
    nouns = [sense(word, "n") for word in sentence.words[start:]]
    is_run = len(nouns) == LONGEST_COMPOUND and all(noun and not noun.inflection for noun in nouns)
    return Span(start, len(sentence.words)) if is_run and "B" not in sentence.tags else None


def _lent(concept: Concept, weight: float) -> Iterator[tuple[str, float]]:
    return ((name, weight * (percent / 100) ** 3) for name, percent in typical(concept))


def _telling_words(sentence: Sentence, span: Span) -> Iterator[tuple[str, str, float]]:
    """The other words in dictionary form, each with its tag and how much it says of the subject."""
    used = -1
    for at in sentence.where("NSAVZEG"):
        # Two words may be one concept: "climate change", or "burn out" for burnout.
        joined = lexicon().entry(f"{sentence.base(at)} {sentence.word(at + 1)}")
        is_denied = sentence.is_negated(sentence.skip(at - 1, "R", -1), at) or sentence.word(at + 1) == "less"
        if (
            at == used
            or span.start <= at < span.end
            or (sentence.base(at) in FRAMING and at < span.start and sentence.where("BVZE"))
        ):
            continue
        used = at + 1 if joined else used
        # In "young staff are lonely", "young" only says which staff.
        is_aside = sentence.tags[at] == "A" and sentence.tag(at + 1) in "NS" and not joined
        is_aside = is_aside or sentence.word(sentence.skip(at - 1, "AD", -1)) == "for"
        weight = (
            0.3 if is_aside else 1.0 if sentence.tags[at] in "VZEG" or sentence.tag(at - 1) in "BR" else 0.6
        )
        word, tag = (joined.concept.name, "N") if joined else (sentence.base(at), sentence.tags[at])
        yield f"-{word}" if is_denied else word, tag, weight


def _properties(word: str, tag: str) -> Iterator[tuple[str, float]]:
    known = lexicon().nearest_property(word) if tag == "A" else None
    found = (
        None
        if word in LIGHT_WORDS
        else lexicon().resolve_verb(word)
        if tag in "VZEG"
        else lexicon().entry(word)
    )
    if known:
        yield known.name, 1.2
    elif found and found.concept.realm in ("abstraction", "event"):
        yield from _lent(found.concept, 1.0 if found.concept.kind in TELLING_KINDS else 0.4)


def read_topic(text: str) -> Topic:
    sentence = Sentence(text[:CHARACTERS_READ])
    span = _compound(sentence) or _subject(sentence)
    is_whole = span == _compound(sentence)
    target = domain(" ".join(sentence.words[span.start : span.end]) if is_whole else name_of(sentence, span))
    if target.kind in ONE_FOR_ALL and not is_whole:
        target = domain(name_of(sentence, span, singular=True))
    is_definite = "the" in sentence.words[max(span.start - 1, 0) : span.start + 1] and target.kind != "person"
    target = replace(target, is_bare=target.name.endswith("ing") and target.name == text.strip().lower())
    called = f"the {target.name}" if is_definite else target.mention
    words: dict[str, float] = defaultdict(float)
    wanted: dict[str, float] = defaultdict(float)
    for word, tag, weight in _telling_words(sentence, span):
        if word.startswith("-"):
            words[word] += weight
            continue
        entry = lexicon().entry(word)
        for form in {word, entry.concept.name if entry and tag in "NS" else word}:
            words[form] += weight
        for name, strength in _properties(word, tag):
            wanted[name] += weight * strength
    for figure in idioms(sentence):
        wanted |= dict.fromkeys(figure.idiom.attributes if figure.idiom else (), 1.0)
    # What the target always is counts for less than what the topic says of it now.
    background = BACKGROUND if any(wanted.values()) else 1.0
    # "Antibiotic resistance" is not the resistance that the lexicon knows.
    background *= BACKGROUND if any(sense(word, "n") for word in target.modifiers) else 1
    own = [sentence.base(at) for at in range(span.start, span.end)]
    for word in {*own, target.concept.name if target.concept else ""}:
        words[word] += 0.8 if word in own[-1:] or word not in own else 0.5
    for name, strength in _lent(target.concept, background) if target.concept else ():
        wanted[name] += strength
    return Topic(target, called, dict(words), dict(wanted))
