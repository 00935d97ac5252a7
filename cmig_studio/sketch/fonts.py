"""Reads outlines from font files with HarfBuzz, since Qt's fonts need a QGuiApplication."""

from functools import lru_cache
from pathlib import Path
from typing import TypeAlias

import uharfbuzz as hb
from PySide6.QtGui import QPainterPath

from cmig_studio.sketch.geometry import line

Font: TypeAlias = hb.Font
EM = 1000


@lru_cache(maxsize=16)
def open_font(path: Path) -> Font:
    """The font at its heaviest, where it has a choice."""
    font: Font = hb.Font(hb.Face(hb.Blob.from_file_path(str(path))))
    font.scale = (EM, EM)
    font.set_variations({"wght": 900, "opsz": 32})
    return font


def contours_of(font: Font, glyph: int, origin: complex = 0) -> list[QPainterPath]:
    contours: list[QPainterPath] = []
    pen = hb.DrawFuncs()
    pen.set_move_to_func(lambda x, y, _: contours.append(line(complex(x, -y))))
    pen.set_line_to_func(lambda x, y, _: contours[-1].lineTo(x, -y))
    pen.set_quadratic_to_func(lambda a, b, x, y, _: contours[-1].quadTo(a, -b, x, -y))
    pen.set_cubic_to_func(lambda a, b, c, d, x, y, _: contours[-1].cubicTo(a, -b, c, -d, x, -y))
    pen.set_close_path_func(lambda _: contours[-1].closeSubpath())
    font.draw_glyph(glyph, pen, None)
    return [contour.translated(origin.real, origin.imag) for contour in contours if not contour.isEmpty()]


def set_line(font: Font, text: str) -> list[QPainterPath]:
    """The contours of a line of text, kerned, joined and ordered as its script needs."""
    buffer = hb.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    hb.shape(font, buffer)
    contours, x = [], 0
    for glyph, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        if glyph.codepoint:
            contours += contours_of(font, glyph.codepoint, complex(x + place.x_offset, -place.y_offset))
            x += place.x_advance
    return contours
