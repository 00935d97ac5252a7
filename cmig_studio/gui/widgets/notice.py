"""An inline message with the actions that answer it."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLayout, QWidget

from cmig_studio.gui.widgets.basics import Button, Label, clear, row, set_role

Answers = Mapping[str, Callable[[], object]]


class AnswerRow(QWidget):
    """Buttons that stay in place, and keep the focus, for as long as their titles do."""

    def __init__(self, layout: QLayout) -> None:
        super().__init__()
        self._answers: Answers = {}
        self._row = layout
        self.setLayout(self._row)

    def offer(self, answers: Answers) -> None:
        same_titles = list(answers) == list(self._answers)
        self._answers = answers
        if not same_titles:
            clear(self._row)
            for title in answers:
                self._row.addWidget(button := self._button(title))
                # Qt would show it a moment later, after the row has been measured.
                button.show()

    def _button(self, title: str) -> Button:
        return Button(title, lambda: self._answers[title]())


class Notice(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.label = Label(wrap=True)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.answers = AnswerRow(row())
        layout = row(self.label, self.answers, gap=16, margins=(12, 6))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()

    def say(self, text: str, answers: Answers | None = None, *, failure: bool = False) -> None:
        """An empty text hides the notice."""
        set_role(self, "failure" if failure else "notice")
        self.label.setText(text)
        self.answers.offer(answers or {})
        self.setVisible(bool(text))
