from hypothesis import given
from hypothesis import strategies as st

from cmig_studio.studio.differences import Piece, compare_words

WORDS = st.lists(st.sampled_from(["a", "red", "fox", "runs", "slowly"]), max_size=12)


def test_only_the_changed_words_are_marked():
    assert compare_words(["a", "red", "fox"], ["a", "grey", "fox", "runs"]) == [
        Piece("a", "same"),
        Piece("red", "removed"),
        Piece("grey", "added"),
        Piece("fox", "same"),
        Piece("runs", "added"),
    ]


@given(WORDS, WORDS)
def test_both_texts_can_be_read_back_from_the_pieces(old, new):
    pieces = compare_words(old, new)
    assert " ".join(text for text, fate in pieces if fate != "added").split() == old
    assert " ".join(text for text, fate in pieces if fate != "removed").split() == new
