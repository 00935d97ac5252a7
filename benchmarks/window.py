"""Times the window and the main command beside a bare Qt window, with 50 pictures and with 5,000.

python -m benchmarks.window
"""

import io
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from msgspec.structs import replace

BARE = "from PySide6.QtWidgets import *; a = QApplication([]); w = QLineEdit(); w.show(); a.processEvents()"
READY = (
    "import os, cmig_studio.cli.app; from PySide6.QtWidgets import QApplication\n"
    "from cmig_studio.gui.app import Window, first_studio\n"
    "a = QApplication([]); w = Window(first_studio(None)); w.show(); a.processEvents(); os._exit(0)"
)
SENTENCES = [
    "The merger was a shipwreck",
    "Her patience is a glacier",
    "Gossip spreads like wildfire",
    "The algorithm is a slot machine",
    "Rent is eating their wages",
    "The hospital is an anthill",
]


def seconds(*command):
    start = time.perf_counter()
    subprocess.run([sys.executable, *command], check=True, capture_output=True)
    return time.perf_counter() - start


def time_starts(folder):
    rounds = [
        (
            seconds("-c", f"{BARE}; import os; os._exit(0)"),
            seconds("-c", READY),
            seconds("-m", "cmig_studio", "run", text, "--project", str(folder / f"run-{n}"), "--no-score"),
        )
        for n, text in enumerate(SENTENCES)
    ]
    bare, ready, run = map(statistics.median, zip(*rounds, strict=True))
    print(f"bare window {bare * 1000:.0f} ms")
    print(f"window ready for typing: {ready / bare:.1f} x bare ({ready * 1000:.0f} ms)")
    print(f"run --no-score, cold: {run / bare:.1f} x bare ({run * 1000:.0f} ms)")


def build_project(path, count):
    """Scored, photograph-like pictures of 1024 pixels, over ten metaphors."""
    from PIL import Image

    from cmig_studio import Studio
    from cmig_studio.core.files import readable_json
    from cmig_studio.core.picture import Score, Scores
    from cmig_studio.core.project import new_id
    from cmig_studio.storage import layout

    file = io.BytesIO()
    Image.merge("RGB", [Image.effect_noise((256, 256), 60).resize((1024, 1024)) for _ in "RGB"]).save(
        file, "PNG"
    )
    with Studio(path) as studio:
        ids = [studio.add(studio.analyze(f"{SENTENCES[n % 6]}{'!' * n}")).id for n in range(10)]
        models = [picture for id in ids for picture in studio.generate(id)]
        meanings = {id: studio.reasoning(id).meaning_text for id in ids}
    (original := path.with_suffix(".png")).write_bytes(file.getvalue())
    for n in range(count - len(models)):
        model = models[n % len(models)]
        scores = Scores({"lip": Score(n % 97, "benchmark", meanings[model.metaphor])})
        picture = replace(model, id=new_id(), scores=scores)
        (path / layout.record_name(picture)).write_bytes(readable_json(picture))
        os.link(original, path / layout.image_name(picture))


def time_window(project):
    from PySide6.QtCore import QEventLoop, QTimer
    from PySide6.QtWidgets import QApplication

    from cmig_studio import edits
    from cmig_studio.gui.app import SWITCH_SECONDS, Window, first_studio

    def until(done, each_tick=lambda: None):
        """How long it took, and the longest that the window's thread was kept from its events."""
        loop, ticks = QEventLoop(), [time.perf_counter()]

        def tick():
            ticks.append(time.perf_counter())
            loop.quit() if done() else each_tick()

        timer = QTimer(interval=2)
        timer.timeout.connect(tick)
        timer.start()
        loop.exec()
        timer.stop()
        return (ticks[-1] - ticks[0]) * 1000, max(b - a for a, b in pairwise(ticks)) * 1000

    def for_seconds(length):
        end = time.perf_counter() + length
        return lambda: time.perf_counter() > end

    sys.setswitchinterval(SWITCH_SECONDS)
    app = QApplication([])
    start = time.perf_counter()
    window = Window(first_studio(Path(project)))
    window.resize(1440, 900)
    window.show()
    session = window.session
    session.set(view="gallery")
    app.processEvents()
    grid = window.workspace.view("gallery").grid
    arrived = []
    session.thumbnails.ready.connect(arrived.append)
    until(lambda: len(arrived) >= 6)
    print(f"  open to first tiles: {(time.perf_counter() - start) * 1000:.0f} ms")
    until(for_seconds(3))
    bar = grid.verticalScrollBar()
    _, stall = until(for_seconds(8), lambda: bar.setValue((bar.value() + 24) % (bar.maximum() + 1)))
    print(f"  longest stall while scrolling: {stall:.0f} ms")
    session.document.mark(session.sequence[:1], "Rate", stars=3)
    print(f"  longest stall after a rating: {until(for_seconds(1))[1]:.0f} ms")

    session.set(view="strategies")
    until(for_seconds(1))
    live, reached, saved = window.workspace.strategies.board.live, [], []
    for text in SENTENCES * 2:
        session.edit(edits.set_text(text))
        until(for_seconds(0.5))
        before, start = {name: image.cacheKey() for name, image in live.images.items()}, time.perf_counter()
        session.edit(edits.keep_attribute(session.reasoning.kept[0], False))
        until(lambda before=before: all(live.images[name].cacheKey() != key for name, key in before.items()))
        reached.append((time.perf_counter() - start) * 1000)
        session.undo()
        start = time.perf_counter()
        session.document.save()
        saved.append((time.perf_counter() - start) * 1000)
    print(f"  edit to the three sketches: {statistics.median(reached):.0f} ms, worst {max(reached):.0f}")
    print(f"  saving one edit: {statistics.median(saved):.1f} ms")
    until(for_seconds(1))
    window.commands["generate"].trigger()
    print(f"  longest stall while generating: {until(for_seconds(2))[1]:.0f} ms")
    print(f"  peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")
    window.close()


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        os.environ.update(CMIG_STUDIO_HOME=str(folder / "home"), HF_HUB_CACHE=str(folder / "no-models"))
        time_starts(folder)
        for count in (50, 5000):
            print(f"{count} pictures", flush=True)
            build_project(folder / f"p{count}", count)
            subprocess.run([sys.executable, "-m", "benchmarks.window", folder / f"p{count}"], check=True)


if __name__ == "__main__":
    time_window(sys.argv[1]) if sys.argv[1:] else main()
