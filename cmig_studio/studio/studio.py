"""The Python API: everything that the window and the command line do with content."""

import atexit
import os
import threading
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from msgspec.structs import replace

from cmig_studio.core.aspect import ASPECTS
from cmig_studio.core.errors import BadInput
from cmig_studio.core.files import write_export
from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import Metric, Picture, Score
from cmig_studio.core.project import Metaphor, Style
from cmig_studio.core.reasoning import Idea, Reasoning, StepName
from cmig_studio.core.settings import Settings, load_settings, save_settings
from cmig_studio.core.strategy import STRATEGIES, Level, Strategy
from cmig_studio.core.styles import preset_styles
from cmig_studio.core.task import Task
from cmig_studio.reasoning import steps
from cmig_studio.reasoning.base import Reasoner
from cmig_studio.reasoning.registry import make_reasoner
from cmig_studio.studio import edits, thinking
from cmig_studio.studio.document import Document
from cmig_studio.studio.edits import Edit
from cmig_studio.studio.events import Events
from cmig_studio.studio.jobs import Job, Jobs
from cmig_studio.studio.orders import Order
from cmig_studio.studio.queue import Queue
from cmig_studio.studio.undo import UndoStep

if TYPE_CHECKING:
    from cmig_studio.sketch.brief import SketchBrief
    from cmig_studio.studio.delivery import Delivery
    from cmig_studio.studio.importing import Importer
    from cmig_studio.studio.measuring import Measurer

IDEA_COUNT = 12
MAX_TOPIC_LENGTH = 100_000


