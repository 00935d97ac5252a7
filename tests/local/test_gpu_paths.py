"""Half precision and offloading: on a CUDA card where there is one, and else acted out on the CPU."""

import io

import numpy as np
import pytest
import torch
from PIL import Image

from cmig_studio.core.settings import Settings
from cmig_studio.core.task import Task
from cmig_studio.local import jobs
from cmig_studio.local.catalogue import installed
from cmig_studio.local.worker import captioner, clip, devices, entailment, painter
from tests.support import tiny_models

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")


@pytest.fixture(autouse=True)
def no_gradients():
    with torch.no_grad():
        yield


@pytest.fixture
def picture(tmp_path):
    Image.radial_gradient("L").save(tmp_path / "picture.png")
    return tmp_path / "picture.png"


@pytest.fixture
def exact_and_halved(monkeypatch):
    def run(module, engine, role, folder, job, *arguments):
        model = installed(role, Settings(models={role: str(folder)}))
        exact = engine(folder, devices.CPU).run(job(model, "", *arguments), Task())
        monkeypatch.setattr(module, "half", lambda _: torch.float16)
        return exact, engine(folder, DEVICE).run(job(model, "", *arguments), Task())

    return run


@pytest.mark.parametrize("job", [jobs.EmbedPictures, jobs.EmbedClipTexts])
def test_clip_drifts_little(tiny, exact_and_halved, picture, job):
    items = [picture if job is jobs.EmbedPictures else "a crowd"]
    rows = exact_and_halved(clip, clip.Clip, "clip", tiny(tiny_models.clip), job, items)
    exact, halved = (np.frombuffer(row, np.float32) for (row,) in rows)
    assert 0 < np.linalg.norm(exact - halved) < 0.01


@pytest.mark.parametrize("build", [tiny_models.captioner, tiny_models.blip2_captioner])
def test_captions_begin_alike(tiny, exact_and_halved, picture, build):
    (exact,), (halved,) = exact_and_halved(
        captioner, captioner.Captioner, "captioner", tiny(build), jobs.Describe, [picture]
    )
    assert halved and halved[:3] == exact[:3]


def test_entailment_drifts_little(tiny, exact_and_halved):
    exact, halved = exact_and_halved(
        entailment,
        entailment.Entailment,
        "nli",
        tiny(tiny_models.nli_model),
        jobs.Entail,
        "river",
        ["a", "a man"],
    )
    assert halved == pytest.approx(exact, abs=0.02)


def test_offloading_follows_the_memory_and_draws_the_same(tiny, monkeypatch):
    folder = tiny(tiny_models.image_model)
    model = installed("image", Settings(models={"image": str(folder)}))
    sampling = {"steps": 2, "guidance": 1.0, "side": 96}
    job = jobs.Draw(model, "", prompt="A crowd", avoid="", aspect="1:1", seed=1, reference=None, **sampling)
    if DEVICE == devices.CPU:
        monkeypatch.setattr(painter, "CPU", None)
        # diffusers names the stand-in "cpu:0", which torch takes for another device than "cpu".
        monkeypatch.setattr(
            "accelerate.utils.modeling.normalize_device", lambda name: str(name).split(":")[0]
        )
    monkeypatch.setattr(painter, "_precision", lambda *_: torch.float32)
    sizes = [file.stat().st_size for file in folder.glob("*/*.safetensors")]
    pictures = set()
    for level, room in enumerate((sum(sizes), max(sizes), 0)):
        monkeypatch.setattr(devices, "free_bytes", lambda _, room=room: painter.WORKING_BYTES + room)
        engine = painter.Painter(folder, DEVICE)
        pictures.add(engine.run(job, Task()))
        assert engine.thrift == level
    # As after running out of memory twice.
    engine = painter.Painter(folder, DEVICE)
    monkeypatch.setattr(devices, "free_bytes", lambda _: 2**40)
    for engine.thrift in range(3):
        pictures.add(engine.run(job, Task()))
    pixels = np.array([Image.open(io.BytesIO(picture)) for picture in pictures])
    assert np.ptp(pixels, axis=0).max() <= 2 < pixels.std()
