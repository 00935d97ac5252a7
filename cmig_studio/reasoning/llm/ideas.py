"""Metaphors for a topic, each from another world."""

from collections.abc import Iterator
from itertools import cycle, islice
from typing import Any

from msgspec import defstruct
from msgspec.structs import astuple

from cmig_studio.core.chat import Chat
from cmig_studio.core.errors import ServiceError
from cmig_studio.core.i18n import tr
from cmig_studio.core.reasoning import MAX_TEXT_LENGTH, Idea
from cmig_studio.core.task import Task
from cmig_studio.lexicon.english import stems
from cmig_studio.reasoning.builtin.parsing.parse import is_foreign
from cmig_studio.reasoning.llm.answers import Name, Proposal, one_for_each
from cmig_studio.reasoning.llm.instructions import conversation, lessons, one_line

# As many as a small model's reply has room for.
AT_ONCE = 6
# An article says what it is about in its opening, and a local server's context holds little more.
TOPIC_CHARACTERS = 4000


def ideas(chat: Chat, topic: str, count: int, task: Task) -> list[Idea]:
    """One more round than `count` needs makes up for repeats."""
    worlds = cycle(lessons()["ideas"].variations)
    found: dict[tuple[str, ...], Idea] = {}
    for _ in range(-(-count // AT_ONCE) + 1):
        if len(found) >= count:
            break
        task.report(len(found) / count, "")
        chosen = list(islice(worlds, min(AT_ONCE, count - len(found))))
        try:
            for idea in _round(chat, topic[:TOPIC_CHARACTERS], chosen, list(found.values()), task):
                found.setdefault(tuple(stems(idea.source)), idea)
        except ServiceError:
            # What has been paid for is kept.
            if not found:
                raise
            break
    if not found:
        message = tr("{model} had no usable idea. Reword the topic, or choose another model.")
        raise ServiceError("garbled", message.format(model=chat.label))
    return list(found.values())


def _round(chat: Chat, topic: str, worlds: list[str], earlier: list[Idea], task: Task) -> Iterator[Idea]:
    shape = defstruct("Ideas", [("target", Name), ("ideas", one_for_each(worlds, Proposal, Proposal()))])
    facts = {
        "Brief": topic,
        "Already used": ", ".join(idea.source for idea in earlier),
        "Worlds": ", ".join(worlds),
    }
    foreign = is_foreign(topic[:MAX_TEXT_LENGTH])
    answer: Any = chat.ask(conversation("ideas", facts=facts, foreign=foreign), shape, task)
    target = one_line(answer.target)
    for each in astuple(answer.ideas):
        text, source = one_line(each.metaphor)[:MAX_TEXT_LENGTH], one_line(each.source)
        if text and target and source and stems(source) != stems(target):
            yield Idea(text, target, source, one_line(each.why), each.cliche)
