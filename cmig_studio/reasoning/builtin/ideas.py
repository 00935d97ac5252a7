"""Proposes metaphors for a topic: sources from different worlds that share what the topic says."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from cmig_studio.core.errors import BadInput
from cmig_studio.core.i18n import tr
from cmig_studio.core.reasoning import Idea
from cmig_studio.lexicon.english import be, capitalised, head_of, listed, says, word_set
from cmig_studio.lexicon.entries import Concept, Kind
from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.metcl.catalogue import conventional
from cmig_studio.reasoning.builtin.candidates import closeness
from cmig_studio.reasoning.builtin.pair import Domain, domain
from cmig_studio.reasoning.builtin.parsing.parse import figures
from cmig_studio.reasoning.builtin.repertoire import themes
from cmig_studio.reasoning.builtin.topic import Topic, read_topic

SOURCE_WORLDS = word_set("animal plant weather place building machine vehicle object substance food")
# A source means its first few properties; the rest only describe it.
WEIGHT_BY_RANK = (0.4, 0.3, 0.2, 0.1)
# What each further idea is worth, from one world or making one point.
SAME_WORLD, SAME_POINT = 0.8, 0.92
# A theme that only the topic's properties suggest has to be this well supported.
LEAST_THEME = 0.3
# What a theme is worth if it is only the field of the brief, and an image that only shares its properties.
FIELD, UNWRITTEN = 0.8, 0.15
MISCAST = 0.25
SHORTLIST = 120


class Proposal(NamedTuple):
    aptness: float
    image: str
    why: str
    # The theme or the property that it speaks to.
    point: str
    is_cliche: bool = False


def _from_themes(topic: Topic) -> Iterator[Proposal]:
    for name, theme in themes().items():
        named = sum(topic.words.get(word, 0) for word in theme.words.split())
        implied = sum(topic.wanted.get(word, 0) for word in theme.properties.split())
        support = (min(named, 1.5) + 0.4 * min(implied, 1.5)) * (FIELD if theme.field else 1)
        support *= MISCAST if theme.cause and topic.target.realm == "person" else 1
        if support >= LEAST_THEME or not theme.words:
            for place, (image, why) in enumerate(theme.images.items()):
                aptness = max(support, LEAST_THEME) ** 1.5 * (1 - place / 100)
                yield Proposal(aptness, image, why, name, image in theme.cliches)


def _from_lexicon(topic: Topic) -> Iterator[Proposal]:
    """Things whose foremost properties are all ones that the topic has, or go with them."""
    foremost = sorted(topic.wanted, key=lambda name: -topic.wanted[name])[:8]
    strongest = max(topic.wanted.values(), default=1)
    fit = {
        name: max(topic.wanted.get(name, 0) / strongest, 0.3 * closeness(name, foremost))
        for name in lexicon().properties
    }
    for concept in lexicon().concepts.values():
        names = list(concept.typical)[: len(WEIGHT_BY_RANK)]
        points = [name for name in names if name in topic.wanted]
        is_apt = (
            names[0] in points and len(points) > 1 and " " not in concept.name and concept.name[-1] != "s"
        )
        if concept.kind in SOURCE_WORLDS and concept.pictogram and is_apt:
            aptness = sum(
                weight * fit.get(name, 0) for name, weight in zip(names, WEIGHT_BY_RANK, strict=True)
            )
            why = capitalised(f"{listed(points[:2])}: {concept.gist}.")
            yield Proposal(UNWRITTEN * aptness, domain(concept.name).mention, why, names[0])


def _is_literal(target: Domain, source: Concept) -> bool:
    """Whether one is part of the other's own world, as a ward is of a hospital."""

    def appears(name: str, concept: Concept | None) -> bool:
        return concept is not None and says(" ".join([concept.name, concept.subject, concept.world]), name)

    return appears(source.name, target.concept) or appears(target.name, source)


def _idea(topic: Topic, proposal: Proposal) -> Idea | None:
    """The idea, if the reasoner reads its sentence as it is meant."""
    target = topic.target
    for link in ("", " like"):
        text = capitalised(f"{topic.called} {be(topic.called)}{link} {proposal.image}")
        figure = next((one for one in figures(text)[:1] if head_of(one.target) == head_of(target.name)), None)
        source = domain(figure.source).concept if figure else None
        if figure and source and not _is_literal(target, source):
            name = target.concept.name if target.concept else target.name
            is_cliche = proposal.is_cliche or bool(figure.idiom or conventional(name, source.name))
            return Idea(text, figure.target, figure.source, proposal.why, is_cliche)
    return None


def ideas(text: str, count: int) -> list[Idea]:
    topic = read_topic(text)
    proposals = sorted([*_from_themes(topic), *_from_lexicon(topic)], reverse=True)[
        : max(SHORTLIST, 2 * count)
    ]
    sources = {one: domain(one.image) for one in proposals}
    worlds, points = Counter[Kind | None](), Counter[str]()
    found: dict[str, Idea] = {}
    while proposals and len(found) < count:
        best = max(
            proposals,
            key=lambda one: (
                one.aptness * SAME_WORLD ** worlds[sources[one].kind] * SAME_POINT ** points[one.point]
            ),
        )
        proposals.remove(best)
        source = sources[best]
        name = source.concept.name if source.concept else source.name
        if name not in found and (idea := _idea(topic, best)):
            found[name] = idea
            worlds[source.kind] += 1
            points[best.point] += 1
    if count > 0 and not found:
        message = tr(
            "The lexicon knows too little about “{topic}”. Add a few words on what it is like or does."
        )
        raise BadInput(message.format(topic=topic.target.name))
    return list(found.values())
