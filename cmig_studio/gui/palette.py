"""The command search, which with nothing typed is also the sheet of shortcuts."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QHeaderView,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from cmig_studio.core.i18n import tr
from cmig_studio.gui.widgets.basics import column

_MOVES = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class CommandPalette(QDialog):
    def __init__(self, parent: QWidget, title: str, actions: Iterable[QAction]) -> None:
        super().__init__(parent)
        self._actions = list(actions)
        self._found: list[QAction] = []
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.search = QLineEdit(placeholderText=tr("Search the commands"))
        self.search.setAccessibleName(self.search.placeholderText())
        self.results = QTreeWidget(columnCount=2)
        self.results.setRootIsDecorated(False)
        self.results.setHeaderHidden(True)
        self.results.setAccessibleName(title)
        self.results.header().setStretchLastSection(False)
        self.results.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.results.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.search.textChanged.connect(self._find)
        self.search.returnPressed.connect(self._run)
        self.results.itemActivated.connect(self._run)
        self.setLayout(column(self.search, self.results, margins=(12, 12)))
        self.resize(520, 520)
        self._find("")
        self.show()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _MOVES and self.search.hasFocus():
            self.results.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _find(self, query: str) -> None:
        words = query.casefold().split()
        self._found = [
            each for each in self._actions if all(word in each.text().casefold() for word in words)
        ]
        self.results.clear()
        for action in self._found:
            keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            QTreeWidgetItem(self.results, [action.text().replace("&&", "&"), keys])
        self.results.setCurrentIndex(self.results.model().index(0, 0))

    def _run(self) -> None:
        if self._found:
            action = self._found[self.results.currentIndex().row()]
            self.close()
            action.trigger()
