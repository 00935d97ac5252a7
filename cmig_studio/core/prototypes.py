"""METCL's inputs, as a project stores them. A leading `-` negates a property."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Knowledge = Literal["builtin", "conceptnet", "llm"]
Role = Literal["head", "modifier"]
Probability = Annotated[float, Meta(gt=0.5, lt=1)]

ROLES: tuple[Role, ...] = ("head", "modifier")
DEFAULT_LIMIT = 8
# A combination keeps at least one property of each concept.
LEAST_LIMIT = 2


class Prototype(Struct, frozen=True):
    concept: str
    typical: dict[str, Probability]
    rigid: tuple[str, ...] = ()
    knowledge: Knowledge = "builtin"
    edited: bool = False
    # Typical properties that the designer made rigid. Each keeps a probability to go back to.
    marked: tuple[str, ...] = ()


class Blend(Struct, frozen=True):
    """The designer's choices for the combined prototype."""

    knowledge: Knowledge = "builtin"
    limit: int = DEFAULT_LIMIT
    # Those that were edited or slow to get. They outlive a change of domains, so that no edit is lost.
    stored: tuple[Prototype, ...] = ()

    def prototype(self, concept: str) -> Prototype | None:
        """The stored prototype of a concept, from the chosen knowledge."""
        wanted = concept.casefold(), self.knowledge
        return next(
            (each for each in self.stored if (each.concept.casefold(), each.knowledge) == wanted), None
        )


def negation(name: str) -> str:
    return name[1:] if name.startswith("-") else f"-{name}"
