"""A language model behind any OpenAI-compatible server. Making one is free: `openai` loads on first use."""

import base64
import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, get_args

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from cmig_studio.core.chat import Message, Reply
from cmig_studio.core.errors import ServiceError
from cmig_studio.core.i18n import tr, trn
from cmig_studio.core.settings import Settings
from cmig_studio.core.task import Task
from cmig_studio.services.endpoint import Endpoint
from cmig_studio.services.faults import Rejection, fault, quoted, rejection, wrong_address
from cmig_studio.services.keys import redact
from cmig_studio.services.presets import Format, Preset, chat_endpoint, preset_of, presets
from cmig_studio.services.replies import reply_in
from cmig_studio.services.schemas import Schema, outline, strict_schema

if TYPE_CHECKING:
    import httpx2
    from openai import OpenAI

# A large model on a CPU loads, reads and writes within this.
ANSWER_SECONDS = 300.0
LIST_SECONDS = 15.0

_FORMATS: tuple[Format, ...] = get_args(Format)
_ABOUT_FORMAT = re.compile(r"response.format|json.(schema|object)|schema|grammar|requested parameters", re.I)
_ABOUT_EXTRAS = re.compile(r"temperature|max_tokens|reasoning|think|provider", re.I)
_CANNOT_CHAT = re.compile(
    r"embed|rerank|minilm|\bbge\b|whisper|tts|audio|realtime|transcribe|image|dall-e|sora|veo|moderation",
    re.I,
)
# Ollama passes these on to its own servers, though its address is on this computer.
_RUNS_ELSEWHERE = re.compile(r"[:-]cloud$")


class _Manner(Struct, frozen=True):
    """How much a request may ask of a server."""

    format: Format
    extras: dict[str, Any]


class _Said(Struct):
    content: str | None = None
    refusal: str | None = None
    reasoning: str | None = None
    reasoning_content: str | None = None


class _Choice(Struct):
    message: _Said | None = None
    finish_reason: str | None = None
    error: object = None


class _Completion(Struct):
    choices: list[_Choice] | None = None
    error: object = None


class _Model(Struct):
    id: str
    owned_by: str | None = None


class _Listing(Struct):
    # Ollama's is null while it has no model.
    data: list[_Model] | None


# What each server has been found to take, by address and model.
_learned: dict[tuple[str, str], _Manner] = {}


class ServiceChat:
    def __init__(self, name: str, settings: Settings) -> None:
        self.endpoint = chat_endpoint(name, settings)
        self._preset = preset_of(name)
        self._found: tuple[Endpoint, Preset] | None = None

    @property
    def label(self) -> str:
        """The service's name stands in for a model that its list decides, so that this never changes."""
        return self.endpoint.model or self.endpoint.label

    def ask(self, messages: Sequence[Message], reply: type[Reply], task: Task) -> Reply:
        endpoint, preset = self._with_model(task)
        schema, server = strict_schema(reply), (endpoint.url, endpoint.model)
        manner = _learned.get(server, _Manner(preset.format, preset.body))
        while True:
            try:
                body = _complete(endpoint, _request(messages, schema, manner), task)
            except Rejection as error:
                if not (plainer := _stepped_down(manner, error)):
                    raise
                manner = plainer
            else:
                _learned[server] = manner
                return _read(endpoint, body, reply)

    def models(self, task: Task) -> list[str]:
        """The server's own list, less the models that can't chat."""
        return sorted(model.id for model in self._list(task))

    def check(self, task: Task) -> str:
        """Test Connection: says what it found, free of charge, or raises what is wrong."""
        if path := self._preset.key_check:
            import httpx2

            _call(self.endpoint, task, LIST_SECONDS, lambda ai: ai.get(path, cast_to=httpx2.Response))
        listed = self._list(task)
        model = self.endpoint.model or self._choose(listed).id
        _stay_here(replace(self.endpoint, model=model))
        if not {model, f"{model}:latest"} & {each.id for each in listed}:
            message = tr("{service} answers, but does not list “{model}”. Choose one of its models.")
            raise ServiceError("model", message.format(service=self.endpoint.label, model=quoted(model)))
        message = trn(
            "{service} answers, with {count} model. The studio uses {model}.",
            "{service} answers, with {count} models. The studio uses {model}.",
            len(listed),
        )
        return message.format(service=self.endpoint.label, count=len(listed), model=quoted(model))

    def _with_model(self, task: Task) -> tuple[Endpoint, Preset]:
        if self.endpoint.model:
            return self.endpoint, self._preset
        if self._found is None:
            try:
                listed = self._list(task)
            except Rejection as error:
                # A proxy may have no list, and still serve the models of the service behind it.
                if error.status not in (404, 405) or not self._preset.models:
                    raise
                listed = [_Model(self._preset.models[0])]
            model = self._choose(listed)
            known = (each for each in presets().values() if each.owner and each.owner == model.owned_by)
            self._found = replace(self.endpoint, model=model.id), next(known, self._preset)
        return self._found

    def _choose(self, listed: list[_Model]) -> _Model:
        if not listed:
            message = tr(
                "{service} answers, but has no language model. Load one there, or name one in Settings."
            )
            raise ServiceError("model", message.format(service=self.endpoint.label))
        usual = self._preset.models[:1]
        return min(listed, key=lambda model: (model.id not in usual, bool(_RUNS_ELSEWHERE.search(model.id))))

    def _list(self, task: Task) -> list[_Model]:
        body = _call(
            self.endpoint, task, LIST_SECONDS, lambda ai: ai.models.with_raw_response.list().http_response
        )
        try:
            listed = msgspec.json.decode(body, type=_Listing).data or []
        except (msgspec.DecodeError, ValueError, RecursionError):
            raise wrong_address(self.endpoint) from None
        # Gemini lists its ids under a prefix that requests go without.
        named = (_Model(redact(model.id).removeprefix("models/"), model.owned_by) for model in listed)
        return [model for model in named if not _CANNOT_CHAT.search(model.id)]


