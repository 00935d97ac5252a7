"""A section of the side panel that stays closed until it is wanted."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QScrollArea, QWidget

from cmig_studio.gui.icons import icon
from cmig_studio.gui.widgets.basics import Button, ElidedLabel, column, row


class Folding(QWidget):
    """Its content is built when it is first opened."""

    def __init__(self, title: str, build: Callable[[], QWidget]) -> None:
        super().__init__()
        self._build = build
        self.content: QWidget | None = None
        self.toggle = Button(title, self._fold, "name")
        self.toggle.setIcon(icon("arrow-right-s-line"))
        self.summary = ElidedLabel(role="hint")
        self.summary.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        header = row(self.toggle, self.summary)
        header.setStretch(1, 1)
        self._layout = column(header, gap=4)
        self.setLayout(self._layout)

    def _fold(self) -> None:
        opening = self.content is None or self.content.isHidden()
        if self.content is None:
            self.content = self._build()
            self._layout.addWidget(self.content)
        self.content.setVisible(opening)
        self.toggle.setIcon(icon("arrow-down-s-line" if opening else "arrow-right-s-line"))
        # Once the panel has been laid out again.
        QTimer.singleShot(30, self, self._come_into_view)

    def _come_into_view(self) -> None:
        parent = self.parentWidget()
        while parent and not isinstance(parent, QScrollArea):
            parent = parent.parentWidget()
        if isinstance(parent, QScrollArea):
            parent.ensureWidgetVisible(self, 0, 8)
