"""Treatments that move, cut or build on the subject itself."""

from itertools import pairwise

from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.sketch.colour import blend, lighter, to_lch
from cmig_studio.sketch.geometry import (
    Box,
    about,
    arc,
    disc,
    joined,
    polar,
    polygon,
    rectangle,
    shift,
    spike,
    without,
)
from cmig_studio.sketch.pictograms import glyph_of
from cmig_studio.sketch.scene import Group, Item, Shape
from cmig_studio.sketch.stage import Stage
from cmig_studio.sketch.treatments.mark import Mark
from cmig_studio.sketch.treatments.surroundings import open_places


def speed(stage: Stage, mark: Mark) -> None:
    stage.pose(about(stage.focus.foot, lean=0.16 * mark.force * stage.side))
    focus, count = stage.focus, mark.count(10)
    streaks = []
    for index in range(count):
        start = focus.at(0.5, 0.1 + 0.8 * index / count)
        thickest = start - (focus.width * 0.4 + mark.chance.uniform(0, 80)) * stage.side
        half, tail = mark.chance.uniform(7, 18) * 1j, thickest - mark.chance.uniform(220, 560) * stage.side
        streaks.append(polygon(start, thickest - half, tail, thickest + half))
    stage.add("Atmosphere", mark.attribute, Shape(joined(streaks), mark.ink))


def tilt(stage: Stage, mark: Mark) -> None:
    stage.pose(about(stage.focus.at(0.5, 0.9), degrees=(5 + 8 * mark.force) * stage.side))
    focus = stage.focus
    middle = 0.75 - 0.11 * stage.side
    wobbles = [
        arc(focus.centre, min(focus.size * 0.6, 430) + gap, middle - span, middle + span)
        for gap, span in ((0, 0.05), (32, 0.03))
    ]
    stage.add("Atmosphere", mark.attribute, Shape(joined(wobbles), mark.ink, stroke=11))


def huge(stage: Stage, mark: Mark) -> None:
    """Larger. Onlookers give the scale of sheer size, and would only clutter power or greed."""
    stage.pose(about(stage.focus.foot, wider=1.12, taller=1.12))
    if (known := lexicon().property(mark.attribute)) and known.aspect != "size":
        return
    level = min(max(stage.horizon + 50, stage.focus.bottom), stage.page.bottom - 25)
    onlookers: list[Item] = []
    for across, height, name in ((0.86, 92, "man"), (0.9, 84, "woman"), (0.94, 58, "walker")):
        room = Box.standing(complex(stage.point(across, 0).real, level), height, height)
        path = glyph_of(f"cmig.{name}").fitted(room).path
        onlookers += [Shape(path, stage.inks.ground, stroke=5), Shape(path, stage.inks.figure)]
    stage.add("Foreground", mark.attribute, *onlookers)


def tiny(stage: Stage, mark: Mark) -> None:
    """Smaller, inside a dashed ring of the room it might have had."""
    before, scale = stage.focus, 0.92 - 0.25 * mark.force
    stage.pose(about(before.foot, wider=scale, taller=scale))
    radius = min(before.size * 0.55, 420)
    dashes = joined(arc(before.centre, radius, step / 36, (step + 0.45) / 36) for step in range(36))
    stage.add("Atmosphere", mark.attribute, Shape(dashes, mark.ink, stroke=8))


def light(stage: Stage, mark: Mark) -> None:
    """Off the ground, among motes."""
    before = stage.focus
    if before.bottom < stage.page.bottom:
        stage.pose(about(before.centre, degrees=-4 * stage.side) * shift(-70j * mark.force))
        stage.add(
            "Setting", "Shadow", Shape(disc(before.foot, before.width * 0.3, 0.09), stage.inks.dark, 0.3)
        )
    motes = joined(
        disc(place, (34, 14, 22)[index % 3]) for index, place in enumerate(open_places(stage, mark, 12))
    )
    stage.add("Atmosphere", mark.attribute, Shape(motes, mark.ink, stroke=6))


def solid(stage: Stage, mark: Mark) -> None:
    """Given depth, like a block."""
    thickness = min(hero.core.radius for hero in stage.heroes)
    depth = min(thickness * 0.3 + 4, 46) * (0.4 + 0.6 * mark.force)
    steps, sides = 1 if stage.crowded else 2 + int(depth / 5), list[Item]()
    offsets = [depth * step / steps * complex(stage.side, -0.6) for step in range(steps, 0, -1)]
    for hero, colour in zip(stage.heroes, stage.hero_colours, strict=True):
        shade = lighter(colour, 0.24 if to_lch(colour).lightness < 0.45 else -0.2)
        sides.append(Group("Side", [Shape(shift(by).map(hero.path), shade) for by in offsets], hero.clip))
    stage.layers["Subject"].insert(0, Group(mark.attribute, sides))


