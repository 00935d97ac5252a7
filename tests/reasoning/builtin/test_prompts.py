import re
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from cmig_studio.core.reasoning import Attribute, Phrase, Prompt
from cmig_studio.core.strategy import STRATEGIES
from cmig_studio.lexicon.english import says
from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.reasoning.builtin.cues import JARRING, Cues
from cmig_studio.reasoning.builtin.grammar import as_subject, finite, is_many
from cmig_studio.reasoning.builtin.imagery import Censor
from cmig_studio.reasoning.builtin.pair import domain
from cmig_studio.reasoning.builtin.repertoire import devices, families, sayings, staging, standards, themes
from cmig_studio.reasoning.checks import prompt_faults

names = st.sampled_from([*sorted(lexicon().concepts), "zorb", "Ada", "{lead}", "sea otter"])
qualities = st.sampled_from([*sorted(lexicon().properties), "zesty", "slightly over the top"])


def with_chips(reasoning, *chips):
    return replace(reasoning, attributes=replace(reasoning.attributes, value=chips))


def assert_sound(reasoning):
    prompts = [reasoning.prompt(strategy) for strategy in STRATEGIES]
    assert len({prompt.text for prompt in prompts}) == len(STRATEGIES)
    for strategy, prompt in zip(STRATEGIES, prompts, strict=True):
        assert prompt_faults(prompt, reasoning, strategy) == [], prompt.text
        assert {phrase.attribute for phrase in prompt.phrases} == set(reasoning.kept)
        assert all(phrase.text in prompt.text for phrase in prompt.phrases)
        assert not re.search(r"\b(no|not|without)\b|  | [,.]|\.\.", prompt.text), prompt.text


@given(names, names, st.integers(0, 5))
def test_any_pair_gets_three_sound_prompts(analyse, target, source, take):
    assert_sound(analyse(replace(analyse(domains=(target, source)), take=take)))


@given(names, names, st.dictionaries(qualities, st.booleans(), max_size=7))
def test_prompts_follow_any_edit_of_the_attributes(analyse, target, source, edits):
    chips = [Attribute(name, kept, edited=True) for name, kept in edits.items()]
    assert_sound(analyse(with_chips(analyse(domains=(target, source)), *chips)))


@given(st.sampled_from(sorted(lexicon().idioms)))
def test_idioms_get_sound_prompts(analyse, name):
    reasoning = analyse(name.replace("one's", "her").replace("someher", "his").replace("someone", "him"))
    assert reasoning.figurative
    assert_sound(reasoning)


def test_the_subject_comes_first_and_the_source_fades_by_strategy(analyse):
    reasoning = analyse("My lawyer is a shark")
    assert all("lawyer" in reasoning.prompt(strategy).text.split()[:4] for strategy in STRATEGIES)
    assert says(reasoning.prompt("dominant").text, "shark")
    assert not any(says(reasoning.prompt("omission").text, word) for word in ("shark", "fin", "teeth"))


def test_the_designers_own_words_are_pictured(analyse):
    reasoning = analyse("The dermatologist is a zorb")
    edited = analyse(
        with_chips(reasoning, Attribute("zesty", edited=True), Attribute("furious", edited=True))
    )
    assert all(
        says(edited.prompt("dominant").text, word) for word in ("dermatologist", "zorb", "zesty", "furious")
    )


@pytest.mark.parametrize(
    "text", ["My lawyer is a shark", "Time is money", "The city is a jungle", "Zorbs are quokkas"]
)
def test_another_take_is_another_scene_and_each_is_repeatable(analyse, text):
    first, second = (analyse(replace(analyse(text), take=take)) for take in (0, 1))
    for strategy in STRATEGIES:
        assert (
            first.prompt(strategy).text.partition(". ")[0] != second.prompt(strategy).text.partition(". ")[0]
        )
    assert analyse(text) == first


def test_metaphors_with_one_target_open_differently(analyse):
    sources = ("a river", "money", "a thief", "a vulture", "a prison")
    openings = [analyse(f"Time is {source}").prompt("dominant").text[:110] for source in sources]
    assert all(one != other for one, other in combinations(openings, 2))


def test_the_checks_name_each_fault(analyse):
    given = with_chips(
        analyse("My lawyer is a shark"), Attribute("ruthless"), Attribute("finned", kept=False)
    )
    faults = prompt_faults(Prompt("My lawyer is a shark with fins"), given, "omission")
    assert faults == [
        "The word count is 7; aim for 60 to 80.",
        "“ruthless” is kept, but nothing shows it.",
        "“finned” is removed, but the prompt names it.",
        "This treatment leaves the source out, but the prompt names “shark”.",
        "The prompt quotes the metaphor; describe what is seen instead.",
    ]
    text = "A lawyer stares " + "and waits " * 30
    assert prompt_faults(Prompt(text, (Phrase("ruthless", "A lawyer stares"),)), given, "omission") == []
    assert len(prompt_faults(Prompt(text, (Phrase("ruthless", "edited away"),)), given, "omission")) == 1


