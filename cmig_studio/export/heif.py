"""Repacks a HEIC or AVIF file (ISO/IEC 23008-12): its pictures as stored, with new EXIF and XMP items."""

import io
import struct
from collections.abc import Iterator

from cmig_studio.core.imaging import heif_boxes

_METADATA_ITEMS = (b"Exif", b"mime", b"uri ")
# Where an item's bytes lie: after the `meta` box, or inside it.
_IN_FILE, _IN_META = 0, 1


def repack_heif(data: bytes, exif: bytes, xmp: bytes) -> bytes:
    top = dict(heif_boxes(data))
    meta = dict(heif_boxes(top[b"meta"][4:]))
    entries = _entries(meta[b"iinf"])
    kept = {id: entry for id, (kind, entry) in entries.items() if kind not in _METADATA_ITEMS}
    contents = {
        id: found for id, found in _contents(meta[b"iloc"], (data, meta.get(b"idat", b""))) if id in kept
    }
    references = meta.get(b"iref", bytes(4))
    id_size = 4 if references[0] else 2
    links = [
        _box(kind, body)
        for kind, body in heif_boxes(references[4:])
        if int.from_bytes(body[:id_size]) in kept
    ]
    primary = int.from_bytes(meta[b"pitm"][4:])
    added = [(b"Exif\0", bytes(4) + exif)] * bool(exif) + [(b"mime\0application/rdf+xml\0", xmp)] * bool(xmp)
    for id, (kind, body) in enumerate(added, max(entries) + 1):
        kept[id], contents[id] = struct.pack(">BxxxHxx", 2, id) + kind, (_IN_FILE, body)
        links.append(_box(b"cdsc", id.to_bytes(id_size) + b"\0\1" + primary.to_bytes(id_size)))
    stores = [
        b"".join(body for where, body in contents.values() if where == each) for each in (_IN_FILE, _IN_META)
    ]
    # Any sequence of frames is left behind, so the file must not claim one.
    brands = top[b"ftyp"].replace(b"avis", b"avif").replace(b"msf1", b"mif1")

    def head(start: int) -> bytes:
        parts = {
            b"hdlr": meta[b"hdlr"],
            b"pitm": meta[b"pitm"],
            b"iloc": _locations(contents, start),
            b"iinf": struct.pack(">IH", 0, len(kept))
            + b"".join(_box(b"infe", each) for each in kept.values()),
            b"iref": references[:4] + b"".join(links) if links else b"",
            b"iprp": b"".join(
                _box(kind, _undescribed(body) if kind == b"ipco" else body)
                for kind, body in heif_boxes(meta[b"iprp"])
            ),
            b"idat": stores[_IN_META],
        }
        inside = b"".join(_box(kind, body) for kind, body in parts.items() if body)
        return _box(b"ftyp", brands) + _box(b"meta", bytes(4) + inside)

    return head(len(head(0)) + 8) + _box(b"mdat", stores[_IN_FILE])


def _box(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body) + 8) + kind + body


def _entries(table: bytes) -> dict[int, tuple[bytes, bytes]]:
    """Each item's kind and its entry, less its name."""
    entries = {}
    for _, entry in heif_boxes(table[8 if table[0] else 6 :]):
        end = 8 if entry[0] > 2 else 6
        entries[int.from_bytes(entry[4:end])] = entry[end + 2 : end + 6], entry[: end + 6] + b"\0"
    return entries


def _contents(table: bytes, stores: tuple[bytes, bytes]) -> Iterator[tuple[int, tuple[int, bytes]]]:
    file, version = io.BytesIO(table[6:]), table[0]
    offset_size, length_size, base_size, index_size = *divmod(table[4], 16), *divmod(table[5], 16)
    room = sum(map(len, stores))

    def number(size: int) -> int:
        if len(digits := file.read(size)) < size:
            raise EOFError
        return int.from_bytes(digits)

    id_size = 4 if version > 1 else 2
    for _ in range(number(id_size)):
        id, where = number(id_size), number(2) % 16 if version else _IN_FILE
        number(2)
        base, extents = number(base_size), []
        for _ in range(number(2)):
            number(index_size if version else 0)
            start, length = base + number(offset_size), number(length_size)
            extents.append(stores[where][start : start + length if length else None])
            room -= len(extents[-1]) or 1
            # Items may share bytes, but not so many that a small file fills the memory.
            if room < -16 * len(stores[_IN_FILE]):
                raise ValueError
        yield id, (where, b"".join(extents))


def _locations(contents: dict[int, tuple[int, bytes]], start: int) -> bytes:
    rows, ends = [], [start, 0]
    for id, (where, body) in contents.items():
        rows.append(struct.pack(">HHxxHII", id, where, 1, ends[where], len(body)))
        ends[where] += len(body)
    return struct.pack(">BxxxBxH", 1, 0x44, len(rows)) + b"".join(rows)


def _undescribed(properties: bytes) -> bytes:
    """A description is emptied and not removed, since properties are known by their places."""
    return b"".join(
        _box(kind, bytes(8) if kind == b"udes" else body) for kind, body in heif_boxes(properties)
    )
