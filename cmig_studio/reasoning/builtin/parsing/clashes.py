"""Figures that only imply their comparison: a word is said of something that it can't be true of."""

from collections.abc import Iterator

from msgspec.structs import replace

from cmig_studio.lexicon.dictionary import sense
from cmig_studio.lexicon.english import POSSESSIVES
from cmig_studio.lexicon.entries import REALM_OF_KIND, Concept, Kind
from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.reasoning.builtin.parsing.figure import Figure, between, kinds_of
from cmig_studio.reasoning.builtin.parsing.sentence import PARTITIVES, Sentence, Span

ABSTRACT: frozenset[Kind] = frozenset(
    ("idea", "feeling", "condition", "institution", "quality", "time", "event")
)
ANIMATE: frozenset[Kind] = frozenset(("person", "group", "myth", "animal", "institution"))
PHYSICAL_FIELDS = frozenset("motion contact body consumption weather competition".split())
PHYSICAL_ASPECTS = frozenset("colour shape surface light matter taste".split())
# So worn by general use that they call up no picture.
LIGHT_WORDS = frozenset(
    "be have do go come get give take make put use keep let set say tell see look seem find need want try start "
    "begin end stop finish continue happen include involve require provide offer show bring turn leave meet "
    "pass send work play change increase decrease reduce receive add become mean help allow cause last cost "
    "arrive return follow contain cover open close move stay remain wait visit join attend live "
    "high low long short large small big little full new old good bad great clear fine close hard "
    "top bottom side front back end middle centre center area place point line thing way".split()
)


def clashes(sentence: Sentence) -> Iterator[Figure]:
    for span in sentence.phrases:
        yield from _borrowed_noun(sentence, span)
    for at in sentence.where("VZEG"):
        yield from _borrowed_verb(sentence, at)
    for at in sentence.where("A"):
        yield from _borrowed_adjective(sentence, at)


def _abstractness(sentence: Sentence, span: Span | None) -> float:
    """From 0 for what can be touched to 1 for what never can."""
    kinds = kinds_of(sentence, span) if span else ()
    if span is None or not kinds or sentence.base(span.head) in LIGHT_WORDS:
        return 0
    if sentence.base(span.head) in ("heart", "soul", "spirit") and kinds[0] != "idea":
        return 0.6
    if kinds[0] not in ABSTRACT:
        return 0
    is_entry = lexicon().entry(sentence.words[span.head], ("n",)) is not None
    is_pure = ABSTRACT.issuperset(kinds[:2])
    usual = 0.7 if kinds[0] in ("time", "event") else 1.0
    return usual * (1 if is_entry else 0.85 if is_pure else 0.45)


def _concreteness(sentence: Sentence, span: Span) -> float:
    """How strong a picture the noun brings."""
    kinds = kinds_of(sentence, span)
    if not kinds or sentence.tags[span.head] == "U" or sentence.is_name(span.head):
        return 0
    if sentence.base(span.head) in LIGHT_WORDS | PARTITIVES:
        return 0
    entry = lexicon().entry(sentence.words[span.head], ("n",))
    if kinds[0] in ("person", "group"):
        return 0.45 if entry else 0
    if kinds[0] in ABSTRACT:
        return 0.6 if entry and entry.concept.kind in ("event", "action") else 0
    return 1 if entry else 0.7


def _borrowed_noun(sentence: Sentence, span: Span) -> Iterator[Figure]:
    """“The ship of state”, “the debt ceiling”, “time's arrow”."""
    head, vivid = Span(span.head, span.end), _concreteness(sentence, span)
    if not vivid:
        return
    if sentence.word(span.end) == "of" and (owner := sentence.phrase_from(span.end + 1)):
        yield between(sentence, owner, span, 7 * vivid * _abstractness(sentence, owner))
        kind, owner_kinds = kinds_of(sentence, span)[0], kinds_of(sentence, owner)
        # "A sea of faces": a piece of nature measures what it is never made of.
        if (
            kind in ("weather", "place")
            and owner_kinds
            and sentence.word(span.start) in ("a", "an", sentence.words[span.head])
        ):
            is_foreign = owner_kinds[0] not in ("plant", "substance", "place", "building", "weather")
            yield between(sentence, owner, span, 5 * vivid * is_foreign)
        # "A heart of stone": the second noun is the source.
        if kind == "body" and owner_kinds[:1] in (("substance",), ("weather",)):
            yield between(sentence, span, owner, 6)
    before = sentence.skip(span.head - 1, "A", -1)
    is_owner = sentence.tag(before) == "O"
    before -= is_owner
    if before >= span.start and sentence.tags[before] in "NS":
        first = Span(before, before + 1)
        is_compound = sense(" ".join(sentence.words[before : span.end]), "n") is not None
        is_natural = kinds_of(sentence, head)[:1] in (("weather",), ("animal",), ("plant",), ("myth",))
        weight = 4.6 if is_natural or is_owner else 0 if is_compound else 3.1
        yield between(sentence, first, head, weight * vivid * _abstractness(sentence, first))


