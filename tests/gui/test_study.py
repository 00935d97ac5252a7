import pytest
from PySide6.QtWidgets import QFileDialog, QLabel

from cmig_studio.gui.study.dialog import StudyDialog
from cmig_studio.research.study import Studies
from tests.research.rating import answer_file
from tests.support.driving import click, settle, type_in


@pytest.fixture
def ask(window, qtbot):
    def open_dialog():
        window.commands["study"].trigger()
        dialog = window.findChildren(StudyDialog)[-1]
        qtbot.waitUntil(lambda: not dialog.progress.isVisible())
        settle()
        return dialog

    return open_dialog


def test_with_no_picture_it_says_what_to_do(ask):
    dialog = ask()
    assert not dialog.write.isEnabled() and not dialog.add.isEnabled()
    assert dialog.share.text() == "Generate or import a picture first."


def test_pages_go_out_and_answers_come_back(window, ask, qtbot, monkeypatch, tmp_path):
    type_in(window.workspace.sentence.text, "My lawyer is a shark")
    studio = window.session.studio
    disputed = studio.generate(window.session.metaphor.id)[1]
    dialog = ask()
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    dialog.raters.setValue(2)
    dialog.prototypes.setChecked(True)
    click(dialog.write)
    qtbot.waitUntil(dialog.add.isEnabled)
    assert sorted(each.name for each in tmp_path.iterdir()) == ["rater-1.html", "rater-2.html"]
    assert dialog.findings.progress.text() == "0 of 2 raters have answered: 0 of 8 questions."

    [study] = Studies(studio).all()
    one = answer_file(tmp_path / "1.csv", study, 1, lambda subject: 4 if subject.picture else 9)
    two = answer_file(
        tmp_path / "2.csv", study, 2, lambda s: 1 if s.picture == disputed.id else 4, "<b>No</b>"
    )
    (stray := tmp_path / "list.csv").write_text("text\nTime is money\n")
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(one), str(stray), str(two)], ""))
    click(dialog.add)
    qtbot.waitUntil(dialog.save.isEnabled)
    assert dialog.notice.label.text().startswith("Imported 8 answers.\nlist.csv: There is no column “item”")
    settle()
    texts = [each.text() for each in dialog.findings.findChildren(QLabel) if each.isVisible()]
    assert {"Hint at it · sketch", "2.50", "4.00", "The combined prototypes: 6.50 of 10."} <= set(texts)
    assert dialog.findings.disputes.count() == 1
    item = dialog.findings.disputes.item(0)
    assert "Creativity 4, 1\n<b>No</b>" in item.text()
    qtbot.waitUntil(lambda: not item.icon().isNull())
    dialog.findings.disputes.itemActivated.emit(item)
    assert (window.session.view, window.session.selection) == ("compare", (disputed.id,))

    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "all.csv"), ""))
    click(dialog.save)
    qtbot.waitUntil(lambda: "all.csv" in dialog.notice.label.text())
    assert len((tmp_path / "all.csv").read_text().splitlines()) == 9
    dialog.close()
    assert ask().findings.disputes.count() == 1
