"""What the studio and the model process say to each other. Both ends are ours, so messages are pickled."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

from msgspec import Struct

from cmig_studio.core.chat import Message
from cmig_studio.local.catalogue import Installed

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Vectors = NDArray[np.float32]

Result = TypeVar("Result")
Fault = Literal["memory", "device", "load", "run", "too_long", "died"]

# The first argument that makes a bundled program act as the model process.
WORKER_FLAG = "--model-process"


class Lack(Struct, frozen=True):
    """Stands in for one answer that can't be had, such as that for an unreadable picture."""

    reason: str


class Completion(Struct, frozen=True):
    text: str
    tokens: int
    # How many of the prompt's tokens had been read before.
    reused: int


class Job(Struct, Generic[Result], frozen=True):
    """Work whose answer is a `Result`."""


class NameDevice(Job[str], frozen=True):
    device: str


class ModelJob(Job[Result], frozen=True):
    model: Installed
    device: str


class EmbedSentences(ModelJob[list[bytes]], frozen=True):
    texts: list[str]


class EmbedClipTexts(ModelJob[list[bytes]], frozen=True):
    texts: list[str]


class EmbedPictures(ModelJob[list[bytes | Lack]], frozen=True):
    paths: list[Path]


class Describe(ModelJob[list[bytes | Lack]], frozen=True):
    """Answered with a caption in UTF-8 for each picture."""

    paths: list[Path]


class Entail(ModelJob[list[float]], frozen=True):
    premise: str
    hypotheses: list[str]


class Complete(ModelJob[Completion], frozen=True):
    messages: list[Message]
    schema: dict[str, Any]
    max_tokens: int


class Elaborate(ModelJob[str], frozen=True):
    text: str
    seed: int


class Draw(ModelJob[bytes | None], frozen=True, kw_only=True):
    """Answered with a PNG file, or with None where the model's safety checker blanked the picture."""

    prompt: str
    avoid: str
    aspect: str
    seed: int | None
    reference: bytes | None
    # None leaves the choice to the pipeline.
    steps: int | None
    guidance: float | None
    side: int | None


class Cancel(Struct, frozen=True):
    pass


class Progress(Struct, frozen=True):
    """`fraction` is None while the end is not in sight."""

    fraction: float | None
    loading: bool = False


class Done(Struct, frozen=True):
    result: Any


class Failed(Struct, frozen=True):
    fault: Fault
    detail: str = ""


class JobFailed(Exception):
    def __init__(self, fault: Fault, detail: str = "") -> None:
        super().__init__(fault, detail)
        self.fault = fault
        self.detail = detail
