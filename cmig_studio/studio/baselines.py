"""Draws the plain sentence or HAICF beside the strategies, to show what the reasoning bought."""

import hashlib
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Literal

from msgspec import Struct
from msgspec.structs import replace

from cmig_studio.core.errors import BadInput, ModelUnavailable, StorageError
from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import Picture, Recipe, Score, Scores
from cmig_studio.core.project import Version
from cmig_studio.core.reasoning import Reasoning
from cmig_studio.core.settings import Settings
from cmig_studio.core.strategy import STRATEGIES
from cmig_studio.core.task import Task
from cmig_studio.generators.base import Generator
from cmig_studio.reasoning.registry import make_chat
from cmig_studio.reasoning.steps import check_text
from cmig_studio.scoring.opinion import Standing, standings
from cmig_studio.services.presets import CUSTOM, chat_endpoint, preset_of, presets
from cmig_studio.storage.annex import Annex
from cmig_studio.studio.document import Document
from cmig_studio.studio.jobs import Job
from cmig_studio.studio.orders import LAYOUT, Order, Quote, recipes_for
from cmig_studio.studio.thinking import check_drawable

if TYPE_CHECKING:
    from cmig_studio.studio.studio import Studio

Baseline = Literal["vanilla", "haicf"]
BASELINES: tuple[Baseline, ...] = ("vanilla", "haicf")


class Written(Struct, frozen=True):
    prompt: str
    author: str = ""


def is_free(reasoner: str, settings: Settings) -> bool:
    """Only a kind of server that never charges counts: any other address may be a proxy for one that does."""
    if reasoner in ("builtin", "local"):
        return True
    preset = preset_of(reasoner)
    runs_here = not preset.keys_at and preset is not presets()[CUSTOM]
    return runs_here and not chat_endpoint(reasoner, settings).model.endswith("cloud")


def named_version(document: Document, metaphor_id: str, reasoning: Reasoning, name: str) -> Version:
    """The version that holds the reasoning. It takes the name unless it is the designer's own, or has one."""
    with document.lock:
        known = {each.id for each in document.versions(metaphor_id)}
        version = document.pin_version(metaphor_id, reasoning)
        if version.id not in known:
            version = replace(version, name=name)
            document.store(version)
        return version


def baseline_title() -> str:
    return tr("Baseline, with no reasoning")


def sketch_caveat() -> str:
    return tr(
        "A sketch reads no prompt: this one joins the two domains as “Show it” does, with no attributes."
    )


def no_sketch() -> str:
    return tr("A sketch reads no prompt, so it can't draw this one. Draw with an image model.")


