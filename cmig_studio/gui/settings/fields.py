"""The fields of the settings' forms."""

from collections.abc import Iterable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox, QFileDialog, QLayout, QLineEdit, QSizePolicy, QWidget

from cmig_studio.core.i18n import tr
from cmig_studio.generators.base import Option
from cmig_studio.gui.widgets.basics import Item, Label, column, icon_button, row


def line(name: str, text: str = "", placeholder: str = "") -> QLineEdit:
    field = QLineEdit(text)
    field.setAccessibleName(name)
    field.setPlaceholderText(placeholder)
    return field


def labelled(title: str, field: Item, *below: Item) -> QLayout:
    return column(Label(title, "hint"), field, *below, gap=4)


class Suggesting(QComboBox):
    """A list to pick from, in which anything else can be typed."""

    # By Enter, by leaving the field or by a pick.
    finished = Signal()

    def __init__(self, name: str, suggestions: Iterable[str], text: str = "", placeholder: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.field = line(name, placeholder=placeholder)
        self.setLineEdit(self.field)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        # Completing in place would turn a typed id into a longer one that begins like it.
        self.setCompleter(None)  # type: ignore[arg-type]
        self.suggest(suggestions)
        self.setEditText(text)
        self.field.editingFinished.connect(self.finished)
        self.activated.connect(lambda _: self.finished.emit())

    def suggest(self, suggestions: Iterable[str]) -> None:
        text = self.currentText()
        self.clear()
        self.addItems(list(suggestions))
        self.setCurrentIndex(self.findText(text))
        self.setEditText(text)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling the page must not change a setting."""
        event.ignore()


class OptionField(QWidget):
    finished = Signal()

    def __init__(self, option: Option, value: str) -> None:
        super().__init__()
        self.option = option
        control: Item
        if option.kind == "choice":
            control = choice = Suggesting(option.label, option.choices, value, option.default)
            self.field = choice.field
            choice.finished.connect(self.finished)
        else:
            control = self.field = line(option.label, value, option.default)
            self.field.editingFinished.connect(self.finished)
        if option.kind == "file":
            control = row(self.field, icon_button("folder-open-line", tr("Choose a file"), self._browse))
        hint = [Label(option.hint, "hint", wrap=True)] if option.hint else []
        self.setLayout(labelled(option.label, control, *hint))

    def _browse(self) -> None:
        if path := QFileDialog.getOpenFileName(self, self.option.label, self.field.text())[0]:
            self.field.setText(path)
            self.finished.emit()
