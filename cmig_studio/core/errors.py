"""Failures that a designer can act on. The message says what happened and what to do, and holds no key."""

import traceback
from pathlib import Path
from typing import Literal

from cmig_studio.core.i18n import tr

ServiceFault = Literal[
    "unreachable", "key", "credit", "refused", "model", "rate", "timeout", "garbled", "blocked", "other"
]  # fmt: skip


class StudioError(Exception):
    """The base of every expected failure."""


class BadInput(StudioError):
    """Text, a file or an option that can't be used as it is."""


class StorageError(StudioError):
    """A project can't be opened or saved."""


class ModelUnavailable(StudioError):
    """A local model is missing, or failed to load or run."""


class ServiceError(StudioError):
    def __init__(self, fault: ServiceFault, message: str) -> None:
        super().__init__(message)
        self.fault = fault


class Cancelled(StudioError):
    def __init__(self) -> None:
        super().__init__(tr("Cancelled."))


def unexpected(error: Exception) -> StudioError:
    """Says where a fault of ours arose. Its own text may hold a key or a note, so that stays out."""
    frames = traceback.extract_tb(error.__traceback__)
    place = f"{Path(frames[-1].filename).name}:{frames[-1].lineno}" if frames else ""
    message = tr("Something went wrong ({kind}).").format(kind=f"{type(error).__name__} {place}".strip())
    reported = StudioError(message)
    reported.__cause__ = error
    return reported
