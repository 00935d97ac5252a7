"""A project's research files: baseline prompts, an experiment's answers, and a study's key and ratings."""

import re
from contextlib import suppress
from typing import TypeVar

import msgspec

from cmig_studio.core.errors import StorageError
from cmig_studio.core.files import readable_json
from cmig_studio.storage.folder import ProjectFolder
from cmig_studio.storage.layout import ANNEX_FOLDER, ANNEX_NAME, BACKUP_FOLDER
from cmig_studio.storage.saver import Saver

Decoded = TypeVar("Decoded")


class Annex:
    """Each is a JSON file with a last good copy, as a record is. Undo leaves them alone."""

    def __init__(self, saver: Saver) -> None:
        self._saver = saver

    def names(self, prefix: str = "") -> list[str]:
        folder = self._saver.folder
        files: set[str] = set()
        for place in _both(ANNEX_FOLDER):
            # A link in someone else's project is not followed.
            with suppress(StorageError):
                files.update(folder.names_in(place))
        ours = (file for file in files if re.fullmatch(ANNEX_NAME, file) and file.startswith(prefix))
        return sorted(file.removesuffix(".json") for file in ours)

    def read(self, name: str, schema: type[Decoded]) -> Decoded | None:
        """None if there is no such file, or no good copy of it."""
        file, folder = _file(name), self._saver.folder
        if waiting := self._saver.unwritten_image(file):
            return msgspec.json.decode(waiting, type=schema)
        exists = any((folder.root / each).exists() for each in _both(file))
        return folder.read(file, schema) if exists else None

    def write(self, name: str, record: object) -> None:
        """Returns once it is on the disk. If that fails it is raised, and the file waits in memory."""
        data = readable_json(record)
        for file in _both(_file(name)):
            self._saver.put(file, data)
        if not self._saver.flush():
            raise StorageError(self._saver.failure)

    def files(self) -> dict[str, bytes]:
        """Each by its place in a project, for a copy of the project."""
        found = {_file(name): self.read(name, object) for name in self.names()}
        return {file: readable_json(record) for file, record in found.items() if record is not None}

    def copy_to(self, other: ProjectFolder) -> None:
        for file, data in self.files().items():
            for copy in _both(file):
                other.write_image(copy, data)


def _file(name: str) -> str:
    return f"{ANNEX_FOLDER}/{name}.json"


def _both(name: str) -> tuple[str, str]:
    return name, f"{BACKUP_FOLDER}/{name}"
