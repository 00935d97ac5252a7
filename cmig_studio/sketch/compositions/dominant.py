"""Figures of visual rhetoric in which the source drives the picture."""

from itertools import cycle

from cmig_studio.sketch.colour import contrast, legible, lighter, tone
from cmig_studio.sketch.geometry import Box, about, disc, joined, polar, polygon, rectangle, shift
from cmig_studio.sketch.glyph import Placed
from cmig_studio.sketch.multiples import mosaic
from cmig_studio.sketch.roles import Role
from cmig_studio.sketch.scene import Item, Shape
from cmig_studio.sketch.stage import MARGIN, Stage


def made_of(stage: Stage, target: Role, source: Role) -> None:
    """The target, built of the source's stuff."""
    inks = stage.inks
    if target.has_portrait:
        whole = target.close.fitted(stage.area(0.06, 0.08, 0.94, 1.04))
    else:
        whole = target.close.fitted(stage.area(0.08, 0.08, 0.92, 0.92), down=0.5)
    # Small pieces glare on a light figure, so there the figure itself takes the source's colour.
    base = inks.bold if inks.figure == inks.light and inks.bold != inks.dark else inks.figure
    stage.star(target.name, whole, base)
    colours = [legible(inks.bold, base, 3)] * 3 + [legible(inks.light, base, 1.5)]
    radii = (min(whole.glyph.core.radius * 0.55, 0.14), 0.09, 0.066, 0.048, 0.033)
    _scatter(stage, source.name, mosaic(whole, (source.glyph,), radii, 28, stage.chance), colours)


def shaped_as(stage: Stage, target: Role, source: Role) -> None:
    """Many of the target, gathered into the shape of the source."""
    inks = stage.inks
    whole = source.glyph.fitted(stage.area(0.06, 0.07, 0.94, 0.93), down=0.5)
    colour = legible(inks.bold, inks.figure, 3.2)
    stage.star(source.name, whole, colour)
    radii = (0.045, 0.033) if target.members else (0.08, 0.055, 0.035)
    figures = mosaic(whole, target.members or (target.glyph,), radii, 4, stage.chance)
    # Upright figures are slim, so they can stand taller than their circles.
    slim = [
        figure.changed(about(figure.box.centre, wider=1.3, taller=1.3))
        if figure.glyph.ratio < 0.65
        else figure
        for figure in figures
    ]
    _scatter(stage, target.name, slim, [inks.figure])


def casts_shadow(stage: Stage, target: Role, source: Role) -> None:
    """A small target throws the source, enormous, on the wall."""
    inks, wall = stage.inks, 0.64 if stage.tall else 0.76
    stage.floor(wall, tone(inks.ground, 2.2))
    shadow = source.glyph.fitted(stage.area(0.1 if stage.tall else 0.28, 0.08, 0.91, wall + 0.005))
    shadow = shadow.changed(about(shadow.box.foot, lean=0.05 * stage.side))
    spot = stage.cast(
        target, stage.area(0.07, 0.56, 0.5 if _needs_width(target) or stage.tall else 0.36, 0.93)
    )
    base, reach = shadow.box.foot, min(shadow.box.width * 0.3, 170)
    spill = polygon(spot.foot - spot.width * 0.2, base - reach, base + reach, spot.foot + spot.width * 0.2)
    stage.add(
        "Setting", source.name, Shape(spill, inks.bold), *stage.look.shape(shadow.path, inks.bold, inks)
    )


def contains(stage: Stage, target: Role, source: Role) -> None:
    """The source lives inside the target."""
    inks = stage.inks
    portrait = target.head is not None
    room = stage.area(0.05, 0.07, 0.95, 1.05) if portrait else stage.area(0.07, 0.07, 0.93, 0.93)
    vessel = (target.head or target.glyph).fitted(room, down=1 if portrait else 0.5)
    stage.star(target.name, vessel)
    core = vessel.core
    window = legible(inks.bold, inks.figure, 3)
    inner = source.glyph.within(core.centre, core.radius * 0.72)
    glass = Shape(disc(core.centre, core.radius * 0.88), window)
    stage.add("Inset", source.name, glass, *stage.figure(inner, inks.on(window), lined=False))


