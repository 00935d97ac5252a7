"""One plain message for each way in which a service fails, and which of them a reply means."""

import re
from collections.abc import Iterator, Mapping

import msgspec

from cmig_studio.core.errors import ServiceError, ServiceFault
from cmig_studio.core.i18n import tr
from cmig_studio.services.endpoint import Endpoint, origin
from cmig_studio.services.keys import KEY_VARIABLES, environment_applies, key_place, redact

MAX_QUOTE = 300
_MAX_ERROR_BYTES = 100_000
_REFUSAL_CODES = {
    "moderation_blocked", "content_policy_violation", "content_filter", "safety", "image_safety",
    "prohibited_content", "image_prohibited_content", "recitation", "image_recitation", "image_other",
    "blocklist", "spii", "language", "content_blocked", "no_image",
}  # fmt: skip
_CREDIT_CODES = {"insufficient_quota", "quota_exceeded", "billing_hard_limit_reached", "billing_not_active"}
_KEY_CODES = {"invalid_api_key", "api_key_invalid", "authentication"}
_WORDED = ("message", "msg", "detail", "error", "errors", "loc")
_NO_MODEL = re.compile(r"\bmodel(\b|s/).{0,120}\b(not found|not exist|deprecated|retired|shut down)", re.I)


class Rejection(ServiceError):
    """An error reply. `said` is the service's own wording, without keys."""

    def __init__(self, error: ServiceError, status: int, said: str, retry_after: float | None) -> None:
        super().__init__(error.fault, str(error))
        self.status, self.said, self.retry_after = status, said, retry_after


def quoted(words: str) -> str:
    """A server's words, fit to show: no key, one line, short."""
    line = " ".join("".join(c if c.isprintable() else " " for c in redact(words[:_MAX_ERROR_BYTES])).split())
    return line if len(line) <= MAX_QUOTE else f"{line[:MAX_QUOTE]}…"


def fault(endpoint: Endpoint, kind: ServiceFault, said: str = "") -> ServiceError:
    message = {
        "unreachable": tr("{service} does not answer at {address}. Check that it is running and online."),
        "key": tr("{service} does not accept the key. Enter a valid one in Settings."),
        "credit": tr("Your {service} account is out of credit or quota. Top it up, then try again."),
        "refused": tr("{service} refused this under its content rules. Reword the prompt."),
        "model": tr("{service} has no model “{model}”: it may be retired. Choose {offer} in Settings."),
        "rate": tr("{service} is getting too many requests. Wait a minute, then try again."),
        "timeout": tr("{service} took too long to answer. Try again later."),
        "garbled": tr("The reply from {service} was cut short or can't be read. Try again."),
        "other": tr("{service} could not do this. Try again, or check its settings."),
    }[kind]
    has_offer = endpoint.offer not in ("", endpoint.model)
    message = message.format(
        service=endpoint.label,
        address=origin(endpoint.url),
        model=quoted(endpoint.model),
        offer=tr("“{model}” or another").format(model=endpoint.offer) if has_offer else tr("another"),
    )
    if kind == "key" and key_place(endpoint.name, endpoint.url) == "environment":
        message = tr("{service} does not accept the key in {variable}. Correct it, or unset it.")
        message = message.format(service=endpoint.label, variable=KEY_VARIABLES[endpoint.name])
    if words := quoted(said):
        message += " " + tr("It says: “{words}”").format(words=words)
    return ServiceError(kind, message)


def missing_key(endpoint: Endpoint) -> ServiceError:
    message = tr("{service} needs a key for {address}. Add one in Settings.")
    if environment_applies(endpoint.name, endpoint.url):
        message = tr("{service} needs a key for {address}. Add one in Settings, or set {variable}.")
    address, variable = origin(endpoint.url), KEY_VARIABLES.get(endpoint.name)
    return ServiceError("key", message.format(service=endpoint.label, address=address, variable=variable))


def wrong_address(endpoint: Endpoint) -> ServiceError:
    message = tr("The server at {address} does not answer as {service} does. Check the address in Settings.")
    return ServiceError("unreachable", message.format(service=endpoint.label, address=origin(endpoint.url)))


def rejection(endpoint: Endpoint, status: int, body: bytes, headers: Mapping[str, str]) -> Rejection:
    """What an error reply means. Services word them differently, so it looks wherever any of them says."""
    try:
        fields = list(_fields(msgspec.json.decode(body[:_MAX_ERROR_BYTES])))
    except (msgspec.DecodeError, ValueError, RecursionError):
        fields = []
    codes = {value.casefold() for name, value in fields if name in ("code", "type", "reason")}
    said = " ".join(dict.fromkeys(v for name, v in fields if name in _WORDED))
    if status == 200:
        # An error inside a successful reply may carry its status as its code.
        status = next((int(code) for code in codes if re.fullmatch("[45][0-9][0-9]", code)), status)
    if codes & _REFUSAL_CODES:
        error = fault(endpoint, "refused", said)
    elif status == 402 or codes & _CREDIT_CODES:
        error = fault(endpoint, "credit")
    elif status == 401 or codes & _KEY_CODES:
        error = fault(endpoint, "key")
    elif status == 429:
        error = fault(endpoint, "rate")
    elif "model_not_found" in codes or ("param", "model") in fields or _NO_MODEL.search(said):
        error = fault(endpoint, "model")
    elif status == 403 and endpoint.key_need != "none":
        error = fault(endpoint, "key", said)
    elif status in (408, 504):
        error = fault(endpoint, "timeout")
    elif status in (404, 405) or 300 <= status < 400:
        error = wrong_address(endpoint)
    else:
        error = fault(endpoint, "other", said or f"HTTP {status}")
    wait = re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", headers.get("retry-after", ""))
    return Rejection(error, status, quoted(said), float(wait[0]) if wait else None)


def _fields(value: object, name: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, each in value.items():
            yield from _fields(each, key)
    elif isinstance(value, list):
        for each in value:
            yield from _fields(each, name)
    elif isinstance(value, str | int):
        yield name, str(value)
