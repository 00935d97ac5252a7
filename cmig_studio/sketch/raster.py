"""Paints a scene. It uses no font and no pixmap, so it needs no QGuiApplication and suits any thread."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QPen, QTransform

from cmig_studio.sketch.scene import Group, Item, Scene, Shape, Texture, tile


def rasterise(scene: Scene, width: int, height: int) -> QImage:
    image = QImage(width, height, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with painting(image, QTransform.fromScale(width / scene.width, height / scene.height)) as painter:
        for layer in scene.layers:
            _paint(painter, layer)
    return image


def blank(width: int, height: int) -> QImage:
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    return image


@contextmanager
def painting(image: QImage, transform: QTransform) -> Iterator[QPainter]:
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setTransform(transform)
        yield painter


def _paint(painter: QPainter, item: Item) -> None:
    if isinstance(item, Shape):
        _paint_shape(painter, item)
        return
    outer = painter.transform()
    if item.transform is not None:
        painter.setTransform(item.transform * outer)
    if item.clip is None:
        for part in item.items:
            _paint(painter, part)
    else:
        _paint_clipped(painter, item, item.clip)
    painter.setTransform(outer)


def _paint_shape(painter: QPainter, shape: Shape) -> None:
    colour = QColor(shape.colour)
    colour.setAlphaF(shape.opacity)
    if shape.stroke:
        pen = QPen(colour, shape.stroke, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
        painter.strokePath(shape.path, pen)
    elif shape.texture:
        to_pixels = painter.transform()
        side = max(2, round(tile(shape.texture)[0] * abs(to_pixels.determinant()) ** 0.5))
        painter.resetTransform()
        painter.fillPath(to_pixels.map(shape.path), QBrush(_swatch(shape.texture, colour.rgba(), side)))
        painter.setTransform(to_pixels)
    else:
        painter.fillPath(shape.path, colour)


def _paint_clipped(painter: QPainter, group: Group, clip: QPainterPath) -> None:
    # Qt's own clipping leaves jagged edges; filling the clip with a picture of the group does not.
    to_pixels = painter.transform()
    outline = to_pixels.map(clip)
    area = outline.controlPointRect().toAlignedRect() & painter.viewport()
    if area.isEmpty():
        return
    sheet = blank(area.width(), area.height())
    with painting(sheet, to_pixels * QTransform.fromTranslate(-area.x(), -area.y())) as inner:
        for part in group.items:
            _paint(inner, part)
    painter.setTransform(QTransform.fromTranslate(area.x(), area.y()))
    painter.fillPath(outline.translated(-area.x(), -area.y()), QBrush(sheet))


@lru_cache(maxsize=48)
def _swatch(texture: Texture, rgba: int, pixels: int) -> QImage:
    side, marks = tile(texture)
    image = blank(pixels, pixels)
    with painting(image, QTransform.fromScale(pixels / side, pixels / side)) as painter:
        painter.fillPath(marks, QColor.fromRgba(rgba))
    return image
