"""Treatments that put marks round the subject."""

from itertools import pairwise

from PySide6.QtGui import QColor

from cmig_studio.sketch.colour import from_lch, legible, lighter, to_lch
from cmig_studio.sketch.geometry import (
    Box,
    about,
    arc,
    curve,
    disc,
    joined,
    line,
    polar,
    rectangle,
    shift,
    spike,
)
from cmig_studio.sketch.scene import Item, Shape
from cmig_studio.sketch.stage import MARGIN, Stage
from cmig_studio.sketch.treatments.mark import Mark


def open_places(stage: Stage, mark: Mark, most: int, apart: float = 150) -> list[complex]:
    """Points in the air round the subject, well spaced."""
    focus, chance = stage.focus, mark.chance
    safe, places = stage.page.grown(-MARGIN), list[complex]()
    for _ in range(120):
        place = safe.at(chance.random(), chance.random())
        near = (place + offset for offset in (0, 45, -45, 45j, -45j))
        covered = focus.holds(place) and any(map(stage.covers, near))
        if (
            not covered
            and place.imag < max(stage.horizon, 600)
            and all(abs(place - other) > apart for other in places)
        ):
            places.append(place)
    return sorted(places, key=lambda place: abs(place - focus.centre))[: mark.count(most)]


def sparkle(stage: Stage, mark: Mark) -> None:
    inks, glints = stage.inks, list[Item]()
    for index, place in enumerate(open_places(stage, mark, 9)):
        size = (72, 34, 50, 26)[index % 4] * (0.5 + mark.force / 2)
        tips = [place + polar(size * (1.25 if corner % 2 else 0.9), corner / 4) for corner in range(5)]
        glint = line(tips[0])
        for tip in tips[1:]:
            glint.quadTo(place.real, place.imag, tip.real, tip.imag)
        glints.append(Shape(glint, inks.figure if index % 2 else inks.accent))
    stage.add("Setting", mark.attribute, *glints)


def joy(stage: Stage, mark: Mark) -> None:
    inks, confetti = stage.inks, list[Item]()
    for index, place in enumerate(open_places(stage, mark, 24, apart=105)):
        turn, colour = mark.chance.random(), (inks.accent, inks.figure, inks.bold, inks.accent)[index % 4]
        if index % 3 == 0:
            confetti.append(Shape(disc(place, 13), colour))
        elif index % 3 == 1:
            confetti.append(Shape(arc(place, 24, turn, turn + 0.4), colour, stroke=10))
        else:
            confetti.append(Shape(spike(place, place + polar(34, turn), 32), colour))
    stage.add("Atmosphere", mark.attribute, *confetti)


def sharp(stage: Stage, mark: Mark) -> None:
    """Slashes right across the page."""
    focus, heading = stage.focus, polar(1, -0.25 + 0.155 * stage.side)
    slashes = []
    for offset, reach, width in ((-0.5, 640, 90), (0.1, 800, 130), (0.5, 600, 50))[: mark.count(3)]:
        through = focus.centre + heading * 1j * stage.side * offset * min(max(focus.size, 560), 760)
        start = through - heading * stage.page.size
        slashes.append(spike(start, through + heading * reach, width * (0.35 + mark.force)))
    stage.add("Atmosphere", mark.attribute, Shape(joined(slashes), mark.ink))


def chaos(stage: Stage, mark: Mark) -> None:
    focus, chance, turn = stage.focus, mark.chance, 0.0
    reach, points = min(max(focus.size * 0.6, 300), 430) * (0.4 + 0.6 * mark.force), []
    centre = focus.at(0.5 + 0.3 * stage.side, 0.3)
    for _ in range(mark.count(36)):
        turn += chance.uniform(0.2, 0.38)
        points.append(centre + polar(reach * chance.uniform(0.6, 1.4), turn))
    stage.add("Atmosphere", mark.attribute, Shape(curve(points), mark.ink, stroke=7))


def noise(stage: Stage, mark: Mark) -> None:
    focus = stage.focus
    centre, inner = focus.at(0.5, 0.35), min(focus.width / 2 + 45, stage.page.width / 2 - 140)
    arcs = [
        arc(centre, inner + 46 * ring, middle - 0.07, middle + 0.07)
        for ring in range(mark.count(4))
        for middle in (-0.035, 0.535)
    ]
    stage.add("Atmosphere", mark.attribute, Shape(joined(arcs), mark.ink, stroke=8 + 9 * mark.force))


