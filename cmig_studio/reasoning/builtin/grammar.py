"""Turns the lexicon's noun phrases and participles into sentences whose verbs agree."""

import re
from itertools import pairwise

from cmig_studio.lexicon.dictionary import sense, senses
from cmig_studio.lexicon.english import PREPOSITIONS, RELATIVES, is_plural, word_set

# "stand[s]" or "[is|are]": the singular, then the plural.
AGREEMENT = re.compile(r"\[([^\]|]*)\|?([^\]]*)\]")
SEVERAL = word_set("two three four five six seven several many dozens hundreds thousands")


def agreed(text: str, many: bool) -> str:
    return AGREEMENT.sub(r"\2" if many else r"\1", text)


def _is_noun(word: str) -> bool:
    noun, adjective = sense(word, "n"), sense(word, "a")
    return noun is not None and (adjective is None or noun.uses > adjective.uses)


def is_many(subject: str) -> bool:
    """Whether a noun phrase takes a plural verb: "two lovers", "a mother and child"."""
    words = subject.lower().replace(",", "").split()
    ends = (
        at
        for at, word in enumerate(words[1:], 1)
        if word in PREPOSITIONS | RELATIVES or (word.endswith(("ing", "ed")) and _is_noun(words[at - 1]))
    )
    head = words[: next(ends, len(words))]
    # In "a potter's hands" the article is the potter's.
    head = head[max((at + 1 for at, word in enumerate(head[:-1]) if word.endswith("'s")), default=0) :]
    is_couple = any(word == "and" and _is_noun(before) for before, word in pairwise(head))
    if is_couple or not head or head[0] in ("a", "an", "one"):
        return is_couple
    return head[0] in SEVERAL or any(map(is_plural, head))


def as_subject(phrase: str) -> str:
    """The phrase with its aside closed, as in "a boss, arms folded,"."""
    before, comma, after = phrase.rpartition(", ")
    # In "a cunning, fierce man" the comma parts adjectives.
    comma = comma if len(before.split()) > 2 or not sense(after.partition(" ")[0], "a") else ""
    is_aside = comma and _is_noun(before.split()[-1]) and (" and " not in after or after.startswith("half "))
    return f"{phrase}," if is_aside else phrase


def finite(scene: str, many: bool) -> str:
    """A scene as what the subject does: "stands at a window" for "standing at a window"."""
    first, _, rest = scene.partition(" ")
    verb = next((one.base for one in senses(first, "v") if one.inflection == "ing"), None)
    verb = {"lying": "lie", "singing": "sing", "swinging": "swing"}.get(first, verb)
    if verb is None or verb in ("be", "have") or re.search(r"\b(and|or|then) \w+ing\b", scene):
        return f"{'are' if many else 'is'} {scene}"
    if not many:
        verb = re.sub(r"(?<=[^aeiou])y$", "ie", verb)
        verb += "es" if re.search(r"(s|sh|ch|x|z|[^o]o)$", verb) else "s"
    return f"{verb} {rest}".strip()
