"""The Reasoners and Generators pages: a list, and the form of the one that is selected."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QListWidget, QMenu, QSizePolicy, QWidget

from cmig_studio.core.i18n import tr
from cmig_studio.gui.icons import icon
from cmig_studio.gui.session import Session
from cmig_studio.gui.settings.form import ConnectionForm
from cmig_studio.gui.widgets.basics import add_item, box, column, menu_button, row, scrolling
from cmig_studio.services.presets import presets
from cmig_studio.studio import connections
from cmig_studio.studio.connections import Connection, ReasonerConnection

LIST_WIDTH = 216
ROW_HEIGHT = 32


class _ConnectionsPage(QWidget):
    def __init__(self, session: Session, name: str, show_models: Callable[[], object]) -> None:
        super().__init__()
        self._session, self._show_models = session, show_models
        self._listed: Sequence[Connection] = ()
        self.form: ConnectionForm | None = None
        self.list = QListWidget()
        self.list.setAccessibleName(name)
        self.list.setIconSize(QSize(16, 16))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._side = column(self.list, margins=(12, 16))
        side = box(self._side)
        side.setFixedWidth(LIST_WIDTH)
        rule = box(column(), "rule")
        rule.setFixedWidth(1)
        self._area = scrolling(QWidget())
        self.setLayout(row(side, rule, self._area, gap=0))
        self.list.currentRowChanged.connect(self._open)
        session.watch(self, self._refresh, "settings")

    def select(self, name: str) -> None:
        self.list.setCurrentRow([each.name for each in self._listed].index(name))

    def _connections(self) -> Sequence[Connection]:
        raise NotImplementedError

    def _use(self, connection: Connection) -> None:
        connection.use()

    def _buttons(self, connection: Connection) -> dict[str, Callable[[], object]]:
        return {tr("Choose or download the model"): self._show_models} if connection.name == "local" else {}

    def _refresh(self) -> None:
        names, self._listed = [each.name for each in self._listed], self._connections()
        if names != [each.name for each in self._listed]:
            with QSignalBlocker(self.list):
                self.list.clear()
                self.list.addItems([each.title for each in self._listed])
            shown = self.form and self.form.connection.name
            self.select(min(self._listed, key=lambda each: (each.name != shown, not each.in_use)).name)
        for index, each in enumerate(self._listed):
            item = self.list.item(index)
            item.setSizeHint(QSize(0, ROW_HEIGHT))
            item.setIcon(
                icon("checkbox-circle-fill", "accent_text")
                if each.in_use
                else icon("checkbox-blank-circle-line", "outline")
            )
            item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, tr("In use") if each.in_use else "")

    def _open(self, index: int) -> None:
        connection = self._listed[index]
        if self.form and self.form.connection.name == connection.name:
            return
        # The area would delete the old form at once, perhaps under the click that led here.
        old = self._area.takeWidget()
        old.deleteLater()
        use = partial(self._use, connection)
        self.form = ConnectionForm(self._session, connection, use, self._buttons(connection))
        self._area.setWidget(self.form)
        self.form.setAutoFillBackground(False)


class ReasonersPage(_ConnectionsPage):
    def __init__(self, session: Session, show_models: Callable[[], object]) -> None:
        super().__init__(session, tr("Reasoners"), show_models)
        self.add = menu_button(tr("Add a service"), self._list_presets)
        self.add.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._side.addWidget(self.add)

    def _connections(self) -> Sequence[Connection]:
        return connections.reasoners(self._session.studio)

    def _buttons(self, connection: Connection) -> dict[str, Callable[[], object]]:
        if isinstance(connection, ReasonerConnection) and connection.can_remove:
            return {tr("Remove"): partial(self._remove, connection)}
        return super()._buttons(connection)

    def _list_presets(self, menu: QMenu) -> None:
        for name, preset in presets().items():
            if name != "openai":
                add_item(menu, preset.title, partial(self._add, name))

    def _add(self, preset: str) -> None:
        added = connections.add_reasoner(self._session.studio, preset)
        self._refresh()
        self.select(added.name)

    def _remove(self, connection: ReasonerConnection) -> None:
        # Leaving the form applies what was typed there, which would bring the service back.
        self.select("builtin")
        connection.remove()


class GeneratorsPage(_ConnectionsPage):
    def __init__(self, session: Session, show_models: Callable[[], object]) -> None:
        super().__init__(session, tr("Generators"), show_models)

    def _connections(self) -> Sequence[Connection]:
        return connections.generators(self._session.studio)

    def _use(self, connection: Connection) -> None:
        connection.use()
        self._session.set(order=replace(self._session.order, generators=()), by_hand=False)
