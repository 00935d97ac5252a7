"""BLIP, BLIP-2 and other captioners that need no instruction."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import torch
from PIL import Image
from transformers import AutoModelForImageTextToText, AutoProcessor
from transformers.modeling_outputs import BaseModelOutputWithPooling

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
        if model.config.model_type == "blip":
            vision = model.vision_model
            for layer in vision.encoder.layers:
                layer.self_attn.forward = partial(_fused_attention, layer.self_attn)
            if device.type == "cpu":
                vision.forward = partial(_one_by_one, vision.forward)

    def run(self, job: Describe, task: Task) -> list[bytes | Lack]:
        size = CPU_BATCH if self.device.type == "cpu" else GPU_BATCH
        # A batch takes seconds on a CPU, so Cancel is heard at every layer.
        hook = torch.nn.modules.module.register_module_forward_pre_hook(lambda *_: task.check())
        with hook:
            return self.look_at(job.paths, size, self._prepare, self._describe, task)

    def _prepare(self, picture: Image.Image) -> torch.Tensor:
        return self._processor.image_processor(picture, return_tensors="pt").pixel_values[0]

    def _describe(self, pixels: torch.Tensor) -> list[bytes]:
        pixels = pixels.to(self.device).to(self._model.dtype)
        tokens = self._model.generate(pixel_values=pixels, max_new_tokens=self._max_tokens, do_sample=False)
        return [
            text.strip().encode() for text in self._processor.batch_decode(tokens, skip_special_tokens=True)
        ]


def _fused_attention(layer: Any, hidden_states: torch.Tensor, **_: Any) -> tuple[torch.Tensor, None]:
    """The same sums as BLIP's own attention, which writes out a 577 by 577 table for every head."""
    heads = layer.qkv(hidden_states).unflatten(-1, (3, layer.num_heads, -1)).permute(2, 0, 3, 1, 4)
    mixed = torch.nn.functional.scaled_dot_product_attention(*heads)
    return layer.projection(mixed.transpose(1, 2).flatten(2)), None


def _one_by_one(see: Callable[..., Any], pixel_values: torch.Tensor, **options: Any) -> Any:
    """One picture's activations stay in the CPU's cache. Only the writing gains from a batch."""
    states = [see(pixel_values=picture, **options).last_hidden_state for picture in pixel_values.split(1)]
    return BaseModelOutputWithPooling(last_hidden_state=torch.cat(states))
