import os

import numpy as np
import pytest
from safetensors.numpy import save

from cmig_studio.core.settings import Settings, load_settings, save_settings
from cmig_studio.local.catalogue import ROLES
from tests.local.hub import Hub
from tests.support.commands import cmig, records

FILES = {"model.safetensors": save({"weight": np.zeros(9)}), "config.json": b"{}", "tokenizer.json": b"{}"}


@pytest.fixture
def hub(no_models, monkeypatch):
    server = Hub()
    monkeypatch.setenv("HF_ENDPOINT", server.url)
    monkeypatch.setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
    monkeypatch.delenv("HF_HUB_OFFLINE")
    server.repos["acme/words"] = FILES
    yield server
    server.close()


def test_the_list_gives_each_models_purpose_size_licence_and_state(no_models):
    listed = records("models")
    assert listed == records("models", "list") and len(listed) == len(ROLES)
    assert all(each["purpose"] and each["size_bytes"] and each["licence"] for each in listed)
    assert "Not downloaded · 92 MB · Apache-2.0" in cmig("models").stdout


def test_a_model_is_chosen_downloaded_removed_and_reset(hub):
    assert records("models", "use", "sentence", "acme/words")[0]["state"] == "missing"
    refused, fetched = records("models", "download", "clip", "sentence", status=1)
    assert "refused" in refused["error"] and (fetched["id"], fetched["state"]) == ("acme/words", "ready")
    assert records("models", "remove", "sentence")[0]["state"] == "missing"
    assert records("models", "use", "sentence")[0]["id"].endswith("all-MiniLM-L6-v2")


def test_a_folder_is_stored_whole_and_never_deleted(no_models, tmp_path):
    for name, data in FILES.items():
        (tmp_path / name).write_bytes(data)
    assert records("models", "use", "text", os.path.relpath(tmp_path))[0]["state"] == "ready"
    assert load_settings().models == {"text": str(tmp_path)}
    assert cmig("models", "remove", "text").returncode == 1 and (tmp_path / "config.json").exists()


@pytest.mark.parametrize(
    "arguments", [("use", "text", "/no/such/folder"), ("device", "toaster"), ("download", "x")]
)
def test_bad_input_gets_one_line_and_changes_nothing(no_models, arguments):
    done = cmig("models", *arguments)
    assert (done.returncode, done.stderr.count("\n"), load_settings()) == (1, 1, Settings())


def test_the_device_is_saved_once_it_is_known_to_exist(no_models):
    assert records("models", "device", "cpu") == [{"choice": "cpu", "device": "cpu"}]
    assert cmig("models", "device", "cuda:99").returncode == 1 and load_settings().device == "cpu"


def test_naming_the_local_reasoner_fetches_its_model(hub):
    save_settings(Settings(models={"text": "acme/words"}))
    done = cmig("analyze", " ", "--reasoner", "local")
    assert "Downloading acme/words" in done.stderr and hub.fetched
    save_settings(Settings(device="cpu"))
    assert "4.5 GB" in records("analyze", "Hope is a kite", "--reasoner", "local", status=1)[0]["error"]
