"""The sketches that follow each edit, drawn off the window's thread and never stored."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from cmig_studio.core.strategy import STRATEGIES, Strategy
from cmig_studio.gui.session import Session

if TYPE_CHECKING:
    from cmig_studio.sketch.brief import SketchBrief

# Widths are rounded up to this, so that dragging the window's edge does not redraw at every pixel.
WIDTH_STEP = 128


class LiveSketches(QObject):
    drawn = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.images: dict[str, QImage] = {}
        self._asked: dict[Strategy, tuple[SketchBrief, int]] = {}
        self._width = 3 * WIDTH_STEP
        self._backlog = session.backlog()
        self._backlog.done.connect(self._arrived)
        session.watch(self, self._refresh, "metaphor", "project", "focus")

    def fit(self, pixels: float) -> None:
        self._width = (int(pixels) // WIDTH_STEP + 1) * WIDTH_STEP
        self._refresh()

    def _refresh(self) -> None:
        if not self._session.reasoning.figurative:
            return
        from cmig_studio.sketch.draw import to_image

        for strategy in reversed(STRATEGIES):
            wanted = self._session.sketch_brief(strategy), self._width
            if self._asked.get(strategy) != wanted:
                self._asked[strategy] = wanted
                self._backlog.request(strategy, partial(to_image, *wanted))

    def _arrived(self, strategy: str, result: QImage | Exception) -> None:
        if isinstance(result, QImage):
            self.images[strategy] = result
        else:
            self.images.pop(strategy, None)
        self.drawn.emit()
