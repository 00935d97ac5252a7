import random

import pytest

from cmig_studio.core.errors import Cancelled, ServiceError
from cmig_studio.core.settings import Settings
from cmig_studio.core.task import Task
from cmig_studio.services.downloads import CHUNK_BYTES, download
from tests.support.knowledge import file_server as file_server

DATA = random.Random(0).randbytes(5 * CHUNK_BYTES)


@pytest.fixture
def fetch(file_server, tmp_path):
    url = file_server.serve("big", DATA)

    def run(task=None):
        download("Big", url, tmp_path / "new" / "big", Settings(local_only=True), task or Task())
        return (tmp_path / "new" / "big").read_bytes()

    return run


def test_a_broken_connection_resumes(file_server, fetch):
    file_server.most_bytes, fractions = CHUNK_BYTES, []
    assert fetch(Task(lambda fraction, _: fractions.append(fraction))) == DATA
    assert file_server.ranges == [n * CHUNK_BYTES for n in range(5)] and fractions == [0.2, 0.4, 0.6, 0.8, 1]


@pytest.mark.parametrize("honours_ranges", [True, False])
def test_half_a_download_is_not_the_file_and_goes_on_later(file_server, fetch, tmp_path, honours_ranges):
    file_server.honours_ranges = honours_ranges
    task = Task(lambda *_: task.cancel())
    with pytest.raises(Cancelled):
        fetch(task)
    assert not (tmp_path / "new" / "big").exists()
    assert fetch() == DATA and file_server.ranges == [0, CHUNK_BYTES * honours_ranges]


@pytest.mark.parametrize("left", [DATA, DATA + b"more"], ids=["whole", "too long"])
def test_a_part_left_by_a_crash_is_finished_or_replaced(fetch, tmp_path, left):
    (tmp_path / "new").mkdir()
    (tmp_path / "new" / "big.part").write_bytes(left)
    assert fetch() == DATA


@pytest.mark.parametrize("fault", [{"most_bytes": 0}, {"files": {}}])
def test_a_server_that_brings_nothing_is_a_plain_failure(file_server, fetch, fault):
    vars(file_server).update(fault)
    with pytest.raises(ServiceError, match="Big can't be downloaded now"):
        fetch()


def test_nothing_is_asked_for_while_nothing_may_leave(tmp_path, monkeypatch):
    monkeypatch.setattr("requests.get", lambda *_, **__: pytest.fail("a request was made"))
    with pytest.raises(ServiceError, match="Nothing leaves this computer"):
        download("Big", "https://files.invalid/big", tmp_path / "big", Settings(local_only=True), Task())
