"""What the generators that call a service have in common."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, TypeVar

from cmig_studio.core.errors import ServiceError, ServiceFault
from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import Recipe
from cmig_studio.core.task import Task
from cmig_studio.generators.base import Capabilities, Generator
from cmig_studio.generators.catalogue import Traits, listing
from cmig_studio.services.endpoint import Endpoint
from cmig_studio.services.faults import fault

if TYPE_CHECKING:
    from cmig_studio.services.http import Link

Reply = TypeVar("Reply")

_POLL_ATTEMPTS = 4
_PASSING_FAULTS = ("unreachable", "timeout", "garbled", "rate", "other")


class RemoteGenerator(Generator):
    # A cloud service charges, and moderates what it is asked for.
    cloud: ClassVar[bool] = True
    # How long a picture may take, and how often to ask about it.
    draw_seconds: ClassVar[float] = 600.0
    poll_seconds: ClassVar[float] = 0.5

    @cached_property
    def suggested_models(self) -> tuple[str, ...]:
        return listing(self.name).current_models()

    @property
    def model(self) -> str:
        return self.service.model.strip() or self._default_model

    @cached_property
    def traits(self) -> Traits:
        return listing(self.name).traits(self.model)

    @property
    def capabilities(self) -> Capabilities:
        return Capabilities(
            qualities=self.traits.qualities,
            max_seed=self.traits.max_seed,
            reference=self.traits.reference,
            moderated=self.cloud,
            paid=self.cloud,
            concurrency=listing(self.name).concurrency,
        )

    @property
    def endpoint(self) -> Endpoint:
        return Endpoint(
            name=self.name,
            label=self.label,
            url=self.url,
            key_need=self.key_need,
            local_only=self.settings.local_only,
            model=self.model,
            offer=next((each for each in self.suggested_models if each != self.model), ""),
        )

    def price(self, recipe: Recipe) -> float | None:
        price = self.traits.price
        return price.get(recipe.quality) if isinstance(price, dict) else price

    def notice(self) -> str:
        if not self.traits.retired:
            return ""
        message = tr("{service} retired “{model}” on {date}. Choose “{offer}” or another model in Settings.")
        return message.format(
            service=self.label, model=self.model, date=self.traits.ends, offer=self._default_model
        )

    def prompt_cut(self, prompt: str) -> int | None:
        limit = self.traits.max_prompt
        return limit if limit and len(prompt) > limit else None

    def credentials(self, key: str) -> Mapping[str, str]:
        """The headers that carry a key."""
        return {}

    def link(self, task: Task, *, draws: bool = False, timeout: float | None = None) -> "Link":
        """With `draws`, for the request that makes the picture, which is slow and may be paid for."""
        from cmig_studio.services.http import REPLY_SECONDS, Link, key_for

        key = key_for(self.endpoint)
        timeout = timeout or (self.draw_seconds if draws else REPLY_SECONDS)
        headers = self.credentials(key) if key else None
        return Link(self.endpoint, task, headers, paid=draws and self.cloud, timeout=timeout)

    def patiently(self, ask: Callable[[], Reply], task: Task) -> Reply:
        """Outlasts a hiccup, for a question about a job: those are free to repeat."""
        for attempt in range(1, _POLL_ATTEMPTS):
            try:
                return ask()
            except ServiceError as error:
                if error.fault not in _PASSING_FAULTS:
                    raise
            task.sleep(self.poll_seconds * 2**attempt)
        return ask()

    def fault(self, kind: ServiceFault, said: str = "") -> ServiceError:
        return fault(self.endpoint, kind, said)

    def ready(self) -> str:
        """What Test Connection says of a service that has the model."""
        message = tr("Connected. “{model}” is available.").format(model=self.model)
        if self.traits.ends:
            message += " " + tr("It retires on {date}.").format(date=self.traits.ends)
        return message

    @property
    def _default_model(self) -> str:
        return next(iter(self.suggested_models), "")
