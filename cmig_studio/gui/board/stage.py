"""A column's large picture, with the progress or the failure of one on its way."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

from cmig_studio.gui.theme import colour
from cmig_studio.gui.widgets.basics import STRETCH, Label, box, column
from cmig_studio.gui.widgets.flow import FlowLayout
from cmig_studio.gui.widgets.meters import Progress
from cmig_studio.gui.widgets.notice import AnswerRow, Answers
from cmig_studio.gui.widgets.painting import paint_badge, paint_picture, paint_plate, paint_ring

# The room around the picture for the ring.
RING = 4
TALLEST = 1.35
CARD_MARGIN = 12
_BY_KEYBOARD = (
    Qt.FocusReason.TabFocusReason,
    Qt.FocusReason.BacktabFocusReason,
    Qt.FocusReason.ShortcutFocusReason,
)


class Stage(QWidget):
    pressed = Signal()
    # The keyboard has come to it.
    reached = Signal()
    # -1 or 1, from the arrow keys.
    stepped = Signal(int)
    opened = Signal()
    dragged = Signal()
    menu_wanted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.image: QImage | None = None
        self.badges: list[tuple[str, bool]] = []
        self.ring = ""
        self._ratio = 1.0
        self._pressed_at = QPointF()
        self._shows_focus = False
        self.status = Label(role="small", wrap=True)
        self.progress = Progress()
        self.answers = AnswerRow(FlowLayout())
        self._card_layout = column(self.status, self.progress, self.answers, margins=(10, 10))
        self.card = box(self._card_layout, "card")
        self.card.hide()
        self.setLayout(column(STRETCH, self.card, STRETCH, gap=0, margins=(CARD_MARGIN, CARD_MARGIN)))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def show_picture(
        self, image: QImage | None, ratio: float, badges: list[tuple[str, bool]], ring: str
    ) -> None:
        """Each badge is a text, and whether it calls for attention."""
        if (self.image, self._ratio, self.badges, self.ring) != (image, ratio, badges, ring):
            self.image, self._ratio, self.badges, self.ring = image, ratio, badges, ring
            self.setAccessibleDescription(", ".join(text for text, _ in badges))
            self._fit()
            self.update()

    def show_status(
        self, text: str, answers: Answers | None = None, progress: float | bool | None = False
    ) -> None:
        """`progress` is False for no bar, and None while the end is not in sight."""
        self.status.setText(text)
        self.answers.offer(answers or {})
        self.progress.setVisible(progress is not False)
        self.progress.show_fraction(progress)
        if self.card.isHidden() == bool(text):
            self.card.setVisible(bool(text))
            self.update()
        self._fit()

    def minimumSizeHint(self) -> QSize:
        return QSize(160, 90)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() != Qt.FocusReason.ActiveWindowFocusReason:
            self._shows_focus = event.reason() in _BY_KEYBOARD
        if event.reason() in _BY_KEYBOARD:
            self.reached.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position()
        self.pressed.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        far = (event.position() - self._pressed_at).manhattanLength() > QApplication.startDragDistance()
        if far and event.buttons() & Qt.MouseButton.LeftButton:
            self.dragged.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.opened.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return):
            self.pressed.emit()
        elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.stepped.emit(1 if event.key() == Qt.Key.Key_Right else -1)
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_wanted.emit(event.globalPos())

    def paintEvent(self, event: QPaintEvent) -> None:
        inside = QRectF(self.rect()).adjusted(RING, RING, -RING, -RING)
        with QPainter(self) as painter:
            paint_plate(painter, inside, colour("field"))
            if self.image:
                painter.setOpacity(1 if self.card.isHidden() else 0.3)
                paint_picture(painter, self.image, inside)
                painter.setOpacity(1)
            corner = inside.bottomLeft() + QPointF(6, -6)
            for text, accent in self.badges:
                corner += QPointF(paint_badge(painter, text, corner, accent=accent) + 4, 0)
            if self.hasFocus() and self._shows_focus:
                paint_ring(painter, QRectF(self.rect()), "text", RING - 1)
            elif self.ring:
                paint_ring(painter, QRectF(self.rect()), self.ring)

    def _fit(self) -> None:
        height = round((self.width() - 2 * RING) * min(1 / self._ratio, TALLEST)) + 2 * RING
        if not self.card.isHidden():
            needed = self._card_layout.totalHeightForWidth(self.width() - 2 * CARD_MARGIN)
            self.card.setFixedHeight(needed)
            # A long message on a wide picture needs more room than the picture does.
            height = max(height, needed + 2 * CARD_MARGIN)
        self.setFixedHeight(height)
