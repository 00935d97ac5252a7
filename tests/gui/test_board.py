"""The columns and tabs where room is short or something has failed."""

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from cmig_studio.core.picture import Caption, Scores
from cmig_studio.gui import theme
from cmig_studio.gui.board.tiles import show_baseline
from tests.support.driving import button, click, press, settle, type_in

SENTENCE = "My lawyer is a shark"


@pytest.fixture
def board(window):
    type_in(window.workspace.sentence.text, SENTENCE)
    return window.workspace.strategies.board


def fail(qtbot, column, server, fault):
    server.fail(fault)
    click(column.more)
    qtbot.waitUntil(lambda: bool(getattr(column.tile, "error", None)), timeout=60_000)
    settle()


def test_retry_after_a_refusal_sends_the_reworded_prompt(window, board, openai, qtbot):
    column = board.columns[window.session.strategy]
    fail(qtbot, column, openai, "refused")
    type_in(window.workspace.strategies.steps.prompt.editor.text, "A calm lawyer")
    click(button(column, "Retry"))
    qtbot.waitUntil(lambda: column.picture is not None)
    assert [job.prompt[:13] for job in openai.jobs] == ["A calm lawyer"]


def test_nothing_is_paid_for_until_its_price_is_in_sight(window, board, openai):
    for keys in ("Ctrl+1", "Ctrl+Return"):
        press(window, keys)
    assert window.session.view == "strategies" and not window.session.studio.jobs.find("draw")
    assert "about $" in board.columns["omission"].more.toolTip()


def test_a_failure_and_a_price_fit_four_wide_pictures(window, board, openai, qtbot):
    window.session.studio.set_look(aspect="16:9")
    show_baseline(window.session, "vanilla")
    fail(qtbot, board.columns["dominant"], openai, "key")
    for stage in (board.columns["dominant"].stage, board.baselines["vanilla"].stage):
        assert stage.status.height() >= stage.status.heightForWidth(stage.status.width())
        for each in stage.findChildren(QPushButton):
            whole = QRect(QPoint(), each.sizeHint())
            assert each.isHidden() or each.visibleRegion().boundingRect().contains(whole)


def test_a_picture_made_by_hand_goes_into_the_baseline_column(window, board, qtbot):
    window.session.set(by_hand=True)
    show_baseline(window.session, "vanilla")
    settle()
    column = board.baselines["vanilla"]
    click(button(column, "Copy prompt"))
    assert QApplication.clipboard().text().startswith(SENTENCE) and column.acceptDrops()
    image = QImage(64, 64, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.red)
    QApplication.clipboard().setImage(image)
    press(window, "Ctrl+V")
    qtbot.waitUntil(lambda: column.picture is not None)
    QApplication.clipboard().clear()
    recipe = column.picture.recipe
    assert (recipe.strategy, recipe.prompt, recipe.generator) == ("vanilla", SENTENCE, "by hand")
    assert not window.session.document.version(column.picture.version).reasoning.chips


def test_the_models_caption_is_shown_whole_and_gives_way_to_the_designers(window, board, qtbot):
    column, document = board.columns["dominant"], window.session.document
    click(column.more)
    qtbot.waitUntil(lambda: column.picture is not None and not window.session.studio.jobs.running())
    seen = "a red shark in a white suit and tie, standing in front of a dark wall with yellow rays of light"
    document.store(replace(column.picture, scores=Scores(caption=Caption(seen, "BLIP"))))
    settle()
    card = column.scores
    assert (card.caption.toPlainText(), card.author.text()) == (seen, "What a viewer sees · BLIP")
    type_in(card.caption, "")
    QTest.keyClicks(card.caption, "a fish")
    settle()
    assert (column.picture.marks.caption, card.author.text()) == ("a fish", "What a viewer sees · by you")
    press(window, "Ctrl+Z")
    assert card.caption.toPlainText() == seen


def test_tabs_keep_their_places_and_only_the_open_one_can_be_closed_by_its_button(window, board):
    bar = window.workspace.tabs
    for sentence in ("Time is money", "The crowd was a roaring river"):
        press(window, "Ctrl+T")
        type_in(window.workspace.sentence.text, sentence)
    places = [bar.tabs.tabRect(index) for index in range(3)]
    QTest.mouseClick(bar.tabs, Qt.MouseButton.LeftButton, pos=places[1].center())
    settle()
    assert [bar.tabs.tabRect(index) for index in range(3)] == places
    assert places[1].contains(bar.close_tab.geometry())
    click(bar.close_tab)
    QTest.mouseClick(bar.tabs, Qt.MouseButton.MiddleButton, pos=bar.tabs.tabRect(1).center())
    settle()
    assert [each.reasoning.text for each in window.session.document.metaphors()] == [SENTENCE]
    assert bar.close_tab.isVisible()


def test_lit_phrases_follow_the_systems_theme(window, board, qapp, monkeypatch):
    prompt = window.workspace.strategies.steps.prompt.editor.text
    dark = theme.colour("mark")
    monkeypatch.setattr(type(qapp.styleHints()), "colorScheme", lambda _: Qt.ColorScheme.Light)
    qapp.styleHints().colorSchemeChanged.emit(Qt.ColorScheme.Light)
    settle()
    assert prompt.extraSelections()[0].format.background().color() == theme.colour("mark") != dark
