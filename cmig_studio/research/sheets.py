"""The research tables as CSV files, which keep text as text just as the project's own table does."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from cmig_studio.core.files import write_export
from cmig_studio.export.table import inert


def write_sheet(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> Path:
    file = io.StringIO()
    writer = csv.DictWriter(file, columns)
    writer.writeheader()
    writer.writerows({name: _cell(cell) for name, cell in row.items()} for row in rows)
    write_export(path, file.getvalue().encode("utf-8-sig"))
    return path


def _cell(cell: object) -> object:
    if isinstance(cell, float):
        return f"{cell:.6g}"
    return inert(cell) if isinstance(cell, str) else cell
