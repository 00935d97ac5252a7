"""The main view: the steps on the left, the three strategies on the right."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QStackedWidget

from cmig_studio.gui import transfer
from cmig_studio.gui.board.board import Board
from cmig_studio.gui.session import Session
from cmig_studio.gui.steps.panel import StepsPanel
from cmig_studio.gui.welcome import Welcome
from cmig_studio.gui.widgets.basics import box, column, scrolling
from cmig_studio.gui.widgets.side import SidePanel

PANEL_WIDTH = 368


class StrategiesView(QSplitter):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.steps = StepsPanel(session)
        self.welcome = Welcome(session)
        self.board = Board(session)
        self._pages = QStackedWidget()
        self._pages.addWidget(scrolling(self.welcome))
        self._pages.addWidget(scrolling(self.board))
        self._side = SidePanel(PANEL_WIDTH - 32)
        self._side.hold(self.steps)
        # The window puts its notices here, so that they never push the steps about.
        self.notice_place = column(gap=0)
        self.addWidget(self._side)
        self.addWidget(box(column(self.notice_place, self._pages, gap=0)))
        self.setChildrenCollapsible(False)
        self.setHandleWidth(2)
        self.setStretchFactor(1, 1)
        self.setSizes([PANEL_WIDTH, 1000])
        transfer.accept_drops(self, session, lambda: "")
        session.watch(self, self._refresh, "metaphor", "focus", "picture")

    def focus_picture(self) -> None:
        """Leaves any text field, so that the single keys rate and flag."""
        if self.board.isVisible():
            self.board.columns[self._session.strategy].stage.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def _refresh(self) -> None:
        reasoning = self._session.reasoning
        has_pictures = bool(self._session.document.pictures(self._session.metaphor.id))
        self._pages.setCurrentIndex(reasoning.figurative or has_pictures)
        self._side.setVisible(bool(reasoning.text or reasoning.domains or has_pictures))
        # The focus must not point at one picture while the keys rate another.
        if any(each.stage.hasFocus() for each in self.board.columns.values()):
            self.focus_picture()