def fracture(stage: Stage, mark: Mark) -> None:
    stage.pose(about(stage.focus.foot, wider=0.94, taller=0.94))
    focus, chance, bleed = stage.focus, mark.chance, stage.bleed
    crack = [
        focus.at(0.56 - 0.03 * step + (0.07 if step % 2 else -0.05) * chance.uniform(0.5, 1.3), step / 6)
        for step in range(7)
    ]
    crack = [complex(crack[0].real, bleed.top), *crack, complex(crack[-1].real, bleed.bottom)]
    pieces: list[Item] = []
    for edge, outward in ((0, -1), (1, 1)):
        part = polygon(*crack, bleed.at(edge, 1), bleed.at(edge, 0))
        apart = about(focus.foot, degrees=outward * (1 + 1.6 * mark.force)) * shift(outward * 5)
        pieces.append(Group("Piece", stage.layers["Subject"], part, apart))
    stage.layers["Subject"] = [Group(mark.attribute, pieces)]
    chips = [crack[1] + polar(chance.uniform(30, 110), chance.uniform(0.58, 0.92)) for _ in range(5)]
    stage.add(
        "Foreground",
        mark.attribute,
        Shape(
            joined(spike(chip, chip + polar(34, chance.random()), 22) for chip in chips), stage.hero_colour
        ),
    )


def decay(stage: Stage, mark: Mark) -> None:
    """One side crumbles and blows away."""
    focus, chance = stage.focus, mark.chance
    grain = max(focus.size / 22, 16)
    bites, crumbs = [], []
    for column in range(int(focus.width / grain) + 1):
        for row in range(int(focus.height / grain) + 1):
            place = complex(focus.left + (column + 0.5) * grain, focus.top + (row + 0.5) * grain)
            outward = (place.real - focus.centre.real) / focus.width * stage.side
            if chance.random() < (outward - 0.36 + 0.26 * mark.force) * 2.2 and stage.covers(place):
                bites.append(rectangle(Box.around(place, grain, grain)))
                blown = place + complex(chance.uniform(40, 230) * stage.side, chance.uniform(-110, 60))
                size = grain * chance.uniform(0.25, 0.75)
                crumbs.append(
                    about(blown, degrees=chance.uniform(0, 90)).map(rectangle(Box.around(blown, size, size)))
                )
    crumbs += [
        disc(focus.at(0.5 + 0.55 * stage.side, chance.uniform(0.3, 1)) + chance.uniform(-50, 50), 8)
        for _ in range(8)
    ]
    stage.cut(mark.attribute, without(stage.bleed, joined(bites)))
    stage.add("Foreground", mark.attribute, Shape(joined(crumbs), stage.hero_colour))


def fade(stage: Stage, mark: Mark) -> None:
    """Thins to lines towards its foot."""
    focus, bleed, count = stage.focus, stage.bleed, mark.count(9)
    start = 0.92 - 0.4 * mark.force
    levels = [focus.at(0, start + (1 - start) * step / count).imag for step in range(count + 1)]
    gaps = [
        Box(bleed.left, top, bleed.right, top + (bottom - top) * (index + 1.5) / (count + 3))
        for index, (top, bottom) in enumerate(pairwise(levels))
    ]
    stage.cut(mark.attribute, without(bleed, joined(map(rectangle, gaps))))


def hollow(stage: Stage, mark: Mark) -> None:
    """Only its edge is left whole; the rest has drained from the top."""
    focus, bleed = stage.focus, stage.bleed
    level = focus.at(0, 0.05 + 0.45 * mark.force).imag
    stage.cut(mark.attribute, rectangle(Box(bleed.left, level, bleed.right, bleed.bottom)))
    width, edges = 4 if stage.crowded else 6 + focus.size / 80, list[Item]()
    for hero, colour in zip(stage.heroes, stage.hero_colours, strict=True):
        drained = Shape(hero.path, blend(colour, stage.inks.ground, 0.85))
        edges.append(Group("Edge", [Shape(hero.path, colour, stroke=width), drained], hero.clip))
    stage.layers["Subject"][:0] = edges


def drip(stage: Stage, mark: Mark) -> None:
    """It melts and runs. So does the top of the page, in case the subject has no room below."""
    focus, chance, runs = stage.focus, mark.chance, []
    for across in (0.5, 0.2, 0.8, 0.36, 0.66, 0.08, 0.92)[: mark.count(7)]:
        edges = (focus.at(across, 1 - up / 40) for up in range(40))
        if edge := next(filter(stage.covers, edges), None):
            half, length = chance.uniform(5, 12), chance.uniform(60, 190) * (0.4 + 0.6 * mark.force)
            runs.append(
                rectangle(Box(edge.real - half, edge.imag - 14, edge.real + half, edge.imag + length), half)
            )
            runs.append(disc(edge + (length + 3 * half) * 1j, half, 1.4))
    stage.layers["Subject"].insert(0, Group(mark.attribute, [Shape(joined(runs), stage.hero_colour)]))
    rim = [rectangle(Box(stage.bleed.left, stage.bleed.top, stage.bleed.right, 26))]
    for left in range(0, int(stage.page.right), 74):
        length = 50 + 240 * mark.force * chance.random() ** 2
        rim.append(rectangle(Box(left, stage.bleed.top, left + chance.uniform(24, 44), length), 22))
    stage.add("Atmosphere", mark.attribute, Shape(joined(rim), mark.ink))
