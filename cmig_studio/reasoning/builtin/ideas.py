"""Proposes metaphors for a topic: sources from different worlds that share what the topic says."""

from collections import Counter

from cmig_studio.core.errors import BadInput
from cmig_studio.core.i18n import tr
from cmig_studio.core.reasoning import Idea
from cmig_studio.lexicon.affinity import rarity
from cmig_studio.lexicon.english import be, capitalised, listed, says
from cmig_studio.lexicon.entries import Concept, Kind
from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.metcl.catalogue import conventional
from cmig_studio.reasoning.builtin.attributes import attributes
from cmig_studio.reasoning.builtin.pair import Domain, Pair, domain
from cmig_studio.reasoning.builtin.parsing.parse import figures
from cmig_studio.reasoning.builtin.topic import read_topic

SOURCE_WORLDS: tuple[Kind, ...] = (
    "animal", "plant", "weather", "place", "building", "machine", "vehicle", "object", "substance", "food",
    "myth", "person", "event",
)  # fmt: skip
# A source means its first few properties; the rest only describe it.
WEIGHT_BY_RANK = (1.0, 0.8, 0.55, 0.3)
# How much less each further idea from one world, or on one property, is worth.
SAME_WORLD, SAME_POINT = 0.4, 0.8
SHORTLIST = 250


def _aptness(source: Concept, wanted: dict[str, float]) -> float:
    ranked = zip(source.typical, WEIGHT_BY_RANK, strict=False)
    shared = sum(weight * wanted[name] * rarity(name) for name, weight in ranked if name in wanted)
    return shared if source.pictogram else 0.75 * shared


def _is_cliche(target: Domain, source: Concept) -> bool:
    name = target.concept.name if target.concept else target.name
    is_saying = any(
        (idiom.target, idiom.source) == (name, source.name) for idiom in lexicon().idioms.values()
    )
    return is_saying or conventional(name, source.name) is not None


def _idea(target: Domain, concept: Concept, wanted: dict[str, float]) -> tuple[Idea, list[str]] | None:
    """The idea and the points that it makes, if the reasoner would read it as it is meant."""
    source = domain(concept.name)
    kept = [chip.name for chip in attributes(Pair(target, source, None)) if chip.kept]
    points = sorted((name for name in kept if name in wanted), key=lambda name: -wanted[name])[:2]
    if not points or kept[0] != next(iter(concept.typical)):
        return None
    for link in ("", " like"):
        text = capitalised(f"{target.mention} {be(target.mention)}{link} {source.mention}")
        found = figures(text)
        if found and (found[0].target, found[0].source) == (target.name, source.name):
            why = capitalised(f"{listed(points)}: {concept.gist}.")
            return Idea(text, target.name, source.name, why, _is_cliche(target, concept)), points
    return None


def ideas(topic: str, count: int) -> list[Idea]:
    target, wanted = read_topic(topic)
    sources = [
        concept
        for concept in lexicon().concepts.values()
        if concept.kind in SOURCE_WORLDS
        and not (concept.kind == target.kind == "person")
        and _aptness(concept, wanted)
    ]
    sources = sorted(sources, key=lambda concept: -_aptness(concept, wanted))[:SHORTLIST]
    fresh, worlds, found = dict(wanted), Counter[Kind](), list[Idea]()
    while sources and len(found) < count:
        best = max(sources, key=lambda concept: _aptness(concept, fresh) * SAME_WORLD ** worlds[concept.kind])
        sources.remove(best)
        if not says(target.name, best.name) and (made := _idea(target, best, wanted)):
            found.append(made[0])
            worlds[best.kind] += 1
            fresh |= {name: fresh[name] * SAME_POINT for name in made[1]}
    if count and not found:
        message = tr(
            "The lexicon knows too little about “{topic}”. Add a few words on what it is like or what it does."
        )
        raise BadInput(message.format(topic=target.name))
    return found
