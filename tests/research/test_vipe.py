import json

import pytest

from cmig_studio import Studio
from cmig_studio.core.settings import Settings
from cmig_studio.core.task import Task
from cmig_studio.local.downloads import download
from cmig_studio.local.models import shutdown
from cmig_studio.research.experiment import Experiment
from cmig_studio.research.plan import Arm, Plan
from cmig_studio.studio.lists import Entry
from tests.local.hub import Hub

END = "<|endoftext|>"


@pytest.fixture
def gpt2(tmp_path):
    """The real class with small random weights, and its vocabulary apart, as ViPE's authors load it."""
    import torch
    from tokenizers.pre_tokenizers import ByteLevel
    from transformers import GPT2Config, GPT2LMHeadModel

    vocabulary = {token: index for index, token in enumerate([*sorted(ByteLevel.alphabet()), END])}
    torch.manual_seed(0)
    size = {"vocab_size": len(vocabulary), "n_embd": 32, "n_layer": 2, "n_head": 2, "n_positions": 128}
    ends = {"bos_token_id": vocabulary[END], "eos_token_id": vocabulary[END]}
    model = GPT2LMHeadModel(GPT2Config(**size, **ends, initializer_range=0.3)).eval()
    model.save_pretrained(tmp_path / "weights")
    return model, {
        "fittar/ViPE-M-CTX7": {file.name: file.read_bytes() for file in (tmp_path / "weights").iterdir()},
        "openai-community/gpt2-medium": {
            "vocab.json": json.dumps(vocabulary).encode(),
            "merges.txt": b"#version: 0.2\n",
            "model.safetensors": b"not wanted",
        },
    }


@pytest.fixture
def hub(gpt2, tmp_path, monkeypatch):
    from huggingface_hub import constants

    server = Hub()
    server.repos = gpt2[1]
    changes = {"ENDPOINT": server.url, "HF_HUB_CACHE": str(tmp_path / "hub"), "HF_HUB_OFFLINE": False}
    for name, value in {**changes, "HF_HUB_DISABLE_IMPLICIT_TOKEN": True}.items():
        monkeypatch.setattr(constants, name, value)
    yield server
    server.close()
    shutdown()


def test_vipe_is_fetched_with_gpt2s_vocabulary_and_sampled_as_its_authors_do(gpt2, hub, tmp_path):
    import torch
    from transformers import GPT2Tokenizer

    from cmig_studio.local.catalogue import installed
    from cmig_studio.reasoning.llm.instructions import one_line

    texts = ("Time is money", "Time is money " + "and more " * 9)
    plan = Plan(entries=tuple(map(Entry, texts)), methods=("vipe",), seed=7)
    with Studio(tmp_path / "project", Settings(device="cpu")) as studio:
        experiment = Experiment(studio, plan)
        assert "will be downloaded" in experiment.cost().lines[0] and not hub.requests
        [problem] = experiment.run(Task())
        assert "longer than" in problem and not studio.pictures()
    download("vipe", Settings(), Task())
    assert [name for name, _ in hub.fetched].count("model.safetensors") == 1

    tokenizer = GPT2Tokenizer.from_pretrained(installed("vipe", Settings()).folder)
    given = tokenizer(END + texts[0] + END, return_tensors="pt")
    torch.manual_seed(7)
    tokens = gpt2[0].generate(**given, max_new_tokens=50, do_sample=True, top_k=100, epsilon_cutoff=5e-5)
    expected = tokenizer.decode(tokens[0, given["input_ids"].shape[1] :], skip_special_tokens=True)
    assert experiment.notebooks[0].trial(Arm("vipe", "")).prompt == one_line(expected) != ""
