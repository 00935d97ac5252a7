"""Keys, each bound to its service's name and origin, so that a changed address never gets an old key.

The keyring can block: call `find_key`, `key_place`, `save_key` and `forget_key` off the window's thread.
"""

import base64
import json
import os
import re
import threading
from contextlib import suppress
from typing import Literal
from urllib.parse import quote

from cmig_studio.core.errors import BadInput
from cmig_studio.core.i18n import tr
from cmig_studio.core.paths import APP_NAME
from cmig_studio.services.endpoint import origin

KeyPlace = Literal["environment", "keyring", "memory", "nowhere"]

OPENAI_URL = "https://api.openai.com/v1"
GEMINI_URL = "https://generativelanguage.googleapis.com"
FLUX_URL = "https://api.bfl.ai"
KEY_VARIABLES = {"openai": "OPENAI_API_KEY", "gemini": "GEMINI_API_KEY", "flux": "BFL_API_KEY"}
MAX_KEY_LENGTH = 2000

_HIDDEN = "[key]"
# Anything shorter is a placeholder for a local server, and an everyday word.
_SHORTEST_SECRET = 6
_PIECE_OF_KEY = re.compile(r"[\w-]{12,}")
_MASKED_KEY = re.compile(r"(?<![\w-])[\w-]{4,40}\*{3,}[\w-]{2,40}")

# One at a time, so that nine pictures ask for the keyring's password once.
_lock = threading.Lock()
_held: dict[str, tuple[str, KeyPlace]] = {}
_seen: set[str] = set()


def openai_url(chosen: str = "") -> str:
    """The address from Settings, or else the environment's, or else the official one."""
    return chosen.strip() or os.environ.get("OPENAI_BASE_URL", "").strip() or OPENAI_URL


def environment_applies(name: str, url: str) -> bool:
    """Whether this is the service, at the address, that the environment's variables are meant for."""
    meant = {"openai": openai_url(), "gemini": GEMINI_URL, "flux": FLUX_URL}.get(name, "")
    return bool(origin(url)) and origin(url) == origin(meant)


def find_key(name: str, url: str) -> str:
    """The key, or an empty string. The environment's comes before a saved one."""
    return _look_up(name, url)[0]


def key_place(name: str, url: str) -> KeyPlace:
    return _look_up(name, url)[1]


def describe_place(name: str, place: KeyPlace) -> str:
    return {
        "environment": tr("The key comes from {variable}.").format(variable=KEY_VARIABLES.get(name)),
        "keyring": tr("The key is in the system keyring."),
        "memory": tr("This computer has no keyring, so the key is kept only until you quit."),
        "nowhere": tr("There is no key for this address."),
    }[place]


def save_key(name: str, url: str, key: str) -> KeyPlace:
    """Says where it went: the keyring, or memory where there is none."""
    import keyring

    key, account = key.strip(), _account(name, url)
    if not origin(url):
        raise BadInput(tr("Write the address in full, with http:// or https://, before saving a key for it."))
    if not is_sendable(key):
        raise BadInput(tr("That is not a key. Copy it again, with nothing around it."))
    _seen.add(key)
    place: KeyPlace = "memory"
    with _lock:
        # Each system's keyring fails in a way of its own, and one kind forgets without a word.
        with suppress(Exception):
            keyring.set_password(APP_NAME, account, key)
            place = "keyring" if keyring.get_password(APP_NAME, account) == key else place
        _held[account] = key, place
    return place


def forget_key(name: str, url: str) -> None:
    import keyring

    with _lock, suppress(Exception):
        _held.pop(_account(name, url), None)
        keyring.delete_password(APP_NAME, _account(name, url))


def is_sendable(key: str) -> bool:
    return 0 < len(key) <= MAX_KEY_LENGTH and key.isascii() and key.isprintable()


def redact(text: str) -> str:
    """The text without any key that this process has seen: whole, encoded, cut short or half masked."""
    known = _seen | {os.environ.get(variable, "").strip() for variable in KEY_VARIABLES.values()}
    secrets = [key for key in known if len(key) >= _SHORTEST_SECRET and is_sendable(key)]
    for spelling in sorted({each for key in secrets for each in _spellings(key)}, key=len, reverse=True):
        text = text.replace(spelling, _HIDDEN)
    text = _PIECE_OF_KEY.sub(lambda run: _HIDDEN if any(run[0] in key for key in secrets) else run[0], text)
    return _MASKED_KEY.sub(_HIDDEN, text) if "***" in text else text


def _spellings(key: str) -> tuple[str, ...]:
    return key, quote(key, safe=""), json.dumps(key)[1:-1], base64.b64encode(key.encode()).decode()


def _account(name: str, url: str) -> str:
    return f"{name} at {origin(url)}"


def _look_up(name: str, url: str) -> tuple[str, KeyPlace]:
    if environment_applies(name, url) and (key := os.environ.get(KEY_VARIABLES[name], "").strip()):
        return key, "environment"
    import keyring

    account = _account(name, url)
    with _lock:
        with suppress(Exception):
            if account not in _held and (saved := keyring.get_password(APP_NAME, account)):
                _seen.add(saved)
                _held[account] = saved, "keyring"
        return _held.get(account, ("", "nowhere"))
