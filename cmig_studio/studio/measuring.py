"""Keeps the pictures' scores, and the fit of the prompts being edited, up to date."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from cmig_studio.core.errors import Cancelled, StorageError, StudioError
from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import Caption, Picture, Score, Scores
from cmig_studio.core.project import Metaphor
from cmig_studio.core.reasoning import DESIGNER
from cmig_studio.core.settings import Settings
from cmig_studio.core.strategy import STRATEGIES, Strategy
from cmig_studio.core.task import Task
from cmig_studio.local.catalogue import ModelInfo, model_info
from cmig_studio.reasoning.registry import make_chat
from cmig_studio.scoring.metrics import lacking_text
from cmig_studio.scoring.scorer import SCORING_ROLES, Scorer, Subject
from cmig_studio.studio.document import Document
from cmig_studio.studio.events import Change
from cmig_studio.studio.jobs import Jobs

# Scoring starts once the typing has paused this long.
SETTLE_SECONDS = 0.8


class Measurer:
    def __init__(self, document: Document, jobs: Jobs, settings: Callable[[], Settings]) -> None:
        self._document, self._jobs, self._settings = document, jobs, settings
        # Why a model could not be downloaded, by its role.
        self.refusals: dict[str, str] = {}
        # What each picture was last scored as, so that a failure is not tried again unasked.
        self._tried: dict[str, Subject] = {}
        self._fits: dict[tuple[str, Strategy], tuple[str, Score]] = {}
        # The ids of the metaphors and pictures that have changed since the last look.
        self._touched: set[str] = set()
        self._setup = _what_scores_depend_on(settings())
        self._wanted = threading.Event()
        self._stop = Task()

    def absent_models(self) -> list[ModelInfo]:
        settings = self._settings()
        roles = [role for role in SCORING_ROLES if role != "captioner" or not _sees(settings)]
        return [info for role in roles if (info := model_info(role, settings)).state != "ready"]

    def download(self, task: Task) -> None:
        """Fetches the absent models, smallest first. One that can't be had does not stop the others."""
        from cmig_studio.local.downloads import download

        for info in sorted(self.absent_models(), key=lambda info: info.size_bytes or 0):
            if info.role in self.refusals:
                continue
            try:
                download(info.role, self._settings(), task)
                self._tried.clear()
            except Cancelled:
                raise
            except StudioError as error:
                self.refusals[info.role] = str(error)

    def score(self, pictures: list[Picture], task: Task) -> None:
        """Measures each picture whose scores are missing, or were made for another meaning or model."""
        for picture in pictures:
            self._tried.pop(picture.id, None)
        self._measure(self._due(pictures), task)

    def prompt_fit(self, metaphor_id: str, strategy: Strategy) -> Score | None:
        """The fit of the prompt as it stands, known before paying for a picture."""
        reasoning = self._document.metaphor(metaphor_id).reasoning
        prompt, score = self._fits.get((metaphor_id, strategy), ("", None))
        current = score and (prompt, score.against) == (
            reasoning.prompt(strategy).text,
            reasoning.meaning_text,
        )
        return score if current else None

    def why_missing(self, pictures: list[Picture]) -> list[str]:
        """Each reason for an empty score, once. A refused download explains more than a missing model."""
        missing = (
            reason
            for picture in pictures
            for metric, reason in picture.scores.missing.items()
            if metric not in picture.scores.measured and not lacking_text(metric, self._subject(picture))
        )
        reasons = list(dict.fromkeys(missing))
        if pictures and self._has_no_model():
            reasons = [tr("The scoring models are not downloaded.")]
        return list(dict.fromkeys(self.refusals.values())) if reasons and self.refusals else reasons

    # In the background, for the window

    def follow_edits(self) -> None:
        self._document.events.subscribe(self._changed)
        self._look_at_everything()
        threading.Thread(target=self._follow, name="cmig-measurer", daemon=True).start()

    def retry(self) -> None:
        self.refusals.clear()
        self._look_at_everything()

    def close(self) -> None:
        self._stop.cancel()
        self._wanted.set()

    def _look_at_everything(self) -> None:
        self._tried.clear()
        self._touched.update(metaphor.id for metaphor in self._document.metaphors())
        self._wanted.set()

    def _changed(self, change: Change) -> None:
        if change.topic in ("metaphor", "picture"):
            self._touched.add(change.id)
            self._wanted.set()
        elif change.topic == "settings" and self._setup != (
            setup := _what_scores_depend_on(self._settings())
        ):
            self._setup = setup
            self.retry()

    def _follow(self) -> None:
        with suppress(Cancelled):
            while self._wanted.wait():
                while self._wanted.is_set():
                    self._wanted.clear()
                    self._stop.sleep(SETTLE_SECONDS)
                self._download_if_allowed()
                self._stop.check()
                self._catch_up()

    def _download_if_allowed(self) -> None:
        if not (self._settings().download_scorers and self._document.pictures()):
            return
        if absent := {info.role for info in self.absent_models()} - self.refusals.keys():
            job = self._jobs.start("score", tr("Downloading the scoring models"), self.download)
            job.join()
            if job.error:
                self.refusals.update(dict.fromkeys(absent, str(job.error)))
            self._look_at_everything()

    def _catch_up(self) -> None:
        if self._has_no_model():
            return
        touched, self._touched = self._touched, set()
        pictures = [
            each for each in self._document.pictures() if not touched.isdisjoint((each.id, each.metaphor))
        ]
        unfitted = [
            each for each in self._document.metaphors() if each.id in touched and self._lacks_fit(each)
        ]
        try:
            due = self._due(pictures)
        except StudioError as error:
            self._document.notify(str(error))
            return
        if unfitted and model_info("sentence", self._settings()).state != "ready":
            unfitted = []

        def work(task: Task) -> None:
            for metaphor in unfitted:
                self._fit_prompts(metaphor, task)
            self._measure(due, task)

        if due or unfitted:
            self._jobs.dismiss_all("score")
            self._jobs.start("score", tr("Scoring"), work).join()

    def _has_no_model(self) -> bool:
        return {"clip", "sentence"} <= {info.role for info in self.absent_models()}

    def _lacks_fit(self, metaphor: Metaphor) -> bool:
        reasoning = metaphor.reasoning
        lacking = (each for each in STRATEGIES if not self.prompt_fit(metaphor.id, each))
        measurable = reasoning.figurative and bool(reasoning.meaning_text.strip())
        return measurable and any(reasoning.prompt(each).text for each in lacking)

    def _fit_prompts(self, metaphor: Metaphor, task: Task) -> None:
        reasoning = metaphor.reasoning
        prompts = {each: text for each in STRATEGIES if (text := reasoning.prompt(each).text)}
        fits = self._scorer().prompt_fit(list(prompts.values()), reasoning.meaning_text, task)
        for (strategy, prompt), fit in zip(prompts.items(), fits, strict=True):
            self._fits[metaphor.id, strategy] = prompt, fit
        self._document.events.announce("fit", metaphor.id)

    def _measure(self, due: dict[str, Subject], task: Task) -> None:
        ids = list(due)
        self._tried.update(due)
        for index, scores in self._scorer().score(list(due.values()), task):
            if scores.caption:
                self._tried[ids[index]] = replace(due[ids[index]], caption=scores.caption)
            self._document.change_picture(ids[index], partial(_scored, scores))

    def _scorer(self) -> Scorer:
        settings = self._settings()
        return Scorer(settings, make_chat(settings.reasoner, settings) if _sees(settings) else None)

    def _subject(self, picture: Picture) -> Subject:
        reasoning = self._document.yardstick(picture)
        caption = picture.scores.caption
        if picture.marks.caption.strip():
            caption = Caption(picture.marks.caption, DESIGNER)
        elif caption and caption.author == DESIGNER:
            caption = None
        path = self._document.place_of(picture)
        return Subject(
            path, reasoning.meaning_text, picture.recipe.prompt, reasoning.target, reasoning.source, caption
        )

    def _due(self, pictures: list[Picture]) -> dict[str, Subject]:
        scorer, due = self._scorer(), {}
        for picture in pictures:
            subject = self._subject(picture)
            if self._tried.get(picture.id) != subject and not scorer.is_current(picture.scores, subject):
                # A link in someone else's project is not followed.
                with suppress(StorageError):
                    due[picture.id] = replace(subject, path=self._document.image_path(picture))
        return due


def _sees(settings: Settings) -> bool:
    """Whether the connected vision model writes the captions."""
    return settings.captioner == "reasoner" and settings.reasoner not in ("builtin", "local")


def _what_scores_depend_on(settings: Settings) -> tuple[object, ...]:
    return settings.models, settings.device, _sees(settings), settings.download_scorers, settings.local_only


def _scored(scores: Scores, picture: Picture) -> Picture:
    """A machine that lacks a model leaves alone the scores that another one measured."""
    older = {metric: score for metric, score in picture.scores.measured.items() if metric in scores.missing}
    return replace(picture, scores=replace(scores, measured={**older, **scores.measured}))
