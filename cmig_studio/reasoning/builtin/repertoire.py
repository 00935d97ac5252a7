"""Reads the reasoner's own files in resources/reasoner/."""

from collections import defaultdict
from functools import cache
from typing import Literal

import msgspec
import rtoml
from msgspec import Struct

from cmig_studio.core.paths import resource
from cmig_studio.core.strategy import Strategy
from cmig_studio.lexicon.entries import Aspect, Form, Kind, Tone, Treatment

# What the sentence makes of the source: an idiom, a quantity, a verb and who does it, or a likeness.
Role = Literal["saying", "measure", "acts-on", "surrounds", "undergoes", "acts", "likeness"]


class Device(Struct, frozen=True, forbid_unknown_fields=True):
    """One way to bring the source into the target's picture. An empty list allows anything."""

    fit: int
    text: str
    # A sentence that follows the cues.
    late: str = ""
    # The source concepts that it is written for.
    names: frozenset[str] = frozenset()
    targets: tuple[Form, ...] = ()
    kinds: tuple[Kind, ...] = ()
    sources: tuple[Kind, ...] = ()
    # One of these has to be among the first two kept.
    attributes: tuple[str, ...] = ()
    # The aspect and the tone of the first kept attribute.
    aspects: tuple[Aspect, ...] = ()
    tone: Tone | None = None
    roles: tuple[Role, ...] = ()
    # Whether the subject is an emblem of an abstraction or the target itself; None for either.
    abstract: bool | None = None
    # Whether a person or an animal in the picture is the target itself, or stands for living with it.
    embodied: bool | None = None
    # The picture needs room, so it is seen from further back.
    wide: bool = False


class Staged(Struct, frozen=True, forbid_unknown_fields=True):
    light: str
    shows: tuple[str, str]


class Staging(Struct, frozen=True, forbid_unknown_fields=True):
    treatments: dict[Treatment, Staged]
    views: dict[Literal[Form, "wide"], tuple[str, ...]]
    scenes: dict[Form, tuple[str, ...]]
    layouts: dict[Strategy, tuple[str, ...]]
    patients: dict[Tone, tuple[str, ...]]
    palettes: tuple[str, ...]
    unlike: dict[Treatment, str]
    moments: dict[Treatment, tuple[str, ...]]
    doings: dict[str, tuple[str, ...]]
    details: tuple[str, ...]


class Family(Struct, frozen=True, forbid_unknown_fields=True):
    """Properties that make one point, and that a picture shows in the same ways."""

    properties: str
    point: str
    person: tuple[str, ...]
    felt: tuple[str, ...]
    object: tuple[str, ...]
    place: tuple[str, ...]
    points: dict[str, str] = {}


class Theme(Struct, frozen=True, forbid_unknown_fields=True):
    """Something that briefs are often about, with images for it and why each fits."""

    words: str
    properties: str
    images: dict[str, str]
    cliches: tuple[str, ...]
    field: bool = False
    cause: bool = False


@cache
def themes() -> dict[str, Theme]:
    return msgspec.convert(rtoml.load(resource("reasoner", "themes.toml")), dict[str, Theme])


@cache
def devices(strategy: Strategy) -> list[Device]:
    paths = sorted(resource("reasoner", "devices").glob(f"{strategy}*.toml"))
    return [one for path in paths for one in msgspec.convert(rtoml.load(path), dict[str, Device]).values()]


@cache
def families() -> dict[str, Family]:
    """The family of each property that has one."""
    table = msgspec.convert(rtoml.load(resource("reasoner", "cues.toml")), dict[str, Family])
    return {name: family for family in table.values() for name in family.properties.split()}


@cache
def sayings() -> dict[str, str]:
    """What the subject does with each idiom's figure, as in "ride[s]"."""
    table: dict[str, list[str]] = rtoml.load(resource("reasoner", "sayings.toml"))
    return {name: link for link, names in table.items() for name in names}


@cache
def standards() -> dict[str, list[str]]:
    """The qualities of which each thing is a standard, those for which it comes first to mind leading."""
    table: dict[str, str] = rtoml.load(resource("reasoner", "standards.toml"))
    places = [
        (place, name, thing) for name, things in table.items() for place, thing in enumerate(things.split())
    ]
    qualities = defaultdict(list)
    for _, name, thing in sorted(places):
        qualities[thing].append(name)
    return dict(qualities)


@cache
def staging() -> Staging:
    return msgspec.convert(rtoml.load(resource("reasoner", "staging.toml")), Staging)
