"""Kills a working studio at random moments, and reports what each reopening found.

python -m tests.support.kills FOLDER COUNT LONGEST_SECONDS
"""

import json
import os
import random
import signal
import sys
import threading
import time
from itertools import count
from pathlib import Path

from cmig_studio import Order, Studio, edits
from cmig_studio.core import imaging

KILLS_A_PROJECT = 10


def work(folder, first, log):
    """Types and generates until it is killed, saying on `log` what it has done."""
    studio = Studio(folder)
    [metaphor] = studio.document.metaphors()

    def say(*fact):
        os.write(log, json.dumps(fact).encode() + b"\n")

    def generate():
        while True:
            say("picture", studio.generate(metaphor.id, Order(strategies=("omission",)))[0].id)

    threading.Thread(target=generate, daemon=True).start()
    for keystroke in count(first):
        studio.edit(metaphor.id, edits.set_meaning(str(keystroke)))
        say("typed", keystroke, time.time())
        time.sleep(0.01)
        if studio.document.saver.is_saved:
            say("saved", keystroke)


def kill_once(folder, first, seconds, after_a_picture):
    reading, writing = os.pipe()
    # Forking spares each round the imports.
    if not (child := os.fork()):
        try:
            work(folder, first, writing)
        finally:
            os._exit(1)
    os.close(writing)
    with os.fdopen(reading) as log:
        facts = []
        while after_a_picture and not (facts and facts[-1][0] == "picture"):
            facts.append(json.loads(log.readline()))
        time.sleep(seconds)
        killed_at = time.time()
        os.kill(child, signal.SIGKILL)
        was_killed = os.WIFSIGNALED(os.waitpid(child, 0)[1])
        facts += [json.loads(line) for line in log]
    with Studio(folder, read_only=True) as studio:
        reached = int(studio.document.metaphors()[0].reasoning.meaning_text)
        whole = {
            each.id for each in studio.pictures() if imaging.inspect(studio.document.image(each).read_bytes())
        }
        notices = studio.document.notices
    return {
        "killed": was_killed,
        "pictures": sum(fact[0] == "picture" for fact in facts),
        "lost_pictures": [fact[1] for fact in facts if fact[0] == "picture" and fact[1] not in whole],
        "lost_saved_edits": [fact[1] for fact in facts if fact[0] == "saved" and fact[1] > reached],
        "seconds_lost": max(
            (killed_at - f[2] for f in facts if f[0] == "typed" and f[1] > reached), default=0
        ),
        "damage": [notice for notice in notices if "damaged" in notice],
    }


def main(root, kills, longest):
    chance = random.Random(0)
    for kill in range(kills):
        folder = Path(root, f"project-{kill // KILLS_A_PROJECT}")
        if not folder.exists():
            with Studio(folder) as studio:
                metaphor = studio.add(studio.analyze("Time is money", meaning="0"))
                # Not a raster: Qt's painting threads would be missing in a forked child, which would hang.
                studio.sketches.save_svg(
                    studio.sketches.live(metaphor.id, "omission"), Path(root, "warm.svg")
                )
        # However slow the machine, some of the kills come after a picture is finished.
        found = kill_once(folder, (kill + 1) * 100_000, chance.uniform(0, longest), kill % 5 == 0)
        print(json.dumps(found), flush=True)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), float(sys.argv[3]))
