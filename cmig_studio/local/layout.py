"""Which files make up a model: those worth downloading, and whether a folder holds them all."""

import json
import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Literal

Role = Literal["clip", "captioner", "sentence", "families", "nli", "text", "image", "vipe"]

CLIP_CONFIG = "open_clip_config.json"
PIPELINE_INDEX = "model_index.json"

# Settings and vocabularies. Code is never fetched.
_SMALL = (".json", ".txt", ".model", ".jinja", ".tiktoken")
_OTHER_RUNTIMES = re.compile(r"onnx|openvino|coreml|tflite|flax_model|tf_model")
_SHARD = r"(-\d+-of-\d+)?"
# Best first. Torch reads the older .bin files as plain tensors, without running anything in them.
_WEIGHTS = (
    re.compile(rf"(model|diffusion_pytorch_model){_SHARD}\.safetensors"),
    re.compile(rf"(diffusion_)?pytorch_model{_SHARD}\.bin"),
)
_CLIP_WEIGHTS = (re.compile(r"open_clip_model\.safetensors"), re.compile(r"open_clip_pytorch_model\.bin"))
_VOCABULARIES = ("tokenizer.json", "vocab.*", "*.model")
_MAX_HEADER_BYTES = 100_000_000


def files_needed(role: Role, listed: Sequence[str]) -> list[str]:
    """Of a repository's files, the small ones and then one copy of the weights."""
    folders: dict[str, list[str]] = {}
    for path in map(PurePosixPath, listed):
        if not _OTHER_RUNTIMES.search(str(path)):
            folders.setdefault(str(path.parent), []).append(path.name)
    small = [(folder, name) for folder, names in folders.items() for name in names if name.endswith(_SMALL)]
    # A pipeline's weights are in its parts' folders; any at the top are a second copy for other programs.
    weights = [
        (folder, name)
        for folder, names in folders.items()
        if role != "image" or folder != "."
        for name in _weights(role, names)
    ]
    return [str(PurePosixPath(*parts)) for parts in small + weights]


def marker(role: Role) -> str:
    """The file that shows a folder or a repository to hold the right kind of model."""
    return {"clip": CLIP_CONFIG, "image": PIPELINE_INDEX}.get(role, "config.json")


def weight_files(role: Role, folder: Path) -> list[Path]:
    """The model's weights; empty unless every file that it needs is there and whole."""
    try:
        if not (folder / marker(role)).is_file():
            return []
        if role == "image":
            return _pipeline_weights(folder)
        return _whole_weights(role, folder) if role == "clip" or _has_vocabulary(folder) else []
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return []


def pipeline_parts(folder: Path) -> dict[str, str]:
    """The class of each part of a diffusers pipeline, by the name of its folder."""
    index = json.loads((folder / PIPELINE_INDEX).read_bytes())
    return {name: part[1] for name, part in index.items() if isinstance(part, list) and part and part[0]}


def _pipeline_weights(folder: Path) -> list[Path]:
    found = []
    for name in pipeline_parts(folder):
        part = folder / name
        if not any(part.iterdir()):
            return []
        if (part / "config.json").is_file():
            weights = _whole_weights("image", part)
            if not weights:
                return []
            found += weights
    return found


def _weights(role: Role, names: Sequence[str]) -> list[str]:
    for pattern in _CLIP_WEIGHTS if role == "clip" else _WEIGHTS:
        if found := sorted(filter(pattern.fullmatch, names)):
            return found
    return []


def _has_vocabulary(folder: Path) -> bool:
    return any(any(folder.glob(pattern)) for pattern in _VOCABULARIES)


def _whole_weights(role: Role, folder: Path) -> list[Path]:
    files = [folder / name for name in _weights(role, [path.name for path in folder.iterdir()])]
    shards = re.search(r"-of-(\d+)\.", files[0].name) if files else None
    if shards and len(files) < int(shards[1]):
        return []
    return files if all(map(_is_whole, files)) else []


def _is_whole(weights: Path) -> bool:
    """A safetensors file states its own length, which exposes a copy that was cut short."""
    size = weights.stat().st_size
    if weights.suffix != ".safetensors":
        return size > 0
    with weights.open("rb") as file:
        length = int.from_bytes(file.read(8), "little")
        header = json.loads(file.read(min(length, _MAX_HEADER_BYTES)))
    end: int = max(tensor["data_offsets"][1] for name, tensor in header.items() if name != "__metadata__")
    return size >= 8 + length + end
