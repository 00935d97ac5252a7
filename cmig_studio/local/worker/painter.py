"""An image model, through diffusers."""

import inspect
import io
from pathlib import Path
from typing import Any

import torch
from diffusers import DiffusionPipeline

from cmig_studio.core.aspect import pixel_size
from cmig_studio.core.imaging import decode
from cmig_studio.core.task import Task
from cmig_studio.local.jobs import Draw
from cmig_studio.local.worker import cpu, devices
from cmig_studio.local.worker.devices import CPU
from cmig_studio.local.worker.engine import AS_DATA, Engine

# Room for the activations of a picture of a megapixel.
WORKING_BYTES = 3 * 2**30
CPU_SIDE = 512
# Every pipeline takes sizes in multiples of this.
SIZE_STEP = 32

WHOLE, BY_PART, BY_LAYER = range(3)


class Painter(Engine):
    large = True

    def __init__(self, folder: Path, device: torch.device) -> None:
        super().__init__(folder, device)
        self._pipeline = DiffusionPipeline.from_pretrained(
            folder, dtype=_precision(folder, device), **AS_DATA
        )
        self._pipeline.set_progress_bar_config(disable=True)
        self._takes = inspect.signature(self._pipeline.__call__).parameters
        self._offloading: int | None = None

    def run(self, job: Draw, task: Task) -> bytes | None:
        self._place()

        def step_done(pipeline: Any, step: int, _timestep: Any, tensors: dict[str, Any]) -> dict[str, Any]:
            task.check()
            # One more step stands for turning the latents into pixels.
            task.report((step + 1) / (pipeline.num_timesteps + 1))
            return tensors

        width, height = pixel_size(job.aspect, job.side or self._natural_side(), SIZE_STEP)
        options = {
            "negative_prompt": job.avoid or None,
            "num_inference_steps": job.steps,
            "guidance_scale": job.guidance,
            "image": decode(job.reference) if job.reference else None,
            # Noise from the CPU gives a seed the same start on every device.
            "generator": None if job.seed is None else torch.Generator().manual_seed(job.seed),
            "callback_on_step_end": step_done,
        }
        taken = {name: value for name, value in options.items() if value is not None and name in self._takes}
        task.report(0)
        try:
            output = self._pipeline(prompt=job.prompt, width=width, height=height, **taken)
        finally:
            # A pipeline that stops early leaves the part it was using on the GPU.
            self._pipeline.maybe_free_model_hooks()
        if any(getattr(output, "nsfw_content_detected", None) or ()):
            return None
        file = io.BytesIO()
        output.images[0].save(file, "PNG")
        return file.getvalue()

    def _natural_side(self) -> int:
        pipeline = self._pipeline
        unet = getattr(pipeline, "unet", None)
        latents = unet.config.sample_size if unet else getattr(pipeline, "default_sample_size", None)
        side: int = latents * pipeline.vae_scale_factor if latents else 1024
        return min(side, CPU_SIDE) if self.device.type == "cpu" else side

    def _place(self) -> None:
        """Puts as much on the GPU as fits, and less each time that memory runs out."""
        if self.thrift and hasattr(vae := getattr(self._pipeline, "vae", None), "enable_tiling"):
            vae.enable_tiling()  # type: ignore[union-attr]
        if self.device == CPU or self._offloading == self.thrift:
            return
        if self._offloading is None:
            self.thrift = max(self.thrift, self._least_offloading())
        self._offloading = self.thrift
        if self._offloading == WHOLE:
            self._pipeline.to(self.device)
        elif self._offloading == BY_PART:
            self._pipeline.enable_model_cpu_offload(device=self.device)
        else:
            self._pipeline.enable_sequential_cpu_offload(device=self.device)

    def _least_offloading(self) -> int:
        parts = [part for part in self._pipeline.components.values() if isinstance(part, torch.nn.Module)]
        sizes = [sum(weights.nbytes for weights in part.parameters()) for part in parts]
        room = devices.free_bytes(self.device) - WORKING_BYTES
        return WHOLE if sum(sizes) <= room else BY_PART if max(sizes) <= room else BY_LAYER


def _precision(folder: Path, device: torch.device) -> torch.dtype:
    """Most processors are far quicker in float32, if there is memory for it."""
    if device.type == "cpu" and not cpu.has_bfloat16():
        stored = sum(file.stat().st_size for file in folder.glob("*/*") if file.is_file())
        if 2 * stored + WORKING_BYTES < devices.free_bytes(device):
            return torch.float32
    return devices.wide_half(device)
