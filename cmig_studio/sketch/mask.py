"""A coarse bitmap of a shape in the unit box, held in one integer so that eroding it takes microseconds."""

from functools import cache

from msgspec import Struct
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainterPath, QTransform

from cmig_studio.sketch.raster import painting

_CELLS = 120
# An empty border stops a shift from carrying one row into the next.
_BORDER = 4
_ROW = _CELLS + 2 * _BORDER
_BITS = bytes(b"01"[value > 127] for value in range(256))


class Circle(Struct, frozen=True):
    centre: complex
    radius: float


class Mask(Struct, frozen=True):
    bits: int

    @classmethod
    def of(cls, path: QPainterPath) -> "Mask":
        image = QImage(_ROW, _ROW, QImage.Format.Format_Grayscale8)
        image.fill(0)
        with painting(image, QTransform(_CELLS, 0, 0, _CELLS, _BORDER, _BORDER)) as painter:
            painter.fillPath(path, Qt.GlobalColor.white)
        return cls(int(bytes(image.constBits()).translate(_BITS)[::-1], 2))

    @property
    def area(self) -> float:
        return self.bits.bit_count() / _CELLS**2

    def covers(self, point: complex) -> bool:
        if not (0 <= point.real < 1 and 0 <= point.imag < 1):
            return False
        row, column = int(point.imag * _CELLS) + _BORDER, int(point.real * _CELLS) + _BORDER
        return bool(self.bits >> (row * _ROW + column) & 1)

    def core(self) -> Circle:
        """The largest circle inside."""
        inner, radius = self.bits, 0
        while smaller := _eroded(inner, radius):
            inner, radius = smaller, radius + 1
        for _ in range(inner.bit_count() // 2):
            inner &= inner - 1
        return Circle(_point((inner & -inner).bit_length() - 1), max(radius, 1) / _CELLS)

    def packed(self, radii: tuple[float, ...]) -> list[Circle]:
        """Circles that fill the shape without overlapping, from the first radius to the last."""
        circles, free = [], self.bits
        for radius in (round(radius * _CELLS) for radius in radii):
            room = free
            for step in range(radius - 1):
                room = _eroded(room, step)
            while room:
                cell = room.bit_length() - 1
                circles.append(Circle(_point(cell), radius / _CELLS))
                free &= ~_disc(cell, radius)
                room &= ~_disc(cell, 2 * radius)
        return circles


def _eroded(bits: int, step: int) -> int:
    """One cell thinner. Taking a square and a diamond by turns comes close to taking a circle."""
    narrower = bits & bits << 1 & bits >> 1
    upright = narrower if step % 2 else bits
    return narrower & upright << _ROW & upright >> _ROW


def _point(cell: int) -> complex:
    row, column = divmod(cell, _ROW)
    return complex(column - _BORDER + 0.5, row - _BORDER + 0.5) / _CELLS


def _disc(cell: int, radius: int) -> int:
    offset = cell - radius * (_ROW + 1)
    return _stamp(radius) << offset if offset > 0 else _stamp(radius) >> -offset


@cache
def _stamp(radius: int) -> int:
    stamp = 0
    for row in range(2 * radius + 1):
        half = int((radius**2 - (row - radius) ** 2) ** 0.5)
        stamp |= ((1 << 2 * half + 1) - 1) << (row * _ROW + radius - half)
    return stamp
