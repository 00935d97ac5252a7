"""Numbered pins and boxes on a picture. A pin's number is its place in the list."""

from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import Pin
from cmig_studio.studio.document import Document


def add_pin(document: Document, picture_id: str, pin: Pin) -> None:
    document.mark([picture_id], tr("Add a pin"), pins=(*document.picture(picture_id).marks.pins, pin))


def change_pin(document: Document, picture_id: str, index: int, pin: Pin) -> None:
    pins = document.picture(picture_id).marks.pins
    changed = (*pins[:index], pin, *pins[index + 1 :])
    document.mark([picture_id], tr("Edit the pin"), f"pin {index}", pins=changed)


def remove_pin(document: Document, picture_id: str, index: int) -> None:
    pins = document.picture(picture_id).marks.pins
    document.mark([picture_id], tr("Remove the pin"), pins=pins[:index] + pins[index + 1 :])
