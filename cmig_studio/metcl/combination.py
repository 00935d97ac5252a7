"""The combined prototype of a head and a modifier, with the reason for each property's fate."""

from collections.abc import Iterator
from itertools import islice
from math import isclose
from typing import Literal

from msgspec import Struct

from cmig_studio.core.i18n import tr
from cmig_studio.core.prototypes import DEFAULT_LIMIT, ROLES, Prototype, Role, negation
from cmig_studio.metcl.scenarios import Scenario, rigid_clash, scenarios

Origin = Role | Literal["both"]
# A blocked property is in no scenario; a dropped one is only left out of this one.
Fate = Literal["inherited", "rigid", "dropped", "blocked"]

READINGS_SHOWN = 6


class Pair(Struct, frozen=True):
    """What TCL combines. The target is the head, and the source the modifier."""

    head: Prototype
    modifier: Prototype
    limit: int = DEFAULT_LIMIT
    # The grounds for the rigid properties that were derived for this pair, by property.
    grounds: dict[str, str] = {}

    def side(self, role: Role) -> Prototype:
        return self.head if role == "head" else self.modifier

    @property
    def title(self) -> str:
        return tr("{head} as {modifier}").format(head=self.head.concept, modifier=self.modifier.concept)

    def provenance(self, origin: Origin) -> str:
        if origin == "both":
            return tr("inherited from both")
        return tr("inherited from {concept}").format(concept=self.side(origin).concept)


class Inherited(Struct, frozen=True):
    name: str
    probability: float
    origin: Origin


class Reading(Struct, frozen=True):
    """A scenario as it is shown: each property once, most probable first."""

    scenario: Scenario
    properties: tuple[Inherited, ...]
    # Whether it is as probable as the best.
    tied: bool


class Verdict(Struct, frozen=True):
    name: str
    # 1 for a rigid property.
    probability: float
    role: Role
    fate: Fate
    reason: str


def combine(pair: Pair) -> Reading | None:
    return next(_readings(pair), None)


def readings(pair: Pair, count: int) -> list[Reading]:
    """The best reading, those that tie with it, and the next best: `count` at most."""
    return list(islice(_readings(pair), count))


def explain(pair: Pair, reading: Reading | None) -> list[Verdict]:
    """What became of each property of the head and then of the modifier, typical before rigid."""
    verdicts = []
    for role in ROLES:
        prototype = pair.side(role)
        for name, probability in prototype.typical.items():
            verdicts.append(Verdict(name, probability, role, *_fate(pair, reading, role, name)))
        verdicts += [
            Verdict(name, 1, role, "rigid", _always(prototype, name))
            for name in prototype.rigid
            if name not in pair.grounds
        ]
    return verdicts


def obstacle(pair: Pair) -> str:
    """Why a pair that has no reading has none."""
    if name := rigid_clash(pair.head, pair.modifier):
        message = tr("The rigid properties “{one}” and “{other}” contradict each other.")
        return message.format(one=spoken(name), other=spoken(negation(name)))
    for role in ROLES:
        prototype = pair.side(role)
        if not prototype.typical:
            return tr("“{concept}” has no typical properties.").format(concept=prototype.concept)
        if all(_block(pair, role, name) for name in prototype.typical):
            return tr("Every typical property of “{concept}” is blocked.").format(concept=prototype.concept)
    if len(pair.head.typical) == 1:
        message = tr("“{concept}” needs a second typical property, since the head always gives one up.")
        return message.format(concept=pair.head.concept)
    return tr("The limit leaves no room for a property of each concept.")


def spoken(name: str) -> str:
    """A property as a person reads it."""
    words = name.removeprefix("-").replace("_", " ")
    return tr("not {property}").format(property=words) if name.startswith("-") else words


def _readings(pair: Pair) -> Iterator[Reading]:
    best = None
    for scenario in scenarios(pair.head, pair.modifier, pair.limit):
        best = best or scenario
        found = {name: Inherited(name, pair.modifier.typical[name], "modifier") for name in scenario.modifier}
        for name in scenario.head:
            found[name] = Inherited(name, pair.head.typical[name], "both" if name in found else "head")
        properties = tuple(sorted(found.values(), key=lambda each: -each.probability))
        yield Reading(
            scenario, properties, isclose(scenario.log_probability, best.log_probability, rel_tol=1e-12)
        )


def _fate(pair: Pair, reading: Reading | None, role: Role, name: str) -> tuple[Fate, str]:
    if reason := _block(pair, role, name):
        return "blocked", reason
    if reading is None:
        return "dropped", tr("there is no combination")
    scenario = reading.scenario
    kept = scenario.head if role == "head" else scenario.modifier
    if name in kept:
        return "inherited", pair.provenance(role)
    if negation(name) in kept:
        return "dropped", tr("“{other}” is kept instead").format(other=spoken(negation(name)))
    if role == "head" and len(kept) == len(pair.head.typical) - 1:
        return "dropped", tr("the head always gives one up")
    return "dropped", tr("outside the limit of {limit}").format(limit=pair.limit)


def _block(pair: Pair, role: Role, name: str) -> str | None:
    contrary = negation(name)
    for prototype in (pair.head, pair.modifier):
        if contrary in prototype.rigid:
            return pair.grounds.get(contrary) or _always(prototype, contrary)
    if role == "modifier" and contrary in pair.head.typical:
        message = tr("{concept} is typically {property}, and the head wins")
        return message.format(concept=pair.head.concept, property=spoken(contrary))
    return None


def _always(prototype: Prototype, name: str) -> str:
    negated = name.startswith("-")
    message = tr("{concept} is never {property}") if negated else tr("{concept} is always {property}")
    return message.format(concept=prototype.concept, property=spoken(name.removeprefix("-")))
