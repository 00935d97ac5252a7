"""Treatments that fill an area tone on tone. Each takes an area of its own, so they never tangle."""

import math
from collections.abc import Callable

from PySide6.QtGui import QPainterPath

from cmig_studio.sketch.colour import lighter, to_lch, tone
from cmig_studio.sketch.geometry import Box, curve, disc, joined, polar, polygon, rectangle, without
from cmig_studio.sketch.scene import Item, Shape
from cmig_studio.sketch.stage import Stage
from cmig_studio.sketch.treatments.mark import Mark


def _fill(stage: Stage, mark: Mark, *tones: list[QPainterPath], darken: bool = False) -> None:
    """Each further list of shapes is a step stronger."""
    field = stage.free_field()
    step = (0.75 + 1.0 * mark.force**3 + 0.3 * (field.clip is not None)) / len(tones) ** 0.55
    dimming = 0.042 if to_lch(field.colour).lightness > 0.88 else 0.065
    shapes: list[Item] = []
    if darken and field.clip is not None:
        # A small area may lie wholly in the light, and must still show the attribute.
        shapes.append(Shape(field.clip, lighter(field.colour, -dimming * 0.8)))
    for level, paths in enumerate(tones, 1):
        colour = (
            lighter(field.colour, -dimming * step * level) if darken else tone(field.colour, step * level)
        )
        shapes += [Shape(path, colour) for path in paths]
    stage.print_on(field, mark.attribute, shapes)


def _ribbon(edge: Callable[[float, float], complex], steps: int) -> QPainterPath:
    """The band between `edge(t, 0)` and `edge(t, 1)`."""
    out = [edge(step / steps, 0) for step in range(steps + 1)]
    back = [edge(step / steps, 1) for step in range(steps, -1, -1)]
    return curve([*out, out[-1], back[0], *back])


def burst(stage: Stage, mark: Mark) -> None:
    centre, count = stage.focus.centre, 22
    turns = [(index + mark.chance.uniform(-0.25, 0.25)) / count for index in range(count)]
    points = []
    for index, turn in enumerate(turns):
        reach = mark.chance.uniform(760, 1100) if index % 2 else mark.chance.uniform(480, 640)
        points += [
            centre + polar(reach, turn),
            centre + polar(mark.chance.uniform(250, 330), turn + 0.5 / count),
        ]
    _fill(stage, mark, [polygon(*points)], [polygon(*(centre + (point - centre) * 0.6 for point in points))])


def glow(stage: Stage, mark: Mark) -> None:
    centre, reach = stage.focus.at(0.5, 0.4), stage.bleed.size * 1.2
    rays = [
        polygon(centre, centre + polar(reach, ray / 20), centre + polar(reach, (ray + 0.45) / 20))
        for ray in range(20)
    ]
    _fill(stage, mark, rays)


def wave(stage: Stage, mark: Mark) -> None:
    bleed, phase = stage.bleed, mark.chance.uniform(0, 6)

    def band(top: float) -> QPainterPath:
        def edge(along: float, lower: float) -> complex:
            x = bleed.left + bleed.width * along
            return complex(x, top + 62 * lower + 62 * math.sin(x / 135 + phase + (top + 62 * lower) / 330))

        return _ribbon(edge, int(bleed.width / 110))

    _fill(stage, mark, [band(top) for top in range(-160, int(stage.page.bottom) + 160, 140)])


def heat(stage: Stage, mark: Mark) -> None:
    page = stage.page

    def shimmer(left: float) -> QPainterPath:
        height, phase = page.height * mark.chance.uniform(0.7, 1.15), mark.chance.uniform(0, 1.4)

        def edge(up: float, right: float) -> complex:
            sway = 30 * math.sin(up * height / 62 + phase)
            return complex(left + sway + (right - 0.5) * 85 * (1 - up), page.bottom + 80 - up * height)

        return _ribbon(edge, 16)

    _fill(stage, mark, [], [shimmer(left) for left in range(-40, int(page.right) + 80, 105)])


def spin(stage: Stage, mark: Mark) -> None:
    centre, reach = stage.focus.centre, stage.page.size * 1.15

    def arm(start: float) -> QPainterPath:
        return _ribbon(
            lambda out, far: centre + polar(reach * out**1.7, (start + far / 10 + out * 1.1) * stage.side), 22
        )

    _fill(stage, mark, [arm(index / 5) for index in range(5)])


def order(stage: Stage, mark: Mark) -> None:
    bleed, centre = stage.bleed, stage.page.centre
    offsets = [step * 100 for step in range(-13, 14)]
    rules = [Box.around(centre + offset, 6, bleed.height) for offset in offsets]
    rules += [Box.around(centre + offset * 1j, bleed.width, 6) for offset in offsets]
    _fill(stage, mark, [], [rectangle(rule) for rule in rules if bleed.holds(rule.centre)])


def calm(stage: Stage, mark: Mark) -> None:
    bleed, page = stage.bleed, stage.page
    tops = [page.height * down for down in (0.3, 0.5, 0.64, 0.74, 0.9)]
    _fill(stage, mark, *([rectangle(Box(bleed.left, top, bleed.right, bleed.bottom))] for top in tops))


