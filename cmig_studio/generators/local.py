"""Pictures from a diffusers model on this computer."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from cmig_studio.core.errors import ModelUnavailable, ServiceError
from cmig_studio.core.files import encodable
from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import MAX_SEED
from cmig_studio.core.settings import Settings
from cmig_studio.core.styles import styled_prompt
from cmig_studio.core.task import Task
from cmig_studio.generators.base import Capabilities, Drawn, Generator, Option, Request
from cmig_studio.local import catalogue, pipelines
from cmig_studio.local.hardware import gpu_bytes
from cmig_studio.local.jobs import Draw
from cmig_studio.local.models import LocalModels

_OWN = tr("Leave it empty for the model's own.")
STEPS = Option("steps", tr("Steps"), "whole number", hint=_OWN, limits=(1, 200))
GUIDANCE = Option("guidance", tr("Guidance"), "number", hint=_OWN, limits=(0, 50))
SIDE = Option("side", tr("Size"), "whole number", hint=_OWN, limits=(64, 4096))


class LocalGenerator(Generator):
    name = "local"
    label = tr("Local model")
    options = (STEPS, GUIDANCE, SIDE)

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        if self.service.model:
            self.settings = replace(settings, models={**settings.models, "image": self.service.model})
        self._models = LocalModels(self.settings)

    @property
    def model(self) -> str:
        """A folder goes by its name alone, because recipes travel."""
        return self._id if catalogue.is_hub_id(self._id) else catalogue.short_name(self._id)

    @property
    def suggested_models(self) -> tuple[str, ...]:
        return tuple(known.id for known in catalogue.choices("image"))

    @property
    def capabilities(self) -> Capabilities:
        traits = pipelines.traits(self._known.pipeline, self._folder())
        return Capabilities(max_seed=MAX_SEED, reference=traits.reference, moderated=traits.moderated)

    def draw(self, request: Request, task: Task, accepted: Callable[[str], None]) -> Drawn:
        from cmig_studio.local.downloads import download

        recipe = request.recipe
        steps = int(self.number(STEPS)) if self.text(STEPS) else self._known.steps
        guidance = self.number(GUIDANCE) if self.text(GUIDANCE) else self._known.guidance
        side = int(self.number(SIDE)) if self.text(SIDE) else None
        download("image", self.settings, task)
        job = Draw(
            *self._models.place("image"),
            prompt=encodable(styled_prompt(recipe.prompt, recipe.style)),
            avoid=encodable(recipe.style.avoid.strip()),
            aspect=recipe.aspect or "1:1",
            seed=recipe.seed,
            reference=request.reference if self.capabilities.reference else None,
            steps=steps,
            guidance=guidance,
            side=side,
        )
        picture = self._models.run("image", job, task, tr("Drawing"))
        if picture is None:
            message = tr("The model's safety checker withheld this picture. Reword the prompt.")
            raise ServiceError("refused", message)
        return Drawn(picture, cost=0.0)

    def check(self, task: Task) -> str:
        self._models.model("image")
        message = tr("{model} is ready, and runs on {device}.")
        return message.format(model=self.model, device=self._models.device(task))

    def notice(self) -> str:
        info = catalogue.model_info("image", self.settings)
        if info.state == "ready" or not catalogue.is_hub_id(info.id):
            return ""
        if info.size_bytes:
            need = tr(
                "The first picture downloads {model}, about {size} GB. It needs about {memory} GB of memory, "
                "and is quickest with that much on a GPU."
            )
        else:
            need = tr("The first picture downloads {model}. Expect 4 to 35 GB, on disk and in memory.")
        slow = "" if gpu_bytes(self.settings.device) else tr("Without a GPU, each picture takes minutes.")
        size = round(info.size_bytes / 1e9)
        return f"{need.format(model=info.id, size=size, memory=self._known.memory_gb)} {slow}".rstrip()

    def prompt_cut(self, prompt: str) -> int | None:
        folder = self._folder()
        return pipelines.prompt_cut(folder, encodable(prompt)) if folder else None

    @cached_property
    def _id(self) -> str:
        return catalogue.model_id("image", self.settings)

    @property
    def _known(self) -> catalogue.Known:
        return catalogue.known("image", self._id)

    def _folder(self) -> Path | None:
        try:
            return self._models.model("image").folder
        except ModelUnavailable:
            return None
