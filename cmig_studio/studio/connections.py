"""Reasoners and generators as things to set up: one description of both, from which a form can be built."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from cmig_studio.core.errors import BadInput
from cmig_studio.core.i18n import tr
from cmig_studio.core.settings import Service
from cmig_studio.core.task import Task
from cmig_studio.generators.base import Generator, Option
from cmig_studio.generators.registry import GENERATORS, make_generator
from cmig_studio.reasoning.registry import reasoner_choices
from cmig_studio.services import keys
from cmig_studio.services.chat import ServiceChat
from cmig_studio.services.endpoint import origin
from cmig_studio.services.presets import chat_endpoint, default_url, preset_of, unused_name

if TYPE_CHECKING:
    from cmig_studio.studio.studio import Studio


class Connection(ABC):
    """The methods that take a `Task` wait for the network or the keyring."""

    title: str
    hint: str
    # Whether it has an address and a model; without them it runs in the studio.
    is_service: bool
    takes_key: bool
    default_url = ""
    suggested_models: tuple[str, ...] = ()
    options: tuple[Option, ...] = ()
    can_check = True
    can_remove = False

    def __init__(self, studio: "Studio", name: str) -> None:
        self._studio, self.name = studio, name

    @property
    @abstractmethod
    def service(self) -> Service: ...

    @property
    @abstractmethod
    def in_use(self) -> bool: ...

    @property
    @abstractmethod
    def model(self) -> str:
        """Empty where the server decides."""

    @abstractmethod
    def use(self) -> None: ...

    @abstractmethod
    def check(self, task: Task) -> str: ...

    @abstractmethod
    def _store(self, service: Service) -> None: ...

    @property
    def url(self) -> str:
        return self.service.url or self.default_url

    def change(self, service: Service) -> None:
        """Settings hold no secret, so an address with a password in it is never stored."""
        if service.url and (not origin(service.url) or "?" in service.url):
            raise BadInput(
                tr("Write the address in full, from http:// or https://, with no password or key.")
            )
        if service != self.service:
            self._store(service)

    def notice(self) -> str:
        return ""

    def listed_models(self, task: Task) -> list[str]:
        return []

    def key_place(self, task: Task) -> keys.KeyPlace:
        return keys.key_place(self.name, self.url)

    def save_key(self, key: str, task: Task) -> keys.KeyPlace:
        keys.save_key(self.name, self.url, key)
        return self.key_place(task)

    def forget_key(self, task: Task) -> keys.KeyPlace:
        keys.forget_key(self.name, self.url)
        return self.key_place(task)


class ReasonerConnection(Connection):
    def __init__(self, studio: "Studio", name: str) -> None:
        super().__init__(studio, name)
        self.title = reasoner_choices(studio.settings).get(name, name)
        self.is_service = self.takes_key = self.can_check = name not in ("builtin", "local")
        self.can_remove = self.is_service and name != "openai"
        self.default_url, self.suggested_models = default_url(name), preset_of(name).models
        self.hint = _reasoner_hint(name)

    @property
    def service(self) -> Service:
        return self._studio.settings.endpoints.get(self.name, Service())

    @property
    def in_use(self) -> bool:
        return self._studio.settings.reasoner == self.name

    @property
    def model(self) -> str:
        return chat_endpoint(self.name, self._studio.settings).model

    def use(self) -> None:
        self._studio.configure(reasoner=self.name)

    def check(self, task: Task) -> str:
        return ServiceChat(self.name, self._studio.settings).check(task)

    def listed_models(self, task: Task) -> list[str]:
        return ServiceChat(self.name, self._studio.settings).models(task)

    def remove(self) -> None:
        """Its key goes too, unless a generator of the same name shares it."""
        settings, url = self._studio.settings, self.url
        others = {name: service for name, service in settings.endpoints.items() if name != self.name}
        self._studio.configure(endpoints=others, reasoner="builtin" if self.in_use else settings.reasoner)
        if self.name not in GENERATORS:
            self._studio.jobs.start(
                "quiet", tr("Forgetting the key"), lambda _: keys.forget_key(self.name, url)
            )

    def _store(self, service: Service) -> None:
        self._studio.configure(endpoints={**self._studio.settings.endpoints, self.name: service})


class GeneratorConnection(Connection):
    def __init__(self, studio: "Studio", name: str) -> None:
        super().__init__(studio, name)
        generator = self._generator
        self.title, self.hint, self.options = generator.label, generator.hint, generator.options
        self.default_url, self.suggested_models = generator.default_url, generator.suggested_models
        self.is_service, self.takes_key = bool(generator.default_url), generator.key_need != "none"
        self.can_check = type(generator).check is not Generator.check

    @property
    def service(self) -> Service:
        return self._generator.service

    @property
    def in_use(self) -> bool:
        return self._studio.settings.generator == self.name

    @property
    def model(self) -> str:
        return self._generator.model

    @property
    def moderated(self) -> bool:
        return self._generator.capabilities.moderated

    def use(self) -> None:
        self._studio.configure(generator=self.name)

    def check(self, task: Task) -> str:
        return self._generator.check(task)

    def notice(self) -> str:
        return self._generator.notice()

    @property
    def _generator(self) -> Generator:
        return make_generator(self.name, self._studio.settings)

    def _store(self, service: Service) -> None:
        self._studio.configure(generators={**self._studio.settings.generators, self.name: service})


def reasoners(studio: "Studio") -> list[Connection]:
    return [ReasonerConnection(studio, name) for name in reasoner_choices(studio.settings)]


def generators(studio: "Studio") -> list[GeneratorConnection]:
    return [GeneratorConnection(studio, name) for name in GENERATORS]


def add_reasoner(studio: "Studio", preset: str) -> ReasonerConnection:
    name = unused_name(preset, studio.settings)
    studio.configure(endpoints={**studio.settings.endpoints, name: Service()})
    return ReasonerConnection(studio, name)


def _reasoner_hint(name: str) -> str:
    if name == "builtin":
        return tr(
            "Instant and free, with no download and no key. It reads English, from a model-written lexicon."
        )
    if name == "local":
        return tr(
            "A language model that the studio runs on this computer. One download, and then it works offline."
        )
    if site := preset_of(name).keys_at:
        return tr("Make a key at {site}. Each metaphor takes about eight short, paid requests.").format(
            site=site
        )
    return tr("Start the server and load a model there. Test Connection then lists its models.")
