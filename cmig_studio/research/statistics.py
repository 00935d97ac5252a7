"""The paper's statistics: a paired t-test, an interval for a mean, and Cohen's kappa."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from itertools import combinations
from math import isclose, sqrt
from statistics import fmean, stdev
from typing import NamedTuple, TypeVar

Key = TypeVar("Key", bound=Hashable)
Rater = TypeVar("Rater", bound=Hashable)

SIGNIFICANCE = 0.05


class Paired(NamedTuple):
    pairs: int
    difference: float
    # None where the test is not defined: with one pair, or with differences that are all the same.
    t: float | None = None
    p: float | None = None


def paired_test(values: Mapping[Key, float], baseline: Mapping[Key, float]) -> Paired | None:
    """Two-sided, over the keys that both have; None if they share none."""
    if not (shared := [key for key in values if key in baseline]):
        return None
    ours, theirs = [values[key] for key in shared], [baseline[key] for key in shared]
    gaps = [one - other for one, other in zip(ours, theirs, strict=True)]
    if isclose(min(gaps), max(gaps), abs_tol=1e-9):
        return Paired(len(gaps), fmean(gaps))
    from scipy.stats import ttest_rel

    result = ttest_rel(ours, theirs)
    return Paired(len(gaps), fmean(gaps), float(result.statistic), float(result.pvalue))


def margin(values: Sequence[float]) -> float:
    """Half the width of the 95% confidence interval of the mean; 0 for one value."""
    if len(values) < 2:
        return 0.0
    from scipy.stats import t

    return float(t.ppf(1 - SIGNIFICANCE / 2, len(values) - 1)) * stdev(values) / sqrt(len(values))


def kappa(one: Mapping[Key, int], other: Mapping[Key, int]) -> float | None:
    """Unweighted, over what both rated. None if that is nothing, or if both always gave one and the same."""
    shared = [key for key in one if key in other]
    ours, theirs = Counter(one[key] for key in shared), Counter(other[key] for key in shared)
    # In whole numbers, as shares of the count squared.
    whole = len(shared) ** 2
    by_chance = sum(count * theirs[answer] for answer, count in ours.items())
    agreed = len(shared) * sum(one[key] == other[key] for key in shared)
    return (agreed - by_chance) / (whole - by_chance) if by_chance < whole else None


def mean_pairwise_kappa(raters: Mapping[Rater, Mapping[Key, int]]) -> float | None:
    found = [value for pair in combinations(raters.values(), 2) if (value := kappa(*pair)) is not None]
    return fmean(found) if found else None
