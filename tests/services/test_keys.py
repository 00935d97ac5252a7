import base64
import json
from urllib.parse import quote

import keyring
import pytest
from hypothesis import given
from hypothesis import strategies as st
from keyring.backend import KeyringBackend
from keyring.backends import null

from cmig_studio.core.errors import BadInput
from cmig_studio.services import keys

KEY = 'sk-a1B2/c3D4"e5F6g7H8i9J0k1L2'
# Only looked up; nothing here opens a connection.
URL = "http://127.0.0.1:9001/v1"


class Vault(KeyringBackend):
    priority = 0

    def __init__(self):
        super().__init__()
        self.saved = {}

    def get_password(self, service, username):
        return self.saved.get((service, username))

    def set_password(self, service, username, password):
        self.saved[service, username] = password

    def delete_password(self, service, username):
        del self.saved[service, username]


@pytest.fixture(autouse=True)
def restart(monkeypatch):
    """Forgets what the process holds, as quitting does."""

    def restart():
        monkeypatch.setattr(keys, "_held", {})
        monkeypatch.setattr(keys, "_seen", set())

    for variable in keys.KEY_VARIABLES.values():
        monkeypatch.delenv(variable, raising=False)
    before = keyring.get_keyring()
    restart()
    yield restart
    keyring.set_keyring(before)


def test_a_key_outlives_a_restart_until_it_is_forgotten(restart):
    keyring.set_keyring(Vault())
    assert keys.save_key("flux", URL, f" {KEY}\n") == "keyring"
    restart()
    assert (keys.find_key("flux", URL), keys.key_place("flux", URL)) == (KEY, "keyring")
    assert keys.redact(KEY) == "[key]"
    keys.forget_key("flux", URL)
    restart()
    assert (keys.find_key("flux", URL), keys.key_place("flux", URL)) == ("", "nowhere")


@pytest.mark.parametrize("forgetful", [False, True])
def test_without_a_keyring_it_is_held_in_memory_and_says_so(restart, home, forgetful):
    if forgetful:
        keyring.set_keyring(null.Keyring())
    place = keys.save_key("flux", URL, KEY)
    assert "only until you quit" in keys.describe_place("flux", place)
    assert keys.find_key("flux", URL) == KEY
    restart()
    assert keys.find_key("flux", URL) == ""
    assert not list(home.rglob("*"))


def test_a_key_belongs_to_one_name_at_one_origin():
    keys.save_key("mine", "https://chat.example.invalid/v1", KEY)
    assert keys.find_key("mine", "HTTPS://Chat.example.invalid:443/other/") == KEY
    assert keys.find_key("yours", "https://chat.example.invalid/v1") == ""
    for url in (
        "http://chat.example.invalid",
        "https://chat.example.invalid:8443",
        "https://example.invalid",
        "",
    ):
        assert keys.find_key("mine", url) == ""


def test_the_environments_keys_go_only_where_they_are_meant_to(monkeypatch):
    official = {"openai": keys.OPENAI_URL, "gemini": keys.GEMINI_URL, "flux": keys.FLUX_URL}
    for name, variable in keys.KEY_VARIABLES.items():
        monkeypatch.setenv(variable, f"{name}-secret")

    def found():
        pairs = [(name, url) for name in (*official, "ollama") for url in (*official.values(), URL)]
        return {(name, url): key for name, url in pairs if (key := keys.find_key(name, url))}

    assert found() == {(name, url): f"{name}-secret" for name, url in official.items()}
    monkeypatch.setenv("OPENAI_BASE_URL", URL)
    assert found() == {(name, url): f"{name}-secret" for name, url in (official | {"openai": URL}).items()}
    assert (keys.openai_url(), keys.openai_url(keys.OPENAI_URL)) == (URL, keys.OPENAI_URL)
    assert keys.redact("bad flux-secret") == "bad [key]"


@pytest.mark.parametrize("key", ["", "sk-one\nsk-two", "“sk-quoted”", "x" * 5000])
def test_what_cannot_be_a_key_is_refused_without_repeating_it(key):
    with pytest.raises(BadInput, match="not a key"):
        keys.save_key("flux", URL, key)


@pytest.mark.parametrize(
    "echo",
    [
        KEY,
        quote(KEY, safe=""),
        json.dumps(KEY)[1:-1],
        base64.b64encode(KEY.encode()).decode(),
        KEY[-14:],
        "sk-a1***k1L2",
    ],
)
def test_every_echo_of_a_key_is_removed(echo):
    keys.save_key("flux", URL, KEY)
    assert keys.redact(f"Bad key: {echo}.") == "Bad key: [key]."


@given(st.text(), st.text())
def test_no_surrounding_text_hides_a_key(before, after):
    keys.save_key("flux", URL, KEY)
    assert KEY not in keys.redact(before + KEY + after + KEY)


def test_other_words_are_left_alone():
    keys.save_key("ollama", URL, "none")
    assert keys.redact("none of the configurations ***work***") == "none of the configurations ***work***"
