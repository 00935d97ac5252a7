"""A daemon thread that makes images for the window, the most recent request first."""

import threading
from collections.abc import Callable, Hashable

from PySide6.QtCore import QObject, Qt, Signal

# Requests beyond these have scrolled out of sight; one that comes back into view is made again.
MAX_WAITING = 200


class Backlog(QObject):
    """A new request under a key replaces the one that waits there."""

    # The key, and what its work returned. It arrives on the window's thread.
    done = Signal(object, object)
    _finished = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting: dict[Hashable, Callable[[], object]] = {}
        self._changed = threading.Condition()
        self._working = False
        self._closed = False
        self._finished.connect(self.done, Qt.ConnectionType.QueuedConnection)

    def request(self, key: Hashable, work: Callable[[], object]) -> None:
        with self._changed:
            self._waiting.pop(key, None)
            self._waiting[key] = work
            if len(self._waiting) > MAX_WAITING:
                del self._waiting[next(iter(self._waiting))]
            if not self._working and not self._closed:
                self._working = True
                threading.Thread(target=self._work, name="cmig-backlog", daemon=True).start()

    def close(self) -> None:
        """Returns once no work is under way, so that none outlives Qt."""
        with self._changed:
            self._closed = True
            self._changed.wait_for(lambda: not self._working, timeout=2)

    def _work(self) -> None:
        while True:
            with self._changed:
                if self._closed or not self._waiting:
                    self._working = False
                    self._changed.notify_all()
                    return
                key, work = self._waiting.popitem()
            try:
                result = work()
            except Exception as error:
                # One bad picture must not stop the others; whoever asked decides what to show.
                result = error
            if not self._closed:
                self._finished.emit(key, result)
