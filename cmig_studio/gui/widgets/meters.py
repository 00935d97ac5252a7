"""Thin bars: a share, and the progress of a job."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from cmig_studio.gui.theme import colour

THICKNESS = 4


class Bar(QWidget):
    def __init__(self, width: int = 72) -> None:
        super().__init__()
        self.share, self._token = 0.0, "muted"
        self.setFixedSize(width, 12)

    def show_share(self, share: float, token: str = "muted") -> None:
        self.share, self._token = share, token
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for share, token in ((1.0, "line"), (self.share, self._token)):
                painter.setBrush(colour(token))
                top = (self.height() - THICKNESS) / 2
                painter.drawRoundedRect(QRectF(0, top, self.width() * share, THICKNESS), 2, 2)


class Progress(QProgressBar):
    def __init__(self) -> None:
        super().__init__()
        self.setTextVisible(False)

    def show_fraction(self, fraction: float | None) -> None:
        self.setRange(0, 0 if fraction is None else 100)
        self.setValue(round((fraction or 0) * 100))
