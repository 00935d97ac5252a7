"""Reads a whole project, so that a damaged or missing file costs only itself."""

import re
from contextlib import suppress
from typing import TypeVar

import msgspec
from msgspec import Struct, field

from cmig_studio.core.errors import BadInput, StorageError
from cmig_studio.core.files import read_bytes
from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import Picture, Ticket
from cmig_studio.core.project import Metaphor, Project, Version
from cmig_studio.storage import layout
from cmig_studio.storage.folder import ProjectFolder

Stored = TypeVar("Stored", Metaphor, Version, Picture, Ticket)
_IMAGE_FILE = re.compile(r"([0-9a-z]{1,40})\.(png|jpg|webp|tif|avif|heic)")


class Contents(Struct):
    """Every record of a project, by id, oldest first."""

    project: Project = field(default_factory=Project)
    metaphors: dict[str, Metaphor] = {}
    versions: dict[str, Version] = {}
    pictures: dict[str, Picture] = {}
    tickets: dict[str, Ticket] = {}

    def records(self) -> list[layout.Record]:
        return [
            self.project,
            *self.metaphors.values(),
            *self.versions.values(),
            *self.pictures.values(),
            *self.tickets.values(),
        ]


def open_folder(folder: ProjectFolder, *, create: bool, read_only: bool) -> Contents | None:
    """Locks it for writing, and gives its records: None where a new project is to start."""
    may_start = create and not read_only
    if folder.root.is_file() or not (folder.holds_project or (may_start and folder.has_room_for_project)):
        raise StorageError(tr("{path} is not a CMIG Studio project.").format(path=folder.root))
    if not read_only:
        folder.lock()
    try:
        return _load(folder) if folder.holds_project else None
    except BaseException:
        folder.unlock()
        raise


def _load(folder: ProjectFolder) -> Contents:
    _refuse_newer_format(folder)
    head = folder.read(layout.PROJECT_FILE, layout.ProjectFile)
    contents = Contents(
        head.project if head else Project(title=folder.root.name),
        _read_all(folder, Metaphor),
        _read_all(folder, Version),
        _read_all(folder, Picture),
        _read_all(folder, Ticket),
    )
    _rebuild_lost_metaphors(contents)
    _adopt_images_without_records(folder, contents)
    return contents


def _refuse_newer_format(folder: ProjectFolder) -> None:
    for name in (layout.PROJECT_FILE, f"{layout.BACKUP_FOLDER}/{layout.PROJECT_FILE}"):
        path = folder.path(name)
        with suppress(BadInput, msgspec.DecodeError, RecursionError):
            data = read_bytes(path, layout.MAX_RECORD_BYTES) if path.is_file() else b""
            if msgspec.json.decode(data, type=layout.FormatMark).format > layout.FORMAT:
                raise StorageError(tr("This project was saved by a newer CMIG Studio. Update to open it."))
            return


def _read_all(folder: ProjectFolder, schema: type[Stored]) -> dict[str, Stored]:
    place = layout.FOLDERS[schema]
    records: dict[str, Stored] = {}
    for file in _record_files(folder, place):
        record = folder.read(f"{place}/{file}", schema)
        if record and file == f"{record.id}.json":
            records[record.id] = record
        elif record:
            message = tr("{name} looks like a sync client's conflicted copy. It is untouched, and not shown.")
            folder.notify(message.format(name=f"{place}/{file}"))
    return records


def _record_files(folder: ProjectFolder, place: str) -> list[str]:
    """Those in the folder, and those of which only the last good copy is left."""
    files = {*folder.names_in(place), *folder.names_in(f"{layout.BACKUP_FOLDER}/{place}")}
    return sorted(file for file in files if file.endswith(".json") and not file.startswith("."))


def _rebuild_lost_metaphors(contents: Contents) -> None:
    for version in reversed(contents.versions.values()):
        if version.metaphor not in contents.metaphors:
            contents.metaphors[version.metaphor] = Metaphor(version.metaphor, version.reasoning, version.id)
    for picture in contents.pictures.values():
        if picture.metaphor not in contents.metaphors:
            contents.metaphors[picture.metaphor] = Metaphor(picture.metaphor)


def _adopt_images_without_records(folder: ProjectFolder, contents: Contents) -> None:
    """An image is written before its record, so a crash between the two leaves one of these."""
    place = layout.FOLDERS[Picture]
    for file in folder.names_in(place):
        match = _IMAGE_FILE.fullmatch(file)
        if match and match[1] not in contents.pictures:
            with suppress(BadInput, StorageError):
                contents.pictures[match[1]] = _record_for(folder, f"{place}/{file}", match[1], contents)


def _record_for(folder: ProjectFolder, name: str, picture_id: str, contents: Contents) -> Picture:
    from cmig_studio.core import imaging

    path = folder.path(name)
    header = imaging.inspect(read_bytes(path, imaging.MAX_PICTURE_BYTES) if path.is_file() else b"")
    if path.suffix != f".{header.suffix}":
        raise BadInput(name)
    if ticket := contents.tickets.get(picture_id):
        holder = Metaphor(ticket.metaphor)
    else:
        holder = next(
            (each for each in reversed(contents.metaphors.values()) if not each.trashed), Metaphor()
        )
    contents.metaphors.setdefault(holder.id, holder)
    picture = Picture(
        id=picture_id,
        metaphor=holder.id,
        suffix=header.suffix,
        width=header.width,
        height=header.height,
    )
    if ticket:
        return msgspec.structs.replace(picture, version=ticket.version, recipe=ticket.recipe)
    folder.notify(tr("{name} had lost its record. It is in the gallery as an import.").format(name=name))
    return picture
