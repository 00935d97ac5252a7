"""CLIP, through open_clip."""

from pathlib import Path

import open_clip
import torch

from cmig_studio.core.task import Task
from cmig_studio.local.jobs import EmbedClipTexts, EmbedPictures, Lack
from cmig_studio.local.worker.devices import half
from cmig_studio.local.worker.engine import Engine, unit_rows

BATCH = 32


class Clip(Engine):
    def __init__(self, folder: Path, device: torch.device) -> None:
        super().__init__(folder, device)
        name = f"local-dir:{folder}"
        model, self._prepare = open_clip.create_model_from_pretrained(name)
        self._model = model.to(device, half(device)).eval()
        self._tokenizer = open_clip.get_tokenizer(name)

    def run(self, job: EmbedClipTexts | EmbedPictures, task: Task) -> list[bytes | Lack]:
        if isinstance(job, EmbedPictures):
            return self.look_at(job.paths, BATCH, self._prepare, self._embed_pixels, task)
        rows: list[bytes | Lack] = []
        for batch in self.batches(job.texts, BATCH, task):
            rows += unit_rows(self._model.encode_text(self._tokenizer(batch).to(self.device)))
        return rows

    def _embed_pixels(self, pixels: torch.Tensor) -> list[bytes]:
        return unit_rows(self._model.encode_image(pixels.to(self.device, half(self.device))))