def link(stage: Stage, mark: Mark) -> None:
    centre, nodes = stage.focus.centre, open_places(stage, mark, 9, apart=250)
    threads = [line(centre, node) for node in nodes]
    threads += [
        line(one, other)
        for one, other in pairwise(sorted(nodes, key=lambda node: node.real))
        if abs(one - other) < 430
    ]
    dots = joined(disc(node, 16 + 9 * (index % 3)) for index, node in enumerate(nodes))
    stage.add("Atmosphere", mark.attribute, Shape(joined(threads), mark.ink, stroke=5), Shape(dots, mark.ink))


def shield(stage: Stage, mark: Mark) -> None:
    focus = stage.focus
    radius = min(max(abs(complex(focus.width, focus.height)) * 0.56, 240), 455)
    bands = [(radius, 26 * mark.force + 6), (radius + 38, 6)]
    domes = [Shape(arc(focus.centre, reach, 0.41, 1.09), mark.ink, stroke=width) for reach, width in bands]
    stage.add("Atmosphere", mark.attribute, *domes)


def many(stage: Stage, mark: Mark) -> None:
    """More of the same, going off into the distance on both sides."""
    focus, glyph = stage.focus, stage.heroes[-1].glyph
    baseline, copies = min(stage.horizon + 8, stage.page.bottom + 8), list[Item]()
    for outward in (-1, 1):
        size, reach = min(focus.size * 0.5, 300) * (0.5 + mark.force / 2), focus.width * 0.3
        while reach < stage.page.width:
            width = size * min(glyph.ratio, 1)
            foot = complex(focus.centre.real + outward * (reach + width / 2), baseline)
            copies.append(Shape(glyph.fitted(Box.standing(foot, width, size)).path, mark.ink))
            size, reach = max(size * 0.78, 60), reach + width + 12
    stage.add("Atmosphere", mark.attribute, *copies)


def slow(stage: Stage, mark: Mark) -> None:
    """Where it was a moment ago is hardly anywhere else."""
    echoes = [
        Shape(shift(-30 * step * stage.side).map(stage.body), mark.ink, stroke=9 - 2 * step)
        for step in (3, 2, 1)
    ]
    stage.add("Atmosphere", mark.attribute, *echoes)


def pressure(stage: Stage, mark: Mark) -> None:
    stage.pose(about(stage.focus.foot, wider=1 - 0.1 * mark.force))
    focus, wedges = stage.focus, []
    for edge, outward in ((0, -1), (1, 1)):
        tip = focus.at(edge, 0.5) + 14 * outward
        wedges.append(
            spike(tip + outward * stage.page.width, tip, stage.page.width * (0.3 + 0.9 * mark.force))
        )
    stage.add("Atmosphere", mark.attribute, Shape(joined(wedges), mark.ink))


def trap(stage: Stage, mark: Mark) -> None:
    """Boxed in, wall within wall."""
    room, safe = stage.focus.grown(24), stage.page.grown(-50)
    room = Box(max(room.left, safe.left), max(room.top, safe.top), min(room.right, safe.right), room.bottom)
    walls = [
        Shape(rectangle(room.grown(62 * wall)), mark.ink, stroke=(24 - 5 * wall) * (0.4 + 0.6 * mark.force))
        for wall in range(mark.count(4))
    ]
    stage.add("Atmosphere", mark.attribute, *walls)


def hidden(stage: Stage, mark: Mark) -> None:
    """Bands drift across it from both sides."""
    focus, bleed, bands = stage.focus, stage.bleed, []
    depth = max(focus.size * 0.1, 44) * (0.5 + mark.force / 2)
    for outward, down, reach in ((-stage.side, 0.62, 0.5), (stage.side, 0.8, 0.75)):
        tip = focus.at(0.5 + outward * (0.5 - reach * mark.force), down)
        left, right = sorted((tip.real, bleed.at(0.5 + outward, 0).real))
        bands.append(rectangle(Box(left, tip.imag, right, tip.imag + depth), depth / 2))
    stage.add("Foreground", mark.attribute, Shape(joined(bands), stage.quiet_ink, 0.94))


def colour(stage: Stage, mark: Mark) -> None:
    """A sash of the colour that the attribute names, or of several."""
    inks, word = stage.inks, mark.attribute.lower().replace("golden", "gold").split()[-1]
    if QColor.isValidColorName(word):
        lightness, chroma, hue = to_lch(QColor(word).name())
        colours = [from_lch(lightness + by, min(chroma, 0.17), hue) for by in (-0.05, 0.04, 0.13)]
    else:
        colours = [inks.accent, inks.bold, lighter(inks.bold, 0.13), inks.light]
    corner, width = stage.page.at(0.5 + 0.5 * stage.side, 0), 16 + 26 * mark.force
    bands = [
        Shape(disc(corner, 170 + width * (index + 2)), legible(ink, inks.ground, 1.3), stroke=width)
        for index, ink in enumerate(colours)
    ]
    stage.add("Atmosphere", mark.attribute, *bands)
