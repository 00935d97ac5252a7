"""The main job with no mouse."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from tests.support.driving import click, press, settle, type_in


@pytest.fixture
def board(window, qtbot):
    board = window.workspace.strategies.board
    type_in(window.workspace.sentence.text, "My lawyer is a shark")
    press(window, "Ctrl+Return")
    qtbot.waitUntil(lambda: all(each.picture for each in board.columns.values()), timeout=60_000)
    return board


def controls_of(parent):
    return {
        each
        for each in parent.findChildren(QWidget)
        if each.isVisible() and each.isEnabled() and each.focusPolicy() & Qt.FocusPolicy.TabFocus
        if not each.focusProxy()
    }


def tab_stops(key=Qt.Key.Key_Tab):
    stops = []
    while (focused := QApplication.focusWidget()) not in stops:
        stops.append(focused)
        QTest.keyClick(focused, key)
    return stops


@pytest.mark.parametrize("view", ["ideas", "strategies", "history", "gallery", "compare"])
def test_tab_reaches_every_control_and_each_has_a_name(window, board, view):
    window.session.set(view=view)
    settle()
    stops = tab_stops()
    assert controls_of(window) <= set(stops)
    assert all(QAccessible.queryAccessibleInterface(each).text(QAccessible.Text.Name) for each in stops)
    assert tab_stops(Qt.Key.Key_Backtab)[1:] == stops[:0:-1]


def test_tab_follows_the_layout_even_for_what_is_built_on_demand(window, board):
    steps = window.workspace.strategies.steps
    click(steps.look.toggle)
    stops = tab_stops()
    assert steps.look.content.isAncestorOf(stops[stops.index(steps.look.toggle) + 1])
    first_property = next(each for each in stops if board.metcl.isAncestorOf(each))
    assert stops.index(board.columns["omission"].stage) < stops.index(first_property)


def test_escape_leaves_the_text_and_the_keys_rate_the_picture_that_has_the_focus(window, board):
    window.session.select_strategy("weakening")
    for keys in ("Esc", "2", "Right", "5"):
        press(window, keys)
    assert [each.picture.marks.stars for each in board.columns.values()] == [0, 2, 5]
    assert window.session.reasoning.text == "My lawyer is a shark"


def test_a_stray_key_leaves_pictures_that_are_out_of_sight_alone(window, board):
    before = window.session.document.pictures()
    for keys in ("Ctrl+3", "X", "4", "Del"):
        press(window, keys)
    assert window.session.selection and window.session.document.pictures() == before


def test_a_survey_of_one_picture_shows_its_metaphor_even_after_two_up(window, board):
    for keys in ("Esc", "C", "N"):
        press(window, keys)
    assert len(window.workspace.view("compare").shown) == 3


@pytest.mark.parametrize("page", ["reasoners", "generators", "models", "privacy"])
def test_tab_goes_through_a_page_of_the_settings_before_close(window, qtbot, page):
    window.show_settings(page)
    dialog = window.findChild(QDialog)
    qtbot.waitUntil(dialog.isActiveWindow)
    dialog.tabs.setFocus()
    stops = tab_stops()
    assert controls_of(dialog) <= set(stops) and stops[-1].text() == "Close"


def test_the_focus_moves_with_the_selected_column(window, board):
    press(window, "Esc")
    window.session.select_strategy("omission")
    settle()
    assert board.columns["omission"].stage.hasFocus()


def test_the_focus_shows_on_a_picture_that_already_has_a_ring(window, board):
    stage = board.columns[window.session.strategy].stage
    before = stage.grab().toImage().pixelColor(1, 100)
    press(window, "Esc")
    assert stage.hasFocus() and stage.grab().toImage().pixelColor(1, 100) != before


def test_the_focus_returns_after_adding_an_attribute(window, board):
    attributes = window.workspace.strategies.steps.attributes
    attributes.add.setFocus()
    press(window, "Space")
    QTest.keyClicks(attributes.entry, "sleek")
    press(window, "Return")
    assert attributes.add.hasFocus() and "sleek" in [each.name for each in window.session.reasoning.chips]


def test_keys_step_through_the_tabs_and_the_one_left_open_is_reopened(window, board, launch):
    first = window.session.metaphor.id
    press(window, "Ctrl+T")
    type_in(window.workspace.sentence.text, "Time is money")
    press(window, "Ctrl+Tab")
    assert window.session.metaphor.id == first
    window.close()
    assert launch().session.metaphor.id == first
