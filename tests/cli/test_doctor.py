import socket
from pathlib import Path

import pytest

from cmig_studio import Settings, Studio
from cmig_studio.core.errors import ModelUnavailable
from cmig_studio.core.paths import settings_path
from cmig_studio.core.settings import Service
from cmig_studio.local import hardware
from cmig_studio.services import keys
from cmig_studio.studio import doctor
from cmig_studio.studio.models import Models
from tests.support.chat_server import ChatServer
from tests.support.commands import records

KEY = "sk-doctor-0123456789abcdef"


@pytest.fixture(autouse=True)
def plain_computer(no_models, monkeypatch):
    """No card, no key, and no wait for the model process."""
    monkeypatch.setattr(Models, "device", lambda *_: "cpu")
    monkeypatch.setattr(hardware, "nvidia_bytes", lambda *_: 0)
    monkeypatch.setattr(keys, "_held", {})
    for variable in keys.KEY_VARIABLES.values():
        monkeypatch.delenv(variable, raising=False)


@pytest.fixture
def server():
    server = ChatServer()
    yield server
    server.stop()


def examined(**settings):
    with Studio(None, Settings(**settings)) as studio:
        return list(doctor.examine(studio))


def problems(**settings):
    return [finding for finding in examined(**settings) if finding.state == "problem"]


def test_the_command_reports_every_area_even_with_unreadable_settings():
    settings_path().parent.mkdir(parents=True)
    settings_path().write_text("{")
    found = records("doctor", status=1)
    assert {each["area"] for each in found} >= {"libraries", "device", "models", "keyring", "services"}
    assert (found[0]["name"], found[0]["state"]) == ("Settings", "problem")
    assert [each["state"] for each in found if each["name"] == "PyTorch"] == ["ok"]
    assert all(each["fix"] for each in found if each["state"] != "ok")


def test_a_first_launch_has_no_problem_and_contacts_nobody(monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address, **_: pytest.fail(f"looked up {address}"))
    monkeypatch.setattr(socket.socket, "connect", lambda _, address: pytest.fail(f"called {address}"))
    assert problems() == []


@pytest.mark.parametrize(
    ("has_cuda", "fix"), [(False, "pip install --force-reinstall torch"), (True, "driver")]
)
def test_an_nvidia_card_that_torch_does_not_use(monkeypatch, has_cuda, fix):
    monkeypatch.setattr(hardware, "nvidia_bytes", lambda *_: 2**33)
    monkeypatch.setattr(hardware, "torch_has_cuda", lambda: has_cuda)
    monkeypatch.setattr("cmig_studio.local.catalogue.gpu_bytes", lambda _: 0)
    [problem] = problems()
    assert "NVIDIA" in problem.detail and fix in problem.fix
    assert problems(device="cpu") == []


def test_a_device_that_is_gone(monkeypatch):
    def fail(*_):
        raise ModelUnavailable("The device “cuda:1” is not available.")

    monkeypatch.setattr(Models, "device", fail)
    [problem] = problems(device="cuda:1")
    assert problem.fix.endswith("models device auto")


def test_libraries_that_are_missing_or_too_old(monkeypatch):
    needs = ["msgspec>=999", "absent-library", "rich>=1", "absent-tool; extra == 'dev'"]
    monkeypatch.setattr(doctor.metadata, "requires", lambda _: needs)
    old, absent = problems()
    assert old.fix.endswith('pip install "msgspec>=999"') and absent.fix.endswith(
        "pip install absent-library"
    )


def test_a_missing_model_is_a_problem_only_where_it_is_chosen(tmp_path):
    [reasoner] = problems(reasoner="local")
    assert reasoner.fix.endswith("models download text")
    [folder] = problems(models={"clip": str(tmp_path / "client-x" / "weights")})
    assert folder.fix.endswith("models use clip") and "client-x" not in folder.detail


def test_a_service_is_checked_and_its_key_stays_out_of_the_report(server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server.key = KEY
    assert problems(reasoner="openai") == []
    server.key = "another"
    findings = examined(reasoner="openai")
    assert [each.name for each in findings if each.state == "problem"] == ["OpenAI (Reasoners)"]
    assert KEY not in doctor.report(findings)


def test_a_saved_service_that_is_down(server):
    endpoints = {"ollama": Service(url=server.url)}
    server.stop()
    [problem] = problems(endpoints=endpoints)
    assert problem.area == "services" and "Reasoners" in problem.fix


def test_a_report_does_not_name_the_home_folder():
    finding = doctor.Finding("studio", "Settings", "problem", "", f"Delete {Path.home() / 'settings.json'}")
    assert str(Path.home()) not in doctor.shareable(finding).fix
