"""The steps on real models, which are too small to be right: these test that the schemas hold them."""

from cmig_studio.core.reasoning import Reasoning
from cmig_studio.core.settings import Service, Settings
from cmig_studio.core.task import Task
from cmig_studio.reasoning.registry import make_reasoner
from tests.support.ollama import TINY
from tests.support.ollama import ollama as ollama


def test_ollama_behind_openais_variable_needs_no_key_and_no_model(ollama, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", ollama.url)
    reasoner = make_reasoner("openai", Settings())
    assert reasoner.meaning(Reasoning("Hope is a kite"), Task())
    assert reasoner.label == "OpenAI-compatible"


def test_ollama_proposes_ideas(ollama):
    reasoner = make_reasoner("ollama", Settings(endpoints={"ollama": Service(ollama.url, TINY)}))
    found = reasoner.ideas("Middle managers are burning out", 2, Task())
    assert found and all(idea.text and idea.target and idea.source for idea in found)
