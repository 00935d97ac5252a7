import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["CMIG_STUDIO_LANGUAGE"] = "en"
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"

# A run in the background ignores Ctrl+C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test sees the user's settings, keys or projects."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("CMIG_STUDIO_HOME", str(folder))
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.fixture
def no_models(tmp_path_factory, monkeypatch):
    """An empty model cache, and a hub that can't be reached."""
    from huggingface_hub import constants

    folder = str(tmp_path_factory.mktemp("hub"))
    for name, value in (("HF_HUB_CACHE", folder), ("HF_HUB_OFFLINE", True)):
        monkeypatch.setattr(constants, name, value)
        monkeypatch.setenv(name, str(value))


@pytest.fixture(scope="session")
def evaluation_data():
    """The folder of public evaluation data, which is not part of the project."""
    folder = Path(os.environ.get("CMIG_STUDIO_DATA", ""))
    if not (folder / "metcl").is_dir():
        pytest.skip("set CMIG_STUDIO_DATA to the folder of evaluation data")
    return folder
