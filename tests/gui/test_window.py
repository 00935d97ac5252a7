"""The window, driven with keys and clicks."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLabel, QMenu, QScrollArea

from cmig_studio.core.settings import Settings, save_settings
from cmig_studio.gui import theme
from cmig_studio.gui.steps.pictograms import PictogramPicker
from tests.support import tiny_models
from tests.support.driving import button, click, paste_in, press, settle, type_in
from tests.support.reasoners import HeldReasoner, use

SLOW = 120_000


@pytest.fixture
def shark(window, qtbot):
    type_in(window.workspace.sentence.text, "My lawyer is a shark")
    wait_for_sketches(qtbot, window)
    return window


def steps(window):
    return window.workspace.strategies.steps


def columns(window):
    return window.workspace.strategies.board.columns


def chip(window, name):
    return next(each for each in steps(window).attributes.chips if each.isVisible() and each.text() == name)


def notice(window):
    shown = window.workspace.notices.current
    return shown.label.text() if shown.isVisible() else ""


def wait_for_sketches(qtbot, window, unlike=None):
    qtbot.waitUntil(lambda: all(each.stage.image for each in columns(window).values()), timeout=SLOW)
    if unlike:
        qtbot.waitUntil(lambda: columns(window)["omission"].stage.image != unlike, timeout=SLOW)


def generate(qtbot, window):
    press(window, "Ctrl+Return")
    qtbot.waitUntil(lambda: all(each.picture for each in columns(window).values()), timeout=SLOW)


def test_a_newcomer_goes_from_a_sentence_to_scored_pictures_and_comes_back(launch, qtbot, tmp_path):
    save_settings(Settings(models=tiny_models.scoring_models(tmp_path), device="cpu"))
    window = launch()
    QTest.keyClicks(QApplication.focusWidget(), "My lawyer is a shark")
    wait_for_sketches(qtbot, window)
    assert (steps(window).domains.target.toPlainText(), steps(window).domains.source.toPlainText()) == (
        "lawyer",
        "shark",
    )
    assert not window.session.studio.pictures()

    click(steps(window).strategy.interference.levels.buttons["high"])
    assert [name for name, each in columns(window).items() if each.chosen.text()] == ["omission"]
    assert steps(window).strategy.aside.isVisible()
    prompt, sketch = steps(window).prompt.editor.text.toPlainText(), columns(window)["omission"].stage.image
    click(chip(window, "ruthless"))
    assert chip(window, "ruthless").font().strikeOut()
    assert steps(window).prompt.editor.text.toPlainText() != prompt
    wait_for_sketches(qtbot, window, unlike=sketch)

    assert window.workspace.sentence.generate.text() == "Generate 3 · free"
    generate(qtbot, window)
    rows = [row for each in columns(window).values() for row in each.scores.rows.values()]
    qtbot.waitUntil(lambda: all("#" in row.rank.text() for row in rows), timeout=SLOW)
    first = columns(window)["dominant"]
    QTest.mouseClick(first.stars, Qt.MouseButton.LeftButton, pos=QPoint(58, 12))
    type_in(first.note.text, "Send this one")
    reasoning, ranks = window.session.reasoning, [row.rank.text() for row in rows]
    press(window, "Ctrl+Q")
    assert not window.isVisible()

    again = launch()
    settle()
    first = columns(again)["dominant"]
    assert again.session.reasoning == reasoning
    assert again.workspace.sentence.text.toPlainText() == "My lawyer is a shark"
    assert chip(again, "ruthless").font().strikeOut()
    assert (first.stars.stars, first.note.text.toPlainText()) == (4, "Send this one")
    assert [row.rank.text() for each in columns(again).values() for row in each.scores.rows.values()] == ranks


def test_the_first_screen_offers_examples(window, qtbot):
    for index, example in enumerate(window.workspace.strategies.welcome.examples):
        click(example)
        assert window.session.reasoning.kept, example.text()
        press(window, "Ctrl+Z" if index % 2 else "Ctrl+T")


def test_undo_brings_back_the_designers_text_after_a_rewrite(shark, qtbot):
    editor = steps(shark).prompt.editor
    type_in(editor.text, "My own scene")
    assert (editor.byline.text(), editor.count.text()) == ("edited by you", "3 words")
    click(chip(shark, "ruthless"))
    assert (editor.text.toPlainText(), editor.byline.text()) == ("My own scene", "yours, out of date")
    click(editor.byline)
    editor.byline.findChild(QMenu).actions()[0].trigger()
    QApplication.activePopupWidget().close()
    qtbot.waitUntil(lambda: editor.byline.text() == "Built-in")
    shark.activateWindow()
    editor.text.setFocus()
    press(shark, "Ctrl+Z")
    assert editor.text.toPlainText() == "My own scene"
    press(shark, "Ctrl+Shift+Z")
    assert editor.text.toPlainText() != "My own scene"


def test_chips_are_added_renamed_and_explained(shark):
    section = steps(shark).attributes
    click(section.add)
    type_in(section.entry, "R&D")
    press(shark, "Return")
    assert chip(shark, "R&&D").shortcut().isEmpty()
    chip(shark, "ruthless").setFocus()
    settle()
    assert section.reason.text() == f"ruthless: {chip(shark, 'ruthless').attribute.reason}"
    press(shark, "F2")
    type_in(section.entry, "flinty")
    press(shark, "Return")
    assert {"R&D", "flinty"} <= set(shark.session.reasoning.kept)
    assert "flinty" in steps(shark).prompt.editor.text.toPlainText()


def test_swap_and_typed_domains_flow_down(shark):
    click(steps(shark).domains.swap)
    assert (shark.session.reasoning.target, shark.session.reasoning.source) == ("shark", "lawyer")
    type_in(steps(shark).domains.source, "freight train")
    assert steps(shark).domains.source.toPlainText() == shark.session.reasoning.source == "freight train"
    type_in(shark.workspace.sentence.text, "Time is money")
    click(button(shark, "Rewrite them"))
    assert shark.session.reasoning.source == "money"


def test_selecting_a_column_shows_its_prompt_and_copy_takes_it(shark):
    click(columns(shark)["omission"].stage)
    click(steps(shark).prompt.editor.copy)
    assert QApplication.clipboard().text() == shark.session.reasoning.prompt("omission").text
    click(steps(shark).prompt.together)
    for strategy, column in columns(shark).items():
        assert column.prompt.isVisible()
        assert column.prompt.text.toPlainText() == shark.session.reasoning.prompt(strategy).text


def test_an_unknown_word_is_named_and_still_drawn(window, qtbot):
    type_in(window.workspace.sentence.text, "My boss is a zorblax")
    wait_for_sketches(qtbot, window)
    assert "zorblax" in steps(window).domains.notes.text()
    assert "zorblax" in window.session.reasoning.prompt("dominant").text


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("", "Type a metaphor"),
        ("The shop opens at nine.", "literal"),
        ("word " * 2000, "limit"),
        ("时间就是金钱", "language model"),
    ],
    ids=["empty", "literal", "long", "foreign"],
)
def test_bad_input_gets_one_message_and_stays_in_the_field(window, qtbot, text, advice):
    paste_in(window.workspace.sentence.text, text)
    click(window.workspace.sentence.generate)
    qtbot.waitUntil(lambda: advice in notice(window))
    assert window.session.reasoning.text == text
    assert not window.session.studio.pictures()


def test_a_slow_reasoner_fills_the_panels_as_it_goes_and_can_be_cancelled(window, qtbot, monkeypatch):
    held = use(monkeypatch, HeldReasoner())
    window.session.studio.configure(reasoner="held")
    type_in(window.workspace.sentence.text, "Time is money")
    assert not held.asked
    press(window, "Return")
    held.next_question()
    held.release()
    qtbot.waitUntil(lambda: steps(window).domains.source.toPlainText() == "money")
    click(window.workspace.status.cancel)
    held.release_all()
    qtbot.waitUntil(lambda: "out of date" in notice(window))
    assert held.asked == ["domains", "meaning"]

    held.failure = "The server is down."
    click(button(window.workspace.notices, "Reason with Held"))
    qtbot.waitUntil(lambda: notice(window) == "The server is down.")
    held.failure = None
    click(button(window.workspace.notices, "Retry"))
    qtbot.waitUntil(lambda: steps(window).prompt.editor.byline.text() == "Held" and not notice(window))


def test_it_asks_once_before_downloading_and_says_why_a_score_is_empty(shark, qtbot):
    generate(qtbot, shark)
    asking = shark.workspace.strategies.board.score_notice
    qtbot.waitUntil(lambda: " GB" in asking.label.text())
    click(button(asking, "Download"))
    qtbot.waitUntil(lambda: "Some scores are empty" in asking.label.text(), timeout=SLOW)
    assert button(asking, "Retry")
    assert {row.rank.text() for row in columns(shark)["dominant"].scores.rows.values()} == {"–"}


def test_save_as_new_and_recent(shark, qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, **__: (str(tmp_path / "R&D"), ""))
    press(shark, "Ctrl+S")
    qtbot.waitUntil(
        lambda: shark.windowTitle().startswith("R&D") and not shark.session.studio.jobs.running("task")
    )
    press(shark, "Ctrl+N")
    assert shark.session.reasoning.text == ""
    [recent] = [each for each in shark.workspace.menus.findChildren(QMenu) if each.title() == "Open Recent"]
    recent.aboutToShow.emit()
    assert [action.text() for action in recent.actions()] == ["R&&D"]
    recent.actions()[0].trigger()
    assert shark.session.reasoning.source == "shark"


def test_an_idea_opens_as_a_metaphor(window, qtbot):
    click(window.workspace.strategies.welcome.ideas)
    view = window.workspace.view("ideas")
    type_in(view.topic, "middle managers are burning out")
    press(window, "Return")
    qtbot.waitUntil(
        lambda: len(view.cards) == 12 and all(card.stage.image for card in view.cards), timeout=SLOW
    )
    for card in view.cards[:2]:
        window.session.set(view="ideas")
        settle()
        click(card.stage)
        assert (window.session.view, window.session.reasoning.source) == ("strategies", card.idea.source)
    assert window.workspace.tabs.tabs.count() == 2


def test_a_style_and_a_pictogram_reach_the_sketch(shark, qtbot):
    sketch = columns(shark)["omission"].stage.image
    click(steps(shark).look.toggle)
    menu = steps(shark).look.content.presets.menu()
    menu.aboutToShow.emit()
    menu.actions()[2].trigger()
    wait_for_sketches(qtbot, shark, unlike=sketch)

    sketch = columns(shark)["omission"].stage.image
    click(steps(shark).pictograms.toggle)
    click(steps(shark).pictograms.content.target)
    picker = shark.findChild(PictogramPicker)
    type_in(picker.search, "anchor")
    picker.results.setCurrentRow(0)
    picker.close()
    wait_for_sketches(qtbot, shark, unlike=sketch)
    assert "anchor" in shark.session.reasoning.pictograms["lawyer"]


def test_long_and_markup_like_text_stays_text_and_stretches_nothing(shark):
    type_in(steps(shark).domains.source, "<b>" + "w" * 300)
    paste_in(steps(shark).meaning.meaning, "<img src=x> " * 500)
    assert (shark.width(), shark.height()) == (1366, 768)
    assert all(
        area.widget().width() <= area.viewport().width()
        for area in shark.findChildren(QScrollArea)
        if area.isVisible()
    )
    assert {label.textFormat() for label in shark.findChildren(QLabel)} == {Qt.TextFormat.PlainText}


def test_every_control_has_a_name(shark):
    buttons = [each for each in shark.findChildren(QAbstractButton) if each.isVisible()]
    assert len(buttons) > 20
    assert [each for each in buttons if not (each.text() or each.accessibleName())] == []


@pytest.mark.parametrize("side", [0, 1], ids=["dark", "light"])
def test_text_has_enough_contrast(side):
    def luminance(token):
        parts = [value / 255 for value in bytes.fromhex(theme.TOKENS[token][side][1:])]
        linear = [part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts]
        return (
            sum(weight * part for weight, part in zip((0.2126, 0.7152, 0.0722), linear, strict=True)) + 0.05
        )

    grounds = ("chrome", "canvas", "panel", "field", "track", "raised")
    pairs = [(ink, ground) for ink in ("text", "muted", "accent_text", "danger") for ground in grounds]
    for pair in (*pairs, ("on_accent", "accent"), ("text", "selected"), ("text", "mark_strong")):
        darker, lighter = sorted(map(luminance, pair))
        assert lighter / darker >= 4.5, pair
