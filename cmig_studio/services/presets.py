"""The chat services that the studio knows, and the endpoint that a name stands for."""

from functools import cache
from itertools import count
from typing import Any, Literal

import msgspec
from msgspec import Struct

from cmig_studio.core.paths import resource
from cmig_studio.core.settings import Service, Settings
from cmig_studio.services.endpoint import Endpoint, origin
from cmig_studio.services.keys import openai_url

# Strictest first.
Format = Literal["json_schema", "json_object", "text"]
CUSTOM = "custom"


class Preset(Struct, frozen=True, forbid_unknown_fields=True):
    """An entry of resources/endpoints.toml."""

    title: str
    url: str
    models: tuple[str, ...] = ()
    keys_at: str = ""
    key_check: str = ""
    format: Format = "json_schema"
    owner: str = ""
    body: dict[str, Any] = {}


@cache
def presets() -> dict[str, Preset]:
    import rtoml

    return msgspec.convert(rtoml.load(resource("endpoints.toml")), dict[str, Preset])


def preset_of(name: str) -> Preset:
    """A second endpoint of one kind is named after it too: "ollama-2"."""
    return presets().get(_split(name)[0], presets()[CUSTOM])


def unused_name(preset: str, settings: Settings) -> str:
    names = (preset if number == 1 else f"{preset}-{number}" for number in count(1))
    return next(name for name in names if name not in settings.endpoints)


def title_of(name: str) -> str:
    kind, number = _split(name)
    return f"{presets()[kind].title} {number}".rstrip() if kind in presets() else name


def default_url(name: str) -> str:
    return openai_url() if name == "openai" else preset_of(name).url


def chat_endpoint(name: str, settings: Settings) -> Endpoint:
    """Its model is empty where the server's list is to decide."""
    preset, service = preset_of(name), settings.endpoints.get(name, Service())
    url = service.url.strip() or default_url(name)
    # At another address, the service's models and its need of a key are not to be assumed.
    is_hosted = bool(preset.keys_at) and origin(url) == origin(preset.url)
    default = preset.models[0] if is_hosted else ""
    return Endpoint(
        name=name,
        label=presets()[CUSTOM].title if name == "openai" and not is_hosted else title_of(name),
        url=url,
        key_need="required" if is_hosted else "optional",
        local_only=settings.local_only,
        model=service.model.strip() or default,
        offer=default,
    )


def _split(name: str) -> tuple[str, str]:
    kind, _, number = name.rpartition("-")
    return (kind, number) if number.isdecimal() else (name, "")
