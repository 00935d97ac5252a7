"""How abstract a noun is, and how strong a picture a noun or a verb brings. All run from 0 to 1."""

from cmig_studio.lexicon.dictionary import sense
from cmig_studio.lexicon.english import word_set
from cmig_studio.lexicon.entries import Kind
from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.reasoning.builtin.parsing.figure import kinds_of
from cmig_studio.reasoning.builtin.parsing.sentence import PARTITIVES, Sentence, Span

ABSTRACT: frozenset[Kind] = frozenset(
    ("idea", "feeling", "condition", "institution", "quality", "time", "event")
)
ANIMATE: frozenset[Kind] = frozenset(("person", "group", "myth", "animal", "institution"))
PHYSICAL_FIELDS = word_set("motion contact body consumption weather competition")
# So worn by general use that they call up no picture.
LIGHT_WORDS = word_set(
    "be have do go get make use let say tell see look seem need want try start begin end stop finish "
    "continue happen include involve require provide offer show work play change increase decrease reduce "
    "become mean help allow cause last cost stay remain wait visit attend send meet give take put keep set "
    "find bring leave pass receive add live long short large small big little new old good bad great fine"
)
VAGUE_NOUNS = word_set("top bottom side front back middle centre center area place point line thing way")
# Parts of the body that are more often spoken of as the seat of feeling or thought.
INNER = ("heart", "soul", "spirit", "brain")
# An illness is a condition and can't be touched, but it is as vivid as any thing.
AILING = frozenset(("contagious", "sick", "spreading", "deadly"))


def abstractness(sentence: Sentence, span: Span | None) -> float:
    kinds = kinds_of(sentence, span) if span else ()
    if span is None or not kinds or sentence.base(span.head) in VAGUE_NOUNS:
        return 0
    if "#" in sentence.tags[span.start : span.end] or _is_measure(sentence.words[span.head]):
        return 0
    if sentence.base(span.head) in INNER and kinds[0] != "idea":
        return 0.6
    if kinds[0] not in ABSTRACT:
        # A "church" is a building and an institution; a "country" is a place and a state.
        return 0.75 * ("institution" in kinds[1:3] and kinds[0] in ("building", "place", "group"))
    is_entry = lexicon().entry(sentence.words[span.head], ("n",)) is not None
    usual = 0.8 if kinds[0] in ("time", "event") else 1.0
    return usual * (1 if is_entry else 0.9 if ABSTRACT.issuperset(kinds[:2]) else 0.65)


def _is_measure(word: str) -> bool:
    noun = sense(word, "n")
    return noun is not None and any(name.endswith(("unit", "quantity")) for name in noun.broader)


def concreteness(sentence: Sentence, span: Span) -> float:
    kinds, base = kinds_of(sentence, span), sentence.base(span.head)
    if not kinds or sentence.tags[span.head] == "U" or sentence.is_name(span.head):
        return 0
    if base in VAGUE_NOUNS or base in PARTITIVES or base in LIGHT_WORDS:
        return 0
    entry = lexicon().entry(sentence.words[span.head], ("n",))
    if kinds[0] in ("person", "group"):
        return 0.45 if entry else 0
    if kinds[0] not in ABSTRACT:
        return 1 if entry else 0.7
    concept = entry.concept if entry else None
    if concept and (
        AILING.intersection(concept.typical) or (concept.kind, concept.form) == ("event", "place")
    ):
        return 0.9
    # "The collapse of trust" and "an attack on rights" borrow what their verbs do.
    if lexicon().verb_picture(base):
        return 0.8
    return 0.65 if concept and concept.kind in ("event", "sound") else 0


def liveliness(word: str) -> float:
    """For a verb in any inflection."""
    verb = sense(word, "v")
    if verb is None or verb.base in LIGHT_WORDS:
        return 0
    if picture := lexicon().verb_picture(verb.base):
        return 1 if picture.name == verb.base else 0.92
    if verb.sorts[0] in PHYSICAL_FIELDS and lexicon().resolve_verb(word):
        return 0.85
    if is_coined(verb.base):
        return 0.8
    if verb.sorts[0] in PHYSICAL_FIELDS or verb.sorts[0] == "change":
        return 0.68
    return 0.55 * bool(PHYSICAL_FIELDS.intersection(verb.sorts))


def is_coined(base: str) -> bool:
    """Whether the verb is a thing's name pressed into service: "to torpedo", "to snowball"."""
    entry, verb = lexicon().entry(base, ()), sense(base, "v")
    is_thing = entry and entry.concept.kind not in ABSTRACT | {"action", "person"}
    return bool(is_thing and (verb is None or verb.uses <= 2))
