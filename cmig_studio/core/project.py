"""A project and its metaphors: project > metaphor > version > picture."""

import secrets
import time
from typing import Annotated

from msgspec import Meta, Struct, field

from cmig_studio.core.aspect import ASPECTS
from cmig_studio.core.reasoning import Reasoning

# Ids become file names, so one from someone else's project must not be able to name a path.
Id = Annotated[str, Meta(pattern=r"\A[0-9a-z]{1,40}\Z")]
Colour = Annotated[str, Meta(pattern=r"\A#[0-9a-fA-F]{6}\Z")]
Aspect = Annotated[str, Meta(pattern=rf"\A({'|'.join(ASPECTS)})\Z")]
# In seconds since 1970, within what every system can show as a date.
Moment = Annotated[float, Meta(ge=0, le=32_000_000_000)]


def new_id() -> str:
    """Sorts by time of making, and is unique across machines."""
    return f"{time.time_ns() // 1000:013x}{secrets.token_hex(3)}"


class Note(Struct, frozen=True):
    text: str = ""
    for_client: bool = False


class Style(Struct, frozen=True):
    """How the project's pictures look, apart from what they show. Every field may be empty."""

    name: str = ""
    medium: str = ""
    # Ground first, then the main colour, then accents.
    palette: tuple[Colour, ...] = ()
    mood: str = ""
    avoid: str = ""


class Project(Struct, frozen=True):
    id: Id = field(default_factory=new_id)
    title: str = ""
    brief: str = ""
    note: Note = Note()
    style: Style = Style()
    aspect: Aspect = "1:1"


class Metaphor(Struct, frozen=True):
    id: Id = field(default_factory=new_id)
    reasoning: Reasoning = Reasoning()
    # The version that the working reasoning grew from.
    base: Id | None = None
    note: Note = Note()
    # The deck's two lines on the concept; empty for ones made from the reasoning.
    rationale: str = ""
    trashed: bool = False


class Version(Struct, frozen=True, kw_only=True):
    """The reasoning as it stood when pictures were made from it."""

    id: Id = field(default_factory=new_id)
    metaphor: Id
    reasoning: Reasoning
    parent: Id | None = None
    name: str = ""
    created: Moment = field(default_factory=time.time)
