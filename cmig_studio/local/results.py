"""Embeddings and captions, kept in the user's cache folder by content and model."""

import hashlib
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from cmig_studio.core.paths import cache_dir

# About 400 MB of embeddings. Past it, the oldest go.
MAX_RESULTS = 150_000
_KEYS_PER_QUERY = 500


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


def file_digest(path: Path) -> str:
    stat = path.stat()
    return _file_digest(path, stat.st_size, stat.st_mtime_ns, stat.st_ino)


def recall(kind: str, digests: Sequence[str]) -> dict[str, bytes]:
    """`kind` names the model and what it was asked."""
    found: dict[str, bytes] = {}
    with _forgiving(), closing(_connect()) as database:
        for start in range(0, len(digests), _KEYS_PER_QUERY):
            some = digests[start : start + _KEYS_PER_QUERY]
            query = f"SELECT digest, value FROM result WHERE kind = ? AND digest IN ({_marks(len(some))})"
            found.update(database.execute(query, [kind, *some]))
    return found


def remember(kind: str, values: Mapping[str, bytes]) -> None:
    with _forgiving(), closing(_connect()) as database, database:
        database.executemany("REPLACE INTO result VALUES (?, ?, ?)", [(kind, *row) for row in values.items()])
        database.execute(
            "DELETE FROM result WHERE rowid <= (SELECT max(rowid) FROM result) - ?", [MAX_RESULTS]
        )


@lru_cache(maxsize=50_000)
def _file_digest(path: Path, *_version: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _marks(count: int) -> str:
    return ",".join("?" * count)


def _path() -> Path:
    return cache_dir() / "model-results.sqlite"


def _connect() -> sqlite3.Connection:
    path = _path()
    path.parent.mkdir(parents=True, exist_ok=True)
    database = sqlite3.connect(path, timeout=2)
    try:
        database.executescript(
            "PRAGMA synchronous = OFF;"
            "CREATE TABLE IF NOT EXISTS result (kind TEXT, digest TEXT, value BLOB, UNIQUE (kind, digest))"
        )
    except sqlite3.Error:
        database.close()
        raise
    return database


@contextmanager
def _forgiving() -> Iterator[None]:
    """A cache that is busy, full, read-only or damaged costs time, never a score."""
    try:
        yield
    except (OSError, sqlite3.OperationalError):
        pass
    except sqlite3.DatabaseError:
        with suppress(OSError):
            _path().unlink()
