"""Keeps Python's garbage collector on the window's thread.

Left to itself it runs on whichever thread allocates next, and a widget destroyed on a worker can hang Qt.
"""

import gc

from PySide6.QtCore import QObject, QTimer

INTERVAL_MILLISECONDS = 500


class Collector(QTimer):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=INTERVAL_MILLISECONDS)
        self.timeout.connect(self._collect)
        gc.disable()
        self.start()

    def finish(self) -> None:
        self.stop()
        gc.collect()
        gc.enable()

    def _collect(self) -> None:
        counts = zip(gc.get_count(), gc.get_threshold(), strict=True)
        if due := [generation for generation, (count, threshold) in enumerate(counts) if count > threshold]:
            gc.collect(due[-1])
