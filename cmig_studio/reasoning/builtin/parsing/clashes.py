"""Figures that only imply their comparison: a word is said of something that it can't be true of.

Each construction has a weight: the strength of its figure when the source is wholly vivid and the target
wholly abstract.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from cmig_studio.lexicon.dictionary import sense
from cmig_studio.lexicon.english import POSSESSIVES, word_set
from cmig_studio.lexicon.entries import REALM_OF_KIND, Concept, Kind
from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.reasoning.builtin.parsing.figure import Figure, between, kind_of, kinds_of, name_of
from cmig_studio.reasoning.builtin.parsing.sentence import Sentence, Span
from cmig_studio.reasoning.builtin.parsing.vividness import (
    ABSTRACT,
    ANIMATE,
    LIGHT_WORDS,
    abstractness,
    concreteness,
    is_coined,
    liveliness,
)

PHYSICAL_ASPECTS = word_set("colour shape surface light matter taste size")
PHYSICAL_TREATMENTS = word_set("cold heat drip decay")
EXPRESSIVE_FIELDS = word_set("body communication emotion consumption contact motion")
GOAL_LINKS = word_set("for toward towards to into against on")
# These place an action in time or give its subject matter, whatever the verb.
PLAIN_LINKS = word_set("for at after before during about until of since")
PATHS = ("out of", "into", "to", "towards", "toward", "through")
OCCASIONS: tuple[Kind, ...] = ("time", "event")
NATURE: tuple[Kind, ...] = ("weather", "animal", "plant", "myth")
# A word used more than this is stretched in everyday speech.
EVERYDAY_VERB, EVERYDAY_ADJECTIVE = 80, 25
STRIKING_VERB = 30


def clashes(sentence: Sentence) -> Iterator[Figure]:
    for span in sentence.phrases:
        if vivid := concreteness(sentence, span):
            yield from _linked_noun(sentence, span, vivid)
            yield from _compound(sentence, span, vivid)
    for at in sentence.where("VZEG"):
        yield from _verb_and_subject(sentence, at)
        yield from _verb_and_objects(sentence, at)
    for at in sentence.where("BVZEG"):
        yield from _belongings(sentence, at)
    for at in sentence.where("A"):
        yield from _adjective(sentence, at)


def _linked_noun(sentence: Sentence, span: Span, vivid: float) -> Iterator[Figure]:
    """“The ship of state”, “steps towards peace”, “a sea of faces”, “eyes of steel”."""
    link, other = sentence.word(span.end), sentence.phrase_from(span.end + 1)
    kind, other_kind = kind_of(sentence, span), kind_of(sentence, other)
    if other is None or other_kind is None:
        return
    if link in GOAL_LINKS and kind not in ANIMATE and other_kind not in OCCASIONS:
        figure = between(sentence, other, span, 4.4 * vivid * abstractness(sentence, other))
        yield replace(figure, path=link) if link in PATHS else replace(figure, acted_on=True)
    if link != "of":
        return
    # A piece of nature measures what it is never made of.
    is_measure = kind in ("weather", "place", "event") and sentence.word(span.start) != "the"
    is_foreign = is_measure and other_kind not in ("plant", "substance", "place", "building", "weather")
    strength = vivid * max(7 * abstractness(sentence, other), 5 * is_foreign)
    # A feeling can come in a wave, but only things can be heaped into one.
    is_heap = is_measure and (
        sentence.tags[other.head] == "S" or other_kind not in ("feeling", "idea", "condition")
    )
    yield replace(between(sentence, other, span, strength), is_measure=is_heap)
    if kind == "body" and other_kind in ("substance", "weather"):
        yield between(sentence, span, other, 6)


def _compound(sentence: Sentence, span: Span, vivid: float) -> Iterator[Figure]:
    """“The debt ceiling”, “time's arrow”, “an economic storm”."""
    head = Span(span.head, span.end)
    if kind_of(sentence, head) in ("person", "group", "building"):
        return
    adjective = sense(sentence.word(span.head - 1), "a") if span.start < span.head else None
    if (
        adjective
        and adjective.sorts
        and lexicon().kind(adjective.sorts[0]) in ("idea", "institution", "feeling")
    ):
        figure = between(sentence, Span(span.head - 1, span.head), head, 3.8 * vivid)
        yield replace(figure, target=adjective.sorts[0])
    before = sentence.skip(span.head - 1, "A", -1)
    is_owner = sentence.tag(before) == "O"
    before -= is_owner
    if before >= span.start and sentence.tags[before] in "NS":
        first = Span(before, before + 1)
        is_settled = sense(" ".join(sentence.words[before : span.end]), "n") is not None
        weight = 4.6 if is_owner or kind_of(sentence, head) in NATURE else 0 if is_settled else 3.5
        yield between(sentence, first, head, weight * vivid * abstractness(sentence, first))


