"""How closely two properties go together, judged by the concepts that have both."""

import math
from collections import defaultdict
from functools import cache

from cmig_studio.lexicon.lookup import lexicon


@cache
def _bearers() -> dict[str, set[str]]:
    bearers = defaultdict(set)
    for concept in lexicon().concepts.values():
        for name in concept.typical:
            bearers[name].add(concept.name)
    return dict(bearers)


def affinity(one: str, other: str) -> float:
    """From 0 for strangers to 1 for the same property. One concept in common is chance."""
    first, second = _bearers().get(one), _bearers().get(other)
    if one == other or not (first and second):
        return float(one == other)
    return max(len(first & second) - 1, 0) / math.sqrt(len(first) * len(second))
