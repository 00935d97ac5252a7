"""A finished sketch as named layers of flat shapes. The raster and the SVG are both made from it."""

import random
from functools import cache
from typing import Literal

from msgspec import Struct
from PySide6.QtGui import QPainterPath, QTransform

from cmig_studio.sketch.geometry import disc, joined, polygon

Texture = Literal["dots", "hatch", "grain"]


class Shape(Struct, frozen=True):
    path: QPainterPath
    colour: str
    opacity: float = 1
    # The width of a line along the path; 0 fills it.
    stroke: float = 0
    texture: Texture | None = None


class Group(Struct, frozen=True):
    name: str
    items: "list[Item]"
    clip: QPainterPath | None = None
    # Moves the items and the clip together.
    transform: QTransform | None = None


Item = Shape | Group


class Scene(Struct, frozen=True):
    title: str
    width: float
    height: float
    layers: list[Group]


@cache
def tile(texture: Texture) -> tuple[int, QPainterPath]:
    """The side of the square that a texture repeats, and the marks in it."""
    if texture == "dots":
        return 20, joined([disc(5 + 5j, 4.2), disc(15 + 15j, 4.2)])
    if texture == "hatch":
        return 16, joined([polygon(0, 4, 4j), polygon(16, 16 + 4j, 4 + 16j, 16j)])
    chance = random.Random(1)
    places = [complex(chance.uniform(2, 238), chance.uniform(2, 238)) for _ in range(900)]
    return 240, joined(disc(place, chance.uniform(0.6, 1.7)) for place in places)
