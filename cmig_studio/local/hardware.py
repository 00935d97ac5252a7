"""How much graphics memory the models will have, found without torch."""

import platform
import shutil
import subprocess
import sys
from functools import cache

from cmig_studio.core.paths import package_folder

# Keeps a console window from flashing up on Windows.
NO_WINDOW: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)
# macOS lets the GPU use about this much of the memory that it shares with the CPU.
_APPLE_GPU_SHARE = 0.7


@cache
def gpu_bytes(device: str) -> int:
    """The memory of the GPU that `Settings.device` selects; 0 where the models run on the CPU."""
    if device == "cpu":
        return 0
    if sys.platform == "darwin" and platform.machine() == "arm64":
        import psutil

        return int(psutil.virtual_memory().total * _APPLE_GPU_SHARE)
    return nvidia_bytes(device.partition(":")[2] or "0") if torch_has_cuda() else 0


def torch_has_cuda() -> bool:
    return any((package_folder("torch") / "lib").glob("*torch_cuda*"))


def nvidia_bytes(index: str = "0") -> int:
    """The memory of an NVIDIA card, whether or not torch can use it; 0 where there is none."""
    program = shutil.which("nvidia-smi")
    if program is None:
        return 0
    command = [program, f"--id={index}", "--query-gpu=memory.total", "--format=csv,noheader,nounits"]
    try:
        return int(subprocess.check_output(command, timeout=3, creationflags=NO_WINDOW)) * 2**20
    except (OSError, ValueError, subprocess.SubprocessError):
        return 0