class Studio:
    """One open project. With no path it is a draft, which saves itself from its first edit."""

    def __init__(
        self,
        path: str | os.PathLike[str] | None = None,
        settings: Settings | None = None,
        *,
        create: bool = True,
        read_only: bool = False,
    ) -> None:
        self.settings = settings or load_settings()
        self.events = Events()
        folder = None if path is None else Path(path)
        self.document = Document(folder, self.events, create=create, read_only=read_only)
        self.jobs = Jobs(self.events)
        self.queue = Queue(self.document, self.jobs, lambda: self.settings)
        self._reasoner: Reasoner | None = None
        # A script that ends without `close` must not lose its last edit.
        atexit.register(self.document.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if "measurer" in vars(self):
            self.measurer.close()
        self.jobs.dismiss_all()
        self.document.close()
        atexit.unregister(self.document.close)

    def start_background_work(self) -> None:
        """For a window: collects paid pictures left from last time, and scores as the project changes."""
        self.queue.collect_pending()
        self.measurer.follow_edits()
        threading.Thread(target=_warm_up, name="cmig-warm-up", daemon=True).start()

    # Settings

    def configure(self, **changes: object) -> None:
        """Changes settings here, and for later launches."""
        self.settings = replace(self.settings, **changes)
        self._reasoner = None
        try:
            save_settings(replace(load_settings(), **changes))
        except (OSError, BadInput) as error:
            self.document.notify(tr("The settings could not be saved: {cause}").format(cause=error))
        self.events.announce("settings")

    @property
    def reasoner(self) -> Reasoner:
        self._reasoner = self._reasoner or make_reasoner(self.settings.reasoner, self.settings)
        return self._reasoner

    # Reasoning

    def analyze(
        self,
        text: str,
        *,
        target: str | None = None,
        source: str | None = None,
        meaning: str | None = None,
        dependency: Level | None = None,
        interference: Level | None = None,
        task: Task | None = None,
    ) -> Reasoning:
        """CMIG's steps for a sentence, with any that are given taken as facts. Nothing is saved."""
        task = task or Task()
        steps.check_text(text)
        reasoning = Reasoning(text=text)
        if not (target and source):
            domains = steps.ask(self.reasoner, reasoning, "domains", task)
            reasoning = steps.with_step(reasoning, "domains", domains, self.reasoner.label)
        if target or source:
            steps.check_text(f"{target} {source}")
            reasoning = edits.set_domains(target or None, source or None).apply(reasoning)
        if meaning:
            reasoning = edits.set_meaning(meaning).apply(reasoning)
        if dependency:
            reasoning = edits.set_test("dependency", dependency).apply(reasoning)
        if interference:
            reasoning = edits.set_test("interference", interference).apply(reasoning)
        return steps.confirmed(steps.bring_up_to_date(reasoning, self.reasoner, task))

    def notes_on(self, reasoning: Reasoning) -> list[str]:
        """What the built-in reasoner made of words that are not in its lexicon as they stand."""
        if self.settings.reasoner != "builtin" or not reasoning.figurative:
            return []
        from cmig_studio.reasoning.builtin.notes import domain_notes

        return domain_notes(reasoning.target, reasoning.source)

    def ideas(self, topic: str, count: int = IDEA_COUNT, task: Task | None = None) -> list[Idea]:
        if not topic.strip():
            raise BadInput(tr("Give a topic, a headline or an article first."))
        if len(topic) > MAX_TOPIC_LENGTH:
            raise BadInput(
                tr("A topic can have {limit:,} characters at most.").format(limit=MAX_TOPIC_LENGTH)
            )
        return self.reasoner.ideas(topic, count, task or Task())

    def add(self, reasoning: Reasoning) -> Metaphor:
        """Puts a reasoning into the project as a metaphor, unless it is there already."""
        same = next((each for each in self.document.metaphors() if each.reasoning == reasoning), None)
        metaphor = same or Metaphor(reasoning=reasoning)
        self.document.commit(tr("Add a metaphor"), {metaphor.id: metaphor})
        return metaphor

    def adopt(self, idea: Idea, blank_id: str | None = None) -> Metaphor:
        """Opens an idea as a new metaphor, or in the metaphor `blank_id` if nothing has been typed there."""
        reasoning = _from_idea(idea, self.reasoner.label)
        if blank_id and self.document.metaphor(blank_id) == Metaphor(blank_id):
            self.edit(blank_id, Edit(tr("Add a metaphor"), lambda _: reasoning))
            return self.document.metaphor(blank_id)
        return self.add(thinking.flowed(reasoning, self.reasoner))

    def sketch_for(self, idea: Idea) -> "SketchBrief":
        """A preview that costs nothing, whichever reasoner had the idea."""
        from cmig_studio.sketch.brief import brief_for

        builtin = make_reasoner("builtin", self.settings)
        reasoning = thinking.flowed(_from_idea(idea, builtin.label), builtin)
        return brief_for(reasoning, "dominant", self.document.project.style, "1:1", 0)

    def reasoning(self, metaphor_id: str) -> Reasoning:
        return self.document.metaphor(metaphor_id).reasoning

    def edit(self, metaphor_id: str, edit: Edit) -> Reasoning:
        """Applies one of `edits`. Free steps follow at once; slow or paid ones go out of date."""
        with self.document.lock:
            reasoning = thinking.flowed(edit.apply(self.reasoning(metaphor_id)), self.reasoner)
            self.document.change_metaphor(metaphor_id, edit.label, edit.typing, reasoning=reasoning)
        return reasoning

    def reason(self, metaphor_id: str, *, second_opinion: bool = True) -> Job[None]:
        """Writes the steps that are out of date, and with `second_opinion` those of other reasoners."""
        for job in self.jobs.running("reason", metaphor_id):
            if not job.cancelling:
                return job
        self.jobs.dismiss_all("reason", metaphor_id)
        return self.jobs.start(
            "reason",
            tr("Reasoning with {reasoner}").format(reasoner=self.reasoner.label),
            lambda task: thinking.think(self.document, metaphor_id, self.reasoner, task, second_opinion),
            metaphor=metaphor_id,
        )

    def rewrite(self, metaphor_id: str, *names: StepName) -> Job[None]:
        """Has the reasoner write these steps again, even over the designer's text, and all that follows."""
        self.jobs.dismiss_all("reason", metaphor_id)
        self.edit(metaphor_id, edits.hand_back(*names))
        return self.reason(metaphor_id, second_opinion=False)

    def undo(self) -> UndoStep | None:
        # A step that arrived after this would wipe out the redo.
        self.jobs.dismiss_all("reason")
        return self.document.undo()

    def redo(self) -> UndoStep | None:
        self.jobs.dismiss_all("reason")
        return self.document.redo()

    # Pictures

    def generate(self, metaphor_id: str, order: Order | None = None) -> list[Picture]:
        """Brings the steps up to date, draws and waits. A failure is raised once the rest are kept."""
        self.reason(metaphor_id, second_opinion=False).wait()
        jobs = self.queue.start(metaphor_id, order or Order())
        for job in jobs:
            job.join()
        return [job.wait() for job in jobs]

    def order(self, metaphor_id: str, order: Order) -> None:
        """As `generate`, but returns at once: the steps and the pictures are jobs."""
        if not steps.out_of_date(self.reasoning(metaphor_id)):
            self.queue.start(metaphor_id, order)
        elif not self.jobs.running("order", metaphor_id):

            def reason_then_queue(task: Task) -> None:
                reasoning = self.reason(metaphor_id, second_opinion=False)
                with task.interrupted_by(reasoning.cancel):
                    reasoning.join()
                # A failure is the reasoning job's to show.
                if reasoning.state == "done":
                    task.check()
                    self.queue.start(metaphor_id, order)

            self.jobs.dismiss_all("order", metaphor_id)
            self.jobs.start("order", tr("Updating the steps first"), reason_then_queue, metaphor=metaphor_id)

    def live_sketch(self, metaphor_id: str, strategy: Strategy, seed: int = 0) -> "SketchBrief":
        from cmig_studio.sketch.brief import brief_for

        project = self.document.project
        return brief_for(self.reasoning(metaphor_id), strategy, project.style, project.aspect, seed)

    def sketch_of(self, picture: Picture) -> "SketchBrief":
        """What redraws a kept sketch."""
        from cmig_studio.sketch.brief import brief_for

        recipe = picture.recipe
        if recipe.generator != "sketch" or recipe.strategy not in STRATEGIES or recipe.aspect not in ASPECTS:
            raise BadInput(tr("Only a sketch can be saved as SVG."))
        reasoning = self.document.reasoning_of(picture)
        return brief_for(reasoning, recipe.strategy, recipe.style, recipe.aspect, recipe.seed or 0)

    def save_svg(self, sketch: "SketchBrief", path: Path) -> None:
        from cmig_studio.sketch.draw import to_svg

        write_export(path, to_svg(sketch).encode())

    def pictures(self, metaphor_id: str | None = None) -> list[Picture]:
        return self.document.pictures(metaphor_id)

    def set_look(self, *, aspect: str | None = None, style: Style | str | None = None) -> None:
        """Sets the project's aspect ratio, or its style: a record, or the name of a preset or saved one."""
        if aspect is not None:
            if aspect not in ASPECTS:
                raise BadInput(
                    tr("The aspect ratio must be one of: {names}.").format(names=", ".join(ASPECTS))
                )
            self.document.change_project(tr("Change the aspect ratio"), aspect=aspect)
        if isinstance(style, str):
            named = {each.name.casefold(): each for each in self.styles()}
            if style.casefold() not in named:
                raise BadInput(tr("The style must be one of: {names}.").format(names=", ".join(named)))
            style = named[style.casefold()]
        if style is not None:
            self.document.change_project(tr("Change the style"), "style", style=style)

    def styles(self) -> tuple[Style, ...]:
        return (*preset_styles(), *self.settings.styles)

    def is_out_of_date(self, picture: Picture) -> bool:
        """Whether the reasoning or the style has moved on since the picture was made."""
        recipe, now = picture.recipe, self.reasoning(picture.metaphor)
        if recipe.strategy not in STRATEGIES or picture.version is None:
            return False
        then = self.document.reasoning_of(picture)
        if recipe.generator == "sketch" and (then.pictograms, recipe.aspect) != (
            now.pictograms,
            self.document.project.aspect,
        ):
            return True
        before = then.target, then.source, then.kept, recipe.prompt, recipe.style
        return before != (
            now.target,
            now.source,
            now.kept,
            now.prompt(recipe.strategy).text,
            self.document.project.style,
        )

    def scores_of(self, picture: Picture) -> dict[Metric, Score]:
        """Its scores, less any that were measured against a meaning that has since changed."""
        meaning = self.document.yardstick(picture).meaning_text
        measured = picture.scores.measured.items()
        return {
            metric: score
            for metric, score in measured
            if metric == "literal_pull" or score.against == meaning
        }

    @cached_property
    def importer(self) -> "Importer":
        from cmig_studio.studio.importing import Importer

        return Importer(self.document)

    @cached_property
    def delivery(self) -> "Delivery":
        from cmig_studio.studio.delivery import Delivery

        return Delivery(self)

    @cached_property
    def measurer(self) -> "Measurer":
        from cmig_studio.studio.measuring import Measurer

        return Measurer(self.document, self.jobs, lambda: self.settings)

    def score(self, *, download: bool = True, task: Task | None = None) -> list[Picture]:
        """Scores what is not scored yet. A model that can't be had leaves a reason in place of a score."""
        task = task or Task()
        if download and self.pictures():
            self.measurer.download(task)
        self.measurer.score(task)
        return self.pictures()


def _from_idea(idea: Idea, author: str) -> Reasoning:
    named = edits.set_domains(idea.target, idea.source).apply(Reasoning(text=idea.text))
    return replace(named, domains=named.domains and replace(named.domains, author=author))


def _warm_up() -> None:
    """Loads the lexicon and the pictograms, so that the first keystroke does not wait for them."""
    from cmig_studio.sketch.draw import brief_for, to_image

    reasoning = thinking.flowed(Reasoning(text="Ideas are seeds"), make_reasoner("builtin", Settings()))
    to_image(brief_for(reasoning, "dominant", Style(), "1:1", 0), 8)
