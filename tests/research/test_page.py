import csv

import pytest

from cmig_studio.research.study import Studies
from tests.research.browser import chromium

COMMENT = '=1+1, "très" <b>bien</b>\nsecond line'


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("profile")) as browser:
        yield browser


@pytest.fixture
def pages(studio, tmp_path, browser):
    browser.events.clear()
    yield Studies(studio).create(tmp_path / "pages", studio.pictures()[2:4], 2, prototypes=True).files
    assert browser.faults() == []


def test_a_rater_answers_by_keyboard_across_a_reload_and_the_file_imports(studio, pages, browser, tmp_path):
    [study] = Studies(studio).all()
    codes = [code for code, card in study.cards.items() if card.rater == 1]
    browser.resize(1366, 700)
    browser.open(pages[0])
    assert "There are 4 questions" in browser.text()
    browser.press("Enter", "4", "9", "3", "2")
    assert study.subjects[study.cards[codes[0]].subject].sentence in browser.text()
    assert browser.value("picture.decode().then(() => picture.naturalWidth)") == 1024
    browser.click("#comment")
    browser.call("Input.insertText", text=COMMENT)
    browser.press("1", "Tab", "Tab", "Enter", "1")
    browser.reload()
    assert "2 of 4" in browser.text()
    browser.press("2", "Tab", "ArrowRight")
    browser.press("Enter", shift=True)
    assert browser.value("[...document.querySelectorAll(':checked')].map(each => each.value)") == list("432")
    browser.press("Enter", "Enter")
    assert "Properties, and how typical each is" in browser.text()
    browser.press("0", "Enter", "Enter")
    assert "You have answered 3 of 4" in browser.text()
    file = browser.download(lambda: browser.press("Enter"), tmp_path / "downloads")

    assert Studies(studio).import_answers(file) == (study, 3)
    answers = Studies(studio).answers(study)
    assert [list(answers[code].ratings.values()) for code in codes[:3]] == [[4, 3, 2], [1, 2, 2], [10]]
    assert answers[codes[0]].comment == f"{COMMENT}1" and answers[codes[0]].answered_at.endswith("Z")
    cells = [cell for row in csv.reader(file.open(encoding="utf-8-sig")) for cell in row]
    assert not [cell for cell in cells if cell.startswith("=")]
    browser.open(pages[1])
    assert "Start" in browser.text() and browser.value("progress.value") == 0


def test_it_fits_a_phone_and_is_answered_by_touch(pages, browser):
    browser.resize(360, 640)
    browser.open(pages[0])
    browser.click("#start")
    for _ in range(2):
        for scale in ("appropriateness", "visual_quality", "creativity"):
            browser.click(f"[name={scale}][value='3']")
        assert browser.value("document.documentElement.scrollWidth") == 360
        assert browser.value("picture.getBoundingClientRect().top") >= 0
        browser.click("#next")
    sizes = "[...document.querySelectorAll('.step, form button')].map(each => each.offsetHeight)"
    assert min(browser.value(sizes)) >= 44
    browser.click("#finish")
    assert "You have answered 2 of 4" in browser.text()
    browser.click("#resume")
    assert "3 of 4" in browser.text()


def test_a_browser_that_keeps_nothing_says_so(pages, browser):
    browser.open(pages[0])
    browser.value("Storage.prototype.setItem = () => { throw new Error('full') }")
    browser.press("Enter", "2")
    assert "won't keep your answers" in browser.text()
