"""Repacks a picture with only the metadata given. Its pixels, profile and rotation are copied as stored."""

import io
import re
import struct
import zlib
from collections.abc import Iterator
from itertools import accumulate

from msgspec import Struct
from PIL import ExifTags, Image, TiffImagePlugin

from cmig_studio.core import imaging
from cmig_studio.core.errors import BadInput
from cmig_studio.core.i18n import tr
from cmig_studio.export.heif import repack_heif
from cmig_studio.export.metadata import EXIF_FOLDER, USER_COMMENT

_PNG_KEPT = b"IHDR PLTE tRNS gAMA cHRM sRGB iCCP cICP sBIT pHYs IDAT".split()
_WEBP_KEPT = (b"ICCP", b"ALPH", b"VP8 ", b"VP8L", b"ANIM", b"ANMF")
# The application segments that say how to read a JPEG's colours, by marker.
_JPEG_KEPT = {0xE0: b"JFIF\0", 0xE2: b"ICC_PROFILE\0", 0xEE: b"Adobe"}
_JPEG_MARKER = re.compile(rb"\xff([^\x00\x01\xd0-\xd7\xff])")
_JPEG_SEGMENT_BYTES = 65_533
# The tags that say how to read a TIFF's pixels.
_TIFF_KEPT = (
    256, 257, 258, 259, 262, 266, 274, 277, 278, 279, 282, 283, 284, 292, 293, 296, 317, 320,
    322, 323, 325, 332, 338, 339, 347, 529, 530, 531, 532, 34675,
)  # fmt: skip


class Labels(Struct, frozen=True):
    xmp: bytes = b""
    parameters: str = ""
    # Further text chunks, for a PNG.
    chunks: dict[str, str] = {}


def repack(data: bytes, labels: Labels) -> bytes:
    with imaging.opened(data) as image:
        suffix, exif = imaging.SUFFIXES[image.format or ""], Image.Exif()
        if suffix == "tif":
            return _tiff(data, labels)
        if suffix in ("avif", "heic"):
            # These formats keep their rotation apart from EXIF.
            return repack_heif(data, _bare(_add_comment(exif, labels)), labels.xmp)
        if (turn := imaging.orientation(image)) != 1:
            exif[ExifTags.Base.Orientation] = turn
        if suffix == "png":
            return _png(data, exif, labels)
        _add_comment(exif, labels)
        return _jpeg(data, exif, labels) if suffix == "jpg" else _webp(data, image, exif, labels)


def _add_comment(exif: Image.Exif, labels: Labels) -> Image.Exif:
    if labels.parameters:
        exif[EXIF_FOLDER] = {USER_COMMENT: b"UNICODE\0" + labels.parameters.encode("utf-16-be")}
    return exif


def _bare(exif: Image.Exif) -> bytes:
    return exif.tobytes().removeprefix(b"Exif\0\0") if len(exif) else b""


