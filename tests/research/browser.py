"""Real Chromium, driven over a pipe. It opens files only, and has its own networking switched off."""

import base64
import json
import os
import select
import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest

PATIENCE = 60
_FLAGS = (
    "--headless",
    "--remote-debugging-pipe",
    "--no-first-run",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-extensions",
    "--disable-sync",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND",
)
_KEY_CODES = {"Enter": 13, "Tab": 9, "ArrowRight": 39}


class Browser:
    def __init__(self, send, receive):
        self._send, self._receive = send, receive
        self._unread, self._count, self._session = b"", 0, None
        self.events = []
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self._session = self.call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def call(self, method, **params):
        self._count += 1
        message = {"id": self._count, "method": method, "params": params}
        if self._session and not method.startswith("Browser."):
            message["sessionId"] = self._session
        os.write(self._send, json.dumps(message).encode() + b"\0")
        reply = self._until(lambda each: each.get("id") == self._count)
        assert "error" not in reply, reply
        return reply["result"]

    def open(self, path):
        self._load("Page.navigate", url=path.as_uri())

    def reload(self):
        self._load("Page.reload")

    def value(self, script):
        result = self.call("Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in result, result
        return result["result"].get("value")

    def text(self):
        return self.value("document.body.innerText")

    def press(self, *keys, shift=False):
        for key in keys:
            event = {
                "key": key,
                "windowsVirtualKeyCode": _KEY_CODES.get(key) or ord(key),
                "modifiers": 8 * shift,
            }
            text = {"Enter": "\r"}.get(key, key if len(key) == 1 else "")
            self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **event)
            self.call("Input.dispatchKeyEvent", type="keyUp", **event)

    def click(self, selector):
        x, y = self.value(
            f"{{ const target = document.querySelector({json.dumps(selector)});"
            "target.scrollIntoView({block: 'end'}); const box = target.getBoundingClientRect();"
            "[box.x + box.width / 2, box.y + box.height / 2] }"
        )
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def resize(self, width, height):
        self.call(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=1,
            mobile=width < 600,
        )

    def download(self, start, folder):
        """The file that `start` has the page save."""
        folder.mkdir()
        self.call("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(folder))
        start()
        deadline = time.monotonic() + PATIENCE
        while not (files := list(folder.glob("*.csv"))):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        return files[0]

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))

    def faults(self):
        """Script errors, refused loads, and requests for anything but the page and what it holds."""
        asked = [
            e["params"]["request"]["url"] for e in self.events if e["method"] == "Network.requestWillBeSent"
        ]
        strays = [url for url in asked if not url.startswith(("file:", "data:", "blob:"))]
        return strays + [
            e for e in self.events if e["method"] in ("Runtime.exceptionThrown", "Log.entryAdded")
        ]

    def _load(self, method, **params):
        def is_load(message):
            return message.get("method") == "Page.loadEventFired"

        seen = len(self.events)
        self.call(method, **params)
        if not any(map(is_load, self.events[seen:])):
            self._until(is_load)

    def _until(self, wanted):
        while True:
            while b"\0" not in self._unread:
                assert select.select([self._receive], [], [], PATIENCE)[0], "Chromium does not answer"
                self._unread += (chunk := os.read(self._receive, 1 << 20))
                assert chunk, "Chromium has stopped"
            line, _, self._unread = self._unread.partition(b"\0")
            if "method" in (message := json.loads(line)):
                self.events.append(message)
            if wanted(message):
                return message


@contextmanager
def chromium(profile):
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None or os.name != "posix":
        pytest.skip("needs Chromium on PATH, on Linux or macOS")
    flags = [*_FLAGS, f"--user-data-dir={profile}", *["--no-sandbox"] * (os.geteuid() == 0)]
    # Chromium reads its orders from descriptor 3, and answers on 4.
    command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", program, *flags, "about:blank"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, **pipes) as process:
        try:
            yield Browser(process.stdin.fileno(), process.stdout.fileno())
        finally:
            process.terminate()
