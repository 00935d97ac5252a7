"""Fetches models into the standard Hugging Face cache.

The hub's client can neither resume a file nor be cancelled, so it only lists the files and the bytes come
by ranged requests. A file gets its name once it is whole, and a snapshot its ref once every file is.
"""

import errno
import hashlib
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from urllib.parse import quote

import filelock
import requests
from huggingface_hub import HfApi, constants, get_hf_file_metadata, scan_cache_dir
from huggingface_hub.utils import build_hf_headers
from msgspec import Struct

from cmig_studio.core.errors import BadInput, ModelUnavailable, StudioError
from cmig_studio.core.files import write_atomically
from cmig_studio.core.i18n import tr
from cmig_studio.core.settings import Settings
from cmig_studio.core.task import Task
from cmig_studio.local.catalogue import Role, hub_folder, installed, is_hub_id, known, model_id, model_info
from cmig_studio.local.layout import files_needed, marker
from cmig_studio.services.downloads import (
    CHUNK_BYTES,
    SILENCE_SECONDS,
    report_bytes,
    resume,
    unless_cancelled,
)

LISTING_SECONDS = 15

_GPT2_VOCABULARY = ("vocab.json", "merges.txt")
_SAFE_NAME = re.compile(r"\w[\w .+-]*(/\w[\w .+-]*)*")


class _File(Struct, frozen=True):
    url: str
    size: int
    # The SHA-256 of a large file, or git's id of a small one.
    etag: str
    path: Path
    part: Path

    def bytes_here(self) -> int:
        return next((path.stat().st_size for path in (self.path, self.part) if path.exists()), 0)


def download(role: Role, settings: Settings, task: Task) -> None:
    """Makes the role's model ready, going on from where an earlier download stopped."""
    info = model_info(role, settings)
    if info.state != "ready" and is_hub_id(info.id):
        if settings.local_only:
            message = tr("{model} can't be downloaded while “Nothing leaves this computer” is switched on.")
            raise ModelUnavailable(message.format(model=info.id))
        task.report(None, tr("Looking up {model}").format(model=info.id))
        with _plain_failures(info.id), _locked(info.id, task):
            if model_info(role, settings).state != "ready":
                _download(role, info.id, task)
    installed(role, settings)


def remove(role: Role, settings: Settings) -> None:
    """Deletes the role's model, whole or partial, from the cache. A folder of the user's is never touched."""
    model = model_id(role, settings)
    if not is_hub_id(model):
        raise BadInput(tr("This model is a folder that you chose, so the studio leaves it where it is."))
    folder = hub_folder(model)
    if not folder.exists():
        return
    try:
        with _lock(model).acquire(timeout=0):
            # The hub's client knows which of its files are shared with other models.
            cache = scan_cache_dir(folder.parent)
            ours = [each for repo in cache.repos if repo.repo_id == model for each in repo.revisions]
            others = {
                each.commit_hash for repo in cache.repos if repo.repo_id != model for each in repo.revisions
            }
            cache.delete_revisions(*{each.commit_hash for each in ours} - others).execute()
            if folder.exists():
                shutil.rmtree(folder)
    except OSError:
        message = tr(
            "{model} is in use or being downloaded, and can't be removed. Try again after a restart."
        )
        raise ModelUnavailable(message.format(model=model)) from None


