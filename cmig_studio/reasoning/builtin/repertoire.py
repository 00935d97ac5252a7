"""Reads the reasoner's own files in resources/reasoner/."""

from collections import defaultdict
from functools import cache

import msgspec
import rtoml
from msgspec import Struct

from cmig_studio.core.paths import resource
from cmig_studio.core.strategy import Strategy
from cmig_studio.lexicon.entries import Aspect, Form, Kind, Tone, Treatment


class Device(Struct, frozen=True, forbid_unknown_fields=True):
    """One way to bring the source into the target's picture. An empty list allows anything."""

    strategy: Strategy
    fit: int
    text: str
    targets: tuple[Form, ...] = ()
    sources: tuple[Kind, ...] = ()
    # One of these has to be among the first two kept.
    attributes: tuple[str, ...] = ()
    # The aspect and the tone of the first kept attribute.
    aspects: tuple[Aspect, ...] = ()
    tone: Tone | None = None
    idiom: bool = False
    # The source measures out the target, as in "a sea of faces".
    measure: bool = False
    # Whether the subject is an emblem of an abstraction or the target itself; None for either.
    abstract: bool | None = None
    # The picture needs room, so it is seen from further back.
    wide: bool = False


class Staged(Struct, frozen=True, forbid_unknown_fields=True):
    light: str
    shows: tuple[str, str]


class Staging(Struct, frozen=True, forbid_unknown_fields=True):
    treatments: dict[Treatment, Staged]
    views: dict[Form, tuple[str, ...]]
    scenes: dict[Form, tuple[str, ...]]
    layouts: dict[Strategy, tuple[str, ...]]


class Theme(Struct, frozen=True, forbid_unknown_fields=True):
    """Something that briefs are often about, with images for it and why each fits."""

    words: str
    properties: str
    images: dict[str, str]


@cache
def themes() -> dict[str, Theme]:
    return msgspec.convert(rtoml.load(resource("reasoner", "themes.toml")), dict[str, Theme])


@cache
def devices() -> dict[str, Device]:
    return msgspec.convert(rtoml.load(resource("reasoner", "devices.toml")), dict[str, Device])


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
