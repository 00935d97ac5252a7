"""The files of one project. Nothing here reads or writes outside its folder, or overwrites unseen work."""

import hashlib
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import msgspec
from filelock import FileLock, Timeout

from cmig_studio.core.errors import BadInput, StorageError
from cmig_studio.core.files import read_bytes, readable_json, write_atomically
from cmig_studio.core.i18n import tr
from cmig_studio.core.paths import cache_dir
from cmig_studio.core.project import Metaphor, Project, new_id
from cmig_studio.storage import layout
from cmig_studio.storage.layout import BACKUP_FOLDER, PROJECT_FILE, SET_ASIDE_FOLDER, Record

Decoded = TypeVar("Decoded")


def is_taken(place: Path) -> bool:
    return place.exists() and (not place.is_dir() or any(place.iterdir()))


@contextmanager
def reading(path: Path | None) -> Iterator[None]:
    """Words the ways in which a place can be out of reach: no permission, a loop of links, a bad name."""
    try:
        yield
    except (OSError, RuntimeError, ValueError) as error:
        cause = str(getattr(error, "strerror", None) or error).rstrip(".")
        place = getattr(error, "filename", None) or path
        raise StorageError(tr("Can't read {path}: {cause}.").format(path=place, cause=cause)) from None


class ProjectFolder:
    def __init__(self, root: Path, notify: Callable[[str], None]) -> None:
        self.root = root.expanduser().resolve()
        self.notify = notify
        # What each file held when it was last read or written here, to notice a change from outside.
        self._seen: dict[str, int] = {}
        digest = hashlib.sha256(bytes(self.root)).hexdigest()[:24]
        self._lock = FileLock(cache_dir() / "locks" / digest, thread_local=False)

    @property
    def holds_project(self) -> bool:
        heads = (self.root / PROJECT_FILE, self.root / BACKUP_FOLDER / PROJECT_FILE)
        metaphors = self.root.glob(f"{layout.FOLDERS[Metaphor]}/{'[0-9a-f]' * len(new_id())}.json")
        return any(head.exists() for head in heads) or any(metaphors)

    @property
    def has_room_for_project(self) -> bool:
        """A project can lie beside other files, but would take those in its own folders for its own."""
        places = (self.root / name for name in (*layout.FOLDERS.values(), BACKUP_FOLDER))
        return not any(map(is_taken, places))

    def lock(self) -> None:
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            message = tr("“{name}” is already open in another window or command. Close it there first.")
            raise StorageError(message.format(name=self.root.name)) from None

    def unlock(self) -> None:
        self._lock.release(force=True)

    def path(self, name: str) -> Path:
        """The place of one of the project's files, which no link may lead out of the folder."""
        path = self.root
        for part in name.split("/"):
            path /= part
            if path.is_symlink():
                message = tr("{name} is a link, which a project does not follow. Put the file itself there.")
                raise StorageError(message.format(name=path.relative_to(self.root)))
        return path

    def names_in(self, folder: str) -> list[str]:
        place = self.path(folder)
        return sorted(file.name for file in place.iterdir()) if place.is_dir() else []

    def read(self, name: str, schema: type[Decoded]) -> Decoded | None:
        """The file's record, or its last good copy. Anything short of the file itself is reported."""
        with suppress(BadInput, StorageError, msgspec.DecodeError, RecursionError):
            data = self._bytes(name)
            record = msgspec.json.decode(data, type=schema)
            self._seen[name] = hash(data)
            return record
        with suppress(BadInput, StorageError, msgspec.DecodeError, RecursionError):
            record = msgspec.json.decode(self._bytes(f"{BACKUP_FOLDER}/{name}"), type=schema)
            self.notify(tr("{name} is damaged or missing, so its last good copy is shown.").format(name=name))
            return record
        self.notify(tr("{name} is damaged and was left out. The rest is intact.").format(name=name))
        return None

    def write(self, record: Record) -> None:
        name = layout.record_name(record)
        stored = layout.ProjectFile(layout.FORMAT, record) if isinstance(record, Project) else record
        data = readable_json(stored)
        self._check_still_there()
        self._set_aside_if_changed(name)
        write_atomically(self.path(name), data)
        self._seen[name] = hash(data)
        write_atomically(self.path(f"{BACKUP_FOLDER}/{name}"), data)

    def write_image(self, name: str, data: bytes) -> None:
        self._check_still_there()
        write_atomically(self.path(name), data)

    def remove(self, name: str) -> None:
        self.path(f"{BACKUP_FOLDER}/{name}").unlink(missing_ok=True)
        self.path(name).unlink(missing_ok=True)

    @contextmanager
    def being_filled(self) -> Iterator[None]:
        """Locks a new or empty folder. After a failure it is free and empty again, for another try."""
        with reading(self.root):
            if is_taken(self.root):
                raise StorageError(tr("{path} already exists. Choose a new name.").format(path=self.root))
            self.lock()
        try:
            yield
        except BaseException as error:
            for name in (*layout.FOLDERS.values(), layout.ANNEX_FOLDER, BACKUP_FOLDER):
                shutil.rmtree(self.root / name, ignore_errors=True)
            with suppress(OSError):
                (self.root / PROJECT_FILE).unlink()
            self.unlock()
            if isinstance(error, OSError):
                raise StorageError(tr("Not saved: {cause}").format(cause=error.strerror)) from None
            raise

    def copy_images_to(self, other: "ProjectFolder", names: list[str]) -> None:
        for name in names:
            with suppress(StorageError):
                if self.path(name).is_file():
                    other.write_image(name, self.path(name).read_bytes())

    def _bytes(self, name: str) -> bytes:
        path = self.path(name)
        # Opening a pipe or a device would never return.
        return read_bytes(path, layout.MAX_RECORD_BYTES) if path.is_file() else b""

    def _check_still_there(self) -> None:
        if self._seen and not self.root.is_dir():
            raise StorageError(tr("The project's folder was moved or deleted. Put it back, or use Save As."))

    def _set_aside_if_changed(self, name: str) -> None:
        path = self.path(name)
        with suppress(BadInput):
            if not path.exists() or hash(self._bytes(name)) == self._seen.get(name):
                return
        kept = f"{SET_ASIDE_FOLDER}/{new_id()}-{path.name}"
        self.path(SET_ASIDE_FOLDER).mkdir(exist_ok=True)
        # Moved, not copied: that needs no room on the disk, and no leave to read the file.
        path.rename(self.path(kept))
        message = tr("{name} was changed outside the studio. That copy is kept as {kept}.")
        self.notify(message.format(name=name, kept=kept))
