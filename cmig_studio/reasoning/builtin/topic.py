"""Reads a topic, headline or article: what it is about, and what it says that thing is like."""

from collections import defaultdict
from collections.abc import Iterator

from cmig_studio.core.errors import BadInput
from cmig_studio.core.i18n import tr
from cmig_studio.lexicon.english import head_of, says
from cmig_studio.lexicon.entries import Concept
from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.reasoning.builtin.candidates import typical
from cmig_studio.reasoning.builtin.pair import Domain, domain
from cmig_studio.reasoning.builtin.parsing.clashes import LIGHT_WORDS, VAGUE_NOUNS
from cmig_studio.reasoning.builtin.parsing.figure import name_of
from cmig_studio.reasoning.builtin.parsing.idioms import idioms
from cmig_studio.reasoning.builtin.parsing.sentence import PARTITIVES, Sentence, Span

# An article says what it is about early on.
CHARACTERS_READ = 4000
# These frame a topic without being one: "the rise of remote work".
FRAMING = frozenset(
    "rise fall future importance impact effect role problem state end death cost danger risk power value "
    "benefit lack loss growth decline report study survey article story campaign poster piece cover percent".split()
)
# What the target is always like counts for less than what the topic says of it now.
BACKGROUND = 0.45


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


def _lent(concept: Concept, weight: float) -> Iterator[tuple[str, float]]:
    return ((name, weight * (percent / 100) ** 3) for name, percent in typical(concept))


def _said(sentence: Sentence, target: Domain) -> Iterator[tuple[str, float]]:
    """The properties that the words around the target bring, each with a weight."""
    for figure in idioms(sentence):
        yield from ((name, 1.0) for name in (figure.idiom.attributes if figure.idiom else ()))
    used = -1
    for at in sentence.where("NSAVZEG"):
        word, tag = sentence.words[at], sentence.tags[at]
        # Two words may be one concept: "climate change", or "burn out" for burnout.
        joined = lexicon().entry(f"{sentence.base(at)} {sentence.word(at + 1)}")
        if at == used or says(target.name, word):
            continue
        used = at + 1 if joined else used
        known = lexicon().nearest_property(word) if tag in "AGE" and not joined else None
        found = joined or (None if sentence.base(at) in LIGHT_WORDS else lexicon().resolve(word))
        if known and sentence.is_negated(sentence.skip(at - 1, "R", -1), at):
            yield known.opposite, 1.2
        elif known:
            yield known.name, 1.3
        if found and not (known and found.how == "nearest"):
            is_telling = found.concept.kind in ("action", "quality", "feeling", "condition")
            yield from _lent(found.concept, 1.0 if is_telling else 0.5 if domain(word).is_abstract else 0.15)


def read_topic(topic: str) -> tuple[Domain, dict[str, float]]:
    """The target, and the weight of each property that a metaphor for it should carry."""
    sentence = Sentence(topic[:CHARACTERS_READ])
    span = _subject(sentence)
    name = name_of(sentence, span)
    target = domain(name)
    if target.kind == "person" and head_of(name) != "people":
        target = domain(name_of(sentence, span, singular=True))
    wanted: dict[str, float] = defaultdict(float)
    for property_name, weight in _said(sentence, target):
        wanted[property_name] += weight
    strongest = max(wanted.values(), default=0)
    wanted = defaultdict(float, {name: weight / max(strongest, 1) for name, weight in wanted.items()})
    modifiers = [found.concept for found in map(lexicon().entry, target.modifiers) if found]
    for concept in filter(None, [target.concept, *modifiers]):
        for property_name, weight in _lent(concept, BACKGROUND):
            wanted[property_name] += weight
    return target, dict(wanted)
