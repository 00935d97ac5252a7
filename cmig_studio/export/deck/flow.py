"""Pours blocks of text into a column, a little smaller if need be, and hands back what does not fit."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from cmig_studio.export.deck.page import Align, Badge, Box, Element, Text, Type
from cmig_studio.export.deck.typesetter import Typesetter, runs_right_to_left

BADGE = 17
INDENT = 26
SCALES = (1, 0.92, 0.84, 0.76)
SMALLEST = 9.5
# From Hebrew to Myanmar, and East Asia: these fill more of a line than Latin does.
_TALL_SCRIPTS = "[\u0590-\u109f\u3040-\ud7af]"


class Block(NamedTuple):
    text: str
    type: Type
    # The room above it.
    before: float = 0
    # A pin's number, shown in a disc beside the text.
    pin: int = 0
    is_title: bool = False
    # A label stays with the block that follows it.
    is_label: bool = False


class Poured(NamedTuple):
    elements: list[Element]
    bottom: float
    rest: list[Block]


def pour_shrinking(setter: Typesetter, blocks: Sequence[Block], box: Box) -> Poured:
    """If even the smallest size is too large, a readable one is kept and the rest goes on elsewhere."""
    for scale in SCALES:
        if not (poured := pour(setter, [_scaled(block, scale) for block in blocks], box)).rest:
            return poured
    return pour(setter, [_scaled(block, SCALES[2]) for block in blocks], box)


def pour(setter: Typesetter, blocks: Sequence[Block], box: Box) -> Poured:
    elements: list[Element] = []
    bottom = box.y
    for index, block in enumerate(blocks):
        top, indent = bottom + (block.before if elements else 0), INDENT if block.pin else 0
        room = box.bottom - top - (2 * blocks[index + 1].type.leading + 8 if block.is_label else 0)
        fit = setter.fit(block.text, block.type, box.width - indent, room)
        if not fit.height:
            return Poured(elements, bottom, list(blocks[index:]))
        mirrored = runs_right_to_left(blocks[index + block.is_label].text)
        if block.pin:
            x = box.right - BADGE if mirrored else box.x
            elements.append(Badge(Box(x, top + (block.type.leading - BADGE) / 2, BADGE, BADGE), block.pin))
        place = Box(box.x + indent * (not mirrored), top, box.width - indent, fit.height)
        align: Align = "right" if block.is_label and mirrored else "start"
        elements.append(Text(place, fit.text, block.type, align, block.is_title))
        bottom = place.bottom
        if fit.rest:
            return Poured(
                elements, bottom, [block._replace(text=fit.rest, is_title=False), *blocks[index + 1 :]]
            )
    return Poured(elements, bottom, [])


def largest_that_fits(
    setter: Typesetter, text: str, sizes: Sequence[Type], width: float, height: float
) -> Type:
    """A heading's type: the first at which it fits with no word broken, else the last."""
    if re.search(_TALL_SCRIPTS, text):
        sizes = [replace(type, leading=round(type.size * 1.4)) for type in sizes]
    longest = max(text.split(), key=len, default="")

    def fits(type: Type) -> bool:
        # Chinese and Japanese have no spaces, and break anywhere.
        whole = not longest.isascii() or not setter.fit(longest, type, width, type.leading).rest
        return whole and not setter.fit(text, type, width, height).rest

    return next(filter(fits, sizes), sizes[-1])


def _scaled(block: Block, scale: float) -> Block:
    type = block.type
    size = max(min(type.size, SMALLEST), round(type.size * scale * 2) / 2)
    ratio = size / type.size
    smaller = replace(type, size=size, leading=round(type.leading * ratio, 1), gap=round(type.gap * ratio))
    return block._replace(type=smaller, before=block.before * scale)
