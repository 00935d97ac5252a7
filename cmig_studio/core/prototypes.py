"""METCL's inputs, as a project stores them. A leading `-` negates a property."""

from typing import Literal

from msgspec import Struct

Knowledge = Literal["builtin", "conceptnet", "llm"]
DEFAULT_LIMIT = 8


class Prototype(Struct, frozen=True):
    concept: str
    typical: dict[str, float]
    rigid: tuple[str, ...] = ()
    knowledge: Knowledge = "builtin"
    edited: bool = False


class Blend(Struct, frozen=True):
    """The designer's choices for the combined prototype."""

    knowledge: Knowledge = "builtin"
    limit: int = DEFAULT_LIMIT
    # Those that were edited or slow to get. They outlive a change of domains, so that no edit is lost.
    stored: tuple[Prototype, ...] = ()
