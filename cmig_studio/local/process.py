"""The studio's end of the model process: starts it, feeds it one job at a time, and stops it."""

import os
import pickle
import re
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, cast

from cmig_studio.core.errors import Cancelled
from cmig_studio.core.paths import cache_dir
from cmig_studio.core.task import Task
from cmig_studio.local.hardware import NO_WINDOW
from cmig_studio.local.jobs import WORKER_FLAG, Cancel, Done, Failed, Job, JobFailed, Progress, Result

IDLE_SECONDS = 300.0
# How long a cancelled job may take to stop before the process is killed. Its caller doesn't wait.
GRACE_SECONDS = 5.0

_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSW|CREDENTIAL|AUTH|PROXY|^OPENAI_", re.IGNORECASE)
# Torch's threads would spin while they wait, starving the window and each other on a busy machine.
_POLITE = {"OMP_WAIT_POLICY": "PASSIVE"}
_OFFLINE = {
    "HF_HUB_DISABLE_PROGRESS_BARS": "1",
    "HF_HUB_OFFLINE": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1",
}


class _Call:
    def __init__(self, job: Job[Any]) -> None:
        self.request = pickle.dumps(job)
        self.events: SimpleQueue[Progress | Done | Failed | Cancel] = SimpleQueue()
        self.abandoned = False


class ModelProcess:
    """Any thread may call. One thread of its own talks to the process, so calls are served in order."""

    def __init__(self, idle_seconds: float = IDLE_SECONDS, grace_seconds: float = GRACE_SECONDS) -> None:
        self._idle_seconds = idle_seconds
        self._grace_seconds = grace_seconds
        self._lock = threading.RLock()
        self._waiting: list[_Call] = []
        self._running: _Call | None = None
        self._serving = False
        self._child: subprocess.Popen[bytes] | None = None

    @property
    def pid(self) -> int | None:
        child = self._child
        return child.pid if child and child.poll() is None else None

    def run(self, job: Job[Result], task: Task, progress: Callable[[Progress], None]) -> Result:
        """The job's result, or `JobFailed`, or `Cancelled` as soon as the task is."""
        call = _Call(job)
        try:
            with task.interrupted_by(lambda: call.events.put(Cancel())):
                self._submit(call)
                while isinstance(event := call.events.get(), Progress):
                    progress(event)
        finally:
            self._abandon(call)
        if isinstance(event, Failed):
            raise JobFailed(event.fault, event.detail)
        if isinstance(event, Cancel):
            raise Cancelled
        return cast(Result, event.result)

    def shutdown(self) -> None:
        """Cancels every call and ends the process. A later call starts another."""
        with self._lock:
            for call in filter(None, (self._running, *self._waiting)):
                call.abandoned = True
                call.events.put(Cancel())
            self._waiting.clear()
            self._stop()

    def _submit(self, call: _Call) -> None:
        with self._lock:
            self._waiting.append(call)
            if not self._serving:
                self._serving = True
                threading.Thread(target=self._serve, name="model process", daemon=True).start()

    def _serve(self) -> None:
        while True:
            with self._lock:
                if not self._waiting:
                    self._serving = False
                    return
                call = self._running = self._waiting.pop(0)
            outcome = self._exchange(call)
            with self._lock:
                self._running = None
            call.events.put(outcome)

    def _exchange(self, call: _Call) -> Done | Failed | Cancel:
        try:
            with self._lock:
                if call.abandoned:
                    return Cancel()
                if self.pid is None:
                    self._stop()
                    call.events.put(Progress(None, loading=True))
                    self._child = _start(self._idle_seconds)
                assert self._child and self._child.stdout
                replies = self._child.stdout
                self._send(call.request)
            while isinstance(event := pickle.load(replies), Progress):
                call.events.put(event)
            # A fault on a GPU spoils everything after it, and only a new process is rid of that.
            if isinstance(event, Failed) and event.fault in ("run", "memory"):
                self._stop()
            return cast(Done | Failed | Cancel, event)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            self._stop()
            return Failed("died")

    def _abandon(self, call: _Call) -> None:
        with self._lock:
            call.abandoned = True
            if call in self._waiting:
                self._waiting.remove(call)
            elif call is self._running and self._child:
                with suppress(OSError):
                    self._send(pickle.dumps(Cancel()))
                timer = threading.Timer(self._grace_seconds, self._kill_if_running, [call])
                timer.daemon = True
                timer.start()

    def _kill_if_running(self, call: _Call) -> None:
        with self._lock:
            if call is self._running:
                self._stop()

    def _send(self, message: bytes) -> None:
        assert self._child and self._child.stdin
        self._child.stdin.write(message)
        self._child.stdin.flush()

    def _stop(self) -> None:
        with self._lock:
            child, self._child = self._child, None
        if child:
            # Leaving the block closes the pipes and waits.
            with suppress(OSError), child:
                child.kill()


def _start(idle_seconds: float) -> "subprocess.Popen[bytes]":
    environment = {name: value for name, value in os.environ.items() if not _SECRET_NAME.search(name)}
    if getattr(sys, "frozen", False):
        command = [sys.executable, WORKER_FLAG]
    else:
        # -P keeps the working folder, which may be someone else's project, off the import path.
        command = [sys.executable, "-P", "-m", "cmig_studio.local.worker"]
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, sys.path))
    cache_dir().mkdir(parents=True, exist_ok=True)
    with (cache_dir() / "model-process.log").open("wb") as log:
        return subprocess.Popen(
            [*command, str(idle_seconds)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            env=_POLITE | environment | _OFFLINE,
            creationflags=NO_WINDOW,
            # Ctrl+C in a terminal is for the studio, which cancels in good order.
            start_new_session=True,
        )
