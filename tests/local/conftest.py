from functools import partial

import pytest
from huggingface_hub import constants

from tests.support import tiny_models


@pytest.fixture
def tiny(tmp_path_factory):
    return partial(tiny_models.shared, tmp_path_factory)


@pytest.fixture
def hub_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    return tmp_path / "hub"
