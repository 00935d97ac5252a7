"""The local index of scored properties, and the prototypes that come from it."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from cmig_studio.core.errors import BadInput, StorageError
from cmig_studio.core.i18n import tr
from cmig_studio.core.paths import data_dir
from cmig_studio.core.prototypes import Prototype
from cmig_studio.metcl.conceptnet.rules import Edge, properties_in, prototype_from

_SCHEMA = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE property (concept TEXT, name TEXT, score REAL, PRIMARY KEY (concept, name)) WITHOUT ROWID;
    CREATE TABLE parent (concept TEXT, name TEXT, PRIMARY KEY (concept, name)) WITHOUT ROWID;
"""
_KEEP_BEST = (
    "INSERT INTO property VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET score = max(score, excluded.score)"
)


def index_path() -> Path:
    return data_dir() / "conceptnet" / "index.sqlite"


def write_index(edges: Iterable[Edge], path: Path) -> None:
    """An index that was there stays until the new one is whole."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=path.parent) as scratch:
            draft = Path(scratch, path.name)
            with closing(sqlite3.connect(draft)) as database, database:
                database.executescript(_SCHEMA)
                for edge in edges:
                    database.executemany(_KEEP_BEST, properties_in(edge))
                    if edge.names_parent:
                        database.execute("INSERT OR IGNORE INTO parent VALUES (?, ?)", (edge.start, edge.end))
                if not database.execute("SELECT 1 FROM property LIMIT 1").fetchone():
                    raise BadInput(tr("The two files have no English edges with vectors in common."))
            draft.replace(path)
    except (OSError, sqlite3.Error) as error:
        message = tr("The ConceptNet index can't be written: {cause}. Free some space and retry.")
        raise StorageError(message.format(cause=error)) from None


class _Index:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def properties(self, term: str) -> list[tuple[str, float]]:
        return self._database.execute("SELECT name, score FROM property WHERE concept = ?", [term]).fetchall()

    def parents(self, term: str) -> list[str]:
        return [
            name for (name,) in self._database.execute("SELECT name FROM parent WHERE concept = ?", [term])
        ]


def look_up(concept: str, path: Path) -> Prototype | None:
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as database:
            return prototype_from(_Index(database), concept)
    except sqlite3.Error:
        raise StorageError(tr("The ConceptNet index can't be read. Load ConceptNet again.")) from None
