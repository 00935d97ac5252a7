"""The Settings dialog, driven with keys and clicks."""

import threading

import keyring
import numpy as np
import pytest
from huggingface_hub import constants
from PySide6.QtWidgets import QAbstractButton, QLineEdit
from safetensors.numpy import save

from cmig_studio.core.settings import Service, load_settings, settings_path
from cmig_studio.generators.registry import GENERATORS
from cmig_studio.gui.settings.dialog import SettingsDialog
from cmig_studio.reasoning import steps
from cmig_studio.services import keys
from tests.local.hub import Hub
from tests.support.chat_server import chat_server as chat_server
from tests.support.driving import button, click, press, settle, type_in
from tests.support.image_servers.base import KEY
from tests.support.image_servers.openai import OpenAIServer
from tests.support.image_servers.rig import loopback_only as loopback_only
from tests.support.ollama import TINY
from tests.support.ollama import ollama as ollama

SLOW = 60_000


@pytest.fixture(autouse=True)
def no_keys(monkeypatch):
    monkeypatch.setattr(keys, "_held", {})


@pytest.fixture
def hub(monkeypatch):
    server = Hub()
    monkeypatch.setattr(constants, "ENDPOINT", server.url)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    weights = save({"weight": np.zeros(500_000)})
    server.repos["acme/words"] = {"model.safetensors": weights, "config.json": b"{}", "tokenizer.json": b"{}"}
    yield server
    server.close()


def page_of(window, name):
    window.session.settings_wanted.emit(name)
    settle()
    [dialog] = [each for each in window.findChildren(SettingsDialog) if each.isVisible()]
    assert not dialog.isModal()
    return dialog.pages[name]


def add_service(window, title, url):
    page = page_of(window, "reasoners")
    page.add.menu().aboutToShow.emit()
    next(action for action in page.add.menu().actions() if action.text() == title).trigger()
    settle()
    type_in(page.form.address, url)
    return page


def generator_form(window, name):
    page = page_of(window, "generators")
    page.select(name)
    settle()
    return page.form


def outcome_of_test(qtbot, form):
    click(button(form, "Test Connection"))
    qtbot.waitUntil(lambda: not form.outcome.label.text().startswith("Testing"), timeout=SLOW)
    return form.outcome.label.text()


def model_row(qtbot, window, role):
    page = page_of(window, "models")
    qtbot.waitUntil(lambda: role in page.rows and page.rows[role].isVisible(), timeout=SLOW)
    return page.rows[role]


def test_a_service_is_added_tested_used_and_removed(window, qtbot, chat_server, monkeypatch):
    threads, chat_server.key = set(), KEY
    monkeypatch.setattr(keyring, "get_password", lambda *_: threads.add(threading.current_thread()))
    page = add_service(window, "Ollama", chat_server.url)
    form = page.form
    assert "does not accept the key" in outcome_of_test(qtbot, form)
    assert not window.workspace.notices.current.isVisible()

    type_in(form.key.field, KEY)
    type_in(form.model.field, "gone")
    assert "does not list “gone”" in outcome_of_test(qtbot, form)
    assert "only until you quit" in form.key.place.text() and form.key.field.text() == ""
    assert [form.model.itemText(index) for index in range(form.model.count())] == ["alpha", "beta"]

    type_in(form.model.field, "beta")
    click(form.use)
    assert window.session.studio.reasoner.label == "beta" and form.in_use.isVisible()
    assert load_settings().endpoints == {"ollama": Service(chat_server.url, "beta")}
    assert KEY not in settings_path().read_text()
    assert threads and threading.main_thread() not in threads

    type_in(form.model.field, "half-typed")
    click(button(form, "Remove"))
    page.window().close()
    assert (load_settings().reasoner, load_settings().endpoints) == ("builtin", {})
    qtbot.waitUntil(lambda: not keys.find_key("ollama", chat_server.url))


def test_what_is_typed_applies_when_the_dialog_closes(window):
    form = generator_form(window, "sdapi")
    type_in(form.model.field, "R&D <b>mix")
    type_in(form.options[0].field, "12")
    form.window().close()
    assert load_settings().generators == {"sdapi": Service(model="R&D <b>mix", options={"steps": "12"})}


@pytest.mark.parametrize(
    "address", ["127.0.0.1:1", "http://me:secret@127.0.0.1:1", "http://127.0.0.1:1?key=secret"]
)
def test_a_bad_address_is_neither_stored_nor_tried(window, qtbot, address):
    form = add_service(window, "OpenAI-compatible", address).form
    assert "in full" in outcome_of_test(qtbot, form)
    assert load_settings().endpoints == {"custom": Service()}


