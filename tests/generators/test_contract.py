"""What every image service must do, run against each one's server."""

import io
import logging
import traceback

import pytest
from msgspec.structs import replace
from PIL import Image

from cmig_studio.core.aspect import ASPECTS, ratio
from cmig_studio.core.errors import ServiceError
from cmig_studio.core.project import Style
from cmig_studio.core.settings import Service
from cmig_studio.core.task import Task
from cmig_studio.generators.registry import make_generator
from cmig_studio.generators.remote import RemoteGenerator
from cmig_studio.generators.sdapi import SdApiGenerator
from cmig_studio.services import http, keys
from cmig_studio.studio import edits
from cmig_studio.studio.orders import Order
from tests.support.image_servers import CLOUD, SELF_HOSTED, SdApiServer
from tests.support.image_servers.base import KEY, Server
from tests.support.image_servers.rig import ended, retried

KEYED = [*CLOUD, SdApiServer]


def only(kinds):
    return pytest.mark.parametrize("server", kinds, indirect=True)


@pytest.fixture(params=CLOUD + SELF_HOSTED)
def server(request):
    with request.param() as running:
        yield running
    assert not running.wrong


@pytest.fixture
def desk(server, open_desk):
    return open_desk(server)


def generator_of(desk):
    return make_generator(desk.studio.settings.generator, desk.studio.settings)


def test_the_picture_is_kept_as_it_was_sent_with_its_recipe(server, desk):
    picture = desk.draw(seed=41)
    [job] = server.jobs
    assert desk.studio.document.image_path(picture).read_bytes() == job.picture
    assert job.prompt == picture.recipe.prompt == desk.studio.reasoning(desk.metaphor).prompt("dominant").text
    assert job.seed == picture.recipe.seed == (41 if generator_of(desk).capabilities.max_seed else None)
    assert (picture.recipe.cost > 0) == (type(server) in CLOUD)
    assert not desk.studio.document.tickets()


def test_every_aspect_ratio_is_asked_for_within_the_rules(server, desk):
    for aspect in ASPECTS:
        desk.studio.set_look(aspect=aspect)
        picture = desk.draw()
        assert picture.width / picture.height == pytest.approx(ratio(aspect), rel=0.06)


def test_every_suggested_model_draws_with_all_that_it_offers(server, desk):
    first = desk.draw()
    for model in generator_of(desk).suggested_models:
        desk.studio.settings = server.settings(model)
        desk.studio.set_look(aspect="21:9")
        can = generator_of(desk).capabilities
        recipe = desk.draw(reference=first.id, seed=can.max_seed).recipe
        job = server.jobs[-1]
        assert (recipe.model, job.seed, bool(job.reference)) == (model, can.max_seed, can.reference)


def test_the_style_and_any_script_reach_the_service(server, desk):
    desk.studio.edit(desk.metaphor, edits.set_prompt("dominant", 'A "鮫" 🦈\non R&D'))
    desk.studio.set_look(style=Style(medium="linocut", palette=("#000000",), mood="wry", avoid="neon"))
    desk.draw()
    [job] = server.jobs
    assert job.prompt.startswith('A "鮫" 🦈\non R&D')
    assert all(word in job.prompt for word in ("Linocut", "black", "Wry"))
    assert (job.negative, "Avoid: neon" in job.prompt) in (("neon", False), ("", True))


def test_the_sketch_goes_along_as_the_layout(server, desk):
    desk.studio.set_look(aspect="16:9")
    assert desk.draw(reference="layout").recipe.reference == "layout"
    sent = Image.open(io.BytesIO(server.jobs[0].reference))
    assert sent.width / sent.height == pytest.approx(16 / 9, rel=0.03)
    assert len(sent.getcolors(10**6)) > 2
    assert not sent.info


def test_each_documented_error_has_its_own_plain_message(server, desk):
    messages = {}
    for fault in {*server.errors, *["refused"] * (type(server) in CLOUD)}:
        server.fail(fault, times=99)
        error = desk.failure()
        server.mend()
        assert error.fault == fault
        assert generator_of(desk).label in str(error)
        assert "{" not in str(error)
        messages[fault] = str(error)
    assert len(set(messages.values())) == len(messages)
    assert not desk.studio.pictures()


@pytest.mark.parametrize("fault", ["cut", "empty", "html", "huge", "half a picture"])
def test_a_broken_reply_is_reported_and_not_sent_again(server, desk, fault):
    server.fail(fault)
    assert desk.failure().fault == "garbled"
    assert len(server.jobs) == 1
    assert not desk.studio.pictures()


def test_a_time_out_is_reported_and_not_sent_again(server, desk, monkeypatch):
    desk.draw()
    for owner, name in (
        (RemoteGenerator, "draw_seconds"),
        (SdApiGenerator, "draw_seconds"),
        (http, "REPLY_SECONDS"),
    ):
        monkeypatch.setattr(owner, name, 0.3)
    server.fail("hang")
    error = desk.failure()
    server.wait_for_jobs(2)
    assert error.fault == "timeout"
    assert ("may have been charged" in str(error)) == (type(server) in CLOUD)
    assert len(server.jobs) == 2


def test_a_slow_picture_is_waited_for(server, desk):
    server.seconds = [0.15]
    assert desk.draw() in desk.studio.pictures()


def test_a_dead_server_is_named(server, desk):
    server.stop()
    error = desk.failure()
    assert error.fault == "unreachable"
    assert server.origin in str(error)


