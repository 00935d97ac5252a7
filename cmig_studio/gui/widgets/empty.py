"""An empty state: what would be here, and the one action that leads to it."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from cmig_studio.gui.widgets.basics import STRETCH, Label, column, row
from cmig_studio.gui.widgets.notice import AnswerRow


class Empty(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.text, self.answers = Label(role="muted", wrap=True), AnswerRow(row())
        self.text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(
            column(STRETCH, self.text, row(STRETCH, self.answers, STRETCH), STRETCH, gap=16, margins=(24, 24))
        )

    def say(self, text: str, action: str, act: Callable[[], object]) -> None:
        self.text.setText(text)
        self.answers.offer({action: act})
