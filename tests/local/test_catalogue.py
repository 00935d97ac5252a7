import json
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import save

from cmig_studio.core.errors import ModelUnavailable
from cmig_studio.core.settings import Settings
from cmig_studio.local import catalogue
from cmig_studio.local.catalogue import ROLES, all_models, installed, model_info
from cmig_studio.local.layout import files_needed

WEIGHTS = save({"weight": np.ones(100, np.float32)})
WHOLE = {"config.json": b"{}", "tokenizer.json": b"{}", "model.safetensors": WEIGHTS}


def write(folder, files):
    for name, data in files.items():
        if data is not None:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
    return str(folder)


def test_every_role_has_a_described_default(hub_cache):
    models = all_models(Settings(device="cpu"))
    assert [model.role for model in models] == list(ROLES)
    assert all(
        each.purpose and each.licence and each.size_bytes and each.state == "missing" for each in models
    )


@pytest.mark.parametrize(
    ("gigabytes", "captioner", "text"),
    [(0, "base", "2B"), (8, "base", "2B"), (16, "opt-2.7b", "4B"), (24, "opt-2.7b", "9B")],
)
def test_defaults_follow_the_hardware(hub_cache, monkeypatch, gigabytes, captioner, text):
    monkeypatch.setattr(catalogue, "gpu_bytes", lambda _: gigabytes * 2**30)
    assert model_info("captioner", Settings()).id.endswith(captioner)
    assert model_info("text", Settings()).id.endswith(text)


def test_a_known_model_that_is_here_beats_a_download(hub_cache):
    folder = catalogue.hub_folder("HuggingFaceTB/SmolLM2-1.7B-Instruct")
    write(folder, {"refs/main": b"abc"} | {f"snapshots/abc/{name}": data for name, data in WHOLE.items()})
    info = model_info("text", Settings())
    assert (info.id, info.state) == ("HuggingFaceTB/SmolLM2-1.7B-Instruct", "ready")


@pytest.mark.parametrize(
    "damage",
    [
        {"model.safetensors": None},
        {"model.safetensors": WEIGHTS[:-1]},
        {"model.safetensors": b""},
        {"model.safetensors": b"version https://git-lfs.github.com/spec/v1"},
        {"model.safetensors": None, "model-00001-of-00002.safetensors": WEIGHTS},
        {"tokenizer.json": None},
        {"config.json": None},
    ],
)
def test_an_incomplete_folder_is_no_model(tmp_path, damage):
    assert model_info("text", Settings(models={"text": write(tmp_path / "whole", WHOLE)})).state == "ready"
    settings = Settings(models={"text": write(tmp_path / "damaged", WHOLE | damage)})
    with pytest.raises(ModelUnavailable, match="no complete model") as raised:
        installed("text", settings)
    assert str(tmp_path) not in str(raised.value)


def test_a_pipeline_needs_every_part(tmp_path):
    index = {
        "_class_name": "P",
        "vae": ["diffusers", "V"],
        "scheduler": ["diffusers", "S"],
        "extra": [None, None],
    }
    files = {"model_index.json": json.dumps(index).encode(), "vae/config.json": b"{}"}
    settings = Settings(models={"image": write(tmp_path, files)})
    for name in ("scheduler/scheduler_config.json", "vae/diffusion_pytorch_model.safetensors"):
        assert model_info("image", settings).state == "missing"
        write(tmp_path, {name: WEIGHTS})
    assert model_info("image", settings).state == "ready"


def test_a_folder_is_credited_without_its_path_and_apart_from_its_namesake(tmp_path):
    names = {installed("nli", Settings(models={"nli": write(tmp_path / a / "m", WHOLE)})).name for a in "ab"}
    assert len(names) == 2 and all(name.startswith("m (") for name in names)


def test_a_pipeline_is_fetched_without_its_copies():
    needed = ["model_index.json", "unet/config.json", "unet/diffusion_pytorch_model.safetensors"]
    copies = [
        "model.safetensors",
        "unet/diffusion_pytorch_model.fp16.safetensors",
        "unet/model.onnx",
        "run.py",
    ]
    assert files_needed("image", copies + needed + ["unet/diffusion_pytorch_model.bin"]) == needed


@given(st.text(max_size=300))
def test_any_typed_id_has_a_state(typed):
    assert model_info("nli", Settings(models={"nli": f"x{typed}"})).state == "missing"


def test_the_clients_import_nothing_heavy():
    script = """
import sys, cmig_studio.scoring.scorer, cmig_studio.scoring.opinion, cmig_studio.local.chat
import cmig_studio.generators.local
from cmig_studio.core.settings import Settings
cmig_studio.local.catalogue.all_models(Settings())
print(*{"torch", "numpy", "PIL", "requests", "transformers"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""
