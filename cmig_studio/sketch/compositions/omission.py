"""Layouts for the target alone, which leave the talking to the treatments."""

from cmig_studio.sketch.colour import legible, tone
from cmig_studio.sketch.geometry import Box, about, disc, joined, polygon, rectangle
from cmig_studio.sketch.roles import Role
from cmig_studio.sketch.scene import Shape
from cmig_studio.sketch.stage import Stage


def monument(stage: Stage, target: Role) -> None:
    stage.floor(0.82, stage.inks.bold, rise=150)
    stage.cast(target, stage.area(0.17, 0.17, 0.83, 0.845))


def close_up(stage: Stage, target: Role) -> None:
    stage.panel(disc(stage.point(0.62, 0.4), 330))
    stage.portrait(target, 0.08, 0.17, 0.8)


def emblem(stage: Stage, target: Role) -> None:
    centre = stage.page.centre
    stage.panel(disc(centre, 370))
    stage.cast(target, Box.around(centre, 780 if target.glyph.lettering else 560, 600), down=0.5)


def doorway(stage: Stage, target: Role) -> None:
    """Against a tall light that spills across the floor."""
    stage.floor(0.8)
    door = Box.standing(stage.point(0.56, 0.8), 480, stage.frame.height * 0.7)
    arch = joined(
        [
            rectangle(Box(door.left, door.top + 240, door.right, door.bottom)),
            disc(door.at(0.5, 0) + 240j, 240),
        ]
    )
    light = stage.panel(arch.simplified())
    far = complex(-260 * stage.side, 420)
    spill = polygon(door.at(0, 1), door.at(1, 1), door.at(1, 1) + far + 300, door.at(0, 1) + far - 300)
    stage.add("Floor", "Light", Shape(spill, tone(light, 1.5)))
    stage.cast(target, stage.area(0.18, 0.3, 0.8, 0.89))


def long_shadow(stage: Stage, target: Role) -> None:
    floor = stage.floor(0.66, legible(stage.inks.bold, stage.inks.figure, 3))
    spot = stage.cast(target, stage.area(0.12, 0.12, 0.7, 0.75))
    thrown = about(spot.foot, taller=-0.5, lean=0.75 * stage.side).map(stage.body)
    stage.add("Floor", "Shadow", Shape(thrown, tone(floor, 3)))


def diagonal(stage: Stage, target: Role) -> None:
    """Across a slanting band of colour."""
    centre = stage.page.centre
    band = rectangle(Box.around(centre + 40j, stage.page.size * 2.4, 430))
    stage.panel(about(centre, degrees=(-50 if stage.tall else -27) * stage.side).map(band))
    stage.portrait(target, 0.2, 0.16, 0.86)
