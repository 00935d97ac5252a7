"""Measures pictures against their meaning: LIP, BERT-Sim, literal pull and prompt fit."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from cmig_studio.core.chat import Chat
from cmig_studio.core.errors import Cancelled, ModelUnavailable, StudioError
from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import METRICS, Caption, Metric, Score, Scores
from cmig_studio.core.settings import Settings
from cmig_studio.core.task import Task
from cmig_studio.local.catalogue import Role
from cmig_studio.local.jobs import Lack
from cmig_studio.local.models import LocalModels
from cmig_studio.scoring.metrics import ROLE_OF, against, lacking_text
from cmig_studio.scoring.metrics import Subject as Subject
from cmig_studio.scoring.seeing import describe

if TYPE_CHECKING:
    from cmig_studio.local.jobs import Vectors

Item = TypeVar("Item")
Value = TypeVar("Value")

SCORING_ROLES: tuple[Role, ...] = ("clip", "captioner", "sentence")

# Batches grow while they are quick, so that a GPU is kept busy and a CPU still shows results often.
SMALLEST_BATCH, LARGEST_BATCH = 16, 256
BATCH_SECONDS = 3.0


class Scorer:
    """`seeing` is a vision model that writes the captions in place of the local captioner.

    It looks for its models when first asked, and again at each `score`.
    """

    def __init__(self, settings: Settings, seeing: Chat | None = None) -> None:
        self._models = LocalModels(settings)
        self._seeing = seeing
        # Why a model is not installed; empty if it is.
        self._absences: dict[Role, str] = {}
        # A model that has failed is not tried again before the next `score`.
        self._failures: dict[Role, str] = {}

    def score(self, subjects: Sequence[Subject], task: Task) -> Iterator[tuple[int, Scores]]:
        """Each subject's index and scores, in order, as its batch finishes."""
        self._absences.clear()
        self._failures.clear()
        start, size = 0, SMALLEST_BATCH
        while start < len(subjects):
            began = time.monotonic()
            doing = tr("Scoring: {done} of {total}").format(done=start, total=len(subjects))
            inner = Task(partial(_report, task, start / len(subjects), doing))
            with task.interrupted_by(inner.cancel):
                inner.report(None)
                scores = self._score_batch(subjects[start : start + size], inner)
            quick = time.monotonic() - began < BATCH_SECONDS
            yield from enumerate(scores, start)
            start += size
            size = min(size * 4, LARGEST_BATCH) if quick else max(size // 2, SMALLEST_BATCH)

    def is_current(self, scores: Scores, subject: Subject) -> bool:
        """False where scoring again could add or change something, as after an edit or a failure."""
        if subject.caption and subject.caption != scores.caption:
            return False
        if not scores.caption and not self._absence("captioner"):
            return False
        return all(self._is_current(metric, scores, subject) for metric in METRICS)

    def prompt_fit(self, prompts: Sequence[str], meaning: str, task: Task) -> list[Score]:
        """Raises `ModelUnavailable` without the sentence model."""
        first, *rows = self._models.embed_texts("sentence", [meaning, *prompts], task)
        return [Score(float(row @ first), self._models.model("sentence").name, meaning) for row in rows]

    def _is_current(self, metric: Metric, scores: Scores, subject: Subject) -> bool:
        score = scores.measured.get(metric)
        obstacle = self._obstacle(metric, subject)
        if score is None or score.against != against(metric, subject):
            return bool(obstacle) and scores.missing.get(metric) == obstacle
        # A score that can't be measured again here stands.
        return bool(obstacle) or score.model == self._credit(metric, subject)

    def _score_batch(self, subjects: Sequence[Subject], task: Task) -> list[Scores]:
        def able(metric: Metric) -> list[Subject]:
            return [subject for subject in subjects if not self._obstacle(metric, subject)]

        def embed(role: Role, texts: Iterable[str]) -> "dict[str, Vectors | Lack]":
            return self._ask(role, texts, partial(self._models.embed_texts, role), task)

        lip, pull = able("lip"), able("literal_pull")
        pictures = self._ask("clip", (each.path for each in lip + pull), self._models.embed_pictures, task)
        domains = [domain for each in pull for domain in (each.source, each.target)]
        words = embed("clip", [each.meaning for each in lip] + domains)
        seen = self._ask("captioner", (each.path for each in subjects if not each.caption), self._see, task)
        captions = {each: each.caption or seen[each.path] for each in subjects}
        pairs = [(each.meaning, each.prompt) for each in able("prompt_fit")]
        for each in able("bert_sim"):
            if isinstance(caption := captions[each], Caption):
                pairs.append((each.meaning, caption.text))
        sentences = embed("sentence", (text for pair in pairs for text in pair))

        def measure(metric: Metric, subject: Subject) -> float | Lack:
            if obstacle := self._obstacle(metric, subject):
                return Lack(obstacle)
            if metric == "lip":
                return _dot(pictures[subject.path], words[subject.meaning], scale=100)
            if metric == "literal_pull":
                return _dot(pictures[subject.path], _minus(words[subject.source], words[subject.target]), 100)
            if metric == "prompt_fit":
                return _dot(sentences[subject.prompt], sentences[subject.meaning])
            caption = captions[subject]
            if isinstance(caption, Lack):
                return caption
            return _dot(sentences[caption.text], sentences[subject.meaning])

        return [
            self._record(each, captions[each], {m: measure(m, each) for m in METRICS}) for each in subjects
        ]

    def _record(
        self, subject: Subject, caption: Caption | Lack, values: dict[Metric, float | Lack]
    ) -> Scores:
        measured = {
            metric: Score(value, self._credit(metric, subject), against(metric, subject))
            for metric, value in values.items()
            if not isinstance(value, Lack)
        }
        missing = {metric: value.reason for metric, value in values.items() if isinstance(value, Lack)}
        return Scores(measured, missing, None if isinstance(caption, Lack) else caption)

    def _ask(
        self,
        role: Role,
        items: Iterable[Item],
        compute: Callable[[list[Item], Task], Iterable[Value | Lack]],
        task: Task,
    ) -> dict[Item, Value | Lack]:
        """The model's answer for each distinct item, or the reason that there is none."""
        distinct = list(dict.fromkeys(items))
        if distinct and not self._absence(role) and role not in self._failures:
            try:
                return dict(zip(distinct, compute(distinct, task), strict=True))
            except Cancelled:
                raise
            except StudioError as error:
                self._failures[role] = str(error)
        return dict.fromkeys(distinct, Lack(self._absence(role) or self._failures.get(role, "")))

    def _see(self, paths: list[Path], task: Task) -> list[Caption | Lack]:
        texts = describe(self._seeing, paths, task) if self._seeing else self._models.describe(paths, task)
        return [text if isinstance(text, Lack) else Caption(text, self._captioner()) for text in texts]

    def _captioner(self) -> str:
        return self._seeing.label if self._seeing else self._models.model("captioner").name

    def _credit(self, metric: Metric, subject: Subject) -> str:
        """BERT-Sim credits the caption's author too: a person's caption and BLIP's don't compare."""
        model = self._models.model(ROLE_OF[metric]).name
        if metric != "bert_sim":
            return model
        return f"{model} + {subject.caption.author if subject.caption else self._captioner()}"

    def _obstacle(self, metric: Metric, subject: Subject) -> str:
        """Why the metric can't be measured, as far as is known without running a model."""
        needs_caption = metric == "bert_sim" and not subject.caption
        return (
            lacking_text(metric, subject)
            or self._absence(ROLE_OF[metric])
            or (self._absence("captioner") if needs_caption else "")
        )

    def _absence(self, role: Role) -> str:
        if role not in self._absences:
            try:
                if not (role == "captioner" and self._seeing):
                    self._models.model(role)
                self._absences[role] = ""
            except ModelUnavailable as error:
                self._absences[role] = str(error)
        return self._absences[role]


def _report(task: Task, fraction: float, doing: str, _within_job: float | None, message: str) -> None:
    task.report(fraction, message or doing)


def _dot(first: "Vectors | Lack", second: "Vectors | Lack", scale: float = 1) -> float | Lack:
    if isinstance(first, Lack):
        return first
    return second if isinstance(second, Lack) else scale * float(first @ second)


def _minus(first: "Vectors | Lack", second: "Vectors | Lack") -> "Vectors | Lack":
    if isinstance(first, Lack):
        return first
    return second if isinstance(second, Lack) else first - second
