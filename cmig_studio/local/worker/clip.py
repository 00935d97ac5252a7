"""CLIP, through open_clip."""

from pathlib import Path

import open_clip
import torch
from open_clip.transformer import VisionTransformer

from cmig_studio.core.task import Task
from cmig_studio.local.jobs import EmbedClipTexts, EmbedPictures, Lack
from cmig_studio.local.worker.cpu import quick_float32
from cmig_studio.local.worker.devices import half
from cmig_studio.local.worker.engine import Engine, unit_rows

CPU_BATCH, GPU_BATCH = 16, 64


class Clip(Engine):
    def __init__(self, folder: Path, device: torch.device) -> None:
        super().__init__(folder, device)
        name = f"local-dir:{folder}"
        model, self._prepare = open_clip.create_model_from_pretrained(name)
        self._model = model.to(device, half(device)).eval()
        self._tokenizer = open_clip.get_tokenizer(name)
        visual = model.visual
        if type(visual) is VisionTransformer and visual.pool_type == "tok" and visual.attn_pool is None:
            # Only the first token is read from the last block, so the others can skip its largest layers.
            visual.transformer.resblocks[-1].mlp.register_forward_pre_hook(lambda _, args: args[0][:, :1])

    def run(self, job: EmbedClipTexts | EmbedPictures, task: Task) -> list[bytes | Lack]:
        size = CPU_BATCH if self.device.type == "cpu" else GPU_BATCH
        if isinstance(job, EmbedPictures):
            return self.look_at(job.paths, size, self._prepare, self._embed_pixels, task)
        rows: list[bytes | Lack] = []
        for batch in self.batches(job.texts, size, task):
            with quick_float32(self.device):
                rows += unit_rows(self._model.encode_text(self._tokenizer(batch).to(self.device)))
        return rows

    def _embed_pixels(self, pixels: torch.Tensor) -> list[bytes]:
        return unit_rows(self._model.encode_image(pixels.to(self.device).to(half(self.device))))