def replaces_part(stage: Stage, target: Role, source: Role) -> None:
    """A person with the source for a head."""
    assert target.shoulders
    inks = stage.inks
    shoulders = target.shoulders.fitted(stage.area(0.14, 0.62, 0.86, 1.06))
    collar = shoulders.box.at(0.5, 0.07)
    room = Box.standing(collar, 560 if source.head else 760, min(collar.imag - 90, 660))
    head = (source.head or source.glyph).fitted(room)
    head = head.changed(shift(collar + 30j - _neck(head)))
    overhang = max(abs(edge - collar.real) for edge in (head.box.left, head.box.right))
    scale = min(1, (stage.page.width / 2 - MARGIN) / overhang)
    stage.star(source.name, head.changed(about(collar, wider=scale, taller=scale)), inks.bold)
    stage.star(target.name, shoulders)


def emerges(stage: Stage, target: Role, source: Role) -> None:
    """The source pours up out of the target in a beam."""
    inks = stage.inks
    if target.has_portrait:
        spot = stage.portrait(target, 0.05, 0.56, 0.55)
    else:
        stage.floor(0.9)
        spot = stage.cast(target, stage.area(0.08, 0.6, 0.6 if _needs_width(target) else 0.46, 0.93))
    centre = stage.point(0.61, 0.35)
    mouth, far = spot.at(0.5, 0.45), (centre - spot.at(0.5, 0.45)) * 6
    beam = stage.panel(
        polygon(mouth, mouth + far * polar(1, -0.1), mouth + far * polar(1, 0.1)),
        inks.faint(1.1) if inks.pale else tone(inks.ground, 2.2),
    )
    colour = legible(inks.bold, beam, 1.6)
    big = source.glyph.within(centre, 315, degrees=8 * stage.side)
    sparks = [
        Shape(
            source.glyph.within(centre + polar(reach, 0.25 + turns * stage.side), size, 30 * turns).path,
            colour,
        )
        for reach, turns, size in ((400, -0.07, 52), (420, -0.15, 32), (430, 0.67, 40))
        if source.glyph.compact
    ]
    stage.add("Setting", source.name, *sparks, *stage.figure(big, colour))


def reflection(stage: Stage, target: Role, source: Role) -> None:
    """Above the water the target; below it, and larger, what it really is."""
    inks = stage.inks
    water = stage.floor(0.43, legible(inks.bold, inks.figure, 2.4))
    stage.cast(target, stage.area(0.2, 0.07, 0.8, 0.435))
    # It stays upright: upside down, anything but a plain shape would stop reading.
    depths = source.glyph.fitted(stage.area(0.12, 0.46, 0.88, 0.94), down=0)
    colour = inks.on(water) if contrast(inks.ground, water) < 2.6 else inks.ground
    stage.add("Setting", source.name, *stage.figure(depths, colour, lined=False))
    box = depths.box
    ripples = [Box.around(complex(box.centre.real + x, box.top + y), width, 7) for x, y, width in _RIPPLES]
    stage.add(
        "Setting", "Ripples", Shape(joined(rectangle(ripple, 3) for ripple in ripples), lighter(water, -0.07))
    )


def negative_space(stage: Stage, target: Role, source: Role) -> None:
    """The source fills the page, and the target is the hole in it."""
    inks = stage.inks
    mass = source.glyph.fitted(stage.area(0.05, 0.05, 0.95, 0.95), down=0.5)
    core = mass.core
    stage.star(source.name, mass, inks.bold)
    hole = target.glyph.within(core.centre, core.radius * 0.8)
    colour = max(inks.ground, inks.figure, key=lambda ink: contrast(ink, inks.bold))
    stage.add(
        "Inset",
        target.name,
        Shape(disc(core.centre, core.radius * 0.93), inks.bold),
        Shape(hole.path, colour),
    )


def contrast_of_scale(stage: Stage, target: Role, source: Role) -> None:
    """A small target faces a source that towers over the horizon."""
    inks = stage.inks
    stage.floor(0.8, inks.figure, rise=60)
    room = stage.area(0.08, 0.06, 0.92, 0.62) if stage.tall else stage.area(0.28, 0.07, 0.94, 0.815)
    giant = source.glyph.fitted(room, down=0.3 if source.glyph.ratio > 1.3 and not stage.tall else 1)
    stage.star(source.name, giant, inks.bold)
    spot = stage.area(0.06, 0.6 if stage.tall else 0.48, 0.46 if _needs_width(target) else 0.33, 0.82)
    stage.add(
        "Foreground",
        target.name,
        *stage.figure(target.glyph.fitted(spot), inks.figure, knock_out=inks.ground),
    )


