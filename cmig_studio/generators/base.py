"""The interface of an image generator."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar, Literal

from msgspec import Struct

from cmig_studio.core.aspect import ASPECTS
from cmig_studio.core.errors import BadInput, ServiceError
from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import Recipe
from cmig_studio.core.reasoning import Reasoning
from cmig_studio.core.settings import Service, Settings
from cmig_studio.core.task import Task
from cmig_studio.services.endpoint import KeyNeed


class Capabilities(Struct, frozen=True, kw_only=True):
    """What the chosen model supports. The window shows no control for the rest."""

    aspects: tuple[str, ...] = ASPECTS
    # The default comes first.
    qualities: tuple[str, ...] = ()
    # The largest seed it takes; None where it takes none.
    max_seed: int | None = None
    reference: bool = False
    # Whether the service or the model checks what it is asked for.
    moderated: bool = False
    paid: bool = False
    # How many requests may run at once.
    concurrency: int = 1


class Request(Struct, frozen=True):
    """One picture. The recipe is complete but for its cost."""

    recipe: Recipe
    reasoning: Reasoning
    # A PNG or JPEG file.
    reference: bytes | None = None


class Drawn(Struct, frozen=True):
    # The file exactly as the generator sent it.
    data: bytes
    cost: float | None = None
    # The model that drew it, where the server chooses and says so.
    model: str = ""


class ClaimLost(ServiceError):
    """The job behind a claim will never deliver. After any other failure its picture may still be there."""


class Option(Struct, frozen=True):
    """A row of the generator's Settings form. Its value is text in `Service.options`, under `name`."""

    name: str
    label: str
    kind: Literal["text", "file", "choice", "whole number", "number"] = "text"
    # What an empty field means.
    default: str = ""
    choices: tuple[str, ...] = ()
    hint: str = ""
    # The least and the most that a number may be.
    limits: tuple[float, float] = (0, 0)


class Generator(ABC):
    """Only `draw`, `collect`, `check` and `warm_up` may be slow: the window calls the rest on its thread."""

    name: ClassVar[str]
    label: ClassVar[str]
    # A key is saved under `name` and `url`.
    key_need: ClassVar[KeyNeed] = "none"
    # What Settings says of the service, such as where to get a key.
    hint: ClassVar[str] = ""
    options: ClassVar[tuple[Option, ...]] = ()
    # Whether it has `collect`.
    collects: ClassVar[bool] = False

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.service = settings.generators.get(self.name, Service())

    @property
    def model(self) -> str:
        return self.service.model

    @property
    def suggested_models(self) -> tuple[str, ...]:
        """The default comes first. Any other id may be typed."""
        return ()

    @property
    def default_url(self) -> str:
        """Empty for a generator that is not a service."""
        return ""

    @property
    def url(self) -> str:
        return self.service.url.strip() or self.default_url

    @property
    @abstractmethod
    def capabilities(self) -> Capabilities: ...

    @abstractmethod
    def draw(self, request: Request, task: Task, accepted: Callable[[str], None]) -> Drawn:
        """Makes the picture, on a worker thread.

        Once a paid request may have been accepted, this waits for its picture even after Cancel. A service
        whose jobs outlive the connection passes `accepted` a ticket, which `collect` can redeem later.
        """

    def collect(self, ticket: str, task: Task) -> Drawn:
        raise NotImplementedError

    def price(self, recipe: Recipe) -> float | None:
        """The estimate for one picture in US dollars; None where it is not known."""
        return 0.0

    def check(self, task: Task) -> str:
        """Test Connection: says what it found, free of charge, or raises what is wrong."""
        return ""

    def warm_up(self) -> None:  # noqa: B027
        """Loads what the first picture would otherwise wait for. It sends nothing."""

    def text(self, option: Option) -> str:
        return self.service.options.get(option.name, "").strip() or option.default

    def number(self, option: Option) -> float:
        low, high = option.limits
        try:
            value = (int if option.kind == "whole number" else float)(self.text(option).replace(",", "."))
            if low <= value <= high:
                return value
        except ValueError:
            pass
        message = tr("“{option}” of {service} must be a number from {low} to {high}. Correct it in Settings.")
        raise BadInput(message.format(option=option.label, service=self.label, low=low, high=high))

    def notice(self) -> str:
        """What the designer must hear before the first picture, such as the size of a download."""
        return ""

    def prompt_cut(self, prompt: str) -> int | None:
        """How many characters of the prompt the model reads, if it would not read them all."""
        return None