def test_retry_after_a_failure_draws_one_picture(server, desk):
    server.fail("other")
    job = ended(desk.start())
    assert (job.state, len(server.jobs)) == ("failed", 0)
    assert retried(job).wait() in desk.studio.pictures()
    assert len(server.jobs) == 1


@only(CLOUD)
def test_a_rate_limit_is_waited_out(server, desk):
    server.fail("rate", times=2)
    desk.draw()
    assert len(server.jobs) == 1


@only(CLOUD)
@pytest.mark.parametrize("fault", ["credit", "other"])
def test_nothing_but_a_rate_limit_is_sent_again(server, desk, fault):
    server.fail(fault)
    desk.failure()
    assert len(server.calls) == 1


@only(CLOUD)
def test_a_paid_picture_that_arrives_after_cancel_is_kept(server, desk):
    server.hold()
    job = desk.start()
    server.wait_for_jobs(1)
    job.cancel()
    assert not job.join(0.05)
    server.release()
    assert [ended(job).wait()] == desk.studio.pictures()


@only(SELF_HOSTED)
def test_cancel_ends_a_free_job_without_waiting_for_the_server(server, desk):
    server.hold()
    job = desk.start()
    server.wait_for_jobs(1)
    job.cancel()
    assert ended(job).state == "cancelled"
    assert not desk.studio.pictures()


def test_the_limit_holds_and_cancel_all_sends_nothing_further(server, desk):
    limit = generator_of(desk).capabilities.concurrency
    server.picture = desk.studio.document.image_path(desk.draw(generators=("sketch",))).read_bytes()
    server.hold()
    jobs = desk.start_all(count=limit // 3 + 2)
    server.wait_for_jobs(limit)
    desk.studio.jobs.dismiss_all("draw")
    server.release()
    assert {ended(job).state for job in jobs} <= {"done", "cancelled"}
    assert len(server.jobs) == limit


@only(CLOUD)
def test_nine_pictures_are_drawn_together(server, desk):
    server.hold()
    jobs = desk.start_all(count=3)
    server.wait_for_jobs(9)
    server.release()
    assert len({ended(job).wait().id for job in jobs}) == len(server.jobs) == 9


@only(CLOUD)
def test_a_retired_model_offers_another_and_retry_uses_it(server, open_desk):
    desk = open_desk(server, model="withdrawn-1")
    assert desk.studio.queue.quote(Order()).price_text == "price unknown"
    job, offer = ended(desk.start()), generator_of(desk).suggested_models[0]
    assert job.error.fault == "model"
    assert "withdrawn-1" in str(job.error)
    assert offer in str(job.error)
    desk.studio.settings = server.settings(offer)
    assert retried(job).wait().recipe.model == offer


def test_test_connection_draws_nothing_and_says_what_is_wrong(server, desk):
    assert generator_of(desk).check(Task()).startswith("Connected")
    assert not server.jobs
    server.stop()
    with pytest.raises(ServiceError, match="does not answer"):
        generator_of(desk).check(Task())


@only(KEYED)
def test_a_wrong_key_is_told_apart(server, desk):
    keys.save_key(server.generator, server.url, "sk-some-other-key")
    assert desk.failure().fault == "key"
    with pytest.raises(ServiceError, match="does not accept the key"):
        generator_of(desk).check(Task())


@only(CLOUD)
def test_without_a_key_nothing_is_sent(server, desk):
    keys.forget_key(server.generator, server.url)
    assert "needs a key" in str(desk.failure())
    assert not server.calls


@only(KEYED)
def test_a_key_follows_neither_a_changed_address_nor_a_redirect(server, desk):
    with Server() as other:
        server.elsewhere = other.url
        server.fail("redirect")
        assert desk.failure().fault == "unreachable"
        assert not other.calls
        desk.studio.settings = replace(
            desk.studio.settings, generators={server.generator: Service(other.url)}
        )
        desk.failure()
        assert not any("key" in name or "auth" in name for call in other.calls for name in call.headers)


@only(KEYED)
def test_an_echoed_key_is_in_no_error_log_or_file(server, desk, caplog, home, tmp_path):
    caplog.set_level(logging.DEBUG)
    desk.draw()
    server.fail("echo")
    error = desk.failure()
    assert "Failed for the key [key]" in str(error)
    desk.studio.configure(local_only=False)
    desk.studio.close()
    files = [path.read_bytes() for root in (home, tmp_path) for path in root.rglob("*") if path.is_file()]
    for text in (*files, caplog.text.encode(), "".join(traceback.format_exception(error)).encode()):
        assert KEY[:13].encode() not in text


def test_local_only_passes_this_computer_and_blocks_the_rest(server, open_desk):
    desk = open_desk(server, local_only=True)
    desk.draw()
    away = {server.generator: Service("https://images.example.invalid")}
    desk.studio.settings = replace(desk.studio.settings, generators=away)
    assert desk.failure().fault == "blocked"
    with pytest.raises(ServiceError, match="Nothing leaves this computer"):
        generator_of(desk).check(Task())


def test_no_proxy_stands_between_this_computer_and_itself(server, desk, monkeypatch):
    with Server() as proxy:
        monkeypatch.setattr("httpx2._utils.getproxies", lambda: {"all": proxy.url})
        desk.draw()
    assert not proxy.calls
