"""Reads a list of metaphors: one a line, a table, or one JSON object a line."""

import re
from collections.abc import Mapping
from pathlib import Path

import msgspec
from msgspec import Struct

from cmig_studio.core.errors import BadInput
from cmig_studio.core.files import read_text
from cmig_studio.core.i18n import tr
from cmig_studio.core.tables import Row, read_table, used_rows

TEXT_COLUMNS = ("text", "metaphor", "sentence")
_CODE_FENCE = re.compile(r"^```\w*", re.MULTILINE)


class Entry(Struct, frozen=True):
    text: str
    target: str | None = None
    source: str | None = None
    meaning: str | None = None


def read_list(path: Path, key_columns: tuple[str, ...] = TEXT_COLUMNS) -> list[Entry]:
    # Both come along when a list is pasted from a web page or a chat.
    text = _CODE_FENCE.sub("", used_rows(read_text(path)).replace("\N{NO-BREAK SPACE}", " "))
    table = _json_lines(text, path) if path.suffix.lower() == ".jsonl" else read_table(text, key_columns)
    if table is not None:
        entries = [_entry(row) for _, row in table]
    elif path.suffix.lower() in (".csv", ".tsv"):
        entries = _single_column(text, path)
    else:
        entries = [Entry(line.strip()) for line in text.replace("\r", "\n").split("\n") if line.strip()]
    if not entries:
        raise BadInput(tr("{name} holds no metaphors.").format(name=path.name))
    return entries


def _entry(row: Mapping[str, str]) -> Entry:
    text = next((row[name] for name in TEXT_COLUMNS if row.get(name)), "")
    return Entry(text, row.get("target") or None, row.get("source") or None, row.get("meaning") or None)


def _json_lines(text: str, path: Path) -> list[Row]:
    rows: list[Row] = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            fields = msgspec.json.decode(line, type=dict[str, object]) if line.strip() else None
        except (msgspec.DecodeError, RecursionError):
            message = tr("{name}: line {line} is not a JSON object.")
            raise BadInput(message.format(name=path.name, line=number)) from None
        if fields is not None:
            rows.append(
                (number, {key: cell.strip() for key, cell in fields.items() if isinstance(cell, str)})
            )
    return rows


def _single_column(text: str, path: Path) -> list[Entry]:
    lines = [line for line in text.splitlines() if line.strip()]
    if len(lines) > 1 and any(all(mark in line and line[0] != '"' for line in lines) for mark in ",;\t"):
        message = tr("{name} has several columns, and none is headed text, metaphor or sentence.")
        raise BadInput(message.format(name=path.name))
    return [_entry(row) for _, row in read_table(f"text\n{text}", TEXT_COLUMNS) or []]
