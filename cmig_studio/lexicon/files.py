"""Reads the lexicon's TOML files, in which each table is one entry."""

from pathlib import Path
from typing import TypeVar

import msgspec
import rtoml

from cmig_studio.core.paths import resource

Entry = TypeVar("Entry")


def files_of(folder: str) -> list[Path]:
    return sorted(resource("lexicon", folder).glob("*.toml"))


def read_entries(path: Path, schema: type[Entry]) -> dict[str, Entry]:
    tables = rtoml.loads(path.read_text(encoding="utf-8"))
    return {name: msgspec.convert({"name": name, **table}, schema) for name, table in tables.items()}


def read_folder(folder: str, schema: type[Entry]) -> dict[str, Entry]:
    return {name: entry for path in files_of(folder) for name, entry in read_entries(path, schema).items()}


def read_colours() -> dict[str, str]:
    return rtoml.loads(resource("lexicon", "colours.toml").read_text(encoding="utf-8"))
