"""Reads a table as people save one: any common separator, empty rows, a title above the header."""

import csv
import io
import re
from collections import ChainMap, Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from itertools import islice

from cmig_studio.core.errors import BadInput
from cmig_studio.core.i18n import tr

SEPARATORS = ",;\t|"
HEADER_WITHIN_ROWS = 20
MAX_ROWS = 100_000
LONGEST_HEADER = 100_000
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')

# A line number, and the cells by column. A cell that a short row lacks is empty.
Row = tuple[int, Mapping[str, str]]


def column_name(cell: str) -> str:
    return " ".join(cell.replace("_", " ").split()).strip('#*:"').strip().casefold()


def read_table(text: str, key_columns: Collection[str]) -> list[Row] | None:
    """The rows under the first header that names one of `key_columns`; None if there is no such header."""
    text = used_rows(text)
    headers = [found for separator in SEPARATORS if (found := _find_header(text, separator, key_columns))]
    if not headers:
        return None
    header_line, separator, columns = min(headers, key=lambda found: (found[0], -len(found[2])))
    if repeated := [name for name, count in Counter(columns).items() if name and count > 1]:
        message = tr("Line {line} has two columns called “{name}”. Delete or rename one.")
        raise BadInput(message.format(line=header_line, name=repeated[0]))
    rows: list[Row] = []
    blank = dict.fromkeys(columns, "")
    for line, cells in _lone_cells(text) if len(columns) == 1 else _rows(text, separator, header_line):
        if line <= header_line or (len(cells) == len(columns) and list(map(column_name, cells)) == columns):
            continue
        if any(cell.strip() for cell in cells[len(columns) :]):
            message = tr("Line {line} has more cells than the header. Put quotes around text with “{mark}”.")
            raise BadInput(message.format(line=line, mark=separator))
        rows.append((line, ChainMap(dict(zip(columns, map(str.strip, cells), strict=False)), blank)))
    return rows


def used_rows(text: str) -> str:
    """Less the empty rows that a spreadsheet adds at the end. Too many are refused before any is parsed."""
    end = len(text.rstrip(f"{SEPARATORS} \r\n"))
    used = text[:end] + text[end:].partition("\n")[0].partition("\r")[0]
    if max(used.count("\n"), used.count("\r")) > MAX_ROWS:
        raise BadInput(tr("The file has more than the limit of {limit:,} rows.").format(limit=MAX_ROWS))
    return used


def _find_header(
    text: str, separator: str, key_columns: Collection[str]
) -> tuple[int, str, list[str]] | None:
    for line, words in islice(_lines(text), HEADER_WITHIN_ROWS):
        if len(words) > LONGEST_HEADER:
            continue
        with suppress(csv.Error):
            columns = [column_name(cell) for cell in next(csv.reader([words], delimiter=separator))]
            # A sentence can hold a column's name between two commas, but its other parts are long.
            wordy = sum(len(name.split()) > 2 for name in columns)
            if any(name in key_columns for name in columns) and 2 * wordy <= len(columns):
                return line, separator, columns
    return None


def _lines(text: str) -> Iterator[tuple[int, str]]:
    numbered = enumerate(io.StringIO(text, newline=None), 1)
    return ((line, words.rstrip("\n")) for line, words in numbered if words.strip(f"{SEPARATORS} \n"))


def _lone_cells(text: str) -> Iterator[tuple[int, list[str]]]:
    """One column is often typed by hand, so its commas and quotes are its own unless they wrap the line."""
    for line, words in _lines(text):
        wrapped = _QUOTED.fullmatch(words.strip())
        yield line, [wrapped[1].replace('""', '"') if wrapped else words]


def _rows(text: str, separator: str, header_line: int) -> Iterator[tuple[int, list[str]]]:
    below = islice(io.StringIO(text, newline=None), header_line, None)
    reader = csv.reader(below, delimiter=separator, skipinitialspace=True, strict=True)
    line = header_line + 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield line, cells
            line = header_line + reader.line_num + 1
    except csv.Error as error:
        message = tr("Line {line} can't be read: {cause}. Check its quotation marks.")
        raise BadInput(message.format(line=line, cause=error)) from None
