"""Each picture of a deck, encoded once, at the size of its largest appearance, with no metadata."""

import io
from collections.abc import Callable
from typing import NamedTuple

from cmig_studio.core import imaging
from cmig_studio.core.errors import BadInput
from cmig_studio.export.deck.page import Page, Photo

# A full page is sharp on a 4K screen, and a small picture bears zooming in.
PIXELS_PER_POINT, SPARE_PIXELS = 3, 240
JPEG_QUALITY = 86


class Encoded(NamedTuple):
    data: bytes
    is_png: bool
    width: int
    height: int


def encode_pictures(
    pages: list[Page], report: Callable[[float], None]
) -> tuple[dict[str, Encoded], dict[str, str]]:
    """By the picture's id: those that could be read, and why the others could not."""
    photos = [each for page in pages for each in page.elements if isinstance(each, Photo)]
    largest = {each.plate.id: each for each in sorted(photos, key=lambda each: each.box.width)}
    encoded, faults = {}, {}
    for index, (id, photo) in enumerate(largest.items()):
        report(index / len(largest))
        try:
            encoded[id] = _encode(photo)
        except BadInput as error:
            faults[id] = str(error)
    return encoded, faults


def _encode(photo: Photo) -> Encoded:
    longest = round(max(photo.box.width, photo.box.height) * PIXELS_PER_POINT + SPARE_PIXELS)
    image, file = imaging.decode(photo.plate.image, longest), io.BytesIO()
    # A sketch's flat colour is smaller and cleaner without loss.
    if photo.plate.is_sketch:
        image.save(file, "PNG")
    else:
        image.save(file, "JPEG", quality=JPEG_QUALITY, optimize=True)
    return Encoded(file.getvalue(), photo.plate.is_sketch, *image.size)
