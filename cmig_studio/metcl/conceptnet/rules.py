"""How an edge becomes a property, and properties a prototype."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple, Protocol

from cmig_studio.core.prototypes import Prototype, negation
from cmig_studio.lexicon.dictionary import ENDINGS, senses

MOST_PROPERTIES = 8
LEAST_PROPERTIES = 2
INHERITED_SHARE = 0.9

# Each relation's reliability, where the concept is the edge's start and where it is the end.
_RELIABILITY = (
    (1.0, "SymbolOf", ""),
    (0.9, "HasPrerequisite HasProperty ObstructedBy CreatedBy NotHasProperty", "ObstructedBy"),
    (0.75, "UsedFor CapableOf MotivatedByGoal NotUsedFor NotCapableOf Entails", ""),
    (
        0.5,
        "IsA PartOf AtLocation Causes HasFirstSubevent HasLastSubevent Antonym MannerOf HasContext NotIsA "
        "InstanceOf",
        "Antonym",
    ),
    (
        0.25,
        "HasA HasSubevent DistinctFrom CausesDesire MadeOf ReceivesAction",
        "PartOf HasA UsedFor CapableOf HasPrerequisite HasProperty MotivatedByGoal DistinctFrom CausesDesire "
        "NotUsedFor NotCapableOf NotHasProperty",
    ),
)
FROM_START = {relation: r for r, relations, _ in _RELIABILITY for relation in relations.split()}
FROM_END = {relation: r for r, _, relations in _RELIABILITY for relation in relations.split()}
PARENT_RELATIONS = frozenset(["FormOf", "DerivedFrom", "IsA", "PartOf", "MannerOf", "Synonym", "InstanceOf"])
USED_RELATIONS = PARENT_RELATIONS | FROM_START.keys() | FROM_END.keys()


class Edge(NamedTuple):
    start: str
    relation: str
    end: str
    weight: float
    # The Numberbatch cosine; None where either term has no vector.
    relatedness: float | None

    @property
    def names_parent(self) -> bool:
        return self.relation in PARENT_RELATIONS and self.start != self.end


class Graph(Protocol):
    def properties(self, term: str) -> list[tuple[str, float]]: ...

    def parents(self, term: str) -> list[str]: ...


def properties_in(edge: Edge) -> Iterator[tuple[str, str, float]]:
    """The concept, the property and the score, for each end that the edge describes."""
    if edge.relatedness is None:
        return
    negated = edge.relation.startswith("Not") or edge.relation in ("ObstructedBy", "Antonym", "DistinctFrom")
    for concept, other, table in ((edge.start, edge.end, FROM_START), (edge.end, edge.start, FROM_END)):
        if edge.relation in table:
            blend = 0.4 * table[edge.relation] + 0.2 * min(edge.weight, 2) / 2 + 0.4 * edge.relatedness
            score = round(max(blend, 0) ** 0.25, 3)
            if score > 0.5:
                # TCL has no certain typical property.
                yield concept, f"-{other}" if negated else other, min(score, 0.999)


def prototype_from(graph: Graph, concept: str) -> Prototype | None:
    term = re.sub(r"[\s_-]+", "_", concept.strip().lower())
    found = _best(own := graph.properties(term))
    if len(found) < LEAST_PROPERTIES:
        inherited = [
            (name, share)
            for relative in dict.fromkeys([*_lemma(term), *graph.parents(term)])
            for name, score in _best(graph.properties(relative)).items()
            if (share := round(score * INHERITED_SHARE, 3)) > 0.5
        ]
        found = _best([*own, *inherited])
    typical = dict(islice(found.items(), MOST_PROPERTIES))
    return Prototype(concept, typical, knowledge="conceptnet") if len(typical) >= LEAST_PROPERTIES else None


def _lemma(term: str) -> list[str]:
    """The base form, if the term is inflected. A phrase inflects at either end."""
    words = term.split("_")
    forms = [
        "_".join([*words[:at], found.base, *words[at + 1 :]])
        for at in (len(words) - 1, 0)
        for pos in ENDINGS
        for found in senses(words[at], pos)
        if found.inflection
    ]
    return forms[:1]


def _best(scored: Iterable[tuple[str, float]]) -> dict[str, float]:
    """Each property with its best score, best first, less those that were found both ways."""
    best: dict[str, float] = {}
    for name, score in sorted(scored, key=lambda each: -each[1]):
        best.setdefault(name, score)
    return {name: score for name, score in best.items() if negation(name) not in best}
