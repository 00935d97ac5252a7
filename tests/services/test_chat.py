import json
import subprocess
import sys
import threading
from typing import Annotated, Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import Meta, Struct

from cmig_studio.core.chat import Message
from cmig_studio.core.errors import BadInput, Cancelled, ServiceError
from cmig_studio.core.settings import Service, Settings
from cmig_studio.core.task import Task
from cmig_studio.reasoning.registry import make_chat, make_reasoner, reasoner_choices
from cmig_studio.services import keys
from cmig_studio.services.presets import chat_endpoint, presets, unused_name
from cmig_studio.services.replies import reply_in
from tests.support.chat_server import CUT, HANG, ChatServer, completion, error
from tests.support.chat_server import chat_server as chat_server
from tests.support.ollama import TINY
from tests.support.ollama import ollama as ollama

KEY = "sk-test-4f9a1c7e2b8d4f6a0c3e5b7d"


class Shade(Struct):
    warmth: Literal["warm", "cool"]
    note: Annotated[str, Meta(max_length=30)] | None = None


class Colour(Struct):
    name: Annotated[str, Meta(max_length=30)]
    shades: Annotated[list[Shade], Meta(max_length=2)] = []


RED = completion({"name": "red"})


@pytest.fixture(autouse=True)
def no_keys(monkeypatch):
    monkeypatch.setattr(keys, "_held", {})


def chat_at(url, model="alpha", name="custom", **settings):
    return make_chat(name, Settings(endpoints={name: Service(url, model)}, **settings))


def ask(chat, task=None, image=None):
    return chat.ask(
        [Message("system", "Be brief."), Message("user", "A colour?", image)], Colour, task or Task()
    )


def failure(act):
    with pytest.raises(ServiceError) as raised:
        act()
    return raised.value


def test_the_request_is_minimal_strict_and_describes_its_schema(chat_server):
    chat_server.replies = [completion({"name": "red", "shades": [{"warmth": "warm", "note": None}]})]
    assert ask(chat_at(chat_server.url)) == Colour("red", [Shade("warm")])
    [body] = chat_server.bodies
    assert body["response_format"]["json_schema"]["strict"] is True
    assert body["messages"][0]["content"].startswith("Be brief.")
    assert '"shades": [{"warmth": "cool" or "warm", "note": string or null}' in body["messages"][0]["content"]


@pytest.mark.parametrize("takes, tries", [("json_object", 2), (None, 3)])
def test_it_steps_down_to_a_format_that_the_server_takes_and_remembers(chat_server, takes, tries):
    chat_server.formats, chat_server.replies = {takes}, [RED, RED]
    assert ask(chat_at(chat_server.url)) == ask(chat_at(chat_server.url)) == Colour("red")
    assert len(chat_server.bodies) == tries + 1


def test_extras_that_a_server_objects_to_are_dropped(chat_server):
    chat_server.replies = [RED]
    assert ask(chat_at(chat_server.url, name="ollama")) == Colour("red")
    assert ["temperature" in body for body in chat_server.bodies] == [True, False]


def test_openrouter_insists_on_the_schema_until_no_provider_has_it(chat_server):
    chat_server.fields.add("provider")
    chat_server.replies = [error(404, "No endpoints found that can handle the requested parameters."), RED]
    assert ask(chat_at(chat_server.url, name="openrouter")) == Colour("red")
    assert chat_server.bodies[0]["provider"] == {"require_parameters": True}


def test_deepseek_is_never_asked_for_a_schema(chat_server):
    chat_server.formats, chat_server.replies = {"json_object"}, [RED]
    ask(chat_at(chat_server.url, name="deepseek"))
    assert len(chat_server.bodies) == 1


@pytest.mark.parametrize(
    "reply",
    [
        completion('Here it is:\n```json\n{"name": "red"}\n```\nEnjoy {it}!'),
        completion('<think>Maybe {"name": "blue"}</think>{"name": "red"}'),
        completion('Maybe {"name": "blue"}\n</think>\n{"name": "red"}'),
        completion("", reasoning_content='{"name": "red"}'),
        completion(None, reasoning='First {"name": "blue"}, no: {"name": "red"}'),
    ],
)
def test_the_answer_is_found_wherever_a_server_puts_it(chat_server, reply):
    chat_server.replies = [reply]
    assert ask(chat_at(chat_server.url)) == Colour("red")


