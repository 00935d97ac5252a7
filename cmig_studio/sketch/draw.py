"""The sketch generator's entry points. They need no display and no QGuiApplication, and suit any thread."""

import threading

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage, QImageWriter

from cmig_studio.core.aspect import pixel_size, ratio
from cmig_studio.sketch.brief import SketchBrief, brief_for
from cmig_studio.sketch.compose import compose
from cmig_studio.sketch.raster import rasterise
from cmig_studio.sketch.svg import write_svg

__all__ = ["SketchBrief", "brief_for", "to_image", "to_png", "to_svg"]

# Painting holds the interpreter, so several at once are no quicker and keep a window waiting.
_painting = threading.Lock()


def to_image(brief: SketchBrief, width_px: int) -> QImage:
    return rasterise(compose(brief), max(1, width_px), max(1, round(width_px / ratio(brief.aspect))))


def to_png(brief: SketchBrief) -> bytes:
    with _painting:
        scene = compose(brief)
        image = rasterise(scene, *pixel_size(brief.aspect))
    file = QBuffer()
    writer = QImageWriter(file, b"png")
    writer.setText("Title", scene.title)
    writer.setText("Software", "CMIG Studio sketch")
    # Flat colour packs well at a light setting, which is much quicker.
    writer.setCompression(25)
    writer.write(image)
    return bytes(file.data().data())


def to_svg(brief: SketchBrief) -> str:
    return write_svg(compose(brief), *pixel_size(brief.aspect))
