"""The local text model, as a reasoner's chat."""

from collections.abc import Sequence
from functools import cached_property

from cmig_studio.core.chat import Message, Reply
from cmig_studio.core.errors import ModelUnavailable
from cmig_studio.core.i18n import tr
from cmig_studio.core.settings import Settings
from cmig_studio.core.task import Task
from cmig_studio.local import catalogue


class TextModel:
    """`LocalChat`, loaded on first use, which says what it takes to get a missing model."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @cached_property
    def label(self) -> str:
        return catalogue.short_name(catalogue.model_id("text", self._settings))

    def ask(self, messages: Sequence[Message], reply: type[Reply], task: Task) -> Reply:
        from cmig_studio.local.chat import LocalChat

        info = catalogue.model_info("text", self._settings)
        if info.state != "ready" and info.size_bytes and catalogue.is_hub_id(info.id):
            message = tr(
                "{model} is not on this computer yet. It is a download of about {size:.1f} GB: get it in "
                "Settings under Models, or with: cmig-studio models download text"
            )
            raise ModelUnavailable(message.format(model=info.id, size=info.size_bytes / 1e9))
        return LocalChat(self._settings).ask(messages, reply, task)