def test_the_repertoire_uses_only_what_the_lexicon_has():
    properties = {name for names in standards().values() for name in names}
    properties |= {name for theme in themes().values() for name in theme.properties.split()}
    assert properties <= lexicon().properties.keys()
    assert [
        image for theme in themes().values() for image in theme.images if not lexicon().resolve(image)
    ] == []


def test_a_barred_adjective_goes_only_where_the_phrase_survives_it():
    censor = Censor(["wet", "old"])
    assert censor.cleaned("an old wet street") == "a street"
    assert censor.cleaned("a man with one wet cheek") is None
    assert censor.cleaned("a dry street") == "a dry street"


def test_a_measure_pictures_the_target_in_quantity(analyse):
    reasoning = analyse("a sea of umbrellas")
    assert reasoning.strategy == "dominant"
    assert reasoning.prompt("dominant").text.startswith("A vast mass of umbrellas")


def test_an_emblem_made_of_the_source_gives_way_under_omission(analyse):
    assert_sound(analyse(domains=("situation", "people")))


@pytest.mark.parametrize(
    ("subject", "scene", "sentence"),
    [
        ("a boss, arms folded", "watching the office", "a boss, arms folded, watches the office"),
        ("a pink, folded brain", "lying in a dish", "a pink, folded brain lies in a dish"),
        ("a cunning, fierce man", "waiting", "a cunning, fierce man waits"),
        ("a mother and child", "carrying a lamp", "a mother and child carry a lamp"),
        ("friends dancing in paper hats", "lit by a lamp", "friends dancing in paper hats are lit by a lamp"),
        (
            "a crowd beneath flags and lanterns",
            "hurrying home",
            "a crowd beneath flags and lanterns hurries home",
        ),
    ],
)
def test_a_scene_becomes_a_sentence_whose_verb_agrees(subject, scene, sentence):
    assert f"{as_subject(subject)} {finite(scene, is_many(subject))}" == sentence


def test_a_dominant_scene_builds_the_source_out_of_the_target(analyse):
    opening = analyse("Debt is a mountain").prompt("dominant").text.partition(". ")[0]
    assert opening.startswith("Debt: ")
    assert f"a mountain piled from {lexicon().concepts['debt'].material}" in opening


def test_the_strategies_show_one_attribute_in_different_words(analyse):
    reasoning = analyse("My boss is a shark")
    leads = {reasoning.prompt(strategy).phrases[0].text.lower() for strategy in STRATEGIES}
    assert len(leads) > 1


def test_a_cue_that_contradicts_the_scene_loses():
    cues = Cues(domain("man"), "a man", "A man sits alone in a kitchen at night.", Censor([]), frozenset())
    fitting = cues.discord("the jaw is set", [])
    for cue in ("others draw back", "birds scatter into the sky", "daylight fills the face"):
        assert cues.discord(cue, []) >= fitting + JARRING


def test_the_repertoire_names_only_what_exists_and_never_denies():
    assert families().keys() <= lexicon().properties.keys()
    assert sayings().keys() <= lexicon().idioms.keys()
    every = [device for strategy in STRATEGIES for device in devices(strategy)]
    assert {name for device in every for name in device.names} <= lexicon().concepts.keys()
    assert all(set(theme.cliches) <= theme.images.keys() for theme in themes().values())
    cues = [cue for one in families().values() for cue in (*one.person, *one.felt, *one.object, *one.place)]
    texts = [*cues, *sayings().values(), *(f"{device.text} {device.late}" for device in every)]
    assert [text for text in texts if re.search(r"\b(no|not|without)\b", text)] == []


def test_the_sentence_says_who_stands_for_a_feeling(analyse):
    assert "flushed woman" in analyse("Her anger is a volcano").prompt("dominant").text
    assert "flushed man" in analyse("His anger is a volcano").prompt("dominant").text


def test_a_system_is_pictured_as_what_it_is_for():
    assert domain("pension system").concept.name == "pension"


def test_a_pronoun_is_placed_in_a_moment_that_suits_the_attributes(analyse):
    openings = {
        analyse(f"He is a {animal}").prompt("omission").text.partition(". ")[0]
        for animal in ("snail", "fox", "peacock")
    }
    assert len(openings) == 3
    assert staging().moments.keys() == staging().treatments.keys()


def test_whoever_is_immersed_is_the_one_pictured(analyse):
    assert analyse("He is drowning in emails").prompt("dominant").text.startswith("Emails: a man ")


def test_an_emblem_that_is_already_the_source_gives_way(analyse):
    assert not analyse("Passwords are keys").prompt("dominant").text.startswith("Passwords: a key")


def test_several_people_are_pictured_as_several(analyse):
    assert analyse("The children are monkeys").prompt("dominant").text.startswith("A group of children ")
