"""Figures that only imply their comparison: "drowning in debt", "a toxic friendship", "a sea of faces".

A linear model, trained by `python -m training.ranker`, scores each linked pair of words against the
reading that the sentence is literal, which scores 0.
"""

import math
from collections.abc import Iterator
from functools import cache, lru_cache

import rtoml
from msgspec.structs import replace

from cmig_studio.core.paths import resource
from cmig_studio.lexicon.dictionary import sense
from cmig_studio.lexicon.leanings import leanings
from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.reasoning.builtin.parsing.features import described
from cmig_studio.reasoning.builtin.parsing.figure import MOST_MODIFIERS, Figure, between, kind_of, name_of
from cmig_studio.reasoning.builtin.parsing.links import Link, noun_behind
from cmig_studio.reasoning.builtin.parsing.sentence import Sentence, Span
from cmig_studio.reasoning.builtin.parsing.vividness import liveliness

WEIGHTS = resource("reasoner", "ranker.toml")
PATHS = ("out of", "into", "to", "towards", "toward", "through")
# The surest of these figures outranks a doubtful "A is B", but never a plain one, a simile or an idiom.
STRONGEST, SCORE_FOR_HALF = 6.5, 1.5
SHORT_LINE = 9
PEOPLE = ("person", "group")
NATURE = ("weather", "place", "event")


@cache
def _weights() -> dict[str, float]:
    return rtoml.load(WEIGHTS)


@lru_cache(maxsize=1)
def _scored(text: str) -> tuple[tuple[Sentence, Link, float], ...]:
    weights = _weights()
    return tuple(
        (sentence, link, sum([weights.get(name, 0) * value for name, value in features.items()]))
        for sentence, link, features in described(text)
    )


def scored_pairs(text: str) -> tuple[tuple[str, str, float], ...]:
    """Each target word and source word that the model weighs, with its score."""
    return tuple(
        (sentence.words[link.target.head], sentence.words[link.source.head], score)
        for sentence, link, score in _scored(text)
    )


def implied(text: str) -> Iterator[Figure]:
    likely = [
        (sentence, link, score)
        for sentence, link, score in _scored(text)
        if score > 0 and link.name != "equation" and not _is_one_name(sentence, link)
    ]
    # In "a tide of plastic chokes the coast", the tide is an image and can't be what is spoken of.
    images = {link.source.head for _, link, _ in likely if link.name == "of, reversed"}
    for sentence, link, score in likely:
        strength = STRONGEST * (1 - math.exp2(-score / SCORE_FOR_HALF))
        is_image = link.target.head in images and link.name != "of"
        meant = _from_content(sentence, _from_agent(sentence, link, images))
        yield _figure(sentence, meant, strength / (1 + is_image))


def _is_one_name(sentence: Sentence, link: Link) -> bool:
    """In "the housing market cools", housing is not seen as a market. A name that stands alone may be."""
    first, last = sorted((link.target.head, link.source.head))
    found = lexicon().entry(" ".join(sentence.words[first : last + 1]), ("n",))
    is_part = sentence.tags[last] in "NS" and bool(sentence.where("BVZE"))
    return found is not None and is_part and found.concept.realm == "abstraction"


def _from_content(sentence: Sentence, link: Link) -> Link:
    """What "a tide of plastic" does, the plastic does."""
    content = sentence.phrase_from(link.target.end + 1) if sentence.word(link.target.end) == "of" else None
    if content is None or link.name != "agent" or len(sentence.words) > SHORT_LINE:
        return link
    is_mass = kind_of(sentence, link.target) in NATURE and not sentence.is_name(content.head)
    return link._replace(target=content) if is_mass else link


def _from_agent(sentence: Sentence, link: Link, images: set[int]) -> Link:
    """A short line such as “rent swallows our wages” is about what acts, unless someone acts on a thing."""
    if link.name != "object" or len(sentence.words) > SHORT_LINE:
        return link
    agent = sentence.subject(link.source.head)
    if agent is None or agent.end > link.source.start or agent.head in images:
        return link
    # "The news lifted my mood" is still about the mood, the likelier topic of the two.
    acting, acted_on = (leanings(sentence.words[span.head], "n").topic for span in (agent, link.target))
    if sentence.tags[link.source.head] != "G" and acting < acted_on:
        return link
    is_among_people = kind_of(sentence, link.target) in PEOPLE
    is_someone = sentence.tags[agent.head] == "U" or (
        kind_of(sentence, agent) in PEOPLE and not is_among_people
    )
    return link if is_someone else Link("agent", agent, link.source)


def _tight(sentence: Sentence, span: Span) -> Span:
    """The head with the words nearest to it. A whole such as "a house of cards" stays whole."""
    if "P" in sentence.tags[span.start : span.end]:
        return span
    start = max(span.start, span.head - MOST_MODIFIERS)
    return Span(min(sentence.skip(start, "OC,"), span.head), span.end)


def _figure(sentence: Sentence, link: Link, strength: float) -> Figure:
    target, source = _tight(sentence, link.target), _tight(sentence, link.source)
    if sentence.tags[source.head] in "NS" and target.end != source.start:
        source = sentence.compound(source)
    figure = between(sentence, target, source, strength)
    word = sentence.words[link.source.head]
    if figure.is_verb:
        return _action(sentence, link, figure)
    if sentence.tags[link.source.head] == "A":
        # "Crippling debt" cripples, unless the participle has an entry of its own.
        verb, entry = sense(word, "v"), lexicon().entry(word)
        if verb and verb.inflection and liveliness(word) > 0.8 and not (entry and entry.concept.literal_for):
            return replace(figure, source=verb.base, is_verb=True)
    if link.name == "field":
        return replace(figure, target=noun_behind(figure.target) or figure.target)
    if link.name == "of, reversed":
        return replace(figure, is_measure=_is_heap(sentence, link))
    if link.name == "preposition, reversed":
        return (
            replace(figure, path=link.preposition)
            if link.preposition in PATHS
            else replace(figure, acted_on=True)
        )
    return figure


def _is_heap(sentence: Sentence, link: Link) -> bool:
    """A feeling can come in a wave, but only things can be heaped into one."""
    is_nature = kind_of(sentence, link.source) in NATURE
    is_countless = sentence.tags[link.target.head] == "S" or kind_of(sentence, link.target) not in (
        "feeling",
        "idea",
        "condition",
    )
    return is_nature and is_countless and sentence.words[link.source.start] != "the"


def _action(sentence: Sentence, link: Link, figure: Figure) -> Figure:
    """The figure with the target's part in the action."""
    at = link.source.head
    phrasal = sentence.phrasal_verb(at)
    figure = replace(
        figure,
        source=f"{figure.source} {sentence.words[phrasal.head]}" if phrasal else figure.source,
        source_text=sentence.quote(
            phrasal if phrasal == (at, at + 2) else Span(at, at + 1 + sentence.has_particle(at))
        ),
        negated=sentence.is_negated(sentence.skip(at - 1, "RX", -1) + 1, at),
    )
    if link.name in ("object", "patient", "after"):
        return replace(figure, acted_on=True)
    if link.name != "oblique":
        done_to = sentence.object(at)
        is_named = done_to and sentence.tags[done_to.head] != "U"
        return replace(figure, patient=name_of(sentence, done_to)) if done_to and is_named else figure
    if link.preposition in PATHS:
        return replace(figure, path=link.preposition)
    if sentence.is_passive(at) or (subject := sentence.subject(at)) is None:
        return figure
    doer = sentence.quote(subject)
    return replace(figure, doer=doer if sentence.is_name(subject.start) else doer.lower())
