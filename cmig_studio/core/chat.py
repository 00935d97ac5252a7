"""What the reasoner and METCL ask of a language model, wherever it runs."""

from collections.abc import Sequence
from typing import Literal, Protocol, TypeVar

from msgspec import Struct

from cmig_studio.core.task import Task

Reply = TypeVar("Reply", bound=Struct)


class Message(Struct, frozen=True):
    role: Literal["system", "user", "assistant"]
    text: str
    # A PNG or JPEG file, for a model that can see.
    image: bytes | None = None


class Chat(Protocol):
    @property
    def label(self) -> str:
        """The model's name, shown as the author of what it writes."""

    def ask(self, messages: Sequence[Message], reply: type[Reply], task: Task) -> Reply:
        """A reply bound to the schema of `reply` and validated, or a `StudioError`."""
