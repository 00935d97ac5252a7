"""CMIG's steps as short calls to a language model, one for each step."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from cmig_studio.core.chat import Chat, Message, Reply
from cmig_studio.core.errors import ModelUnavailable, ServiceError
from cmig_studio.core.i18n import tr
from cmig_studio.core.reasoning import Attribute, Domains, Idea, Judgement, Prompt, Reasoning, Test
from cmig_studio.core.strategy import Strategy
from cmig_studio.core.task import Task
from cmig_studio.lexicon.english import stems
from cmig_studio.reasoning.builtin.parsing.parse import is_foreign
from cmig_studio.reasoning.checks import prompt_faults
from cmig_studio.reasoning.llm import answers, notes, prompts
from cmig_studio.reasoning.llm.answers import ATTRIBUTE_COUNT
from cmig_studio.reasoning.llm.ideas import ideas
from cmig_studio.reasoning.llm.instructions import conversation, one_line, with_repair

Value = TypeVar("Value")

MAX_NAME_LENGTH = 60
MAX_LINE_LENGTH = 400


class ModelReasoner:
    instant = False

    def __init__(self, chat: Chat) -> None:
        self._chat = chat

    @property
    def label(self) -> str:
        return self._chat.label

    def domains(self, given: Reasoning, task: Task) -> Domains:
        foreign = is_foreign(given.text)
        facts = {"Sentence": given.text, **({} if foreign else notes.on_domains(given.text))}
        found = self._chat.ask(conversation("domains", facts=facts, foreign=foreign), answers.Reading, task)
        target, source = _name(found.target) or _name(found.target_words), _name(found.source)
        if not source or source.casefold() == target.casefold():
            return Domains()
        if not target:
            raise self._unusable()
        return Domains(
            target,
            source,
            _as_written(given.text, found.target_words, target),
            _as_written(given.text, found.source_words, source),
        )

    def meaning(self, given: Reasoning, task: Task) -> str:
        facts = {**_pair(given), **notes.on_meaning(given)}
        if meaning := _line(
            self._chat.ask(conversation("meaning", facts=facts), answers.Meaning, task).meaning
        ):
            return meaning
        raise self._unusable()

    def attributes(self, given: Reasoning, task: Task) -> tuple[Attribute, ...]:
        own = [chip for chip in given.chips if chip.edited]
        choices = {
            "The designer keeps": ", ".join(chip.name for chip in own if chip.kept),
            "The designer removes": ", ".join(chip.name for chip in own if not chip.kept),
        }
        request = _request("attributes", given, {**notes.on_attributes(given), **choices})
        tries = self._with_one_repair(request, answers.Qualities, _chips, _chip_faults, task)
        if chips := min(tries, key=lambda chips: (len(_chip_faults(chips)), -len(chips))):
            return chips
        raise self._unusable()

    def judge(self, given: Reasoning, test: Test, task: Task) -> Judgement:
        request = _request(test, given, notes.on_tests(given))
        if test == "dependency":
            need = self._chat.ask(request, answers.Dependency, task)
            return Judgement("low" if need.target_alone_is == "enough" else "high", _line(need.reason))
        clash = self._chat.ask(request, answers.Interference, task)
        return Judgement("low" if clash.source_would == "fit" else "high", _line(clash.reason))

    def prompt(self, given: Reasoning, strategy: Strategy, task: Task) -> Prompt:
        tries = self._with_one_repair(
            prompts.scene_request(given, strategy),
            prompts.scene_shape(given, strategy),
            lambda scene: prompts.best_prompt(scene, given, strategy),
            lambda prompt: prompt_faults(prompt, given, strategy),
            task,
        )
        if written := [prompt for prompt in tries if prompt.text]:
            return min(written, key=lambda prompt: prompts.badness(prompt, given, strategy))
        raise self._unusable()

    def ideas(self, topic: str, count: int, task: Task) -> list[Idea]:
        return ideas(self._chat, topic, count, task)

    def _with_one_repair(
        self,
        request: list[Message],
        shape: type[Reply],
        read: Callable[[Reply], Value],
        faults_of: Callable[[Value], list[str]],
        task: Task,
    ) -> list[Value]:
        """The answer, and a second one if it has faults. The first stands if the repair fails."""
        answer = self._chat.ask(request, shape, task)
        tries = [read(answer)]
        if faults := faults_of(tries[0]):
            with suppress(ServiceError, ModelUnavailable):
                tries.append(read(self._chat.ask(with_repair(request, answer, faults), shape, task)))
        return tries

    def _unusable(self) -> ServiceError:
        message = tr("{model} left this step empty. Try again, write it yourself, or choose another model.")
        return ServiceError("garbled", message.format(model=self.label))


def _pair(given: Reasoning) -> dict[str, str]:
    return {"Sentence": given.text, "Target": given.target, "Source": given.source}


def _request(step: str, given: Reasoning, more: dict[str, str]) -> list[Message]:
    facts = {**_pair(given), "Meaning": given.meaning_text, **more}
    return conversation(step, facts=facts, foreign=is_foreign(given.text))


def _chips(answer: answers.Qualities) -> tuple[Attribute, ...]:
    chips: dict[tuple[str, ...], Attribute] = {}
    for each in answer.qualities:
        if key := tuple(stems(name := _name(each.name).lower())):
            chips.setdefault(key, Attribute(name, each.verdict == "keep", _line(each.reason)))
    return tuple(chips.values())[: ATTRIBUTE_COUNT[-1]]


def _chip_faults(chips: tuple[Attribute, ...]) -> list[str]:
    too_few = ["Give at least three different qualities."] if len(chips) not in ATTRIBUTE_COUNT else []
    none_kept = [] if any(chip.kept for chip in chips) else ["Keep those that carry the meaning."]
    return [*too_few, *none_kept]


def _as_written(text: str, *candidates: str) -> str | None:
    """The first of the candidates that is really in the text, in the text's own spelling."""
    for words in filter(None, map(_name, candidates)):
        # Only Latin letters mark the edge of a word: Chinese has no spaces.
        pattern = r"(?<![a-zà-ÿ])" + r"\s+".join(map(re.escape, words.split())) + r"(?![a-zà-ÿ])"
        if found := re.search(pattern, text, re.IGNORECASE):
            return found[0]
    return None


def _name(text: str) -> str:
    """The examples say "none" for nothing: a small model that sees an empty field leaves all empty."""
    name = one_line(text)[:MAX_NAME_LENGTH].strip(' .,;:"“”')
    return "" if name.lower() == "none" else name


def _line(text: str) -> str:
    return one_line(text)[:MAX_LINE_LENGTH]
