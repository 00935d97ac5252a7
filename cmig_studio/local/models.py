"""The local models as plain methods. Making a client is free: the process starts on the first real job."""

import atexit
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from cmig_studio.core.errors import ModelUnavailable
from cmig_studio.core.files import encodable
from cmig_studio.core.i18n import tr
from cmig_studio.core.settings import Settings
from cmig_studio.core.task import Task
from cmig_studio.local import jobs, results
from cmig_studio.local.catalogue import Installed, Role, installed
from cmig_studio.local.jobs import Job, JobFailed, Lack, Progress, Result
from cmig_studio.local.process import ModelProcess

if TYPE_CHECKING:
    from cmig_studio.local.jobs import Vectors

Item = TypeVar("Item")
Value = TypeVar("Value")

process = ModelProcess()


@atexit.register
def shutdown() -> None:
    """Ends the model process, cancelling whatever it was asked. A later job starts it again."""
    process.shutdown()


class LocalModels:
    """Each method raises `ModelUnavailable` where its model is missing or fails."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._found: dict[Role, Installed] = {}

    def model(self, role: Role) -> Installed:
        """Looked for on disk until it is found, so that a download takes effect at once."""
        if role not in self._found:
            self._found[role] = installed(role, self.settings)
        return self._found[role]

    def place(self, role: Role) -> tuple[Installed, str]:
        """The first fields of every job for the role's model."""
        return self.model(role), self.settings.device

    def run(self, role: Role | None, job: Job[Result], task: Task, doing: str = "") -> Result:
        name = self.model(role).name if role else "torch"

        def report(progress: Progress) -> None:
            loading = tr("Loading {model}").format(model=name)
            task.report(progress.fraction, loading if progress.loading else doing)

        try:
            return process.run(job, task, report)
        except JobFailed as failure:
            raise ModelUnavailable(_explain(failure, name)) from None

    def device(self, task: Task) -> str:
        """Where the models run: "cpu", or a GPU such as "cuda (NVIDIA GeForce RTX 4070, 12 GB)"."""
        return self.run(None, jobs.NameDevice(self.settings.device), task)

    def embed_texts(self, role: Role, texts: Sequence[str], task: Task) -> "Vectors":
        """One row of length 1 for each text, from a sentence model or from CLIP."""
        import numpy as np

        job = jobs.EmbedClipTexts if role == "clip" else jobs.EmbedSentences
        digests = [results.text_digest(text) for text in texts]
        rows = _cached(
            f"text {self.model(role).fingerprint}",
            dict(zip(digests, texts, strict=True)),
            lambda new: self.run(role, job(*self.place(role), list(map(encodable, new))), task),
        )
        vectors = [np.frombuffer(rows[digest], np.float32) for digest in digests]
        return np.stack(vectors) if vectors else np.empty((0, 0), np.float32)

    def embed_pictures(self, paths: Sequence[Path], task: Task) -> "list[Vectors | Lack]":
        """CLIP's embedding of each picture, of length 1."""
        import numpy as np

        rows = self._look("clip", jobs.EmbedPictures, paths, task)
        return [np.frombuffer(row, np.float32) if isinstance(row, bytes) else row for row in rows]

    def describe(self, paths: Sequence[Path], task: Task) -> list[str | Lack]:
        captions = self._look("captioner", jobs.Describe, paths, task)
        return [caption.decode() if isinstance(caption, bytes) else caption for caption in captions]

    def entail(self, premise: str, hypotheses: Sequence[str], task: Task) -> list[float]:
        """For each hypothesis, the probability that the premise entails rather than contradicts it."""
        job = jobs.Entail(*self.place("nli"), encodable(premise), list(map(encodable, hypotheses)))
        return self.run("nli", job, task) if hypotheses else []

    def _look(
        self, role: Role, job: type[jobs.EmbedPictures | jobs.Describe], paths: Sequence[Path], task: Task
    ) -> list[bytes | Lack]:
        digests = [picture_digest(path) for path in paths]
        values = _cached(
            f"{role} {self.model(role).fingerprint}",
            {digest: path.absolute() for digest, path in zip(digests, paths, strict=True) if digest},
            lambda new: self.run(role, job(*self.place(role), new), task),
        )
        missing = Lack(tr("The picture's file is missing."))
        return [values[digest] if digest else missing for digest in digests]


def picture_digest(path: Path) -> str | None:
    try:
        return results.file_digest(path) if path.is_file() else None
    except OSError:
        return None


def _cached(
    kind: str, items: Mapping[str, Item], compute: Callable[[list[Item]], Sequence[Value]]
) -> dict[str, bytes | Value]:
    """A value for each item, by its digest. Only the new ones are computed."""
    old = results.recall(kind, list(items))
    new = [digest for digest in items if digest not in old]
    if not new:
        return dict(old)
    fresh = dict(zip(new, compute([items[digest] for digest in new]), strict=True))
    results.remember(kind, {digest: value for digest, value in fresh.items() if isinstance(value, bytes)})
    return {**old, **fresh}


def _explain(failure: JobFailed, model: str) -> str:
    messages = {
        "memory": tr(
            "There is not enough memory for {model}. Close other programs, or choose a smaller model."
        ),
        "device": tr("The device “{cause}” is not available. Choose another under Models."),
        "load": tr("{model} can't be loaded: {cause}. Download it again, or choose another under Models."),
        "run": tr("{model} failed: {cause}. Try again, or choose another model under Models."),
        "too_long": tr("The text is longer than {model} can read. Shorten it."),
        "died": tr("The model process stopped while running {model}, perhaps for lack of memory. Try again."),
    }
    return messages[failure.fault].format(model=model, cause=failure.detail)
