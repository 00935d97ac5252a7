import pytest

from cmig_studio.core.errors import ServiceError
from cmig_studio.core.task import Task
from cmig_studio.generators.registry import make_generator
from cmig_studio.studio.orders import Order, Quote
from tests.support.image_servers import GeminiServer
from tests.support.image_servers.base import Reply
from tests.support.image_servers.gemini import error


@pytest.fixture
def server():
    with GeminiServer() as running:
        yield running


def words(text):
    return [{"type": "model_output", "content": [{"type": "text", "text": text}]}]


@pytest.mark.parametrize(
    ("reply", "fault", "said"),
    [
        (Reply(200, {"status": "failed", "errors": [error("no_image", "None")["error"]]}), "refused", "None"),
        (
            Reply(200, {"status": "completed", "steps": words("I can't draw that.")}),
            "refused",
            "I can't draw",
        ),
        (
            Reply(200, {"status": "failed", "errors": [{"code": "internal", "message": "Oops"}]}),
            "other",
            "Oops",
        ),
        (Reply(200, {"status": "incomplete", "steps": []}), "garbled", "charged"),
        (Reply(401, [error("authentication", "No")]), "key", "Settings"),
        (Reply(403, error("permission_denied", "Not in your country")), "key", "Not in your country"),
    ],
)
def test_each_form_of_failure_is_understood(server, open_desk, reply, fault, said):
    server.fail(reply)
    failure = open_desk(server).failure()
    assert failure.fault == fault
    assert said in str(failure)


def test_the_version_and_the_size_are_the_designers(server, open_desk):
    desk = open_desk(server, options={"api_version": "v1beta"})
    assert desk.studio.queue.quote(Order(quality="2K")) == Quote(3, None)
    picture = desk.draw(quality="2K")
    assert (server.calls[0].path, picture.width, picture.recipe.cost) == ("/v1beta/interactions", 2048, None)


def test_test_connection_finds_a_missing_model(server):
    with pytest.raises(ServiceError, match="no model “imagen-2”"):
        make_generator("gemini", server.settings("imagen-2")).check(Task())
