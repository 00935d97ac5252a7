"""Decodes a picture the one way that tiles, scores and decks all see it: upright, sRGB and on white."""

import io
import os
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import BinaryIO

from msgspec import Struct
from PIL import ExifTags, Image, ImageCms, PngImagePlugin

from cmig_studio.core.errors import BadInput
from cmig_studio.core.files import read_bytes
from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import Suffix

MAX_PIXELS = 120_000_000
MAX_PICTURE_BYTES = 500_000_000
SUFFIXES: dict[str, Suffix] = {
    "PNG": "png", "JPEG": "jpg", "MPO": "jpg", "WEBP": "webp", "TIFF": "tif", "AVIF": "avif", "HEIF": "heic",
}  # fmt: skip
_QUARTER_TURNS = (5, 6, 7, 8)
_RIGHTING = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_HEIF_ENTRY = re.compile(
    rb"(?s)infe(?:[\0-\2].{7}|.{10})(?P<kind>.{4})(?:(?<=mime)[^\0]{0,999}\0(?P<content>[^\0]{0,999}))?"
)
# What Pillow and its plug-ins raise for a damaged file.
_DAMAGE = (
    OSError,
    ValueError,
    SyntaxError,
    EOFError,
    RuntimeError,
    TypeError,
    LookupError,
    ArithmeticError,
    struct.error,
)

# The limit above is checked here, with a message of our own.
Image.MAX_IMAGE_PIXELS = None
# Photoshop's history alone can pass Pillow's own limit of a megabyte.
PngImagePlugin.MAX_TEXT_CHUNK = 16_000_000


class Header(Struct, frozen=True):
    suffix: Suffix
    width: int
    height: int


