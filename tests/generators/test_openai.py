import base64
import datetime

import openai
import pytest
from msgspec.structs import replace
from openai.types import ImagesResponse, ModerationCreateResponse

from cmig_studio.core.errors import BadInput, ServiceError
from cmig_studio.core.project import Style
from cmig_studio.core.settings import Service, Settings
from cmig_studio.core.task import Task
from cmig_studio.generators.registry import make_generator
from cmig_studio.services import keys
from cmig_studio.services.endpoint import Endpoint
from cmig_studio.services.faults import Rejection
from cmig_studio.services.openai_client import call_openai
from cmig_studio.studio import edits
from cmig_studio.studio.orders import Order
from tests.support.image_servers import ComfyUIServer, OpenAIServer
from tests.support.image_servers.base import KEY, Reply, Server, png, wait_until
from tests.support.image_servers.openai import error
from tests.support.image_servers.rig import ended


@pytest.fixture
def server():
    with OpenAIServer() as running:
        yield running


def test_the_test_server_answers_in_the_official_models(server):
    with openai.OpenAI(api_key=KEY, base_url=server.url, _strict_response_validation=True) as client:
        drawn = client.images.generate(model="gpt-image-2.6-flare", prompt="a fox")
        verdict = client.moderations.create(model="omni-moderation-latest", input="gore")
    assert ImagesResponse.model_validate(drawn.to_dict()).usage.output_tokens
    assert ModerationCreateResponse.model_validate(verdict.to_dict()).results[0].categories.violence_graphic


@pytest.mark.parametrize(
    "wrong", [{"size": "512x512"}, {"quality": "hd"}, {"response_format": "url"}, {"n": 11}]
)
def test_the_test_server_rejects_wrong_requests(server, wrong):
    with openai.OpenAI(api_key=KEY, base_url=server.url) as client, pytest.raises(openai.BadRequestError):
        client.images.generate(model="gpt-image-2.6-flare", prompt="a fox", **wrong)
    assert server.wrong


def test_the_cost_comes_from_the_tokens_used(server, open_desk):
    desk = open_desk(server)
    first = desk.draw(quality="high")
    assert first.recipe.cost == pytest.approx((100 * 5 + 1760 * 30) / 1e6)
    assert desk.draw(reference=first.id).recipe.cost == pytest.approx((100 * 5 + 1000 * 8 + 440 * 30) / 1e6)


def test_an_odd_bill_leaves_the_picture_and_the_estimate(server, open_desk):
    data = [{"b64_json": base64.b64encode(png((32, 32))).decode()}]
    server.fail(Reply(200, {"data": data, "usage": {"output_tokens": "many"}}))
    assert open_desk(server).draw().recipe.cost == 0.013


@pytest.mark.parametrize("body", [{"data": []}, {"data": [{"b64_json": "?"}]}, b'{"usage": "\xff"}'])
def test_a_reply_without_a_picture_is_garbled(server, open_desk, body):
    server.fail(Reply(200, body))
    assert open_desk(server).failure().fault == "garbled"


def test_a_long_wait_for_the_rate_limit_is_left_to_the_designer(server, open_desk):
    server.fail(Reply(429, error("rate_limit_exceeded", "Slow down"), {"Retry-After": 3600}))
    assert open_desk(server).failure().fault == "rate"
    assert len(server.calls) == 1


def test_cancel_during_a_rate_limit_sends_nothing_further(server, open_desk):
    server.fail(Reply(429, error("rate_limit_exceeded", "Slow down"), {"Retry-After": 30}))
    job = open_desk(server).start()
    wait_until(lambda: "rate limit" in job.message)
    job.cancel()
    assert (ended(job).state, len(server.calls)) == ("cancelled", 1)


def test_a_prompt_past_the_limit_is_marked_and_refused(server, open_desk):
    desk = open_desk(server)
    generator = make_generator("openai", desk.studio.settings)
    assert (generator.prompt_cut("x" * 32_000), generator.prompt_cut("x" * 32_001)) == (None, 32_000)
    desk.studio.set_look(style=Style(medium="ink " * 9000))
    with pytest.raises(BadInput, match="32,000"):
        desk.draw()
    assert not server.calls


def test_a_retired_model_is_announced_and_never_suggested(server):
    generator = make_generator("openai", server.settings("dall-e-3"))
    assert generator.traits.ends == datetime.date(2026, 5, 12)
    assert generator.suggested_models[0] in generator.notice()
    assert "dall-e-3" not in generator.suggested_models


def test_the_environment_configures_openai_and_no_other_server(server, monkeypatch):
    extras = {
        "OPENAI_ORG_ID": "org-1",
        "OPENAI_ADMIN_KEY": "admin-1",
        "OPENAI_CUSTOM_HEADERS": "X-Gateway: g-1",
    }
    for name, value in {**server.environment, **extras}.items():
        monkeypatch.setenv(name, value)
    make_generator("openai", Settings()).check(Task())
    assert server.calls[0].headers["openai-organization"] == "org-1"
    with Server() as other:
        for name, url in (("openai", other.url), ("ollama", other.url), ("ollama", server.url)):
            endpoint = Endpoint(name=name, label=name, url=url, key_need="optional", local_only=True)
            with pytest.raises(Rejection):
                call_openai(endpoint, Task(), lambda client: client.models.list())
    for call in (*other.calls, server.calls[1]):
        assert "authorization" not in call.headers
        assert not {KEY, "org-1", "admin-1", "g-1"} & set(call.headers.values())


def test_a_missing_key_names_the_variable_that_would_do(server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    with pytest.raises(ServiceError, match="or set OPENAI_API_KEY"):
        make_generator("openai", Settings()).check(Task())


def test_warming_up_sends_nothing(server, open_desk):
    open_desk(server).studio.queue.warm_up(Order())
    assert not server.calls


@pytest.fixture
def comfy():
    with ComfyUIServer() as running:
        yield running


@pytest.fixture
def checked(server, comfy, open_desk):
    """A desk that draws with ComfyUI, and has its prompts checked."""
    desk = open_desk(comfy, check_prompts=True)
    services = desk.studio.settings.generators | server.settings().generators
    desk.studio.settings = replace(desk.studio.settings, generators=services)
    return desk


def test_a_flagged_prompt_never_reaches_the_generator(checked, comfy):
    checked.studio.set_look(style=Style(avoid="gore"))
    checked.draw()
    checked.studio.set_look(style=Style(mood="gore"))
    failure = checked.failure()
    assert (failure.fault, len(comfy.jobs)) == ("refused", 1)
    assert "violence/graphic" in str(failure)


def test_a_check_that_cannot_be_made_is_no_pass(checked, server, comfy):
    server.fail("empty", at="moderation")
    assert "could not be checked" in str(checked.failure())
    keys.forget_key("openai", server.url)
    assert checked.failure().fault == "key"
    away = checked.studio.settings.generators | {"openai": Service("https://checks.example.invalid")}
    checked.studio.settings = replace(checked.studio.settings, generators=away, local_only=True)
    assert checked.failure().fault == "blocked"
    assert not comfy.calls


def test_sketches_and_moderated_services_are_not_checked(checked, server):
    checked.studio.edit(checked.metaphor, edits.set_prompt("dominant", "gore"))
    checked.draw(generators=("sketch",))
    checked.draw(generators=("openai",))
    checked.studio.settings = replace(checked.studio.settings, check_prompts=False)
    checked.draw()
    assert not server.calls_to("moderations")
