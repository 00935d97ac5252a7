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
        gc.freeze()
        self.start()

    def finish(self) -> None:
        self.stop()
        self.sweep()
        gc.enable()

    def sweep(self) -> None:
        """Looks at everything, as is worth it once a project has been closed."""
        gc.unfreeze()
        gc.collect()

    def _collect(self) -> None:
        counts = zip(gc.get_count(), gc.get_threshold(), strict=True)
        if due := [generation for generation, (count, threshold) in enumerate(counts) if count > threshold]:
            gc.collect(due[-1])
            if due[-1]:
                # What has lasted this long is mostly the project and the lexicon. Looking through
                # thousands of records again at each full collection would stall the window.
                gc.freeze()