def file_bytes(picture: bytes | Path) -> bytes:
    if isinstance(picture, bytes):
        return picture
    if _plain_file(picture).stat().st_size > MAX_PICTURE_BYTES:
        message = tr("The file is larger than the limit of {size} MB.")
        raise BadInput(message.format(size=MAX_PICTURE_BYTES // 1_000_000))
    return read_bytes(picture, MAX_PICTURE_BYTES)


def inspect(data: bytes) -> Header:
    """The real format and upright size of a picture that decodes to its end."""
    with opened(data) as image:
        suffix = SUFFIXES[image.format or ""]
        size = image.size
        # A JPEG is checked to its end just as well at an eighth of its size.
        image.draft(None, (1, 1))
        image.load()
        size = size if suffix == "jpg" else image.size
        turned = orientation(image) in _QUARTER_TURNS
        return Header(suffix, *(size[::-1] if turned else size))


def decode(picture: bytes | Path, longest: int | None = None) -> Image.Image:
    """The picture as RGB, shrunk if need be so that no side exceeds `longest`."""
    return _on_white(decode_with_alpha(picture, longest))


def decode_with_alpha(picture: bytes | Path, longest: int | None = None) -> Image.Image:
    """As `decode`, but RGBA where the picture has transparency."""
    with opened(picture) as stored:
        if longest:
            shrink = min(1, longest / max(stored.size))
            stored.draft(None, (max(1, round(stored.width * shrink)), max(1, round(stored.height * shrink))))
        stored.load()
        righting, profile = _RIGHTING.get(orientation(stored)), stored.info.get("icc_profile")
        image = _in_eight_bits(stored)
        # Shrinking comes first, since converting colours is the slow part.
        if longest:
            image.thumbnail((longest, longest), Image.Resampling.LANCZOS)
        image = _in_srgb(image, profile)
    # Nothing of the file's own metadata may travel with the pixels.
    image.info.clear()
    return image if righting is None else image.transpose(righting)


def exif_tags(image: Image.Image, folder: int | None = None) -> dict[int, object]:
    """Damaged EXIF costs only itself."""
    with suppress(*_DAMAGE):
        exif = image.getexif()
        return dict(exif.get_ifd(folder) if folder else exif)
    return {}


def orientation(image: Image.Image) -> int:
    stated = exif_tags(image).get(ExifTags.Base.Orientation)
    return stated if isinstance(stated, int) and stated in _RIGHTING else 1


def png_chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Each chunk's kind, and all of its bytes."""
    at = 8
    while at + 8 <= len(data) and (kind := data[at + 4 : at + 8]) != b"IEND":
        end = at + 12 + int.from_bytes(data[at : at + 4])
        yield kind, data[at:end]
        at = end


def heif_boxes(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    """The kind and the body of each box at one level of a HEIC or AVIF file."""
    at = 0
    while at + 8 <= len(data):
        size, start = int.from_bytes(data[at : at + 4]) or len(data) - at, at + 8
        if size == 1:
            size, start = int.from_bytes(data[start : start + 8]), start + 8
        yield data[at + 4 : at + 8], data[start : at + size]
        at = max(start, at + size)


@contextmanager
def opened(picture: bytes | Path) -> Iterator[Image.Image]:
    """The picture as stored. A failure to decode it inside the block is a `BadInput`."""
    try:
        with _file(picture) as file, Image.open(_checked(file), formats=formats()) as image:
            if image.width * image.height > MAX_PIXELS:
                message = tr("The picture has more than the limit of {count} megapixels.")
                raise BadInput(message.format(count=MAX_PIXELS // 1_000_000))
            yield image
    except _DAMAGE:
        message = tr("The file is damaged, or is not a PNG, JPEG, WebP, TIFF, AVIF or HEIC picture.")
        raise BadInput(message) from None


def _file(picture: bytes | Path) -> BinaryIO:
    return io.BytesIO(picture) if isinstance(picture, bytes) else _plain_file(picture).open("rb")


def _checked(file: BinaryIO) -> BinaryIO:
    """pi-heif crashes the whole process on a metadata item whose type is not text."""
    if file.read(8).endswith(b"ftyp"):
        file.seek(0)
        for meta in (body for kind, body in heif_boxes(file.read()) if kind == b"meta"):
            for entry in _HEIF_ENTRY.finditer(meta):
                if not (entry["kind"] + (entry["content"] or b"")).isascii():
                    raise ValueError("An item's type is not text")
    file.seek(0)
    return file


def _plain_file(path: Path) -> Path:
    """Opening a pipe or a device would never return."""
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises for a name that is too long)
        raise BadInput(tr("The picture's file is missing."))
    return path


@cache
def formats() -> list[str]:
    from pi_heif import register_heif_opener

    register_heif_opener()
    return [name for name in SUFFIXES if name != "MPO"]


def _in_eight_bits(image: Image.Image) -> Image.Image:
    """As L, RGB or CMYK, or the first two with alpha."""
    # Pillow clips deep grey to 8 bits where it should scale it.
    if image.mode.startswith("I"):
        return image.convert("I").point(lambda value: value / 257).convert("L")
    if image.mode == "F":
        return image.point(lambda value: value * 255).convert("L")
    mode = "L" if image.mode in ("1", "L", "LA") else "CMYK" if image.mode == "CMYK" else "RGB"
    mode += "A" if image.has_transparency_data else ""
    return image if image.mode == mode else image.convert(mode)


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    alpha = image.getchannel("A") if image.mode.endswith("A") else None
    if alpha:
        image = image.convert(image.mode.removesuffix("A"))
    if profile:
        # A profile that is broken, or made for another colour mode, leaves the values as they are.
        with suppress(ImageCms.PyCMSError, OSError, TypeError):
            srgb = ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode="RGB") or image
    image = image.convert("RGB")
    if alpha:
        image.putalpha(alpha)
    return image


def _on_white(image: Image.Image) -> Image.Image:
    if image.mode == "RGB":
        return image
    paper = Image.new("RGB", image.size, "white")
    paper.paste(image, mask=image)
    return paper
