"""Decodes a picture the one way that tiles, scores and decks all see it: upright, sRGB and on white."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from msgspec import Struct
from PIL import ExifTags, Image, ImageCms, ImageOps

from cmig_studio.core.errors import BadInput
from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import Suffix

MAX_PIXELS = 120_000_000
MAX_PICTURE_BYTES = 500_000_000
SUFFIXES: dict[str, Suffix] = {
    "PNG": "png", "JPEG": "jpg", "MPO": "jpg", "WEBP": "webp", "TIFF": "tif", "AVIF": "avif", "HEIF": "heic",
}  # fmt: skip
_QUARTER_TURNS = (5, 6, 7, 8)

# The limit above is checked here, with a message of our own.
Image.MAX_IMAGE_PIXELS = None


class Header(Struct, frozen=True):
    suffix: Suffix
    width: int
    height: int


def inspect(data: bytes) -> Header:
    """The real format and upright size of a picture that decodes to its end."""
    with opened(data) as image:
        suffix = SUFFIXES[image.format or ""]
        image.load()
        turned = image.getexif().get(ExifTags.Base.Orientation) in _QUARTER_TURNS
        return Header(suffix, *(image.size[::-1] if turned else image.size))


def decode(picture: bytes | Path, longest: int | None = None) -> Image.Image:
    """The picture as RGB, shrunk if need be so that no side exceeds `longest`."""
    with opened(picture) as stored:
        if longest:
            stored.draft(None, (longest, longest))
        image = _on_white(_in_srgb(ImageOps.exif_transpose(stored)))
    if longest:
        image.thumbnail((longest, longest), Image.Resampling.LANCZOS)
    return image


@contextmanager
def opened(picture: bytes | Path) -> Iterator[Image.Image]:
    """The picture as stored. A failure to decode it inside the block is a `BadInput`."""
    file = io.BytesIO(picture) if isinstance(picture, bytes) else picture
    try:
        with Image.open(file, formats=_formats()) as image:
            if image.width * image.height > MAX_PIXELS:
                message = tr("The picture has more than the limit of {count} megapixels.")
                raise BadInput(message.format(count=MAX_PIXELS // 1_000_000))
            yield image
    except FileNotFoundError:
        raise BadInput(tr("The picture's file is missing.")) from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):
        message = tr("The file is damaged, or is not a PNG, JPEG, WebP, TIFF, AVIF or HEIC picture.")
        raise BadInput(message) from None


@cache
def _formats() -> list[str]:
    from pi_heif import register_heif_opener

    register_heif_opener()
    return [name for name in SUFFIXES if name != "MPO"]


def _in_srgb(image: Image.Image) -> Image.Image:
    profile = image.info.get("icc_profile")
    if image.mode.startswith("I"):
        # Pillow clips 16-bit grey to 8 bits where it should scale it.
        image = image.convert("I").point(lambda value: value / 257).convert("L")
    alpha = image.convert("RGBA").getchannel("A") if image.has_transparency_data else None
    if image.mode not in ("L", "RGB", "CMYK"):
        image = image.convert("L" if image.mode == "LA" else "RGB")
    if profile:
        # A profile that is broken, or made for another colour mode, leaves the values as they are.
        with suppress(ImageCms.PyCMSError, OSError):
            srgb = ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode="RGB") or image
    image = image.convert("RGB")
    if alpha:
        image.putalpha(alpha)
    return image


def _on_white(image: Image.Image) -> Image.Image:
    if image.mode == "RGBA":
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    # Nothing of the file's own metadata may travel with the pixels.
    image.info.clear()
    return image
