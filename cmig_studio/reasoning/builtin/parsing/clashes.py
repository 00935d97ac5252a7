"""Figures that only imply their comparison: a word is said of something that it can't be true of."""

from collections.abc import Iterator

from msgspec.structs import replace

from cmig_studio.lexicon.dictionary import sense
from cmig_studio.lexicon.english import POSSESSIVES
from cmig_studio.lexicon.entries import REALM_OF_KIND, Concept, Kind
from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.reasoning.builtin.parsing.figure import Figure, between, kinds_of, name_of
from cmig_studio.reasoning.builtin.parsing.sentence import PARTITIVES, Sentence, Span

ABSTRACT: frozenset[Kind] = frozenset(
    ("idea", "feeling", "condition", "institution", "quality", "time", "event")
)
ANIMATE: frozenset[Kind] = frozenset(("person", "group", "myth", "animal", "institution"))
PHYSICAL_FIELDS = frozenset("motion contact body consumption weather competition".split())
PHYSICAL_ASPECTS = frozenset("colour shape surface light matter taste size".split())
# So worn by general use that they call up no picture.
LIGHT_WORDS = frozenset(
    "be have do go get make use let say tell see look seem need want try start begin end stop finish continue "
    "happen include involve require provide offer show work play change increase decrease reduce become mean "
    "help allow cause last cost stay remain wait visit attend send meet "
    "long short large small big little new old good bad great fine".split()
)
VAGUE_NOUNS = frozenset(
    "top bottom side front back middle centre center area place point line thing way".split()
)
# These call up a faint one: enough beside a pure abstraction, as in "the time has come".
FAINT_VERBS = frozenset(
    "come give take put keep set find bring turn leave pass receive add arrive return follow contain cover open "
    "close move join live lose reach".split()
)


def clashes(sentence: Sentence) -> Iterator[Figure]:
    for span in sentence.phrases:
        yield from _borrowed_noun(sentence, span)
    for at in sentence.where("VZEG"):
        yield from _borrowed_verb(sentence, at)
    for at in sentence.where("BVZEG"):
        yield from _belongings(sentence, at)
    for at in sentence.where("A"):
        yield from _borrowed_adjective(sentence, at)


def _abstractness(sentence: Sentence, span: Span | None) -> float:
    """From 0 for what can be touched to 1 for what never can."""
    kinds = kinds_of(sentence, span) if span else ()
    if span is None or not kinds or sentence.base(span.head) in VAGUE_NOUNS:
        return 0
    if sentence.base(span.head) in ("heart", "soul", "spirit") and kinds[0] != "idea":
        return 0.6
    if kinds[0] not in ABSTRACT:
        # A "church" is a building and an institution; a "country" is a place and a state.
        return 0.75 * ("institution" in kinds[1:3] and kinds[0] in ("building", "place", "group"))
    is_entry = lexicon().entry(sentence.words[span.head], ("n",)) is not None
    is_pure = ABSTRACT.issuperset(kinds[:2])
    usual = 0.8 if kinds[0] in ("time", "event") else 1.0
    return usual * (1 if is_entry else 0.9 if is_pure else 0.65)


def _concreteness(sentence: Sentence, span: Span) -> float:
    """How strong a picture the noun brings."""
    kinds = kinds_of(sentence, span)
    if not kinds or sentence.tags[span.head] == "U" or sentence.is_name(span.head):
        return 0
    if sentence.base(span.head) in VAGUE_NOUNS | PARTITIVES:
        return 0
    entry = lexicon().entry(sentence.words[span.head], ("n",))
    if kinds[0] in ("person", "group"):
        return 0.45 if entry else 0
    if kinds[0] in ABSTRACT:
        is_scene = entry and entry.concept.kind in ("event", "action", "sound")
        return (0.9 if entry.concept.form == "place" else 0.6) if entry and is_scene else 0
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
            kind in ("weather", "place", "event")
            and owner_kinds
            and sentence.word(span.start) in ("a", "an", sentence.words[span.head])
        ):
            is_foreign = owner_kinds[0] not in ("plant", "substance", "place", "building", "weather")
            yield between(sentence, owner, span, 5 * vivid * is_foreign)
        # "A heart of stone": the second noun is the source.
        if kind == "body" and owner_kinds[:1] in (("substance",), ("weather",)):
            yield between(sentence, span, owner, 6)
    # "Steps towards peace", "a foundation for reform".
    if sentence.word(span.end) in ("for", "toward", "towards", "to", "into"):
        goal = sentence.phrase_from(span.end + 1)
        if goal and kinds_of(sentence, span)[0] not in ANIMATE:
            yield between(sentence, goal, span, 3.6 * vivid * _abstractness(sentence, goal))
    before = sentence.skip(span.head - 1, "A", -1)
    is_owner = sentence.tag(before) == "O"
    before -= is_owner
    if before >= span.start and sentence.tags[before] in "NS":
        first = Span(before, before + 1)
        is_compound = sense(" ".join(sentence.words[before : span.end]), "n") is not None
        is_natural = kinds_of(sentence, head)[:1] in (("weather",), ("animal",), ("plant",), ("myth",))
        weight = 4.6 if is_natural or is_owner else 0 if is_compound else 3.1
        yield between(sentence, first, head, weight * vivid * _abstractness(sentence, first))


