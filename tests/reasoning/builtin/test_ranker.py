import pytest

from cmig_studio.lexicon.leanings import Leanings, leanings
from cmig_studio.reasoning.builtin.parsing.parse import figures
from training import ranker


@pytest.mark.parametrize(
    ("text", "target_text", "source_text"),
    [
        ("Officials said on Friday that apathy is corroding the union", "apathy", "corroding"),
        ("Donations dried up in the spring", "Donations", "dried up"),
        ("They stoked resentment for years", "resentment", "stoked"),
        ("The report warns of a quagmire of litigation", "litigation", "a quagmire"),
        ("The stars danced in the sky", "The stars", "danced"),
        ("Taxes are a kind of theft", "Taxes", "theft"),
    ],
)
def test_underlines_only_the_words_of_the_figure(text, target_text, source_text):
    assert (figures(text)[0].target_text, figures(text)[0].source_text) == (target_text, source_text)


@pytest.mark.parametrize(
    ("figurative", "literal"),
    [("She buried her doubts", "She buried the bulbs"), ("Trust evaporated", "The water evaporated")],
)
def test_one_verb_is_figurative_or_literal_by_its_noun(figurative, literal):
    assert figures(figurative)
    assert not figures(literal)


def test_a_figure_knows_the_targets_part_in_the_action():
    assert figures("She climbed out of debt")[0].path == "out of"
    assert figures("We are drowning in debt")[0].doer == "we"
    assert figures("They buried the truth")[0].acted_on
    assert figures("a sea of faces")[0].is_measure


@pytest.mark.parametrize(
    ("text", "source_text", "negated"),
    [
        ("He's an open book", "an open book", False),
        ("I'm over the hill", "over the hill", False),
        ("We're not out of the woods", "out of the woods", True),
        ("We are not quite out of the woods", "out of the woods", True),
        ("She isn't over the hill", "over the hill", True),
    ],
)
def test_an_idiom_is_found_through_contractions_and_keeps_its_denial(text, source_text, negated):
    figure = figures(text)[0]
    assert figure.idiom
    assert (figure.source_text, figure.negated) == (source_text, negated)


def test_a_possessive_is_not_a_contracted_verb():
    assert not any(figure.idiom for figure in figures("Tom's open book lay on the desk"))


def test_leanings_tell_a_topic_from_an_image():
    assert leanings("apathy", "n").topic > leanings("pummelled", "v").topic
    assert leanings("pummelled", "v").image > leanings("apathy", "n").image
    assert leanings("zzzorb", "n") == Leanings()


def test_training_learns_the_marked_pair():
    lines = ["[Hope] {crumbled}", "[Trust] {melted}", "[Fear] {grew}", "[Love] {faded}", "[Doubt] {spread}"]
    weights = ranker.fit([ranker.example(line) for line in lines])
    score, is_right = ranker.best_pair(ranker.example("[Faith] {withered}"), weights)
    assert is_right
    assert score > 0
