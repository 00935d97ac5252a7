"""The built-in reasoner's steps."""

from cmig_studio.core.errors import BadInput
from cmig_studio.core.i18n import tr
from cmig_studio.core.reasoning import (
    MAX_TEXT_LENGTH,
    Attribute,
    Domains,
    Idea,
    Judgement,
    Prompt,
    Reasoning,
    Test,
)
from cmig_studio.core.strategy import Strategy
from cmig_studio.core.task import Task
from cmig_studio.reasoning.builtin.attributes import attributes
from cmig_studio.reasoning.builtin.ideas import ideas
from cmig_studio.reasoning.builtin.judgement import dependency, interference
from cmig_studio.reasoning.builtin.meaning import meaning, meant_properties
from cmig_studio.reasoning.builtin.pair import pair_of
from cmig_studio.reasoning.builtin.parsing.parse import figures, is_foreign
from cmig_studio.reasoning.builtin.prompts import compose


def _refuse_foreign(text: str) -> None:
    if is_foreign(text):
        message = tr(
            "The built-in reasoner reads English only. Connect a language model, "
            "or name the target and the source in English."
        )
        raise BadInput(message)


class BuiltinReasoner:
    label = "Built-in"
    instant = True

    def domains(self, given: Reasoning, task: Task) -> Domains:
        _refuse_foreign(given.text)
        found = figures(given.text)
        return (
            Domains(found[0].target, found[0].source, found[0].target_text, found[0].source_text)
            if found
            else Domains()
        )

    def meaning(self, given: Reasoning, task: Task) -> str:
        return meaning(pair_of(given))

    def attributes(self, given: Reasoning, task: Task) -> tuple[Attribute, ...]:
        return attributes(pair_of(given), meant_properties(given))

    def judge(self, given: Reasoning, test: Test, task: Task) -> Judgement:
        return (dependency if test == "dependency" else interference)(pair_of(given), given.kept)

    def prompt(self, given: Reasoning, strategy: Strategy, task: Task) -> Prompt:
        return compose(pair_of(given), given, strategy)

    def ideas(self, topic: str, count: int, task: Task) -> list[Idea]:
        _refuse_foreign(topic[:MAX_TEXT_LENGTH])
        return ideas(topic, count)
