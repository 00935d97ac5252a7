"""Controls that choose one of a few: segments and stars."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from cmig_studio.core.i18n import tr, trn
from cmig_studio.gui.icons import paint_icon
from cmig_studio.gui.theme import colour
from cmig_studio.gui.widgets.basics import Button, row, set_role

STAR = 16


class Segments(QFrame):
    chosen = Signal(str)

    def __init__(self, name: str, titles: Mapping[str, str]) -> None:
        super().__init__()
        set_role(self, "segments")
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.buttons = {key: self._segment(name, key, title) for key, title in titles.items()}
        self.setLayout(row(*self.buttons.values(), gap=0, margins=(2, 2)))

    def show_choice(self, key: str | None) -> None:
        for each, button in self.buttons.items():
            button.setChecked(each == key)

    def _segment(self, name: str, key: str, title: str) -> Button:
        def choose() -> None:
            self.show_choice(key)
            self.chosen.emit(key)

        button = Button(title, choose, "segment")
        button.setCheckable(True)
        button.setAccessibleName(f"{name}: {title}")
        return button


class Stars(QWidget):
    rated = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.stars = 0
        self._hovered = 0
        self.setFixedSize(5 * STAR + 4, STAR + 8)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(tr("Stars"))

    def show_stars(self, stars: int) -> None:
        self.stars = stars
        self.setAccessibleDescription(trn("{count} star", "{count} stars", stars).format(count=stars))
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hovered = _star_at(event)
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered = 0
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._hovered = 0
        self.rated.emit(0 if _star_at(event) == self.stars else _star_at(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}
        if event.key() in steps:
            self.rated.emit(min(5, max(0, self.stars + steps[event.key()])))
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for index in range(5):
                lit = index < (self._hovered or self.stars)
                place = QRectF(2 + index * STAR, 4, STAR, STAR)
                paint_icon(
                    painter, "star-fill" if lit else "star-line", place, colour("source" if lit else "faint")
                )
            if self.hasFocus():
                painter.setPen(colour("accent_text"))
                painter.drawRoundedRect(self.rect().adjusted(0, 0, -1, -1), 4, 4)


def _star_at(event: QMouseEvent) -> int:
    return min(5, max(1, int((event.position().x() - 2) // STAR) + 1))
