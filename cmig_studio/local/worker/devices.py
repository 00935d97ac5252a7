"""Choosing a device, and reading its memory."""

import gc

import psutil
import torch

from cmig_studio.local.jobs import JobFailed

CPU = torch.device("cpu")


def choose(setting: str) -> torch.device:
    available = ["cpu"]
    if torch.backends.mps.is_available():
        available.insert(0, "mps")
    if torch.cuda.is_available():
        available[:0] = ["cuda", *(f"cuda:{index}" for index in range(torch.cuda.device_count()))]
    if setting != "auto" and setting not in available:
        raise JobFailed("device", setting)
    return torch.device(available[0] if setting == "auto" else setting)


def describe(device: torch.device) -> str:
    if device.type != "cuda":
        return str(device)
    card = torch.cuda.get_device_properties(device)
    return f"{device} ({card.name}, {card.total_memory / 2**30:.0f} GB)"


def free_bytes(device: torch.device) -> int:
    if device.type == "cuda":
        spare = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
        return int(torch.cuda.mem_get_info(device)[0] + spare)
    if device.type == "mps":
        return int(torch.mps.recommended_max_memory() - torch.mps.current_allocated_memory())
    return int(psutil.virtual_memory().available)


def release_memory() -> None:
    gc.collect()
    if torch.cuda.is_initialized():
        torch.cuda.empty_cache()
    if torch.backends.mps.is_available():
        torch.mps.empty_cache()


def is_out_of_memory(error: BaseException) -> bool:
    """Only CUDA's allocator has an error class; the CPU's, Apple's and cuBLAS say it in words."""
    words = ("out of memory", "allocate memory", "not enough memory", "alloc_failed")
    return isinstance(error, MemoryError | torch.OutOfMemoryError) or (
        isinstance(error, RuntimeError | OSError) and any(word in str(error).lower() for word in words)
    )


def half(device: torch.device) -> torch.dtype:
    """The precision of the scoring models: float16 keeps three more bits than bfloat16."""
    return torch.float32 if device.type == "cpu" else torch.float16


def wide_half(device: torch.device) -> torch.dtype:
    """The precision of language and image models, whose activations can overflow float16."""
    if device.type == "cuda" and not torch.cuda.is_bf16_supported(including_emulation=False):
        return torch.float16
    return torch.bfloat16
