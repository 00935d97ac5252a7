"""The zoom, the pan and the quick checks, which all the pictures being compared share."""

from PySide6.QtCore import QObject, QPointF, QRectF, QSizeF, Signal

from cmig_studio.core.aspect import ratio
from cmig_studio.gui.widgets.painting import fitted

MAX_ZOOM = 32.0
# About the size of a picture in a feed or a list of articles.
THUMBNAIL = 120


class Viewpoint(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        # 1 fits the picture.
        self.zoom = 1.0
        # The point in the middle of the frame, in fractions of the picture.
        self.centre = QPointF(0.5, 0.5)
        self.wipe = 0.5
        self.greyscale = False
        self.thumbnail = False
        # The aspect ratio of the crop under the headline; empty for no crop.
        self.crop = ""
        self.headline = ""

    def set(self, **fields: object) -> None:
        for name, value in fields.items():
            setattr(self, name, value)
        self.changed.emit()

    def frame(self, room: QRectF) -> QRectF:
        """The part of the room through which a picture is seen."""
        if self.thumbnail:
            room = QRectF(room.center() - QPointF(THUMBNAIL, THUMBNAIL) / 2, QSizeF(THUMBNAIL, THUMBNAIL))
        return fitted(QSizeF(ratio(self.crop), 1), room) if self.crop else room

    def place(self, size: QSizeF, frame: QRectF) -> QRectF:
        """Where a picture of that shape lies, mostly outside the frame when zoomed in."""
        across, down = frame.width() / size.width(), frame.height() / size.height()
        size = size * ((max if self.crop else min)(across, down) * self.zoom)
        left = _offset(self.centre.x(), size.width(), frame.width())
        top = _offset(self.centre.y(), size.height(), frame.height())
        return QRectF(frame.topLeft() + QPointF(left, top), size)

    def look(self, zoom: float, spot: QPointF, at: QPointF, size: QSizeF, frame: QRectF) -> None:
        """Zooms, and pans so that `spot`, in fractions of the picture, lies under the pixel `at`."""
        self.zoom = min(max(zoom, 1), MAX_ZOOM)
        place, away = self.place(size, frame), frame.center() - at
        self.set(centre=spot + QPointF(away.x() / place.width(), away.y() / place.height()))


def fraction_at(point: QPointF, place: QRectF) -> QPointF:
    return QPointF((point.x() - place.left()) / place.width(), (point.y() - place.top()) / place.height())


def _offset(centre: float, length: float, room: float) -> float:
    if length <= room:
        return (room - length) / 2
    return min(0, max(room - length, room / 2 - centre * length))
