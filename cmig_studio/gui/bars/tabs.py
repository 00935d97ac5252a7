"""The project's name, its metaphors as tabs, and the choice of view."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QInputDialog, QSizePolicy, QTabBar, QWidget

from cmig_studio.core.i18n import tr
from cmig_studio.core.project import Metaphor
from cmig_studio.gui.session import Session
from cmig_studio.gui.widgets.basics import STRETCH, Button, as_tip, icon_button, literal, row, set_role
from cmig_studio.gui.widgets.choices import Segments

TITLE_LENGTH = 60


def metaphor_title(metaphor: Metaphor) -> str:
    reasoning = metaphor.reasoning
    return " ".join((reasoning.text or reasoning.target)[:TITLE_LENGTH].split()) or tr("New metaphor")


def new_metaphor(session: Session) -> None:
    session.open_metaphor(session.document.blank_metaphor().id)
    session.set(view="strategies")


def close_metaphor(session: Session, metaphor_id: str) -> None:
    session.document.change_metaphor(metaphor_id, tr("Close the metaphor"), trashed=True)


class TabsBar(QFrame):
    def __init__(self, session: Session, menus: QWidget, views: Mapping[str, str]) -> None:
        super().__init__()
        self._session = session
        self._ids: list[str] = []
        set_role(self, "chrome")
        self.title = Button("", self._rename, "name", tip=tr("Rename the project"))
        self.tabs = QTabBar()
        self.tabs.setAccessibleName(tr("Metaphors"))
        self.tabs.setExpanding(False)
        self.tabs.setElideMode(Qt.TextElideMode.ElideRight)
        self.tabs.currentChanged.connect(lambda index: session.open_metaphor(self._ids[index]))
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
        while self.tabs.count() > len(metaphors):
            self.tabs.removeTab(self.tabs.count() - 1)
        for index, metaphor in enumerate(metaphors):
            if index == self.tabs.count():
                self._append_tab(index)
            if self.tabs.tabText(index) != (title := literal(metaphor_title(metaphor))):
                self.tabs.setTabText(index, title)
                self.tabs.setTabToolTip(index, as_tip(metaphor.reasoning.text[:400]))
        self.tabs.setCurrentIndex(self._ids.index(current.id))
        self.tabs.blockSignals(False)

    def _append_tab(self, index: int) -> None:
        close = icon_button(
            "close-line",
            tr("Close the metaphor"),
            lambda: close_metaphor(self._session, self._ids[index]),
            "link",
        )
        close.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabs.setTabButton(self.tabs.addTab(""), QTabBar.ButtonPosition.RightSide, close)

    def _rename(self) -> None:
        document = self._session.document
        title, accepted = QInputDialog.getText(
            self, tr("Rename the project"), tr("Title"), text=document.project.title
        )
        if accepted:
            document.change_project(tr("Rename the project"), title=title.strip())
