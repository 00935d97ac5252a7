"""The three strategies side by side, and what stands under them."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from cmig_studio.core.strategy import STRATEGIES
from cmig_studio.gui.board.baseline import BaselineColumn, compare_button
from cmig_studio.gui.board.column import Column, PictureColumn
from cmig_studio.gui.board.live import LiveSketches
from cmig_studio.gui.board.score_notice import ScoreNotice
from cmig_studio.gui.board.tiles import selected_baseline, shown_baseline
from cmig_studio.gui.metcl.panel import MetclPanel
from cmig_studio.gui.session import Session
from cmig_studio.gui.theme import GRID
from cmig_studio.gui.widgets.basics import STRETCH, column, row
from cmig_studio.studio.baselines import BASELINES

MARGIN = 12


class Board(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.live = LiveSketches(session, self)
        self.columns = {strategy: Column(session, self.live, strategy) for strategy in STRATEGIES}
        self.score_notice = ScoreNotice(session)
        self.metcl = MetclPanel(session, self)
        self._session, self.compare = session, compare_button(session)
        self.baselines: dict[str, BaselineColumn] = {}
        self._count = len(self.columns)
        self._across = row()
        for each in self.columns.values():
            self._add(each)
        offers = row(self.score_notice, STRETCH, self.compare)
        offers.setStretch(0, 1)
        below = column(offers, self.metcl, margins=(4, 0))
        self._layout = column(self._across, below, STRETCH, margins=(MARGIN, MARGIN))
        self.setLayout(self._layout)
        session.watch(self, self._show_baseline, "focus", "picture", "metaphor")

    def chosen_column(self) -> str:
        """The strategy or baseline that a pasted picture belongs to."""
        shown = shown_baseline(self._session)
        if shown and (selected_baseline(self._session) or self.baselines[shown].stage.hasFocus()):
            return shown
        return self._session.strategy

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _add(self, added: PictureColumn) -> None:
        self._across.addWidget(added, 1)
        added.stage.stepped.connect(partial(self._step, added))

    def _step(self, start: PictureColumn, by: int) -> None:
        shown = [each for each in (*self.columns.values(), *self.baselines.values()) if each.isVisible()]
        shown[(shown.index(start) + by) % len(shown)].stage.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def _show_baseline(self) -> None:
        shown = shown_baseline(self._session)
        for name in BASELINES:
            if name == shown and name not in self.baselines:
                self.baselines[name] = BaselineColumn(self._session, self.live, name)
                self._add(self.baselines[name])
        for each, baseline in self.baselines.items():
            baseline.setVisible(each == shown)
        self.compare.setVisible(self._session.reasoning.figurative)
        if self._count != (count := len(self.columns) + bool(shown)):
            self._count = count
            self._fit()

    def _fit(self) -> None:
        # Columns that differed by a pixel in width would differ in height too.
        spare = (self.width() - 2 * MARGIN + GRID) % self._count
        self._layout.setContentsMargins(MARGIN, MARGIN, MARGIN + spare, MARGIN)
        self.live.fit(self.width() / self._count * self.devicePixelRatioF())
