"""Failures that a designer can act on. The message says what happened and what to do, and holds no key."""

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
