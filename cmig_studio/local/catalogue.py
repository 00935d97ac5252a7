"""Which model fills each role, and whether it is on this computer. Quick, offline and free of torch."""

import hashlib
import re
from functools import cache
from pathlib import Path
from typing import Literal, get_args

import msgspec
from msgspec import Struct

from cmig_studio.core.errors import ModelUnavailable
from cmig_studio.core.i18n import tr
from cmig_studio.core.paths import resource
from cmig_studio.core.settings import Settings
from cmig_studio.local.hardware import gpu_bytes
from cmig_studio.local.layout import Role as Role
from cmig_studio.local.layout import weight_files

State = Literal["missing", "partial", "ready"]
ROLES: tuple[Role, ...] = get_args(Role)

_HUB_ID = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)


class Known(Struct, frozen=True, forbid_unknown_fields=True):
    """An entry of resources/models.toml."""

    role: Role
    id: str
    download_mb: int = 0
    licence: str = ""
    gpu_gb: int = 0
    memory_gb: int = 0
    pipeline: str = ""
    steps: int | None = None
    guidance: float | None = None
    vocabulary_from: str = ""


class ModelInfo(Struct, frozen=True):
    role: Role
    # A hub id or a folder.
    id: str
    purpose: str
    # 0 and empty where they are not known, as for a model of the user's choice.
    size_bytes: int
    licence: str
    state: State


class Installed(Struct, frozen=True):
    """A model that is whole on disk."""

    # What scores and captions credit. It never holds a path, since projects travel.
    name: str
    folder: Path
    size_bytes: int
    # Changes when the weights do, so that cached results don't outlive them.
    fingerprint: str


def all_models(settings: Settings) -> list[ModelInfo]:
    return [model_info(role, settings) for role in ROLES]


def model_info(role: Role, settings: Settings) -> ModelInfo:
    model = model_id(role, settings)
    entry, found = known(role, model), _find(role, model)
    state: State = "ready" if found else "partial" if _is_begun(model) else "missing"
    size = found.size_bytes if found else entry.download_mb * 1_000_000
    return ModelInfo(role, model, purpose(role), size, entry.licence, state)


def installed(role: Role, settings: Settings) -> Installed:
    """The role's model, or a `ModelUnavailable` that says how to get it."""
    model = model_id(role, settings)
    if found := _find(role, model):
        return found
    if is_hub_id(model):
        message = tr("{model} is not downloaded. Get it under Models, or with: {command}")
        raise ModelUnavailable(message.format(model=model, command=f"cmig-studio models download {role}"))
    message = tr("The folder “{name}” holds no complete model of this kind. Choose another under Models.")
    raise ModelUnavailable(message.format(name=short_name(model)))


def model_id(role: Role, settings: Settings) -> str:
    if chosen := settings.models.get(role, "").strip():
        return chosen
    suitable = [
        entry.id
        for entry in choices(role)
        if not entry.gpu_gb or entry.gpu_gb * 2**30 <= gpu_bytes(settings.device)
    ]
    return next((model for model in suitable if _find(role, model)), suitable[0])


def choices(role: Role) -> list[Known]:
    return [entry for entry in _entries() if entry.role == role]


def known(role: Role, model: str) -> Known:
    """The entry for a hub id, or for a folder that is named after one; else an empty entry."""
    for entry in choices(role):
        if entry.id == model or (not is_hub_id(model) and short_name(entry.id) == short_name(model)):
            return entry
    return Known(role, model)


def purpose(role: Role) -> str:
    return {
        "clip": tr("Compares a picture with the meaning: LIP and literal pull"),
        "captioner": tr("Writes what a viewer sees, for BERT-Sim"),
        "sentence": tr("Compares captions and prompts with the meaning: BERT-Sim and prompt fit"),
        "families": tr("Finds a metaphor's families"),
        "nli": tr("Finds a metaphor's families by entailment, as the METCL paper does"),
        "text": tr("Reasons about metaphors on this computer"),
        "image": tr("Draws pictures on this computer"),
        "vipe": tr("Writes the prompts of the ViPE baseline, for experiments only"),
    }[role]


def short_name(model: str) -> str:
    """A hub id without its owner, or a folder without its path."""
    return Path(model).name


def is_hub_id(model: str) -> bool:
    return bool(_HUB_ID.fullmatch(model)) and not Path(model).is_dir()


def hub_folder(model: str) -> Path:
    """Where the standard Hugging Face cache keeps a model."""
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE) / f"models--{model.replace('/', '--')}"


@cache
def _entries() -> list[Known]:
    import rtoml

    return msgspec.convert(rtoml.load(resource("models.toml"))["model"], list[Known])


def _find(role: Role, model: str) -> Installed | None:
    from_hub = is_hub_id(model)
    try:
        folder = _snapshot(model) if from_hub else Path(model).expanduser().resolve()
        files = [(file.name, file.stat()) for file in weight_files(role, folder)]
    except (OSError, ValueError, RuntimeError):
        return None
    if not files:
        return None
    identity = [str(folder), *((name, stat.st_size, stat.st_mtime_ns) for name, stat in files)]
    fingerprint = hashlib.sha256(repr(identity).encode()).hexdigest()
    name = model if from_hub else f"{folder.name} ({fingerprint[:6]})"
    return Installed(name, folder, sum(stat.st_size for _, stat in files), fingerprint)


def _snapshot(model: str) -> Path:
    root = hub_folder(model)
    return root / "snapshots" / (root / "refs" / "main").read_text().strip()


def _is_begun(model: str) -> bool:
    return is_hub_id(model) and any(path.is_file() for path in hub_folder(model).glob("[bs]*/**/*"))
