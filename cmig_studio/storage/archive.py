"""A whole project as one zip. Unpacking writes only a project's own files, inside one new folder."""

import re
import shutil
import struct
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import TYPE_CHECKING

from cmig_studio.core.errors import BadInput, StorageError
from cmig_studio.core.files import readable_json
from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import Picture
from cmig_studio.core.project import Metaphor, Project, Version, new_id
from cmig_studio.core.task import Task
from cmig_studio.storage import layout
from cmig_studio.storage.folder import is_taken

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

MAX_FILES = 200_000
MAX_BYTES = 100_000_000_000
# Pictures hardly shrink, and records do by about five times, so more than this is a bomb.
MAX_SWELLING, SWELLING_ALLOWED_BYTES = 100, 200_000_000
README = "README.txt"

_TAIL_BYTES = 70_000
_ZIP64_END = re.compile(rb"PK\x06\x06.{28}(.{8}).{16}PK\x06\x07", re.DOTALL)

# Not `pending/`: a job's claim names a server, and belongs to the key on this computer.
_MEMBER = re.compile(
    rf"{re.escape(layout.PROJECT_FILE)}|{layout.ANNEX_FOLDER}/{layout.ANNEX_NAME}"
    r"|(metaphors|versions|images)/(?!(?:con|prn|aux|nul|com\d|lpt\d)\.)[0-9a-z]{1,40}\.(json|png|jpg|webp|tif|avif|heic)"
)


def is_archive(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def pack(
    path: Path,
    records: Sequence[Project | Metaphor | Version | Picture],
    image: Callable[[Picture], bytes | None],
    annex: dict[str, bytes],
    task: Task,
) -> None:
    """`image` gives a picture's bytes, or None for one whose file is lost."""
    from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

    warning = tr(
        "This is a backup of a CMIG Studio project. It holds private notes, rejected pictures and the trash, "
        "so it is not for a client. Open it with File > Open, or with: cmig-studio unpack FILE"
    )
    with _scratch_beside(path) as scratch:
        with ZipFile(scratch, "x", ZIP_DEFLATED) as archive:
            archive.comment = warning.encode()
            archive.writestr(README, f"{warning}\n")
            for name, file in annex.items():
                archive.writestr(name, file)
            for index, record in enumerate(records):
                task.check()
                task.report(index / len(records))
                if isinstance(record, Picture) and (data := image(record)):
                    archive.writestr(layout.image_name(record), data, ZIP_STORED)
                stored = layout.ProjectFile(layout.FORMAT, record) if isinstance(record, Project) else record
                archive.writestr(layout.record_name(record), readable_json(stored))
        scratch.replace(path)


def unpack(path: Path, folder: Path, task: Task) -> list[str]:
    """Makes `folder`, whole or not at all. Returns a message for each damaged file, which is left out."""
    if is_taken(folder):
        raise StorageError(tr("{path} already exists. Choose a new name.").format(path=folder))
    damaged = []
    with _opened(path) as archive, _scratch_beside(folder) as scratch:
        members = _members(archive, path)
        if sum(member.file_size for member in members.values()) > shutil.disk_usage(scratch.parent).free:
            raise StorageError(
                tr("There is not enough room on the disk to unpack {name}.").format(name=path.name)
            )
        for index, (name, member) in enumerate(members.items()):
            task.check()
            task.report(index / len(members))
            if not _extract(archive, member, scratch / name):
                damaged.append(name)
        if layout.PROJECT_FILE in damaged:
            raise _damaged(path)
        if folder.exists():
            folder.rmdir()
        scratch.rename(folder)
    message = tr("{name} is damaged and was left out. The rest is intact.")
    return [message.format(name=name) for name in damaged]


def _damaged(path: Path) -> BadInput:
    return BadInput(
        tr("{name} is damaged, locked, or not a zip file. Ask for it again.").format(name=path.name)
    )


def _opened(path: Path) -> "ZipFile":
    from zipfile import BadZipFile, ZipFile

    try:
        _check_count(_declared_count(path), path)
        return ZipFile(path)
    except OSError as error:
        raise BadInput(tr("Can't read {path}: {cause}.").format(path=path, cause=error.strerror)) from None
    except (BadZipFile, ValueError, NotImplementedError):
        raise _damaged(path) from None


def _declared_count(path: Path) -> int:
    """From the end record that a zip of over 65,535 files has. Listing millions would take minutes."""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _TAIL_BYTES))
        found = _ZIP64_END.search(file.read())
    return struct.unpack("<Q", found[1])[0] if found else 0


def _check_count(count: int, path: Path) -> None:
    if count > MAX_FILES:
        message = tr("{name} holds more than the limit of {limit:,} files.")
        raise BadInput(message.format(name=path.name, limit=MAX_FILES))


def _members(archive: "ZipFile", path: Path) -> dict[str, "ZipInfo"]:
    """By their names in a project, which may lie in a folder of the zip, as Finder and Explorer make it."""
    from cmig_studio.core.imaging import MAX_PICTURE_BYTES

    _check_count(len(archive.filelist), path)
    named = {member.filename.replace("\\", "/"): member for member in archive.filelist}
    if any(PureWindowsPath(name).anchor or ".." in name.split("/") for name in named):
        raise BadInput(tr("{name} has files that would land outside its folder.").format(name=path.name))
    heads = [name for name in named if PurePosixPath(name).name == layout.PROJECT_FILE]
    if not heads:
        raise BadInput(tr("{path} is not a CMIG Studio project.").format(path=path))
    root = min(heads, key=len).removesuffix(layout.PROJECT_FILE)
    members = {
        name.removeprefix(root): member
        for name, member in named.items()
        if name.startswith(root) and _MEMBER.fullmatch(name, len(root))
    }
    total = sum(member.file_size for member in members.values())
    if total > min(MAX_BYTES, SWELLING_ALLOWED_BYTES + MAX_SWELLING * path.stat().st_size) or any(
        member.file_size
        > (layout.MAX_RECORD_BYTES if name.endswith((".json", ".cmig")) else MAX_PICTURE_BYTES)
        for name, member in members.items()
    ):
        raise BadInput(tr("{name} would unpack to more than the limit for a project.").format(name=path.name))
    return members


def _extract(archive: "ZipFile", member: "ZipInfo", target: Path) -> bool:
    """Always as a plain file, never a link, and no longer than the zip declared."""
    from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile

    # Python can't bound the memory that the other methods take.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        return False
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        with archive.open(member) as packed, target.open("wb") as file:
            shutil.copyfileobj(packed, file)
    except (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        target.unlink(missing_ok=True)
        return False
    return True


@contextmanager
def _scratch_beside(path: Path) -> Iterator[Path]:
    """A name for work in progress, of which nothing is left after a failure."""
    scratch = path.parent / f".{new_id()}.tmp"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
        finally:
            shutil.rmtree(scratch) if scratch.is_dir() else scratch.unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(tr("Can't write {path}: {cause}.").format(path=path, cause=error.strerror)) from None
