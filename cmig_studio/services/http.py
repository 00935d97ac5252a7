"""Every request to a service passes here: the guard, the limits, Cancel, and faults in plain words."""

import logging
import socket
import ssl
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, suppress
from functools import cache
from typing import Any, Self, TypeVar, cast

import httpx2
import msgspec

from cmig_studio.core.errors import Cancelled, ServiceError, StudioError
from cmig_studio.core.i18n import tr
from cmig_studio.core.task import Task
from cmig_studio.services.endpoint import Endpoint, guard, is_loopback
from cmig_studio.services.faults import Rejection, fault, missing_key, rejection
from cmig_studio.services.keys import find_key, is_sendable

Reply = TypeVar("Reply")

MAX_REPLY_BYTES = 200_000_000
CONNECT_SECONDS = 5.0
REPLY_SECONDS = 30.0
RESENDS = 5
LONGEST_PAUSE = 65.0

# Below this level they log a server's headers, which may echo a key.
for _library in ("httpx2", "httpcore2", "openai"):
    logging.getLogger(_library).setLevel(logging.WARNING)


def key_for(endpoint: Endpoint) -> str:
    """The key to send; empty where none is needed and none is saved."""
    guard(endpoint, endpoint.url)
    key = "" if endpoint.key_need == "none" else find_key(endpoint.name, endpoint.url)
    if not key and endpoint.key_need == "required":
        raise missing_key(endpoint)
    if key and not is_sendable(key):
        raise fault(endpoint, "key")
    return key


def resending(send: Callable[[], Reply], task: Task) -> Reply:
    """Waits out a rate limit: the one reply which proves that a request was not accepted."""
    for attempt in range(RESENDS):
        try:
            return send()
        except Rejection as error:
            pause = 2.0**attempt / 2 if error.retry_after is None else error.retry_after
            if error.fault != "rate" or pause > LONGEST_PAUSE:
                raise
        task.report(None, tr("Waiting for the rate limit"))
        task.sleep(pause)
        task.report(None, tr("Trying again"))
    return send()


class Link:
    """A connection to one service, for one thread, inside a `with` block. It follows no redirect.

    Nothing is sent after Cancel, and a reply that is awaited is dropped at once, unless it is `paid` for.
    A reply has `timeout` seconds to begin, and as many to end.
    """

    def __init__(
        self,
        endpoint: Endpoint,
        task: Task,
        headers: Mapping[str, str] | None = None,
        *,
        paid: bool = False,
        timeout: float = REPLY_SECONDS,
    ) -> None:
        guard(endpoint, endpoint.url)
        self.endpoint, self._task, self._paid, self._timeout = endpoint, task, paid, timeout
        self._socket: socket.socket | None = None
        self._exits = ExitStack()
        try:
            self.client = httpx2.Client(
                headers=headers,
                timeout=httpx2.Timeout(timeout, connect=CONNECT_SECONDS),
                verify=_certificates(),
                trust_env=not is_loopback(endpoint.url),
                event_hooks={"request": [self._before], "response": [self._after]},
            )
        except (ImportError, ValueError, httpx2.InvalidURL):
            message = tr("This computer's proxy setting can't be used. Set HTTPS_PROXY to an HTTP proxy.")
            raise ServiceError("unreachable", message) from None

    def __enter__(self) -> Self:
        if not self._paid:
            self._exits.enter_context(self._task.interrupted_by(self._hang_up))
        self._exits.enter_context(self.client)
        return self

    def __exit__(self, *_: object) -> None:
        self._exits.close()

    def send(self, method: str, where: str, **request: Any) -> httpx2.Response:
        """One request to a path, or to a whole address; its reply is returned whatever the status."""
        url = self.endpoint.at(where) if where.startswith("/") else where
        try:
            return self.client.request(method, url, **request)
        except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
            raise self.failure(error) from None

    def fetch(self, method: str, where: str, **request: Any) -> bytes:
        """The body of a successful reply."""
        return resending(lambda: self.body(self.send(method, where, **request)), self._task)

    def call(self, method: str, where: str, reply: type[Reply], **request: Any) -> Reply:
        return self.decode(self.fetch(method, where, **request), reply)

    def body(self, response: httpx2.Response) -> bytes:
        if not response.is_success:
            raise rejection(self.endpoint, response.status_code, response.content, response.headers)
        return response.content

    def decode(self, body: bytes, reply: type[Reply]) -> Reply:
        try:
            return msgspec.json.decode(body, type=reply)
        except (msgspec.DecodeError, ValueError, RecursionError):
            raise self.failure(None) from None

    def failure(self, cause: BaseException | None) -> StudioError:
        """What it means that no reply came, or none that can be read."""
        if self._task.cancelled and not self._paid:
            return Cancelled()
        unsent = (
            httpx2.ConnectError,
            httpx2.ConnectTimeout,
            httpx2.ProxyError,
            httpx2.InvalidURL,
            UnicodeError,
        )
        if isinstance(cause, unsent) and not isinstance(cause, UnicodeDecodeError):
            return fault(self.endpoint, "unreachable")
        error = fault(self.endpoint, "timeout" if isinstance(cause, httpx2.TimeoutException) else "garbled")
        if not self._paid:
            return error
        warning = tr("The request may have been charged, so it was not sent again.")
        return ServiceError(error.fault, f"{error} {warning}")

    def _before(self, request: httpx2.Request) -> None:
        guard(self.endpoint, str(request.url))
        self._task.check()
        # The size limit counts bytes as they arrive, which says nothing of a compressed reply.
        request.headers["Accept-Encoding"] = "identity"
        request.extensions["trace"] = self._trace

    def _trace(self, event: str, details: dict[str, Any]) -> None:
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            self._socket = details["return_value"].get_extra_info("socket")
        elif event.endswith("send_request_headers.started"):
            self._task.check()

    def _after(self, response: httpx2.Response) -> None:
        if response.headers.get("content-encoding", "identity") != "identity":
            raise self.failure(None)
        self._check_size(int(response.headers.get("content-length", 0)))
        response.stream = _Watched(cast(httpx2.SyncByteStream, response.stream), self._within_limits)

    def _within_limits(self, stream: httpx2.SyncByteStream) -> Iterator[bytes]:
        size, deadline = 0, time.monotonic() + self._timeout
        for chunk in stream:
            self._check_size(size := size + len(chunk))
            if time.monotonic() > deadline:
                raise httpx2.ReadTimeout("")
            yield chunk
        if not self._paid:
            # Hanging up looks like the end of a reply that states no length.
            self._task.check()

    def _check_size(self, size: int) -> None:
        if size > MAX_REPLY_BYTES:
            message = tr("The reply from {service} is larger than the limit of {size} MB. Check its address.")
            limit = MAX_REPLY_BYTES // 1_000_000
            raise ServiceError("garbled", message.format(service=self.endpoint.label, size=limit))

    def _hang_up(self) -> None:
        if self._socket:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)


class _Watched(httpx2.SyncByteStream):
    def __init__(
        self, stream: httpx2.SyncByteStream, watch: Callable[[httpx2.SyncByteStream], Iterator[bytes]]
    ) -> None:
        self._stream, self._watch = stream, watch

    def __iter__(self) -> Iterator[bytes]:
        return self._watch(self._stream)

    def close(self) -> None:
        self._stream.close()


@cache
def _certificates() -> ssl.SSLContext:
    return httpx2.create_ssl_context()
