"""Chooses the sense of a two-faced source that suits the target: an anchor steadies, but debt's drags."""

from functools import cache
from typing import Literal

import msgspec
import rtoml
from msgspec import Struct
from msgspec.structs import replace

from cmig_studio.core.paths import resource
from cmig_studio.lexicon.entries import Concept

Mood = Literal["grim", "bright"]
FIRST_PERCENT, STEP = 95, 6


class Senses(Struct, frozen=True, forbid_unknown_fields=True):
    # Only what nearly everyone dreads or prizes: "religion is a drug" is no compliment.
    targets: frozenset[str]
    # The properties and the gist that each source has for them.
    sources: dict[str, tuple[str, str]]


@cache
def moods() -> dict[Mood, Senses]:
    return msgspec.convert(rtoml.load(resource("reasoner", "senses.toml")), dict[Mood, Senses])


def mood_of(concept: Concept) -> Mood | None:
    return next((mood for mood, senses in moods().items() if concept.name in senses.targets), None)


def in_sense(source: Concept, mood: Mood | None) -> Concept:
    if mood is None or source.name not in moods()[mood].sources:
        return source
    names, gist = moods()[mood].sources[source.name]
    typical = {name: FIRST_PERCENT - STEP * place for place, name in enumerate(names.split())}
    return replace(source, typical=typical, gist=gist)
