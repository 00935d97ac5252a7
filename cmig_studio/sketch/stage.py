"""The page while a sketch is being built. A composition sets it, then each treatment adds to it."""

from random import Random
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace
from PySide6.QtGui import QPainterPath, QTransform

from cmig_studio.core.aspect import ratio
from cmig_studio.sketch.colour import contrast, legible, tone
from cmig_studio.sketch.geometry import Box, about, curve, disc, joined, shift
from cmig_studio.sketch.glyph import Placed
from cmig_studio.sketch.inks import Inks
from cmig_studio.sketch.look import Look
from cmig_studio.sketch.multiples import crowd, lines_of
from cmig_studio.sketch.roles import Role
from cmig_studio.sketch.scene import Group, Item, Shape

# Back to front. Treatments cut and move the subject; the inset moves with it but is never cut.
Layer = Literal["Sky", "Panel", "Atmosphere", "Trace", "Floor", "Setting", "Subject", "Inset", "Foreground"]
SHORT_SIDE = 1000
MARGIN = 60


class Field(Struct, frozen=True):
    """An area of flat colour that one pattern can fill."""

    layer: Layer
    colour: str
    clip: QPainterPath | None = None


class Stage:
    def __init__(self, aspect: str, inks: Inks, look: Look, side: int, chance: Random) -> None:
        self.page = Box(0, 0, SHORT_SIDE * max(ratio(aspect), 1), SHORT_SIDE * max(1 / ratio(aspect), 1))
        # Grounds run past the page, so that the picture can be tilted or drawn back.
        self.bleed = self.page.grown(self.page.size * 0.2)
        # On a very long page the action keeps to the middle, and only the setting runs on.
        width, height = min(self.page.width, 1650), min(self.page.height, 1450)
        self.frame = Box.standing(self.page.foot, width, height)
        self.inks, self.look, self.chance = inks, look, chance
        # Compositions are written facing right; -1 mirrors them.
        self.side = side
        self.layers: dict[Layer, list[Item]] = {layer: [] for layer in get_args(Layer)}
        self.fields = [Field("Sky", inks.ground)]
        self._panel: Field | None = None
        self._corners = 0
        self.heroes: list[Placed] = []
        self.hero_colours: list[str] = []
        self.horizon = self.page.bottom

    @property
    def tall(self) -> bool:
        return self.page.height > 1.2 * self.page.width

    @property
    def hero_colour(self) -> str:
        return self.hero_colours[-1]

    @property
    def crowded(self) -> bool:
        return len(self.heroes) > 2

    @property
    def quiet_ink(self) -> str:
        return tone(self.inks.ground, 3.1)

    def covers(self, point: complex) -> bool:
        """Whether the subject lies at a point within its bounds. A crowd is taken to fill them."""
        return self.crowded or any(hero.covers(point) for hero in self.heroes)

    def print_marks_on_panel(self) -> None:
        """Where a quiet mark crosses the panel, it takes a tone of the panel in place of the sky's."""
        if self._panel is None:
            return
        ink = tone(self._panel.colour, 2.4)
        marks = [
            item for group in self.layers["Atmosphere"] if isinstance(group, Group) for item in group.items
        ]
        quiet = [
            replace(mark, colour=ink)
            for mark in marks
            if isinstance(mark, Shape) and mark.colour == self.quiet_ink
        ]
        if quiet:
            self.add("Atmosphere", "On the shape", *quiet, clip=self._panel.clip)

    @property
    def body(self) -> QPainterPath:
        return joined(hero.body for hero in self.heroes)

    @property
    def focus(self) -> Box:
        """The part of the page that the subject takes up."""
        box, page = Box.of(self.body), self.page
        return Box(
            max(box.left, 0), max(box.top, 0), min(box.right, page.right), min(box.bottom, page.bottom)
        )

    def point(self, across: float, down: float) -> complex:
        return self.frame.at(0.5 + (across - 0.5) * self.side, down)

    def area(self, left: float, top: float, right: float, bottom: float) -> Box:
        one, other = self.point(left, top), self.point(right, bottom)
        return Box(min(one.real, other.real), one.imag, max(one.real, other.real), other.imag)

    def add(self, layer: Layer, name: str, *items: Item, clip: QPainterPath | None = None) -> None:
        self.layers[layer].append(Group(name, list(items), clip))

    def floor(self, down: float, colour: str | None = None, rise: float = 0) -> str:
        """Lays the ground, as a hill if it has a rise, and returns its colour."""
        colour = colour or tone(self.inks.ground, 3)
        crest, bleed = self.point(0.5, down), self.bleed
        self.horizon = crest.imag
        edge = [
            complex(bleed.left, crest.imag + rise),
            crest - rise * 1j,
            complex(bleed.right, crest.imag + rise),
        ]
        path = curve(edge, then=[bleed.at(1, 1), bleed.at(0, 1)])
        self.add("Floor", "Ground", *self.look.shape(path, colour, self.inks))
        colour = self.look.area_colour(colour, self.inks)
        self.fields.append(Field("Floor", colour, path))
        return colour

    def panel(self, path: QPainterPath, colour: str | None = None) -> str:
        """A large plain shape behind the subject, in a colour that the subject stands out on."""
        colour = colour or legible(self.inks.bold, self.inks.figure, 3)
        self.add("Panel", "Shape", *self.look.shape(path, colour, self.inks))
        colour = self.look.area_colour(colour, self.inks)
        self._panel = Field("Panel", colour, path)
        self.fields.insert(1, self._panel)
        return colour

    def figure(
        self, placed: Placed, colour: str, *, knock_out: str | None = None, lined: bool = True
    ) -> list[Item]:
        """`knock_out` is the colour of a gap round it, which parts it from whatever it overlaps."""
        inks = self.inks
        choices = (inks.light, inks.dark) if colour == inks.bold else (inks.accent, inks.bold, inks.ground)
        lining = next((ink for ink in choices if contrast(ink, colour) > 2.4), inks.ground)
        gap = [Shape(placed.body, knock_out, stroke=6 + min(placed.box.size, 600) / 40)] if knock_out else []
        return [*gap, *self.look.figure(placed, colour, lining if lined else None, inks)]

    def star(self, name: str, placed: Placed, colour: str | None = None) -> None:
        """Makes the glyph part of the subject, which treatments work on."""
        self.heroes.append(placed)
        self.hero_colours.append(colour or self.inks.figure)
        self.add(
            "Subject", name, *self.figure(placed, self.hero_colour, lined=not placed.window), clip=placed.clip
        )

    def cast(self, target: Role, box: Box, down: float = 1) -> Box:
        """Draws the target in the box as the subject, and returns the room that it took."""
        if target.members:
            self._crowd(target, box)
        elif target.glyph.lettering and target.glyph.ratio > 2.5:
            line = Box(self.frame.left + 1.5 * MARGIN, box.top, self.frame.right - 1.5 * MARGIN, box.bottom)
            self.star(target.name, target.glyph.fitted(line, down=down))
        else:
            self.star(target.name, target.glyph.fitted(box, down=down))
        return self.focus

    def wall_of_type(self, source: Role, colours: list[str]) -> None:
        """A word in place of a picture of it. The last colour serves for all further lines."""
        lines = lines_of(source.glyph, self.page.grown(-MARGIN))
        inked = zip(lines, colours + colours[-1:] * len(lines), strict=False)
        self.add("Trace", source.name, *(Shape(line.path, colour) for line, colour in inked))

    def portrait(self, target: Role, left: float, top: float, right: float) -> Box:
        """The target in close-up: cut by the lower edge if it is a person's head, or else whole."""
        if not target.has_portrait:
            return self.cast(target, self.area(left, top, right, 0.92), down=0.6)
        self.star(target.name, target.close.fitted(self.area(left, top, right, 1.07)))
        return self.focus

    def pose(self, change: QTransform) -> None:
        """Moves the subject, and draws it back in if that would push it into the margin."""
        before, after = Box.of(self.body), Box.of(change.map(self.body))
        safe = self.page.grown(-MARGIN * 0.85)
        left, top, right = (
            min(safe.left, before.left),
            min(safe.top, before.top),
            max(safe.right, before.right),
        )
        scale = min(1, (right - left) / after.width, (after.bottom - top) / after.height)
        half = after.width * scale / 2
        across = min(max(after.centre.real, left + half), right - half) - after.centre.real
        up = min(0, safe.bottom - after.bottom) if before.bottom <= safe.bottom else 0
        change = change * about(after.foot, wider=scale, taller=scale) * shift(complex(across, up))
        self.heroes = [hero.changed(change) for hero in self.heroes]
        for layer in ("Subject", "Inset"):
            self.layers[layer] = [Group("Pose", self.layers[layer], transform=change)] * bool(
                self.layers[layer]
            )

    def cut(self, name: str, keep: QPainterPath) -> None:
        self.layers["Subject"] = [Group(name, self.layers["Subject"], clip=keep)]

    def print_on(self, field: Field, name: str, shapes: list[Item]) -> None:
        """On the floor, a pattern goes under any shadow or light that lies there."""
        layer = self.layers[field.layer]
        layer.insert(1 if field.layer == "Floor" else len(layer), Group(name, shapes, field.clip))

    def free_field(self) -> Field:
        """Patterns never share an area: once the sky, the panel and the floor are taken, more are made."""
        if not self.fields:
            colour = tone(self.inks.ground, 1.7)
            if self._panel is None and min(self.focus.width, self.focus.height) < 560:
                self.panel(disc(self.focus.centre, min(max(self.focus.size * 0.62, 330), 430)), colour)
            elif self.horizon == self.page.bottom:
                self.floor(0.84)
            else:
                colour = self.inks.faint(1.8)
                self._corners += 1
                corner = self.page.at(0.5 + 0.5 * self.side * (-1) ** self._corners, 0)
                self.add("Panel", "Corner", Shape(disc(corner, 330), colour))
                self.fields.append(Field("Panel", colour, disc(corner, 330)))
        return self.fields.pop(0)

    def _crowd(self, target: Role, box: Box) -> None:
        if box.height > 400:
            box = Box(
                max(box.left - 150, MARGIN),
                box.top,
                min(box.right + 150, self.page.right - MARGIN),
                box.bottom,
            )
        self.heroes = crowd(target.members, box, self.side, self.chance)
        odd_one = legible(self.inks.accent, self.inks.ground, 2.5)
        self.hero_colours = [
            odd_one if index % 9 == 4 else self.inks.figure for index in reversed(range(len(self.heroes)))
        ]
        figures = zip(self.heroes, self.hero_colours, strict=True)
        self.add("Subject", target.name, *(Shape(figure.path, colour) for figure, colour in figures))
