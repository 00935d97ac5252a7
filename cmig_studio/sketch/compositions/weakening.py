"""Layouts in which the target carries the picture, with faint traces of the source."""

from cmig_studio.sketch.colour import blend, legible, tone
from cmig_studio.sketch.geometry import Box, about, disc, joined, rectangle
from cmig_studio.sketch.glyph import Placed
from cmig_studio.sketch.roles import Role
from cmig_studio.sketch.scene import Item, Shape
from cmig_studio.sketch.stage import Stage

# Across, down and radius.
_WISPS = (
    (0.62, 0.52, 42), (0.74, 0.6, 32), (0.76, 0.43, 60), (0.56, 0.25, 52), (0.79, 0.19, 125),
    (0.89, 0.53, 38), (0.42, 0.13, 36),
)  # fmt: skip


def ghost(stage: Stage, target: Role, source: Role) -> None:
    """The source looms behind, barely darker than the ground."""
    room = stage.area(0.28, 0.06, 0.96, 0.76)
    _trace(stage, source, source.glyph.fitted(room, across=0.5 + stage.side / 2, down=0.2))
    if target.has_portrait:
        stage.portrait(target, 0.05, 0.42, 0.62)
    else:
        stage.floor(0.87, stage.inks.bold)
        stage.cast(target, stage.area(0.07, 0.4, 0.58, 0.9))


def faint_shadow(stage: Stage, target: Role, source: Role) -> None:
    """The target's pale shadow is not quite its own."""
    stage.floor(0.84, stage.inks.bold)
    shadow = source.glyph.fitted(stage.area(0.25 if stage.tall else 0.42, 0.2, 0.87, 0.845))
    shadow = shadow.changed(about(shadow.box.foot, taller=1.18, lean=0.12 * stage.side))
    _trace(stage, source, shadow)
    spot = stage.cast(target, stage.area(0.07, 0.24, 0.53, 0.9))
    stage.add("Floor", "Shadow", Shape(disc(spot.foot, spot.width * 0.6, 0.07), tone(stage.inks.bold, 3)))


def faint_reflection(stage: Stage, target: Role, source: Role) -> None:
    """The source shows, broken by ripples, where the target's reflection should be."""
    water = stage.floor(0.58, legible(stage.inks.bold, stage.inks.figure, 2.4))
    stage.cast(target, stage.area(0.16, 0.08, 0.84, 0.585))
    image = source.glyph.fitted(stage.area(0.16, 0.6, 0.84, 0.96), down=0)
    box = image.box
    bands = (Box(box.left, top, box.right, top + 17) for top in range(int(box.top), int(box.bottom), 23))
    stage.add("Setting", source.name, Shape(image.path, tone(water, 4.2)), clip=joined(map(rectangle, bands)))


def wallpaper(stage: Stage, target: Role, source: Role) -> None:
    """The source as a tone-on-tone print on the wall."""
    # The print is pattern enough for the wall.
    stage.fields.clear()
    step, page = 235, stage.page
    places = [
        page.centre + complex((column + row % 2 / 2) * step, row * step * 0.87)
        for row in range(-6, 7)
        for column in range(-6, 7)
    ]
    prints = [source.glyph.within(place, 74, -12) for place in places if page.grown(70).holds(place)]
    stage.add("Trace", source.name, *(Shape(placed.path, stage.inks.faint(1.1)) for placed in prints))
    if target.has_portrait:
        stage.portrait(target, 0.14, 0.18, 0.86)
    else:
        stage.floor(0.83, stage.inks.bold)
        stage.cast(target, stage.area(0.16, 0.2, 0.84, 0.88))


def outline(stage: Stage, target: Role, source: Role) -> None:
    """The source is only a thin line, as if rubbed out."""
    inks = stage.inks
    trace = source.glyph.fitted(stage.area(0.07, 0.07, 0.68, 0.66), down=0.2).path
    stage.add("Trace", source.name, Shape(trace, inks.faint(0.7)), Shape(trace, inks.faint(2.4), stroke=5))
    if target.has_portrait:
        stage.portrait(target, 0.38, 0.4, 0.95)
    else:
        stage.floor(0.89, inks.bold, rise=70)
        stage.cast(target, stage.area(0.42, 0.4, 0.93, 0.925))


def drift(stage: Stage, target: Role, source: Role) -> None:
    """Wisps of the source drift off the target like a scent."""
    inks = stage.inks
    wisps: list[Item] = []
    for across, down, size in _WISPS:
        wisp = source.glyph.within(stage.point(across, down), size, stage.chance.uniform(-20, 20))
        wisps.append(Shape(wisp.path, inks.faint(1.7 if size < 100 else 1.3)))
    stage.add("Setting", source.name, *wisps)
    stage.panel(disc(stage.point(0.24, 0.74), 400))
    stage.portrait(target, 0.06, 0.3, 0.64)


def inlay(stage: Stage, target: Role, source: Role) -> None:
    """The source is a watermark in the target's own surface."""
    inks = stage.inks
    stage.panel(disc(stage.point(0.68, 0.33), 420))
    portrait = target.head is not None
    room = stage.area(0.08, 0.14, 0.86, 1.05) if portrait else stage.area(0.1, 0.16, 0.84, 0.9)
    whole = (target.head or target.glyph).fitted(room)
    stage.star(target.name, whole)
    mark = source.glyph.within(whole.core.centre, whole.core.radius * 0.85)
    stage.add(
        "Subject", source.name, Shape(mark.path, blend(inks.figure, inks.ground, 0.33)), clip=whole.path
    )


def murmur(stage: Stage, target: Role, source: Role) -> None:
    """A source with no pictogram is repeated behind the target, ever fainter."""
    stage.wall_of_type(source, [stage.inks.faint(strength) for strength in (1.7, 1.2, 0.8, 0.5)])
    stage.portrait(target, 0.16, 0.3, 0.84)


def _trace(stage: Stage, source: Role, placed: Placed) -> None:
    """A gap round it keeps it from merging with patterns that are as faint."""
    gap = Shape(placed.path, stage.inks.ground, stroke=16)
    stage.add("Trace", source.name, gap, Shape(placed.path, stage.inks.faint(1.35)))
