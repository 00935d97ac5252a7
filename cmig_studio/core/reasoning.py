"""One reading of a metaphor: CMIG's steps, each with who wrote it and from what."""

from typing import Generic, Literal, TypeVar

from msgspec import Struct

from cmig_studio.core.prototypes import Blend
from cmig_studio.core.strategy import Level, Strategy, choose_strategy

Test = Literal["dependency", "interference"]
StepName = Literal["domains", "meaning", "attributes"] | Test | Strategy
Value = TypeVar("Value")

DESIGNER = "designer"
MAX_TEXT_LENGTH = 1000


class Domains(Struct, frozen=True):
    """Both names are empty for a literal sentence."""

    target: str = ""
    source: str = ""
    # The words as they stand in the sentence; None where the domain is only implied.
    target_text: str | None = None
    source_text: str | None = None


class Attribute(Struct, frozen=True):
    name: str
    kept: bool = True
    reason: str = ""
    edited: bool = False
    # What the reasoner had proposed before the designer changed it; None for one they added.
    proposed: "Attribute | None" = None


class Judgement(Struct, frozen=True):
    level: Level
    reason: str = ""


class Phrase(Struct, frozen=True):
    """The words of a prompt that make an attribute visible."""

    attribute: str
    text: str


class Prompt(Struct, frozen=True):
    text: str
    phrases: tuple[Phrase, ...] = ()


class Step(Struct, Generic[Value], frozen=True):
    value: Value
    author: str
    # A hash of the earlier steps as they were when this one was written.
    inputs: str = ""


class Reasoning(Struct, frozen=True):
    text: str = ""
    domains: Step[Domains] | None = None
    meaning: Step[str] | None = None
    attributes: Step[tuple[Attribute, ...]] | None = None
    dependency: Step[Judgement] | None = None
    interference: Step[Judgement] | None = None
    dominant: Step[Prompt] | None = None
    weakening: Step[Prompt] | None = None
    omission: Step[Prompt] | None = None
    # Choices about chips that the reasoner no longer proposes. They apply again if the chip comes back.
    dormant: tuple[Attribute, ...] = ()
    # Counts the presses of "Another take".
    take: int = 0
    # The designer's choice of pictogram, by the name of the domain that it stands for.
    pictograms: dict[str, str] = {}
    blend: Blend = Blend()

    @property
    def target(self) -> str:
        return self.domains.value.target if self.domains else ""

    @property
    def source(self) -> str:
        return self.domains.value.source if self.domains else ""

    @property
    def figurative(self) -> bool:
        return bool(self.target and self.source)

    @property
    def meaning_text(self) -> str:
        return self.meaning.value if self.meaning else ""

    @property
    def chips(self) -> tuple[Attribute, ...]:
        return self.attributes.value if self.attributes else ()

    @property
    def kept(self) -> tuple[str, ...]:
        return tuple(chip.name for chip in self.chips if chip.kept)

    @property
    def removed(self) -> tuple[str, ...]:
        return tuple(chip.name for chip in self.chips if not chip.kept)

    @property
    def strategy(self) -> Strategy | None:
        if self.dependency is None or self.interference is None:
            return None
        return choose_strategy(self.dependency.value.level, self.interference.value.level)

    def prompt(self, strategy: Strategy) -> Prompt:
        step: Step[Prompt] | None = getattr(self, strategy)
        return step.value if step else Prompt("")


class Idea(Struct, frozen=True):
    """A metaphor proposed for a topic."""

    text: str
    target: str
    source: str
    why: str
    cliche: bool = False
