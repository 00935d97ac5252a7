"""The model process's main loop. Jobs arrive on standard input, and answers leave on standard output."""

import os
import pickle
import sys
import threading
import traceback
from queue import Empty, SimpleQueue
from typing import Any, BinaryIO, NoReturn

from cmig_studio.core.errors import Cancelled
from cmig_studio.core.task import Task
from cmig_studio.local.jobs import Cancel, Done, Failed, Job, JobFailed, Progress

Inbox = SimpleQueue[tuple[Job[Any], Task]]


def main() -> NoReturn:
    """A bundled program calls this, before anything else, when its first argument is `WORKER_FLAG`."""
    idle_seconds = float(sys.argv[-1])
    requests, replies = _private_pipes()
    inbox: Inbox = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, replies, inbox), daemon=True).start()

    # Importing torch takes seconds, in which the listener already notices a parent that has gone.
    from cmig_studio.local.worker.shelf import Shelf

    shelf = Shelf()
    while True:
        try:
            job, task = inbox.get(timeout=idle_seconds)
        except Empty:
            shelf.clear()
            continue
        outcome: Done | Failed | Cancel
        try:
            outcome = Done(shelf.run(job, task))
        except Cancelled:
            outcome = Cancel()
        except JobFailed as failure:
            traceback.print_exc()
            outcome = Failed(failure.fault, failure.detail)
        _send(replies, outcome)


def _private_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Moves the pipes out of reach of libraries that print or prompt."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, replies


def _listen(requests: BinaryIO, replies: BinaryIO, inbox: Inbox) -> None:
    def report(fraction: float | None, loading: str) -> None:
        _send(replies, Progress(fraction, bool(loading)))

    task = Task()
    try:
        while True:
            message = pickle.load(requests)
            if isinstance(message, Cancel):
                task.cancel()
            else:
                task = Task(report)
                inbox.put((message, task))
    finally:
        # The pipe closes however the parent ends, and no job is worth finishing then.
        os._exit(0)


def _send(replies: BinaryIO, message: object) -> None:
    replies.write(pickle.dumps(message))
    replies.flush()
