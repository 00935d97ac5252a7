"""How much typing a kill costs, and whether memory levels off over 1,000 edits and generations.

python -m benchmarks.endurance
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

import psutil

from benchmarks.scale import TEXTS

KILLS = 30
ROUNDS = 1000


def kills(folder):
    command = [sys.executable, "-m", "tests.support.kills", folder / "kills", str(KILLS), "1.5"]
    rounds = [json.loads(line) for line in subprocess.check_output(command, text=True).splitlines()]
    print(f"{KILLS} kills: at most {max(each['seconds_lost'] for each in rounds):.2f} s of typing lost")


def memory(folder):
    from PySide6.QtCore import QEvent
    from PySide6.QtWidgets import QApplication

    from cmig_studio import Studio, edits
    from cmig_studio.gui.app import Window
    from cmig_studio.gui.generating import generate

    app = QApplication([])
    window = Window(Studio(folder / "project"))
    window.show()
    for done, text in zip(range(1, ROUNDS + 1), cycle(TEXTS)):
        window.session.edit(edits.set_text(text)._replace(typing=""))
        generate(window.session, "dominant")
        while window.session.studio.jobs.running():
            app.processEvents()
            time.sleep(0.002)
        app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if done % 200 == 0:
            print(
                f"after {done} edits and generations: {psutil.Process().memory_info().rss // 2**20} MB",
                flush=True,
            )
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        os.environ.update(CMIG_STUDIO_HOME=name, HF_HUB_CACHE=name)
        kills(Path(name))
        memory(Path(name))
