import pytest

from cmig_studio.core.errors import BadInput
from cmig_studio.core.project import Style
from cmig_studio.studio import edits
from tests.support.image_servers import DrawThingsServer, SdApiServer
from tests.support.image_servers.base import wait_until
from tests.support.image_servers.rig import ended


@pytest.fixture
def server():
    with SdApiServer() as running:
        yield running
    assert not running.wrong


def test_cancel_stops_the_server_while_it_draws_this_job(server, open_desk):
    server.hold()
    desk = open_desk(server)
    job = desk.start()
    wait_until(lambda: job.fraction == 0.5)
    job.cancel()
    assert (ended(job).state, server.jobs[0].outcome) == ("cancelled", "interrupted")
    assert not desk.studio.pictures()


def test_cancel_leaves_someone_elses_job_alone(server, open_desk):
    server.hold()
    theirs, job = server.add_someone_elses_job(), open_desk(server).start()
    server.wait_for_jobs(2)
    job.cancel()
    assert (ended(job).state, theirs.outcome) == ("cancelled", "")


def test_the_recipe_names_the_model_that_really_drew(server, open_desk):
    desk = open_desk(server)
    assert desk.draw().recipe.model == "sd_xl_base_1.0"
    desk.studio.settings = server.settings("poster.safetensors")
    assert desk.draw().recipe.model == "art_poster"
    desk.studio.settings = server.settings("absent")
    assert "Choose “sd_xl_base_1.0”" in str(desk.failure())
    assert len(server.jobs) == 2


def test_a_server_with_one_model_says_so(open_desk):
    with DrawThingsServer() as server:
        assert "Leave the model empty" in str(open_desk(server, model="poster").failure())


@pytest.mark.parametrize(
    ("guidance", "prompt", "negative"), [("4,5", "", r"\(neon\)"), ("1", "\nAvoid: \\(neon\\).", "")]
)
def test_options_and_brackets(server, open_desk, guidance, prompt, negative):
    desk = open_desk(server, options={"steps": " 4", "guidance": guidance, "side": "512"})
    desk.studio.edit(desk.metaphor, edits.set_prompt("dominant", "A [grey] fin."))
    desk.studio.set_look(style=Style(avoid="(neon)"))
    desk.draw()
    [job] = server.jobs
    assert (job.prompt, job.negative) == (r"A \[grey\] fin." + prompt, negative)
    assert (job.size, job.body["steps"]) == ((512, 512), 4)


@pytest.mark.parametrize(
    "options", [{"steps": "many"}, {"steps": "0"}, {"side": "1,024"}, {"guidance": "nan"}]
)
def test_a_wrong_option_is_named(server, open_desk, options):
    with pytest.raises(BadInput, match="must be a number from"):
        open_desk(server, options=options).draw()
