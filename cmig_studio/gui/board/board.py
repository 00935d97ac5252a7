"""The three strategies side by side, and what stands under them."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from cmig_studio.core.strategy import STRATEGIES
from cmig_studio.gui.board.column import Column
from cmig_studio.gui.board.live import LiveSketches
from cmig_studio.gui.board.score_notice import ScoreNotice
from cmig_studio.gui.metcl.panel import MetclPanel
from cmig_studio.gui.session import Session
from cmig_studio.gui.theme import GRID
from cmig_studio.gui.widgets.basics import STRETCH, column, row

MARGIN = 12


class Board(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.live = LiveSketches(session, self)
        self.columns = {strategy: Column(session, self.live, strategy) for strategy in STRATEGIES}
        self.score_notice = ScoreNotice(session)
        self.metcl = MetclPanel(session)
        across = row()
        for each in self.columns.values():
            across.addWidget(each, 1)
        below = column(self.score_notice, self.metcl, margins=(4, 0))
        self._layout = column(across, below, STRETCH, margins=(MARGIN, MARGIN))
        self.setLayout(self._layout)

    def resizeEvent(self, event: QResizeEvent) -> None:
        # Columns that differed by a pixel in width would differ in height too.
        spare = (self.width() - 2 * MARGIN + GRID) % len(self.columns)
        self._layout.setContentsMargins(MARGIN, MARGIN, MARGIN + spare, MARGIN)
        self.live.fit(self.width() / len(self.columns) * self.devicePixelRatioF())
