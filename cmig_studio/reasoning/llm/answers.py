"""The shapes of a model's answers.

Bounds steer a server that enforces schemas, and are not checked here: where a server ignores them, a paid
answer that is one word too long is still worth having.
"""

import re
from collections.abc import Sequence
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, defstruct, field

ATTRIBUTE_COUNT = range(3, 7)

# Any script, from a letter or a digit: a small model that may open with a quote writes lists.
_TEXT = r'^[^\x00-/:-@\x5b-\x60\x7b-\x7f][^\x00-\x1f"\\]'
Words = Annotated[str, Meta(extra_json_schema={"pattern": _TEXT + "{0,60}$"})]
Line = Annotated[str, Meta(extra_json_schema={"pattern": _TEXT + "{0,200}$"})]
Name = Annotated[str, Meta(extra_json_schema={"pattern": "^[A-Za-z0-9][A-Za-z0-9' -]{0,30}$"})]


class Reading(Struct):
    # A literal sentence has no source. Asked for that verdict outright, a small model gives it to all.
    target_words: Words
    target: Name
    source_words: Words
    source: Name


class Meaning(Struct):
    meaning: Line


class Quality(Struct):
    name: Name
    reason: Line
    verdict: Literal["keep", "remove"]


class Qualities(Struct):
    qualities: Annotated[
        list[Quality],
        Meta(extra_json_schema={"minItems": ATTRIBUTE_COUNT[0], "maxItems": ATTRIBUTE_COUNT[-1]}),
    ]


# Asked for a yes or a no, a small model says yes.
class Dependency(Struct):
    reason: Line
    target_alone_is: Literal["enough", "too little"]


class Interference(Struct):
    reason: Line
    source_would: Literal["fit", "mislead"]


class Proposal(Struct, frozen=True):
    source: Name = ""
    metaphor: Line = ""
    why: Line = ""
    cliche: bool = False


def sentence(least: int, most: int) -> Any:
    """One English sentence with this many words."""
    word = "[A-Za-z0-9,'-]"
    pattern = f"^[A-Z]{word}*( {word}+){{{least - 1},{most - 1}}}[.]$"
    return Annotated[str, Meta(extra_json_schema={"pattern": pattern})]


def as_key(name: str) -> str:
    return re.sub(r"[^\w -]", "", name)[:60]


def one_for_each(names: Sequence[str], kind: Any, default: object) -> type[Struct]:
    """A field for each name, in order. Made to write the name, even a small model answers for each."""
    keys: list[str] = []
    for name in names:
        key = as_key(name)
        keys.append(key if key and key not in keys else f"{key} ({len(keys) + 1})")
    fields = [(f"f{index}", kind, field(name=key, default=default)) for index, key in enumerate(keys)]
    return defstruct("Each", fields)
