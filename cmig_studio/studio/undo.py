"""The undo and redo stacks."""

import time
from collections import deque

from msgspec import Struct

from cmig_studio.core.picture import Marks
from cmig_studio.core.project import Metaphor, Project, Version

UNDO_DEPTH = 1000
# Keystrokes this close together are one step.
TYPING_PAUSE_SECONDS = 2.0
# The merge key of a slow reasoner's steps, which undo as one however far apart they arrive.
ONE_RUN = "reasoner"

Editable = Project | Metaphor | Version | Marks


class UndoStep(Struct):
    label: str
    # By record id; a picture's marks stand under the picture's.
    before: dict[str, Editable]
    after: dict[str, Editable]
    merge: str = ""
    at: float = 0.0


class UndoStack:
    def __init__(self) -> None:
        self.done: deque[UndoStep] = deque(maxlen=UNDO_DEPTH)
        self.undone: list[UndoStep] = []

    def record(self, step: UndoStep) -> None:
        step.at = time.monotonic()
        last = self.done[-1] if self.done and not self.undone else None
        if last and _continues(last, step):
            step.before = self.done.pop().before
        self.done.append(step)
        self.undone.clear()

    def undo(self) -> UndoStep | None:
        if not self.done:
            return None
        self.undone.append(self.done.pop())
        return self.undone[-1]

    def redo(self) -> UndoStep | None:
        if not self.undone:
            return None
        step = self.undone.pop()
        step.merge = ""
        self.done.append(step)
        return step


def _continues(last: UndoStep, step: UndoStep) -> bool:
    same_act = (step.merge, step.label, step.after.keys()) == (last.merge, last.label, last.after.keys())
    same_field = bool(step.merge) and same_act
    return same_field and (step.merge == ONE_RUN or step.at - last.at < TYPING_PAUSE_SECONDS)
