"""Quicker matrix products on the CPU, where they are nearly all of a model's time."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from torch.nn.functional import linear

# Up to this many tokens, multiplying by the 8-bit weights beats widening them first.
_FEW_TOKENS = 32
# Weights are widened in blocks that stay in the processor's cache.
_BLOCK_WEIGHTS = 2**21


class _ThroughOneDnn(torch.overrides.TorchFunctionMode):  # type: ignore[misc]
    def __torch_function__(
        self, function: Callable[..., Any], types: Any, args: tuple[Any, ...] = (), kwargs: Any = None
    ) -> Any:
        if function is linear and len(args) == 3 and args[0].dtype == torch.float32:
            return torch.ops.mkldnn._linear_pointwise(*args, "none", [], "")
        return function(*args, **(kwargs or {}))


def quick_float32(device: torch.device) -> AbstractContextManager[object]:
    """Sends linear layers through oneDNN, in full precision. Torch's default, MKL, holds back on AMD."""
    on_x86 = device.type == "cpu" and torch.backends.cpu.get_cpu_capability().startswith("AVX")
    return _ThroughOneDnn() if on_x86 and torch.backends.mkldnn.is_available() else nullcontext()


def has_bfloat16() -> bool:
    return bool(torch.cpu._is_avx512_bf16_supported())


class Int8Linear(torch.nn.Module):  # type: ignore[misc]
    """8-bit weights with a scale a row. Activations keep 16 bits: their outliers don't survive 8."""

    def __init__(self, layer: torch.nn.Linear) -> None:
        super().__init__()
        self.weight = torch.empty_like(layer.weight, dtype=torch.int8)
        self.scale = (layer.weight.abs().amax(dim=1) / 127).clamp(min=1e-12)
        self.bias = None if layer.bias is None else layer.bias.clone()
        self._rows = max(1, _BLOCK_WEIGHTS // layer.in_features)
        self._widens = has_bfloat16()
        blocks = (each.split(self._rows) for each in (self.weight, layer.weight, self.scale))
        for narrow, wide, scale in zip(*blocks, strict=True):
            narrow.copy_((wide.float() / scale[:, None]).round_().clamp_(-127, 127))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        flat = inputs.reshape(-1, inputs.shape[-1]).contiguous()
        if self._widens and len(flat) > _FEW_TOKENS:
            parts = [linear(flat, block.to(flat.dtype)) for block in self.weight.split(self._rows)]
            outputs = torch.cat(parts, dim=1).mul_(self.scale)
        else:
            outputs = torch._weight_int8pack_mm(flat, self.weight, self.scale)
        outputs = outputs.reshape(*inputs.shape[:-1], -1)
        return outputs if self.bias is None else outputs + self.bias


def quantise(module: torch.nn.Module) -> None:
    """Shrinks a bfloat16 model in place. Writing a token reads every weight, so smaller is quicker."""
    for weights in module.parameters(recurse=False):
        # Any tensor left in the mapped file would hold all of that file in memory.
        weights.data = weights.data.clone()
    for name, child in module.named_children():
        # The kernel works on whole vector registers.
        if type(child) is torch.nn.Linear and child.in_features % 32 == 0:
            setattr(module, name, Int8Linear(child))
        else:
            quantise(child)
