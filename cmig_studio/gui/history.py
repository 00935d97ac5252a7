"""The versions of the current metaphor, and what differs between two of them."""

from PySide6.QtCore import (
    QDateTime,
    QLocale,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    QSize,
    QStringListModel,
)
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QComboBox,
    QListView,
    QStackedLayout,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import Picture
from cmig_studio.core.project import Version
from cmig_studio.gui.session import Session
from cmig_studio.gui.theme import colour, strong
from cmig_studio.gui.widgets.basics import STRETCH, Button, Label, box, column, row
from cmig_studio.gui.widgets.differences import DifferencesText
from cmig_studio.gui.widgets.empty import Empty
from cmig_studio.gui.widgets.painting import paint_line, paint_picture, paint_plate, paint_ring
from cmig_studio.gui.widgets.text import TextBox
from cmig_studio.studio import history
from cmig_studio.studio.differences import between_reasonings

THUMB = 56
WORKING = ""


class _VersionPainter(QStyledItemDelegate):
    def __init__(self, view: "HistoryView") -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(100, THUMB + 16)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        view, whole = self._view, QRectF(option.rect)
        version = view.versions[index.row()]
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            paint_plate(painter, whole, colour("field"))
            paint_ring(painter, whole, "accent_text" if view.list.hasFocus() else "outline", 1)
        pictures = view.pictures.get(version.id, [])[-3:]
        for place, picture in enumerate(reversed(pictures), 1):
            if image := view.session.thumbnails.get(picture):
                paint_picture(
                    painter,
                    image,
                    QRectF(whole.right() - place * (THUMB + 4) - 4, whole.top() + 8, THUMB, THUMB),
                )
        words = QRectF(
            whole.left() + 12, whole.top() + 8, whole.width() - len(pictures) * (THUMB + 4) - 24, THUMB / 3
        )
        for line, text in enumerate((index.data(), *view.describe(version))):
            painter.setFont(option.font if line else strong(option.font))
            paint_line(painter, words.translated(0, line * words.height()), text, "muted" if line else "text")
        painter.restore()


class HistoryView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        # Newest first.
        self.versions: list[Version] = []
        self.pictures: dict[str | None, list[Picture]] = {}
        self._titles: dict[str, str] = {}
        self._model = QStringListModel(self)
        self.list = QListView(uniformItemSizes=True)
        self.list.setAccessibleName(tr("Versions"))
        self.list.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.list.setModel(self._model)
        self.list.setItemDelegate(_VersionPainter(self))
        self.pin = Button(tr("Keep the working reasoning as a version"), self._pin)
        self.name = TextBox(tr("Name this version"), tr("Name this version"), lines=(1, 1))
        self.go_back = Button(tr("Go back to this version"), self._go_back, "primary")
        self.against = QComboBox(minimumContentsLength=24)
        self.against.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.against.setAccessibleName(tr("What changed since"))
        self.differences = DifferencesText()
        self.empty = Empty()
        self.empty.say(
            tr("Each time you generate, the reasoning is kept here as a version."),
            tr("Back to the strategies"),
            lambda: session.set(view="strategies"),
        )

        side = box(column(self.list, self.pin, margins=(12, 12)), "panel")
        side.setFixedWidth(440)
        since = row(Label(tr("What changed since"), "muted"), self.against, STRETCH)
        detail = column(row(self.name, self.go_back), since, self.differences, gap=12, margins=(16, 16))
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self.empty)
        self._pages.addWidget(box(row(side, detail, gap=0)))
        self.setFocusProxy(self.list)

        self.list.selectionModel().currentChanged.connect(self._compare_with_parent)
        self.against.activated.connect(self._show_version)
        self.name.edited.connect(lambda name: history.name_version(session.document, self._version, name))
        session.thumbnails.ready.connect(self.list.viewport().update)
        session.watch(self, self._refresh, "version", "metaphor", "picture", "focus", "settings")

    @property
    def _version(self) -> Version:
        return self.versions[self.list.currentIndex().row()]

    def describe(self, version: Version) -> tuple[str, str]:
        """Where it came from, then when."""
        origin = (
            tr("from {version}").format(version=self._titles[version.parent])
            if version.parent in self._titles
            else ""
        )
        when = self.locale().toString(
            QDateTime.fromSecsSinceEpoch(int(version.created)), QLocale.FormatType.ShortFormat
        )
        current = tr("Current") if version.reasoning == self.session.reasoning else ""
        return " · ".join(filter(None, (current, origin))) or version.reasoning.text, when

    def _refresh(self) -> None:
        session, known = self.session, [version.id for version in self.versions]
        versions = session.document.versions(session.metaphor.id)
        self.versions, self._titles, self.pictures = versions[::-1], history.version_titles(versions), {}
        for picture in session.document.pictures(session.metaphor.id):
            self.pictures.setdefault(picture.version, []).append(picture)
        self._pages.setCurrentIndex(bool(versions))
        self.pin.setEnabled(all(version.reasoning != session.reasoning for version in versions))
        if known != [version.id for version in self.versions]:
            self._model.setStringList([self._titles[version.id] for version in self.versions])
            self.against.clear()
            self.against.addItem(tr("The working reasoning"), WORKING)
            for version in self.versions:
                self.against.addItem(self._titles[version.id], version.id)
            self.list.setCurrentIndex(self._model.index(0))
        for place, version in enumerate(self.versions):
            self._model.setData(self._model.index(place), self._titles[version.id])
            self.against.setItemText(place + 1, self._titles[version.id])
        self._show_version()

    def _compare_with_parent(self) -> None:
        if self.versions:
            self.against.setCurrentIndex(max(0, self.against.findData(self._version.parent)))
            self._show_version()

    def _show_version(self) -> None:
        if not self.versions:
            return
        session, version = self.session, self._version
        other = session.document.version(self.against.currentData())
        self.name.show_text(version.name)
        self.go_back.setEnabled(version.reasoning != session.reasoning)
        self.differences.show_differences(
            between_reasonings(other.reasoning if other else session.reasoning, version.reasoning)
        )
        self.list.viewport().update()

    def _pin(self) -> None:
        self.session.document.pin_version(self.session.metaphor.id)
        self.name.setFocus()

    def _go_back(self) -> None:
        history.go_back(self.session.document, self._version)
        self.session.set(view="strategies")
