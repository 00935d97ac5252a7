import json
from typing import Annotated, Literal

import pytest
import torch
from msgspec import Meta, Struct

from cmig_studio.core.chat import Message
from cmig_studio.core.errors import Cancelled, ModelUnavailable, ServiceError
from cmig_studio.core.settings import Settings
from cmig_studio.core.task import Task
from cmig_studio.local import chat
from cmig_studio.local.chat import LocalChat
from cmig_studio.local.jobs import Complete
from cmig_studio.local.models import LocalModels
from cmig_studio.local.worker import cpu, prefixes
from tests.support import tiny_models

Short = Annotated[str, Meta(min_length=1, max_length=12)]


class Chip(Struct):
    name: Short
    kept: bool = True


class Answer(Struct):
    level: Literal["high", "low"]
    chips: Annotated[list[Chip], Meta(min_length=2, max_length=3)]
    note: Short | None = None


class Country(Struct):
    country: str


class Essay(Struct):
    text: Annotated[str, Meta(min_length=5000)]


def settings(folder):
    return Settings(models={"text": str(folder)})


@pytest.mark.parametrize("build", [tiny_models.text_model, tiny_models.hybrid_text_model])
def test_even_random_weights_keep_to_the_schema(tiny, build):
    answer = LocalChat(settings(tiny(build))).ask([Message("user", "Anything \ud83d")], Answer, Task())
    assert answer.level in ("high", "low") and len(answer.chips) in (2, 3)


@pytest.mark.parametrize("build", [tiny_models.text_model, tiny_models.hybrid_text_model])
def test_a_shared_beginning_is_read_once_and_changes_nothing(tiny, build):
    local = LocalModels(settings(tiny(build)))
    rules = Message("system", "Read the metaphor with care. " * 4)

    def complete(*texts):
        messages = [rules, *(Message("user", text) for text in texts)]
        job = Complete(*local.place("text"), messages, {"type": "string", "maxLength": 20}, 200)
        return local.run("text", job, Task())

    first, other, again = complete("Time is money"), complete("He is a star"), complete("Time is money")
    assert first.reused < len(rules.text) < other.reused == again.reused
    assert again.text == first.text and isinstance(json.loads(first.text), str)


def test_a_real_model_answers_after_quantising():
    real = LocalChat(tiny_models.downloaded("text", "HuggingFaceTB/SmolLM2-135M-Instruct"))
    messages = [Message("system", "Name the country that the city is in, as JSON.")]
    for city, country in (("Rome", "Italy"), ("Madrid", "Spain")):
        messages += [Message("user", city), Message("assistant", json.dumps({"country": country}))]
    assert real.ask([*messages, Message("user", "Paris")], Country, Task()) == Country("France")
    assert real.ask([*messages, Message("user", "Tokyo")], Country, Task()) == Country("Japan")
    assert real.label == "SmolLM2-135M-Instruct"


def test_failures_are_plain(tiny, monkeypatch, tmp_path):
    local, hello = LocalChat(settings(tiny(tiny_models.text_model))), [Message("user", "Hello")]
    with pytest.raises(ModelUnavailable, match="longer than"):
        local.ask([Message("user", "word " * 5000)], Answer, Task())
    with pytest.raises(ModelUnavailable, match="can't see"):
        local.ask([Message("user", "Look", b"picture")], Answer, Task())
    with pytest.raises(ModelUnavailable, match="no complete model"):
        LocalChat(settings(tmp_path)).ask(hello, Answer, Task())
    task = Task()
    task.cancel()
    with pytest.raises(Cancelled):
        local.ask(hello, Answer, task)
    monkeypatch.setattr(chat, "MAX_REPLY_TOKENS", 20)
    with pytest.raises(ServiceError, match="did not finish"):
        local.ask(hello, Essay, Task())


@pytest.mark.parametrize("tokens", [1, 7, 100])
def test_eight_bit_layers_stay_close_despite_outliers(tokens):
    torch.manual_seed(0)
    with torch.no_grad():
        layer = torch.nn.Linear(2048, 1501, dtype=torch.bfloat16)
        layer.weight[5] = 0
        inputs = torch.randn(1, tokens, 2048, dtype=torch.bfloat16)
        inputs[..., 3] = 500
        exact = torch.nn.functional.linear(inputs.float(), layer.weight.float(), layer.bias.float())
        assert (cpu.Int8Linear(layer)(inputs) - exact).norm() < 0.01 * exact.norm()


def test_kept_states_are_copies_within_a_budget(monkeypatch):
    monkeypatch.setattr(prefixes, "MAX_TOKENS", 6)
    kept = prefixes.Prefixes()
    kept.keep((1, 2), ["short"])
    kept.keep((1, 2, 3), ["long"])
    kept.resume((1, 2, 3, 4))[1].append("spoilt")
    assert kept.resume((1, 2, 3, 4)) == (3, ["long"]) and kept.fork((1, 9)) == 1
    kept.keep((7, 8), ["new"])
    assert kept.resume((1, 2, 9)) == (0, None)
