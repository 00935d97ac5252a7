"""Culling, comparing, annotating and going back, through the window."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from cmig_studio import Order, Studio, edits
from cmig_studio.core.project import Note
from cmig_studio.gui.compare.overlays import pin_box
from cmig_studio.gui.palette import CommandPalette
from tests.support.driving import button, click, press, settle, type_in

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def project(tmp_path):
    """Three pictures of time, then six of a lawyer in two versions."""
    with Studio(tmp_path / "cover") as studio:
        studio.generate(studio.add(studio.analyze("Time is money")).id)
        lawyer = studio.add(studio.analyze("My lawyer is a shark")).id
        studio.generate(lawyer)
        studio.edit(lawyer, edits.keep_attribute("ruthless", False))
        studio.generate(lawyer, Order(seed=7))
    return tmp_path / "cover"


@pytest.fixture
def window(launch, project):
    return launch(project)


@pytest.fixture
def gallery(window):
    press(window, "Ctrl+4")
    view = window.workspace.view("gallery")
    click_tile(view, 0)
    return view


def shown(gallery):
    return [gallery.grid.session.document.picture(id) for id in gallery.grid.ids if id]


def click_tile(gallery, place, modifier=Qt.KeyboardModifier.NoModifier):
    grid = gallery.grid
    index = grid.model().index(grid.ids.index(shown(gallery)[place].id))
    grid.scrollTo(index)
    QTest.mouseClick(grid.viewport(), LEFT, modifier, grid.visualRect(index).center())
    settle()


def keys(window, *each):
    for key in each:
        press(window, key)


def choose(menu_button, title):
    menu_button.menu().aboutToShow.emit()
    next(action for action in menu_button.menu().actions() if action.text() == title).trigger()
    settle()


def drag(widget, start, end):
    QTest.mousePress(widget, LEFT, pos=start)
    QTest.mouseMove(widget, end)
    QTest.mouseRelease(widget, LEFT, pos=end)
    settle()


def test_lightrooms_keys_cull_and_step_over_headings(window, gallery):
    keys(window, "5", "P", "Right", "X", "Right", "Right", "2", "P", "U")
    marks = [(each.marks.stars, each.marks.flag) for each in shown(gallery)[:4]]
    assert marks == [(5, "pick"), (0, "reject"), (0, "none"), (2, "none")]


def test_the_keys_sleep_while_typing(window, gallery):
    type_in(gallery.inspector.note.text, "5 px gene")
    assert (window.session.view, shown(gallery)[0].marks.note) == ("gallery", Note("5 px gene"))
    assert (shown(gallery)[0].marks.stars, shown(gallery)[0].marks.flag) == (0, "none")
    click(gallery.inspector.note.audience)
    assert shown(gallery)[0].marks.note.for_client


def test_filters_groups_and_sorting(window, gallery):
    keys(window, "Right", "3", "Right", "Right", "5")
    menus, model = gallery.filters.menus, gallery.grid.model()
    choose(menus["group_by"], "By strategy")
    assert [model.index(row).data() for row in (0, 4, 8)] == [
        f"{title}  ·  3" for title in ("Show it", "Hint at it", "Leave it out")
    ]
    choose(menus["group_by"], "Ungrouped")
    choose(menus["sort_by"], "Most stars first")
    order = [each.id for each in shown(gallery)]
    assert [each.marks.stars for each in shown(gallery)[:3]] == [5, 3, 0]
    click_tile(gallery, 8)
    press(window, "4")
    assert [each.id for each in shown(gallery)] == order, "a rating moved a tile"
    choose(menus["least_stars"], "≥ 4 stars")
    assert [each.marks.stars for each in shown(gallery)] == [5, 4]
    type_in(gallery.filters.search, "zebra")
    click(button(gallery, "Show all pictures"))
    type_in(gallery.filters.search, "MONEY time")
    assert [each.recipe.text for each in shown(gallery)] == ["Time is money"] * 3


def test_deleting_goes_to_the_trash_and_comes_back(window, gallery):
    first, second = shown(gallery)[:2]
    press(window, "Del")
    assert len(shown(gallery)) == 8 and window.session.selection == (second.id,)
    assert window.session.document.image_path(first).is_file()
    press(window, "Ctrl+Z")
    assert len(shown(gallery)) == 9
    press(window, "Ctrl+W")
    click(gallery.filters.trash)
    click_tile(gallery, 0)
    click(button(gallery.inspector, "Restore"))
    assert len(window.session.studio.pictures()) == 9


def test_a_missing_file_is_one_tile_with_locate(launch, project, qtbot):
    min(project.glob("images/*.png")).unlink()
    window = launch(project)
    press(window, "Ctrl+4")
    gallery = window.workspace.view("gallery")
    click_tile(gallery, 0)
    qtbot.waitUntil(gallery.inspector.problem.isVisible)
    assert button(gallery.inspector, "Locate…")
    qtbot.waitUntil(lambda: all(map(window.session.thumbnails.get, shown(gallery)[1:])))


def test_two_up_shares_its_zoom_and_says_what_differs(window, gallery):
    click_tile(gallery, 3)
    click_tile(gallery, 6, Qt.KeyboardModifier.ControlModifier)
    press(window, "C")
    compare = window.workspace.view("compare")
    assert [cell.caption.text() for cell in compare.cells] == ["seed 0 · prompt A", "seed 7 · prompt B"]
    assert compare.differences.toPlainText().startswith("Seed  0 7\nPrompt")
    left, right = (cell.canvas for cell in compare.cells)
    keys(window, "+", "+", "+")
    drag(left, QPoint(200, 200), QPoint(240, 230))
    places = [canvas.place_of(canvas.pictures[0]) for canvas in (left, right)]
    assert places[0].width() > 1.5 * left.width()
    assert (places[0].topLeft() - places[1].topLeft()).manhattanLength() < 3
    click(right)
    press(window, "P")
    assert [each.marks.flag for each in compare.shown] == ["none", "pick"]


def test_the_wipe_and_the_quick_checks_change_what_is_seen(window, gallery, qtbot):
    click_tile(gallery, 3, Qt.KeyboardModifier.ControlModifier)
    press(window, "C")
    compare = window.workspace.view("compare")
    click(compare.layouts.buttons["wipe"])
    canvas = compare.cells[0].canvas
    qtbot.waitUntil(lambda: all(map(window.session.thumbnails.get, compare.shown)))
    place = canvas.place_of(compare.shown[0]).toRect()

    def seen():
        settle()
        return canvas.grab(place.adjusted(20, 20, -20, -20)).toImage()

    drag(canvas, place.center(), place.topLeft())
    second_only = seen()
    drag(canvas, place.center(), place.topRight())
    assert seen() != second_only
    click(compare.greyscale)
    grey = seen()
    assert {QColor(grey.pixel(x, x)).saturation() for x in range(0, grey.height(), 9)} == {0}
    choose(compare.crop, "Over a 16:9 crop")
    assert compare.headline.text() == "Time is money" and seen() != grey
    click(compare.thumbnail)
    assert canvas.place_of(compare.shown[0]).width() == pytest.approx(120)


def test_a_survey_holds_nine(window, gallery):
    keys(window, "Ctrl+A", "N")
    compare = window.workspace.view("compare")
    assert sum(cell.isVisible() for cell in compare.cells) == 9
    keys(window, "Right", "X")
    assert [each.marks.flag for each in compare.shown[:3]] == ["none", "reject", "none"]


def test_pins_and_boxes_stay_in_place_at_any_zoom(window, gallery):
    press(window, "E")
    compare = window.workspace.view("compare")
    canvas, [picture] = compare.cells[0].canvas, compare.shown
    click(compare.pinning)

    def at(x, y):
        place = canvas.place_of(picture)
        return (place.topLeft() + QPointF(x * place.width(), y * place.height())).toPoint()

    drag(canvas, at(0.25, 0.75), at(0.25, 0.75))
    QTest.keyClicks(QApplication.focusWidget(), "Warmer")
    canvas.setFocus()
    keys(window, "+", "+", "+")
    drag(canvas, at(0.6, 0.6), at(0.4, 0.5))
    pin, box = compare.shown[0].marks.pins
    assert (pin.x, pin.y, pin.width, pin.note) == (
        pytest.approx(0.25, abs=0.01),
        pytest.approx(0.75, abs=0.01),
        0,
        Note("Warmer"),
    )
    assert (box.x, box.y, box.width, box.height) == pytest.approx((0.4, 0.5, 0.2, 0.1), abs=0.01)
    click(compare.fit)
    assert (pin_box(box, canvas.place_of(picture)).topLeft() - QPointF(at(0.4, 0.5))).manhattanLength() < 3
    click(compare.inspector.pins[0].remove)
    assert compare.shown[0].marks.pins == (box,)


def test_history_names_compares_and_goes_back_without_losing_the_present(window):
    type_in(window.workspace.strategies.steps.meaning.meaning, "Not yet drawn")
    press(window, "Ctrl+3")
    history = window.workspace.view("history")
    assert history.differences.toPlainText().startswith("Kept  ruthless")
    press(window, "Down")
    type_in(history.name, "The fierce one")
    assert history.list.model().stringList() == ["Version 2", "The fierce one"]
    click(history.go_back)
    assert window.session.view == "strategies" and "ruthless" in window.session.reasoning.kept
    press(window, "Ctrl+3")
    assert history.versions[0].reasoning.meaning_text == "Not yet drawn"


def test_branching_reopens_exactly_that_reasoning(window, gallery, qtbot):
    click_tile(gallery, 4)
    picture = window.session.selected[0]
    click(gallery.inspector.branch)
    document = window.session.document
    assert (window.session.reasoning, window.session.strategy) == (
        document.reasoning_of(picture),
        "weakening",
    )
    type_in(window.workspace.strategies.steps.meaning.meaning, "The same, but warmer")
    press(window, "Ctrl+Return")
    qtbot.waitUntil(lambda: len(document.pictures()) == 12)
    assert document.version(document.pictures()[-1].version).parent == picture.version


def test_scores_hide_until_the_designer_has_chosen(window, gallery):
    window.commands["hide_scores"].trigger()
    settle()
    assert not gallery.inspector.scores.isVisible()
    press(window, "3")
    assert gallery.inspector.scores.isVisible()


def test_the_command_search_runs_a_command(window):
    press(window, "Ctrl+K")
    palette = window.findChild(CommandPalette)
    type_in(palette.search, "swap source")
    QTest.keyClick(palette.search, Qt.Key.Key_Return)
    assert window.session.reasoning.target == "shark"
