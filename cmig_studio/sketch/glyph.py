"""A pictogram or a word as an outline, with the measures that decide what it can do in a composition."""

from itertools import pairwise

from msgspec import Struct
from PySide6.QtGui import QPainterPath, QTransform

from cmig_studio.sketch.geometry import Box, about, joined, moved, shift
from cmig_studio.sketch.mask import Circle, Mask


class Glyph(Struct, frozen=True):
    """Centred in the unit box, which its longer side fills."""

    path: QPainterPath
    # The outline with its holes filled, and the holes alone.
    body: QPainterPath
    holes: QPainterPath
    box: Box
    mask: Mask
    core: Circle
    lettering: bool

    @property
    def ratio(self) -> float:
        return self.box.width / self.box.height

    @property
    def solid(self) -> bool:
        """Whether it has the mass to be built of smaller things."""
        return not self.lettering and self.mask.area > 0.3 and self.core.radius > 0.14

    @property
    def roomy(self) -> bool:
        """Whether another glyph fits inside it at a size that reads."""
        return not self.lettering and self.core.radius > 0.23

    @property
    def compact(self) -> bool:
        """Whether it still reads when small and repeated."""
        return not self.lettering and 0.45 < self.ratio < 2.2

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
        return Placed(self.glyph, self.transform * change)


def measure(contours: list[QPainterPath], lettering: bool = False) -> Glyph:
    """The glyph of closed contours at any scale, in which holes wind the other way."""
    drawn = Box.of(joined(contours))
    scale = 1 / drawn.size
    to_unit = about(drawn.centre, wider=scale, taller=scale) * shift(0.5 + 0.5j - drawn.centre)
    areas = [_signed_area(contour) for contour in contours]
    outward = max(areas, key=abs)
    outer = [contour for contour, area in zip(contours, areas, strict=True) if area * outward > 0]
    inner = [contour for contour, area in zip(contours, areas, strict=True) if area * outward < 0]
    path = to_unit.map(joined(contours))
    body = path if lettering else to_unit.map(joined(outer))
    holes = joined() if lettering else to_unit.map(joined(inner))
    mask = Mask.of(body)
    return Glyph(path, body, holes, Box.of(path), mask, mask.core(), lettering)


def _signed_area(contour: QPainterPath) -> float:
    points = [(element.x, element.y) for element in map(contour.elementAt, range(contour.elementCount()))]
    return float(sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in pairwise(points + points[:1])))
