"""TCL's scenarios from the most probable down, found without listing the rest.

A scenario's probability is that of dropping everything, times the odds of each property kept. All odds are
above 1, so the best scenario is a prefix of each side's sorted properties, and only the split is in question.
"""

import heapq
from collections.abc import Iterator
from itertools import accumulate, count
from math import exp, fsum, log
from typing import NamedTuple

from msgspec import Struct

from cmig_studio.core.prototypes import Prototype, negation


class Scenario(Struct, frozen=True):
    """The typical properties kept of each concept, most probable first."""

    head: tuple[str, ...]
    modifier: tuple[str, ...]
    # Hundreds of properties take the probability itself below what a float holds.
    log_probability: float

    @property
    def probability(self) -> float:
        return exp(self.log_probability)

    def share_of(self, other: "Scenario") -> float:
        return exp(self.log_probability - other.log_probability)


class _Side(NamedTuple):
    """One concept's part in a family of scenarios: what they all keep, and what they still may."""

    kept: tuple[str, ...]
    open: tuple[str, ...]
    log_odds: dict[str, float]
    most: int

    def choices(self) -> list[str]:
        """The open properties that agree with those kept, and the likelier of any two that disagree."""
        taken, choices = set(self.kept), []
        for name in self.open:
            if len(taken) >= self.most:
                break
            if negation(name) not in taken:
                taken.add(name)
                choices.append(name)
        return choices

    def without(self, name: str, *, keep: bool) -> "_Side":
        rest = tuple(other for other in self.open if other != name)
        return self._replace(kept=(*self.kept, name) if keep else self.kept, open=rest)


def rigid_clash(head: Prototype, modifier: Prototype) -> str | None:
    """A rigid property whose negation is rigid too."""
    rigid = dict.fromkeys((*head.rigid, *modifier.rigid))
    return next((name for name in rigid if negation(name) in rigid), None)


def scenarios(head: Prototype, modifier: Prototype, limit: int) -> Iterator[Scenario]:
    """Every scenario that TCL allows, most probable first. Each costs about as much as `limit` sorts."""
    if rigid_clash(head, modifier):
        return
    rigid = {*head.rigid, *modifier.rigid}
    nothing_kept = fsum(log(1 - p) for each in (head, modifier) for p in each.typical.values())
    queue: list[tuple[float, int, list[_Side], tuple[list[str], list[str]]]] = []
    order = count()

    def consider(sides: list[_Side]) -> None:
        if best := _best(*sides, limit=limit):
            heapq.heappush(queue, (-best[0], next(order), sides, best[1]))

    consider(
        [
            _side(head, rigid, min(limit, len(head.typical) - 1)),
            _side(modifier, {*rigid, *head.typical}, limit),
        ]
    )
    while queue:
        cost, _, sides, added = heapq.heappop(queue)
        kept = [
            tuple(sorted((*side.kept, *names), key=side.log_odds.__getitem__, reverse=True))
            for side, names in zip(sides, added, strict=True)
        ]
        yield Scenario(kept[0], kept[1], nothing_kept - cost)
        # Lawler's partition: every other scenario of this family lacks a first one of the added properties.
        for at, names in enumerate(added):
            for name in names:
                consider(
                    [side.without(name, keep=False) if i == at else side for i, side in enumerate(sides)]
                )
                sides = [side.without(name, keep=True) if i == at else side for i, side in enumerate(sides)]


def _side(prototype: Prototype, against: set[str], most: int) -> _Side:
    log_odds = {
        name: log(p / (1 - p)) for name, p in prototype.typical.items() if negation(name) not in against
    }
    # Of equals, the later comes first, as it does in CoCoS.
    return _Side((), tuple(sorted(log_odds, key=log_odds.__getitem__)[::-1]), log_odds, most)


def _best(head: _Side, modifier: _Side, *, limit: int) -> tuple[float, tuple[list[str], list[str]]] | None:
    """The greatest sum of log odds, and what it adds to each side. Of equals, the one with more head."""
    heads, modifiers = head.choices(), modifier.choices()
    head_sums, modifier_sums = (
        list(
            accumulate(
                map(side.log_odds.__getitem__, names), initial=fsum(side.log_odds[n] for n in side.kept)
            )
        )
        for side, names in ((head, heads), (modifier, modifiers))
    )
    room = limit - len(head.kept) - len(modifier.kept)
    splits = [
        (head_sums[h] + modifier_sums[m], h, m)
        for h in range(0 if head.kept else 1, min(len(heads), room) + 1)
        if (m := min(len(modifiers), room - h)) or modifier.kept
    ]
    if not splits:
        return None
    total, h, m = max(splits)
    return total, (heads[:h], modifiers[:m])
