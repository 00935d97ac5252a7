import json
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cmig_studio.core.prototypes import Prototype
from cmig_studio.metcl.cocos import parse_cocos
from cmig_studio.metcl.combination import Pair, combine, explain, obstacle, readings
from cmig_studio.metcl.scenarios import scenarios
from tests.metcl.enumerator import enumerate_scenarios

# Few names and few probabilities, so that contradictions, shared properties and ties are common.
names = st.sampled_from([sign + name for name in "abcdefg" for sign in ("", "", "-")])
probabilities = st.sampled_from([0.6, 0.75, 0.9]) | st.floats(0.51, 0.99)
prototypes = st.builds(
    Prototype,
    st.just("thing"),
    st.dictionaries(names, probabilities, max_size=5),
    st.lists(names, max_size=2).map(tuple),
)
PET = Prototype("pet", {"affectionate": 0.9, "warm": 0.8, "furry": 0.7, "housed": 0.95})
FISH = Prototype("fish", {"-affectionate": 0.8, "scaly": 0.9, "greyish": 0.6}, ("aquatic", "-furry"))


@settings(max_examples=400)
@given(prototypes, prototypes, st.integers(1, 9))
def test_every_allowed_scenario_comes_once_and_in_order(head, modifier, limit):
    listed = enumerate_scenarios(head, modifier, limit)
    ours = list(scenarios(head, modifier, limit))
    assert [each.probability for each in ours] == pytest.approx([p for p, *_ in listed], rel=1e-9, abs=0)
    by_choice = {(frozenset(each.head), frozenset(each.modifier)): each.probability for each in ours}
    assert by_choice == pytest.approx({(h, m): p for p, h, m in listed}, rel=1e-9, abs=0)


@given(prototypes, prototypes, st.integers(1, 9))
def test_a_blocked_property_is_in_no_scenario_and_each_has_a_reason(head, modifier, limit):
    pair = Pair(head, modifier, limit)
    best, listed = combine(pair), enumerate_scenarios(head, modifier, limit)
    verdicts = explain(pair, best)
    for verdict in verdicts:
        assert verdict.reason
        if verdict.fate == "blocked":
            assert not any(verdict.name in each[1 + (verdict.role == "modifier")] for each in listed)
    inherited = {verdict.name for verdict in verdicts if verdict.fate == "inherited"}
    assert inherited == ({each.name for each in best.properties} if best else set())


def test_the_pet_fish_is_explained():
    pair = Pair(FISH, PET)
    best = combine(pair)
    assert [(each.name, each.origin) for each in best.properties] == [
        ("housed", "modifier"), ("scaly", "head"), ("warm", "modifier"), ("-affectionate", "head"),
    ]  # fmt: skip
    assert best.scenario.probability == pytest.approx(0.8 * 0.9 * 0.4 * 0.1 * 0.8 * 0.3 * 0.95)
    reasons = {each.name: each.reason for each in explain(pair, best)}
    assert reasons["furry"] == "fish is never furry"
    assert reasons["affectionate"] == "fish is typically not affectionate, and the head wins"
    assert reasons["greyish"] == "the head always gives one up"
    assert reasons["housed"] == "inherited from pet"


def test_a_shared_property_counts_twice_and_is_shown_once():
    head, modifier = Prototype("h", {"a": 0.9, "b": 0.6}), Prototype("m", {"a": 0.8, "c": 0.7})
    best = combine(Pair(head, modifier, limit=2))
    assert [(each.name, each.origin) for each in best.properties] == [("a", "both")]
    assert best.scenario.probability == pytest.approx(0.9 * 0.4 * 0.8 * 0.3)


def test_ties_come_first_and_are_marked():
    pair = Pair(Prototype("h", {"a": 0.8, "b": 0.8, "c": 0.6}), Prototype("m", {"x": 0.9}), limit=2)
    assert [(each.scenario.head, each.tied) for each in readings(pair, 9)] == [
        (("b",), True), (("a",), True), (("c",), False),
    ]  # fmt: skip


def test_thousands_of_equal_properties_are_still_ranked():
    head, modifier = (Prototype(side, {f"{side}{n}": 0.9 for n in range(1000)}) for side in "hm")
    found = list(islice(scenarios(head, modifier, 8), 20))
    assert len(set(found)) == 20 and all(len(each.head + each.modifier) == 8 for each in found)


@pytest.mark.parametrize(
    ("head", "modifier", "limit", "why"),
    [
        (FISH, Prototype("cat", {"sly": 0.9}, ("furry",)), 8, "“not furry” and “furry” contradict"),
        (FISH, Prototype("void", {}), 8, "“void” has no typical"),
        (FISH, Prototype("cat", {"furry": 0.9}), 8, "Every typical property of “cat” is blocked"),
        (Prototype("dot", {"small": 0.9}), PET, 8, "“dot” needs a second"),
        (FISH, PET, 1, "The limit"),
    ],
)
def test_no_result_says_why(head, modifier, limit, why):
    pair = Pair(head, modifier, limit)
    assert combine(pair) is None and why in obstacle(pair)


def test_every_published_probability(evaluation_data):
    for line in (evaluation_data / "metcl" / "combinations.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        best = combine(parse_cocos(row["kb"]))
        assert (best and best.scenario.probability * 100) == pytest.approx(row["percent"]), row["name"]