class Baselines:
    """A baseline's pictures belong to a version that has no attributes, so none can reach its sketch."""

    def __init__(self, studio: "Studio") -> None:
        self._studio, self._document = studio, studio.document
        self._annex = Annex(studio.document.saver)
        self._written: dict[str, Written | None] = {}
        self._fits: dict[tuple[str, str], Score] = {}

    def prompt(self, metaphor_id: str, name: Baseline) -> Written | None:
        """None until a model has written HAICF's for the sentence as it stands."""
        text = self._studio.reasoning(metaphor_id).text
        if name == "vanilla":
            return Written(text)
        if (file := _file_for(text)) not in self._written:
            self._written[file] = self._annex.read(file, Written)
        return self._written[file]

    def version(self, metaphor_id: str) -> Version:
        from cmig_studio.reasoning.baselines import unreasoned

        bare = unreasoned(self._studio.reasoning(metaphor_id))
        return named_version(self._document, metaphor_id, bare, baseline_title())

    def generators(self, name: Baseline, order: Order) -> list[Generator]:
        """Those of the order that can draw it. HAICF is nothing but a prompt, which a sketch can't read."""
        chosen = self._studio.queue.generators(order)
        return [each for each in chosen if name == "vanilla" or each.name != "sketch"]

    def quote(self, name: Baseline, order: Order) -> Quote:
        """For the pictures alone."""
        names = tuple(each.name for each in self.generators(name, order))
        one_column = replace(order, strategies=STRATEGIES[:1], generators=names)
        return self._studio.queue.quote(one_column) if names else Quote(0, 0)

    def draw(
        self, metaphor_id: str, name: Baseline, order: Order | None = None, task: Task | None = None
    ) -> list[Job[Picture]]:
        """Has the prompt written unless it is known, and queues the pictures."""
        from cmig_studio.reasoning.baselines import unreasoned

        order, task = order or Order(), task or Task()
        reasoning = self._studio.reasoning(metaphor_id)
        check_drawable(reasoning)
        check_text(reasoning.text)
        if not (generators := self.generators(name, order)):
            raise BadInput(no_sketch())
        prompt = (self.prompt(metaphor_id, name) or self._write(reasoning.text, task)).prompt
        task.check()
        bare = unreasoned(reasoning)
        recipes = [
            replace(recipe, strategy=name, prompt=prompt)
            for generator in generators
            for recipe in self._recipes(metaphor_id, name, bare, order, generator)
        ]
        version = named_version(self._document, metaphor_id, bare, baseline_title())
        return [self._studio.queue.enqueue(version, recipe) for recipe in recipes]

    def start(self, metaphor_id: str, name: Baseline, order: Order | None) -> Job[None]:
        """As `draw`, but returns at once. With no order it only has the prompt written and measured."""
        jobs = self._studio.jobs
        for job in jobs.running("baseline", metaphor_id):
            if job.strategy == name and not job.cancelling:
                return job
        jobs.dismiss_all("baseline", metaphor_id)
        work = partial(self._draw_or_fit, metaphor_id, name, order)
        return jobs.start("baseline", tr("Baseline"), work, metaphor=metaphor_id, strategy=name)

    def fit(self, metaphor_id: str, name: Baseline) -> tuple[Score | None, Standing | None]:
        """Its prompt fit, ranked with those of the strategies' prompts, for when there is no picture."""
        written, meaning = self.prompt(metaphor_id, name), self._studio.reasoning(metaphor_id).meaning_text
        own = self._fits.get((written.prompt, meaning)) if written else None
        fits = [(name, own), *((s, self._studio.measurer.prompt_fit(metaphor_id, s)) for s in STRATEGIES)]
        rivals = [
            Picture(id=each, metaphor="", suffix="png", width=0, height=0, scores=Scores({"prompt_fit": fit}))
            for each, fit in fits
            if fit
        ]
        return own, standings(rivals, "prompt_fit").get(name)

    def _draw_or_fit(self, metaphor_id: str, name: Baseline, order: Order | None, task: Task) -> None:
        from cmig_studio.scoring.scorer import Scorer

        if order:
            self.draw(metaphor_id, name, order, task)
            return
        reasoning = self._studio.reasoning(metaphor_id)
        prompt = (self.prompt(metaphor_id, name) or self._write(reasoning.text, task)).prompt
        with suppress(ModelUnavailable):
            if meaning := reasoning.meaning_text:
                self._fits[prompt, meaning] = Scorer(self._studio.settings).prompt_fit(
                    [prompt], meaning, task
                )[0]

    def _write(self, text: str, task: Task) -> Written:
        from cmig_studio.reasoning.baselines import haicf_prompt

        settings = self._studio.settings
        chat = make_chat(settings.reasoner, settings)
        task.report(None, tr("{model} is writing the prompt").format(model=chat.label))
        written = self._written[_file_for(text)] = Written(haicf_prompt(text, chat, task), chat.label)
        # A failed save is shown and tried again like any other.
        with suppress(StorageError):
            self._annex.write(_file_for(text), written)
        return written

    def _recipes(
        self, metaphor_id: str, name: Baseline, bare: Reasoning, order: Order, generator: Generator
    ) -> list[Recipe]:
        document = self._document
        sketched = {
            picture.recipe.seed or 0
            for picture in document.pictures(metaphor_id)
            if (picture.recipe.strategy, picture.recipe.generator) == (name, "sketch")
            and document.reasoning_of(picture) == bare
        }
        # A strategy's layout would lend the baseline some of the reasoning.
        reference = "" if order.reference == LAYOUT else order.reference
        one_column = replace(order, strategies=STRATEGIES[:1], reference=reference)
        return list(recipes_for(one_column, generator, bare, document.project, sketched))


def _file_for(text: str) -> str:
    return f"haicf-{hashlib.sha256(' '.join(text.split()).encode(errors='replace')).hexdigest()[:24]}"
