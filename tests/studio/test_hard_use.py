"""Odd values, files in the way, and things that happen at the same moment."""

import errno
import json
import math
import subprocess
import sys
import threading

import pytest

from cmig_studio import Order, Studio, StudioError, edits
from cmig_studio.core.errors import Cancelled
from cmig_studio.core.picture import Pin
from cmig_studio.core.project import Note, Style
from cmig_studio.core.task import Task
from cmig_studio.storage import layout
from tests.support.fixtures import LAWYER, PICK, TIME, copy_of_format_1
from tests.support.odd_projects import ODDITIES, odd_project


@pytest.fixture
def folder(tmp_path):
    return copy_of_format_1(tmp_path / "cover")


def refuse(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize(
    "edit",
    [
        lambda studio: studio.edit(LAWYER, edits.set_prompt("dominant", "x" * layout.MAX_RECORD_BYTES)),
        lambda studio: studio.document.mark([PICK], "", note=Note("x" * layout.MAX_EDITED_BYTES)),
        lambda studio: studio.document.mark([PICK], "", pins=(Pin(math.nan, 0.5),)),
        lambda studio: studio.document.mark([PICK], "", stars=2.0),
        lambda studio: studio.document.mark([PICK], "", flag="yes"),
        lambda studio: studio.set_look(style=Style(palette=("red",))),
    ],
    ids=["prompt", "note", "pin", "stars", "flag", "colour"],
)
def test_an_edit_that_could_not_be_read_back_is_refused(studio, folder, edit):
    with pytest.raises(StudioError):
        edit(studio)
    assert studio.undo() is None
    studio.close()
    with Studio(folder) as again:
        assert (again.document.picture(PICK).marks.stars, again.document.notices) == (4, [])


def test_half_an_emoji_does_not_stop_the_saving(studio, folder):
    studio.edit(TIME, edits.set_meaning("Precious \ud83e"))
    studio.generate(TIME)
    assert not studio.delivery.export(folder.parent / "out", form="working").problems
    studio.document.save()
    assert Studio(folder, read_only=True).reasoning(TIME).meaning_text == "Precious ?"


@pytest.mark.parametrize(
    "damage", [b"{", b" " * (layout.MAX_RECORD_BYTES + 1), None], ids=["cut", "huge", "folder"]
)
def test_a_record_from_its_last_good_copy_is_saved_and_the_damaged_one_kept(folder, damage):
    file = folder / "images" / f"{PICK}.json"
    file.unlink()
    file.mkdir() if damage is None else file.write_bytes(damage)
    with Studio(folder) as studio:
        studio.document.mark([PICK], "", stars=1)
    with Studio(folder) as again:
        marks = again.document.picture(PICK).marks
        assert (marks.stars, marks.note.text, again.document.notices) == (1, "Warmer", [])
    [kept] = (folder / "set-aside").iterdir()
    assert kept.is_dir() if damage is None else kept.read_bytes() == damage


def test_retries_on_a_full_disk_set_a_file_aside_once(studio, folder, monkeypatch):
    (folder / "metaphors" / f"{TIME}.json").write_text("theirs")
    with monkeypatch.context() as disk:
        disk.setattr("os.fsync", refuse)
        studio.edit(TIME, edits.swap_domains())
        assert not any(studio.document.saver.flush() for _ in range(3))
    assert [each.read_text() for each in (folder / "set-aside").iterdir()] == ["theirs"]


def test_a_record_that_can_not_be_written_holds_back_no_picture(folder, tmp_path):
    with pytest.raises(StudioError, match="Not saved"), Studio(folder) as studio:
        (folder / "project.cmig").unlink()
        (folder / "project.cmig").symlink_to(tmp_path / "elsewhere")
        studio.set_look(aspect="1:1")
        made = studio.generate(TIME)
    (folder / "project.cmig").unlink()
    assert Studio(folder, read_only=True).pictures()[-3:] == made


def test_a_newer_format_is_known_from_the_last_good_copy_too(folder):
    (folder / "project.cmig").write_text("")
    (folder / "backup" / "project.cmig").write_text(json.dumps({"format": 2}))
    with pytest.raises(StudioError, match="newer"):
        Studio(folder)


def test_a_project_that_lost_both_heads_keeps_the_rest(folder):
    for head in folder.rglob("project.cmig"):
        head.unlink()
    with Studio(folder, create=False) as studio:
        assert len(studio.pictures()) == len(studio.document.metaphors()) == 2


def test_a_save_as_that_fails_can_be_tried_again_under_the_same_name(studio, tmp_path, monkeypatch):
    with monkeypatch.context() as disk, pytest.raises(StudioError, match="No space"):
        disk.setattr("cmig_studio.storage.folder.ProjectFolder.write", refuse)
        studio.document.save_as(tmp_path / "new")
    studio.document.save_as(tmp_path / "new")
    assert Studio(tmp_path / "new", read_only=True).pictures() == studio.pictures()


def test_a_draft_is_not_removed_from_under_its_copy_or_by_a_reader(tmp_path):
    with Studio() as draft:
        draft.generate(draft.add(draft.analyze("Time is money")).id)
        with pytest.raises(StudioError, match="only for reading"):
            Studio(draft.document.path, read_only=True).document.save_as(tmp_path / "copy")
        draft.document.save_as(inside := draft.document.path / "named")
    assert len(Studio(inside, read_only=True).pictures()) == 3


def test_save_as_while_pictures_arrive_and_another_thread_saves(tmp_path):
    with Studio() as draft:
        document, metaphor = draft.document, draft.add(draft.analyze("Time is money")).id

        def type_and_save():
            for number in range(20):
                with document.lock:
                    document.change_metaphor(metaphor, "", rationale=str(number))
                    document.save()

        jobs = draft.queue.start(metaphor, Order(count=3))
        typist = threading.Thread(target=type_and_save, daemon=True)
        typist.start()
        for name in ("one", "two", "three"):
            document.save_as(tmp_path / name)
        made = [job.wait() for job in jobs]
        typist.join()
    with Studio(tmp_path / "three") as again:
        assert (again.pictures(), again.document.metaphor(metaphor).rationale) == (made, "19")
        assert all(again.document.image(each).is_file() for each in made)


def test_a_rating_survives_a_kill_without_save(folder):
    script = f"""
import os, sys, time
from cmig_studio import Studio
document = Studio(sys.argv[1]).document
document.mark(["{PICK}"], "Rate", stars=2)
while not document.saver.is_saved:
    time.sleep(0.01)
os._exit(9)
"""
    assert subprocess.run([sys.executable, "-c", script, folder], timeout=60).returncode == 9
    assert Studio(folder, read_only=True).document.picture(PICK).marks.stars == 2


def test_scoring_that_was_cancelled_is_done_when_asked_again(no_models, studio):
    made, task = studio.generate(TIME), Task()
    task.cancel()
    with pytest.raises(Cancelled):
        studio.score(download=False, task=task)
    assert all(each.scores.missing for each in studio.score(made, download=False))


@pytest.mark.parametrize("oddity", ODDITIES)
def test_odd_values_in_records_stop_nothing(no_models, tmp_path, oddity):
    with Studio(odd_project(tmp_path / "odd", oddity)) as studio:
        assert PICK in [each.id for each in studio.score(download=False)]
        for name in ("a.csv", "a.zip", "folder"):
            assert not studio.delivery.export(tmp_path / name, form="working").problems
        studio.edit(LAWYER, edits.keep_attribute("patient"))
        assert len(studio.generate(LAWYER)) == 3
