"""What is drawn over a large picture: its pins, and a trial headline."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPen

from cmig_studio.core.picture import Pin
from cmig_studio.gui.theme import colour, strong

PIN_RADIUS = 11


def pin_box(pin: Pin, place: QRectF) -> QRectF:
    width, height = place.width(), place.height()
    return QRectF(
        place.left() + pin.x * width, place.top() + pin.y * height, pin.width * width, pin.height * height
    )


def pin_at(pins: Sequence[Pin], place: QRectF, point: QPointF) -> int | None:
    near = (
        index
        for index, pin in enumerate(pins)
        if (pin_box(pin, place).topLeft() - point).manhattanLength() <= 1.4 * PIN_RADIUS
    )
    return max(near, default=None)


def paint_pins(painter: QPainter, pins: Sequence[Pin], place: QRectF) -> None:
    painter.setFont(strong(painter.font()))
    for number, pin in enumerate(pins, 1):
        box = pin_box(pin, place)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        # Dark under light, so that the box shows on any picture.
        for token, width in (("on_accent", 4), ("accent", 2)) if pin.width else ():
            painter.setPen(QPen(colour(token), width))
            painter.drawRect(box)
        disc = QRectF(box.left() - PIN_RADIUS, box.top() - PIN_RADIUS, 2 * PIN_RADIUS, 2 * PIN_RADIUS)
        painter.setPen(QPen(colour("on_accent"), 1.5))
        painter.setBrush(colour("accent"))
        painter.drawEllipse(disc)
        painter.drawText(disc, Qt.AlignmentFlag.AlignCenter, str(number))


def paint_headline(painter: QPainter, headline: str, frame: QRectF) -> None:
    shade = QLinearGradient(frame.center().x(), frame.center().y(), frame.center().x(), frame.bottom())
    shade.setColorAt(0, QColor(0, 0, 0, 0))
    shade.setColorAt(1, QColor(0, 0, 0, 170))
    painter.fillRect(frame, shade)
    side = (frame.width() * frame.height()) ** 0.5
    font = strong(painter.font())
    font.setPixelSize(max(6, round(side / 13)))
    painter.setFont(font)
    painter.setPen(QColor("white"))
    margin = side / 16
    painter.drawText(
        frame.adjusted(margin, margin, -margin, -margin),
        Qt.AlignmentFlag.AlignBottom | Qt.TextFlag.TextWordWrap,
        headline,
    )
