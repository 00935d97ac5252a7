import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from cmig_studio.gui.metcl.panel import MetclPanel
from cmig_studio.metcl.conceptnet.index import index_path
from cmig_studio.studio import edits
from tests.support.driving import button, click, settle, type_in
from tests.support.knowledge import conceptnet_files


@pytest.fixture
def panel(window):
    write(window, "My lawyer is a shark")
    return window.findChild(MetclPanel)


def write(window, text):
    window.session.edit(edits.set_text(text))
    settle()


def shown(column):
    return {row.button.line.name: row.button for row in column.list.rows if row.isVisible()}


def open_editor(row):
    QTest.keyClick(row, Qt.Key.Key_F2)
    settle()
    return QApplication.activePopupWidget()


def test_it_shows_what_is_inherited_what_is_blocked_and_the_family(window, panel):
    assert shown(panel.combined)["ruthless"].line.origin == "modifier"
    finned = shown(panel.modifier)["finned"]
    assert finned.line.blocked and "a lawyer is not" in finned.accessibleDescription()
    assert "PREDATORS" in panel.family.name.text()
    write(window, "Grief is a spreadsheet")
    assert panel.family.name.text() == "New" and "ruthless" not in shown(panel.combined)
    write(window, "The cat sat on the mat")
    assert not panel.isVisible()


def test_one_click_sends_a_property_into_the_prompts_and_undo_takes_it_back(window, panel):
    before = window.session.reasoning
    name = next(name for name, row in shown(panel.combined).items() if not row.isChecked())
    click(shown(panel.combined)[name])
    after = window.session.reasoning
    assert name in after.kept and after.prompt("omission") != before.prompt("omission")
    window.session.undo()
    settle()
    assert window.session.reasoning == before and not shown(panel.combined)[name].isChecked()


def test_the_editor_changes_the_result_at_once(panel):
    editor = open_editor(shown(panel.modifier)["ruthless"])
    editor.percent.setValue(51)
    settle()
    assert "ruthless" not in shown(panel.combined)
    editor.rigid.click()
    settle()
    assert shown(panel.combined)["ruthless"].line.probability == 1 and not editor.percent.isEnabled()
    type_in(editor.words, "finned")
    QTest.keyClick(editor.words, Qt.Key.Key_Return)
    assert "already" in editor.problem.text()
    type_in(editor.words, "toothy")
    QTest.keyClick(editor.words, Qt.Key.Key_Return)
    settle()
    assert "toothy" in shown(panel.combined) and QApplication.activePopupWidget() is None
    click(open_editor(shown(panel.modifier)["toothy"]).remove)
    assert "toothy" not in shown(panel.modifier)
    click(panel.modifier.reset)
    assert "ruthless" in shown(panel.combined) and not panel.modifier.reset.isVisible()


def test_the_limit_and_the_next_best_reading(panel):
    panel.limit.setValue(3)
    settle()
    best = list(shown(panel.combined))
    click(panel.combined.next)
    assert (
        len(best) == 3 and list(shown(panel.combined)) != best and "as likely" in panel.combined.rank.text()
    )


def test_an_unknown_concept_can_be_typed(window, panel):
    window.session.edit(edits.set_domains(source="zorblax"))
    settle()
    assert "“zorblax” is not in the lexicon" in panel.notice.label.text() and not shown(panel.combined)
    click(button(panel, "Type its properties"))
    type_in(panel.modifier.entry, "slippery, loud")
    QTest.keyClick(panel.modifier.entry, Qt.Key.Key_Return)
    settle()
    assert "slippery" in shown(panel.combined) and not panel.notice.isVisible()


def test_other_sources_say_what_they_need(panel, qtbot, tmp_path, monkeypatch):
    click(panel.knowledge.buttons["llm"])
    assert button(panel, "Connect a model")
    click(panel.knowledge.buttons["conceptnet"])
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: (conceptnet_files(tmp_path), ""))
    click(button(panel, "Choose the files…"))
    qtbot.waitUntil(lambda: "fierce" in shown(panel.combined))
    index_path().write_text("damaged, and long enough to be read as a database")
    panel.limit.setValue(4)
    settle()
    assert "Load ConceptNet again" in panel.notice.label.text() and not shown(panel.combined)


def test_a_sibling_opens_as_another_metaphor(window, panel):
    write(window, "Time is money")
    click(button(panel, "a river"))
    assert [each.reasoning.text for each in window.session.document.metaphors()] == [
        "Time is money",
        "Time is a river",
    ]
    assert panel.family.name.text() == "TIME IS A RIVER"


def test_a_second_opinion_is_shown_only_for_the_sentence_it_was_asked_about(window, panel, qtbot):
    click(panel.family.ask)
    menu = QApplication.activePopupWidget()
    menu.actions()[0].trigger()
    menu.close()
    qtbot.waitUntil(panel.family.opinion.isVisible, timeout=20_000)
    assert (
        "Word kinship: RUTHLESS" in panel.family.opinion.text()
        and "not downloaded" in panel.family.opinion.text()
    )
    write(window, "Time is money")
    assert not panel.family.opinion.isVisible()
