"""What leaves a project: decks, contact sheets, tables, pictures and backups."""

import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from cmig_studio.core.paths import cache_dir
from cmig_studio.core.picture import Picture
from cmig_studio.core.project import new_id
from cmig_studio.core.task import Task
from cmig_studio.export.copies import copy_of
from cmig_studio.export.item import Item
from cmig_studio.export.names import picture_stem, write_new

if TYPE_CHECKING:
    from cmig_studio.studio.studio import Studio

OUTBOX_SECONDS = 24 * 3600


class Delivery:
    def __init__(self, studio: "Studio") -> None:
        self._studio, self._document = studio, studio.document

    def hand_over(self, pictures: Iterable[Picture], task: Task | None = None) -> list[Path]:
        """Client copies for a drag or the clipboard, which last a day in the cache."""
        outbox = cache_dir() / "outbox"
        for old in outbox.glob("*"):
            with suppress(OSError):
                if old.stat().st_mtime < time.time() - OUTBOX_SECONDS:
                    shutil.rmtree(old)
        folder, files = outbox / new_id(), []
        for picture in pictures:
            item = Item(picture, self._document.reasoning_of(picture), self._document.image(picture))
            data, suffix = copy_of(item, "client")
            files.append(write_new(folder, picture_stem(item), suffix, data))
        return files
