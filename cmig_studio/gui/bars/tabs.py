"""The project's name, its metaphors as tabs, and the choice of view."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QInputDialog, QSizePolicy, QTabBar, QWidget

from cmig_studio.core.i18n import tr
from cmig_studio.core.project import Metaphor
from cmig_studio.gui.session import Session
from cmig_studio.gui.widgets.basics import STRETCH, Button, as_tip, icon_button, literal, row, set_role
from cmig_studio.gui.widgets.choices import Segments

TITLE_LENGTH = 60
NARROWEST_TAB, WIDEST_TAB = 112, 280
TAB_PADDING = 28
CLOSE_SIDE = 18
_RIGHT = QTabBar.ButtonPosition.RightSide


def metaphor_title(metaphor: Metaphor) -> str:
    reasoning = metaphor.reasoning
    return " ".join((reasoning.text or reasoning.target)[:TITLE_LENGTH].split()) or tr("New metaphor")


def new_metaphor(session: Session) -> None:
    session.open_metaphor(session.document.blank_metaphor().id)
    session.set(view="strategies")


def close_metaphor(session: Session, metaphor_id: str) -> None:
    session.document.change_metaphor(metaphor_id, tr("Close the metaphor"), trashed=True)


def step_through_metaphors(session: Session, by: int) -> None:
    current = session.metaphor.id
    ids = [metaphor.id for metaphor in session.document.metaphors()]
    session.open_metaphor(ids[(ids.index(current) + by) % len(ids)])


class _Tabs(QTabBar):
    """A tab is as wide with the close button as without, so that none moves under the pointer."""

    def tabSizeHint(self, index: int) -> QSize:
        width = self.fontMetrics().horizontalAdvance(self.tabText(index)) + TAB_PADDING + CLOSE_SIDE
        return QSize(min(width, WIDEST_TAB), super().tabSizeHint(index).height())

    def minimumTabSizeHint(self, index: int) -> QSize:
        size = self.tabSizeHint(index)
        return QSize(min(size.width(), NARROWEST_TAB), size.height())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        index = self.tabAt(event.position().toPoint())
        if event.button() == Qt.MouseButton.MiddleButton and index >= 0:
            self.tabCloseRequested.emit(index)
        else:
            super().mouseReleaseEvent(event)


class TabsBar(QFrame):
    def __init__(self, session: Session, menus: QWidget, views: Mapping[str, str]) -> None:
        super().__init__()
        self._session = session
        self._ids: list[str] = []
        set_role(self, "chrome")
        self.title = Button("", self._rename, "name", tip=tr("Rename the project"))
        self.tabs = _Tabs()
        set_role(self.tabs, "metaphors")
        self.tabs.setAccessibleName(tr("Metaphors"))
        self.tabs.setExpanding(False)
        self.tabs.setElideMode(Qt.TextElideMode.ElideRight)
        self.tabs.currentChanged.connect(lambda index: session.open_metaphor(self._ids[index]))
        self.tabs.tabCloseRequested.connect(lambda index: close_metaphor(session, self._ids[index]))
        self.close_tab = icon_button(
            "close-line",
            tr("Close the metaphor"),
            lambda: close_metaphor(session, session.metaphor.id),
            "link",
        )
        self.close_tab.setFixedSize(CLOSE_SIDE, CLOSE_SIDE)
        self.close_tab.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.add = icon_button("add-line", tr("New metaphor"), partial(new_metaphor, session))
        self.views = Segments(tr("View"), views)
        self.views.chosen.connect(lambda view: session.set(view=view))
        menus.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        layout = row(menus, self.title, self.tabs, self.add, STRETCH, self.views, 8, margins=(8, 0))
        layout.setAlignment(menus, Qt.AlignmentFlag.AlignVCenter)
        layout.setAlignment(self.tabs, Qt.AlignmentFlag.AlignBottom)
        self.setLayout(layout)
        self.setFixedHeight(42)
        session.watch(self, self._refresh, "project", "metaphor", "focus")

    def _refresh(self) -> None:
        session, current = self._session, self._session.metaphor
        self.title.set_text(session.document.project.title or tr("Untitled project"), 200)
        self.views.show_choice(session.view)
        metaphors = session.document.metaphors()
        self.tabs.blockSignals(True)
        self._ids = [metaphor.id for metaphor in metaphors]
        place = self._ids.index(current.id)
        # Before any tab is removed, which would delete its button.
        for index in range(self.tabs.count()):
            if index != place and self.tabs.tabButton(index, _RIGHT):
                self.tabs.setTabButton(index, _RIGHT, None)
        while self.tabs.count() > len(metaphors):
            self.tabs.removeTab(self.tabs.count() - 1)
        for index, metaphor in enumerate(metaphors):
            if index == self.tabs.count():
                self.tabs.addTab("")
            if self.tabs.tabText(index) != (title := literal(metaphor_title(metaphor))):
                self.tabs.setTabText(index, title)
                self.tabs.setTabToolTip(index, as_tip(metaphor.reasoning.text[:400]))
        self.tabs.setCurrentIndex(place)
        if self.tabs.tabButton(place, _RIGHT) is None:
            self.tabs.setTabButton(place, _RIGHT, self.close_tab)
        self.tabs.blockSignals(False)

    def _rename(self) -> None:
        document = self._session.document
        title, accepted = QInputDialog.getText(
            self, tr("Rename the project"), tr("Title"), text=document.project.title
        )
        if accepted:
            document.change_project(tr("Rename the project"), title=title.strip())
