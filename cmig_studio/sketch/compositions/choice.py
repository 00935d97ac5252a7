"""Which composition suits a pair, by the kinds of the concepts and the measured shapes of their glyphs."""

from collections.abc import Callable
from random import Random
from typing import TypeVar

from cmig_studio.sketch.compositions import dominant, omission, weakening
from cmig_studio.sketch.roles import Role
from cmig_studio.sketch.stage import Stage

Pairing = Callable[[Stage, Role, Role], None]
Solo = Callable[[Stage, Role], None]
_Layout = TypeVar("_Layout")

_STUFF = ("substance", "food", "plant", "object")
_CREATURES = ("animal", "myth", "person")
_PLACES = ("place", "building", "vehicle")


def dominant_weights(target: Role, source: Role) -> dict[Pairing, float]:
    """A weight of 0 rules a composition out."""
    one, other = target.glyph, source.glyph
    single = not target.members
    creature, stuff, place = source.kind in _CREATURES, source.kind in _STUFF, source.kind in _PLACES
    vessel = single and (target.head is not None or one.roomy and one.holes.isEmpty())
    alike = (
        one.solid
        and other.solid
        and 0.7 < one.ratio / other.ratio < 1.4
        and one.symmetric
        and other.symmetric
    )
    return {
        dominant.made_of: (single and target.close.solid and other.compact)
        * (5 if stuff else 0.7)
        * (1 if one.holes.isEmpty() else 0.3),
        dominant.shaped_as: (other.solid and not one.lettering)
        * (20 if target.members else 0.6 * one.compact),
        dominant.casts_shadow: (4 if creature else 1.2) * (0.4 if other.ratio > 1.7 else 1),
        dominant.contains: (vessel and not other.lettering) * (1.5 if creature else 3.5),
        dominant.replaces_part: (target.shoulders is not None and other.compact)
        * (5 if source.head else 1 if place or creature else 3),
        dominant.emerges: 2 if source.kind in ("weather", "plant", "feeling", "sound") else 1,
        dominant.reflection: 1.3 if other.ratio > 1.3 else 0.7,
        dominant.negative_space: (single and other.roomy and other.holes.isEmpty() and not one.lettering)
        * 2.5,
        dominant.contrast_of_scale: single * (3 if creature or place else 1.2),
        dominant.multitude: other.compact * (1.3 if stuff or source.kind == "animal" else 0.4),
        dominant.half_and_half: (single and alike) * 2.5,
        dominant.stands_on: (single and other.solid and other.ratio > 0.9) * (4 if place else 0.7),
    }


def weakening_weights(target: Role, source: Role) -> dict[Pairing, float]:
    other = source.glyph
    return {
        weakening.ghost: 2,
        weakening.faint_shadow: (not other.lettering) * (2 if source.kind in _CREATURES else 1),
        weakening.faint_reflection: 1.1 if other.ratio > 1.2 else 0.6,
        weakening.wallpaper: other.compact * (2 if source.kind in _STUFF else 1),
        weakening.outline: 1.2 * (not other.lettering),
        weakening.drift: other.compact * 1.3,
        weakening.inlay: 2
        * (
            not target.members
            and (target.head is not None or target.glyph.roomy and target.glyph.holes.isEmpty())
        ),
    }


def omission_weights(target: Role) -> dict[Solo, float]:
    return {
        omission.monument: 1,
        omission.close_up: 2 if target.has_portrait else 0.7,
        omission.emblem: not target.members,
        omission.doorway: target.glyph.ratio < 1.5,
        omission.long_shadow: 1,
        omission.diagonal: 1,
    }


def choose(weights: dict[_Layout, float], chance: Random, variation: int) -> _Layout:
    """Heavier ones tend to come first, and each further variation takes the next."""
    draws = {layout: chance.uniform(0.15, 1) ** 2 * weight for layout, weight in weights.items()}
    order = sorted((layout for layout in draws if draws[layout]), key=draws.__getitem__, reverse=True)
    return order[variation % len(order)]
