"""Pictures at the size that the window shows them, decoded off its thread and cached."""

import hashlib
import io
from collections import OrderedDict
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from cmig_studio.core.errors import BadInput
from cmig_studio.core.files import write_atomically
from cmig_studio.core.paths import cache_dir
from cmig_studio.core.picture import Picture
from cmig_studio.gui.backlog import Backlog
from cmig_studio.studio.document import Document

TILE, STAGE, FULL = 384, 1280, 4096
MEMORY_BYTES = 160_000_000


class Thumbnails(QObject):
    # The picture's id.
    ready = Signal(str)

    def __init__(self, document: Document, backlog: Backlog) -> None:
        super().__init__(backlog)
        self._document = document
        self._images: OrderedDict[tuple[str, int], QImage] = OrderedDict()
        self._bytes = 0
        # Why a picture can't be shown, by its id.
        self.faults: dict[str, str] = {}
        self._backlog = backlog
        self._backlog.done.connect(self._arrived)

    def get(self, picture: Picture, size: int = TILE) -> QImage | None:
        """The image if it is at hand, else a smaller one or None, and `ready` follows."""
        key = picture.id, size
        if key in self._images:
            self._images.move_to_end(key)
            return self._images[key]
        if picture.id not in self.faults:
            self._backlog.request(key, partial(self._load, picture, size))
        return self._images.get((picture.id, STAGE)) or self._images.get((picture.id, TILE))

    def forget_fault(self, picture_id: str) -> None:
        self.faults.pop(picture_id, None)
        self.ready.emit(picture_id)

    def _load(self, picture: Picture, size: int) -> QImage:
        from cmig_studio.core import imaging

        source = self._document.image(picture)
        cached = _cache_file(source) if size == TILE and isinstance(source, Path) else None
        pixels = None
        if cached:
            with suppress(BadInput):
                pixels = imaging.decode(cached)
        if pixels is None:
            pixels = imaging.decode(source, size)
            if cached:
                file = io.BytesIO()
                pixels.save(file, "JPEG", quality=90, subsampling=0)
                with suppress(OSError):
                    write_atomically(cached, file.getvalue())
        data = pixels.tobytes("raw", "BGRX")
        return QImage(data, pixels.width, pixels.height, QImage.Format.Format_RGB32).copy()

    def _arrived(self, key: tuple[str, int], result: QImage | Exception) -> None:
        if isinstance(result, Exception):
            self.faults[key[0]] = str(result)
        elif key not in self._images:
            self._images[key] = result
            self._bytes += result.sizeInBytes()
            while self._bytes > MEMORY_BYTES and len(self._images) > 1:
                self._bytes -= self._images.popitem(last=False)[1].sizeInBytes()
        self.ready.emit(key[0])


def _cache_file(source: Path) -> Path | None:
    if not source.is_file():
        return None
    stat = source.stat()
    digest = hashlib.sha256(f"{source.name}:{stat.st_size}:{stat.st_mtime_ns}".encode()).hexdigest()
    return cache_dir() / "thumbnails" / f"{digest[:32]}.jpg"
