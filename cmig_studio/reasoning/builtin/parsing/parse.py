"""Chooses among the figures that a sentence may hold."""

from functools import lru_cache

from msgspec.structs import replace

from cmig_studio.lexicon.english import head_of, stems, word_set
from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.reasoning.builtin.parsing.clashes import clashes
from cmig_studio.reasoning.builtin.parsing.comparisons import comparisons
from cmig_studio.reasoning.builtin.parsing.figure import Figure
from cmig_studio.reasoning.builtin.parsing.idioms import idioms
from cmig_studio.reasoning.builtin.parsing.sentence import Sentence
from cmig_studio.reasoning.builtin.parsing.tagger import CLOSED, is_known, tag_alone, tokenise

# Below this strength a figure is as likely to be plain speech.
FIGURATIVE = 2.7
SECOND_READING = 0.75
# The little words of English's neighbours, which give a short sentence away.
FOREIGN = word_set(
    "el la le les los las il lo un une una uno est es è é ist sind ein eine der das und du des del della "
    "di het een uma är och jest je et que de"
)


@lru_cache(maxsize=64)
def figures(text: str) -> tuple[Figure, ...]:
    """Every figure in the text, the strongest first. None at all means that it is literal."""
    sentence = Sentence(text)
    found = [*idioms(sentence), *comparisons(sentence), *clashes(sentence)]
    second = Sentence(text, tag_alone)
    if second.tags != sentence.tags:
        found += [replace(one, strength=SECOND_READING * one.strength) for one in clashes(second)]
    rated = [(_rating(one), one) for one in found if stems(one.target) != stems(one.source)]
    return tuple(one for rating, one in sorted(rated, key=lambda item: -item[0]) if rating >= FIGURATIVE)


def _rating(figure: Figure) -> float:
    """A figure whose source brings no picture is a poorer guess."""
    is_pictured = (figure.is_verb and lexicon().resolve_verb(figure.source)) or lexicon().entry(
        head_of(figure.source)
    )
    return figure.strength - (0 if is_pictured or not figure.is_verb else 0.5)


def is_foreign(text: str) -> bool:
    words = [token.word for token in tokenise(text) if token.word[0].isalpha()]
    foreign = sum(word in FOREIGN or not is_known(word) for word in words)
    grammar = sum(word in CLOSED and len(word) > 1 for word in words)
    is_marked = any(word in FOREIGN or not word.isascii() for word in words)
    if grammar * 5 >= len(words):
        return False
    return foreign * 5 >= len(words) * 2 if is_marked else len(words) > 2 and foreign * 2 > len(words)
