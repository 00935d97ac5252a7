"""CMIG Studio turns a metaphor into a picture, with every step of the reasoning editable."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cmig_studio.core.errors import StudioError
    from cmig_studio.core.settings import Settings
    from cmig_studio.studio import edits
    from cmig_studio.studio.orders import Order
    from cmig_studio.studio.studio import Studio

__all__ = ["Order", "Settings", "Studio", "StudioError", "edits"]

_HOMES = {
    "Order": "studio.orders",
    "Settings": "core.settings",
    "Studio": "studio.studio",
    "StudioError": "core.errors",
}


def __getattr__(name: str) -> object:
    """Imports on first use, so that the model process does not load the API above it."""
    if name == "edits":
        return import_module("cmig_studio.studio.edits")
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(import_module(f"cmig_studio.{_HOMES[name]}"), name)
