"""Chooses among the figures that a sentence may hold."""

from functools import lru_cache

from cmig_studio.lexicon.english import stems, word_set
from cmig_studio.reasoning.builtin.parsing.comparisons import comparisons
from cmig_studio.reasoning.builtin.parsing.figure import Figure
from cmig_studio.reasoning.builtin.parsing.idioms import idioms
from cmig_studio.reasoning.builtin.parsing.implied import implied
from cmig_studio.reasoning.builtin.parsing.sentence import Sentence
from cmig_studio.reasoning.builtin.parsing.tagger import CLOSED, is_known, tokenise

# The little words of English's neighbours, which give a short sentence away.
FOREIGN = word_set(
    "el la le les los las il lo un une una uno est es è é ist sind ein eine der das und du des del della "
    "di het een uma är och jest je et que de"
)


@lru_cache(maxsize=64)
def figures(text: str) -> tuple[Figure, ...]:
    """Every figure in the text, the strongest first. None at all means that it is literal."""
    sentence = Sentence(text)
    found = [*idioms(sentence), *comparisons(sentence), *implied(text)]
    distinct = (one for one in found if stems(one.target) != stems(one.source))
    return tuple(sorted(distinct, key=lambda one: -one.strength))


def is_foreign(text: str) -> bool:
    words = [token.word for token in tokenise(text) if token.word[0].isalpha()]
    foreign = sum(word in FOREIGN or not is_known(word) for word in words)
    grammar = sum(word in CLOSED and len(word) > 1 for word in words)
    is_marked = any(word in FOREIGN or not word.isascii() for word in words)
    if grammar * 5 >= len(words):
        return False
    return foreign * 5 >= len(words) * 2 if is_marked else len(words) > 2 and foreign * 2 > len(words)
