"""Swaps the pictogram that the sketches use for either domain."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from cmig_studio.core.i18n import tr
from cmig_studio.gui.session import Session
from cmig_studio.gui.theme import colour
from cmig_studio.gui.widgets.basics import STRETCH, Button, Label, column, row
from cmig_studio.gui.widgets.popover import Popover
from cmig_studio.sketch.pictograms import is_pictogram, pictogram_for, pictogram_path, search_pictograms
from cmig_studio.studio import edits

RESULTS = 42
SIDE = 32


def pictogram_icon(pictogram: str) -> QIcon:
    if not is_pictogram(pictogram):
        return QIcon()
    pixmap = QPixmap(3 * SIDE, 3 * SIDE)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(pixmap.width(), pixmap.height())
        painter.fillPath(pictogram_path(pictogram), colour("text"))
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon


class PictogramPicker(Popover):
    def __init__(self, anchor: QWidget, session: Session, domain: str) -> None:
        super().__init__(anchor)
        self._session, self._domain = session, domain
        self.search = QLineEdit(domain, placeholderText=tr("Search the pictograms"))
        self.search.setAccessibleName(self.search.placeholderText())
        self.results = QListWidget()
        self.results.setAccessibleName(tr("Pictograms"))
        self.results.setViewMode(QListWidget.ViewMode.IconMode)
        self.results.setMovement(QListWidget.Movement.Static)
        self.results.setIconSize(QSize(SIDE, SIDE))
        self.results.setGridSize(QSize(SIDE + 20, SIDE + 20))
        self.results.setFixedSize(6 * (SIDE + 20) + 16, 4 * (SIDE + 20))
        self.results.currentItemChanged.connect(self._try_on)
        self.results.itemActivated.connect(self.close)
        self.nothing = Label(role="hint")
        self.search.textChanged.connect(self._find)
        reset = Button(tr("Use the default"), lambda: self._choose(""), "link")
        self._find(domain)
        self.open(column(self.search, self.results, row(self.nothing, STRETCH, reset), margins=(12, 12)))
        self.search.selectAll()

    def _find(self, query: str) -> None:
        self.results.clear()
        for pictogram in search_pictograms(query, RESULTS):
            item = QListWidgetItem(pictogram_icon(pictogram), "", self.results)
            item.setToolTip(pictogram)
            item.setSizeHint(QSize(SIDE + 16, SIDE + 16))
            item.setData(Qt.ItemDataRole.AccessibleTextRole, pictogram)
        self.nothing.setText("" if self.results.count() else tr("None found. Try a plainer word."))

    def _try_on(self, item: QListWidgetItem | None) -> None:
        if item:
            self._choose(item.toolTip())

    def _choose(self, pictogram: str) -> None:
        self._session.edit(edits.set_pictogram(self._domain, pictogram))


class PictogramButtons(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.target = Button("", lambda: PictogramPicker(self.target, session, session.reasoning.target))
        self.source = Button("", lambda: PictogramPicker(self.source, session, session.reasoning.source))
        self.setLayout(row(self.target, self.source, STRETCH))
        session.watch(self, self._refresh, "metaphor", "focus", "settings")

    def _refresh(self) -> None:
        reasoning = self._session.reasoning
        for button, domain in ((self.target, reasoning.target), (self.source, reasoning.source)):
            button.setVisible(bool(domain))
            button.set_text(domain, 100)
            button.setIconSize(QSize(24, 24))
            button.setIcon(pictogram_icon(reasoning.pictograms.get(domain) or pictogram_for(domain)))
