"""Runs a plan in an ordinary project. What is there already is never asked for again."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from cmig_studio.core.errors import BadInput, Cancelled, ServiceError, StorageError, StudioError
from cmig_studio.core.i18n import tr, trn
from cmig_studio.core.picture import Picture, Recipe, Ticket
from cmig_studio.core.project import Project
from cmig_studio.core.reasoning import Reasoning
from cmig_studio.core.task import Task
from cmig_studio.generators.base import Generator
from cmig_studio.local.catalogue import model_info
from cmig_studio.reasoning.registry import make_reasoner
from cmig_studio.research.methods import ABLATIONS, CALLS, Trial, can_draw, obstacle
from cmig_studio.research.notebook import Notebook
from cmig_studio.research.plan import Arm, Plan
from cmig_studio.storage.annex import Annex
from cmig_studio.studio.baselines import baseline_title, is_free, named_version
from cmig_studio.studio.jobs import Job
from cmig_studio.studio.orders import Quote, recipes_for
from cmig_studio.studio.studio import Studio

# Every further request would fail the same way.
_FATAL = ("unreachable", "key", "credit", "model", "blocked")
_FILE = "experiment"
# Square and with no style, whatever is chosen in the window later.
_PLAIN = Project()


class Saved(Struct, frozen=True):
    plan: Plan
    # The model behind each reasoner and generator that has been used, such as "generator flux".
    models: dict[str, str]


class Cost(NamedTuple):
    """Of what is still to do."""

    lines: list[str]
    paid: bool


def saved_plan(studio: Studio) -> Plan | None:
    saved = Annex(studio.document.saver).read(_FILE, Saved)
    return saved.plan if saved else None


class Experiment:
    def __init__(self, studio: Studio, plan: Plan) -> None:
        self.studio, self.plan, self._document = studio, plan, studio.document
        self.generators = studio.queue.generators(plan.order)
        self.notebooks = [Notebook(studio.document, studio.settings, entry) for entry in plan.entries]

    def pictures(self, notebook: Notebook, arm: Arm, generator: Generator) -> list[Picture]:
        """Culled or not, since a table of the survivors would flatter. Equal trials share their pictures."""
        metaphor, document = notebook.notes.metaphor, self._document
        made = document.pictures(metaphor) + document.pictures(metaphor, trashed=True)
        claims = self._claims(notebook, arm, generator, sorted(made, key=lambda each: each.id))
        return [each for _, each in claims if isinstance(each, Picture)]

    def groups(self) -> dict[str, list[str]]:
        """The methods that each picture stands for, by its id."""
        titles = defaultdict(list)
        for notebook, arm, generator in self._cells():
            for picture in self.pictures(notebook, arm, generator):
                titles[picture.id].append(f"{arm.title} · {generator.name}")
        return titles

    def cost(self) -> Cost:
        """It asks no service. Trials that turn out equal share their pictures, so it may be less."""
        settings, lines, paid = self.studio.settings, [], False
        self._models()
        for reasoner in self.plan.reasoners:
            if reasoner != "builtin" and (calls := self._calls(reasoner)):
                free = is_free(reasoner, settings)
                line = trn(
                    "{name}: about {count:,} call, and repairs; {price}",
                    "{name}: about {count:,} calls, and repairs; {price}",
                    calls,
                )
                price = Quote(calls, 0 if free else None).price_text
                lines.append(line.format(name=reasoner, count=calls, price=price))
                paid |= not free
        prices: dict[Generator, dict[object, float | None]] = {each: {} for each in self.generators}
        for notebook, arm, generator in self._cells():
            for index, recipe in enumerate(self._missing(notebook, arm, generator)):
                trial = notebook.trial(arm)
                prices[generator][id(notebook), repr(trial or arm), index] = generator.price(recipe)
        for generator, each in prices.items():
            if each:
                total = None if None in each.values() else sum(price or 0 for price in each.values())
                line = trn(
                    "{name}: {count:,} picture; {price}", "{name}: {count:,} pictures; {price}", len(each)
                )
                price = Quote(len(each), total).price_text
                lines += [line.format(name=generator.name, count=len(each), price=price), generator.notice()]
                paid |= generator.capabilities.paid
        if self._wants_vipe() and (info := model_info("vipe", settings)).state != "ready":
            line = tr("vipe: {model} will be downloaded, about {size:.1f} GB")
            lines.append(line.format(model=info.id, size=info.size_bytes / 1e9))
        reasons = (obstacle(*arm) for arm in self.plan.arms())
        return Cost(list(filter(None, [*lines, *dict.fromkeys(reasons)])), paid)

    def run(self, task: Task) -> list[str]:
        """Returns what failed. A fault that every later request would share is raised at once."""
        models = self._models()
        # This starts a new project, so that there is a folder to keep the plan in.
        self._document.store(self._document.project)
        Annex(self._document.saver).write(_FILE, Saved(self.plan, models))
        problems = self._finish(self.studio.queue.collect_pending(), task)
        no_vipe = self._fetch_vipe(task)
        for done, notebook in enumerate(self.notebooks):
            task.report(done / len(self.notebooks), tr("Experimenting"))
            failed = self._run_one(notebook, no_vipe, task)
            problems += [f"{notebook.entry.text}: {cause}" for cause in dict.fromkeys(failed)]
        self._document.save()
        return list(filter(None, [no_vipe, *problems]))

    def _run_one(self, notebook: Notebook, no_vipe: str, task: Task) -> list[str]:
        failed: list[str] = []
        quiet = Task()
        with task.interrupted_by(quiet.cancel):
            lead, unreadable = self._lead(notebook, quiet)
            for arm in self._arms():
                task.check()
                if arm.method == "vipe" and no_vipe and not notebook.trial(arm):
                    notebook.record_failure(arm, no_vipe)
                    continue
                try:
                    # A reasoner that has just failed is not paid to fail again for each ablation.
                    if cause := unreadable.get(arm.reasoner if _needs_reading(arm) else lead):
                        raise BadInput(cause)
                    trial = notebook.try_out(arm, lead, self.plan.seed, quiet)
                except StudioError as error:
                    _raise_if_fatal(error)
                    notebook.record_failure(arm, str(error))
                    failed.append(
                        f"{arm.reasoner or arm.title}: {error}" if notebook.metaphor else str(error)
                    )
                else:
                    failed += self._finish(self._draw(notebook, arm, trial), task)
        return failed

    def _lead(self, notebook: Notebook, task: Task) -> tuple[str, dict[str, str]]:
        """The first reasoner that can read the metaphor, and why each of those that can't does not."""
        wanted = {arm.reasoner for arm in self._arms() if _needs_reading(arm)}
        unreadable: dict[str, str] = {}
        for name in self.plan.reasoners:
            if name in wanted or not notebook.notes.readings:
                try:
                    notebook.reading(name, task)
                except StudioError as error:
                    _raise_if_fatal(error)
                    unreadable[name] = str(error)
        return next(iter(notebook.notes.readings), self.plan.reasoners[0]), unreadable

    def _draw(self, notebook: Notebook, arm: Arm, trial: Trial) -> list[Job[Picture]]:
        able = [each for each in self.generators if can_draw(arm.method, each.name)]
        recipes = [recipe for generator in able for recipe in self._missing(notebook, arm, generator)]
        if not recipes:
            return []
        has_own_reasoning = trial.reasoning.attributes or arm.method == "literal"
        name = arm.title if has_own_reasoning else baseline_title()
        version = named_version(self._document, notebook.notes.metaphor, trial.reasoning, name)
        # A paid job that outlives a kill must find its version.
        self._document.save()
        return [self.studio.queue.enqueue(version, recipe) for recipe in recipes]

    def _finish(self, jobs: list[Job[Picture]], task: Task) -> list[str]:
        """After a stop it still waits for the pictures that are already paid for."""

        def stop() -> None:
            for job in reversed(jobs):
                job.cancel()

        try:
            with task.interrupted_by(stop):
                for job in jobs:
                    job.join()
                    if job.error:
                        _raise_if_fatal(job.error)
        except BaseException:
            stop()
            for job in jobs:
                job.join()
            raise
        task.check()
        self._document.save()
        return [str(job.error) for job in jobs if job.error]

    def _arms(self) -> list[Arm]:
        return [arm for arm in self.plan.arms() if not obstacle(*arm)]

    def _cells(self) -> Iterator[tuple[Notebook, Arm, Generator]]:
        arms = self._arms()
        for notebook in self.notebooks:
            for arm in arms:
                yield from (
                    (notebook, arm, each) for each in self.generators if can_draw(arm.method, each.name)
                )

    def _missing(self, notebook: Notebook, arm: Arm, generator: Generator) -> list[Recipe]:
        """A job that a service has accepted counts as there: it is collected, never ordered again."""
        document, metaphor = self._document, notebook.notes.metaphor
        made: list[Picture | Ticket] = [
            *document.pictures(metaphor),
            *document.pictures(metaphor, trashed=True),
        ]
        made += [each for each in document.tickets() if not document.has_picture(each.id)]
        return [recipe for recipe, found in self._claims(notebook, arm, generator, made) if found is None]

    def _claims(
        self, notebook: Notebook, arm: Arm, generator: Generator, made: Sequence[Picture | Ticket]
    ) -> Iterator[tuple[Recipe, Picture | Ticket | None]]:
        """Each recipe of the arm, with what already answers it."""
        trial, document = notebook.trial(arm), self._document
        if not can_draw(arm.method, generator.name):
            return
        unclaimed = [
            each
            for each in made
            if trial
            and (version := document.version(each.version))
            and (version.metaphor, version.reasoning) == (notebook.notes.metaphor, trial.reasoning)
        ]
        blank = Trial(Reasoning(), "", "")
        for recipe in recipes_for(self.plan.order, generator, (trial or blank).reasoning, _PLAIN):
            recipe = replace(recipe, strategy=(trial or blank).strategy, prompt=(trial or blank).prompt)
            found = next((each for each in unclaimed if _essence(each.recipe) == _essence(recipe)), None)
            if found:
                unclaimed.remove(found)
            yield recipe, found

    def _calls(self, reasoner: str) -> int:
        calls = 0
        arms = [arm for arm in self._arms() if arm.reasoner == reasoner]
        for notebook in self.notebooks:
            readings = notebook.notes.readings
            leads = reasoner == self.plan.reasoners[0] and not readings
            if reasoner not in readings and (leads or any(map(_needs_reading, arms))):
                calls += CALLS["cmig"]
            calls += sum(
                CALLS.get(arm.method, 0) for arm in arms if arm.method != "cmig" and not notebook.trial(arm)
            )
        return calls

    def _models(self) -> dict[str, str]:
        """Those used so far and now. A table must not mix two models under one name."""
        settings = self.studio.settings
        now = {f"reasoner {name}": make_reasoner(name, settings).label for name in self.plan.reasoners}
        now |= {f"generator {each.name}": each.model for each in self.generators}
        saved = Annex(self._document.saver).read(_FILE, Saved)
        before = saved.models if saved else {}
        for name, model in now.items():
            if before.get(name, model) != model:
                message = tr(
                    "This experiment began with “{old}” as {name}, which is now “{new}”. "
                    "Choose that model again, or give a new project."
                )
                raise BadInput(message.format(old=before[name], name=name.partition(" ")[2], new=model))
        return before | now

    def _wants_vipe(self) -> bool:
        arm = Arm("vipe", "")
        return "vipe" in self.plan.methods and not all(each.trial(arm) for each in self.notebooks)

    def _fetch_vipe(self, task: Task) -> str:
        """Why it can't be had; empty if it can, or is not wanted."""
        try:
            if self._wants_vipe():
                self.studio.models.download("vipe", task)
        except StudioError as error:
            _raise_if_fatal(error)
            return str(error)
        return ""


def _needs_reading(arm: Arm) -> bool:
    return arm.method in ("cmig", *ABLATIONS) and arm.method != "no-domains"


def _essence(recipe: Recipe) -> Recipe:
    """Less what only the finished picture knows."""
    return replace(recipe, cost=None, model="")


def _raise_if_fatal(error: StudioError) -> None:
    if isinstance(error, Cancelled | StorageError) or (
        isinstance(error, ServiceError) and error.fault in _FATAL
    ):
        raise error
