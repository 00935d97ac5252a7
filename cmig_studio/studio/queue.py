"""One queue for every generator: a job a picture, within each service's limit."""

import io
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import cast

from msgspec.structs import replace

from cmig_studio.core.errors import BadInput, ServiceError
from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import Picture, Recipe, Ticket
from cmig_studio.core.project import Version
from cmig_studio.core.reasoning import Reasoning
from cmig_studio.core.settings import Settings
from cmig_studio.core.strategy import STRATEGIES
from cmig_studio.core.task import Task
from cmig_studio.generators.base import Drawn, Generator, Request
from cmig_studio.generators.registry import make_generator
from cmig_studio.studio.document import Document
from cmig_studio.studio.jobs import Job, Jobs
from cmig_studio.studio.orders import LAYOUT, Order, Quote, recipes_for
from cmig_studio.studio.thinking import check_drawable

REFERENCE_SIDE = 1536
# After these a claim is worthless. After any other failure the paid picture may still be there.
_FINAL_FAULTS = ("refused", "other")


class Queue:
    def __init__(self, document: Document, jobs: Jobs, settings: Callable[[], Settings]) -> None:
        self._document, self._jobs, self._settings = document, jobs, settings
        self._gates: dict[str, threading.Semaphore] = {}

    def generators(self, order: Order) -> list[Generator]:
        settings = self._settings()
        return [make_generator(name, settings) for name in order.generators or (settings.generator,)]

    def quote(self, order: Order) -> Quote:
        prices = [
            generator.price(recipe)
            for generator in self.generators(order)
            for recipe in recipes_for(order, generator, Reasoning(), self._document.project)
        ]
        return Quote(len(prices), None if None in prices else sum(price or 0 for price in prices))

    def spent(self) -> float:
        """The project's running total in US dollars, the trash included."""
        pictures = self._document.pictures() + self._document.pictures(trashed=True)
        return sum(picture.recipe.cost or 0 for picture in pictures)

    def start(self, metaphor_id: str, order: Order) -> list[Job[Picture]]:
        """Pins the reasoning as it stands, and queues each picture of the order."""
        with self._document.lock:
            reasoning = self._document.metaphor(metaphor_id).reasoning
            check_drawable(reasoning)
            kept = self._kept_sketch_seeds(metaphor_id, order)
            recipes = [
                recipe
                for generator in self.generators(order)
                for recipe in recipes_for(order, generator, reasoning, self._document.project, kept)
            ]
            if any(recipe.generator != "sketch" and not recipe.prompt.strip() for recipe in recipes):
                raise BadInput(tr("A prompt is empty. Write it, or choose Rewrite."))
            version = self._document.pin_version(metaphor_id)
        return [self.enqueue(version, recipe) for recipe in recipes]

    def enqueue(self, version: Version, recipe: Recipe) -> Job[Picture]:
        return self._job(Ticket(metaphor=version.metaphor, version=version.id, recipe=recipe))

    def collect_pending(self) -> list[Job[Picture]]:
        """Fetches the paid pictures that were still being drawn when the project was last closed."""
        tickets = self._document.tickets()
        for delivered in (ticket for ticket in tickets if self._document.has_picture(ticket.id)):
            # The image may have outlived its record, which is then written now.
            self._document.store(self._document.picture(delivered.id))
            self._document.discard_ticket(delivered)
        return [self._job(ticket) for ticket in self._document.tickets() if ticket.claim]

    def _job(self, ticket: Ticket) -> Job[Picture]:
        generator = self._generator(ticket.recipe)
        return self._jobs.start(
            "draw",
            generator.label,
            partial(self._fulfil, ticket),
            metaphor=ticket.metaphor,
            strategy=ticket.recipe.strategy,
            paid=generator.capabilities.paid,
        )

    def _generator(self, recipe: Recipe) -> Generator:
        """Made afresh for each attempt, so that Retry uses a corrected key or address."""
        return make_generator(recipe.generator, self._settings())

    def _fulfil(self, ticket: Ticket, task: Task) -> Picture:
        generator = self._generator(ticket.recipe)
        claimed = next((each for each in self._document.tickets() if each.id == ticket.id), None)
        ticket = claimed or replace(ticket, recipe=replace(ticket.recipe, model=generator.model))
        try:
            with self._turn(generator, task):
                drawn = (
                    generator.collect(claimed.claim, task) if claimed else self._draw(generator, ticket, task)
                )
        except ServiceError as error:
            if error.fault in _FINAL_FAULTS:
                self._document.discard_ticket(ticket)
            raise
        picture = self._keep(ticket, drawn, generator)
        self._document.discard_ticket(ticket)
        return picture

    def _draw(self, generator: Generator, ticket: Ticket, task: Task) -> Drawn:
        def accepted(claim: str) -> None:
            self._document.store(replace(ticket, claim=claim))
            self._document.saver.flush()

        version = cast(Version, self._document.version(ticket.version))
        request = Request(ticket.recipe, version.reasoning, self._reference(ticket.recipe, version.reasoning))
        task.check()
        return generator.draw(request, task, accepted)

    def _keep(self, ticket: Ticket, drawn: Drawn, generator: Generator) -> Picture:
        from cmig_studio.core import imaging

        try:
            header = imaging.inspect(drawn.data)
        except BadInput:
            message = tr("{generator} sent something that is not a whole picture. Try again.")
            raise ServiceError("garbled", message.format(generator=generator.label)) from None
        cost = generator.price(ticket.recipe) if drawn.cost is None else drawn.cost
        picture = Picture(
            id=ticket.id,
            metaphor=ticket.metaphor,
            version=ticket.version,
            suffix=header.suffix,
            width=header.width,
            height=header.height,
            recipe=replace(ticket.recipe, cost=cost),
        )
        self._document.add_picture(picture, drawn.data)
        return picture

    def _reference(self, recipe: Recipe, reasoning: Reasoning) -> bytes | None:
        from cmig_studio.core import imaging
        from cmig_studio.sketch.draw import brief_for, to_png

        if recipe.reference == LAYOUT and recipe.strategy in STRATEGIES:
            return to_png(brief_for(reasoning, recipe.strategy, recipe.style, recipe.aspect, 0))
        if not self._document.has_picture(recipe.reference):
            return None
        # Only the pixels go to the service, never the file's metadata.
        pixels = imaging.decode(
            self._document.image(self._document.picture(recipe.reference)), REFERENCE_SIDE
        )
        file = io.BytesIO()
        pixels.save(file, "PNG")
        return file.getvalue()

    @contextmanager
    def _turn(self, generator: Generator, task: Task) -> Iterator[None]:
        gate = self._gates.setdefault(generator.name, threading.Semaphore(generator.capabilities.concurrency))
        task.report(None, tr("Waiting"))
        while not gate.acquire(timeout=0.1):
            task.check()
        try:
            task.report(None, tr("Drawing"))
            yield
        finally:
            gate.release()

    def _kept_sketch_seeds(self, metaphor_id: str, order: Order) -> set[int]:
        document, project = self._document, self._document.project
        reasoning = document.metaphor(metaphor_id).reasoning
        return {
            recipe.seed or 0
            for picture in document.pictures(metaphor_id)
            if (recipe := picture.recipe).generator == "sketch"
            and recipe.strategy in order.strategies
            and (recipe.style, recipe.aspect) == (project.style, project.aspect)
            and document.reasoning_of(picture) == reasoning
        }
