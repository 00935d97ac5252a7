import json
import re

import msgspec
import pytest
from hypothesis import given as for_any
from hypothesis import strategies as st
from msgspec.structs import replace

from cmig_studio.core.errors import Cancelled, ModelUnavailable, ServiceError
from cmig_studio.core.reasoning import Attribute, Domains, Judgement, Prompt, Reasoning, Step
from cmig_studio.core.settings import Settings
from cmig_studio.core.strategy import PROMPT_WORDS, STRATEGIES
from cmig_studio.core.task import Task
from cmig_studio.reasoning.checks import prompt_faults
from cmig_studio.reasoning.llm import answers
from cmig_studio.reasoning.llm.instructions import lessons
from cmig_studio.reasoning.llm.prompts import best_prompt, scene_shape
from cmig_studio.reasoning.llm.reasoner import ModelReasoner
from cmig_studio.reasoning.registry import make_reasoner
from cmig_studio.services.schemas import strict_schema
from tests.support.chat_server import schema_fault

CROWD = Reasoning(
    "The crowd was a roaring river",
    Step(Domains("crowd", "river"), "x"),
    Step("A dense mass of people moves fast.", "x"),
    Step((Attribute("surging"), Attribute("loud"), Attribute("wet", kept=False)), "x"),
)
SCENE = {
    "subject: crowd": "A vast crowd of commuters fills a narrow avenue between tall stone buildings.",
    "qualities": {
        "surging": "Everyone leans forward at the same angle, coats flying out behind them.",
        "loud": "Open mouths and raised arms repeat all the way to the horizon.",
    },
    "setting": "Shuttered shops line both sides of the old street.",
    "transformation": "The front ranks curl over into a breaking wave.",
    "light": "Late afternoon sun throws long shadows over grey hats.",
    "framing": "Seen from a high window along a strong diagonal.",
}
LEAKY = {
    **SCENE,
    "subject: crowd": "A wet crowd of commuters pours like a river between tall stone buildings.",
}


class Scripted:
    label = "scripted"

    def __init__(self, *replies):
        self.replies, self.asked = list(replies), []

    def ask(self, messages, reply, task):
        assert not schema_fault(strict_schema(reply))
        self.asked.append(messages)
        if isinstance(said := self.replies.pop(0), Exception):
            raise said
        return msgspec.convert(said, reply)

    @property
    def question(self):
        return self.asked[-1][-1].text


def reading(target, source, target_words, source_words):
    return locals()


def qualities(*names, verdict="keep"):
    return {"qualities": [{"name": name, "reason": "it fits", "verdict": verdict} for name in names]}


def with_kept(names):
    return replace(CROWD, attributes=Step(tuple(map(Attribute, names)), "x"))


@pytest.mark.parametrize(
    "text, said, expected",
    [
        ("The CROWD was a river", reading("crowd", "river", "crowd", "a  river"), ("CROWD", "a river")),
        ("The crowd roared", reading("crowd", "lion", "the people", "lion"), ("crowd", None)),
        ("The heart soared", reading("art", "bird", "art", "none"), (None, None)),
        ("时间就是金钱", reading("time", "money", "时间", "金钱"), ("时间", "金钱")),
    ],
)
def test_the_words_of_a_domain_are_really_in_the_sentence(text, said, expected):
    found = ModelReasoner(Scripted(said)).domains(Reasoning(text), Task())
    assert found == Domains(said["target"], said["source"], *expected)


def test_a_literal_sentence_has_no_domains():
    chat = Scripted(reading("train", "none", "train", "none"))
    assert ModelReasoner(chat).domains(Reasoning("The train leaves at six"), Task()) == Domains()


def test_an_empty_step_is_an_error_and_not_a_value():
    with pytest.raises(ServiceError, match="left this step empty"):
        ModelReasoner(Scripted({"meaning": " "})).meaning(CROWD, Task())


def test_the_designers_edits_and_the_lexicon_reach_the_model():
    chips = (Attribute("festive", edited=True), Attribute("muddy", kept=False, edited=True))
    chat = Scripted(qualities("Fast", "loud", "fast", "a", "b", "c", "d", "e"))
    found = ModelReasoner(chat).attributes(replace(CROWD, attributes=Step(chips, "x")), Task())
    assert [chip.name for chip in found] == ["fast", "loud", "a", "b", "c", "d"]
    for fact in ("Meaning: A dense mass", "keeps: festive", "removes: muddy", "often: flowing"):
        assert fact in chat.question


@pytest.mark.parametrize("first", [qualities("a", "a", "a"), qualities("a", "b", "c", verdict="remove")])
def test_too_few_usable_attributes_are_asked_for_again(first):
    found = ModelReasoner(Scripted(first, qualities("x", "y", "z"))).attributes(CROWD, Task())
    assert [chip.name for chip in found] == ["x", "y", "z"]


def test_each_test_is_a_plain_question():
    chat = Scripted(
        {"reason": "A.", "target_alone_is": "enough"}, {"reason": "B.", "source_would": "mislead"}
    )
    found = [ModelReasoner(chat).judge(CROWD, test, Task()) for test in ("dependency", "interference")]
    assert found == [Judgement("low", "A."), Judgement("high", "B.")]


def test_examples_in_other_languages_are_only_for_text_in_one():
    chat = Scripted(qualities("a", "b", "c"), qualities("a", "b", "c"))
    for text in ("La folla era un fiume in piena", CROWD.text):
        ModelReasoner(chat).attributes(replace(CROWD, text=text), Task())
    assert ["vecchiaia" in repr(messages) for messages in chat.asked] == [True, False]