def _png(data: bytes, exif: Image.Exif, labels: Labels) -> bytes:
    def chunk(kind: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    kept = [whole for kind, whole in imaging.png_chunks(data) if kind in _PNG_KEPT]
    texts = {"parameters": labels.parameters, **labels.chunks, "XML:com.adobe.xmp": labels.xmp.decode()}
    added = [chunk(b"eXIf", _bare(exif))] if len(exif) else []
    for key, text in texts.items():
        # Some tools read `parameters` only from the older kind of chunk, which holds no other scripts.
        plain = key == "parameters" and text.isascii() and "\0" not in text
        kind, gap = (b"tEXt", 1) if plain else (b"iTXt", 5)
        added += [chunk(kind, key.encode() + bytes(gap) + text.encode())] if text else []
    return b"".join([data[:8], kept[0], *added, *kept[1:], chunk(b"IEND", b"")])


def _jpeg(data: bytes, exif: Image.Exif, labels: Labels) -> bytes:
    bodies = [exif.tobytes()] if len(exif) else []
    bodies += [b"http://ns.adobe.com/xap/1.0/\0" + labels.xmp] if labels.xmp else []
    if any(len(body) > _JPEG_SEGMENT_BYTES for body in bodies):
        raise BadInput(
            tr("The recipe is too long for a JPEG file. Shorten its prompts, or export the original.")
        )
    added = [b"\xff\xe1" + struct.pack(">H", len(body) + 2) + body for body in bodies]
    kept = list(_jpeg_parts(data))
    first = int(kept[0].startswith(b"\xff\xe0"))
    return b"".join([b"\xff\xd8", *kept[:first], *added, *kept[first:], b"\xff\xd9"])


def _jpeg_parts(data: bytes) -> Iterator[bytes]:
    """Up to the end of the first picture: phones append depth maps, previews and video."""
    found = _JPEG_MARKER.search(data, 2)
    while found and (marker := found[1][0]) != 0xD9:
        start, body = found.start(), found.end() + 2
        end = found.end() + max(2, int.from_bytes(data[found.end() : body]))
        found = _JPEG_MARKER.search(data, end)
        if marker == 0xDA:
            yield data[start : found.start() if found else None]
        elif marker == 0xE0 and data.startswith(_JPEG_KEPT[marker], body):
            # Without its thumbnail, which may show the picture before it was cropped.
            yield b"\xff\xe0\x00\x10" + data[body : body + 12] + bytes(2)
        elif marker < 0xE0 or (marker in _JPEG_KEPT and data.startswith(_JPEG_KEPT[marker], body)):
            yield data[start:end]


def _webp(data: bytes, image: Image.Image, exif: Image.Exif, labels: Labels) -> bytes:
    chunks, at = [], 12
    while at + 8 <= min(len(data), 8 + int.from_bytes(data[4:8], "little")):
        size = int.from_bytes(data[at + 4 : at + 8], "little")
        if data[at : at + 4] in _WEBP_KEPT:
            chunks.append((data[at : at + 4], data[at + 8 : at + 8 + size]))
        at += 8 + size + size % 2
    chunks += [(kind, body) for kind, body in ((b"EXIF", _bare(exif)), (b"XMP ", labels.xmp)) if body]
    bits = {b"ICCP": 0x20, b"EXIF": 0x08, b"XMP ": 0x04, b"ANIM": 0x02}
    flags = sum({bits.get(kind, 0) for kind, _ in chunks}) + 0x10 * image.has_transparency_data
    header = struct.pack("<I", flags) + b"".join((side - 1).to_bytes(3, "little") for side in image.size)
    body = b"".join(
        kind + struct.pack("<I", len(part)) + part + bytes(len(part) % 2)
        for kind, part in [(b"VP8X", header), *chunks]
    )
    return b"RIFF" + struct.pack("<I", len(body) + 4) + b"WEBP" + body


def _tiff(data: bytes, labels: Labels) -> bytes:
    """The first page, without Photoshop's layers."""
    old = TiffImagePlugin.TiffImageFile(io.BytesIO(data)).tag_v2
    header = b"II*\0\x08\0\0\0" if data.startswith(b"II") else b"MM\0*\0\0\0\x08"
    new = TiffImagePlugin.ImageFileDirectory_v2(header)
    for tag in (tag for tag in _TIFF_KEPT if tag in old):
        new[tag] = old[tag]
    if labels.xmp:
        new[TiffImagePlugin.XMP] = labels.xmp
    strips = TiffImagePlugin.STRIPOFFSETS in old
    places, sizes = (273, 279) if strips else (324, 325)
    if sum(old[sizes]) > 16 * len(data):
        raise ValueError("The strips overlap")
    parts = [data[at : at + size] for at, size in zip(old[places], old[sizes], strict=True)]
    new.tagtype[places] = new.tagtype[sizes] = 4
    new[places] = tuple(accumulate(map(len, parts[:-1]), initial=0))
    if not strips:
        # Pillow moves the strips past the directory by itself, but not tiles.
        start = len(header) + len(new.tobytes(len(header)))
        new[places] = tuple(start + at for at in new[places])
    return b"".join([header, new.tobytes(len(header)), *parts])