@pytest.mark.parametrize(
    "reply, kind",
    [
        (completion("Red, I think."), "garbled"),
        (completion({"name": 7}), "garbled"),
        (completion('{"name": "\\ud800"}'), "garbled"),
        (completion('{"name": "re', "length"), "garbled"),
        (completion("", "length", reasoning='{"name": "draft"}'), "garbled"),
        (completion('<think>{"name": "draft"}'), "garbled"),
        ((200, "<html>Sign in</html>"), "garbled"),
        ((200, {"choices": []}), "garbled"),
        (CUT, "garbled"),
        (completion(None, refusal="I can't help with that."), "refused"),
        (completion("", "content_filter"), "refused"),
        (error(400, "The schema of this prompt is unsafe", "content_filter"), "refused"),
        ((200, {"error": {"code": 402, "message": "Insufficient credits"}}), "credit"),
        ((200, {"choices": [{"error": {"code": 502, "message": "Provider down"}}]}), "other"),
        (error(429, "You exceeded your quota", "insufficient_quota"), "credit"),
        ((400, [{"error": {"code": 400, "details": [{"reason": "API_KEY_INVALID"}]}}]), "key"),
        ((400, {"error": "No models loaded"}), "other"),
        (error(500, "The schema broke us"), "other"),
        (error(504, "Gateway timeout"), "timeout"),
    ],
)
def test_each_fault_is_named_and_nothing_is_sent_twice(chat_server, reply, kind):
    chat_server.replies = [reply, RED]
    assert failure(lambda: ask(chat_at(chat_server.url))).fault == kind
    assert len(chat_server.bodies) == 1


def test_a_rate_limit_is_waited_out(chat_server):
    chat_server.replies = [error(429, "Slow down", "rate_limit_exceeded"), RED]
    assert ask(chat_at(chat_server.url)) == Colour("red")


def test_a_silent_server_times_out_once(chat_server, monkeypatch):
    monkeypatch.setattr("cmig_studio.services.chat.ANSWER_SECONDS", 0.3)
    chat_server.replies = [HANG, RED]
    assert failure(lambda: ask(chat_at(chat_server.url))).fault == "timeout"
    assert len(chat_server.bodies) == 1


def test_a_dead_server_a_wrong_path_and_a_retired_model(chat_server):
    dead = ChatServer()
    dead.stop()
    assert "does not answer at" in str(failure(lambda: ask(chat_at(dead.url))))
    assert "Check the address" in str(failure(lambda: ask(chat_at(chat_server.url.removesuffix("/v1")))))
    assert "no model “gone”" in str(failure(lambda: ask(chat_at(chat_server.url, "gone"))))


def test_cancel_drops_a_request_that_is_waiting(chat_server):
    chat_server.replies, task = [HANG], Task()
    threading.Thread(target=lambda: chat_server.reached.wait() and task.cancel(), daemon=True).start()
    with pytest.raises(Cancelled):
        ask(chat_at(chat_server.url), task)


def test_a_key_that_is_echoed_reaches_no_message_and_no_reply(chat_server):
    keys.save_key("custom", chat_server.url, KEY)
    chat_server.replies = [
        error(400, f"Bad header {KEY}"),
        completion(None, refusal=KEY),
        completion({"name": KEY}),
    ]
    chat = chat_at(chat_server.url)
    seen = [failure(lambda: ask(chat)), failure(lambda: ask(chat)), ask(chat)]
    chat_server.key = "another"
    seen.append(wrong := failure(lambda: ask(chat)))
    assert wrong.fault == "key"
    assert KEY not in repr(seen)


