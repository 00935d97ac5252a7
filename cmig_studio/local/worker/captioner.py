"""BLIP, BLIP-2 and other captioners that need no instruction."""

from pathlib import Path

import torch
from PIL import Image
from transformers import AutoModelForImageTextToText, AutoProcessor

from cmig_studio.core.task import Task
from cmig_studio.local.jobs import Describe, Lack
from cmig_studio.local.worker.devices import half
from cmig_studio.local.worker.engine import AS_DATA, Engine

MAX_TOKENS = 30
CPU_BATCH, GPU_BATCH = 16, 64


class Captioner(Engine):
    def __init__(self, folder: Path, device: torch.device) -> None:
        super().__init__(folder, device)
        self._processor = AutoProcessor.from_pretrained(folder, **AS_DATA)
        model = AutoModelForImageTextToText.from_pretrained(folder, dtype=half(device), **AS_DATA)
        self._model = model.to(device).eval()
        self._max_tokens = model.generation_config.max_new_tokens or MAX_TOKENS

    def run(self, job: Describe, task: Task) -> list[bytes | Lack]:
        size = CPU_BATCH if self.device.type == "cpu" else GPU_BATCH
        return self.look_at(job.paths, size, self._prepare, self._describe, task)

    def _prepare(self, picture: Image.Image) -> torch.Tensor:
        return self._processor.image_processor(picture, return_tensors="pt").pixel_values[0]

    def _describe(self, pixels: torch.Tensor) -> list[bytes]:
        pixels = pixels.to(self.device, self._model.dtype)
        tokens = self._model.generate(pixel_values=pixels, max_new_tokens=self._max_tokens, do_sample=False)
        return [
            text.strip().encode() for text in self._processor.batch_decode(tokens, skip_special_tokens=True)
        ]
