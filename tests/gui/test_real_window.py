"""The installed command, in a real X window, driven from outside."""

import os
import shutil
import subprocess
import sys
import time

import pytest

from cmig_studio import Studio
from cmig_studio.core.settings import load_settings

pytestmark = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)


@pytest.fixture
def screen():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield {**os.environ, "DISPLAY": f":{server.stdout.readline().strip()}", "QT_QPA_PLATFORM": "xcb"}
        server.terminate()


def test_typing_generating_and_quitting(screen, home):
    def xdotool(*arguments):
        subprocess.run(["xdotool", *arguments], env=screen, check=True, timeout=120)

    with subprocess.Popen([sys.executable, "-m", "cmig_studio"], env=screen, stderr=subprocess.PIPE) as app:
        try:
            xdotool("search", "--sync", "--onlyvisible", "--name", "CMIG Studio", "windowfocus", "--sync")
            xdotool("type", "Debt is an anchor")
            xdotool("key", "ctrl+Return")
            deadline = time.monotonic() + 120
            while len(list(home.glob("data/drafts/*/images/*.json"))) < 3 and time.monotonic() < deadline:
                time.sleep(0.1)
            xdotool("key", "ctrl+q")
            assert (app.wait(60), b"Traceback" in app.stderr.read()) == (0, False)
        finally:
            app.kill()
    with Studio(load_settings().recent[0]) as studio:
        assert [picture.recipe.text for picture in studio.pictures()] == ["Debt is an anchor"] * 3
