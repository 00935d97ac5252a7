"""A loopback model hub: listings, file metadata and ranged downloads, with faults on request."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

COMMIT = "c0ffee" * 6 + "c0de"


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        # Each repository's files by name, or the status with which it is refused.
        self.repos = {}
        # The name and first byte of every download.
        self.fetched = []
        self.requests = 0
        # "cut" or "stall" after `fault_after` bytes of a reply; "corrupt", "no ranges" or "silent".
        self.fault = None
        self.fault_after = 0
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, address):
        """Clients hang up on purpose here."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        hub.requests += 1
        if hub.fault == "silent":
            hub.closing.wait()
            return
        path = self.path.partition("?")[0]
        repo, _, name = path.removeprefix("/api/models").lstrip("/").partition(f"/resolve/{COMMIT}/")
        files = hub.repos.get(repo, 404)
        if isinstance(files, int):
            self._reply(files, b"{}")
        elif name:
            self._file(name, files[name])
        else:
            listing = {"id": repo, "sha": COMMIT, "siblings": [{"rfilename": each} for each in files]}
            self._reply(200, json.dumps(listing).encode())

    def do_HEAD(self):
        self.do_GET()

    def log_message(self, *_):
        pass

    def _file(self, name, data):
        hub = self.server
        headers = {"X-Repo-Commit": COMMIT, "ETag": f'"{hashlib.sha256(data).hexdigest()}"'}
        ranged = "Range" in self.headers and hub.fault != "no ranges"
        start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-")) if ranged else 0
        if self.command == "GET":
            hub.fetched.append((name, start))
        if ranged:
            headers["Content-Range"] = f"bytes {start}-{len(data) - 1}/{len(data)}"
        body = data[start:][::-1] if hub.fault == "corrupt" else data[start:]
        self._reply(206 if ranged else 200, body, headers, breakable=True)

    def _reply(self, status, body, headers=None, breakable=False):
        hub = self.server
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command == "HEAD":
            return
        broken = breakable and hub.fault in ("cut", "stall") and len(body) > hub.fault_after
        self.wfile.write(body[: hub.fault_after] if broken else body)
        if broken and hub.fault == "stall":
            hub.closing.wait()
