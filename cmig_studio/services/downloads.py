"""Fetches a large public file from an address that names one version of it, and resumes after a break."""

import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

import filelock
import requests

from cmig_studio.core.errors import ServiceError, StorageError
from cmig_studio.core.i18n import tr
from cmig_studio.core.settings import Settings
from cmig_studio.core.task import Task
from cmig_studio.services.endpoint import Endpoint, guard

Value = TypeVar("Value")
Ask = Callable[[dict[str, str]], requests.Response]

SILENCE_SECONDS = 60
CHUNK_BYTES = 2**18
MAX_DOWNLOAD_BYTES = 5_000_000_000
# How often a connection may break without bringing a new byte.
ATTEMPTS = 3


def download(label: str, url: str, path: Path, settings: Settings, task: Task) -> None:
    """Makes `path` hold the file. It gets that name only once it is whole."""
    if path.is_file():
        return
    guard(Endpoint(name="", label=label, url=url, local_only=settings.local_only), url)
    part = path.with_name(f"{path.name}.part")

    def ask(headers: dict[str, str]) -> requests.Response:
        return requests.get(url, headers=headers, stream=True, timeout=SILENCE_SECONDS, allow_redirects=False)

    try:
        with filelock.FileLock(path.with_name(f"{path.name}.lock"), timeout=0):
            part.touch()
            resume(ask, part, task, partial(report_bytes, task, label))
            part.replace(path)
    except filelock.Timeout:
        raise StorageError(tr("{name} is already being downloaded.").format(name=label)) from None
    except requests.RequestException:
        message = tr("{name} can't be downloaded now. Retry, and it resumes; or load its files from disk.")
        raise ServiceError("other", message.format(name=label)) from None
    except OSError as error:
        message = tr("{name} can't be saved: {cause}. Free some space and retry.")
        raise StorageError(message.format(name=label, cause=error.strerror)) from None


def report_bytes(task: Task, name: str, done: int, total: int) -> None:
    message = tr("Downloading {name}: {done} of {total} MB")
    task.report(done / total, message.format(name=name, done=round(done / 1e6), total=round(total / 1e6)))


def unless_cancelled(task: Task, wait: Callable[[], Value]) -> Value:
    """Waits for the network on a thread that Cancel can leave behind. That thread writes nothing."""
    future: Future[Value] = Future()
    over = threading.Event()

    def run() -> None:
        try:
            future.set_result(wait())
        except Exception as error:
            future.set_exception(error)
        over.set()

    with task.interrupted_by(over.set):
        threading.Thread(target=run, daemon=True).start()
        over.wait()
    task.check()
    return future.result()


def resume(ask: Ask, part: Path, task: Task, report: Callable[[int, int], None], size: int = 0) -> None:
    """Fetches what `part` lacks, again after each break that brought new bytes.

    `ask` sends the GET with the headers that it is given. `report` gets the bytes so far and in all.
    """
    furthest, failures = part.stat().st_size, 0
    while failures < ATTEMPTS:
        with suppress(requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
            if _fetch_rest(ask, part, task, report, size):
                return
        failures += part.stat().st_size <= furthest
        furthest = max(furthest, part.stat().st_size)
    raise requests.ConnectionError


def _fetch_rest(ask: Ask, part: Path, task: Task, report: Callable[[int, int], None], size: int) -> bool:
    """Whether the file is now whole."""
    headers = {"Range": f"bytes={part.stat().st_size}-", "Accept-Encoding": "identity"}
    response = unless_cancelled(task, partial(ask, headers))
    if not size and not 0 < (size := _whole_size(response.headers)) <= MAX_DOWNLOAD_BYTES:
        raise requests.HTTPError(response=response)
    if response.status_code == requests.codes.range_not_satisfiable:
        if size != part.stat().st_size:
            part.write_bytes(b"")
        return size == part.stat().st_size
    if response.status_code not in (requests.codes.ok, requests.codes.partial):
        raise requests.HTTPError(response=response)
    chunks = response.iter_content(CHUNK_BYTES)
    with part.open("ab" if response.status_code == requests.codes.partial else "wb") as file:
        while file.tell() < size and (chunk := unless_cancelled(task, lambda: next(chunks, b""))):
            file.write(chunk)
            report(min(file.tell(), size), size)
        return file.tell() == size


def _whole_size(headers: Mapping[str, str]) -> int:
    """0 where the server does not say, in which case half a file could pass for a whole one."""
    stated = headers.get("Content-Range", "").rpartition("/")[2] or headers.get("Content-Length", "")
    return int(stated) if stated.isdecimal() else 0
