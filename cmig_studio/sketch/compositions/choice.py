"""Which composition suits a pair, by the kinds of the concepts and the measured shapes of their glyphs."""

from collections.abc import Callable
from random import Random
from typing import TypeVar

from cmig_studio.core.strategy import Strategy
from cmig_studio.lexicon.entries import Treatment
from cmig_studio.sketch.compositions import dominant, omission, weakening
from cmig_studio.sketch.roles import Role
from cmig_studio.sketch.stage import Stage

Pairing = Callable[[Stage, Role, Role], None]
Solo = Callable[[Stage, Role], None]
_Layout = TypeVar("_Layout")

_STUFF = ("substance", "food", "plant", "object")
_CREATURES = ("animal", "myth", "person")
_PLACES = ("place", "building", "vehicle")
_PALER: dict[Pairing, Pairing] = {
    dominant.contains: weakening.inlay,
    dominant.casts_shadow: weakening.faint_shadow,
    dominant.reflection: weakening.faint_reflection,
    dominant.multitude: weakening.wallpaper,
    dominant.emerges: weakening.drift,
}


def dominant_weights(target: Role, source: Role) -> dict[Pairing, float]:
    """Fusing the two says more than setting them side by side, so it weighs more. 0 rules a layout out."""
    one, other = target.glyph, source.glyph
    single, pictures = not target.members, other.ratio < 3 and one.ratio < 3
    creature, stuff, place = source.kind in _CREATURES, source.kind in _STUFF, source.kind in _PLACES
    alike = (
        one.solid
        and other.solid
        and 0.7 < one.ratio / other.ratio < 1.4
        and one.symmetric
        and other.symmetric
    )
    grafts = target.shoulders is not None and other.compact
    return {
        dominant.made_of: (single and target.close.solid and other.simple) * (4.5 if stuff else 1.2),
        dominant.shaped_as: (other.solid and other.hollowness < 0.12 and one.compact)
        * (1.2 if one.simple else 0.5)
        + (not single and other.solid) * 9,
        dominant.casts_shadow: pictures * (3 if creature else 1),
        dominant.contains: (_is_vessel(target) and not other.lettering) * (2 if creature else 3.5),
        dominant.replaces_part: grafts * (5 if source.head else 1.2 if place or creature else 3.5),
        dominant.emerges: 2 if source.kind in ("weather", "plant", "feeling", "sound") else 0.7,
        dominant.reflection: 1.6 if other.ratio > 1.3 else 0.8,
        dominant.negative_space: (single and other.roomy and one.compact) * 2.8,
        dominant.contrast_of_scale: (single and pictures) * (2 if creature or place else 1),
        dominant.multitude: other.simple * (1.4 if stuff or source.kind == "animal" else 0.6),
        dominant.spelled_out: other.lettering * 6,
        dominant.half_and_half: (single and alike) * 2.5,
        dominant.stands_on: (single and not target.cropped and other.solid and other.ratio > 1.1)
        * (3 if place else 0.7),
    }


def weakening_weights(target: Role, source: Role) -> dict[Pairing, float]:
    other = source.glyph
    return {
        weakening.ghost: 1.5,
        weakening.faint_shadow: (not other.lettering) * (1.6 if source.kind in _CREATURES else 1.1),
        weakening.faint_reflection: (not target.cropped) * (1.3 if other.ratio > 1.1 else 0.6),
        weakening.wallpaper: other.simple * (1.6 if source.kind in _STUFF else 1),
        weakening.outline: other.simple * 1.2,
        weakening.drift: other.simple * 1.2,
        weakening.murmur: other.lettering * 3,
        weakening.inlay: (_is_vessel(target) and not other.lettering) * 1.8,
    }


def omission_weights(target: Role) -> dict[Solo, float]:
    return {
        omission.monument: 1,
        omission.close_up: 2 if target.has_portrait else 0.7,
        omission.emblem: not target.members,
        omission.doorway: (target.glyph.ratio < 1.5 and not target.members) * 0.8,
        omission.long_shadow: not target.members,
        omission.diagonal: 1,
    }


def layout_for(strategy: Strategy, target: Role, source: Role, variation: int) -> Pairing:
    chance = Random(f"{target.name} {source.name}")
    shown = _in_order(dominant_weights(target, source), chance)
    loud = shown[variation % len(shown)]
    if strategy == "dominant":
        return loud
    hinted = _in_order(weakening_weights(target, source), chance)
    start = variation % len(hinted)
    # The two hang side by side, so the hint is never just a paler copy.
    return next(layout for layout in hinted[start:] + hinted[:start] if _PALER.get(loud) is not layout)


def solo_layout_for(target: Role, leading: Treatment | None, variation: int) -> Solo:
    layouts = _in_order(omission_weights(target), Random(f"{target.name} {leading}"))
    return layouts[variation % len(layouts)]


def _in_order(weights: dict[_Layout, float], chance: Random) -> list[_Layout]:
    """Heavier ones tend to come first. Each further variation takes the next."""
    draws = {layout: chance.uniform(0.25, 1) * weight for layout, weight in weights.items()}
    return sorted((layout for layout in draws if draws[layout]), key=draws.__getitem__, reverse=True)


def _is_vessel(target: Role) -> bool:
    return not target.members and (target.head is not None or target.glyph.roomy)
