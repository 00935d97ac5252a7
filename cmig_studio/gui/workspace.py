"""Everything that the window shows of one project."""

from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QMenuBar, QStackedWidget, QWidget

from cmig_studio.core.i18n import tr
from cmig_studio.gui.bars.sentence import SentenceBar
from cmig_studio.gui.bars.status import StatusBar
from cmig_studio.gui.bars.tabs import TabsBar
from cmig_studio.gui.notices import Notices
from cmig_studio.gui.session import Session
from cmig_studio.gui.strategies import StrategiesView
from cmig_studio.gui.widgets.basics import box, column
from cmig_studio.gui.widgets.tab_order import move_focus


class View(NamedTuple):
    title: str
    # The module under `gui` and the class, which takes the session. It is imported when first shown.
    module: str
    widget: str


VIEWS = {
    "ideas": View(tr("Ideas"), "ideas", "IdeasView"),
    "strategies": View(tr("Strategies"), "strategies", "StrategiesView"),
    "history": View(tr("History"), "history", "HistoryView"),
    "gallery": View(tr("Gallery"), "gallery.view", "GalleryView"),
    "compare": View(tr("Compare"), "compare.view", "CompareView"),
}


class Workspace(QWidget):
    def __init__(self, session: Session, save_as: Callable[[], object]) -> None:
        super().__init__()
        self._session = session
        self._metaphor_id = ""
        # Before the panels, so that they redraw into a view that is already on show.
        session.watch(self, self._refresh, "focus", now=False)
        self.menus = QMenuBar()
        self.tabs = TabsBar(session, self.menus, {name: view.title for name, view in VIEWS.items()})
        self.sentence = SentenceBar(session)
        self.strategies = StrategiesView(session)
        self.status = StatusBar(session)
        self._views = session.views
        self._views["strategies"] = self.strategies
        self._stack = QStackedWidget()
        self._stack.addWidget(self.strategies)
        self._notice_place = column(gap=0)
        rule = box(column(), "rule")
        rule.setFixedHeight(1)
        self.setLayout(
            column(self.tabs, self.sentence, rule, self._notice_place, self._stack, self.status, gap=0)
        )
        self.notices = Notices(session, save_as, self)
        self._refresh()

    def view(self, name: str) -> QWidget:
        if name not in self._views:
            _, module, widget = VIEWS[name]
            self._views[name] = getattr(import_module(f"{__package__}.{module}"), widget)(self._session)
            self._stack.addWidget(self._views[name])
        return self._views[name]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self._session.view == "strategies":
            self.strategies.focus_picture()
        else:
            self.view(self._session.view).setFocus()

    def focusNextPrevChild(self, forward: bool) -> bool:
        return move_focus(self, forward) or super().focusNextPrevChild(forward)

    def _refresh(self) -> None:
        session = self._session
        view, main = self.view(session.view), session.view == "strategies"
        place = self.strategies.notice_place if main else self._notice_place
        if place.indexOf(self.notices) < 0:
            place.addWidget(self.notices)
        self.sentence.setVisible(main)
        if self._stack.currentWidget() is not view:
            self._stack.setCurrentWidget(view)
            view.setFocus()
        if session.metaphor.id != self._metaphor_id:
            self._metaphor_id = session.metaphor.id
            if main and not session.reasoning.text:
                self.sentence.text.setFocus()
