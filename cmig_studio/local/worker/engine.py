"""What every loaded model has in common."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import torch
from PIL import Image

from cmig_studio.core.errors import BadInput
from cmig_studio.core.imaging import decode
from cmig_studio.core.task import Task
from cmig_studio.local.jobs import Lack
from cmig_studio.local.worker.cpu import quick_float32

Item = TypeVar("Item")

# Passed to every `from_pretrained`: loading never downloads, and never runs a model's own code.
AS_DATA = {"local_files_only": True, "trust_remote_code": False}
MAX_THRIFT = 2

# Pillow decodes and resizes without the interpreter's lock. The process ends by `os._exit`, not waiting.
_decoders = ThreadPoolExecutor(min(16, os.cpu_count() or 1))


class Engine(ABC):
    # Two large models are never loaded together.
    large: ClassVar[bool] = False

    def __init__(self, folder: Path, device: torch.device) -> None:
        self.device = device
        # Rises each time memory runs out, up to MAX_THRIFT: the engine then works in smaller pieces.
        self.thrift = 0

    @abstractmethod
    def run(self, job: Any, task: Task) -> object: ...

    def batches(self, items: Sequence[Item], size: int, task: Task) -> Iterator[Sequence[Item]]:
        size = (size, max(1, size // 4), 1)[self.thrift]
        for start in range(0, len(items), size):
            task.check()
            task.report(start / len(items))
            yield items[start : start + size]

    def look_at(
        self,
        paths: Sequence[Path],
        size: int,
        prepare: Callable[[Image.Image], torch.Tensor],
        compute: Callable[[torch.Tensor], list[bytes]],
        task: Task,
    ) -> list[bytes | Lack]:
        """Decodes the pictures in parallel, and computes on those that can be read."""

        def read(path: Path) -> torch.Tensor | Lack:
            try:
                return prepare(decode(path))
            except BadInput as error:
                return Lack(str(error))

        answers: list[bytes | Lack] = []
        for batch in self.batches(paths, size, task):
            with _one_thread_each():
                pictures = list(_decoders.map(read, batch))
            pixels = [picture for picture in pictures if not isinstance(picture, Lack)]
            with quick_float32(self.device):
                values = iter(compute(torch.stack(pixels)) if pixels else ())
            answers += [picture if isinstance(picture, Lack) else next(values) for picture in pictures]
        return answers


@contextmanager
def _one_thread_each() -> Iterator[None]:
    """Or every decoder would start a full set of torch's threads for its little arithmetic."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def unit_rows(embeddings: torch.Tensor) -> list[bytes]:
    rows = torch.nn.functional.normalize(embeddings.float(), dim=-1).cpu()
    if not rows.isfinite().all():
        raise ArithmeticError("its output is not a number")
    return [row.tobytes() for row in rows.numpy()]
