"""A language model on this computer, behind the same interface as a chat service."""

from collections.abc import Sequence

import msgspec

from cmig_studio.core.chat import Message, Reply
from cmig_studio.core.errors import ModelUnavailable, ServiceError
from cmig_studio.core.files import encodable
from cmig_studio.core.i18n import tr
from cmig_studio.core.settings import Settings
from cmig_studio.core.task import Task
from cmig_studio.local.catalogue import model_id, short_name
from cmig_studio.local.jobs import Complete
from cmig_studio.local.models import LocalModels
from cmig_studio.services.schemas import strict_schema

MAX_REPLY_TOKENS = 1024


class LocalChat:
    def __init__(self, settings: Settings) -> None:
        self._models = LocalModels(settings)

    @property
    def label(self) -> str:
        return short_name(model_id("text", self._models.settings))

    def ask(self, messages: Sequence[Message], reply: type[Reply], task: Task) -> Reply:
        if any(message.image for message in messages):
            raise ModelUnavailable(tr("The local text model can't see pictures. Use the local captioner."))
        texts = [Message(message.role, encodable(message.text)) for message in messages]
        job = Complete(*self._models.place("text"), texts, strict_schema(reply), MAX_REPLY_TOKENS)
        completion = self._models.run("text", job, task)
        try:
            return msgspec.json.decode(completion.text, type=reply)
        except msgspec.DecodeError:
            message = tr("{model} did not finish a usable answer. Try again, or choose a larger model.")
            raise ServiceError("garbled", message.format(model=self.label)) from None
