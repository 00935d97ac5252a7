"""The open project: its records, and the one path by which they change."""

import shutil
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path

from msgspec.structs import replace

from cmig_studio.core.errors import BadInput, StorageError
from cmig_studio.core.i18n import tr
from cmig_studio.core.paths import data_dir
from cmig_studio.core.picture import Marks, Picture, Ticket
from cmig_studio.core.project import Metaphor, Project, Version, new_id
from cmig_studio.core.reasoning import Reasoning
from cmig_studio.storage import layout
from cmig_studio.storage.annex import Annex
from cmig_studio.storage.folder import ProjectFolder, reading
from cmig_studio.storage.loading import Contents, open_folder
from cmig_studio.storage.saver import Saver
from cmig_studio.studio.events import Events
from cmig_studio.studio.undo import Editable, UndoStack, UndoStep


def drafts_dir() -> Path:
    """Where a project lives until it has a name."""
    return (data_dir() / "drafts").resolve()


class Document:
    """Safe to use from any thread. Hold `lock` to read and change a record as one act."""

    def __init__(self, path: Path | None, events: Events, *, create: bool, read_only: bool) -> None:
        self.events = events
        self.lock = threading.RLock()
        self.history = UndoStack()
        self.notices: list[str] = []
        # Goes up whenever the result of `pictures` may have changed.
        self.picture_revision = 0
        self._shelves: tuple[int, dict[tuple[str | None, bool], list[Picture]]] = -1, {}
        self._read_only = read_only
        root = path.parent if path and path.name == layout.PROJECT_FILE else path
        with reading(path):
            folder = ProjectFolder(root or drafts_dir() / new_id(), self.notify)
            found = open_folder(folder, create=create, read_only=read_only) if path else None
        self._started = found is not None
        self._contents = found or Contents(Project(title=folder.root.name if path else ""))
        self.saver = Saver(folder, lambda: events.announce("saving"))

    # Reading

    @property
    def path(self) -> Path:
        return self.saver.folder.root

    @property
    def is_draft(self) -> bool:
        return self.path.parent == drafts_dir()

    @property
    def is_started(self) -> bool:
        """False until the first edit, before which there is no folder."""
        return self._started

    @property
    def project(self) -> Project:
        return self._contents.project

    def metaphor(self, metaphor_id: str) -> Metaphor:
        return self._contents.metaphors[metaphor_id]

    def metaphors(self, trashed: bool = False) -> list[Metaphor]:
        return [each for each in list(self._contents.metaphors.values()) if each.trashed == trashed]

    def version(self, version_id: str | None) -> Version | None:
        return self._contents.versions.get(version_id or "")

    def versions(self, metaphor_id: str) -> list[Version]:
        return [each for each in list(self._contents.versions.values()) if each.metaphor == metaphor_id]

    def picture(self, picture_id: str) -> Picture:
        return self._contents.pictures[picture_id]

    def has_picture(self, picture_id: str) -> bool:
        return picture_id in self._contents.pictures

    def pictures(self, metaphor_id: str | None = None, trashed: bool = False) -> list[Picture]:
        """In the order in which they were asked for."""
        revision, shelves = self._shelves
        if revision != self.picture_revision:
            revision, shelves = self.picture_revision, defaultdict(list)
            closed = {each.id for each in self.metaphors(trashed=True)}
            for picture in map(self.picture, sorted(self._contents.pictures)):
                gone = picture.marks.trashed or picture.metaphor in closed
                shelves[None, gone].append(picture)
                shelves[picture.metaphor, gone].append(picture)
            self._shelves = revision, shelves
        return list(shelves.get((metaphor_id, trashed), ()))

    def is_trashed(self, picture: Picture) -> bool:
        """The pictures of a closed metaphor count as trashed."""
        return picture.marks.trashed or self.metaphor(picture.metaphor).trashed

    def tickets(self) -> list[Ticket]:
        return list(self._contents.tickets.values())

    def reasoning_of(self, picture: Picture) -> Reasoning:
        version = self.version(picture.version)
        return (version or self.metaphor(picture.metaphor)).reasoning

    def place_of(self, picture: Picture) -> Path:
        """Where the picture's file belongs, to tell a person. Read it through `image`."""
        return self.path / layout.image_name(picture)

    def yardstick(self, picture: Picture) -> Reasoning:
        """The reasoning whose meaning a picture answers to: today's, unless the metaphor is now another."""
        made_from, now = self.reasoning_of(picture), self.metaphor(picture.metaphor).reasoning
        return now if (now.target, now.source) == (made_from.target, made_from.source) else made_from

    def image_path(self, picture: Picture) -> Path:
        return self.saver.folder.path(layout.image_name(picture))

    def image(self, picture: Picture) -> Path | bytes:
        """The picture's file, or its bytes while the disk refuses them."""
        return self.saver.unwritten_image(layout.image_name(picture)) or self.image_path(picture)

    # Edits, which undo covers

    def commit(self, label: str, after: dict[str, Editable], merge: str = "") -> None:
        """Records undo, saves and announces. Commits in a row with the same `merge` undo as one."""
        with self.lock:
            before = {id: self._editable(id, record) for id, record in after.items()}
            if before != after:
                self._check_writable()
                for record in after.values():
                    layout.check_readable(record, layout.MAX_EDITED_BYTES)
                self.history.record(UndoStep(label, before, after, merge))
                self._restore(after)

    def change_project(self, label: str, merge: str = "", **fields: object) -> None:
        with self.lock:
            self.commit(label, {self.project.id: replace(self.project, **fields)}, merge)

    def change_metaphor(self, metaphor_id: str, label: str, merge: str = "", **fields: object) -> None:
        with self.lock:
            self.commit(label, {metaphor_id: replace(self.metaphor(metaphor_id), **fields)}, merge)

    def mark(self, picture_ids: Iterable[str], label: str, merge: str = "", **fields: object) -> None:
        if fields.get("stars", 0) not in range(6):
            raise BadInput(tr("A picture has from 0 to 5 stars."))
        with self.lock:
            self.commit(label, {id: replace(self.picture(id).marks, **fields) for id in picture_ids}, merge)

    def undo(self) -> UndoStep | None:
        with self.lock:
            if step := self.history.undo():
                self._restore(step.before)
            return step

    def redo(self) -> UndoStep | None:
        with self.lock:
            if step := self.history.redo():
                self._restore(step.after)
            return step

    # Facts, which undo leaves alone

    def blank_metaphor(self) -> Metaphor:
        """An empty metaphor to type into. It reaches the disk with its first edit."""
        metaphor = Metaphor()
        self._contents.metaphors[metaphor.id] = metaphor
        self.events.announce("metaphor", metaphor.id)
        return metaphor

    def pin_version(self, metaphor_id: str, reasoning: Reasoning | None = None) -> Version:
        """The version that holds this reasoning, by default the metaphor's own, made if there is none."""
        with self.lock:
            metaphor = self.metaphor(metaphor_id)
            wanted = reasoning or metaphor.reasoning
            version = next((each for each in self.versions(metaphor_id) if each.reasoning == wanted), None)
            if version is None:
                version = Version(metaphor=metaphor_id, reasoning=wanted, parent=metaphor.base)
                self.store(version)
            if reasoning is None and metaphor.base != version.id:
                self.store(replace(metaphor, base=version.id))
            return version

    def add_picture(self, picture: Picture, data: bytes) -> None:
        """Returns once the picture is on the disk, or the failure is shown and it waits in memory."""
        with self.lock:
            self._start()
            self.saver.put(layout.image_name(picture), data)
            self.store(picture)
        self.saver.flush()

    def change_picture(self, picture_id: str, change: Callable[[Picture], Picture]) -> None:
        with self.lock:
            changed = change(self.picture(picture_id))
            if changed != self.picture(picture_id):
                layout.check_readable(changed, layout.MAX_RECORD_BYTES)
                self.store(changed)

    def discard_ticket(self, ticket: Ticket) -> None:
        with self.lock:
            if self._contents.tickets.pop(ticket.id, None):
                self.saver.put(layout.record_name(ticket), None)

    def store(self, record: layout.Record) -> None:
        with self.lock:
            self._start()
            self.saver.put(layout.record_name(record), record)
            match record:
                case Project():
                    self._contents.project = record
                    self.events.announce("project")
                case Metaphor():
                    old = self._contents.metaphors.get(record.id, record)
                    self._contents.metaphors[record.id] = record
                    self.picture_revision += old.trashed != record.trashed
                    self.events.announce("metaphor", record.id)
                case Version():
                    self._contents.versions[record.id] = record
                    self.events.announce("version", record.id)
                case Picture():
                    self._contents.pictures[record.id] = record
                    self.picture_revision += 1
                    self.events.announce("picture", record.id)
                case Ticket():
                    self._contents.tickets[record.id] = record

    def notify(self, notice: str) -> None:
        if notice not in self.notices:
            self.notices.append(notice)
            self.events.announce("notice")

    # The folder

    def save(self) -> None:
        if not self.saver.flush():
            raise StorageError(self.saver.failure)

    def save_as(self, path: Path) -> None:
        """Carries on in a new folder. A named project stays behind as it is; a draft is moved."""
        self._check_writable()
        with reading(path):
            new = ProjectFolder(Path(path), self.notify)
        self.saver.flush()
        with new.being_filled(), ExitStack() as pause:
            # The lock comes before the saver's, as it does for a thread that saves while it holds it.
            with self.lock:
                pause.enter_context(self.saver.paused())
                old, was_draft, records = self.saver.folder, self.is_draft, self._contents.records()
            old.copy_images_to(new, [layout.image_name(r) for r in records if isinstance(r, Picture)])
            Annex(self.saver).copy_to(new)
            for record in records:
                new.write(record)
            self.saver.folder = new
        old.unlock()
        if was_draft and not new.root.is_relative_to(old.root):
            shutil.rmtree(old.root, ignore_errors=True)
        if not self.project.title or self.project.title == old.root.name:
            self.store(replace(self.project, title=new.root.name))
        self.save()

    def close(self) -> None:
        self.saver.flush()
        self.saver.close()
        self.saver.folder.unlock()

    def _check_writable(self) -> None:
        if self._read_only:
            raise StorageError(tr("This project was opened only for reading."))

    def _start(self) -> None:
        self._check_writable()
        if not self._started:
            if self.is_draft:
                with reading(self.path):
                    self.saver.folder.lock()
            self._started = True
            self.store(self.project)

    def _editable(self, id: str, like: Editable) -> Editable:
        match like:
            case Project():
                return self.project
            case Metaphor():
                # Undoing a new metaphor closes it, which keeps any pictures made from it.
                return self._contents.metaphors.get(id) or replace(like, trashed=True)
            case Version():
                return self._contents.versions[id]
            case Marks():
                return self.picture(id).marks

    def _restore(self, records: dict[str, Editable]) -> None:
        for id, record in records.items():
            self.store(replace(self.picture(id), marks=record) if isinstance(record, Marks) else record)
