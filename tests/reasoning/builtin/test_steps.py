import pytest

from cmig_studio.core.strategy import STRATEGIES
from cmig_studio.lexicon.english import says
from cmig_studio.reasoning.builtin.notes import domain_notes


def test_the_filter_depends_on_the_target(analyse):
    assert "blue" in analyse("Her eyes are the ocean").kept
    assert "blue" not in analyse("Grief is an ocean").kept


def test_each_reason_names_both_concepts(analyse):
    reasoning = analyse("My lawyer is a shark")
    assert "ruthless" in reasoning.kept
    assert reasoning.removed
    for judged in (*reasoning.chips, reasoning.dependency.value, reasoning.interference.value):
        assert says(judged.reason, "lawyer")
        assert says(judged.reason, "shark")


def test_the_meaning_is_literal_and_in_the_sentences_words(analyse):
    meaning = analyse("My lawyer is a shark").meaning_text
    assert meaning.startswith("My lawyer is ")
    assert not says(meaning, "shark")
    assert analyse("They are wolves").meaning_text.startswith("They are ")
    assert analyse("The baby's skin is like silk").meaning_text.startswith("The baby's skin is ")


def test_a_modifier_changes_the_reading(analyse):
    assert "still" in analyse("He is a parked taxi").kept
    assert "still" not in analyse("He is a taxi").kept
    assert "busy" not in analyse("He is a parked taxi").kept


def test_a_stated_ground_comes_first(analyse):
    assert analyse("She is as sleepy as a lion").kept[0] == "sleepy"


def test_irony_turns_the_ground_round(analyse):
    reasoning = analyse("He is as fast as a snail")
    assert reasoning.kept[0] == "slow"
    assert "fast" in reasoning.removed


def test_a_denied_metaphor_claims_the_opposite_and_leaves_the_source_out(analyse):
    reasoning = analyse("No man is an island")
    assert "isolated" in reasoning.removed
    assert reasoning.strategy == "omission"


@pytest.mark.parametrize(
    ("text", "strategy"),
    [
        ("Time is money", "dominant"),
        ("He is a lion", "weakening"),
        ("The situation is fermenting", "omission"),
    ],
)
def test_each_strategy_gets_chosen(analyse, text, strategy):
    assert analyse(text).strategy == strategy


def test_swapped_domains_are_facts(analyse):
    swapped = analyse("My lawyer is a shark", domains=("shark", "lawyer"))
    assert swapped.meaning_text.startswith("A shark is ")
    assert swapped.kept != analyse("My lawyer is a shark").kept
    assert not says(swapped.prompt("omission").text, "lawyer")


def test_typed_domains_need_no_sentence(analyse):
    reasoning = analyse(domains=("hope", "candle"))
    assert reasoning.kept
    assert all(reasoning.prompt(strategy).text for strategy in STRATEGIES)


def test_a_rewritten_meaning_leads_the_attributes(analyse):
    reasoning = analyse(
        "My lawyer is a shark", domains=("lawyer", "shark"), meaning="She is elegant and silent."
    )
    assert reasoning.kept[:2] == ("elegant", "silent")


def test_an_unknown_source_invents_no_attributes(analyse):
    assert analyse("My lawyer is a zorb").chips == ()


def test_notes_say_which_fallback_was_used():
    assert domain_notes("lawyer", "parked taxi") == []
    assert domain_notes("lawyer", "wolves") == ["“wolves” is read as its base form, “wolf”."]
    assert "synonym “doctor”" in domain_notes("physician", "shark")[0]
    assert "nearest concept, “doctor”" in domain_notes("dermatologist", "shark")[0]
    assert "Add a few attributes" in domain_notes("lawyer", "zorb")[0]
    assert domain_notes("", "") == []


def test_the_target_picks_the_side_of_the_source_that_is_meant(analyse):
    assert "reliable" in analyse("My mother is an anchor").kept
    assert "reliable" not in analyse("Grief is an anchor").kept
    assert "winding" in analyse("The road was a snake").kept


def test_a_verb_shows_what_it_acts_on(analyse):
    reasoning = analyse("Inflation is eating our savings")
    assert says(reasoning.meaning_text, "savings")
    assert all("piggy bank" in reasoning.prompt(one).text for one in ("dominant", "weakening", "omission"))
    assert "is eating a chipped china piggy bank" in reasoning.prompt("dominant").text
