"""Strokes that the stage, the strips and the gallery share."""

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPen, QPixmap, QPixmapCache, QTransform

from cmig_studio.gui.theme import colour

RADIUS = 4
SCALED_KILOBYTES = 40_000


def fitted(size: QSizeF, box: QRectF) -> QRectF:
    """The largest rectangle of that shape, centred in the box."""
    place = QRectF(QPointF(), size.scaled(box.size(), Qt.AspectRatioMode.KeepAspectRatio))
    place.moveCenter(box.center())
    return place


def paint_plate(painter: QPainter, box: QRectF, brush: QColor | QBrush) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(brush)
    painter.drawRoundedRect(box, RADIUS, RADIUS)


def paint_picture(painter: QPainter, image: QImage, box: QRectF) -> QRectF:
    """The whole picture, never cropped. Returns where it lies."""
    place = QRectF(fitted(QSizeF(image.size()), box).toRect())
    scale = painter.device().devicePixelRatioF()
    brush = QBrush(_scaled(image, (place.size() * scale).toSize()))
    brush.setTransform(QTransform.fromTranslate(place.x(), place.y()).scale(1 / scale, 1 / scale))
    paint_plate(painter, place, brush)
    return place


def _scaled(image: QImage, size: QSize) -> QPixmap:
    """The painter's own scaling skips pixels when it shrinks, and the smooth kind is too slow to repeat."""
    key, pixmap = f"{image.cacheKey()} {size.width()} {size.height()}", QPixmap()
    if not QPixmapCache.find(key, pixmap):
        smooth = Qt.TransformationMode.SmoothTransformation
        pixmap = QPixmap.fromImage(image.scaled(size, Qt.AspectRatioMode.IgnoreAspectRatio, smooth))
        QPixmapCache.setCacheLimit(SCALED_KILOBYTES)
        QPixmapCache.insert(key, pixmap)
    return pixmap


def paint_ring(painter: QPainter, box: QRectF, token: str, width: float = 2) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(colour(token), width))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    inset = width / 2
    painter.drawRoundedRect(box.adjusted(inset, inset, -inset, -inset), RADIUS + 2, RADIUS + 2)


def paint_badge(painter: QPainter, text: str, corner: QPointF, *, accent: bool = False) -> float:
    """A label that reads over any picture, from its bottom left corner. Returns its width."""
    painter.save()
    font = painter.font()
    font.setPixelSize(11)
    painter.setFont(font)
    plate = QRectF(corner.x(), corner.y() - 18, painter.fontMetrics().horizontalAdvance(text) + 12, 18)
    paint_plate(painter, plate, colour("accent") if accent else QColor(20, 20, 20, 200))
    painter.setPen(colour("on_accent") if accent else QColor("white"))
    painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, text)
    painter.restore()
    return plate.width()


def paint_line(painter: QPainter, box: QRectF, text: str, token: str) -> None:
    """One line, shortened to fit."""
    line = painter.fontMetrics().elidedText(
        " ".join(text[:300].split()), Qt.TextElideMode.ElideRight, int(box.width())
    )
    painter.setPen(colour(token))
    painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, line)