def _download(role: Role, model: str, task: Task) -> None:
    hub = HfApi(constants.ENDPOINT)
    listing = unless_cancelled(task, partial(hub.model_info, model, timeout=LISTING_SECONDS))
    listed = [file.rfilename for file in listing.siblings or () if _SAFE_NAME.fullmatch(file.rfilename)]
    commit = listing.sha or ""
    if marker(role) not in listed or not commit.isalnum():
        message = tr("{model} is not a model of this kind: it has no {file}. Choose another under Models.")
        raise ModelUnavailable(message.format(model=model, file=marker(role)))
    files = [
        unless_cancelled(task, partial(_locate, model, commit, name)) for name in files_needed(role, listed)
    ]
    if (lender := known(role, model).vocabulary_from) and not set(_GPT2_VOCABULARY) <= set(listed):
        theirs = unless_cancelled(task, partial(hub.model_info, lender, timeout=LISTING_SECONDS)).sha
        for name in _GPT2_VOCABULARY:
            files.append(
                unless_cancelled(task, partial(_locate, model, commit, name, f"{lender}/resolve/{theirs}"))
            )
    folder = hub_folder(model)
    total, done = sum(file.size for file in files), 0
    if total - sum(file.bytes_here() for file in files) > shutil.disk_usage(folder.parent).free:
        raise OSError(errno.ENOSPC, "")

    def report(within_file: int, _of_file: int) -> None:
        report_bytes(task, model, done + within_file, total)

    for file in files:
        if not file.path.exists():
            _fetch(file, task, report)
        done += file.size
    write_atomically(folder / "refs" / "main", commit.encode())


def _locate(model: str, commit: str, name: str, elsewhere: str = "") -> _File:
    url = f"{constants.ENDPOINT}/{elsewhere or f'{model}/resolve/{commit}'}/{quote(name)}"
    about = get_hf_file_metadata(url, timeout=LISTING_SECONDS)
    if about.size is None or not about.etag or not about.etag.isalnum():
        raise ValueError(name)
    folder = hub_folder(model)
    path = folder / "snapshots" / commit / PurePosixPath(name)
    return _File(url, about.size, about.etag, path, folder / "blobs" / f"{about.etag}.part")


def _fetch(file: _File, task: Task, report: Callable[[int, int], None]) -> None:
    def ask(headers: dict[str, str]) -> requests.Response:
        # requests drops the user's hub token when it is redirected to another host.
        return requests.get(
            file.url, headers=build_hf_headers() | headers, stream=True, timeout=SILENCE_SECONDS
        )

    file.part.parent.mkdir(parents=True, exist_ok=True)
    file.part.touch()
    if file.bytes_here() < file.size:
        resume(ask, file.part, task, report, file.size)
    if not _is_intact(file, task):
        file.part.unlink()
        raise ModelUnavailable(tr("{file} was damaged on the way. Try again.").format(file=file.path.name))
    file.path.parent.mkdir(parents=True, exist_ok=True)
    file.part.replace(file.path)


def _is_intact(file: _File, task: Task) -> bool:
    digest = hashlib.sha256()
    with file.part.open("rb") as part:
        while chunk := part.read(CHUNK_BYTES):
            task.check()
            digest.update(chunk)
    has_checksum = len(file.etag) == 2 * digest.digest_size
    return file.bytes_here() == file.size and (not has_checksum or digest.hexdigest() == file.etag)


def _lock(model: str) -> filelock.BaseFileLock:
    folder = hub_folder(model)
    return filelock.FileLock(folder.parent / ".locks" / folder.name / "cmig-studio.lock")


@contextmanager
def _locked(model: str, task: Task) -> Iterator[None]:
    lock = _lock(model)
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0)
        except filelock.Timeout:
            task.sleep(0.2)
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _plain_failures(model: str) -> Iterator[None]:
    try:
        yield
    except StudioError:
        raise
    # The hub's client and requests raise from separate families, and neither's text is for a designer.
    except Exception as error:
        status = getattr(getattr(error, "response", None), "status_code", None)
        if status in (401, 403, 404):
            message = tr(
                "Hugging Face refused {model} or does not have it. Check the id and whether the model needs "
                "a licence accepted and `hf auth login`, or choose another model or a folder under Models."
            )
        elif getattr(error, "errno", None) in (errno.ENOSPC, errno.EACCES, errno.EROFS):
            message = tr("{model} can't be saved: the disk is full or read-only. Free some space and retry.")
        else:
            message = tr("{model} can't be downloaded now. Check the connection and retry: it will resume.")
        raise ModelUnavailable(message.format(model=model)) from None
