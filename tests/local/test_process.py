"""These use processes of their own, since they kill them."""

import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from cmig_studio.core.errors import Cancelled
from cmig_studio.core.settings import Settings
from cmig_studio.core.task import Task
from cmig_studio.local.catalogue import installed
from cmig_studio.local.jobs import Entail, JobFailed, NameDevice
from cmig_studio.local.process import ModelProcess
from tests.support import tiny_models


@pytest.fixture
def process():
    own = ModelProcess(idle_seconds=0.5, grace_seconds=0.2)
    yield own
    own.shutdown()


def ask(process, task=None, device="cpu"):
    return process.run(NameDevice(device), task or Task(), lambda _: None)


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_one_process_without_keys_serves_every_thread(process, monkeypatch, tmp_path):
    for name in ("OPENAI_API_KEY", "GEMINI_API_KEY", "BFL_API_KEY", "HF_TOKEN"):
        monkeypatch.setenv(name, "planted-secret")
    # Someone else's project as the working folder must not be imported from.
    (tmp_path / "torch.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    assert process.pid is None
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda _: ask(process), range(20))) == ["cpu"] * 20
    pid = process.pid
    environment = psutil.Process(pid).environ()
    assert "planted-secret" not in environment.values() and environment["HF_HUB_OFFLINE"] == "1"
    with pytest.raises(JobFailed, match="device"):
        ask(process, device="cuda:99")
    assert ask(process) == "cpu" and process.pid == pid
    process.shutdown()
    assert not psutil.pid_exists(pid)


def test_a_killed_or_stuck_process_costs_one_job(process):
    with ThreadPoolExecutor(3) as pool:
        killed = pool.submit(ask, process)
        wait_until(lambda: process.pid)
        first = process.pid
        psutil.Process(first).kill()
        with pytest.raises(JobFailed, match="died"):
            killed.result()

        task, impatient = Task(), Task()
        stuck = pool.submit(ask, process, task)
        wait_until(lambda: process.pid)
        second = process.pid
        psutil.Process(second).suspend()
        queued, withdrawn = pool.submit(ask, process), pool.submit(ask, process, impatient)
        impatient.cancel()
        with pytest.raises(Cancelled):
            withdrawn.result()
        assert not stuck.done()
        task.cancel()
        with pytest.raises(Cancelled):
            stuck.result()
        assert queued.result() == "cpu"
    assert not psutil.pid_exists(first) and not psutil.pid_exists(second)


def test_shutdown_cancels_the_callers(process):
    threading.Thread(target=lambda: (wait_until(lambda: process.pid), process.shutdown())).start()
    with pytest.raises(Cancelled):
        ask(process)
    wait_until(lambda: process.pid is None)


def test_idle_models_are_unloaded(process, tiny):
    model = installed("nli", Settings(models={"nli": str(tiny(tiny_models.nli_model))}))

    def loads():
        events = []
        process.run(Entail(model, "cpu", "a river", ["water"]), Task(), events.append)
        return any(event.loading for event in events)

    assert loads()
    pid = process.pid
    time.sleep(1)
    assert loads() and process.pid == pid


def test_the_process_ends_with_a_parent_that_is_killed():
    script = """
import time
from cmig_studio.local import jobs, models
models.process.run(jobs.NameDevice("cpu"), models.Task(), lambda _: None)
print(models.process.pid, flush=True)
time.sleep(60)"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        parent.kill()

    def ended():
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(ended)
