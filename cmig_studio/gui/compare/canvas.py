"""One large picture, or two under a wipe: zoomed, panned and pinned with the mouse or the keys."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import Picture, Pin
from cmig_studio.gui.compare.overlays import paint_headline, paint_pins, pin_at, pin_box
from cmig_studio.gui.compare.viewpoint import Viewpoint, fraction_at
from cmig_studio.gui.picture_menu import show_picture_menu
from cmig_studio.gui.session import Session
from cmig_studio.gui.theme import colour
from cmig_studio.gui.thumbnails import FULL, STAGE, TILE
from cmig_studio.gui.widgets.painting import paint_plate, paint_ring
from cmig_studio.studio import pins

GRIP = 14
# A drag shorter than this, in pixels, is a click.
SLIP = 6
ZOOM_STEP = 1.25
_ARROWS: dict[int, QPointF] = {
    Qt.Key.Key_Left: QPointF(-1, 0),
    Qt.Key.Key_Right: QPointF(1, 0),
    Qt.Key.Key_Up: QPointF(0, -1),
    Qt.Key.Key_Down: QPointF(0, 1),
}


class Canvas(QWidget):
    pinned = Signal()
    # 1 for the next picture, -1 for the one before.
    stepped = Signal(int)

    def __init__(self, session: Session, viewpoint: Viewpoint) -> None:
        super().__init__()
        self._session, self._viewpoint = session, viewpoint
        self.pictures: list[Picture] = []
        self.pinning = False
        # With many on screen, the full-size pictures would not fit in memory.
        self.full_size = True
        self._sized: dict[str, tuple[object, QImage]] = {}
        self._dragging: Callable[[QPointF], None] | None = None
        self._draft: Pin | None = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(80, 80)
        viewpoint.changed.connect(self.update)
        session.thumbnails.ready.connect(self.update)

    def show_pictures(self, pictures: list[Picture]) -> None:
        self.pictures = pictures
        self._sized = {each.id: self._sized[each.id] for each in pictures if each.id in self._sized}
        self.setAccessibleName(pictures[0].recipe.text or tr("Picture"))
        self.setCursor(Qt.CursorShape.CrossCursor if self.pinning else Qt.CursorShape.OpenHandCursor)
        self.update()

    def place_of(self, picture: Picture) -> QRectF:
        return self._viewpoint.place(_size(picture), self._frame)

    @property
    def _frame(self) -> QRectF:
        return self._viewpoint.frame(QRectF(self.rect()).adjusted(4, 4, -4, -4))

    @property
    def _seen(self) -> QRectF:
        return self._frame.intersected(self.place_of(self.pictures[0]))

    @property
    def _wipe_x(self) -> float:
        return self._seen.left() + self._seen.width() * self._viewpoint.wipe

    def paintEvent(self, event: QPaintEvent) -> None:
        viewpoint, frame = self._viewpoint, self._frame
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            for index, picture in enumerate(self.pictures):
                painter.setClipRect(frame.adjusted(self._wipe_x - frame.left(), 0, 0, 0) if index else frame)
                self._paint_picture(painter, picture)
            painter.setClipping(False)
            if len(self.pictures) > 1:
                painter.setPen(QPen(colour("accent"), 2))
                painter.drawLine(QLineF(self._wipe_x, self._seen.top(), self._wipe_x, self._seen.bottom()))
                paint_plate(
                    painter, QRectF(self._wipe_x - 5, self._seen.center().y() - 18, 10, 36), colour("accent")
                )
            elif self.pictures[0].id in self._session.selection:
                paint_ring(painter, self._seen.adjusted(-4, -4, 4, 4), "ring" if self.hasFocus() else "muted")
            if viewpoint.crop:
                paint_headline(painter, viewpoint.headline, frame)
            elif len(self.pictures) == 1 and not viewpoint.thumbnail:
                picture = self.pictures[0]
                paint_pins(
                    painter, (*picture.marks.pins, *filter(None, [self._draft])), self.place_of(picture)
                )

    def _paint_picture(self, painter: QPainter, picture: Picture) -> None:
        place, viewpoint = self.place_of(picture), self._viewpoint
        pixels = max(place.width(), place.height()) * self.devicePixelRatioF()
        wanted = TILE if pixels <= TILE else FULL if pixels > STAGE and self.full_size else STAGE
        image = self._session.thumbnails.get(picture, wanted)
        if image is None:
            paint_plate(painter, place, colour("field"))
            return
        # The painter's own scaling skips pixels when it shrinks by more than half.
        halvings = max(0, int(max(image.width(), image.height()) / pixels).bit_length() - 1)
        recipe = image.cacheKey(), halvings, viewpoint.greyscale
        if self._sized.get(picture.id, (None,))[0] != recipe:
            image = image.scaledToWidth(
                max(1, image.width() >> halvings), Qt.TransformationMode.SmoothTransformation
            )
            self._sized[picture.id] = recipe, _grey(image) if viewpoint.greyscale else image
        painter.drawImage(place, self._sized[picture.id][1])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at, picture = event.position(), self.pictures[0]
        place, wiping = self.place_of(picture), len(self.pictures) > 1
        self._session.set(selection=(self.pictures[-1 if at.x() > self._wipe_x else 0].id,))
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if wiping and (abs(at.x() - self._wipe_x) < GRIP or self._viewpoint.zoom == 1):
            self._dragging = self._drag_wipe
        elif not wiping and (index := pin_at(picture.marks.pins, place, at)) is not None:
            self._dragging = partial(self._drag_pin, index)
            return
        elif self.pinning and not wiping and place.contains(at):
            self._dragging = partial(self._draw_pin, at)
        else:
            self._dragging = partial(self._look, self._viewpoint.zoom, fraction_at(at, place))
        self._dragging(at)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            self._dragging(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        draft, self._draft, self._dragging = self._draft, None, None
        if draft:
            pins.add_pin(self._session.document, self.pictures[0].id, draft)
            self.pinned.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._zoom(3 if self._viewpoint.zoom == 1 else 0, event.position())

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom(ZOOM_STEP ** (event.angleDelta().y() / 120), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, middle, picture = event.key(), self._frame.center(), self.pictures[0]
        factors: dict[int, float] = {
            Qt.Key.Key_Plus: ZOOM_STEP,
            Qt.Key.Key_Equal: ZOOM_STEP,
            Qt.Key.Key_Minus: 1 / ZOOM_STEP,
        }
        if key in factors:
            self._zoom(factors[key], middle)
        elif key not in _ARROWS:
            super().keyPressEvent(event)
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier and len(self.pictures) > 1:
            self._drag_wipe(QPointF(self._wipe_x, 0) + _ARROWS[key] * 24)
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier and picture.marks.pins:
            last = len(picture.marks.pins) - 1
            self._drag_pin(
                last, pin_box(picture.marks.pins[last], self.place_of(picture)).topLeft() + _ARROWS[key] * 12
            )
        elif self._viewpoint.zoom > 1:
            self._look(
                self._viewpoint.zoom, fraction_at(middle + _ARROWS[key] * 60, self.place_of(picture)), middle
            )
        else:
            self.stepped.emit(round(_ARROWS[key].x() + _ARROWS[key].y()))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        show_picture_menu(self, self._session, event.globalPos())

    def _zoom(self, factor: float, at: QPointF) -> None:
        self._look(self._viewpoint.zoom * factor, fraction_at(at, self.place_of(self.pictures[0])), at)

    def _look(self, zoom: float, spot: QPointF, at: QPointF) -> None:
        self._viewpoint.look(zoom, spot, at, _size(self.pictures[0]), self._frame)

    def _drag_wipe(self, at: QPointF) -> None:
        self._viewpoint.set(wipe=_within(fraction_at(at, self._seen).x()))

    def _drag_pin(self, index: int, at: QPointF) -> None:
        picture = self._session.document.picture(self.pictures[0].id)
        pin, spot = picture.marks.pins[index], fraction_at(at, self.place_of(picture))
        moved = replace(pin, x=_within(spot.x(), 1 - pin.width), y=_within(spot.y(), 1 - pin.height))
        pins.change_pin(self._session.document, picture.id, index, moved)

    def _draw_pin(self, start: QPointF, at: QPointF) -> None:
        place = self.place_of(self.pictures[0])
        box = (
            QRectF(fraction_at(start, place), fraction_at(at, place))
            .normalized()
            .intersected(QRectF(0, 0, 1, 1))
        )
        spot = fraction_at(start, place)
        is_click = (at - start).manhattanLength() < SLIP or box.isEmpty()
        self._draft = (
            Pin(spot.x(), spot.y()) if is_click else Pin(box.x(), box.y(), box.width(), box.height())
        )
        self.update()


def _size(picture: Picture) -> QSizeF:
    return QSizeF(max(1, picture.width), max(1, picture.height))


def _grey(image: QImage) -> QImage:
    return image.convertToFormat(QImage.Format.Format_Grayscale8).convertToFormat(QImage.Format.Format_RGB32)


def _within(value: float, most: float = 1) -> float:
    return min(max(value, 0), most)
