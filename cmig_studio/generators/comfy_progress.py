"""Step progress from ComfyUI's WebSocket. A job is followed by polling, with or without it."""

import secrets
from base64 import b64encode
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import httpcore2
import httpx2
import msgspec
from msgspec import Struct
from wsproto.connection import CLIENT, Connection
from wsproto.events import TextMessage
from wsproto.utilities import ProtocolError

from cmig_studio.services.http import Link

_READS_AT_A_TIME = 200


class Steps(Struct):
    prompt_id: str
    value: float
    max: float


class Event(Struct):
    type: str
    data: Steps


class Feed:
    """Read between polls. The HTTP library's own WebSocket session has threads that would delay quitting."""

    def __init__(self, stream: httpcore2.NetworkStream | None) -> None:
        self._stream, self._frames = stream, Connection(CLIENT)
        self._fractions: dict[str, float] = {}

    def fraction(self, job: str) -> float | None:
        with suppress(httpcore2.TimeoutException, httpcore2.NetworkError, ProtocolError):
            for _ in range(_READS_AT_A_TIME):
                if not (self._stream and (data := self._stream.read(2**16, timeout=0.001))):
                    break
                self._frames.receive_data(data)
                for frame in self._frames.events():
                    if isinstance(frame, TextMessage):
                        self._note(frame.data)
        return self._fractions.get(job)

    def _note(self, text: str) -> None:
        with suppress(msgspec.DecodeError, RecursionError):
            event = msgspec.json.decode(text, type=Event)
            if event.type == "progress" and 0 < event.data.value <= event.data.max:
                self._fractions[event.data.prompt_id] = event.data.value / event.data.max


@contextmanager
def listening(link: Link, client_id: str) -> Iterator[Feed]:
    upgrade = {
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": b64encode(secrets.token_bytes(16)).decode(),
    }
    request = link.client.stream(
        "GET", link.endpoint.at("/ws"), params={"clientId": client_id}, headers=upgrade
    )
    with ExitStack() as exits:
        stream = None
        with suppress(httpx2.HTTPError, httpx2.InvalidURL, UnicodeError):
            response = exits.enter_context(request)
            stream = response.extensions["network_stream"] if response.status_code == 101 else None
        yield Feed(stream)
