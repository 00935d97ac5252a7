import itertools
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from cmig_studio.core.aspect import ASPECTS
from cmig_studio.core.strategy import STRATEGIES
from cmig_studio.lexicon.entries import Treatment
from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.sketch.brief import Quality
from tests.support.sketches import brief, changed, pixels

ALL = get_args(Treatment)
VISIBLE = 0.002


def treated(sketch, *treatments):
    return pixels(replace(sketch, qualities=tuple(Quality(name, name) for name in treatments)))


def test_each_treatment_looks_like_no_other():
    sketch = brief("weakening", target="office", source="anchor")
    pictures = [treated(sketch), *(treated(sketch, treatment) for treatment in ALL)]
    assert all(changed(one, other) > VISIBLE for one, other in itertools.combinations(pictures, 2))


@given(
    st.lists(st.sampled_from(ALL), min_size=5, max_size=5, unique=True),
    st.sampled_from(["lawyer", "time", "crowd", "mind"]),
    st.sampled_from(STRATEGIES),
    st.sampled_from(ASPECTS),
    st.integers(0, 11),
)
def test_even_the_last_of_five_attributes_shows(treatments, target, strategy, aspect, seed):
    sketch = brief(strategy, target=target, aspect=aspect, seed=seed)
    assert changed(treated(sketch, *treatments), treated(sketch, *treatments[:-1])) > VISIBLE


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_chips_that_share_a_treatment_or_have_none_each_show(strategy):
    alike = [name for name, known in lexicon().properties.items() if known.treatment == "speed"][:5]
    kept = (*alike, "zorblatty", "not fast", "迅速")
    whole = pixels(brief(strategy, kept=kept))
    for name in kept:
        assert (
            changed(whole, pixels(brief(strategy, kept=[other for other in kept if other != name]))) > VISIBLE
        )


def test_a_phrase_takes_the_treatment_of_a_word_in_it_unless_it_denies_it():
    assert [quality.treatment for quality in brief(kept=("Very fast", "not heavy")).qualities] == [
        "speed",
        None,
    ]
