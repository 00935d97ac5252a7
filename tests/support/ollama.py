"""A real Ollama on a loopback port, with SmolLM2 models that are converted once and kept.

`python -m tests.support.ollama` makes both models ahead of the tests.
"""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import filelock
import platformdirs
import pytest

TINY, SMALL = "smollm2-135m", "smollm2-1.7b"
_HUB_IDS = {TINY: "HuggingFaceTB/SmolLM2-135M-Instruct", SMALL: "HuggingFaceTB/SmolLM2-1.7B-Instruct"}
_CACHE = platformdirs.user_cache_path("cmig-studio-tests", appauthor=False) / "ollama"
_START_SECONDS = 60


class Ollama:
    def __init__(self, program):
        with socket.create_server(("127.0.0.1", 0)) as free:
            host = f"127.0.0.1:{free.getsockname()[1]}"
        self.url, self._program = f"http://{host}/v1", program
        own = {"OLLAMA_HOST": host, "OLLAMA_MODELS": str(_CACHE / "models"), "HOME": str(_CACHE)}
        # To prune would delete a model that another run is making.
        self._environment = {**os.environ, **own, "OLLAMA_NO_CLOUD": "1", "OLLAMA_NOPRUNE": "1"}

    def model(self, name):
        """The model's name, once the server has it."""
        with filelock.FileLock(_CACHE / "create.lock"):
            if self._run("show", name).returncode:
                self._create(name)
        return name

    @contextmanager
    def serving(self):
        _CACHE.mkdir(parents=True, exist_ok=True)
        with (_CACHE / "serve.log").open("wb") as log:
            server = subprocess.Popen([self._program, "serve"], env=self._environment, stdout=log, stderr=log)
        try:
            deadline = time.monotonic() + _START_SECONDS
            while self._run("list").returncode:
                assert server.poll() is None and time.monotonic() < deadline, f"see {_CACHE / 'serve.log'}"
                time.sleep(0.2)
            yield self
        finally:
            server.terminate()
            server.wait()

    def _create(self, name):
        from huggingface_hub import snapshot_download

        wanted = ["*.json", "*.txt", "model.safetensors"]
        snapshot = Path(snapshot_download(_HUB_IDS[name], allow_patterns=wanted, ignore_patterns="*/*"))
        with tempfile.TemporaryDirectory(dir=_CACHE) as folder:
            # Ollama follows no link out of a model's folder.
            copy = shutil.copytree(snapshot, Path(folder) / "model")
            recipe = Path(folder) / "Modelfile"
            # On a busy machine, threads that spin while they wait for each other are many times slower.
            recipe.write_text(f"FROM {copy}\nPARAMETER num_thread 1\nPARAMETER seed 1\n")
            made = self._run("create", name, "-q", "q8_0", "-f", recipe)
        assert made.returncode == 0, made.stderr[-500:]

    def _run(self, *arguments):
        return subprocess.run([self._program, *arguments], env=self._environment, capture_output=True)


def find_program():
    return shutil.which(os.environ.get("CMIG_TEST_OLLAMA") or "ollama")


@pytest.fixture(scope="session")
def ollama():
    if not (program := find_program()):
        absent = pytest.fail if os.environ.get("CI") else pytest.skip
        absent("put ollama on PATH, or name it in CMIG_TEST_OLLAMA")
    with Ollama(program).serving() as server:
        server.model(TINY)
        yield server


if __name__ == "__main__":
    with Ollama(find_program()).serving() as running:
        print(*map(running.model, _HUB_IDS))
