"""Each step's instruction and worked examples, as the opening of a conversation."""

from collections.abc import Mapping
from functools import cache

import msgspec
import rtoml
from msgspec import Struct

from cmig_studio.core.chat import Message
from cmig_studio.core.paths import resource


class Example(Struct, frozen=True, forbid_unknown_fields=True):
    ask: str
    answer: str
    foreign: bool = False


class Lesson(Struct, frozen=True, forbid_unknown_fields=True):
    instruction: str
    examples: tuple[Example, ...] = ()
    variations: tuple[str, ...] = ()


@cache
def lessons() -> dict[str, Lesson]:
    files = resource("reasoner", "instructions").glob("*.toml")
    tables = {name: table for file in files for name, table in rtoml.load(file).items()}
    return msgspec.convert(tables, dict[str, Lesson])


def conversation(*names: str, facts: Mapping[str, str], foreign: bool = False) -> list[Message]:
    """The named lessons, then the facts that are not empty. A small model would imitate a foreign example."""
    taught = [lessons()[name] for name in names]
    messages = [Message("system", "\n".join(lesson.instruction for lesson in taught))]
    for example in (each for lesson in taught for each in lesson.examples if foreign or not each.foreign):
        # Without spaces it takes fewer tokens, and Ollama splits it as the model does.
        answer = msgspec.json.format(example.answer, indent=-1)
        messages += [Message("user", example.ask), Message("assistant", answer)]
    question = "\n".join(f"{title}: {one_line(fact)}" for title, fact in facts.items() if fact.strip())
    return [*messages, Message("user", question)]


def with_repair(messages: list[Message], answer: Struct, faults: list[str]) -> list[Message]:
    said = msgspec.json.encode(answer).decode()
    request = "\n".join(["Write it again, and correct this:", *faults])
    return [*messages, Message("assistant", said), Message("user", request)]


def one_line(text: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())