def focus(stage: Stage, mark: Mark) -> None:
    centre = stage.focus.centre
    rings = [
        joined([disc(centre, radius), disc(centre, radius - 62).toReversed()])
        for radius in range(190, 800, 135)
    ]
    sights = [Box.around(centre, stage.bleed.size * 2, 7), Box.around(centre, 7, stage.bleed.size * 2)]
    _fill(stage, mark, rings, list(map(rectangle, sights)))


def cold(stage: Stage, mark: Mark) -> None:
    """Hard facets."""
    chance, step = mark.chance, 260
    columns, rows = range(-1, int(stage.page.right / step) + 2), range(-1, int(stage.page.bottom / step) + 2)
    corner = {
        (x, y): complex(x + chance.uniform(-0.35, 0.35), y + chance.uniform(-0.35, 0.35)) * step
        for x in columns
        for y in rows
    }
    tones: list[list[QPainterPath]] = [[], [], []]
    for x, y in corner:
        if (x + 1, y + 1) in corner:
            third = corner[x + 1, y] if (x + y) % 2 else corner[x, y + 1]
            chance.choice(tones).append(polygon(corner[x, y], third, corner[x + 1, y + 1]))
    _fill(stage, mark, *tones)


def menace(stage: Stage, mark: Mark) -> None:
    """Long shadows that close in from the edges."""
    centre, chance = stage.focus.centre, mark.chance
    claws = []
    for index in range(11):
        turn = (index + chance.uniform(-0.3, 0.3)) / 11
        near, far = chance.uniform(250, 420), stage.page.size * 1.1
        tip, bend = centre + polar(near, turn), centre + polar(near + 260, turn + 0.03)
        claw = curve([centre + polar(far, turn + 0.02), bend, tip])
        claw.connectPath(
            curve([tip, centre + polar(near + 230, turn + 0.065), centre + polar(far, turn + 0.075)])
        )
        claws.append(claw)
    _fill(stage, mark, [], claws)


def growth(stage: Stage, mark: Mark) -> None:
    """Columns that climb across the page."""
    page, count = stage.page, round(stage.page.width / 140)
    columns = []
    for index in range(count):
        along = (index + 0.5) / count
        foot = complex(page.centre.real + (along - 0.5) * page.width * stage.side, stage.bleed.bottom)
        top = stage.horizon * (0.88 - 0.82 * along**1.5)
        columns.append(rectangle(Box.standing(foot, page.width / count * 0.78, foot.imag - top), 55))
    _fill(stage, mark, columns[::2], columns[1::2])


def rise(stage: Stage, mark: Mark) -> None:
    _chevrons(stage, mark, slope=0.9)


def fall(stage: Stage, mark: Mark) -> None:
    _chevrons(stage, mark, slope=-0.9)


def _chevrons(stage: Stage, mark: Mark, slope: float) -> None:
    half = stage.bleed.width
    left, right = complex(-half, half * slope), complex(half, half * slope)
    tips = [
        complex(stage.focus.centre.real, down) for down in range(-1240, int(stage.page.bottom) + 1300, 260)
    ]
    bands = [
        polygon(tip + left, tip, tip + right, tip + right + 120j, tip + 120j, tip + left + 120j)
        for tip in tips
    ]
    _fill(stage, mark, bands)


def weight(stage: Stage, mark: Mark) -> None:
    """Everything sags under it."""
    foot, reach = stage.focus.foot, stage.page.width
    dips = ((-2, 0), (-0.62, 0), (-0.3, 0.1), (-0.17, 1), (0.17, 1), (0.3, 0.1), (0.62, 0), (2, 0))

    def sag(level: float) -> QPainterPath:
        edge = [complex(foot.real + across * reach, level + dip * 260) for across, dip in dips]
        return curve(edge, then=[edge[-1] + 2000j, edge[0] + 2000j])

    _fill(stage, mark, *([sag(foot.imag * share - 260)] for share in (0.5, 0.75, 1, 1.15)))


def dark(stage: Stage, mark: Mark) -> None:
    """Gloom closes in from above."""
    centre, reach = stage.focus.at(0.5, 0.85), max(stage.focus.size * 0.85, 560)
    rings = ([without(stage.bleed.grown(2000), disc(centre, reach * share))] for share in (0.72, 0.95, 1.2))
    _fill(stage, mark, *rings, darken=True)


def alone(stage: Stage, mark: Mark) -> None:
    """A single spotlight."""
    focus = stage.focus
    lamp, half = complex(focus.centre.real + 130 * stage.side, -300), min(focus.width * 0.6 + 60, 440)
    beam = curve([focus.foot - half, focus.foot + 110j, focus.foot + half], then=[lamp])
    _fill(stage, mark, [without(stage.bleed.grown(2000), beam)], darken=True)


def soft(stage: Stage, mark: Mark) -> None:
    """Plump scallops."""
    page, chance = stage.page, mark.chance

    def scallops(level: float) -> list[QPainterPath]:
        lefts = range(-chance.randrange(100, 300), int(page.right) + 300, 230)
        bumps = [
            disc(complex(left, level + chance.uniform(-40, 40)), chance.uniform(135, 175)) for left in lefts
        ]
        return [*bumps, rectangle(Box(stage.bleed.left, level, stage.bleed.right, stage.bleed.bottom))]

    _fill(stage, mark, *(scallops(page.height * down) for down in (0.42, 0.72, 1.03)))
