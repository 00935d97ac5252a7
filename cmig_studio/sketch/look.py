"""How a style's medium changes the way that a figure is inked, and what medium and mood do to the page."""

import re
from functools import cache
from typing import Literal, TypeVar

import msgspec
import rtoml
from msgspec import Struct
from PySide6.QtGui import QPainterPath

from cmig_studio.core.paths import resource
from cmig_studio.core.project import Style
from cmig_studio.sketch.colour import blend, lighter, to_lch
from cmig_studio.sketch.geometry import Box, disc, rectangle, without
from cmig_studio.sketch.glyph import Placed
from cmig_studio.sketch.inks import Inks
from cmig_studio.sketch.scene import Group, Item, Shape, Texture

Medium = Literal["neon", "halftone", "hatch", "wash", "line", "grain", "rounded", "paper", "flat"]
Mood = Literal["sombre", "lively", "quiet", "bright"]
_Name = TypeVar("_Name")

_SHADING: dict[Medium | None, Texture] = {"halftone": "dots", "hatch": "hatch", "grain": "grain"}


class Look(Struct, frozen=True):
    medium: Medium | None
    mood: Mood | None

    def figure(self, placed: Placed, colour: str, lining: str | None, inks: Inks) -> list[Item]:
        """`lining` shows through the glyph's holes."""
        path, size = placed.path, min(placed.box.size, 700)
        lined: list[Item] = [Shape(placed.holes, lining)] if lining else []
        if self.medium == "line" and placed.glyph.lettering:
            return [Shape(path, colour)]
        if self.medium in ("line", "neon", "wash", "flat") or size < 150:
            return lined + self.shape(path, colour, inks, size)
        if self.medium in ("paper", "rounded"):
            under = _cast_shadow(placed.body, size)
            return (
                under
                + lined
                + (_rounded(path, colour, size) if self.medium == "rounded" else [Shape(path, colour)])
            )
        shading = [] if placed.glyph.lettering else [self._shading(placed, colour, inks)]
        slipped = [Shape(path.translated(size / 55, size / 70), inks.accent)] * (self.medium == "halftone")
        return [*slipped, *lined, Shape(path, colour), *shading]

    def shape(self, path: QPainterPath, colour: str, inks: Inks, size: float = 400) -> list[Item]:
        """A plain area of colour."""
        if self.medium == "line":
            tint = self.area_colour(colour, inks)
            slip = size / 60
            return [Shape(path.translated(slip, slip), tint), Shape(path, inks.figure, stroke=2 + size / 110)]
        if self.medium == "neon":
            tube = 2 + size / 90
            glow = [Shape(path, colour, 0.2, tube * 5), Shape(path, lighter(colour, 0.1), stroke=tube * 2)]
            return [*glow, Shape(path, self.area_colour(colour, inks))]
        if self.medium == "wash":
            slip = size / 80
            washes = [
                Shape(path.translated(slip * x, slip * y), colour, 0.42) for x, y in ((1, 0.4), (-0.6, 1))
            ]
            return [Shape(path, blend(colour, inks.ground, 0.6)), *washes, Shape(path, colour, 0.6, 2)]
        if self.medium == "paper":
            return [*_cast_shadow(path, size), Shape(path, colour)]
        return [Shape(path, colour)]

    def area_colour(self, colour: str, inks: Inks) -> str:
        """What `shape` makes of a colour, for choosing what will show on it."""
        if self.medium == "line" and colour == inks.figure:
            return blend(colour, inks.ground, 0.86)
        return blend(colour, inks.ground, {"neon": 0.68, "wash": 0.2}.get(self.medium or "", 0))

    def finish(self, page: Box, inks: Inks) -> list[Item]:
        """What lies over the whole page."""
        items: list[Item] = []
        if self.mood == "sombre":
            reach, flatness = page.width * 0.72, page.height / page.width
            rings = (disc(page.centre, reach * (1 - step * 0.075), flatness) for step in range(1, 5))
            items += [Shape(without(page.grown(page.size), ring), "#000000", 0.09) for ring in rings]
        if self.mood == "bright":
            items += [Shape(disc(0, page.size * reach), "#fff6d8", 0.07) for reach in (0.4, 0.6, 0.8)]
        if self.medium in ("grain", "wash", "halftone", "hatch"):
            strength = 0.3 if self.medium == "grain" else 0.16
            items.append(Shape(rectangle(page), inks.light, strength, texture="grain"))
        return items

    def _shading(self, placed: Placed, colour: str, inks: Inks) -> Group:
        box = placed.box
        dark = to_lch(colour).lightness < 0.42
        lit = disc(box.at(0.62, 0.4) - box.size * (1 + 0.3j), box.size * 1.06)
        texture = _SHADING.get(self.medium)
        shade = lighter(colour, (0.055 if dark else -0.06) * (3 if texture else 1))
        marks: list[Item] = [Shape(without(box.grown(2 * box.size), lit), shade, texture=texture)]
        if texture == "grain":
            marks.insert(0, Shape(without(box.grown(2 * box.size), lit), shade, 0.3))
        return Group("Shading", marks, clip=placed.path)


def look_of(style: Style) -> Look:
    return Look(_first_match(style.medium, _words().medium), _first_match(style.mood, _words().mood))


def _cast_shadow(path: QPainterPath, size: float) -> list[Item]:
    return [
        Shape(path.translated(size * drop * 0.7, size * drop), "#000000", 0.12) for drop in (0.012, 0.026)
    ]


def _rounded(path: QPainterPath, colour: str, size: float) -> list[Item]:
    shifts = [(-0.1, 0), (-0.05, 0.014), (0, 0.03), (0.04, 0.055)]
    tones: list[Item] = [
        Shape(path.translated(-size * by, -size * by), lighter(colour, amount)) for amount, by in shifts
    ]
    return [Group("Modelling", tones, clip=path)]


def _first_match(text: str, words: dict[_Name, list[str]]) -> _Name | None:
    starts = {name: r"\b(" + "|".join(options) + ")" for name, options in words.items()}
    return next((name for name, pattern in starts.items() if re.search(pattern, text.lower())), None)


class _Words(Struct, frozen=True):
    medium: dict[Medium, list[str]]
    mood: dict[Mood, list[str]]


@cache
def _words() -> _Words:
    return msgspec.convert(rtoml.load(resource("sketch", "looks.toml")), _Words)
