"""A prompt, asked for one sentence to a field and put together here: models can't count words."""

import re
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from msgspec import Struct, defstruct, field
from msgspec.structs import astuple

from cmig_studio.core.chat import Message
from cmig_studio.core.reasoning import Phrase, Prompt, Reasoning
from cmig_studio.core.strategy import PROMPT_WORDS, Strategy
from cmig_studio.lexicon.english import DETERMINERS, capitalised
from cmig_studio.reasoning.checks import prompt_faults, unwanted_words
from cmig_studio.reasoning.llm import notes
from cmig_studio.reasoning.llm.answers import as_key, one_for_each, sentence
from cmig_studio.reasoning.llm.instructions import conversation, lessons, one_line

# The least words of each part. Together they reach the method's 60.
SUBJECT_WORDS = 12
QUALITIES_WORDS = 24
SURROUNDING_WORDS = 8
# How far a sentence may run past its least before the schema ends it.
SLACK_WORDS = 12
SHORTEST_SENTENCE = 5
# The sentence that sets each strategy apart.
_TREATMENTS: dict[Strategy, str] = {"dominant": "transformation", "weakening": "trace", "omission": "setting"}
_DANGLING = re.compile(
    r"(,? (an?|the|its|their|and|or|but|as|is|are|while|that|which|of|at|for|with|from|to|into))+$", re.I
)


def scene_shape(given: Reasoning, strategy: Strategy) -> type[Struct]:
    """The target has a sentence first: asked for both at once, a small model draws only the source."""
    each = min(SUBJECT_WORDS, max(SHORTEST_SENTENCE, -(-QUALITIES_WORDS // max(1, len(given.kept)))))
    unspent = max(0, QUALITIES_WORDS - each * len(given.kept)) // 4

    def at_least(words: int) -> Any:
        return sentence(words, words + SLACK_WORDS)

    around = at_least(SURROUNDING_WORDS + unspent)
    fields: list[Any] = [
        ("subject", at_least(SUBJECT_WORDS + unspent), field(name=f"subject: {as_key(given.target)}")),
        ("treatment", around, field(name=_TREATMENTS[strategy], default="")),
        ("qualities", one_for_each(given.kept, at_least(each), "")),
        ("light", around, ""),
        ("framing", around, ""),
    ]
    return defstruct("Scene", [each for each in fields if given.kept or each[0] != "qualities"], kw_only=True)


def scene_request(given: Reasoning, strategy: Strategy) -> list[Message]:
    """The metaphor itself is withheld, since a model would quote it."""
    facts = {
        "Target": given.target,
        "Source": "" if strategy == "omission" else given.source,
        "Meaning": given.meaning_text,
        "Qualities": ", ".join(given.kept),
        **notes.on_looks(given, strategy),
        "Neither show nor name": ", ".join(unwanted_words(given, strategy)),
    }
    if given.take:
        stagings = lessons()["prompt"].variations
        facts["Already tried, so find another scene"] = given.prompt(strategy).text.partition(". ")[0]
        facts["Stage it"] = stagings[(given.take - 1) % len(stagings)]
    return conversation("prompt", strategy, facts=facts)


def best_prompt(scene: Any, given: Reasoning, strategy: Strategy) -> Prompt:
    """The fullest cut of the scene among those that break the fewest rules."""
    return min(_cuts(scene, given, strategy), key=lambda prompt: badness(prompt, given, strategy))


def badness(prompt: Prompt, given: Reasoning, strategy: Strategy) -> tuple[int, int]:
    count = len(prompt.text.split())
    return len(prompt_faults(prompt, given, strategy)), max(
        0, PROMPT_WORDS[0] - count, count - PROMPT_WORDS[-1]
    )


def _cuts(scene: Any, given: Reasoning, strategy: Strategy) -> Iterator[Prompt]:
    """The scene whole, then with less of its surroundings, then with last clauses dropped too."""
    details = astuple(scene.qualities) if given.kept else ()
    sentences = [
        _finished(text) for text in (scene.subject, scene.treatment, *details, scene.light, scene.framing)
    ]
    spare = [*([1] if strategy == "omission" else []), len(sentences) - 2, len(sentences) - 1]
    while True:
        phrases = (Phrase(name, text[:-1]) for name, text in zip(given.kept, sentences[2:], strict=False))
        shown = tuple(phrase for phrase in phrases if phrase.text)
        for size in range(len(spare) + 1):
            for dropped in combinations(reversed(spare), size):
                parts = dict.fromkeys(text for index, text in enumerate(sentences) if index not in dropped)
                yield Prompt(" ".join(filter(None, parts)), shown)
        shorter = [_less_a_clause(text) for text in sentences]
        if shorter == sentences:
            return
        # The subject is the last to lose anything.
        index = max(
            range(len(sentences)), key=lambda i: (shorter[i] != sentences[i], i > 0, len(sentences[i]))
        )
        sentences[index] = shorter[index]


def _less_a_clause(text: str) -> str:
    rest, _, clause = text.rpartition(", ")
    # A comma between adjectives or in a list ends no clause.
    opener = clause.partition(" ")[0]
    is_clause = opener.endswith("ing") or opener in DETERMINERS | {"with", "while", "as", "and", "which"}
    return _finished(rest) if is_clause and len(rest.split()) >= SHORTEST_SENTENCE else text


def _finished(text: str) -> str:
    """A whole sentence, even where the schema ended it in the middle."""
    words = " ".join(one_line(text).split()[: PROMPT_WORDS[-1]]).rstrip(" .,;!")
    return f"{capitalised(_DANGLING.sub('', words))}." if words else ""
