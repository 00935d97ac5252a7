"""Translates the text that people read. The language is settled at first use, for the life of the process."""

import gettext
import io
import json
import os
import re
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from cmig_studio.core.paths import settings_path, shipped

# Each under its own name. All but English have a catalogue in translations/.
LANGUAGES = {"en": "English", "es": "Español", "it": "Italiano", "zh_CN": "简体中文"}
LANGUAGE_VARIABLE = "CMIG_STUDIO_LANGUAGE"


def tr(message: str) -> str:
    return _catalogue().gettext(message)


def trn(one: str, many: str, n: int) -> str:
    """The form for `n` things. Both forms are format strings that the caller fills."""
    return _catalogue().ngettext(one, many, n)


@cache
def language() -> str:
    """The environment's choice, else the setting, else the system's."""
    wanted = [os.environ.get(LANGUAGE_VARIABLE, ""), _setting(), *_system_languages()]
    code = next(filter(None, map(_shipped_form, wanted)), "en")
    # Helper processes inherit it, and so keep in step when the setting changes.
    os.environ[LANGUAGE_VARIABLE] = code
    return code


def catalogue_path(code: str) -> Path:
    return shipped("translations") / f"{code}.po"


@cache
def _catalogue() -> gettext.NullTranslations:
    if language() == "en":
        return gettext.NullTranslations()
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = io.BytesIO()
    with catalogue_path(language()).open("rb") as file:
        write_mo(compiled, read_po(file))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


def _setting() -> str:
    """Not through `load_settings`, whose complaints are themselves translated."""
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
        return str(json.loads(settings_path().read_bytes())["language"])
    return ""


def _system_languages() -> list[str]:
    """Best first. Only Linux and terminals say it in the environment."""
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    names = [*os.environ.get("LANGUAGE", "").split(":"), locale]
    if sys.platform == "win32":
        import ctypes
        from locale import windows_locale

        names.append(windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), ""))
    elif sys.platform == "darwin":
        import plistlib

        preferences = Path.home() / "Library" / "Preferences" / ".GlobalPreferences.plist"
        with suppress(OSError, ValueError, KeyError):
            names += plistlib.loads(preferences.read_bytes())["AppleLanguages"]
    return names


def _shipped_form(name: str) -> str:
    """Such as "es" for "es_MX.UTF-8" or "es-419"; empty for a language that the studio does not speak."""
    base, *details = re.split(r"[-_.@]", name)
    if base == "zh" and ("Hans" in details or not {"Hant", "TW", "HK", "MO"} & set(details)):
        return "zh_CN"
    return base if base in LANGUAGES else ""