def multitude(stage: Stage, target: Role, source: Role) -> None:
    """The target in the eye of a swarm of the source."""
    inks = stage.inks
    spot = stage.cast(
        target, Box.around(stage.page.centre, 520 if _needs_width(target) else 400, 470), down=0.5
    )
    swarm: list[Item] = []
    clear = abs(complex(spot.width, spot.height)) * 0.43
    radius, size = clear + 85, 66.0
    while radius - size < abs(stage.page.centre):
        count, start = int(2.7 * radius / size), stage.chance.random()
        for index in range(count):
            place = spot.centre + polar(radius, start + index / count)
            if stage.page.grown(size * 0.5).holds(place):
                piece = source.glyph.within(place, size * 0.92, stage.chance.uniform(-22, 22))
                swarm.append(Shape(piece.path, inks.accent if stage.chance.random() < 0.14 else inks.bold))
        radius, size = radius + size * 2.6, size * 1.5
    stage.add("Setting", source.name, *swarm)


def half_and_half(stage: Stage, target: Role, source: Role) -> None:
    """One half of each, joined down the middle."""
    inks, centre, bleed = stage.inks, stage.page.centre, stage.bleed
    height = min(role.glyph.fitted(Box.around(centre, 800, 760)).box.height for role in (target, source))
    field = stage.panel(
        rectangle(Box.around(centre + bleed.width / 2 * stage.side, bleed.width, bleed.height)), inks.bold
    )
    other = inks.ground if contrast(inks.ground, field) > 2.8 else inks.on(field)
    for role, outward, colour in ((target, -stage.side, inks.figure), (source, stage.side, other)):
        whole = role.glyph.fitted(Box.around(centre, 800, height))
        half = Box.around(0.5 + outward + 0.5j, 2, 4)
        stage.star(role.name, Placed(whole.glyph, whole.transform, half), colour)


def stands_on(stage: Stage, target: Role, source: Role) -> None:
    """The source is the terrain, and the target is on top of it."""
    inks = stage.inks
    stage.floor(0.9, inks.figure)
    terrain = source.glyph.fitted(stage.area(0.07, 0.36, 0.93, 0.91))
    summit = _highest_near_middle(terrain)
    height = min(summit.imag - 60, 380)
    rider = target.glyph.fitted(Box.standing(summit + 6j, 520 if target.glyph.lettering else 340, height))
    stage.add("Setting", source.name, *stage.figure(terrain, inks.bold))
    stage.star(target.name, rider)


def spelled_out(stage: Stage, target: Role, source: Role) -> None:
    """A source with no pictogram fills the page as type."""
    inks = stage.inks
    stage.wall_of_type(source, [inks.bold, inks.bold, inks.faint(1.6), inks.faint(0.9)])
    stage.floor(0.88, inks.bold)
    stage.cast(target, stage.area(0.22, 0.42, 0.78, 0.885))


_RIPPLES = (
    (-330, 40, 150),
    (300, 70, 210),
    (-380, 170, 90),
    (390, 250, 110),
    (-300, 330, 170),
    (340, 410, 70),
)


def _needs_width(target: Role) -> bool:
    return bool(target.members) or target.glyph.ratio > 1.6


def _highest_near_middle(placed: Placed) -> complex:
    box = placed.box
    points = (box.at(across, down / 60) for down in range(60) for across in (0.5, 0.44, 0.56, 0.38, 0.62))
    return next((point for point in points if placed.covers(point + 12j)), box.at(0.5, 0)) + 12j


def _neck(placed: Placed) -> complex:
    """The middle of the lowest part that is thick enough to sit on a collar."""
    for down in range(39, 20, -1):
        row = [
            point for across in range(8, 33) if placed.covers(point := placed.box.at(across / 40, down / 40))
        ]
        if len(row) > 4:
            return row[len(row) // 2]
    return placed.box.foot


def _scatter(stage: Stage, name: str, pieces: list[Placed], colours: list[str]) -> None:
    stage.add("Subject", name, *(Shape(piece.path, colour) for piece, colour in zip(pieces, cycle(colours))))
