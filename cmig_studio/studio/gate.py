"""Holds a generator to its limit of pictures at once."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from cmig_studio.core.task import Task


class Gate:
    """First come, first served, so that every column gets its first picture before any gets its second."""

    def __init__(self, places: int) -> None:
        self._places = places
        self._line: list[threading.Event] = []
        self._lock = threading.Lock()

    @contextmanager
    def turn(self, task: Task) -> Iterator[None]:
        called = threading.Event()
        with self._lock:
            self._line.append(called)
            self._call()
        try:
            with task.interrupted_by(called.set):
                called.wait()
            task.check()
            yield
        finally:
            with self._lock:
                self._line.remove(called)
                self._call()

    def _call(self) -> None:
        for called in self._line[: self._places]:
            called.set()
