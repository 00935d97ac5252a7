"""Slow work on daemon threads, each piece with its own progress, Cancel and Retry."""

import threading
from collections.abc import Callable
from typing import Any, Generic, Literal, TypeVar

from cmig_studio.core.errors import Cancelled, StudioError, unexpected
from cmig_studio.core.project import new_id
from cmig_studio.core.task import Task
from cmig_studio.studio.events import Events

Result = TypeVar("Result")
State = Literal["running", "done", "failed", "cancelled"]


class Job(Generic[Result]):
    def __init__(
        self,
        work: Callable[[Task], Result],
        changed: Callable[["Job[Result]"], None],
        *,
        kind: str,
        label: str,
        metaphor: str = "",
        strategy: str = "",
        paid: bool = False,
    ) -> None:
        self.id = new_id()
        self.kind, self.label, self.metaphor, self.strategy, self.paid = kind, label, metaphor, strategy, paid
        self._work, self._changed = work, changed
        self._finished = threading.Event()
        self._starting = threading.Lock()
        self._reset()
        self._finished.set()

    @property
    def running(self) -> bool:
        return self.state == "running"

    @property
    def cancelling(self) -> bool:
        return self.running and self._task.cancelled

    def start(self) -> None:
        """Runs the work, or runs it again after it failed. A second press of Retry does nothing."""
        with self._starting:
            if not self._finished.is_set():
                return
            self._reset()
        self._changed(self)
        threading.Thread(target=self._run, name=f"cmig-{self.kind}", daemon=True).start()

    def cancel(self) -> None:
        self._task.cancel()
        self._changed(self)

    def join(self, timeout: float | None = None) -> bool:
        return self._finished.wait(timeout)

    def wait(self) -> Result:
        """The result, once it is there. A failure is raised."""
        self.join()
        if self.error:
            raise self.error
        return self._result

    def _reset(self) -> None:
        self.state: State = "running"
        self.error: StudioError | None = None
        self.fraction: float | None = None
        self.message = ""
        self._task = Task(self._report)
        self._finished.clear()

    def _report(self, fraction: float | None, message: str) -> None:
        self.fraction, self.message = fraction, message
        self._changed(self)

    def _run(self) -> None:
        try:
            self._result = self._work(self._task)
            self.state = "done"
        except StudioError as error:
            self.error = error
            self.state = "cancelled" if isinstance(error, Cancelled) else "failed"
        except Exception as error:
            # A fault of ours fails this job, not the window.
            self.error = unexpected(error)
            self.state = "failed"
        try:
            self._changed(self)
        finally:
            self._finished.set()


class Jobs:
    """Those that are running, and those that failed until they are retried or dismissed."""

    def __init__(self, events: Events) -> None:
        self._events = events
        self._jobs: dict[str, Job[Any]] = {}
        self._lock = threading.Lock()

    def start(
        self,
        kind: str,
        label: str,
        work: Callable[[Task], Result],
        *,
        metaphor: str = "",
        strategy: str = "",
        paid: bool = False,
    ) -> Job[Result]:
        job = Job(
            work, self._changed, kind=kind, label=label, metaphor=metaphor, strategy=strategy, paid=paid
        )
        job.start()
        return job

    def find(self, kind: str | None = None, metaphor: str | None = None) -> list[Job[Any]]:
        jobs = list(self._jobs.values())
        return [job for job in jobs if kind in (None, job.kind) and metaphor in (None, job.metaphor)]

    def running(self, kind: str | None = None, metaphor: str | None = None) -> list[Job[Any]]:
        return [job for job in self.find(kind, metaphor) if job.running]

    def dismiss(self, job: Job[Any]) -> None:
        """Cancels a running job, and forgets a failed one."""
        if job.running:
            job.cancel()
        elif self._jobs.pop(job.id, None):
            self._events.announce("job", job.id)

    def dismiss_all(self, kind: str | None = None, metaphor: str | None = None) -> None:
        # Newest first, so that a waiting job can't take the place that an older one gives up.
        for job in reversed(self.find(kind, metaphor)):
            self.dismiss(job)

    def _changed(self, job: Job[Any]) -> None:
        # Without the lock, Cancel could put back a job that ends at that moment.
        with self._lock:
            if job.state in ("done", "cancelled"):
                self._jobs.pop(job.id, None)
            else:
                self._jobs[job.id] = job
        self._events.announce("job", job.id)
