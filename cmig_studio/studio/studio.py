"""The Python API: everything that the window and the command line do with content."""

import atexit
import os
import threading
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from msgspec.structs import replace

from cmig_studio.core.aspect import ASPECTS
from cmig_studio.core.errors import BadInput, StorageError
from cmig_studio.core.files import encodable
from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import Picture
from cmig_studio.core.project import Metaphor, Style
from cmig_studio.core.reasoning import Idea, Reasoning, StepName
from cmig_studio.core.settings import Settings, load_settings, save_settings
from cmig_studio.core.strategy import Level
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
from cmig_studio.studio.opinions import Opinions
from cmig_studio.studio.orders import Order
from cmig_studio.studio.queue import Queue
from cmig_studio.studio.undo import UndoStep

if TYPE_CHECKING:
    from cmig_studio.studio.baselines import Baselines
    from cmig_studio.studio.blending import Blender
    from cmig_studio.studio.delivery import Delivery
    from cmig_studio.studio.families import Families
    from cmig_studio.studio.importing import Importer
    from cmig_studio.studio.measuring import Measurer
    from cmig_studio.studio.models import Models
    from cmig_studio.studio.sketches import Sketches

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
        self.opinions = Opinions(self.document)
        self._reasoner: Reasoner | None = None
        # A script that ends without `close` must not lose its last edit.
        atexit.register(self.document.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, raised: object, *_: object) -> None:
        """Work that did not reach the disk is a failure."""
        self.close()
        if raised is None and self.document.saver.failure:
            raise StorageError(self.document.saver.failure)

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
        threading.Thread(target=lambda: self.sketches.warm_up(), name="cmig-warm-up", daemon=True).start()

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

    @cached_property
    def models(self) -> "Models":
        from cmig_studio.studio.models import Models

        return Models(self)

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
        reasoning = Reasoning(text=encodable(text))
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

        return domain_notes(reasoning.target, reasoning.source, reasoning.text)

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
        reasoning = thinking.from_idea(idea, self.reasoner)
        if blank_id and self.document.metaphor(blank_id) == Metaphor(blank_id):
            self.edit(blank_id, Edit(tr("Add a metaphor"), lambda _: reasoning))
            return self.document.metaphor(blank_id)
        return self.add(reasoning)

    def reasoning(self, metaphor_id: str) -> Reasoning:
        return self.document.metaphor(metaphor_id).reasoning

    def edit(self, metaphor_id: str, edit: Edit) -> Reasoning:
        """Applies one of `edits`. Free steps follow at once; slow or paid ones go out of date."""
        with self.document.lock:
            reasoning = edit.apply(self.reasoning(metaphor_id))
            # Settings can name a reasoner that is gone, which must not cost the edit.
            with suppress(BadInput):
                reasoning = thinking.flowed(reasoning, self.reasoner)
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

    @cached_property
    def sketches(self) -> "Sketches":
        from cmig_studio.studio.sketches import Sketches

        return Sketches(self.document)

    @cached_property
    def baselines(self) -> "Baselines":
        from cmig_studio.studio.baselines import Baselines

        return Baselines(self)

    @cached_property
    def blender(self) -> "Blender":
        from cmig_studio.studio.blending import Blender

        return Blender(self.document, self.jobs, lambda: self.settings)

    @cached_property
    def families(self) -> "Families":
        from cmig_studio.studio.families import Families

        return Families(lambda: self.settings)

    @cached_property
    def importer(self) -> "Importer":
        from cmig_studio.studio.importing import Importer

        return Importer(self.document, self.baselines)

    @cached_property
    def delivery(self) -> "Delivery":
        from cmig_studio.studio.delivery import Delivery

        return Delivery(self)

    @cached_property
    def measurer(self) -> "Measurer":
        from cmig_studio.studio.measuring import Measurer

        return Measurer(self.document, self.jobs, lambda: self.settings)

    def score(
        self, pictures: list[Picture] | None = None, *, download: bool = True, task: Task | None = None
    ) -> list[Picture]:
        """Scores what is not scored yet. A model that can't be had leaves a reason in place of a score."""
        task, ids = task or Task(), [each.id for each in (self.pictures() if pictures is None else pictures)]
        if download and ids:
            self.measurer.download(task)
        self.measurer.score(list(map(self.document.picture, ids)), task)
        return list(map(self.document.picture, ids))
