"""The small facts of English grammar that look-up and prose share."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

import rtoml

from cmig_studio.core.paths import resource
from cmig_studio.lexicon.dictionary import sense, senses
from cmig_studio.lexicon.entries import Kind


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


POSSESSIVES = word_set("my your his her its our their thy one's")
DETERMINERS = POSSESSIVES | word_set(
    "a an the this that these those some any each every no all both another many several such"
)
PREPOSITIONS = word_set(
    "of in on at by for with from to into onto over under through across against about around among amid "
    "between behind beyond beneath below above after before during without within towards toward upon "
    "throughout inside outside along near since until despite off via per"
)
RELATIVES = word_set("that which who whom whose where")
# What a pronoun is called when it is a domain.
PRONOUN_NAMES = {
    **dict.fromkeys(word_set("he him himself"), "man"),
    **dict.fromkeys(word_set("she her herself"), "woman"),
    **dict.fromkeys(word_set("i me myself you yourself someone somebody anyone nobody"), "person"),
    **dict.fromkeys(word_set("we us ourselves they them themselves everyone everybody"), "people"),
    **dict.fromkeys(word_set("it itself this that everything something"), "situation"),
}
PLURALS = word_set("people police cattle men women children folk")
UNCOUNTED_KINDS = ("feeling", "condition", "substance", "quality", "action")
ENDING = re.compile(r"(?<=\w{3})(?:(?:(?<=([bgmnpt]))\1)?(?:ing|ed)|es|e|(?<!s)s)$")
ABSTRACT_ENDING = re.compile(r"(ness|ism|ity|ics|ing|ence|ance|tion|ship|hood|cy|logy|ment)$")


@cache
def _nouns() -> dict[str, frozenset[str]]:
    return {
        name: frozenset(words.split())
        for name, words in rtoml.load(resource("reasoner", "nouns.toml")).items()
    }


def head_words(words: Sequence[str]) -> list[str]:
    """A noun phrase up to its head: "old lion" of "the old lion in winter"."""
    stops = PREPOSITIONS | RELATIVES
    end = next((i for i, word in enumerate(words) if i and word in stops), len(words))
    return [word.removesuffix("'s") for word in words[:end]]


def head_of(phrase: str) -> str:
    return "".join(head_words(phrase.lower().split())[-1:])


def is_plural(phrase: str) -> bool:
    head = head_of(phrase)
    if head in PLURALS:
        return True
    if head in _nouns()["uncounted"] or (head.endswith(("ics", "ss")) and head != "critics"):
        return False
    return any(noun.inflection for noun in senses(head, "n")) or (head.endswith("s") and not sense(head, "n"))


def be(subject: str) -> str:
    return "are" if is_plural(subject) else "is"


def indefinite(phrase: str) -> str:
    vowel = re.match(r"(?!uni|use|eu|one\b|ut[eio])[aeiou]|hour|hon[eo][su]|heir", phrase, re.IGNORECASE)
    return f"{'an' if vowel else 'a'} {phrase}"


def is_uncounted(name: str, kind: Kind | None) -> bool:
    head = head_of(name)
    is_abstract = kind in ("idea", "institution", "time", None) and ABSTRACT_ENDING.search(head)
    is_usually = bool(kind in UNCOUNTED_KINDS or is_abstract)
    return head in _nouns()["uncounted"] or (is_usually and head not in _nouns()["counted"])


def is_coined_abstraction(word: str) -> bool:
    """Whether a word that no dictionary has is shaped like an idea: "onboarding", but not "Irving"."""
    return len(word) > 8 and ABSTRACT_ENDING.search(word) is not None


def mention(name: str, kind: Kind | None) -> str:
    """The name as it stands in a general statement: "a lawyer", "grief", "the moon", "children"."""
    is_name = name[:1].isupper() and not (name.isupper() and kind == "person")
    if is_name or name.partition(" ")[0] in DETERMINERS:
        return name
    if head_of(name) in _nouns()["unique"]:
        return f"the {name}"
    return name if is_plural(name) or is_uncounted(name, kind) else indefinite(name)


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def stems(text: str) -> list[str]:
    """The words of a text, cut so that inflections of one word are equal."""
    words = re.findall(r"[^\W_]+", text.lower())
    return [ENDING.sub("", word) for word in words]


def says(text: str, words: str) -> bool:
    """Whether the text holds the words, in any inflection."""
    wanted = _stemmed(words)
    return not wanted.isspace() and wanted in _stemmed(text)


@lru_cache(maxsize=4096)
def _stemmed(text: str) -> str:
    return f" {' '.join(stems(text))} "