def test_a_sound_prompt_takes_one_call_and_marks_its_phrases():
    chat = Scripted(SCENE)
    prompt = ModelReasoner(chat).prompt(CROWD, "omission", Task())
    assert prompt_faults(prompt, CROWD, "omission") == []
    assert [phrase.attribute for phrase in prompt.phrases if phrase.text in prompt.text] == [
        "surging",
        "loud",
    ]
    assert CROWD.text not in chat.question and "Source" not in chat.question


@pytest.mark.parametrize(
    "second, faults",
    [
        (SCENE, 0),
        (LEAKY, 2),
        ({"subject: crowd": "A wet river.", "qualities": {}}, 2),
        (ServiceError("garbled", "no"), 2),
    ],
)
def test_a_faulty_prompt_gets_one_repair_and_the_better_is_kept(second, faults):
    chat = Scripted(LEAKY, second, SCENE)
    prompt = ModelReasoner(chat).prompt(CROWD, "omission", Task())
    assert (len(chat.asked), len(prompt_faults(prompt, CROWD, "omission"))) == (2, faults)
    assert "“wet”" in chat.question and "“river”" in chat.question


def test_cancel_during_a_repair_is_not_swallowed():
    with pytest.raises(Cancelled):
        ModelReasoner(Scripted(LEAKY, Cancelled())).prompt(CROWD, "omission", Task())


def test_a_spare_sentence_that_breaks_a_rule_is_dropped_for_free():
    longer = {**SCENE, "light": SCENE["light"] + " It gilds every collar, brim and briefcase in the street."}
    chat = Scripted({**longer, "setting": "A river runs beside the street."})
    assert "river" not in ModelReasoner(chat).prompt(CROWD, "omission", Task()).text


def test_a_sentence_that_the_schema_cut_off_is_tidied():
    chat = Scripted({**SCENE, "framing": "seen from a high window along a diagonal, with the"})
    assert (
        ModelReasoner(chat)
        .prompt(CROWD, "dominant", Task())
        .text.endswith(". Seen from a high window along a diagonal.")
    )


def test_another_take_asks_for_another_scene():
    chat, before = Scripted(SCENE, SCENE), Step(Prompt("A march at noon. Flags."), "x")
    for take in (1, 2):
        ModelReasoner(chat).prompt(replace(CROWD, dominant=before, take=take), "dominant", Task())
    assert "A march at noon" in chat.question
    assert chat.asked[0][-1] != chat.asked[1][-1]


@pytest.mark.parametrize("count", range(10))
def test_the_shortest_answer_that_the_schema_allows_is_long_enough(count):
    given = with_kept(f"q{index}" for index in range(count))
    patterns = json.dumps(strict_schema(scene_shape(given, "dominant")))
    assert sum(int(least) + 1 for least in re.findall(r"\{(\d+),", patterns)) >= PROMPT_WORDS[0]


@for_any(st.lists(st.text(max_size=80), max_size=8), st.sampled_from(STRATEGIES), st.text())
def test_any_attribute_can_be_asked_about_and_any_answer_read(names, strategy, said):
    given = with_kept(names)
    shape = scene_shape(given, strategy)
    keys = strict_schema(shape)["properties"].get("qualities", {}).get("required", [])
    assert len(keys) == len(names)
    prompt = best_prompt(
        msgspec.convert({"subject: crowd": said, "qualities": dict.fromkeys(keys, said)}, shape),
        given,
        strategy,
    )
    assert all(phrase.text in prompt.text for phrase in prompt.phrases)


def test_the_examples_keep_the_rules_that_they_teach():
    shapes = {"domains": "Reading", "attributes": "Qualities"}
    for name in ("domains", "meaning", "attributes", "dependency", "interference"):
        for example in lessons()[name].examples:
            shape = getattr(answers, shapes.get(name, name.title()))
            answer = msgspec.json.decode(example.answer, type=shape)
            assert list(msgspec.to_builtins(answer)) == list(json.loads(example.answer))
    for strategy in STRATEGIES:
        for example in lessons()[strategy].examples:
            target = Step(Domains(example.ask.splitlines()[0].removeprefix("Target: "), "river"), "x")
            given = replace(with_kept(json.loads(example.answer)["qualities"]), domains=target)
            scene = msgspec.json.decode(example.answer, type=scene_shape(given, strategy))
            assert prompt_faults(best_prompt(scene, given, strategy), given, strategy) == []


def proposals(first_world, *sources):
    worlds = lessons()["ideas"].variations[first_world:]
    ideas = [
        {"source": each, "metaphor": f"Work is a {each}", "why": "It is.", "cliche": each == "race"}
        for each in sources
    ]
    return {"target": "work", "ideas": dict(zip(worlds, ideas, strict=False))}


def test_ideas_come_from_different_worlds_without_repeats():
    chat = Scripted(proposals(0, "race", "races", "work"), proposals(3, "oven", "tide"))
    found = ModelReasoner(chat).ideas("burnout " * 10_000, 3, Task())
    assert [(idea.source, idea.cliche) for idea in found] == [
        ("race", True),
        ("oven", False),
        ("tide", False),
    ]
    assert "Already used: race" in chat.question and len(chat.question) < 5000


def test_ideas_that_were_paid_for_outlive_a_later_failure():
    failure = ServiceError("credit", "no credit")
    assert len(ModelReasoner(Scripted(proposals(0, "race"), failure)).ideas("burnout", 12, Task())) == 1
    with pytest.raises(ServiceError, match="no credit"):
        ModelReasoner(Scripted(failure)).ideas("burnout", 12, Task())


def test_the_local_reasoner_says_what_its_missing_model_takes(no_models):
    with pytest.raises(ModelUnavailable, match=r"4\.5 GB.*models download text"):
        make_reasoner("local", Settings(device="cpu")).meaning(CROWD, Task())
