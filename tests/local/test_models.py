import json
import shutil

import numpy as np
import pytest

from cmig_studio.core.errors import Cancelled, ModelUnavailable
from cmig_studio.core.settings import Settings
from cmig_studio.core.task import Task
from cmig_studio.local import models, results
from cmig_studio.local.models import LocalModels
from tests.support import tiny_models


def client(**folders):
    return LocalModels(Settings(models={role: str(folder) for role, folder in folders.items()}))


def test_real_sentence_embeddings_follow_meaning():
    real = LocalModels(tiny_models.downloaded("sentence", "sentence-transformers/all-MiniLM-L6-v2"))
    texts = ["A dense crowd moves down the street.", "Many people walk along a road.", "Tax law changed."]
    rows = real.embed_texts("sentence", texts, Task())
    assert rows.shape == (3, 384) and np.linalg.norm(rows, axis=1) == pytest.approx(1, abs=1e-5)
    assert rows[0] @ rows[1] > rows[0] @ rows[2] + 0.3


def test_each_text_is_encoded_once_for_each_model(tiny, monkeypatch):
    sent, run = [], models.process.run
    monkeypatch.setattr(models.process, "run", lambda job, *rest: sent.append(job.texts) or run(job, *rest))
    folder = tiny(tiny_models.sentence_model)
    first = client(families=folder).embed_texts("families", ["a long river", "time", "a long river"], Task())
    again = client(families=folder).embed_texts("families", ["money", "time", "a long river"], Task())
    other = client(families=tiny(tiny_models.sentence_model, seed=1)).embed_texts(
        "families", ["time"], Task()
    )
    assert sent == [["a long river", "time"], ["money"], ["time"]]
    assert (again[1:] == first[1:]).all() and not np.allclose(other[0], first[1])


def test_new_weights_in_the_same_folder_are_loaded(tmp_path):
    rows = [
        client(sentence=tiny_models.sentence_model(tmp_path, seed)).embed_texts("sentence", ["time"], Task())
        for seed in (0, 1)
    ]
    assert not np.allclose(*rows)


@pytest.mark.parametrize("role", ["sentence", "clip"])
def test_odd_text_is_embedded(tiny, role):
    local = LocalModels(Settings(models=tiny(tiny_models.scoring_models)))
    rows = local.embed_texts(role, ["", "\0", "时间就是金钱", "half \ud83d pair", "river " * 5000], Task())
    assert np.isfinite(rows).all() and len(rows) == 5
    assert len(local.embed_texts(role, [], Task())) == 0


def test_entailment_matches_the_zero_shot_pipeline(tiny):
    from transformers import pipeline

    folder, labels = tiny(tiny_models.nli_model), ["water", "time is money", "a dark city street"] * 7
    classify = pipeline("zero-shot-classification", str(folder), device="cpu")
    reference = classify("a river", labels[:3], hypothesis_template="{}", multi_label=True)
    expected = dict(zip(reference["labels"], reference["scores"], strict=True))
    found = client(nli=folder).entail("a river", labels, Task())
    assert found == pytest.approx([expected[label] for label in labels], abs=0.01)


def test_cancel_keeps_the_process(tiny):
    local = client(nli=tiny(tiny_models.nli_model))
    local.entail("a river", ["water"], Task())
    pid = models.process.pid
    task = Task(lambda fraction, _: fraction and task.cancel())
    with pytest.raises(Cancelled):
        local.entail("a river", ["water"] * 100_000, task)
    assert len(local.entail("a river", ["water"], Task())) == 1 and models.process.pid == pid


def test_a_model_that_wants_its_own_code_run_is_refused(tiny, tmp_path):
    folder = shutil.copytree(tiny(tiny_models.nli_model), tmp_path / "model")
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    classes = {"AutoConfig": "own.Config", "AutoModel": "own.Model"}
    (folder / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": classes}))
    local = client(nli=folder, sentence=folder)
    for call in (
        lambda: local.entail("a", ["b"], Task()),
        lambda: local.embed_texts("sentence", ["a"], Task()),
    ):
        with pytest.raises(ModelUnavailable, match="can't be loaded") as raised:
            call()
        assert str(tmp_path) not in str(raised.value)
    assert not (tmp_path / "ran").exists()


def test_a_damaged_or_unwritable_cache_only_forgets(home):
    results.remember("kind", {"a": b"1"})
    assert results.recall("kind", ["a", "b"]) == {"a": b"1"} and results.recall("other", ["a"]) == {}
    (home / "cache" / "model-results.sqlite").write_bytes(b"garbage" * 999)
    assert results.recall("kind", ["a"]) == {}
    results.remember("kind", {"a": b"2"})
    assert results.recall("kind", ["a"]) == {"a": b"2"}
    shutil.rmtree(home / "cache")
    (home / "cache").touch()
    results.remember("kind", {"a": b"3"})
    assert results.recall("kind", ["a"]) == {}


def test_the_cache_drops_its_oldest(monkeypatch):
    monkeypatch.setattr(results, "MAX_RESULTS", 600)
    digests = [str(number) for number in range(1000)]
    results.remember("kind", dict.fromkeys(digests, b"x"))
    assert results.recall("kind", digests).keys() == set(digests[400:])
