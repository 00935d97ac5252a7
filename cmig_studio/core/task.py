"""The handle through which slow work reports progress and learns that it is cancelled."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cmig_studio.core.errors import Cancelled

Reporter = Callable[[float | None, str], None]


class Task:
    def __init__(self, reporter: Reporter | None = None) -> None:
        self._reporter = reporter
        self._cancelled = threading.Event()
        self._interrupts: list[Callable[[], object]] = []

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    def cancel(self) -> None:
        self._cancelled.set()
        for interrupt in tuple(self._interrupts):
            interrupt()

    def check(self) -> None:
        if self.cancelled:
            raise Cancelled

    def sleep(self, seconds: float) -> None:
        self._cancelled.wait(seconds)
        self.check()

    def report(self, fraction: float | None, message: str = "") -> None:
        """`fraction` is None while the end is not in sight."""
        if self._reporter:
            self._reporter(fraction, message)

    @contextmanager
    def interrupted_by(self, interrupt: Callable[[], object]) -> Iterator[None]:
        """Lets Cancel break a blocking call. `interrupt` runs on the cancelling thread, so keep it quick."""
        self._interrupts.append(interrupt)
        try:
            self.check()
            yield
        finally:
            self._interrupts.remove(interrupt)
