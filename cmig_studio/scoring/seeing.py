"""Captions from the connected vision model."""

import io
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from cmig_studio.core.chat import Chat, Message
from cmig_studio.core.errors import BadInput, ServiceError
from cmig_studio.core.i18n import tr
from cmig_studio.core.task import Task
from cmig_studio.local import results
from cmig_studio.local.jobs import Lack
from cmig_studio.local.models import picture_digest

# The model is told nothing of the metaphor: a caption that echoed the meaning would score itself.
INSTRUCTION = (
    "Write a caption for this picture in English: one plain sentence of at most 25 words that says what a "
    "viewer sees. Don't interpret it, and don't comment on its style or quality."
)
LONGEST_SIDE = 768


class Seen(Struct, frozen=True):
    caption: str


def describe(chat: Chat, paths: Sequence[Path], task: Task) -> list[str | Lack]:
    """Cached by content and model, so that no picture is paid for twice."""
    captions: list[str | Lack] = []
    for path in paths:
        task.check()
        try:
            captions.append(_describe(chat, path, task))
        except ServiceError as error:
            # A refusal concerns one picture. Any other fault would only be repeated.
            if error.fault != "refused":
                raise
            captions.append(Lack(str(error)))
    return captions


def _describe(chat: Chat, path: Path, task: Task) -> str | Lack:
    from cmig_studio.core.imaging import decode

    kind, digest = f"seen by {chat.label}", picture_digest(path) or ""
    if known := results.recall(kind, [digest]):
        return known[digest].decode()
    file = io.BytesIO()
    try:
        # Encoded afresh, so that none of the file's metadata leaves the computer.
        decode(path, LONGEST_SIDE).save(file, "JPEG", quality=90)
    except BadInput as error:
        return Lack(str(error))
    caption = " ".join(chat.ask([Message("user", INSTRUCTION, file.getvalue())], Seen, task).caption.split())
    if not caption:
        message = tr("{model} wrote no caption. Check that it can see pictures.")
        raise ServiceError("garbled", message.format(model=chat.label))
    results.remember(kind, {digest: caption.encode()})
    return caption
