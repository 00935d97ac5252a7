"""OpenAI's GPT Image models."""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
from msgspec import Meta, Struct

from cmig_studio.core.errors import BadInput
from cmig_studio.core.i18n import tr
from cmig_studio.core.task import Task
from cmig_studio.generators.base import Drawn, Request
from cmig_studio.generators.remote import RemoteGenerator
from cmig_studio.generators.wording import prompt_for
from cmig_studio.services.keys import openai_url

if TYPE_CHECKING:
    from openai import OpenAI

Tokens = Annotated[int, Meta(ge=0, le=10**9)]


class Image(Struct):
    b64_json: bytes


class Images(Struct):
    data: Annotated[list[Image], Meta(min_length=1)]
    # Read apart, so that an odd bill can't cost the picture.
    usage: Any = None


class InputTokens(Struct):
    text_tokens: Tokens
    image_tokens: Tokens


class Usage(Struct):
    output_tokens: Tokens
    input_tokens_details: InputTokens


class Model(Struct):
    id: str


class Models(Struct):
    data: list[Model]


class OpenAIGenerator(RemoteGenerator):
    name = "openai"
    label = tr("OpenAI")
    key_need = "required"
    hint = tr("Make a key at platform.openai.com. The OpenAI reasoner uses the same one.")

    @property
    def default_url(self) -> str:
        return openai_url()

    def draw(self, request: Request, task: Task, accepted: Callable[[str], None]) -> Drawn:
        from cmig_studio.services.openai_client import call_openai, decoded

        recipe, prompt = request.recipe, prompt_for(request.recipe)
        if limit := self.prompt_cut(prompt):
            message = tr(
                "{service} takes a prompt of {limit:,} characters at most, with its style. Shorten it."
            )
            raise BadInput(message.format(service=self.label, limit=limit))
        width, height = self.traits.size(recipe.aspect)
        fields: dict[str, Any] = {
            "model": self.model,
            "prompt": prompt,
            "size": f"{width}x{height}",
            "quality": recipe.quality,
        }

        def send(client: "OpenAI") -> Images:
            images = client.images.with_raw_response
            if request.reference:
                reply = images.edit(image=[("reference.png", request.reference, "image/png")], **fields)
            else:
                reply = images.generate(**fields)
            return decoded(reply.http_response, Images)

        reply = call_openai(self.endpoint, task, send, paid=True, timeout=self.draw_seconds)
        return Drawn(reply.data[0].b64_json, self._cost(reply.usage))

    def check(self, task: Task) -> str:
        from cmig_studio.services.openai_client import call_openai, decoded

        def send(client: "OpenAI") -> Models:
            return decoded(client.models.with_raw_response.list().http_response, Models)

        if Model(self.model) not in call_openai(self.endpoint, task, send).data:
            raise self.fault("model")
        return self.ready()

    def warm_up(self) -> None:
        for module in ("cmig_studio.services.openai_client", "openai.resources.images"):
            import_module(module)

    def _cost(self, reported: object) -> float | None:
        try:
            usage = msgspec.convert(reported, Usage)
        except msgspec.ValidationError:
            return None
        if not (price := self.traits.token_prices):
            return None
        read = usage.input_tokens_details
        cost = read.text_tokens * price.text + read.image_tokens * price.image
        return (cost + usage.output_tokens * price.output) / 1_000_000
