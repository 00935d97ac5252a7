"""The user's preferences. They belong to the machine, never to a project, and hold no key."""

from typing import Literal

import msgspec
from msgspec import Struct

from cmig_studio.core.errors import BadInput
from cmig_studio.core.files import read_text, write_json
from cmig_studio.core.i18n import tr
from cmig_studio.core.paths import settings_path
from cmig_studio.core.project import Style


class Service(Struct, frozen=True):
    """How to reach a reasoner or a generator. An empty field means the service's default."""

    url: str = ""
    model: str = ""
    # What only one service needs, such as ComfyUI's workflow file.
    options: dict[str, str] = {}


class Settings(Struct, frozen=True):
    reasoner: str = "builtin"
    generator: str = "sketch"
    # OpenAI-compatible chat services, by the name that `--reasoner` takes.
    endpoints: dict[str, Service] = {}
    # Image services, by generator name.
    generators: dict[str, Service] = {}
    # A hub id or a folder in place of a local model's default, by its role.
    models: dict[str, str] = {}
    device: str = "auto"
    # Whether the window may download scoring models; None until it has asked.
    download_scorers: bool | None = None
    # Who writes "What a viewer sees": the local captioner, or the reasoner's vision model.
    captioner: Literal["local", "reasoner"] = "local"
    local_only: bool = False
    check_prompts: bool = False
    hide_scores: bool = False
    theme: Literal["system", "dark", "light"] = "system"
    # "system", or a key of `i18n.LANGUAGES`.
    language: str = "system"
    styles: tuple[Style, ...] = ()
    recent: tuple[str, ...] = ()


def load_settings() -> Settings:
    path = settings_path()
    if not path.exists():
        return Settings()
    try:
        return msgspec.json.decode(read_text(path).strip() or "{}", type=Settings)
    except (msgspec.DecodeError, RecursionError) as error:
        message = tr("The settings in {path} can't be read: {cause}. Correct the file or delete it.")
        raise BadInput(message.format(path=path, cause=error)) from None


def save_settings(settings: Settings) -> None:
    write_json(settings_path(), settings)
