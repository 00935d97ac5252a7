"""Running out of memory, acted out by engines that raise what torch raises."""

from pathlib import Path

import pytest
import torch

from cmig_studio.core.task import Task
from cmig_studio.local.catalogue import Installed
from cmig_studio.local.jobs import EmbedSentences, JobFailed
from cmig_studio.local.worker import devices, shelf
from cmig_studio.local.worker.engine import Engine

GIGABYTE = 2**30


@pytest.fixture
def card(monkeypatch):
    class Card(Engine):
        loaded, attempts = [], []
        loads_on = runs_on = ("cuda", "cpu")
        largest_batch = 16
        free = 8 * GIGABYTE

        def __init__(self, folder, device):
            super().__init__(folder, device)
            if device.type not in self.loads_on:
                raise torch.OutOfMemoryError
            self.loaded.append(folder.name)

        def run(self, job, task):
            size = len(next(self.batches(job.texts, 16, task)))
            self.attempts.append((self.device.type, size))
            if self.device.type not in self.runs_on or size > self.largest_batch:
                raise RuntimeError("MPS backend out of memory")
            return self.device.type

    monkeypatch.setattr(shelf, "engine_for", lambda _: Card)
    monkeypatch.setattr(devices, "choose", lambda _: torch.device("cuda"))
    monkeypatch.setattr(devices, "free_bytes", lambda _: Card.free)
    monkeypatch.setattr(devices, "release_memory", lambda: None)
    return Card


def run(models, name="a", size=GIGABYTE):
    return models.run(EmbedSentences(Installed(name, Path(name), size, ""), "auto", ["text"] * 16), Task())


def test_it_retries_smaller_and_remembers(card):
    card.largest_batch = 4
    models = shelf.Shelf()
    assert run(models) == run(models) == "cuda"
    assert card.attempts == [("cuda", 16), ("cuda", 4), ("cuda", 4)]


def test_then_on_the_cpu(card):
    card.runs_on = ("cpu",)
    assert run(shelf.Shelf()) == "cpu"
    assert card.attempts == [("cuda", 16), ("cuda", 4), ("cuda", 1), ("cpu", 16)]


def test_a_model_too_large_for_the_card_loads_on_the_cpu(card):
    card.loads_on = ("cpu",)
    assert run(shelf.Shelf()) == "cpu"


@pytest.mark.parametrize("stage", ["loads_on", "runs_on"])
def test_then_that_job_fails_and_the_next_runs(card, stage):
    models = shelf.Shelf()
    setattr(card, stage, ())
    with pytest.raises(JobFailed, match="memory"):
        run(models)
    setattr(card, stage, ("cuda",))
    assert run(models) == "cuda"


def test_others_are_unloaded_only_to_make_room(card):
    models = shelf.Shelf()
    for name in "abab":
        run(models, name)
    assert card.loaded == ["a", "b"]
    run(models, "c", size=8 * GIGABYTE)
    run(models, "a")
    assert card.loaded == ["a", "b", "c", "a"]


def test_large_models_take_turns(card):
    card.large = True
    models = shelf.Shelf()
    for name in "aba":
        run(models, name)
    assert card.loaded == ["a", "b", "a"]


def test_a_real_failure_to_allocate_is_recognised():
    with pytest.raises(RuntimeError) as raised:
        torch.empty(2**60, dtype=torch.int8)
    assert devices.is_out_of_memory(raised.value)
    assert not devices.is_out_of_memory(RuntimeError("shapes cannot be multiplied"))