def _call(
    endpoint: Endpoint, task: Task, seconds: float, call: "Callable[[OpenAI], httpx2.Response]"
) -> bytes:
    """The reply's own bytes: the package takes any page for a valid reply."""
    from cmig_studio.services.openai_client import call_openai

    return call_openai(endpoint, task, call, timeout=seconds).content


def _complete(endpoint: Endpoint, request: dict[str, Any], task: Task) -> bytes:
    _stay_here(endpoint)

    def create(ai: "OpenAI") -> "httpx2.Response":
        return ai.chat.completions.with_raw_response.create(model=endpoint.model, **request).http_response

    return _call(endpoint, task, ANSWER_SECONDS, create)


def _stay_here(endpoint: Endpoint) -> None:
    if endpoint.local_only and _RUNS_ELSEWHERE.search(endpoint.model):
        message = tr(
            "{model} runs in the cloud, and “Nothing leaves this computer” is on. "
            "Choose another model, or turn the switch off in Settings."
        )
        raise ServiceError("blocked", message.format(model=quoted(endpoint.model)))


def _request(messages: Sequence[Message], schema: Schema, manner: _Manner) -> dict[str, Any]:
    # Some servers ignore the format, and `json_object` demands the word JSON.
    shape = f"Answer with one JSON object and nothing else, of this shape: {outline(schema)}"
    instructions = [*(message.text for message in messages if message.role == "system"), shape]
    turns = [_turn(message) for message in messages if message.role != "system"]
    request: dict[str, Any] = {
        "messages": [{"role": "system", "content": "\n\n".join(instructions)}, *turns],
        "extra_body": manner.extras,
    }
    if manner.format != "text":
        request["response_format"] = {"type": manner.format}
    if manner.format == "json_schema":
        request["response_format"]["json_schema"] = {"name": "reply", "strict": True, "schema": schema}
    return request


def _turn(message: Message) -> dict[str, object]:
    if message.image is None:
        return {"role": message.role, "content": message.text}
    kind = "png" if message.image.startswith(b"\x89PNG") else "jpeg"
    image = {"url": f"data:image/{kind};base64,{base64.b64encode(message.image).decode()}"}
    parts = [{"type": "text", "text": message.text}, {"type": "image_url", "image_url": image}]
    return {"role": message.role, "content": parts}


def _stepped_down(manner: _Manner, error: Rejection) -> _Manner | None:
    """A plainer request, where this one was turned away, and so not charged, for what it asked."""
    if error.status not in (400, 404, 422) or error.fault in ("refused", "key", "credit"):
        return None
    if manner.format != "text" and _ABOUT_FORMAT.search(error.said):
        return replace(manner, format=_FORMATS[_FORMATS.index(manner.format) + 1])
    return replace(manner, extras={}) if manner.extras and _ABOUT_EXTRAS.search(error.said) else None


def _read(endpoint: Endpoint, body: bytes, reply: type[Reply]) -> Reply:
    try:
        completion = msgspec.json.decode(body, type=_Completion)
    except (msgspec.DecodeError, ValueError, RecursionError):
        raise fault(endpoint, "garbled") from None
    choice = (completion.choices or [_Choice()])[0]
    if error := completion.error or choice.error:
        raise rejection(endpoint, 200, msgspec.json.encode({"error": error}), {})
    said = choice.message or _Said()
    if said.refusal or choice.finish_reason == "content_filter":
        raise fault(endpoint, "refused", said.refusal or "")
    is_cut = choice.finish_reason == "length"
    # Some servers file the whole answer under thoughts. Thoughts that were cut short hold only drafts.
    thoughts = "" if is_cut else said.reasoning_content or said.reasoning or ""
    if (found := reply_in(redact((said.content or "").strip() or thoughts), reply)) is not None:
        return found
    if is_cut:
        message = tr("{model} ran out of room before it finished. Try again, or choose another model.")
        raise ServiceError("garbled", message.format(model=quoted(endpoint.model)))
    raise fault(endpoint, "garbled")