def _is_passive(sentence: Sentence, at: int) -> bool:
    return sentence.tags[at] == "E" and sentence.tag(sentence.skip(at - 1, "R", -1)) == "B"


def _belongings(sentence: Sentence, at: int) -> Iterator[Figure]:
    """An abstraction is given a concrete thing: "hope spreads its wings", "life is full of potholes"."""
    subject = sentence.subject(at)
    thing = sentence.thing_from(sentence.skip(at + 1, "RPT" if sentence.phrase_from(at + 1) else "RAPT"))
    kind = kind_of(sentence, thing)
    if subject is None or thing is None or kind is None or _is_passive(sentence, at):
        return
    if kind in ("body", "plant", "animal", "weather"):
        weight = 5.5 if sentence.word(thing.start) in POSSESSIVES else 3.3
    else:
        # Companies own cars, and meetings are held in rooms.
        weight = 3.4 * (kind_of(sentence, subject) not in ("institution", *OCCASIONS) and kind not in ANIMATE)
    strength = weight * abstractness(sentence, subject) * concreteness(sentence, thing)
    yield between(sentence, subject, thing, strength)


def _own_action(base: str) -> Concept | None:
    entry = lexicon().entry(base, ())
    return entry.concept if entry and entry.concept.kind == "action" else None


def _verb_and_subject(sentence: Sentence, at: int) -> Iterator[Figure]:
    subject, done_to, vivid = sentence.subject(at), sentence.object(at), liveliness(sentence.words[at])
    if subject is None:
        return
    kind, action, is_passive = (
        kind_of(sentence, subject),
        _own_action(sentence.base(at)),
        _is_passive(sentence, at),
    )
    # The subject of an infinitive is a guess.
    weight = 4.8 if sentence.tag(at - 1) == "T" else 5.4
    if kind == "institution":
        # An institution acts through its people, and really does build roads.
        is_worldly = kind_of(sentence, done_to) in ("building", "object", "machine", "vehicle", "substance")
        weight = 0 if is_worldly else weight if vivid > 0.9 else 4.1
    elif kind == "event" and action and "event" in action.literal_for:
        weight = 0
    misfit = 0 if is_passive else _misfit(sentence.words[at], kinds_of(sentence, subject), action)
    verb = Span(at, at + 1)
    yield replace(
        between(sentence, subject, verb, max(weight * vivid * abstractness(sentence, subject), misfit)),
        acted_on=is_passive,
        patient=name_of(sentence, done_to) if done_to and sentence.tags[done_to.head] != "U" else "",
        negated=sentence.is_negated(sentence.skip(at - 1, "RX", -1) + 1, at),
    )
    if is_coined(sentence.base(at)) and kind_of(sentence, done_to) in (None, *ABSTRACT, *ANIMATE):
        yield between(sentence, done_to or subject, verb, 3.2)


def _misfit(word: str, kinds: tuple[Kind, ...], action: Concept | None) -> float:
    """How plainly the subject is a thing that can't do this: "the moon smiled", "the boss exploded"."""
    verb = sense(word, "v")
    if not kinds or verb is None or verb.base in LIGHT_WORDS:
        return 0
    is_animate = kinds[0] in ANIMATE
    if action and is_animate:
        return 4.2 * {"person", "animal"}.isdisjoint(action.literal_for)
    if is_animate:
        return 3.4 * (verb.sorts[0] == "weather")
    if action:
        is_everyday = verb.uses > EVERYDAY_VERB or (
            kinds[0] == "weather" and "substance" in action.literal_for
        )
        return 0 if is_everyday or REALM_OF_KIND[kinds[0]] in action.literal_for else 4.2
    # Engines start and towns vote, but neither sleeps.
    may_act = kinds[0] in ("vehicle", "machine") or (
        ANIMATE.intersection(kinds[:2]) and verb.sorts[0] != "body"
    )
    return 3.3 * ("animate" in verb.sorts and verb.sorts[0] in EXPRESSIVE_FIELDS and not may_act)


