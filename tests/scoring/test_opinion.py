from hypothesis import given
from hypothesis import strategies as st

from cmig_studio.core.picture import Marks, Picture, Score, Scores
from cmig_studio.scoring.opinion import Standing, standings, suggest


def picture(metaphor="m", model="clip", against="meaning", marks=None, **values):
    scores = Scores({metric: Score(value, model, against) for metric, value in values.items()})
    return Picture(metaphor=metaphor, suffix="png", width=1, height=1, scores=scores, marks=marks or Marks())


def table(values, metric="lip"):
    pictures = [picture(**{metric: value}) for value in values]
    found = standings(pictures, metric)
    return [found[each.id] for each in pictures]


def ranks(values, metric="lip"):
    return [standing.rank for standing in table(values, metric)]


def test_a_gap_is_a_tie_only_beside_a_wide_spread():
    assert table([25.1, 25.0, 19.0]) == [Standing(1, 3, True, 1)] * 2 + [Standing(3, 3, False, 1 / 3)]
    assert ranks([25.1, 25.0, 24.9]) == [1, 2, 3]


def test_small_gaps_do_not_chain_into_one_tie():
    assert len(set(ranks(range(100)))) > 10


def test_equal_scores_tie_and_a_lone_picture_does_not():
    assert table([20, 20]) == [Standing(1, 2, True, 1)] * 2
    assert table([20]) == [Standing(1, 1, False, 1)]


def test_the_least_literal_picture_comes_first():
    assert ranks([3, -2, 0], "literal_pull") == [3, 1, 2]


def test_other_metaphors_models_and_meanings_are_never_rivals():
    pictures = [picture(lip=1), picture("n", lip=2), picture(model="b", lip=3), picture(against="c", lip=4)]
    ignored = [picture(), picture(marks=Marks(trashed=True), lip=9)]
    assert standings(pictures + ignored, "lip") == {each.id: Standing(1, 1, False, 1) for each in pictures}
    assert suggest(pictures + ignored) is None and suggest([]) is None


@given(st.lists(st.integers(-1000, 1000), min_size=1, max_size=30), st.sampled_from([1 / 1024, 64]))
def test_ranks_follow_order_and_ignore_the_scale(values, scale):
    found = table(values)
    assert found == table([value * scale + 16 for value in values])
    ordered = [standing for _, standing in sorted(zip(values, found, strict=True), key=lambda pair: -pair[0])]
    assert ordered[0].rank == 1 and ordered == sorted(ordered, key=lambda standing: -standing.share)
    assert all(0 < standing.share <= 1 for standing in found)


def test_the_suggestion_weighs_both_scores_and_spares_the_rejected():
    rounded = picture(lip=25, bert_sim=0.6)
    others = [picture(lip=27, bert_sim=0.1), picture(lip=20, bert_sim=0.4)]
    rejected = picture(marks=Marks(flag="reject"), lip=30, bert_sim=0.9)
    assert suggest([*others, rounded, rejected]) == rounded


def test_a_score_that_some_lack_has_no_say():
    best = picture(lip=27)
    assert suggest([picture(lip=25, bert_sim=0.9), picture(lip=20, bert_sim=0.1), best]) == best
