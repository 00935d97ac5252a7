"""Pictures in and out through the window, and the way from a headline to a deck."""

from pathlib import Path

import pytest
from PIL import Image
from pypdf import PdfReader
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDrag, QDragEnterEvent, QDropEvent, QImage
from PySide6.QtWidgets import QApplication, QFileDialog

from cmig_studio.gui import transfer
from cmig_studio.gui.board.column import Column
from cmig_studio.gui.delivery.dialog import ExportDialog
from tests.support.driving import button, click, paste_in, press, settle, type_in
from tests.support.pictures import SECRET, photograph, png_with

PATIENCE = 60_000


@pytest.fixture
def finish(qtbot, window):
    def wait():
        qtbot.waitUntil(lambda: not window.session.studio.jobs.running(), timeout=PATIENCE)
        settle()

    return wait


@pytest.fixture
def session(window):
    type_in(window.workspace.sentence.text, "Time is money")
    return window.session


def save_to(monkeypatch, path):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))


def export_dialog(window):
    window.commands["export"].trigger()
    settle()
    return window.findChild(ExportDialog)


def test_from_a_pasted_headline_to_a_three_concept_pdf(window, finish, monkeypatch, tmp_path):
    session, headline = window.session, "Middle managers are burning out"
    press(window, "Ctrl+1")
    ideas = window.workspace.view("ideas")
    paste_in(ideas.topic, headline)
    click(ideas.propose)
    finish()
    chosen = ideas.cards[:3]
    for card in chosen:
        press(window, "Ctrl+1")
        click(card.stage)
        finish()
        press(window, "Ctrl+Return")
        finish()
        [column] = [each for each in window.findChildren(Column) if each.strategy == "weakening"]
        click(column.stage)
        press(window, "P")
    dialog = export_dialog(window)
    assert dialog.scope == "picks" and len(dialog.concepts.rows) == 3
    paste_in(dialog.concepts.rows[1].rationale, "Quiet & <sharp>.\nIt reads small.")
    save_to(monkeypatch, tmp_path / "deck")
    click(dialog.export)
    assert dialog.progress.isVisible() and not dialog.export.isEnabled()
    finish()
    assert dialog.notice.label.text() == "Exported deck.pdf."
    cover, *concepts, overview = (
        " ".join(page.extract_text().split()) for page in PdfReader(tmp_path / "deck.pdf").pages
    )
    assert headline in cover and "No picture here is AI-generated" in cover
    for card, page in zip(chosen, concepts, strict=True):
        assert card.idea.text in page and "Hint at it · Sketch" in page and card.idea.text in overview
    assert "Quiet & <sharp>. It reads small." in concepts[1]
    assert session.document.metaphors()[1].rationale == "Quiet & <sharp>.\nIt reads small."


def test_a_rationale_can_be_emptied_to_type_in_and_reset(window, session):
    session.studio.importer.add([png_with({})], session.metaphor.id, "dominant")
    [row] = export_dialog(window).concepts.rows
    suggested = row.rationale.toPlainText()
    assert suggested.startswith(session.reasoning.meaning_text) and suggested.count("\n") == 1
    type_in(row.rationale, "Mine")
    click(row.reset)
    assert (row.rationale.toPlainText(), session.metaphor.rationale) == (suggested, "")


def test_a_failed_export_is_shown_in_the_dialog_with_retry(window, session, finish, monkeypatch, tmp_path):
    dialog = export_dialog(window)
    assert not dialog.export.isEnabled()
    session.studio.importer.add([png_with({})])
    (obstacle := tmp_path / "taken").write_text("")
    save_to(monkeypatch, obstacle / "table.csv")
    dialog.kinds["csv"].setChecked(True)
    click(dialog.export)
    finish()
    assert "Can't write" in dialog.notice.label.text()
    obstacle.unlink()
    click(button(dialog, "Retry"))
    finish()
    assert (obstacle / "table.csv").is_file()


def test_a_drop_lands_in_its_column_and_a_broken_file_is_named(window, session, finish, tmp_path):
    (tmp_path / "good.png").write_bytes(png_with({}))
    (tmp_path / "bad.png").write_text("no")
    [column] = [each for each in window.findChildren(Column) if each.strategy == "omission"]
    contents = QMimeData()
    contents.setUrls([QUrl.fromLocalFile(tmp_path / name) for name in ("bad.png", "good.png")])
    for kind in (QDragEnterEvent, QDropEvent):
        held = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        QApplication.sendEvent(column, kind(QPointF(9, 9), Qt.DropAction.CopyAction, contents, *held))
    finish()
    assert column.picture.recipe.prompt == session.reasoning.prompt("omission").text
    assert "bad.png" in session.message.text


def test_pasted_pixels_come_in_and_copying_gives_them_at_full_size(session, finish):
    pixels = QImage(2000, 1000, QImage.Format.Format_RGB32)
    pixels.fill(Qt.GlobalColor.red)
    QApplication.clipboard().setImage(pixels)
    transfer.paste(session, "dominant")
    finish()
    transfer.copy_pictures(session, session.studio.pictures())
    finish()
    [url] = QApplication.clipboard().mimeData().urls()
    assert url.fileName() == "time-is-money_show-it_by-hand.png"
    assert (
        Image.open(url.toLocalFile()).size
        == QApplication.clipboard().image().size().toTuple()
        == (2000, 1000)
    )


def test_dragging_out_gives_one_client_copy(window, session, finish, monkeypatch):
    dragged = []
    monkeypatch.setattr(QDrag, "exec", lambda drag, _: dragged.extend(drag.mimeData().urls()))
    pictures = session.studio.importer.add([photograph("JPEG")]).pictures
    for _ in range(3):
        transfer.drag_out(window, session, pictures)
    finish()
    [file] = [Path(url.toLocalFile()) for url in dragged]
    assert Image.open(file).size == (128, 64) and SECRET.encode() not in file.read_bytes()


def test_a_zip_opens_as_a_draft(window, session, finish, tmp_path):
    pictures = session.studio.importer.add([png_with({})]).pictures
    session.studio.delivery.export(tmp_path / "backup.zip")
    window.open(tmp_path / "backup.zip")
    finish()
    assert window.session is not session and window.session.document.is_draft
    assert window.session.studio.pictures() == pictures and "backup.zip" in window.session.message.text
