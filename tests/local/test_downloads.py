import threading
from collections import namedtuple

import numpy as np
import pytest
from huggingface_hub import constants, try_to_load_from_cache
from safetensors.numpy import save

from cmig_studio.core.errors import BadInput, Cancelled, ModelUnavailable
from cmig_studio.core.settings import Settings
from cmig_studio.core.task import Task
from cmig_studio.local import downloads
from cmig_studio.local.catalogue import installed, model_info
from cmig_studio.local.downloads import download, remove
from tests.local.hub import Hub

WEIGHTS = save({"weight": np.arange(1_000_000, dtype=np.float32)})
SETTINGS = Settings(models={"sentence": "acme/words"})


@pytest.fixture
def hub(hub_cache, monkeypatch):
    server = Hub()
    monkeypatch.setattr(constants, "ENDPOINT", server.url)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    server.repos["acme/words"] = {
        "model.safetensors": WEIGHTS,
        "config.json": b"{}",
        "tokenizer.json": b"[]",
        "pytorch_model.bin": b"a second copy",
        "onnx/model.onnx": b"another runtime",
        "modeling_custom.py": b"code",
        "../outside.json": b"1",
    }
    yield server
    server.close()


def state():
    return model_info("sentence", SETTINGS).state


def stop_part_way(hub):
    hub.fault, hub.fault_after = "stall", 2_500_000
    task = Task(lambda fraction, _: (fraction or 0) > 0.5 and threading.Timer(0.05, task.cancel).start())
    with pytest.raises(Cancelled):
        download("sentence", SETTINGS, task)
    hub.fault = None


def test_only_the_needed_files_reach_the_standard_cache(hub, hub_cache):
    assert state() == "missing"
    fractions = []
    download("sentence", SETTINGS, Task(lambda fraction, _: fractions.append(fraction)))
    assert state() == "ready"
    assert [name for name, _ in hub.fetched] == ["config.json", "tokenizer.json", "model.safetensors"]
    path = installed("sentence", SETTINGS).folder / "model.safetensors"
    assert path.read_bytes() == WEIGHTS
    assert try_to_load_from_cache("acme/words", "model.safetensors", hub_cache) == str(path)
    assert fractions[1:] == sorted(fractions[1:]) and fractions[-1] == 1 and len(fractions) > 5


def test_a_ready_model_needs_no_network(hub):
    download("sentence", SETTINGS, Task())
    before = hub.requests
    download("sentence", Settings(models=SETTINGS.models, local_only=True), Task())
    assert hub.requests == before


def test_a_cancelled_download_is_no_model_and_resumes(hub):
    stop_part_way(hub)
    assert state() == "partial"
    with pytest.raises(ModelUnavailable, match="not downloaded"):
        installed("sentence", SETTINGS)
    hub.fetched.clear()
    download("sentence", SETTINGS, Task())
    ((name, start),) = hub.fetched
    assert name == "model.safetensors" and start > len(WEIGHTS) // 2
    assert state() == "ready"


def test_a_server_without_ranges_starts_the_file_again(hub):
    stop_part_way(hub)
    hub.fault = "no ranges"
    download("sentence", SETTINGS, Task())
    assert (installed("sentence", SETTINGS).folder / "model.safetensors").read_bytes() == WEIGHTS


def test_a_connection_that_keeps_breaking_gets_there(hub):
    hub.fault, hub.fault_after = "cut", 1_200_000
    download("sentence", SETTINGS, Task())
    assert state() == "ready"


@pytest.mark.parametrize(("fault", "says"), [("cut", "connection"), ("corrupt", "damaged")])
def test_a_failed_download_says_why_and_can_be_retried(hub, fault, says):
    hub.fault = fault
    with pytest.raises(ModelUnavailable, match=says):
        download("sentence", SETTINGS, Task())
    assert state() != "ready"
    hub.fault = None
    download("sentence", SETTINGS, Task())
    assert state() == "ready"


@pytest.mark.parametrize(
    ("status", "says"), [(401, "refused"), (403, "refused"), (404, "refused"), (503, "retry")]
)
def test_a_refusal_is_plain(hub, status, says):
    hub.repos["acme/words"] = status
    with pytest.raises(ModelUnavailable, match=says):
        download("sentence", SETTINGS, Task())
    assert state() == "missing"


def test_a_silent_hub_times_out_and_hears_cancel(hub, monkeypatch):
    hub.fault = "silent"
    task = Task()
    threading.Timer(0.1, task.cancel).start()
    with pytest.raises(Cancelled):
        download("sentence", SETTINGS, task)
    monkeypatch.setattr(downloads, "LISTING_SECONDS", 0.1)
    with pytest.raises(ModelUnavailable, match="connection"):
        download("sentence", SETTINGS, Task())


def test_the_wrong_kind_of_model_is_refused_before_any_bytes(hub):
    with pytest.raises(ModelUnavailable, match="not a model of this kind"):
        download("clip", Settings(models={"clip": "acme/words"}), Task())
    assert not hub.fetched


def test_a_full_disk_is_noticed_first(hub, monkeypatch):
    monkeypatch.setattr(downloads.shutil, "disk_usage", lambda _: namedtuple("Usage", "free")(1000))
    with pytest.raises(ModelUnavailable, match="disk is full"):
        download("sentence", SETTINGS, Task())
    assert not hub.fetched


def test_nothing_leaves_this_computer(hub):
    with pytest.raises(ModelUnavailable, match="Nothing leaves"):
        download("sentence", Settings(models=SETTINGS.models, local_only=True), Task())
    assert hub.requests == 0


def test_two_downloads_of_one_model_fetch_it_once(hub):
    threads = [threading.Thread(target=download, args=("sentence", SETTINGS, Task())) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert state() == "ready" and len(hub.fetched) == 3


@pytest.mark.parametrize("whole", [True, False])
def test_remove_frees_the_disk(hub, hub_cache, whole):
    download("sentence", SETTINGS, Task()) if whole else stop_part_way(hub)
    remove("sentence", SETTINGS)
    assert state() == "missing" and not list(hub_cache.glob("models--*"))
    remove("sentence", SETTINGS)


def test_remove_leaves_a_chosen_folder(tmp_path):
    (tmp_path / "config.json").write_text("{}")
    with pytest.raises(BadInput):
        remove("sentence", Settings(models={"sentence": str(tmp_path)}))
    assert (tmp_path / "config.json").exists()