def _oblique_strength(sentence: Sentence, at: int, link: int, beyond: Span) -> float:
    kind, vivid, verb = (
        kind_of(sentence, beyond),
        liveliness(sentence.words[at]),
        sense(sentence.words[at], "v"),
    )
    if kind in ("idea", "feeling", "condition", "quality", "body"):
        return (4.6 if vivid > 0.9 else 3.9) * vivid * abstractness(sentence, beyond)
    # One can work in a firm or among papers, but not drown in them.
    is_striking = verb is not None and _own_action(verb.base) is not None and verb.uses < STRIKING_VERB
    is_surrounded = sentence.word(link) in ("in", "under") and sentence.tag(beyond.start) != "D"
    return 3.4 * (is_striking and is_surrounded and kind in ("institution", "object", "event"))


def _verb_and_objects(sentence: Sentence, at: int) -> Iterator[Figure]:
    """“They buried the truth”, “we are drowning in debt”."""
    verb, done_to, vivid = Span(at, at + 1), sentence.object(at), liveliness(sentence.words[at])
    if done_to and kind_of(sentence, done_to) != "time":
        figure = between(sentence, done_to, verb, 5.2 * vivid * abstractness(sentence, done_to))
        yield replace(figure, acted_on=True)
    link = sentence.skip(done_to.end if done_to else at + 1, "R")
    beyond = sentence.thing_from(sentence.skip(link, "P")) if sentence.tag(link) == "P" else None
    is_plain = sentence.word(link) in PLAIN_LINKS and sentence.word(link - 1) != "out"
    if beyond and not is_plain:
        figure = between(sentence, beyond, verb, _oblique_strength(sentence, at, link, beyond))
        path = " ".join(sentence.words[link - (sentence.word(link) == "of") : beyond.start])
        subject = None if _is_passive(sentence, at) else sentence.subject(at)
        if path in PATHS:
            yield replace(figure, path=path)
        elif subject:
            doer = sentence.quote(subject)
            yield replace(figure, doer=doer if sentence.is_name(subject.start) else doer.lower())
        else:
            yield figure


def _adjective(sentence: Sentence, at: int) -> Iterator[Figure]:
    """“A toxic friendship”, “crippling debt”, “the plan is watertight”."""
    word, phrase = sentence.words[at], sentence.phrase_from(at)
    verb = sentence.skip(at - 1, "RAC", -1)
    adjective = sense(word, "a")
    if (adjective.base if adjective else word) in LIGHT_WORDS or (
        phrase is None and sentence.tag(verb) != "B"
    ):
        return
    target = Span(sentence.skip(at, "AR,C"), phrase.end) if phrase else sentence.subject(verb)
    kind = kind_of(sentence, target)
    if target is None or kind in (None, "time", "weather"):
        return
    entry, known, thing = lexicon().entry(word), lexicon().nearest_property(word), lexicon().namesake(word)
    abstract, source = abstractness(sentence, target), Span(at, at + 1)
    is_rare_force = known and known.aspect == "force" and adjective and adjective.uses < 3
    if kind and entry and entry.concept.literal_for:
        is_everyday = adjective is not None and adjective.uses > EVERYDAY_ADJECTIVE
        strength = 3.9 * abstract if is_everyday else max(4.8 * abstract, 3.3)
        yield between(
            sentence, target, source, strength * (REALM_OF_KIND[kind] not in entry.concept.literal_for)
        )
    elif (action := sense(word, "v")) and action.inflection and (vivid := liveliness(word)) > 0.8:
        yield replace(
            between(sentence, target, source, 5 * vivid * abstract), source=action.base, is_verb=True
        )
    elif thing and thing.kind not in ("idea", "feeling", "institution", "time", "quality", kind):
        yield between(sentence, target, source, 4.6 * abstract)
    elif known and (
        is_rare_force or known.aspect in PHYSICAL_ASPECTS or known.treatment in PHYSICAL_TREATMENTS
    ):
        yield between(sentence, target, source, (4 if known.name == word else 3.2) * abstract)
