"""Writes changed records in the background, and holds on to what it could not write."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cmig_studio.core.errors import StorageError
from cmig_studio.core.i18n import tr
from cmig_studio.storage.folder import ProjectFolder
from cmig_studio.storage.layout import Record

GATHER_SECONDS = 0.25
RETRY_SECONDS = 2.0

# A record to write, an image's bytes, or None to remove the file.
Content = Record | bytes | None


class Saver:
    def __init__(self, folder: ProjectFolder, changed: Callable[[], None]) -> None:
        self.folder = folder
        self.failure = ""
        self._changed = changed
        self._waiting: dict[str, Content] = {}
        self._state = threading.Lock()
        self._writing = threading.RLock()
        self._timer: threading.Timer | None = None
        self._closed = False

    @property
    def is_saved(self) -> bool:
        return not self._waiting

    def put(self, name: str, content: Content) -> None:
        """Files are written in the order in which they were first put."""
        with self._state:
            self._waiting[name] = content
            self._schedule(GATHER_SECONDS)

    def unwritten_image(self, name: str) -> bytes | None:
        content = self._waiting.get(name)
        return content if isinstance(content, bytes) else None

    def flush(self) -> bool:
        """Writes all that waits, on this thread. On failure it says why in `failure`, and tries again."""
        with self._writing:
            with self._state:
                self._cancel_timer()
                batch = list(self._waiting.items())
            self.failure = self._write_all(batch)
            if self.failure:
                with self._state:
                    self._schedule(RETRY_SECONDS)
            saved = not self.failure
        self._changed()
        return saved

    @contextmanager
    def paused(self) -> Iterator[None]:
        with self._writing:
            yield

    def close(self) -> None:
        with self._writing, self._state:
            self._closed = True
            self._cancel_timer()

    def _write_all(self, batch: list[tuple[str, Content]]) -> str:
        """Returns the first failure. A record that can't be written does not hold back a picture."""
        failure = ""
        for name, content in batch:
            # A paid job's ticket goes only once all that it brought is safe.
            if failure and content is None:
                continue
            try:
                self._write(name, content)
            except (OSError, StorageError) as error:
                cause = error.strerror if isinstance(error, OSError) else None
                failure = failure or tr("Not saved: {cause}").format(cause=cause or error)
                # An image's record follows it, and must not be there without it.
                if isinstance(content, bytes):
                    break
        return failure

    def _write(self, name: str, content: Content) -> None:
        if content is None:
            self.folder.remove(name)
        elif isinstance(content, bytes):
            self.folder.write_image(name, content)
        else:
            self.folder.write(content)
        with self._state:
            if self._waiting[name] is content:
                del self._waiting[name]

    def _schedule(self, seconds: float) -> None:
        if self._timer is None and not self._closed:
            self._timer = threading.Timer(seconds, self.flush)
            self._timer.daemon = True
            self._timer.start()

    def _cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None
