import subprocess
import sys

import pytest
from msgspec.structs import replace

from cmig_studio.core.aspect import ASPECTS
from cmig_studio.core.errors import ServiceError
from cmig_studio.core.picture import Recipe, Ticket
from cmig_studio.core.task import Task
from cmig_studio.generators.registry import make_generator
from tests.support.image_servers import FluxServer
from tests.support.image_servers.base import KEY, Reply, Server, wait_until
from tests.support.image_servers.rig import ended, retried

DRAW = """
import sys
from cmig_studio import Studio
from cmig_studio.core.settings import Service, Settings
from cmig_studio.services.keys import save_key
folder, url, key = sys.argv[1:]
save_key("flux", url, key)
studio = Studio(folder, Settings(generator="flux", generators={"flux": Service(url)}, local_only=True))
studio.generate(studio.add(studio.analyze("My lawyer is a shark")).id)
"""


@pytest.fixture
def server():
    with FluxServer() as running:
        yield running
    assert not running.wrong


def test_jobs_that_ran_at_a_kill_are_collected_on_reopening(server, open_desk, tmp_path):
    server.hold()
    with subprocess.Popen([sys.executable, "-c", DRAW, tmp_path / "cover", server.url, KEY]) as process:
        try:
            wait_until(lambda: len({call.query["job"] for call in server.calls_to("poll")}) == 3)
        finally:
            process.kill()
    studio = open_desk(server).studio
    jobs = studio.queue.collect_pending()
    assert not studio.queue.collect_pending()
    server.release()
    assert {ended(job).wait().recipe.strategy for job in jobs} == {"dominant", "weakening", "omission"}
    assert len(server.jobs) == len(studio.pictures()) == 3
    assert studio.queue.spent() == pytest.approx(0.09)
    assert not list((tmp_path / "cover" / "pending").iterdir())


@pytest.mark.parametrize("stage", ["poll", "download"])
@pytest.mark.parametrize("fault", ["other", "cut", "empty", "html", "key", "model"])
def test_retry_after_a_failed_poll_or_download_collects(server, open_desk, stage, fault):
    desk = open_desk(server)
    server.fail(fault, times=99, at=stage)
    job = ended(desk.start())
    assert job.state == "failed"
    server.mend()
    assert retried(job).wait() in desk.studio.pictures()
    assert len(server.jobs) == 1


def test_a_hiccup_in_polling_goes_unnoticed_and_the_real_cost_is_kept(server, open_desk):
    server.fail("other", times=2, at="poll")
    server.fail("cut", at="download")
    assert open_desk(server).draw().recipe.cost == 0.045


def test_progress_is_reported(server, open_desk):
    server.hold()
    job = open_desk(server).start()
    wait_until(lambda: job.fraction == 0.5)
    server.release()
    assert ended(job).state == "done"


@pytest.mark.parametrize(
    ("ending", "said"),
    [("Content Moderated", "Violence"), ("Error", "Retry pays"), ("Task not found", "Retry pays")],
)
def test_a_job_that_ends_without_a_picture_gives_up_its_claim(server, open_desk, ending, said):
    desk, server.ending = open_desk(server), ending
    assert said in str(desk.failure())
    assert not desk.studio.document.tickets()


def test_an_expired_link_says_that_retry_pays_again(server, open_desk):
    server.fail(Reply(403), times=99, at="download")
    job = ended(open_desk(server).start())
    assert "no further cost" in str(job.error)
    assert "Retry pays" in str(retried(job).error)
    assert len(server.jobs) == 1


def test_a_claim_in_someone_elses_project_sends_nothing_elsewhere(server, open_desk):
    desk = open_desk(server)
    with Server() as other:
        ticket = Ticket(metaphor=desk.metaphor, version="lost", recipe=Recipe(generator="flux"))
        claims = (
            f"{other.url}/poll",
            f"{server.url}@{other.url.removeprefix('http://')}/poll",
            "/v1/credits",
        )
        for number, claim in enumerate(claims):
            desk.studio.document.store(replace(ticket, id=f"t{number}", claim=claim))
        jobs = desk.studio.queue.collect_pending()
        assert ["not collected" in str(ended(job).error) for job in jobs] == [True] * 3
    assert not other.calls + server.calls


def test_the_service_cannot_send_the_key_elsewhere_either(server, open_desk):
    with Server() as other:
        server.polling_origin = other.url
        open_desk(server).failure()
    assert not other.calls


def test_which_addresses_count_as_the_services_own(server):
    """Only the decision is tested: nothing is sent."""
    may_poll = make_generator("flux", server.settings()).may_poll
    assert all(
        map(may_poll, ["https://api.us3.bfl.ai/v1/r?id=1", "https://GATEWAY.bfl.ai/r", f"{server.url}/r"])
    )
    assert not any(
        map(
            may_poll,
            [
                "http://api.bfl.ai/r",
                "https://api.bfl.ai.example.invalid/r",
                "https://api.bfl.ai@example.invalid/r",
                "https://example.invalid\\.bfl.ai/r",
                "https://example.invalid/.bfl.ai",
                "https://example.invalid#.bfl.ai",
                "https://example.invalid%2f.bfl.ai/",
                "",
            ],
        )
    )


def test_a_key_echoed_in_a_claim_is_not_stored(server, open_desk):
    desk = open_desk(server)
    server.fail(Reply(200, {"id": "1", "polling_url": f"{server.url}/gone?key={KEY}"}))
    desk.failure()
    [ticket] = desk.studio.document.tickets()
    assert KEY not in ticket.claim


def test_no_size_is_charged_as_two_megapixels(server):
    traits = make_generator("flux", server.settings()).traits
    assert all(0.95 * 2**20 < width * height <= 2**20 for width, height in map(traits.size, ASPECTS))


def test_test_connection_tells_the_credit(server):
    generator = make_generator("flux", server.settings())
    assert "$12.50" in generator.check(Task())
    server.credits = 0
    with pytest.raises(ServiceError, match="out of credit"):
        generator.check(Task())
