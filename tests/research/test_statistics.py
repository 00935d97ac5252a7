import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import cohen_kappa_score

from cmig_studio.research.statistics import Paired, kappa, margin, mean_pairwise_kappa, paired_test

# Student's hours of extra sleep under two drugs (1908), for which textbooks give t = 4.0621 and p = 0.002833.
FIRST = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]
SECOND = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]


def keyed(values):
    return dict(enumerate(values))


def test_the_t_test_pairs_by_key_and_matches_the_textbook_and_scipy():
    backwards = dict(reversed(keyed(SECOND).items()))
    test = paired_test({"unpaired": 99, **backwards}, {**keyed(FIRST), "another": -99})
    assert test == pytest.approx((10, 1.58, 4.0621, 0.002833), rel=1e-3)
    assert (test.t, test.p) == pytest.approx(tuple(stats.ttest_rel(SECOND, FIRST)))


def test_an_undefined_t_test_is_no_number():
    assert paired_test({"a": 1}, {"b": 1}) is None
    assert paired_test({"a": 3}, {"a": 1}) == Paired(1, 2)
    assert paired_test(keyed([0.3, 0.4]), keyed([0.2, 0.3])).p is None


def test_the_interval_matches_scipy():
    least, most = stats.ttest_1samp(FIRST, 0).confidence_interval()
    assert (margin(FIRST), margin([1.0])) == (pytest.approx((most - least) / 2), 0)


def test_kappa_on_a_worked_case():
    # 35 of 50 agree, and 25 would by chance.
    one, other = [1] * 25 + [2] * 25, [1] * 20 + [2] * 5 + [1] * 10 + [2] * 15
    assert kappa(keyed(one), keyed(other)) == pytest.approx(0.4)
    raters = {"a": keyed(one), "b": keyed(other), "c": keyed(one), "of other pictures": {"x": 1}}
    assert mean_pairwise_kappa(raters) == pytest.approx((0.4 + 1 + 0.4) / 3)
    assert mean_pairwise_kappa({"alone": keyed(one)}) is None


@pytest.mark.filterwarnings("ignore")
@given(st.lists(st.tuples(st.integers(1, 4), st.integers(1, 4)), min_size=1, max_size=30))
def test_kappa_matches_scikit_learn(pairs):
    one, other = zip(*pairs, strict=True)
    expected = cohen_kappa_score(one, other)
    assert kappa(keyed(one), keyed(other)) == (None if math.isnan(expected) else pytest.approx(expected))
