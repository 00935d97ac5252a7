"""The command line with odd places, odd files, a failing service and an impatient person."""

import json
import os
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from cmig_studio.core.paths import settings_path
from cmig_studio.storage import archive
from tests.support.commands import cmig, records
from tests.support.fixtures import PICK, copy_of_format_1
from tests.support.image_servers import OpenAIServer
from tests.support.image_servers.base import KEY, PATIENCE

RUN = ("run", "Time is money", "--no-score", "--project")
PAID = ("--generator", "openai")
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's signals, devices and file names")


@pytest.fixture
def server(monkeypatch):
    with OpenAIServer() as running:
        monkeypatch.setenv("OPENAI_BASE_URL", running.url)
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        yield running


def started(*arguments, **streams):
    command = [sys.executable, "-m", "cmig_studio", *map(str, arguments)]
    return subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8", **streams)


@linux
@pytest.mark.parametrize(
    "place", ["loop", "~nobody-of-this-name/cover", "a" * 300, "letter/cover"], ids=range(4)
)
def test_a_place_out_of_reach_gets_one_line(place, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "loop").symlink_to("loop")
    (tmp_path / "letter").write_text("Dear client")
    done = cmig(*RUN, place)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert "went wrong" not in done.stderr


@linux
def test_names_in_any_script_or_in_none(tmp_path):
    project = tmp_path / os.fsdecode("封面 R&D ".encode() + b"\xff")
    [made] = records(*RUN, project, "--target", os.fsdecode(b"time\xff"))
    assert (made["target"], len(made["images"])) == ("time?", 3)
    assert len(records("export", project, project.with_name(f"{project.name} out"))) == 3


def test_a_project_starts_beside_other_files_but_takes_none_for_its_own(tmp_path):
    (tmp_path / "site" / "images").mkdir(parents=True)
    (tmp_path / "site" / "images" / "logo.png").write_bytes(b"theirs")
    done = cmig(*RUN, tmp_path / "site")
    assert done.returncode == 1 and "not a CMIG Studio project" in done.stderr
    assert [each.name for each in (tmp_path / "site").iterdir()] == ["images"]
    assert cmig(*RUN, tmp_path).returncode == 0


def test_run_passes_on_what_is_wrong_with_the_project(tmp_path):
    project = copy_of_format_1(tmp_path / "cover")
    for ticket in project.rglob("pending/*.json"):
        ticket.unlink()
    (project / "images" / f"{PICK}.json").write_text("{")
    assert "last good copy" in cmig(*RUN, project).stderr


@linux
def test_a_closed_pipe_is_silent_and_a_full_disk_is_one_line():
    with started("analyze", "Time is money", stdout=subprocess.PIPE) as closed:
        closed.stdout.close()
        assert closed.stderr.read() == ""
    with Path("/dev/full").open("w") as disk, started("analyze", "Time is money", stdout=disk) as full:
        assert full.stderr.read() == "No space left on device.\n"
    assert full.returncode == 1


def test_nothing_is_bought_for_a_disk_that_can_not_keep_it(server, tmp_path):
    (tmp_path / "letter").write_text("Dear client")
    [failed] = records(*RUN, tmp_path / "letter" / "cover", *PAID, status=1)
    assert "Not saved" in failed["error"] and not server.jobs


def test_a_failure_names_the_paid_pictures_that_arrived_and_the_list_goes_on(server, tmp_path):
    (tmp_path / "list.txt").write_text("Time is money\nMy lawyer is a shark")
    server.fail("refused")
    options = "--file", tmp_path / "list.txt", "--no-score", "--project", tmp_path / "cover"
    failed, made = records("run", *options, *PAID, status=1)
    assert failed.keys() == {"text", "error"} and "2 pictures did arrive" in failed["error"]
    assert (len(made["images"]), len(records("show", tmp_path / "cover")), len(server.jobs)) == (3, 5, 5)


@linux
def test_ctrl_c_waits_for_the_pictures_that_are_paid_for(server, tmp_path):
    server.hold()
    with started(*RUN, tmp_path / "cover", *PAID) as process:
        try:
            server.wait_for_jobs(3)
            process.send_signal(signal.SIGINT)
            assert any("Waiting for 3 paid pictures" in line for line in process.stderr)
            server.release()
            assert process.wait(PATIENCE) == 130
        finally:
            process.kill()
    assert len(records("show", tmp_path / "cover")) == 3


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_settings_as_notepad_saves_them(encoding, tmp_path):
    style = {"styles": [{"name": "Café", "mood": "calm"}]}
    settings_path().parent.mkdir(parents=True)
    settings_path().write_text(json.dumps(style, ensure_ascii=False, indent=1), encoding, newline="\r\n")
    assert cmig(*RUN, tmp_path / "cover", "--style", "café").returncode == 0


@pytest.mark.parametrize(
    ("text", "status"), [("", 0), ('{"local_only": "yes"}', 1), ('{"a": ' + "[\n" * 9999, 1)], ids=range(3)
)
def test_settings_that_are_empty_or_wrong(text, status):
    settings_path().parent.mkdir(parents=True)
    settings_path().write_text(text)
    done = cmig("analyze", "Time is money")
    assert (done.returncode, "settings.json can't be read" in done.stderr) == (status, bool(status))


def test_a_zip_of_too_many_files_is_refused_unlisted(tmp_path, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP_FILECOUNT_LIMIT", 2)
    with zipfile.ZipFile(tmp_path / "many.zip", "w") as many:
        for name in "abcd":
            many.writestr(name, "")
    monkeypatch.setattr(archive, "MAX_FILES", 3)
    monkeypatch.delattr(zipfile, "ZipInfo")
    with pytest.raises(archive.BadInput, match="limit of 3 files"):
        archive.unpack(tmp_path / "many.zip", tmp_path / "out", archive.Task())
