"""Slow work for a control, whose outcome is shown beside that control."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject
from shiboken6 import isValid

from cmig_studio.core.task import Task
from cmig_studio.gui.session import Session
from cmig_studio.studio.jobs import Job

Result = TypeVar("Result")


class Errand(QObject):
    """One at a time: only the latest is heard from, and none once its owner is gone."""

    def __init__(self, owner: QObject, session: Session, failed: Callable[[str], object]) -> None:
        super().__init__(owner)
        self._session, self._failed = session, failed
        self.job: Job[None] | None = None
        session.watch(self, self._follow, "job")

    def start(self, label: str, work: Callable[[Task], Result], then: Callable[[Result], object]) -> None:
        def arrive(result: Result) -> None:
            if isValid(self) and self.job is job:
                self.job = None
                then(result)

        self.stop()
        self.job = job = self._session.run(label, work, arrive, kind="quiet")

    def stop(self) -> None:
        if self.job:
            self._session.studio.jobs.dismiss(self.job)
        self.job = None

    def _follow(self) -> None:
        if self.job and not self.job.running and (error := self.job.error):
            self.stop()
            self._failed(str(error))
