"""Streams ConceptNet's official files into the index. Vectors wait on disk, so memory stays small."""

import gzip
import io
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import numpy as np
from msgspec import Struct

from cmig_studio.core.errors import BadInput
from cmig_studio.core.i18n import tr
from cmig_studio.core.settings import Settings
from cmig_studio.core.task import Task
from cmig_studio.metcl.conceptnet.index import write_index
from cmig_studio.metcl.conceptnet.rules import USED_RELATIONS, Edge
from cmig_studio.services.downloads import download

OFFICIAL_FILES = {
    "ConceptNet": "https://s3.amazonaws.com/conceptnet/downloads/2019/edges/conceptnet-assertions-5.7.0.csv.gz",
    "Numberbatch": "https://conceptnet.s3.amazonaws.com/downloads/2019/numberbatch/numberbatch-en-19.08.txt.gz",
}
MAX_LINE_BYTES = 10_000_000
BYTES_PER_REPORT = 2**22
# Unit vectors are kept as 16-bit integers, which is finer than the four decimals that they come in.
SCALE = 32767

_ENGLISH = b"/c/en/"
_RELATIONS = {f"/r/{name}".encode(): name for name in USED_RELATIONS}


class _Details(Struct):
    weight: float


def download_and_index(index: Path, settings: Settings, task: Task) -> None:
    files = [index.with_name(url.rpartition("/")[2]) for url in OFFICIAL_FILES.values()]
    for (label, url), path in zip(OFFICIAL_FILES.items(), files, strict=True):
        download(label, url, path, settings, task)
    try:
        index_files(files, index, task)
    except BadInput:
        # They were damaged on the way, and a retry must not find them.
        _delete(files)
        raise
    _delete(files)


def index_files(files: Sequence[Path], index: Path, task: Task) -> None:
    """`files` are the assertions and Numberbatch, in either order, compressed or not."""
    assertions = [path for path in files if next(_lines(path, Task(), ""), (0, b""))[1].startswith(b"/a/")]
    if len(files) != 2 or len(assertions) != 1:
        raise BadInput(tr("Choose two files: ConceptNet's assertions, and the English Numberbatch."))
    [vectors] = [path for path in files if path not in assertions]
    write_index(_edges(assertions[0], vectors, index.parent, task), index)


def _delete(files: Sequence[Path]) -> None:
    for path in files:
        path.unlink(missing_ok=True)


def _edges(assertions: Path, vectors: Path, scratch: Path, task: Task) -> Iterator[Edge]:
    with (
        TemporaryDirectory(dir=scratch) as folder,
        closing(sqlite3.connect(Path(folder, "vectors"))) as store,
    ):
        store.executescript(
            "PRAGMA journal_mode = OFF; CREATE TABLE vector (term TEXT PRIMARY KEY, value BLOB)"
        )
        store.executemany("REPLACE INTO vector VALUES (?, ?)", _vectors(vectors, task))
        for start, relation, end, weight in _assertions(assertions, task):
            found = store.execute("SELECT value FROM vector WHERE term IN (?, ?)", (start, end)).fetchall()
            ends = [np.frombuffer(value, np.int16) / SCALE for (value,) in found]
            yield Edge(
                start, relation, end, weight, round(float(ends[0] @ ends[1]), 3) if len(ends) == 2 else None
            )


def _vectors(path: Path, task: Task) -> Iterator[tuple[str, bytes]]:
    size = 0
    for number, line in _lines(path, task, tr("Reading Numberbatch")):
        term, *numbers = line.split()
        is_header = number == 1 and len(numbers) == 1
        if is_header or (term.startswith(b"/c/") and not term.startswith(_ENGLISH)):
            continue
        size = size or len(numbers)
        try:
            vector = np.array(numbers, float)
            length = float(np.linalg.norm(vector))
            if len(vector) != size or size < 2 or not np.isfinite(length):
                raise ValueError
            if length:
                yield _term(term), np.rint(vector * (SCALE / length)).astype(np.int16).tobytes()
        except ValueError:
            raise _fault(path, number, tr("a term and its vector")) from None


def _assertions(path: Path, task: Task) -> Iterator[tuple[str, str, str, float]]:
    for number, line in _lines(path, task, tr("Indexing ConceptNet")):
        try:
            _, relation, start, end, details = line.split(b"\t")
            if start.startswith(_ENGLISH) and end.startswith(_ENGLISH) and relation in _RELATIONS:
                weight = msgspec.json.decode(details, type=_Details).weight
                yield _term(start), _RELATIONS[relation], _term(end), weight
        except ValueError:
            raise _fault(path, number, tr("an assertion of five columns with a weight")) from None


def _term(uri: bytes) -> str:
    """“test” of /c/en/test/n/wikt/en_1."""
    return uri.removeprefix(_ENGLISH).partition(b"/")[0].decode()


def _lines(path: Path, task: Task, doing: str) -> Iterator[tuple[int, bytes]]:
    try:
        with path.open("rb") as raw:
            size, unreported = path.stat().st_size, BYTES_PER_REPORT
            file = io.BufferedReader(gzip.GzipFile(fileobj=raw)) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
            for number, line in enumerate(iter(partial(file.readline, MAX_LINE_BYTES), b""), 1):
                if (unreported := unreported + len(line)) >= BYTES_PER_REPORT:
                    task.check()
                    task.report(raw.tell() / size, doing)
                    unreported = 0
                if not line.isspace():
                    yield number, line
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise BadInput(
            tr("{name} is cut short or damaged. Download it again.").format(name=path.name)
        ) from None
    except OSError as error:
        raise BadInput(tr("Can't read {path}: {cause}.").format(path=path, cause=error.strerror)) from None


def _fault(path: Path, number: int, wanted: str) -> BadInput:
    return BadInput(
        tr("{name}: line {line} is not {wanted}.").format(name=path.name, line=number, wanted=wanted)
    )
