"""The interface of a reasoner."""

from typing import Protocol

from cmig_studio.core.reasoning import Attribute, Domains, Idea, Judgement, Prompt, Reasoning, Test
from cmig_studio.core.strategy import Strategy
from cmig_studio.core.task import Task


class Reasoner(Protocol):
    """Writes one step at a time. The earlier steps of `given` are facts, whoever wrote them."""

    @property
    def label(self) -> str:
        """Shown, and stored, as the author of each step."""

    @property
    def instant(self) -> bool:
        """Free, and quick enough to run on every keystroke."""

    def domains(self, given: Reasoning, task: Task) -> Domains: ...

    def meaning(self, given: Reasoning, task: Task) -> str: ...

    def attributes(self, given: Reasoning, task: Task) -> tuple[Attribute, ...]:
        """The source's attributes, each kept or removed. The designer's own are merged in afterwards."""

    def judge(self, given: Reasoning, test: Test, task: Task) -> Judgement: ...

    def prompt(self, given: Reasoning, strategy: Strategy, task: Task) -> Prompt: ...

    def ideas(self, topic: str, count: int, task: Task) -> list[Idea]: ...
