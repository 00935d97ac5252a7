"""Chooses, downloads and removes the local models, and picks the device that they run on."""

import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from cmig_studio.core.errors import BadInput
from cmig_studio.core.i18n import tr
from cmig_studio.core.task import Task
from cmig_studio.local import catalogue
from cmig_studio.local.catalogue import ModelInfo, Role
from cmig_studio.local.models import LocalModels
from cmig_studio.scoring.scorer import SCORING_ROLES
from cmig_studio.studio.jobs import Job

if TYPE_CHECKING:
    from cmig_studio.studio.studio import Studio


class Models:
    def __init__(self, studio: "Studio") -> None:
        self._studio = studio
        # The latest download of each role. It outlives whatever started it.
        self.downloads: dict[Role, Job[None]] = {}

    def all(self) -> list[ModelInfo]:
        return catalogue.all_models(self._studio.settings)

    def info(self, role: Role) -> ModelInfo:
        return catalogue.model_info(role, self._studio.settings)

    def use(self, role: Role, model: str = "") -> None:
        """`model` is a hub id or a folder; with none, the role goes back to its default."""
        model, settings = model.strip(), self._studio.settings
        if model and not catalogue.is_hub_id(model):
            model = _folder(model)
        chosen = {each: id for each, id in {**settings.models, role: model}.items() if id}
        if chosen != settings.models:
            self.cancel(role)
            self._configure(role, models=chosen)

    def download(self, role: Role, task: Task) -> None:
        from cmig_studio.local.downloads import download

        try:
            download(role, self._studio.settings, task)
        finally:
            self._studio.events.announce("settings")

    def start_download(self, role: Role) -> Job[None]:
        job = self.downloads.get(role)
        if not (job and job.running):
            self.cancel(role)
            job = self._studio.jobs.start(
                "download", tr("Downloading"), lambda task: self.download(role, task)
            )
            self.downloads[role] = job
        return job

    def cancel(self, role: Role) -> None:
        """Stops the role's download, or forgets its failure. What has arrived is kept for Resume."""
        if job := self.downloads.pop(role, None):
            self._studio.jobs.dismiss(job)

    def remove(self, role: Role) -> None:
        from cmig_studio.local.downloads import remove

        self._configure(role)
        remove(role, self._studio.settings)
        self._studio.events.announce("settings")

    def use_device(self, device: str) -> None:
        self._studio.configure(device=_known_device(device))

    def device(self, task: Task, choice: str = "") -> str:
        """Where the models run, or would with another choice. It starts the model process to find out."""
        settings = self._studio.settings
        return LocalModels(replace(settings, device=_known_device(choice or settings.device))).device(task)

    def _configure(self, role: Role, **changes: object) -> None:
        # Leave to download the scoring models was given for those that were chosen, and wanted, at the time.
        if role in SCORING_ROLES and self._studio.settings.download_scorers:
            changes["download_scorers"] = None
        self._studio.configure(**changes)


def role_title(role: Role) -> str:
    return {
        "clip": tr("Picture score"),
        "captioner": tr("Captions"),
        "sentence": tr("Text scores"),
        "families": tr("Families"),
        "nli": tr("Families by entailment"),
        "text": tr("Local reasoner"),
        "image": tr("Local generator"),
        "vipe": "ViPE",
    }[role]


def size_of(info: ModelInfo) -> str:
    if info.size_bytes >= 1e9:
        return tr("{size:.1f} GB").format(size=info.size_bytes / 1e9)
    return tr("{size} MB").format(size=max(1, round(info.size_bytes / 1e6))) if info.size_bytes else ""


def summary(info: ModelInfo) -> str:
    """State, size and licence, in one line."""
    absent = tr("Not downloaded") if catalogue.is_hub_id(info.id) else tr("No such model in this folder")
    state = {"ready": tr("On this computer"), "partial": tr("Partly downloaded"), "missing": absent}
    return " · ".join(
        filter(None, (state[info.state], size_of(info), info.licence or tr("licence not known")))
    )


def _folder(text: str) -> str:
    with suppress(OSError, RuntimeError, ValueError):
        if (folder := Path(text).expanduser().resolve()).is_dir():
            return str(folder)
    raise BadInput(tr("That is neither a folder nor a Hugging Face id such as owner/model."))


def _known_device(device: str) -> str:
    if not re.fullmatch(r"auto|cpu|mps|cuda(:[0-9]+)?", device):
        raise BadInput(tr("The device must be auto, cpu, mps, cuda, or one card such as cuda:1."))
    return device