def test_the_environments_key_goes_to_openai_alone(chat_server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", chat_server.url)
    chat_server.replies = [RED, RED]
    ask(chat_at(chat_server.url))
    ask(chat_at("", name="openai"))
    assert [headers["Authorization"] for headers in chat_server.headers] == [None, f"Bearer {KEY}"]


def test_nothing_leaves_through_a_local_server_either(chat_server):
    chat_server.models = ["big:120b-cloud", "small"]
    chat_server.replies = [RED]
    assert (
        failure(lambda: ask(chat_at(chat_server.url, "big:120b-cloud", local_only=True))).fault == "blocked"
    )
    ask(chat_at(chat_server.url, "", local_only=True))
    assert [body["model"] for body in chat_server.bodies] == ["small"]


def test_hosted_presets_carry_the_switch_and_need_a_key():
    for name, preset in presets().items():
        endpoint = chat_endpoint(name, Settings(local_only=True))
        assert endpoint.local_only
        assert (endpoint.key_need == "required") == preset.url.startswith("https") == bool(endpoint.model)


@pytest.mark.parametrize(
    "listed, used",
    [
        (["nomic-embed-text", "alpha"], "alpha"),
        (["alpha", "gpt-6.1-terra"], "gpt-6.1-terra"),
        (None, "gpt-6.1-terra"),
    ],
)
def test_openai_at_another_address_takes_a_model_from_its_list(chat_server, monkeypatch, listed, used):
    monkeypatch.setenv("OPENAI_BASE_URL", chat_server.url)
    chat_server.models, chat_server.replies = listed, [RED]
    chat = make_chat("openai", Settings())
    before = chat.label
    ask(chat)
    assert (chat_server.bodies[0]["model"], chat.label) == (used, before)


def test_a_picture_travels_as_a_data_address(chat_server):
    chat_server.replies = [RED]
    ask(chat_at(chat_server.url), image=b"\x89PNG..")
    assert (
        chat_server.bodies[0]["messages"][1]["content"][1]["image_url"]["url"]
        == "data:image/png;base64,iVBORy4u"
    )


def test_test_connection_is_free_and_says_what_it_found(chat_server):
    assert "2 models. The studio uses alpha." in chat_at(chat_server.url, "").check(Task())
    assert failure(lambda: chat_at(chat_server.url, "gone").check(Task())).fault == "model"
    chat_server.models = []
    assert "no language model" in str(failure(lambda: chat_at(chat_server.url, "").check(Task())))
    assert chat_server.bodies == []


@given(st.text(max_size=30), st.text(st.characters(codec="utf-8", exclude_characters="{<")))
def test_chatter_never_changes_an_answer(name, chatter):
    assert reply_in(f"{chatter}{json.dumps({'name': name})}{chatter}", Colour) == Colour(name)


@pytest.mark.parametrize("text", ["{" * 150_000, '{"a":' * 30_000, "x" * 300_000, ""], ids=range(4))
def test_junk_is_no_answer(text):
    assert reply_in(text, Colour) is None


def test_names():
    settings = Settings(
        reasoner="vllm", endpoints={"ollama": Service(), "ollama-2": Service(), "den": Service()}
    )
    titles = ["Built-in", "Local model", "OpenAI", "Ollama", "Ollama 2", "den", "vLLM"]
    assert list(reasoner_choices(settings).values()) == titles
    assert unused_name("ollama", settings) == "ollama-3"
    assert make_chat("deepseek", Settings()).label == "deepseek-flash"
    with pytest.raises(BadInput, match="builtin, local, openai, ollama"):
        make_reasoner("olama", Settings())
    with pytest.raises(BadInput, match="needs a language model"):
        make_chat("builtin", Settings())


def test_naming_a_reasoner_loads_nothing_heavy():
    script = (
        "import sys; from cmig_studio.core.settings import Settings;"
        "from cmig_studio.reasoning.registry import *;"
        "[make_reasoner(name, Settings()).label for name in reasoner_choices(Settings())];"
        "print(*{'openai', 'httpx2', 'keyring', 'torch', 'numpy', 'requests'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


def test_a_real_ollama_keeps_to_the_schema(ollama):
    assert isinstance(ask(chat_at(ollama.url, TINY, "ollama")), Colour)
    assert f"uses {TINY}" in chat_at(ollama.url, TINY, "ollama").check(Task())
    assert failure(lambda: ask(chat_at(ollama.url, "absent", "ollama"))).fault == "model"
