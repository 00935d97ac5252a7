"""Reading people's text files, and writing files so that a crash leaves the old or the new one."""

import json
import os
import secrets
from pathlib import Path

import msgspec

from cmig_studio.core.errors import BadInput
from cmig_studio.core.i18n import tr

MAX_TEXT_FILE_BYTES = 20_000_000


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise BadInput(tr("Can't read {path}: {cause}.").format(path=path, cause=error.strerror)) from None
    if len(data) > limit:
        message = tr("{name} is larger than the limit of {size} MB.")
        raise BadInput(message.format(name=path.name, size=limit // 1_000_000))
    return data


def read_text(path: Path) -> str:
    """The file's text, in any encoding that Notepad, Excel and Numbers save."""
    from charset_normalizer import from_bytes

    encodings = ["utf_8", "utf_16", "cp1252"]
    best = from_bytes(read_bytes(path, MAX_TEXT_FILE_BYTES), cp_isolation=encodings, threshold=1).best()
    if best is None:
        raise BadInput(tr("{name} is not a text file. Save it as UTF-8 text or CSV.").format(name=path.name))
    return str(best)


def write_atomically(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        with temporary.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def write_export(path: Path, data: bytes) -> None:
    """Writes a file that a person asked for, to a place that they chose."""
    try:
        write_atomically(path, data)
    except OSError as error:
        raise BadInput(tr("Can't write {path}: {cause}.").format(path=path, cause=error.strerror)) from None


def encodable(text: str) -> str:
    """Half a pasted emoji, or a byte of an argument that is not text, is no character. It becomes “?”."""
    return text.encode(errors="replace").decode()


def compact_json(record: object) -> bytes:
    try:
        return msgspec.json.encode(record)
    except UnicodeEncodeError:
        text = json.dumps(msgspec.to_builtins(record), ensure_ascii=False, separators=(",", ":"))
        return encodable(text).encode()


def readable_json(record: object) -> bytes:
    return msgspec.json.format(compact_json(record)) + b"\n"


def write_json(path: Path, record: object) -> None:
    write_atomically(path, readable_json(record))
