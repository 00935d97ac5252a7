"""Reads a table as people save one: any common separator, empty rows, a title above the header."""

import csv
import io
from collections.abc import Collection, Iterator

from cmig_studio.core.errors import BadInput
from cmig_studio.core.i18n import tr

SEPARATORS = ",;\t|"
HEADER_WITHIN_ROWS = 20
MAX_ROWS = 100_000

# A line number, and the cells by column.
Row = tuple[int, dict[str, str]]


def column_name(cell: str) -> str:
    return " ".join(cell.replace("_", " ").split()).strip('#*:"').strip().casefold()


def read_table(text: str, key_columns: Collection[str]) -> list[Row] | None:
    """The rows under the first header that names one of `key_columns`; None if there is no such header."""
    headers = [found for separator in SEPARATORS if (found := _find_header(text, separator, key_columns))]
    if not headers:
        return None
    header_line, separator, columns = min(headers, key=lambda found: (found[0], -len(found[2])))
    if repeated := [name for name in columns if name and columns.count(name) > 1]:
        message = tr("Line {line} has two columns called “{name}”. Delete or rename one.")
        raise BadInput(message.format(line=header_line, name=repeated[0]))
    rows: list[Row] = []
    for line, cells in _rows(text, separator, strict=len(columns) > 1):
        if line <= header_line or [column_name(cell) for cell in cells] == columns:
            continue
        if len(columns) == 1:
            # A lone column is often typed by hand, with its commas unquoted.
            cells = [separator.join(cells)]
        if any(cell.strip() for cell in cells[len(columns) :]):
            message = tr(
                "Line {line} has more cells than the header. Put quotes around text that holds “{mark}”."
            )
            raise BadInput(message.format(line=line, mark=separator))
        padded = [*cells, *[""] * len(columns)]
        rows.append((line, {name: cell.strip() for name, cell in zip(columns, padded, strict=False)}))
        check_row_count(len(rows))
    return rows


def check_row_count(count: int) -> None:
    if count > MAX_ROWS:
        raise BadInput(tr("The file has more than the limit of {limit:,} rows.").format(limit=MAX_ROWS))


def _find_header(
    text: str, separator: str, key_columns: Collection[str]
) -> tuple[int, str, list[str]] | None:
    for _, (line, cells) in zip(
        range(HEADER_WITHIN_ROWS), _rows(text, separator, strict=False), strict=False
    ):
        columns = [column_name(cell) for cell in cells]
        if any(name in key_columns for name in columns):
            return line, separator, columns
    return None


def _rows(text: str, separator: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=strict)
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield reader.line_num, cells
    except csv.Error as error:
        if strict:
            raise BadInput(
                tr("Line {line} can't be read: {cause}.").format(line=reader.line_num, cause=error)
            ) from None