def test_a_key_stays_with_the_address_it_was_given_for(window, qtbot):
    with OpenAIServer() as first, OpenAIServer() as second:
        form = generator_form(window, "openai")
        type_in(form.address, first.url)
        type_in(form.key.field, KEY)
        outcome_of_test(qtbot, form)
        assert form.outcome.property("role") == "notice" and first.calls
        type_in(form.address, second.url)
        assert "needs a key" in outcome_of_test(qtbot, form) and not second.calls


def test_every_form_has_named_controls_and_looking_changes_nothing(window):
    for name in GENERATORS:
        form = generator_form(window, name)
        assert all(each.accessibleName() for each in form.findChildren(QLineEdit))
        assert all(each.text() or each.accessibleName() for each in form.findChildren(QAbstractButton))
    form.window().close()
    assert load_settings().generators == {}


def test_a_download_is_cancelled_resumed_outlives_the_dialog_and_is_removed(window, qtbot, hub):
    hub.fault, hub.fault_after = "stall", 2_500_000
    row, models = model_row(qtbot, window, "families"), window.session.studio.models
    type_in(row.model.field, "acme/words")
    click(row.action)
    qtbot.waitUntil(lambda: row.info.id == "acme/words")
    click(button(row, "Download"))
    qtbot.waitUntil(lambda: "2 of 4 MB" in row.state.text(), timeout=SLOW)
    row.window().close()
    assert models.downloads["families"].running

    row = model_row(qtbot, window, "families")
    click(button(row, "Cancel"))
    qtbot.waitUntil(lambda: row.action.text() == "Resume", timeout=SLOW)
    hub.fault = None
    click(row.action)
    qtbot.waitUntil(lambda: row.action.text() == "Remove", timeout=SLOW)
    assert any(start for _, start in hub.fetched)

    click(row.action)
    assert models.info("families").state == "ready"
    click(button(row, "Delete"))
    qtbot.waitUntil(lambda: row.action.text() == "Download", timeout=SLOW)


def test_a_refused_download_says_why_in_its_row(window, qtbot, hub):
    row = model_row(qtbot, window, "nli")
    click(row.action)
    qtbot.waitUntil(lambda: "refused" in row.notice.label.text(), timeout=SLOW)
    assert button(row, "Retry")


def test_a_scoring_model_that_was_removed_is_not_fetched_again_unasked(window):
    studio = window.session.studio
    studio.configure(download_scorers=True)
    studio.models.remove("clip")
    assert studio.settings.download_scorers is None


def test_the_switches_apply_and_follow_changes_made_elsewhere(window):
    page = page_of(window, "privacy")
    assert "ComfyUI" in page.unchecked.text() and "OpenAI" not in page.unchecked.text()
    page.switches["check_prompts"].click()
    click(window.workspace.status.privacy)
    assert page.switches["local_only"].isChecked() and page.conflict.isVisible()
    click(page_of(window, "models").captioner.buttons["reasoner"])
    assert (load_settings().check_prompts, load_settings().captioner) == (True, "reasoner")


def test_from_settings_to_pictures_with_a_real_ollama(window, qtbot, ollama):
    form = add_service(window, "Ollama", ollama.url).form
    type_in(form.model.field, TINY)
    assert TINY in outcome_of_test(qtbot, form)
    click(form.use)
    with OpenAIServer() as images:
        form = generator_form(window, "openai")
        type_in(form.address, images.url)
        type_in(form.key.field, KEY)
        click(form.use)
        form.window().close()
        with qtbot.waitActive(window):
            window.activateWindow()

        session, studio = window.session, window.session.studio
        type_in(window.workspace.sentence.text, "My lawyer is a shark")
        # So small a model can't be relied on to see a metaphor, so the designer names the domains.
        domains = window.workspace.strategies.steps.domains
        type_in(domains.target, "lawyer")
        type_in(domains.source, "shark")
        press(window, "Ctrl+Return")

        def failures():
            return [job.error for job in studio.jobs.find() if job.error]

        qtbot.waitUntil(lambda: len(studio.pictures()) == 3 or bool(failures()), timeout=10 * SLOW)
    assert not failures()
    assert {steps.step_of(session.reasoning, name).author for name in steps.STEPS[1:]} == {TINY}
    for picture in studio.pictures():
        prompt = session.reasoning.prompt(picture.recipe.strategy).text
        assert len(prompt.split()) > 40 and any(prompt in job.prompt for job in images.jobs)
