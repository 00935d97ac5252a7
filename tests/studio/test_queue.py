import pytest
from msgspec.structs import replace

from cmig_studio.core.errors import BadInput
from cmig_studio.core.picture import Recipe, Ticket
from cmig_studio.core.settings import Service
from cmig_studio.studio import edits
from cmig_studio.studio.orders import Order, Quote
from tests.support.image_servers import DrawThingsServer, FluxServer, OpenAIServer
from tests.support.image_servers.base import wait_until
from tests.support.image_servers.rig import ended, loopback_only, open_desk, retried  # noqa: F401

# ruff: noqa: F811


@pytest.fixture
def openai():
    with OpenAIServer() as server:
        yield server


@pytest.fixture
def flux():
    with FluxServer() as server:
        yield server


@pytest.fixture
def one_at_a_time():
    with DrawThingsServer() as server:
        server.hold()
        yield server


def test_strategies_by_generators_by_count_are_quoted_then_totalled(openai, flux, open_desk):
    desk = open_desk(openai)
    studio = desk.studio
    studio.settings = replace(
        studio.settings, generators=studio.settings.generators | flux.settings().generators
    )
    order = Order(generators=("openai", "flux", "sketch", "flux"), count=2, quality="low")
    assert studio.queue.quote(order) == Quote(18, pytest.approx(6 * 0.006 + 6 * 0.03))
    assert not openai.calls + flux.calls
    pictures = studio.generate(desk.metaphor, order)
    studio.document.mark([pictures[0].id], "Delete", trashed=True)
    assert (len(pictures), studio.queue.spent()) == (18, pytest.approx(6 * 0.0065 + 6 * 0.045))
    seeds = [picture.recipe.seed for picture in pictures if picture.recipe.generator == "flux"]
    assert seeds == [seeds[0]] * 3 + [seeds[0] + 1] * 3


def test_one_failure_costs_only_its_own_picture(openai, open_desk):
    openai.fail("refused")
    states = [ended(job).state for job in open_desk(openai).start_all()]
    assert sorted(states) == ["done", "done", "failed"]


def test_jobs_wait_in_order_and_cancel_hits_only_one(one_at_a_time, open_desk):
    desk, jobs = open_desk(one_at_a_time), []
    for seed in range(5):
        jobs.append(desk.start(seed=seed))
        wait_until(lambda: len(desk.studio.queue._gates["sdapi"]._line) == len(jobs))
    jobs[2].cancel()
    assert ended(jobs[2]).state == "cancelled"
    one_at_a_time.release()
    assert [ended(job).state for job in jobs].count("done") == 4
    assert [job.seed for job in one_at_a_time.jobs] == [0, 1, 3, 4]


def test_a_waiting_job_keeps_its_prompt_and_obeys_new_settings(one_at_a_time, open_desk):
    desk = open_desk(one_at_a_time)
    prompt = desk.studio.reasoning(desk.metaphor).prompt("dominant").text
    first = desk.start()
    one_at_a_time.wait_for_jobs(1)
    second = desk.start()
    desk.studio.edit(desk.metaphor, edits.set_prompt("dominant", "Something else"))
    away = {"sdapi": Service("http://gpu.example.invalid")}
    desk.studio.settings = replace(desk.studio.settings, generators=away, local_only=True)
    one_at_a_time.release()
    assert (ended(first).state, ended(second).error.fault) == ("done", "blocked")
    desk.studio.settings = one_at_a_time.settings()
    assert retried(second).wait().recipe.prompt == one_at_a_time.jobs[1].prompt == prompt


def test_retry_pressed_twice_pays_once(openai, open_desk):
    desk = open_desk(openai)
    openai.fail("other")
    job = ended(desk.start())
    openai.hold()
    job.start()
    openai.wait_for_jobs(1)
    job.start()
    openai.release()
    ended(job)
    desk.draw()
    assert len(openai.jobs) == len(desk.studio.pictures()) == 2


def test_a_recipe_is_fitted_to_the_model_that_draws_it(flux, open_desk):
    desk = open_desk(flux)
    old = desk.draw(seed=5, reference="layout")
    desk.studio.settings = flux.settings("flux-3-image")
    again = ended(desk.studio.queue.enqueue(desk.studio.document.version(old.version), old.recipe)).wait()
    assert (again.recipe.model, again.recipe.seed, flux.wrong) == ("flux-3-image", None, [])


def test_a_missing_reference_is_not_paid_for(openai, open_desk):
    with pytest.raises(BadInput, match="reference picture"):
        open_desk(openai).draw(reference="gone")
    assert not openai.calls


def test_a_picture_that_arrives_after_closing_is_there_on_reopening(openai, open_desk):
    openai.hold()
    desk = open_desk(openai)
    job = desk.start()
    openai.wait_for_jobs(1)
    desk.studio.close()
    openai.release()
    assert [ended(job).wait()] == open_desk(openai).studio.pictures()


def test_opening_a_project_never_draws_whatever_its_tickets_say(openai, open_desk):
    desk = open_desk(openai)
    for name, claim in (("openai", openai.url), ("from-the-future", "x"), ("flux", "")):
        recipe = Recipe(generator=name, model="dall-e-3", prompt="A fin", aspect="1:1")
        desk.studio.document.store(Ticket(metaphor=desk.metaphor, version="v", recipe=recipe, claim=claim))
    desk.studio.close()
    assert open_desk(openai).studio.queue.collect_pending() == []
    assert not openai.calls


def test_a_paid_picture_outlives_the_loss_of_its_metaphor(flux, open_desk):
    desk = open_desk(flux)
    flux.fail("key", at="poll")
    desk.failure()
    [ticket] = desk.studio.document.tickets()
    desk.studio.document.store(replace(ticket, metaphor="lost", version="lost"))
    desk.studio.close()
    studio = open_desk(flux).studio
    [picture] = [ended(job).wait() for job in studio.queue.collect_pending()]
    assert studio.document.reasoning_of(picture).text == "My lawyer is a shark"
