"""What every method is asked, and what it answers."""

import re
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from cmig_studio.core.i18n import tr
from cmig_studio.lexicon.english import DETERMINERS, PRONOUN_NAMES

Method = Literal["local", "instant", "frames", "nli", "llm", "llm-few-shot"]

MOST_WORDS = 40
_GRAMMAR = (
    "is are was were be been being am has had do does did not and or but of to ll re ve will would can could "
    "as if so than then what which who how when"
)
_SILENT = {*DETERMINERS, *PRONOUN_NAMES, *_GRAMMAR.split()}


class Query(Struct, frozen=True):
    text: str
    # Both are empty where they are not known.
    target: str = ""
    source: str = ""
    # Whether a parser proposed the domains, so that other words of the sentence may be the real ones.
    guessed: bool = False
    # The words that a parser weighed as target and source, with its score; above 0 is likely.
    pairs: tuple[tuple[str, str, float], ...] = ()


class Match(Struct, frozen=True):
    name: str
    # From 0 to 1. Scores compare within one method only.
    score: float
    # Whether the sentence belongs to the family, rather than being merely nearest to it.
    fits: bool


def method_title(method: Method) -> str:
    return {
        "local": tr("Sentence model"),
        "instant": tr("Word kinship"),
        "frames": tr("Frame look-up"),
        "nli": tr("Entailment"),
        "llm": tr("Language model"),
        "llm-few-shot": tr("Language model, with examples"),
    }[method]


def best_first(matches: Iterable[Match], count: int) -> list[Match]:
    return sorted(matches, key=lambda match: -match.score)[:count]


def content_words(text: str) -> list[str]:
    """Prepositions stay: “in trouble” owes its metaphor to one."""
    words = re.findall(r"[^\W\d_]{2,}", text.lower())
    return list(dict.fromkeys(word for word in words if word not in _SILENT))[:MOST_WORDS]