def _belongings(sentence: Sentence, at: int) -> Iterator[Figure]:
    """An abstraction is given a concrete thing: "hope spreads its wings", "life is full of potholes"."""
    subject = sentence.subject(at)
    thing = sentence.thing_from(sentence.skip(at + 1, "RPT" if sentence.phrase_from(at + 1) else "RAPT"))
    kinds = kinds_of(sentence, subject) if subject else ()
    if subject is None or thing is None or not kinds or not kinds_of(sentence, thing):
        return
    is_living = kinds_of(sentence, thing)[0] in ("body", "plant", "animal", "weather")
    is_owned = sentence.word(thing.start) in POSSESSIVES
    # Companies own cars, and meetings are held in rooms.
    is_worldly = kinds[0] in ("institution", "event", "time") or kinds_of(sentence, thing)[0] in ANIMATE
    weight = (5.5 if is_owned else 3.6) if is_living else 0 if is_worldly else 3.4
    yield between(
        sentence, subject, thing, weight * _abstractness(sentence, subject) * _concreteness(sentence, thing)
    )


def _action(sentence: Sentence, at: int) -> tuple[float, Concept | None]:
    """How strong a picture the verb brings, with its own entry if it has one."""
    base, verb = sentence.base(at), sense(sentence.words[at], "v")
    if base in LIGHT_WORDS:
        return 0, None
    if picture := lexicon().verb_picture(base):
        is_action = picture.kind == "action" and lexicon().entry(base, ()) is not None
        return (
            1 if picture.name == base else 0.92
        ), picture if is_action and base not in FAINT_VERBS else None
    if verb is None:
        return 0, None
    if base in FAINT_VERBS:
        return 0.62, None
    if verb.sorts[0] in PHYSICAL_FIELDS and lexicon().resolve_verb(base):
        return 0.85, None
    if is_coined(base):
        return 0.8, None
    return (0.72 if PHYSICAL_FIELDS.intersection(verb.sorts) or verb.sorts[0] == "change" else 0), None


def is_coined(base: str) -> bool:
    """Whether the verb is a thing's name pressed into service: "to torpedo", "to snowball"."""
    entry, verb = lexicon().entry(base, ()), sense(base, "v")
    is_thing = entry and entry.concept.kind not in ABSTRACT | {"action", "person"}
    return bool(is_thing and (verb is None or verb.uses <= 2))


def _borrowed_verb(sentence: Sentence, at: int) -> Iterator[Figure]:
    vivid, action = _action(sentence, at)
    verb, subject, done_to = Span(at, at + 1), sentence.subject(at), sentence.object(at)
    is_passive = sentence.tags[at] == "E" and sentence.tag(sentence.skip(at - 1, "R", -1)) == "B"
    subject_kinds = kinds_of(sentence, subject) if subject else ()
    if subject:
        abstract = _abstractness(sentence, subject)
        # Institutions act through their people, so their doings are less often figures.
        weight = 4.1 if subject_kinds[:1] == ("institution",) and vivid < 0.9 else 5.4
        # The subject of an infinitive is a guess.
        weight -= 0.6 * (sentence.tag(at - 1) == "T")
        strength = max(
            weight * vivid * abstract, _misfit(sentence, at, subject_kinds, action) * (not is_passive)
        )
        patient = name_of(sentence, done_to) if done_to and sentence.tags[done_to.head] != "U" else ""
        yield replace(between(sentence, subject, verb, strength), acted_on=is_passive, patient=patient)
        if is_coined(sentence.base(at)):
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
        weight = 0 if is_occasion else 4.6 if vivid > 0.9 else 3.9
        figure = between(sentence, beyond, verb, weight * vivid * _abstractness(sentence, beyond))
        doer = sentence.quote(subject) if subject and not is_passive else ""
        yield replace(figure, doer=doer if subject and sentence.is_name(subject.start) else doer.lower())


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
        weight = 3.4 if is_everyday and abstract < 1 else 4.4 if is_everyday else 4.8
        yield between(sentence, target, source, is_misfit * max(weight * abstract, 0 if is_everyday else 3.3))
    elif (thing := lexicon().namesake(word)) and thing.kind not in (
        "idea",
        "feeling",
        "institution",
        "time",
        "quality",
    ):
        yield between(sentence, target, source, 4.6 * abstract * (kinds[0] not in ("time", thing.kind)))
    elif known and (known.aspect in PHYSICAL_ASPECTS or known.treatment in ("cold", "heat")):
        yield between(sentence, target, source, (4 if known.name == word else 3.3) * abstract)
