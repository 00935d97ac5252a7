"""Google's Gemini image models, through the Interactions API."""

from base64 import b64encode
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import quote

import msgspec
from msgspec import Struct

from cmig_studio.core.i18n import tr
from cmig_studio.core.task import Task
from cmig_studio.generators.base import Drawn, Option, Request
from cmig_studio.generators.remote import RemoteGenerator
from cmig_studio.generators.wording import prompt_for
from cmig_studio.services.faults import rejection
from cmig_studio.services.keys import GEMINI_URL

VERSION = Option(
    "api_version",
    tr("API version"),
    "choice",
    default="v1",
    choices=("v1", "v1beta"),
    hint=tr("Try v1beta if a model is not found."),
)


class Content(Struct):
    type: str
    text: str | None = None
    data: bytes | None = None


class Step(Struct):
    type: str
    # Only a model's output has a shape that is known.
    content: Any = None


class Interaction(Struct):
    steps: list[Step] | None = None
    errors: list[Any] | None = None


class Model(Struct):
    name: str


class GeminiGenerator(RemoteGenerator):
    name = "gemini"
    label = tr("Google Gemini")
    key_need = "required"
    hint = tr("Make a key at aistudio.google.com. Its pictures carry Google's invisible watermark.")
    options = (VERSION,)

    @property
    def default_url(self) -> str:
        return GEMINI_URL

    def credentials(self, key: str) -> Mapping[str, str]:
        return {"x-goog-api-key": key}

    def draw(self, request: Request, task: Task, accepted: Callable[[str], None]) -> Drawn:
        with self.link(task, draws=True) as link:
            reply = link.call("POST", self._path("interactions"), Interaction, json=self._body(request))
            outputs = [step.content or [] for step in reply.steps or [] if step.type == "model_output"]
            parts = [
                part for output in outputs for part in link.decode(msgspec.json.encode(output), list[Content])
            ]
            if pictures := [part.data for part in parts if part.type == "image" and part.data]:
                return Drawn(pictures[-1])
            if reply.errors:
                raise rejection(self.endpoint, 200, msgspec.json.encode(reply.errors), {})
            if words := " ".join(part.text for part in parts if part.text):
                raise self.fault("refused", words)
            raise link.failure(None)

    def check(self, task: Task) -> str:
        with self.link(task) as link:
            link.call("GET", self._path("models", self.model), Model)
        return self.ready()

    def _path(self, *parts: str) -> str:
        return "".join(f"/{quote(part, safe='')}" for part in (self.text(VERSION), *parts))

    def _body(self, request: Request) -> dict[str, object]:
        recipe, prompt = request.recipe, prompt_for(request.recipe)
        form = {"type": "image", "aspect_ratio": recipe.aspect}
        if recipe.quality:
            form["image_size"] = recipe.quality
        body: dict[str, object] = {
            "model": self.model,
            "input": prompt,
            "store": False,
            "response_format": form,
        }
        if request.reference:
            picture = {
                "type": "image",
                "mime_type": "image/png",
                "data": b64encode(request.reference).decode(),
            }
            body["input"] = [{"type": "text", "text": prompt}, picture]
        return body
