"""Checks a prompt with OpenAI's free moderation endpoint, for generators that check nothing themselves."""

from typing import TYPE_CHECKING, Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from cmig_studio.core.errors import ServiceError
from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import Recipe
from cmig_studio.core.settings import Settings
from cmig_studio.core.styles import styled_prompt
from cmig_studio.core.task import Task
from cmig_studio.generators.openai import OpenAIGenerator
from cmig_studio.services.faults import quoted
from cmig_studio.services.openai_client import call_openai, decoded

if TYPE_CHECKING:
    from openai import OpenAI

MODEL = "omni-moderation-latest"


class Verdict(Struct):
    flagged: bool
    categories: dict[str, bool | None] = {}


class Verdicts(Struct):
    results: Annotated[list[Verdict], Meta(min_length=1)]


def check_prompt(recipe: Recipe, settings: Settings, task: Task) -> None:
    """Raises unless the prompt passed: a check that can't be made is no pass."""
    endpoint = replace(OpenAIGenerator(settings).endpoint, model=MODEL, offer="")
    # What to avoid stays out, since to name it is not to ask for it.
    text = styled_prompt(recipe.prompt, recipe.style)

    def send(client: "OpenAI") -> Verdicts:
        reply = client.moderations.with_raw_response.create(model=MODEL, input=text)
        return decoded(reply.http_response, Verdicts)

    try:
        verdict = call_openai(endpoint, task, send).results[0]
    except ServiceError as error:
        message = tr("The prompt could not be checked. {cause} Or turn the prompt check off in Settings.")
        raise ServiceError(error.fault, message.format(cause=error)) from None
    if verdict.flagged:
        found = quoted(", ".join(name for name, flagged in verdict.categories.items() if flagged))
        message = tr("The prompt check flagged this prompt ({categories}). Reword it.")
        raise ServiceError("refused", message.format(categories=found))
