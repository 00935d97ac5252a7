"""Edits flow downstream, and what the designer wrote stays."""

import pytest

from cmig_studio import StudioError, edits
from cmig_studio.reasoning import steps
from cmig_studio.studio import thinking
from tests.support.reasoners import HeldReasoner, use


@pytest.fixture
def held(studio, shark, monkeypatch):
    reasoner = use(monkeypatch, HeldReasoner())
    studio.configure(reasoner="held")
    yield reasoner
    reasoner.release_all()


def test_removing_a_chip_rewrites_the_prompts_at_once(studio, shark):
    before = studio.reasoning(shark)
    after = studio.edit(shark, edits.keep_attribute("ruthless", False))
    assert "ruthless" in before.kept and "ruthless" in after.removed
    assert all(after.prompt(each) != before.prompt(each) for each in ("dominant", "weakening", "omission"))
    assert not steps.out_of_date(after)


@pytest.mark.parametrize(
    ("dependency", "interference", "strategy"),
    [
        ("high", "low", "dominant"),
        ("low", "low", "weakening"),
        ("high", "high", "omission"),
        ("low", "high", "omission"),
    ],
)
def test_the_toggles_choose_the_strategy(studio, shark, dependency, interference, strategy):
    studio.edit(shark, edits.set_test("dependency", dependency))
    assert studio.edit(shark, edits.set_test("interference", interference)).strategy == strategy


def test_hand_written_text_outlives_every_change_above_it(studio, shark):
    studio.edit(shark, edits.set_prompt("dominant", "My own words."))
    studio.edit(shark, edits.set_meaning("My own meaning."))
    studio.edit(shark, edits.keep_attribute("litigious"))
    studio.edit(shark, edits.rename_attribute("ruthless", "flinty"))
    after = studio.edit(shark, edits.set_text("Time is money"))
    assert (after.target, after.source) == ("time", "money")
    assert (after.dominant.value.text, after.meaning_text) == ("My own words.", "My own meaning.")
    assert {"litigious", "flinty"} <= set(after.kept)
    assert steps.outgrown(after) == ["meaning", "dominant"]


def test_rewrite_replaces_hand_written_text_and_undo_brings_it_back(studio, shark):
    original = studio.reasoning(shark).meaning_text
    studio.edit(shark, edits.set_meaning("Mine."))
    studio.rewrite(shark, "meaning").wait()
    assert studio.reasoning(shark).meaning_text == original
    studio.undo()
    assert studio.reasoning(shark).meaning_text == "Mine."


def test_a_chip_choice_survives_retyping_the_source(studio, shark):
    studio.edit(shark, edits.keep_attribute("ruthless", False))
    for text in ("My lawyer is a", "My lawyer is a lamb", "My lawyer is a shark"):
        after = studio.edit(shark, edits.set_text(text))
    assert "ruthless" in after.removed


def test_toggling_a_chip_back_leaves_no_trace(studio, shark):
    before = studio.reasoning(shark)
    studio.edit(shark, edits.keep_attribute("ruthless", False))
    assert studio.edit(shark, edits.keep_attribute("ruthless")) == before


def test_a_chip_can_not_take_the_name_of_another(studio, shark):
    first, second, *_ = studio.reasoning(shark).chips
    with pytest.raises(StudioError, match="already"):
        studio.edit(shark, edits.rename_attribute(first.name, second.name.upper()))


def test_naming_the_domains_overrules_a_literal_reading(studio):
    metaphor = studio.add(studio.analyze("The shop opens at nine."))
    assert not metaphor.reasoning.figurative
    named = studio.edit(metaphor.id, edits.set_domains("shop", "flower"))
    assert named.figurative and named.prompt("dominant").text


def test_a_run_of_typing_undoes_as_one_step(studio, shark):
    before = studio.reasoning(shark)
    for length in range(1, 6):
        after = studio.edit(shark, edits.set_meaning("Hello"[:length]))
    studio.undo()
    assert studio.reasoning(shark) == before
    studio.redo()
    assert studio.reasoning(shark) == after


