import json
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtWidgets import QLabel, QMenu, QWidget

from cmig_studio.core.i18n import LANGUAGES
from cmig_studio.core.settings import load_settings
from tests.support.tour import clipped


def python(*arguments):
    root = Path(__file__).parents[2]
    return subprocess.check_output([sys.executable, "-X", "utf8", *arguments], cwd=root, encoding="utf-8")


@pytest.mark.parametrize("language", ["pseudo", *(code for code in LANGUAGES if code != "en")])
def test_nothing_is_clipped_at_1366_by_768(language):
    stops = json.loads(python("-m", "tests.support.tour", language))
    assert len(stops) > 20
    assert {stop: texts for stop, texts in stops.items() if texts} == {}


def test_the_tour_notices_clipping(window):
    frame = QWidget(window)
    frame.resize(100, 100)
    QLabel("Too long for its room", frame).resize(20, 20)
    QLabel("Over the edge", frame).move(90, 40)
    frame.show()
    assert list(clipped(window)) == ["Too long for its room", "Over the edge"]


def test_a_language_is_chosen_for_the_next_launch(window, monkeypatch):
    [menu] = [each for each in window.findChildren(QMenu) if each.title() == "Language"]
    menu.aboutToShow.emit()
    [italian] = [action for action in menu.actions() if action.text() == "Italiano (model-translated)"]
    italian.trigger()
    assert load_settings().language == "it" and "next time" in window.session.message.text

    monkeypatch.delenv("CMIG_STUDIO_LANGUAGE")
    script = (
        "from cmig_studio.gui import app, commands; from PySide6.QtWidgets import QDialogButtonBox as Box;"
        "app.follow_language(app.Application([])); box = Box(Box.StandardButton.Cancel);"
        "print(list(commands.MENUS)[1], box.buttons()[0].text().replace('&', ''))"
    )
    assert python("-c", script).split() == ["Modifica", "Annulla"]


def test_a_project_that_macos_hands_over_is_passed_on():
    script = (
        "from cmig_studio.gui.app import Application, QFileOpenEvent; app = Application([]);"
        "app.file_opened.connect(lambda path: print(path.name));"
        "app.sendEvent(app, QFileOpenEvent('cover/project.cmig'))"
    )
    assert python("-c", script).strip() == "project.cmig"
