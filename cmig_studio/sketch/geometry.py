"""Points, boxes and plain shapes. A point is a complex number: x + yj, with y pointing down."""

import cmath
import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

from msgspec import Struct
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainterPath, QTransform


class Box(Struct, frozen=True):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, centre: complex, width: float, height: float) -> "Box":
        x, y = centre.real, centre.imag
        return cls(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @classmethod
    def standing(cls, foot: complex, width: float, height: float) -> "Box":
        return cls.around(foot - height * 0.5j, width, height)

    @classmethod
    def of(cls, path: QPainterPath) -> "Box":
        bounds = path.boundingRect()
        return cls(bounds.left(), bounds.top(), bounds.right(), bounds.bottom())

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def size(self) -> float:
        return max(self.width, self.height)

    @property
    def centre(self) -> complex:
        return self.at(0.5, 0.5)

    @property
    def foot(self) -> complex:
        return self.at(0.5, 1)

    def at(self, across: float, down: float) -> complex:
        return complex(self.left + self.width * across, self.top + self.height * down)

    def grown(self, by: float) -> "Box":
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def holds(self, point: complex) -> bool:
        return self.left <= point.real <= self.right and self.top <= point.imag <= self.bottom


def polar(length: float, turns: float) -> complex:
    """Clockwise from three o'clock."""
    return cmath.rect(length, turns * math.tau)


def joined(paths: Iterable[QPainterPath] = ()) -> QPainterPath:
    """One path, in which shapes that overlap stay filled."""
    whole = QPainterPath()
    whole.setFillRule(Qt.FillRule.WindingFill)
    for path in paths:
        whole.addPath(path)
    return whole


def without(box: Box, holes: QPainterPath) -> QPainterPath:
    """The box, less holes that don't overlap each other."""
    rest = joined([rectangle(box), holes])
    rest.setFillRule(Qt.FillRule.OddEvenFill)
    return rest


def line(*points: complex) -> QPainterPath:
    path = joined()
    path.moveTo(points[0].real, points[0].imag)
    for point in points[1:]:
        path.lineTo(point.real, point.imag)
    return path


def polygon(*points: complex) -> QPainterPath:
    path = line(*points)
    path.closeSubpath()
    return path


def curve(points: Sequence[complex], then: Sequence[complex] = ()) -> QPainterPath:
    """A smooth line steered by the points, which goes on straight through `then`."""
    path = line(points[0])
    for point, following in pairwise(points[1:]):
        middle = (point + following) / 2
        path.quadTo(point.real, point.imag, middle.real, middle.imag)
    for point in (points[-1], *then):
        path.lineTo(point.real, point.imag)
    return path


def rectangle(box: Box, rounding: float = 0) -> QPainterPath:
    path = joined()
    path.addRoundedRect(box.left, box.top, box.width, box.height, rounding, rounding)
    return path


def disc(centre: complex, radius: float, flatness: float = 1) -> QPainterPath:
    path = joined()
    path.addEllipse(QPointF(centre.real, centre.imag), radius, radius * flatness)
    return path


def arc(centre: complex, radius: float, start: float, end: float) -> QPainterPath:
    path = line(centre + polar(radius, start))
    corner = centre - complex(radius, radius)
    path.arcTo(corner.real, corner.imag, 2 * radius, 2 * radius, -360 * start, -360 * (end - start))
    return path


def spike(base: complex, tip: complex, width: float) -> QPainterPath:
    across = (tip - base) / abs(tip - base) * 0.5j * width
    return polygon(base - across, tip, base + across)


def about(
    point: complex, *, wider: float = 1, taller: float = 1, degrees: float = 0, lean: float = 0
) -> QTransform:
    """Scales, leans and turns, leaving `point` where it is."""
    change = QTransform().translate(point.real, point.imag).rotate(degrees).shear(-lean, 0)
    return change.scale(wider, taller).translate(-point.real, -point.imag)


def shift(by: complex) -> QTransform:
    return QTransform.fromTranslate(by.real, by.imag)


def moved(point: complex, change: QTransform) -> complex:
    result = change.map(QPointF(point.real, point.imag))
    return complex(result.x(), result.y())
