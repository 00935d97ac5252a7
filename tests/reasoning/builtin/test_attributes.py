from itertools import combinations

import pytest

from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.reasoning.builtin.candidates import are_twins
from cmig_studio.reasoning.builtin.qualities import qualities


@pytest.mark.parametrize(
    ("text", "apt"),
    [
        ("Social media is a slot machine", "manipulative"),
        ("My lawyer is a shark", "relentless"),
        ("The crowd was a roaring river", "unstoppable"),
        ("Grief is an ocean", "deep"),
    ],
)
def test_each_kept_attribute_makes_a_point_of_its_own(analyse, text, apt):
    kept = analyse(text).kept
    assert apt in kept
    assert not any(are_twins(*two) for two in combinations(kept, 2))


def test_twins_make_the_same_point():
    assert are_twins("vast", "endless")
    assert are_twins("roaring", "loud")
    assert not are_twins("vast", "deep")


def test_a_plain_fact_is_shown_as_removed(analyse):
    assert "finned" in analyse("My lawyer is a shark").removed
    assert "wet" in analyse("Grief is an ocean").removed


def test_a_noun_with_no_entry_has_its_plain_qualities(analyse):
    assert "sudden" in analyse("The news was a blow").kept


def test_every_plain_quality_is_a_property():
    assert all(qualities().values())
    assert {name for names in qualities().values() for name in names} <= lexicon().properties.keys()
