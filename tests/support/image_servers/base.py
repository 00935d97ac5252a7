"""What the servers share: a record of what arrived, pictures that can be held back, and faults on demand."""

import io
import json
import threading
import time
from collections import defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass, field
from email import message_from_bytes
from functools import lru_cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from PIL import Image

from cmig_studio.core.settings import Service, Settings
from cmig_studio.services import keys

KEY = "sk-planted-7Qx2Lm9Vt4Rb8Nc3Zk6W"
PATIENCE = 20


@dataclass
class Call:
    method: str
    path: str
    query: dict
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def form(self):
        message = message_from_bytes(
            f"Content-Type: {self.headers['content-type']}\r\n\r\n".encode() + self.body
        )
        parts = message.get_payload()
        return {p.get_param("name", header="content-disposition"): p.get_payload(decode=True) for p in parts}


@dataclass
class Reply(Exception):
    """Returned, or raised from any depth."""

    status: int
    body: object = b""
    headers: dict = field(default_factory=dict)


@dataclass
class Job:
    """A request that was accepted, and that a real service would charge for."""

    prompt: str
    size: tuple
    body: dict
    negative: str = ""
    seed: int | None = None
    reference: bytes | None = None
    id: str = ""
    picture: bytes = b""
    due: float = 0.0
    outcome: str = ""


@lru_cache(maxsize=64)
def png(size, shade=0):
    file = io.BytesIO()
    Image.new("RGB", size, (40 + shade * 53 % 200, 90 + shade * 31 % 150, 160)).save(
        file, "PNG", compress_level=1
    )
    return file.getvalue()


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.005)


class Server:
    """Answers anything with `answer`. Alone, it stands for a host that should hear nothing."""

    def __init__(self):
        self.calls = []
        self.closed = threading.Event()
        self._http = _Http(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.origin = self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        if not self.closed.is_set():
            self.closed.set()
            self._http.shutdown()
            self._http.server_close()

    def answer(self, call):
        return Reply(404, {"detail": "Not Found"})

    def calls_to(self, path):
        return [call for call in self.calls if path in call.path]


class ImageServer(Server):
    generator = ""
    # The service's own replies, by the fault that they stand for.
    errors = {}  # noqa: RUF012

    def __init__(self, key=KEY):
        super().__init__()
        self.key, self.jobs, self.wrong = key, [], []
        # The seconds that each picture takes, in turn; the last goes for the rest.
        self.seconds = [0.0]
        # The file to deliver, in place of a plain one of the right size.
        self.picture = None
        self.elsewhere = ""
        self.lock = threading.RLock()
        self._held = False
        self._faults = defaultdict(deque)

    def __exit__(self, *_):
        self.stop()
        keys.forget_key(self.generator, self.url)

    def settings(self, model="", options=None, **more):
        """Settings that draw here. The key is saved for this address."""
        if self.key:
            keys.save_key(self.generator, self.url, self.key)
        services = {self.generator: Service(self.url, model, options or {})}
        return Settings(generator=self.generator, generators=services, **more)

    def hold(self):
        """No picture is ready until `release`."""
        self._held = True

    def release(self):
        self._held = False

    def fail(self, fault, times=1, at="submit"):
        """A name in `errors`, a `Reply`, or cut, empty, html, hang, huge, echo, redirect, half a picture."""
        self._faults[at].extend([fault] * times)

    def mend(self):
        self._faults.clear()

    def wait_for_jobs(self, count):
        wait_until(lambda: len(self.jobs) >= count)

    # For subclasses

    def require(self, condition, complaint, status=400):
        if not condition:
            self.wrong.append(complaint)
            raise self.complaint(status, complaint)

    def complaint(self, status, words):
        return Reply(status, {"error": {"message": words}})

    def staged(self, stage, answer):
        """The reply of `answer`, unless a fault is due at this stage."""
        with self.lock:
            fault = self._faults[stage].popleft() if self._faults[stage] else ""
        if isinstance(fault, Reply):
            return fault
        if fault in self.errors:
            return Reply(*self.errors[fault], {"Retry-After": "0"})
        if fault == "echo":
            echo = self.complaint(500, f"Failed for the key {self.key}, or {self.key[:20]}")
            return Reply(500, echo.body, {"X-Request-Id": self.key})
        if fault == "redirect":
            return Reply(307, headers={"Location": self.elsewhere})
        if fault == "half a picture":
            self.picture = png((64, 64))[:90]
        reply = answer()
        if fault == "hang":
            self.closed.wait(PATIENCE)
        body = _bytes(reply.body)
        return {
            "cut": Reply(200, body[: len(body) // 2], {"Content-Length": len(body), "Connection": "close"}),
            "huge": Reply(200, body, {"Content-Length": 10**11, "Connection": "close"}),
            "empty": Reply(200),
            "html": Reply(200, b"<html>Sign in to the network</html>"),
        }.get(fault, reply)

    def accept(self, job):
        with self.lock:
            number = len(self.jobs)
            job.id = job.id or f"job-{number}"
            job.due = time.monotonic() + self.seconds[min(number, len(self.seconds) - 1)]
            job.picture = self.picture or png(job.size, number % 9)
            self.jobs.append(job)
        return job

    def is_ready(self, job):
        return not self._held and time.monotonic() >= job.due

    def finish(self, job):
        while not (self.is_ready(job) or job.outcome or self.closed.wait(0.005)):
            pass
        return job.picture


def _bytes(body):
    return body if isinstance(body, bytes) else json.dumps(body).encode()


class _Http(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        server, url = self.server.owner, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if server.closed.is_set():
            raise ConnectionError
        headers = {name.lower(): value for name, value in self.headers.items()}
        call = Call(self.command, url.path, dict(parse_qsl(url.query)), headers, body)
        server.calls.append(call)
        try:
            reply = server.answer(call)
        except Reply as raised:
            reply = raised
        data = _bytes(reply.body)
        self.send_response(reply.status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(data),
            **reply.headers,
        }.items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)
        if reply.status == 101:
            self.close_connection = True
            server.upgraded(call, self.wfile)

    do_POST = do_GET

    def log_message(self, *_):
        pass
