"""The sample project, and Check This Computer."""

import pytest
from PySide6.QtWidgets import QApplication

from cmig_studio.core.errors import Cancelled
from cmig_studio.core.project import Note
from cmig_studio.core.task import Task
from cmig_studio.gui.doctor import DoctorDialog
from cmig_studio.services import keys
from cmig_studio.studio.document import drafts_dir
from cmig_studio.studio.models import Models
from cmig_studio.studio.sample import make_sample
from tests.support.driving import click


def test_the_sample_opens_from_the_first_screen_whatever_the_settings(window, qtbot):
    first = window.session
    first.studio.configure(reasoner="local", generator="local")
    for _ in range(2):
        click(window.workspace.strategies.welcome.sample)
    assert window.session is first and len(first.studio.jobs.running("sample")) == 1
    qtbot.waitUntil(lambda: window.session is not first, timeout=60_000)

    document = window.session.document
    assert document.is_draft and document.project.brief
    assert [metaphor.reasoning.figurative for metaphor in document.metaphors()] == [True] * 3
    pictures = document.pictures()
    assert len(pictures) == 12 and {picture.recipe.generator for picture in pictures} == {"sketch"}
    assert not any(picture.scores.measured for picture in pictures)
    [pick] = [picture for picture in pictures if picture.marks.flag == "pick"]
    assert pick.marks.note.text and pick.metaphor == window.session.metaphor.id
    earlier, later = document.versions(pick.metaphor)
    assert earlier.name and later.name and later.id == pick.version
    assert later.reasoning.kept != earlier.reasoning.kept


def test_a_cancelled_sample_leaves_no_draft():
    task = Task(lambda *_: task.cancel())
    with pytest.raises(Cancelled):
        make_sample(task)
    assert list(drafts_dir().iterdir()) == []


def test_the_check_is_shown_and_copied_without_the_project(window, qtbot, monkeypatch):
    monkeypatch.setattr(Models, "device", lambda *_: "cpu")
    monkeypatch.setattr(keys, "key_place", lambda *_: "nowhere")
    window.session.studio.configure(reasoner="local", device="cpu")
    window.session.document.change_project("Note", title="Secret pitch", note=Note("Secret fee"))
    window.commands["doctor"].trigger()
    dialog = window.findChild(DoctorDialog)
    for _ in range(2):
        qtbot.waitUntil(dialog.copy.isEnabled, timeout=30_000)
        assert dialog.verdict.text() == "1 problem to put right"
        click(dialog.copy)
        copied = QApplication.clipboard().text()
        assert copied.count("[Problem] Local reasoner") == 1 and "Secret" not in copied
        click(dialog.again)
    dialog.close()
