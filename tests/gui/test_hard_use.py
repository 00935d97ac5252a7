"""The window with damaged settings, odd projects, moved projects, many pictures and dense screens."""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from msgspec.structs import replace

from cmig_studio import Studio
from cmig_studio.core import imaging
from cmig_studio.core.paths import settings_path
from cmig_studio.core.picture import MAX_SEED
from cmig_studio.generators.base import Generator
from cmig_studio.gui.bars.options import Options
from cmig_studio.gui.workspace import VIEWS
from tests.support.driving import click, settle, type_in
from tests.support.fixtures import LAWYER, PHOTO, PICK, copy_of_format_1
from tests.support.odd_projects import ODDITIES, odd_project


def write_settings(data):
    settings_path().parent.mkdir(parents=True)
    settings_path().write_bytes(data)


def visit_every_view(window, qtbot):
    for view in VIEWS:
        window.session.set(view=view)
        settle()
        qtbot.wait(20)
        assert not window.grab().isNull()


def test_it_starts_with_unreadable_settings_names_the_cause_and_leaves_the_file(launch):
    write_settings(broken := b'{"local_only": "yes"}')
    window = launch()
    assert "$.local_only" in window.session.document.notices[0]
    type_in(window.workspace.sentence.text, "Time is money")
    window.close()
    assert settings_path().read_bytes() == broken


def test_it_starts_with_settings_that_name_what_is_not_there(launch, qtbot):
    odd = {
        "reasoner": "gone",
        "generator": "gone",
        "device": "?",
        "language": "tlh",
        "recent": ["a\0b", "~gone/x"],
    }
    write_settings(json.dumps(odd).encode())
    window = launch()
    type_in(window.workspace.sentence.text, "Time is money")
    visit_every_view(window, qtbot)
    assert window.session.document.metaphors()[0].reasoning.text == "Time is money"


@pytest.mark.parametrize("oddity", ODDITIES)
def test_every_view_shows_a_project_with_odd_values(launch, qtbot, tmp_path, oddity):
    window = launch(odd_project(tmp_path / "odd", oddity))
    window.session.open_metaphor(LAWYER)
    window.session.set(selection=(PICK, PHOTO))
    visit_every_view(window, qtbot)
    window.session.set(selection=(PICK,))
    visit_every_view(window, qtbot)


def test_a_seed_of_64_bits_can_be_typed_and_is_kept(launch, qtbot, tmp_path):
    window = launch(copy_of_format_1(tmp_path / "cover"))
    click(window.workspace.sentence.options)
    [options] = window.findChildren(Options)
    type_in(options.seed, str(MAX_SEED))
    options.close()
    click(window.workspace.sentence.generate)
    pictures = window.session.studio.pictures
    qtbot.waitUntil(lambda: [each.recipe.seed for each in pictures()[2:]] == [MAX_SEED] * 3)


def test_the_place_where_a_generator_stops_reading_is_shown(window, monkeypatch):
    monkeypatch.setattr(Generator, "prompt_cut", lambda *_: 20)
    type_in(window.workspace.sentence.text, "Time is money")
    field = window.workspace.strategies.steps.prompt.editor.text
    struck = [each.cursor.selectedText() for each in field.extraSelections() if each.format.fontStrikeOut()]
    assert struck == [field.toPlainText()[20:]]


def test_thumbnails_load_after_a_move(launch, qtbot, tmp_path):
    folder = copy_of_format_1(tmp_path / "cover")
    for name in ("moved", "moved again"):
        window = launch(folder := folder.rename(tmp_path / name))
        session = window.session
        qtbot.waitUntil(lambda session=session: bool(session.thumbnails.get(session.document.picture(PICK))))
        window.close()


def test_a_large_gallery_decodes_only_what_is_seen_and_off_the_windows_thread(
    launch, qtbot, tmp_path, monkeypatch
):
    folder, threads, decode = copy_of_format_1(tmp_path / "cover"), [], imaging.decode
    with monkeypatch.context() as disk, Studio(folder) as studio:
        disk.setattr("os.fsync", lambda _: None)
        picture = studio.document.picture(PICK)
        for number in range(1000):
            (folder / "images" / f"{number}.png").write_bytes(studio.document.image(picture).read_bytes())
            studio.document.store(replace(picture, id=str(number)))
    monkeypatch.setattr(
        imaging, "decode", lambda *given: threads.append(threading.current_thread()) or decode(*given)
    )
    window = launch(folder)
    window.session.set(view="gallery")
    qtbot.waitUntil(lambda: len(threads) > 10)
    qtbot.wait(200)
    assert len(threads) < 300 and threading.main_thread() not in threads


@pytest.mark.parametrize("scale", ["1.5", "2"])
def test_nothing_is_clipped_on_a_dense_screen(scale):
    command = [sys.executable, "-m", "tests.support.tour", "en"]
    dense = {**os.environ, "QT_SCALE_FACTOR": scale}
    faults = json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[2], env=dense))
    assert len(faults) > 10 and {stop: texts for stop, texts in faults.items() if texts} == {}
