import threading

import msgspec
import pytest

from cmig_studio import Studio
from cmig_studio.core.errors import BadInput, ServiceError
from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.metcl.cocos import format_cocos, parse_cocos
from cmig_studio.metcl.combination import combine, explain, obstacle
from cmig_studio.studio import blend_edits, edits

REPLY = {
    "typical": [
        {"name": " Sleek ", "percent": 0.7}, {"name": "bold", "percent": 140},
        {"name": "not bold", "percent": 80}, {"name": "", "percent": 90}, {"name": "not tame", "percent": 20},
    ],
    "always": ["alive", "bold"],
    "never": ["sleek", "winged"],
}  # fmt: skip


class Model:
    label = "Scripted"

    def __init__(self):
        self.reply, self.asked, self.reached, self.go = REPLY, [], threading.Event(), threading.Event()
        self.go.set()

    def ask(self, messages, reply, task):
        self.asked.append(messages[-1].text)
        self.reached.set()
        assert self.go.wait(10)
        return msgspec.convert(self.reply, reply)


@pytest.fixture
def model(monkeypatch):
    model = Model()
    monkeypatch.setattr("cmig_studio.studio.blending.make_chat", lambda *_: model)
    return model


@pytest.fixture
def studio(tmp_path):
    with Studio(tmp_path / "project") as studio:
        studio.id = studio.add(studio.analyze("My lawyer is a shark")).id
        yield studio


def pair_of(studio, *changes):
    for edit in changes:
        studio.edit(studio.id, edit)
    return studio.blender.blended(studio.reasoning(studio.id)).pair


def fates(pair):
    return {each.name: each for each in explain(pair, combine(pair))}


def test_a_lawyer_who_is_a_shark_is_ruthless_and_not_finned(studio):
    pair = studio.blender.pair("lawyer", "shark")
    found = fates(pair)
    assert (found["ruthless"].fate, found["finned"].fate) == ("inherited", "blocked")
    assert found["finned"].reason == lexicon().objection("finned", lexicon().concepts["lawyer"])
    assert combine(parse_cocos(format_cocos(pair))).scenario == combine(pair).scenario


def test_literal_facts_never_stop_a_metaphor_or_leave_it_at_odds_with_itself(studio):
    concepts = sorted(lexicon().concepts)
    pairs = [studio.blender.pair(a, b) for a, b in zip(concepts, concepts[7:] * 2, strict=False)]
    assert not [pair for pair in pairs if not combine(pair) and "rigid" in obstacle(pair)]
    assert sum(map(bool, map(combine, pairs))) > 0.97 * len(pairs)
    for best in filter(None, map(combine, pairs)):
        lent = filter(None, map(lexicon().property, best.scenario.modifier))
        assert not {each.opposite for each in lent if each.name not in best.scenario.head} & {
            *best.scenario.head
        }


def test_an_unknown_concept_says_so_until_it_is_typed(studio):
    with pytest.raises(BadInput, match="“zorblax” is not in the lexicon"):
        studio.blender.pair("lawyer", "zorblax")
    studio.edit(studio.id, edits.set_domains(source="zorblax"))
    assert studio.blender.blended(studio.reasoning(studio.id)).missing == ("zorblax",)
    pair = pair_of(studio, blend_edits.add_properties("modifier", "Slippery,, not tame"))
    assert pair.modifier.typical == {"slippery": 0.9, "-tame": 0.85} and combine(pair)


def test_edits_change_the_result_undo_and_are_saved(studio, tmp_path):
    before = pair_of(studio)
    after = pair_of(
        studio,
        blend_edits.add_properties("head", "not ruthless"),
        blend_edits.set_probability("modifier", "dangerous", 0.99),
        blend_edits.rename_property("modifier", "dangerous", "Toothy"),
        blend_edits.remove_property("modifier", "predatory"),
        blend_edits.set_limit(2),
    )
    assert fates(after)["ruthless"].fate == "blocked" and "predatory" not in fates(after)
    assert combine(after).scenario.modifier == ("toothy",)
    studio.document.save()
    with Studio(tmp_path / "project", read_only=True) as again:
        assert again.blender.blended(again.reasoning(studio.id)).pair == after
    for _ in range(5):
        studio.undo()
    assert pair_of(studio) == before