def test_undo_covers_marks_and_leaves_pictures(studio, shark):
    picture = studio.generate(shark)[0]
    studio.document.mark([picture.id], "Rate", stars=4)
    studio.undo()
    assert [each.marks.stars for each in studio.pictures()] == [0, 0, 0]
    studio.undo()
    assert len(studio.document.pictures(trashed=True)) == 3
    studio.redo()
    assert len(studio.pictures()) == 3


def test_slow_steps_go_out_of_date_and_only_those_are_asked_for(studio, shark, held):
    after = studio.edit(shark, edits.keep_attribute("ruthless", False))
    assert steps.out_of_date(after) == {"dominant", "weakening", "omission"}
    assert held.asked == []
    held.release_all()
    studio.reason(shark, second_opinion=False).wait()
    assert held.asked == ["prompt"] * 3
    assert studio.reasoning(shark).dominant.author == "Held"


def test_steps_land_as_they_arrive(studio, shark, held):
    studio.edit(shark, edits.set_text("Time is money"))
    studio.reason(shark)
    held.next_question()
    held.release()
    assert held.next_question() == "meaning"
    assert studio.reasoning(shark).source == "money"


def test_a_late_reply_does_not_overwrite_what_was_typed_meanwhile(studio, shark, held):
    job = studio.rewrite(shark, "meaning")
    assert held.next_question() == "meaning"
    studio.edit(shark, edits.set_meaning("Typed meanwhile."))
    held.release_all()
    job.wait()
    assert studio.reasoning(shark).meaning_text == "Typed meanwhile."


def test_a_reply_to_an_older_sentence_is_dropped_and_nothing_more_is_paid_for(studio, shark, held):
    studio.edit(shark, edits.set_text("Time is money"))
    job = studio.reason(shark)
    held.next_question()
    studio.edit(shark, edits.set_text("Love is a rose"))
    held.release_all()
    job.join()
    assert (held.asked, studio.reasoning(shark).source) == (["domains"], "shark")


def test_a_failed_rewrite_keeps_the_old_text(studio, shark, held):
    studio.edit(shark, edits.set_prompt("omission", "Mine."))
    held.failure = "The server is down."
    held.release_all()
    with pytest.raises(StudioError, match="down"):
        studio.rewrite(shark, "omission").wait()
    assert studio.reasoning(shark).omission.value.text == "Mine."
    studio.configure(reasoner="builtin")
    assert studio.edit(shark, edits.another_take()).omission.value.text != "Mine."


def test_generating_again_varies_the_sketches(studio, shark):
    seeds = [{picture.recipe.seed for picture in studio.generate(shark)} for _ in range(2)]
    assert seeds == [{0}, {1}]
    assert len(studio.document.versions(shark)) == 1


def test_a_picture_goes_out_of_date_with_its_reasoning(studio, shark):
    picture = studio.generate(shark)[0]
    assert not studio.opinions.is_out_of_date(picture)
    studio.edit(shark, edits.keep_attribute("ruthless", False))
    assert studio.opinions.is_out_of_date(picture)


def test_a_second_press_of_retry_does_nothing(studio, shark, held):
    job = studio.rewrite(shark, "omission")
    held.next_question()
    job.start()
    held.release_all()
    job.wait()
    assert held.asked == ["prompt"]


def test_a_fault_in_the_reasoner_does_not_cost_the_edit(studio, shark, monkeypatch):
    monkeypatch.setattr(type(studio.reasoner), "prompt", lambda *_: 1 / 0)
    reasoning = studio.edit(shark, edits.set_meaning("Still here"))
    assert studio.reasoning(shark).meaning_text == "Still here"
    assert "ZeroDivisionError" in thinking.obstacle(reasoning, studio.reasoner)
