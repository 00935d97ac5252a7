import pytest
import rtoml
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from cmig_studio.core.paths import resource
from cmig_studio.lexicon.affinity import affinity
from cmig_studio.lexicon.english import mention, says
from cmig_studio.lexicon.lookup import lexicon


@pytest.mark.parametrize(
    ("words", "name", "how"),
    [
        ("shark", "shark", "exact"),
        ("  My LAWYER ", "lawyer", "exact"),
        ("he", "man", "exact"),
        ("them", "people", "exact"),
        ("house of cards", "house of cards", "exact"),
        ("wolves", "wolf", "base form"),
        ("children", "child", "base form"),
        ("devoured", "devour", "base form"),
        ("the old lion in winter", "lion", "base form"),
        ("my sister’s pressure cookers", "pressure cooker", "base form"),
        ("physicians", "doctor", "synonym"),
        ("dermatologist", "doctor", "nearest"),
        ("cancerous", "cancer", "nearest"),
    ],
)
def test_resolve(words, name, how):
    found = lexicon().resolve(words)
    assert (found.concept.name, found.how) == (name, how)


@pytest.mark.parametrize("words", ["", "the", "zorb", "时间"])
def test_an_unknown_word_has_no_concept(words):
    assert lexicon().resolve(words) is None


def test_a_plural_ending_is_not_cut_too_far():
    assert lexicon().entry("runes") is None or lexicon().entry("runes").concept.name != "run"


@given(st.text(max_size=30))
def test_any_text_resolves_to_an_entry_or_to_nothing(text):
    found = lexicon().resolve(text)
    assert found is None or found.concept is lexicon().concepts[found.concept.name]


def test_a_verb_is_pictured_by_what_it_does():
    assert lexicon().resolve_verb("lead").concept.name == "guide"
    assert lexicon().resolve_verb("pummelled").concept.name == "hit"
    stand_ins = rtoml.load(resource("reasoner", "verbs.toml"))
    assert [name for name in stand_ins if lexicon().entry(name, ()) is None] == []


def test_objections_are_reasons():
    concepts = lexicon().concepts
    assert lexicon().objection("ruthless", concepts["lawyer"]) is None
    assert lexicon().objection("zesty", concepts["lawyer"]) is None
    assert lexicon().objection("four-legged", concepts["lawyer"]) == "a lawyer is not an animal"
    assert lexicon().objection("four-legged", concepts["grief"]) == "grief has no physical form"
    assert (
        lexicon().objection("tame", replace(concepts["shark"], rigid=("-tame",))) == "a shark is never tame"
    )


def test_a_word_that_is_no_property_borrows_the_nearest():
    assert lexicon().nearest_property("braver").name == "brave"
    assert lexicon().nearest_property("gigantic").treatment == "huge"
    assert lexicon().nearest_property("zorb") is None


def test_properties_that_share_concepts_are_akin():
    assert affinity("ruthless", "predatory") > affinity("ruthless", "cosy")
    assert affinity("zorb", "cosy") == 0


@pytest.mark.parametrize(
    "said",
    ["an hour", "a unicorn", "grief", "the moon", "children", "a diamond", "coal", "a relationship", "Ada"],
)
def test_articles(said):
    name = said.rpartition(" ")[2]
    assert mention(name, lexicon().kind(name)) == said


def test_says_matches_whole_words_in_any_inflection():
    assert says("a tall fin", "finned")
    assert says("Two Sharks", "shark")
    assert not says("wet sharkskin", "shark")
    assert not says("anything", "")