def _action(sentence: Sentence, at: int) -> tuple[float, Concept | None]:
    """How strong a picture the verb brings, with its own entry if it has one."""
    base, verb = sentence.base(at), sense(sentence.words[at], "v")
    if base in LIGHT_WORDS:
        return 0, None
    entry = lexicon().entry(base, ())
    if entry and entry.concept.kind == "action":
        return (1 if entry.how == "exact" else 0.9), entry.concept
    if verb is None:
        return 0, None
    if verb.sorts[0] in PHYSICAL_FIELDS:
        return 0.85, None
    if _is_coined(sentence, at):
        return 0.8, None
    return (0.66 if PHYSICAL_FIELDS.intersection(verb.sorts) or verb.sorts[0] == "change" else 0), None


def _is_coined(sentence: Sentence, at: int) -> bool:
    """Whether the verb is a thing's name pressed into service: "to torpedo", "to snowball"."""
    entry, verb = lexicon().entry(sentence.base(at), ()), sense(sentence.words[at], "v")
    is_thing = entry and entry.concept.kind not in ABSTRACT | {"action", "person"}
    return bool(is_thing and verb and verb.uses <= 2)


def _borrowed_verb(sentence: Sentence, at: int) -> Iterator[Figure]:
    vivid, action = _action(sentence, at)
    verb, subject, done_to = Span(at, at + 1), sentence.subject(at), sentence.object(at)
    is_passive = sentence.tags[at] == "E" and sentence.tag(sentence.skip(at - 1, "R", -1)) == "B"
    subject_kinds = kinds_of(sentence, subject) if subject else ()
    if subject:
        abstract = _abstractness(sentence, subject)
        # Institutions act through their people, so their doings are less often figures.
        weight = 4.6 if subject_kinds[:1] == ("institution",) else 5.4
        strength = max(
            weight * vivid * abstract, _misfit(sentence, at, subject_kinds, action) * (not is_passive)
        )
        yield replace(between(sentence, subject, verb, strength), acted_on=is_passive)
        if done_to and sentence.word(done_to.start) in POSSESSIVES and subject_kinds[:1] != ("institution",):
            yield between(sentence, subject, done_to, 4 * abstract * _concreteness(sentence, done_to))
        if _is_coined(sentence, at):
            yield between(sentence, done_to or subject, verb, 3.2)
    if done_to and kinds_of(sentence, done_to)[:1] != ("time",):
        yield replace(
            between(sentence, done_to, verb, 5.2 * vivid * _abstractness(sentence, done_to)), acted_on=True
        )
    link = sentence.skip(done_to.end if done_to else at + 1, "R")
    beyond = sentence.thing_from(sentence.skip(link, "P")) if sentence.tag(link) == "P" else None
    if beyond and sentence.word(link) not in (
        "for",
        "at",
        "after",
        "before",
        "during",
        "about",
        "until",
        "of",
    ):
        is_occasion = kinds_of(sentence, beyond)[:1] in (("time",), ("event",), ("institution",))
        weight = 0 if is_occasion else 4.6 if action else 3.9
        yield between(sentence, beyond, verb, weight * vivid * _abstractness(sentence, beyond))


def _misfit(sentence: Sentence, at: int, kinds: tuple[Kind, ...], action: Concept | None) -> float:
    """How plainly the verb's subject is a thing that can't do it: "the moon smiled", "the boss exploded"."""
    verb = sense(sentence.words[at], "v")
    if not kinds or verb is None or verb.base in LIGHT_WORDS:
        return 0
    if action:
        realms = {REALM_OF_KIND[kind] for kind in kinds[:1]} | (
            {"person"} if kinds[0] == "institution" else set()
        )
        is_weather = kinds[0] == "weather" and "substance" in action.literal_for
        return 0 if is_weather or realms.intersection(action.literal_for) else 4.2
    if kinds[0] in ANIMATE:
        return 3.4 * (verb.sorts[0] == "weather")
    lively = "animate" in verb.sorts and verb.sorts[0] in (
        "body",
        "communication",
        "emotion",
        "consumption",
        "contact",
        "motion",
    )
    return 3.3 * (lively and not ANIMATE.intersection(kinds[:2]) and kinds[0] not in ("vehicle", "machine"))


def _borrowed_adjective(sentence: Sentence, at: int) -> Iterator[Figure]:
    word, phrase = sentence.words[at], sentence.phrase_from(at)
    verb = sentence.skip(at - 1, "RAC", -1)
    if word in LIGHT_WORDS or (phrase is None and sentence.tag(verb) != "B"):
        return
    target = Span(sentence.skip(at, "AR,C"), phrase.end) if phrase else sentence.subject(verb)
    kinds = kinds_of(sentence, target) if target else ()
    if target is None or not kinds:
        return
    entry, known = lexicon().entry(word), lexicon().nearest_property(word)
    abstract, source = _abstractness(sentence, target), Span(at, at + 1)
    if entry and entry.concept.literal_for:
        is_misfit = REALM_OF_KIND[kinds[0]] not in entry.concept.literal_for and kinds[0] != "weather"
        is_everyday = (found := sense(word, "a")) is not None and found.uses > 25
        yield between(sentence, target, source, is_misfit * max(4.8 * abstract, 0 if is_everyday else 3.3))
    elif known and known.aspect in PHYSICAL_ASPECTS and lexicon().resolve(word):
        yield between(sentence, target, source, 4 * abstract)
