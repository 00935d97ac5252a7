"""The catalogues, and the choice among them."""

import ast
import json
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path
from string import Formatter
from types import SimpleNamespace

import pytest

from cmig_studio.core import i18n
from cmig_studio.core.paths import settings_path
from cmig_studio.core.settings import Settings, save_settings
from tests.support.commands import cmig

ROOT = Path(__file__).parent.parent
UPDATE = "Run `.venv/bin/python packaging/catalogues.py`, and translate what it lists."
tool = SimpleNamespace(**runpy.run_path(str(ROOT / "packaging" / "catalogues.py")))
each_language = pytest.mark.parametrize("code", tool.TRANSLATED)


def texts(catalogue):
    return {tool.forms(message.id) for message in catalogue if message.id}


def placeholders(text):
    return {
        (name, form, conversion) for _, name, form, conversion in Formatter().parse(text) if name is not None
    }


@pytest.fixture(scope="module")
def source_texts():
    return texts(tool.template())


@each_language
def test_the_catalogue_is_up_to_date_and_whole(code, source_texts):
    catalogue = tool.read(code)
    assert texts(catalogue) ^ source_texts == set(), UPDATE
    assert [message.id for message in tool.untranslated(catalogue)] == [], UPDATE
    assert "model-translated" in catalogue.last_translator


@each_language
def test_a_translation_keeps_the_placeholders_and_the_commands(code):
    def fixed(text):
        return placeholders(text) | set(
            re.findall(r"`[^`]+`|(?<![\w-])--[a-z][a-z-]+|\*\.[a-z]+", text, re.ASCII)
        )

    changed = []
    for message in filter(lambda message: message.id, tool.read(code)):
        english, translated = tool.forms(message.id), tool.forms(message.string)
        # A language with no plural has one form, which stands for any number.
        for original, translation in zip(english[-len(translated) :], translated, strict=True):
            if translation and fixed(original) != fixed(translation):
                changed.append(translation)
    assert changed == [], f"Correct these in translations/{code}.po."


def test_tr_is_given_only_text_that_can_be_extracted():
    computed = [
        f"{file.name}:{call.lineno}"
        for file in tool.SOURCE.rglob("*.py")
        for call in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(call, ast.Call)
        and getattr(call.func, "id", "") in ("tr", "trn")
        and not isinstance(call.args[0], ast.Constant)
        and ast.unparse(call) != "tr(style.name)"
    ]
    assert computed == []


@pytest.fixture
def choose(monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")

    def language(**environment):
        for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG", i18n.LANGUAGE_VARIABLE):
            monkeypatch.setenv(name, environment.get(name, ""))
        return i18n.language.__wrapped__()

    return language


@pytest.mark.parametrize(
    ("environment", "code"),
    [
        ({}, "en"),
        ({"LANG": "C.UTF-8"}, "en"),
        ({"LANG": "it_CH.UTF-8"}, "it"),
        ({"LANG": "es_MX.UTF-8", "LC_ALL": "de_DE@euro"}, "en"),
        ({"LANG": "ca_ES.UTF-8", "LANGUAGE": "ca:es:en"}, "es"),
        ({"LANG": "zh_SG.UTF-8"}, "zh_CN"),
        ({"LANG": "zh_TW.UTF-8"}, "en"),
        ({"LANG": "it_IT.UTF-8", "CMIG_STUDIO_LANGUAGE": "es"}, "es"),
    ],
)
def test_the_language_follows_the_system(choose, environment, code):
    assert choose(**environment) == code


def test_a_mac_keeps_its_languages_in_its_preferences(choose, monkeypatch, tmp_path):
    import plistlib

    file = tmp_path / "Library" / "Preferences" / ".GlobalPreferences.plist"
    file.parent.mkdir(parents=True)
    file.write_bytes(plistlib.dumps({"AppleLanguages": ["fr-FR", "zh-Hans-HK", "en-GB"]}))
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setattr(sys, "platform", "darwin")
    assert choose() == "zh_CN"


def test_the_setting_comes_before_the_system_unless_it_is_unusable(choose):
    save_settings(Settings(language="en"))
    assert choose(LANG="it_IT") == "en"
    for unusable in (b'{"language": "system"}', b'{"language": "../x"}', b'{"language": 3}', b"[]", b"\xff{"):
        settings_path().write_bytes(unusable)
        assert choose(LANG="it_IT") == "it"


def test_the_command_line_speaks_the_language_and_keeps_its_json_keys():
    done = cmig("analyze", " ", "--json", env=os.environ | {i18n.LANGUAGE_VARIABLE: "it"})
    english = json.loads(cmig("analyze", " ", "--json").stdout)["error"]
    assert json.loads(done.stdout)["error"] == tool.read("it")[english].string != english


@pytest.mark.parametrize(
    ("code", "words"),
    [("it", "parola parole"), ("es", "palabra palabras"), ("zh_CN", "个词 个词"), ("en", "word words")],
)
def test_plurals_and_that_english_loads_no_catalogue(code, words):
    script = (
        "import sys; from cmig_studio.core.i18n import trn;"
        "forms = [trn('{count} word', '{count} words', n).split()[-1] for n in (1, 2)];"
        "print(*forms, 'babel' in sys.modules)"
    )
    environment = os.environ | {i18n.LANGUAGE_VARIABLE: code, "PYTHONUTF8": "1"}
    said = subprocess.check_output([sys.executable, "-c", script], env=environment, encoding="utf-8")
    assert said.strip() == f"{words} {code != 'en'}"
