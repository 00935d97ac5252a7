"""The short metaphors and headlines that a designer types first."""

import pytest
import rtoml

from cmig_studio.core.paths import resource
from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.reasoning.builtin.senses import moods


@pytest.mark.parametrize(
    ("text", "target", "source"),
    [
        ("Debt is crushing families", "debt", "crush"),
        ("Tourism is suffocating cities", "tourism", "suffocate"),
        ("Words are burning arrows", "words", "burning arrow"),
        ("Rent is swallowing our wages", "rent", "swallow"),
        ("Landlords are milking tenants", "landlords", "milk"),
        ("Tide of plastic chokes coastline", "plastic", "choke"),
        ("The insult wounded his pride", "pride", "wound"),
        ("He is in a dark mood", "mood", "dark"),
        ("Onboarding is a maze", "onboarding", "maze"),
        ("Building trust", "trust", "build"),
        ("Words can wound", "words", "wound"),
        ("The smartphone is a slot machine", "smartphone", "slot machine"),
        ("Data is a gold mine", "data", "gold mine"),
        ("Privacy is a mine field", "privacy", "mine field"),
        ("CLIMATE TIME BOMB", "climate", "time bomb"),
        ("Britain's Debt Mountain", "debt", "mountain"),
        ("Sales took off", "sales", "take off"),
        ("The deal fell through", "deal", "fall through"),
        ("The team is on fire", "team", "fire"),
        ("Schools At Breaking Point", "schools", "rope"),
    ],
)
def test_a_short_line_is_read_as_meant(analyse, text, target, source):
    found = analyse(text)
    assert (found.target, found.source) == (target, source)


@pytest.mark.parametrize(
    "text",
    [
        "The house is on fire",
        "He set the house on fire",
        "She sat in the dark",
        "The plane took off",
        "The children are eating apples",
        "A smartphone is a device",
        "The car is a Ford",
        "The museum is a former factory",
    ],
)
def test_the_same_forms_can_be_literal(analyse, text):
    assert not analyse(text).figurative


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("Debt is an anchor", "burdensome", "stable"),
        ("She is my anchor", "stable", "burdensome"),
        ("Hope is an anchor", "stable", "heavy"),
        ("Justice is a snail", "slow", "slimy"),
        ("Kindness is a virus", "contagious", "parasitic"),
        ("Religion is a drug", "dangerous", "thrilling"),
        ("Failure is a teacher", "guiding", "cruel"),
        ("A ladder out of poverty", "rising", "precarious"),
        ("Anger spread like a fever", "spreading", "sick"),
        ("The laptop is as thin as paper", "thin", "white"),
        ("Depression is a well", "trapped", "hidden"),
        ("Our plan is up in the air", "uncertain", "essential"),
        ("Burnout is a flat battery", "finite", "renewing"),
    ],
)
def test_the_source_is_taken_in_the_sense_that_suits_the_target(analyse, text, wanted, unwanted):
    kept = analyse(text).kept
    assert wanted in kept
    assert unwanted not in kept


def test_the_meaning_follows_the_sense(analyse):
    assert "dragging down" in analyse("Debt is an anchor").meaning_text
    assert "steady" in analyse("She is my anchor").meaning_text


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("The recession is a long winter", "a long winter"),
        ("The election is a horse race", "horse race"),
        ("Nurses are drowning in paperwork", "nurse"),
        ("Mentoring is a ladder", "are halfway up"),
        ("The laptop is a rocket", "A laptop"),
        ("Taxes are a burden", "bent double"),
        ("Debt is crushing families", "is crushing"),
    ],
)
def test_the_prompt_shows_what_the_line_says(analyse, text, words):
    assert words in analyse(text).prompt("dominant").text


def test_the_strain_shows_on_whoever_suffers_it(analyse):
    opening, _, cues = analyse("Rent is squeezing students").prompt("dominant").text.partition(". ")
    assert "key" in opening
    assert "key" not in cues


def test_senses_and_phrasal_verbs_name_what_the_lexicon_has():
    for senses in moods().values():
        assert {*senses.targets, *senses.sources} - lexicon().concepts.keys() == set()
        names = {name for properties, _ in senses.sources.values() for name in properties.split()}
        assert names - lexicon().properties.keys() == set()
    assert all(map(lexicon().entry, rtoml.load(resource("reasoner", "phrasal-verbs.toml"))))
