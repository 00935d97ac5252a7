"""The loaded models. Keeps them within the device's memory, and retries a job when that runs out."""

from pathlib import Path
from typing import Any

import torch

from cmig_studio.core.errors import Cancelled
from cmig_studio.core.task import Task
from cmig_studio.local import jobs
from cmig_studio.local.catalogue import Installed
from cmig_studio.local.jobs import Fault, JobFailed
from cmig_studio.local.worker import devices
from cmig_studio.local.worker.engine import MAX_THRIFT, Engine

# Room for a model's activations, beside its weights.
_HEADROOM_BYTES = 2**30
_MAX_DETAIL = 200

Key = tuple[type[Engine], Installed, str]


class Shelf:
    def __init__(self) -> None:
        # The least recently used comes first.
        self._engines: dict[Key, Engine] = {}

    def run(self, job: jobs.Job[Any], task: Task) -> object:
        torch.set_grad_enabled(False)
        task.check()
        if isinstance(job, jobs.NameDevice):
            return devices.describe(devices.choose(job.device))
        assert isinstance(job, jobs.ModelJob)
        device = devices.choose(job.device)
        while True:
            fault: Fault = "load"
            try:
                key = (engine_for(job), job.model, job.device)
                self._bring_forward(key, device, task)
                fault = "run"
                task.check()
                return self._engines[key].run(job, task)
            except (Cancelled, JobFailed):
                raise
            except Exception as error:
                if not devices.is_out_of_memory(error):
                    raise JobFailed(fault, _detail(error, job.model.folder)) from error
            # Outside the handler, whose traceback would keep the failed attempt's tensors alive.
            device = self._economise(key, device)

    def clear(self) -> None:
        if self._engines:
            self._engines.clear()
            devices.release_memory()

    def _bring_forward(self, key: Key, device: torch.device, task: Task) -> None:
        self._engines[key] = self._engines.pop(key) if key in self._engines else self._load(key, device, task)

    def _load(self, key: Key, device: torch.device, task: Task) -> Engine:
        kind, model, _ = key
        task.report(None, "loading")
        for other in list(self._engines):
            crowded = devices.free_bytes(device) < model.size_bytes + _HEADROOM_BYTES
            if crowded or (kind.large and other[0].large):
                del self._engines[other]
                devices.release_memory()
        # The system would swap for minutes, or kill something, before an allocation failed.
        if device.type == "cpu" and devices.free_bytes(device) < model.size_bytes // 2:
            raise MemoryError
        return kind(model.folder, device)

    def _economise(self, key: Key, device: torch.device) -> torch.device:
        """Unloads the other models and works in smaller pieces, then moves to the CPU, then gives up."""
        engine = self._engines.pop(key, None)
        had_company = bool(self._engines)
        self._engines.clear()
        if engine and engine.thrift < MAX_THRIFT:
            engine.thrift += 1
            self._engines[key] = engine
        elif engine or not had_company:
            exhausted = (engine.device if engine else device).type == "cpu"
            engine = None
            if exhausted:
                devices.release_memory()
                raise JobFailed("memory")
            device = devices.CPU
        devices.release_memory()
        return device


def engine_for(job: jobs.ModelJob[Any]) -> type[Engine]:
    """Each library takes seconds to import, so only the one in use is."""
    match job:
        case jobs.EmbedClipTexts() | jobs.EmbedPictures():
            from cmig_studio.local.worker.clip import Clip

            return Clip
        case jobs.Describe():
            from cmig_studio.local.worker.captioner import Captioner

            return Captioner
        case jobs.EmbedSentences():
            from cmig_studio.local.worker.sentences import Sentences

            return Sentences
        case jobs.Entail():
            from cmig_studio.local.worker.entailment import Entailment

            return Entailment
        case jobs.Complete():
            from cmig_studio.local.worker.writer import Writer

            return Writer
        case jobs.Elaborate():
            from cmig_studio.local.worker.vipe import Vipe

            return Vipe
        case jobs.Draw():
            from cmig_studio.local.worker.painter import Painter

            return Painter
    raise TypeError(job)


def _detail(error: Exception, folder: Path) -> str:
    """One short line without the model's path: a missing score's reason is saved in the project."""
    line = (str(error).strip().splitlines() or [type(error).__name__])[0]
    return line.replace(str(folder), folder.name).replace(str(Path.home()), "~")[:_MAX_DETAIL].rstrip(".: ")
