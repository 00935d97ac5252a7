"""A pictogram or a word as an outline, with the measures that decide what it can do in a composition."""

from itertools import pairwise

from msgspec import Struct
from PySide6.QtGui import QPainterPath, QTransform

from cmig_studio.sketch.geometry import Box, about, joined, moved, rectangle, shift
from cmig_studio.sketch.mask import Circle, Mask


class Glyph(Struct, frozen=True):
    """Centred in the unit box, which its longer side fills."""

    path: QPainterPath
    # The outline with its holes filled, and the holes alone.
    body: QPainterPath
    holes: QPainterPath
    box: Box
    # The body, and the body less its holes.
    mask: Mask
    inked: Mask
    core: Circle
    lettering: bool
    contours: list[QPainterPath]

    @property
    def ratio(self) -> float:
        return self.box.width / self.box.height

    @property
    def hollowness(self) -> float:
        """The share of the body that is holes."""
        return 1 - self.inked.area / self.mask.area if self.mask.bits else 0

    @property
    def solid(self) -> bool:
        """Whether it has the mass to be built of smaller things."""
        return (
            not self.lettering and self.mask.area > 0.3 and self.core.radius > 0.15 and self.hollowness < 0.3
        )

    @property
    def roomy(self) -> bool:
        """Whether another glyph fits inside it at a size that reads."""
        return not self.lettering and self.core.radius > 0.23 and self.hollowness < 0.03

    @property
    def compact(self) -> bool:
        return not self.lettering and 0.4 < self.ratio < 2.2

    @property
    def simple(self) -> bool:
        """Whether it still reads when small and repeated."""
        return self.compact and self.core.radius > 0.07 and len(self.contours) < 10

    @property
    def symmetric(self) -> bool:
        """Whether either half of it says what the whole is."""
        points = [complex(across / 20, down / 10) for across in range(1, 10) for down in range(1, 10)]
        return sum(self.mask.covers(point) != self.mask.covers(1 - point.conjugate()) for point in points) < 9

    def fitted(self, box: Box, across: float = 0.5, down: float = 1) -> "Placed":
        """As large as the box allows; by default, standing on the middle of its lower edge."""
        scale = min(box.width / self.box.width, box.height / self.box.height)
        anchor = self.box.at(across, down)
        return Placed(self, about(anchor, wider=scale, taller=scale) * shift(box.at(across, down) - anchor))

    def within(self, centre: complex, radius: float, degrees: float = 0) -> "Placed":
        """About as large as the circle allows. Few glyphs reach into the corners of their box."""
        scale = 2 * radius / max(1, 0.86 * abs(complex(self.box.width, self.box.height)))
        middle = self.box.centre
        return Placed(
            self, about(middle, wider=scale, taller=scale, degrees=degrees) * shift(centre - middle)
        )


class Placed(Struct, frozen=True):
    """A glyph on the page."""

    glyph: Glyph
    transform: QTransform
    # The only part of the unit box that shows, if the glyph is cut down.
    window: Box | None = None

    @property
    def path(self) -> QPainterPath:
        return self.transform.map(self.glyph.path)

    @property
    def body(self) -> QPainterPath:
        return self.transform.map(self.glyph.body)

    @property
    def holes(self) -> QPainterPath:
        return self.transform.map(self.glyph.holes)

    @property
    def clip(self) -> QPainterPath | None:
        return self.transform.map(rectangle(self.window)) if self.window else None

    @property
    def box(self) -> Box:
        return Box.of(self.body)

    @property
    def core(self) -> Circle:
        return self.on_page(self.glyph.core)

    def on_page(self, circle: Circle) -> Circle:
        scale = abs(self.transform.determinant()) ** 0.5
        return Circle(moved(circle.centre, self.transform), circle.radius * scale)

    def covers(self, point: complex) -> bool:
        return self.glyph.mask.covers(moved(point, self.transform.inverted()[0]))

    def changed(self, change: QTransform) -> "Placed":
        return Placed(self.glyph, self.transform * change, self.window)


def measure(contours: list[QPainterPath], lettering: bool = False) -> Glyph:
    """The glyph of closed contours at any scale, in which holes wind the other way."""
    drawn = Box.of(joined(contours))
    scale = 1 / drawn.size
    to_unit = about(drawn.centre, wider=scale, taller=scale) * shift(0.5 + 0.5j - drawn.centre)
    areas = [_signed_area(contour) for contour in contours]
    hollow = [False] * len(contours) if lettering else _hollow(contours, areas)
    if not lettering:
        # Icons wind either way. Here every outline runs clockwise, so that glyphs can be combined.
        windings = zip(contours, areas, hollow, strict=True)
        contours = [
            contour if (area < 0) == hole else contour.toReversed() for contour, area, hole in windings
        ]
    contours = [to_unit.map(contour) for contour in contours]
    body = joined(contour for contour, hole in zip(contours, hollow, strict=True) if not hole)
    holes = joined(contour for contour, hole in zip(contours, hollow, strict=True) if hole)
    mask = Mask.of(body)
    inked = Mask(mask.bits & ~Mask.of(holes).bits)
    return Glyph(joined(contours), body, holes, Box.of(body), mask, inked, mask.core(), lettering, contours)


def combined(glyph: Glyph, other: Placed, *, cut_out: bool = False) -> Glyph:
    """The glyph with another beside it, or cut out of it."""
    added = [other.transform.map(contour) for contour in other.glyph.contours]
    return measure(glyph.contours + [contour.toReversed() if cut_out else contour for contour in added])


def mirrored(glyph: Glyph) -> Glyph:
    return measure([about(0, wider=-1).map(contour) for contour in glyph.contours])


def _signed_area(contour: QPainterPath) -> float:
    points = [(element.x, element.y) for element in map(contour.elementAt, range(contour.elementCount()))]
    return float(sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in pairwise(points + points[:1])))


def _hollow(contours: list[QPainterPath], areas: list[float]) -> list[bool]:
    """A hole lies in a filled contour and winds against it."""
    hollow = [False] * len(contours)
    by_size = sorted(range(len(contours)), key=lambda index: -abs(areas[index]))
    for rank, index in enumerate(by_size):
        point = contours[index].pointAtPercent(0.37)
        outer = next((other for other in reversed(by_size[:rank]) if contours[other].contains(point)), None)
        hollow[index] = outer is not None and not hollow[outer] and areas[outer] * areas[index] < 0
    return hollow
