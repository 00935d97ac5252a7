"""Times import and each export of 6 and of 60 large pictures, beside decoding the same pictures.

python -m benchmarks.files
"""

import io
import os
import resource
import sys
import tempfile
import time
from functools import partial
from itertools import pairwise
from pathlib import Path

from PIL import Image

SIZE = (4000, 3000)
SENTENCES = ("The merger was a shipwreck", "Her patience is a glacier", "The hospital is an anthill")
EXPORTS = {
    "deck.pdf": None,
    "deck.pptx": None,
    "sheet.pdf": "sheet",
    "pictures": None,
    "table.csv": None,
    "backup.zip": None,
}


def photographs(folder, count):
    """Detail at two scales, so that they pack about as a photograph does. Every sixth is a PNG."""
    grain = Image.effect_noise(SIZE, 40).convert("RGB")
    folder.mkdir()
    for index in range(count):
        forms = Image.merge("RGB", [Image.effect_noise((160, 120), 70) for _ in range(3)])
        picture = Image.blend(forms.resize(SIZE, Image.Resampling.BILINEAR), grain, 0.12)
        picture.save(folder / f"{index:02}.{'jpg' if index % 6 else 'png'}", quality=92, compress_level=1)
    return sorted(folder.iterdir())


def decoding(files):
    start = time.perf_counter()
    for file in files:
        Image.open(io.BytesIO(file.read_bytes())).load()
    return time.perf_counter() - start


def in_the_window(app, session, work):
    """The seconds that the work takes, and the longest gap between two turns of the window's loop."""
    ticks, job = [time.perf_counter()], session.run("", lambda task: work(task=task))
    while job.running:
        time.sleep(0.002)
        app.processEvents()
        ticks.append(time.perf_counter())
    job.wait()
    return ticks[-1] - ticks[0], max((after - before for before, after in pairwise(ticks)), default=0)


def measure(app, files, folder):
    from cmig_studio import Studio
    from cmig_studio.gui.window import Window

    studio, baseline = Studio(folder / "project"), decoding(files)
    metaphors = [studio.add(studio.analyze(text)).id for text in SENTENCES]
    window = Window(studio)
    window.show()
    in_the_window(app, window.session, lambda task: time.sleep(1))

    def add(task):
        for index, metaphor in enumerate(metaphors):
            studio.importer.add(files[index :: len(metaphors)], metaphor, "dominant", task)

    works = {
        name: partial(studio.delivery.export, folder / name, kind=kind) for name, kind in EXPORTS.items()
    }
    megabytes = sum(file.stat().st_size for file in files) / 1e6
    print(f"{len(files)} pictures of {SIZE[0]} x {SIZE[1]} ({megabytes:.0f} MB), decoded in {baseline:.1f} s")
    for name, work in {"import": add, **works}.items():
        seconds, stall = in_the_window(app, window.session, work)
        ratio = seconds / baseline
        size = f", {(folder / name).stat().st_size / 1e6:.1f} MB" if (folder / name).is_file() else ""
        print(f"  {name:<11}{seconds:5.1f} s, {ratio:.2f} x decoding, stall {stall * 1000:.0f} ms{size}")
    window.close()


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # No scoring model may share the processor.
        os.environ.update(
            CMIG_STUDIO_HOME=name, HF_HUB_CACHE=name, HF_HUB_OFFLINE="1", QT_QPA_PLATFORM="offscreen"
        )
        from PySide6.QtWidgets import QApplication

        from cmig_studio.gui.app import SWITCH_SECONDS

        sys.setswitchinterval(SWITCH_SECONDS)
        app, files = QApplication([]), photographs(folder / "photographs", 60)
        for count in (6, 60):
            measure(app, files[:count], folder / str(count))
    for who, title in ((resource.RUSAGE_SELF, "window"), (resource.RUSAGE_CHILDREN, "page setter")):
        print(f"peak memory of the {title}: {resource.getrusage(who).ru_maxrss / 1000:.0f} MB")


if __name__ == "__main__":
    main()
