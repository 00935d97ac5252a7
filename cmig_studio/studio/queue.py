"""One queue for every generator: a job a picture, within each service's limit."""

import io
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from cmig_studio.core.errors import BadInput, ServiceError
from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import Picture, Recipe, Ticket
from cmig_studio.core.project import Metaphor, Version
from cmig_studio.core.reasoning import Reasoning
from cmig_studio.core.settings import Settings
from cmig_studio.core.task import Task
from cmig_studio.generators.base import ClaimLost, Drawn, Generator, Request
from cmig_studio.generators.registry import GENERATORS, make_generator
from cmig_studio.studio.document import Document
from cmig_studio.studio.gate import Gate
from cmig_studio.studio.jobs import Job, Jobs
from cmig_studio.studio.orders import LAYOUT, Order, Quote, fitted, recipes_for
from cmig_studio.studio.thinking import check_drawable

# Services charge for a reference by the megapixel.
REFERENCE_SIDE = 1024
# Each has a thread, and a project can come from anyone. The rest wait for the next opening.
MAX_COLLECTED = 500


class Queue:
    def __init__(self, document: Document, jobs: Jobs, settings: Callable[[], Settings]) -> None:
        self._document, self._jobs, self._settings = document, jobs, settings
        self._gates: dict[str, Gate] = {}
        # The ids of the tickets that have had a job since the project was opened.
        self._queued: set[str] = set()

    def generators(self, order: Order) -> list[Generator]:
        settings = self._settings()
        return [
            make_generator(name, settings)
            for name in dict.fromkeys(order.generators) or (settings.generator,)
        ]

    def quote(self, order: Order) -> Quote:
        prices = [
            generator.price(recipe)
            for generator in self.generators(order)
            for recipe in recipes_for(order, generator, Reasoning(), self._document.project)
        ]
        return Quote(len(prices), None if None in prices else sum(price or 0 for price in prices))

    def warm_up(self, order: Order) -> None:
        """For a worker thread, once the generators are chosen, so that Generate waits for no import."""
        for generator in self.generators(order):
            generator.warm_up()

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
        tickets = [ticket for ticket in self._document.tickets() if ticket.id not in self._queued]
        for delivered in (ticket for ticket in tickets if self._document.has_picture(ticket.id)):
            # The image may have outlived its record, which is then written now.
            self._document.store(self._document.picture(delivered.id))
            self._document.discard_ticket(delivered)
        waiting = [ticket for ticket in tickets if self._is_collectable(ticket)]
        return [self._job(ticket) for ticket in waiting[:MAX_COLLECTED]]

    def _is_collectable(self, ticket: Ticket) -> bool:
        if not ticket.claim or self._document.has_picture(ticket.id):
            return False
        return ticket.recipe.generator in GENERATORS and self._generator(ticket.recipe).collects

    def _job(self, ticket: Ticket) -> Job[Picture]:
        from cmig_studio.sketch.threads import claim_main_thread

        claim_main_thread()
        generator = self._generator(ticket.recipe)
        can = generator.capabilities
        gate = self._gates.setdefault(generator.name, Gate(can.concurrency))
        self._queued.add(ticket.id)
        return self._jobs.start(
            "draw",
            generator.label,
            partial(self._fulfil, ticket, gate, threading.Lock()),
            metaphor=ticket.metaphor,
            strategy=ticket.recipe.strategy,
            paid=can.paid,
        )

    def _generator(self, recipe: Recipe) -> Generator:
        return make_generator(recipe.generator, self._settings())

    def _fulfil(self, ticket: Ticket, gate: Gate, one_attempt: threading.Lock, task: Task) -> Picture:
        # Retry pressed twice must not pay twice.
        with one_attempt:
            if self._document.has_picture(ticket.id):
                return self._document.picture(ticket.id)
            task.report(None, tr("Waiting"))
            with gate.turn(task):
                # Made only now, so that it has the settings as they are when the request leaves.
                generator = self._generator(ticket.recipe)
                ticket, drawn = self._obtain(generator, ticket, task)
            picture = self._keep(ticket, drawn, generator)
            self._settle(ticket)
            return picture

    def _obtain(self, generator: Generator, ticket: Ticket, task: Task) -> tuple[Ticket, Drawn]:
        try:
            if claimed := next((each for each in self._document.tickets() if each.id == ticket.id), None):
                task.report(None, tr("Collecting"))
                return claimed, generator.collect(claimed.claim, task)
            ticket = replace(ticket, recipe=fitted(ticket.recipe, generator, generator.capabilities))
            return ticket, self._draw(generator, ticket, task)
        except ClaimLost:
            self._settle(ticket)
            raise

    def _draw(self, generator: Generator, ticket: Ticket, task: Task) -> Drawn:
        def accepted(claim: str) -> None:
            from cmig_studio.services.keys import redact

            self._document.store(replace(ticket, claim=redact(claim)))
            self._document.saver.flush()

        recipe, version = ticket.recipe, self._document.version(ticket.version)
        reasoning = version.reasoning if version else Reasoning(text=recipe.text)
        request = Request(recipe, reasoning, self._reference(recipe, reasoning, task))
        if generator.settings.check_prompts and not generator.capabilities.moderated:
            from cmig_studio.generators.moderation import check_prompt

            task.report(None, tr("Checking the prompt"))
            check_prompt(recipe, generator.settings, task)
        task.report(None, tr("Drawing"))
        task.check()
        return generator.draw(request, task, accepted)

    def _settle(self, ticket: Ticket) -> None:
        """Written at once, since a picture can arrive after the project was closed."""
        if any(each.id == ticket.id for each in self._document.tickets()):
            self._document.discard_ticket(ticket)
            self._document.saver.flush()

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
            recipe=replace(ticket.recipe, cost=cost, model=drawn.model or ticket.recipe.model),
        )
        try:
            self._document.metaphor(ticket.metaphor)
        except KeyError:
            # Its file was lost while the picture was being drawn.
            self._document.store(Metaphor(ticket.metaphor, Reasoning(text=ticket.recipe.text)))
        self._document.add_picture(picture, drawn.data)
        return picture

    def _reference(self, recipe: Recipe, reasoning: Reasoning, task: Task) -> bytes | None:
        from cmig_studio.core import imaging

        if not recipe.reference:
            return None
        if recipe.reference == LAYOUT:
            live = Request(replace(recipe, seed=0), reasoning)
            source: bytes | Path = (
                make_generator("sketch", self._settings()).draw(live, task, lambda _: None).data
            )
        elif self._document.has_picture(recipe.reference):
            source = self._document.image(self._document.picture(recipe.reference))
        else:
            raise BadInput(tr("The reference picture is not in this project. Choose another, or none."))
        # Only the pixels go to the service, never the file's metadata.
        file = io.BytesIO()
        imaging.decode(source, REFERENCE_SIDE).save(file, "PNG", compress_level=3)
        return file.getvalue()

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
