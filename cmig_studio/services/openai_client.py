"""The `openai` package's client, for images, moderation and every OpenAI-compatible chat server."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

import httpx2
import msgspec
import openai

from cmig_studio.core.task import Task
from cmig_studio.services.endpoint import Endpoint
from cmig_studio.services.faults import rejection
from cmig_studio.services.http import REPLY_SECONDS, Link, key_for, resending
from cmig_studio.services.keys import environment_applies

Reply = TypeVar("Reply")

_PLAIN_HEADERS = (
    "host",
    "accept",
    "content-",
    "transfer-encoding",
    "connection",
    "user-agent",
    "x-stainless-",
)


def call_openai(
    endpoint: Endpoint,
    task: Task,
    call: Callable[[openai.OpenAI], Reply],
    *,
    paid: bool = False,
    timeout: float = REPLY_SECONDS,
) -> Reply:
    """Runs `call`, again only after a rate limit. Read any stream to its end inside it.

    A failure is a `ServiceError`; one that the server replied with is a `faults.Rejection`.
    """
    key = key_for(endpoint)
    with Link(endpoint, task, paid=paid, timeout=timeout) as link:
        link.client.event_hooks["request"].append(partial(_set_credentials, endpoint, key))
        return resending(partial(_attempt, link, call), task)


def decoded(response: httpx2.Response, reply: type[Reply]) -> Reply:
    """A raw reply, validated, as the package's own models are not. Use it inside `call`."""
    return msgspec.json.decode(response.content, type=reply)


def _attempt(link: Link, call: Callable[[openai.OpenAI], Reply]) -> Reply:
    try:
        # The real key goes in with `_set_credentials`. With none here, the package takes the environment's.
        client = openai.OpenAI(
            api_key="placeholder",
            base_url=link.endpoint.url,
            max_retries=0,
            timeout=link.client.timeout,
            http_client=link.client,
        )
        return call(client)
    except openai.APIStatusError as error:
        reply = error.response
        raise rejection(link.endpoint, reply.status_code, reply.content, reply.headers) from None
    except openai.APIConnectionError as error:
        raise link.failure(error.__cause__) from None
    except openai.APIError as error:
        # An error event in a stream.
        raise rejection(link.endpoint, 200, msgspec.json.encode({"error": error.body}), {}) from None
    except (httpx2.HTTPError, httpx2.InvalidURL, msgspec.DecodeError, ValueError, RecursionError) as error:
        raise link.failure(error) from None


def _set_credentials(endpoint: Endpoint, key: str, request: httpx2.Request) -> None:
    """The package adds an organisation, a project and more from the environment, whatever the server."""
    if not (endpoint.name == "openai" and environment_applies(endpoint.name, endpoint.url)):
        for name in [name for name in request.headers if not name.startswith(_PLAIN_HEADERS)]:
            del request.headers[name]
    request.headers.pop("Authorization", None)
    if key:
        request.headers["Authorization"] = f"Bearer {key}"