def test_the_designer_overrules_the_lexicon_by_making_a_property_rigid(studio):
    before = pair_of(studio)
    assert fates(pair_of(studio, blend_edits.set_rigid("modifier", "finned")))["finned"].fate == "rigid"
    clash = pair_of(
        studio, blend_edits.add_properties("head", "-finned"), blend_edits.set_rigid("head", "-finned")
    )
    assert combine(clash) is None and "contradict" in obstacle(clash)
    back = pair_of(
        studio, blend_edits.reset_prototype("head"), blend_edits.set_rigid("modifier", "finned", False)
    )
    assert (back.head, back.modifier.typical) == (before.head, before.modifier.typical)


def test_an_edit_outlives_other_domains_and_other_knowledge(studio):
    edited = pair_of(studio, blend_edits.add_properties("modifier", "toothy"))
    assert not pair_of(studio, blend_edits.set_knowledge("llm")).modifier.typical
    assert (
        "toothy"
        not in pair_of(
            studio, blend_edits.set_knowledge("builtin"), edits.set_text("My lawyer is a fox")
        ).modifier.typical
    )
    assert pair_of(studio, edits.set_text("My lawyer is a shark")) == edited


def test_impossible_edits_are_refused(studio):
    for edit in (
        lambda: blend_edits.set_probability("head", "clever", 1),
        lambda: blend_edits.set_probability("head", "absent", 0.7),
        lambda: blend_edits.rename_property("modifier", "finned", "not ruthless"),
        lambda: blend_edits.add_properties("head", "--"),
        lambda: blend_edits.add_properties("head", ",".join(f"p{n}" for n in range(99))),
        lambda: blend_edits.set_limit(1),
    ):
        with pytest.raises(BadInput):
            pair_of(studio, edit())


def test_a_kept_negation_becomes_something_that_can_be_drawn(studio):
    reasoning = studio.edit(studio.id, blend_edits.keep_property("-tame"))
    assert lexicon().properties["tame"].opposite in reasoning.kept


def test_a_model_s_reply_is_made_a_valid_prototype_and_paid_for_once(studio, model):
    pair = studio.blender.pair("otter", "otter", "llm")
    assert pair.head.typical == {"bold": 0.99, "sleek": 0.7, "-tame": 0.51}
    assert pair.head.rigid == ("alive", "-winged") and model.asked == ["Concept: otter"]
    model.reply = {"typical": [], "always": [], "never": []}
    with pytest.raises(ServiceError, match="too few properties"):
        studio.blender.prototype("void", "llm")


def test_a_late_reply_never_overwrites_what_was_typed_meanwhile(studio, model):
    pair_of(studio, blend_edits.set_knowledge("llm"))
    assert not model.asked
    model.go.clear()
    job = studio.blender.ask_model(studio.id)
    assert model.reached.wait(10) and studio.blender.ask_model(studio.id) is job
    pair_of(studio, blend_edits.add_properties("head", "tired"), blend_edits.set_limit(3))
    model.go.set()
    job.wait()
    pair = pair_of(studio)
    assert (pair.head.typical, pair.limit) == ({"tired": 0.9}, 3) and "bold" in pair.modifier.typical
    studio.blender.ask_model(studio.id).wait()
    assert len(model.asked) == 2


def test_a_reply_after_undo_spares_the_redo_and_is_not_paid_for_again(studio, model):
    pair_of(studio, blend_edits.set_knowledge("llm"))
    model.go.clear()
    job = studio.blender.ask_model(studio.id)
    assert model.reached.wait(10)
    studio.undo()
    model.go.set()
    job.wait()
    assert studio.redo() and model.asked == ["Concept: lawyer"]
    studio.blender.ask_model(studio.id).wait()
    assert model.asked == ["Concept: lawyer", "Concept: shark"] and combine(pair_of(studio))
