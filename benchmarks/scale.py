"""Times each feature through the API, the command line and the window, at a usual size and ten times that.

python -m benchmarks.scale
"""

import os
import subprocess
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

from cmig_studio import Studio

TARGETS = [
    "merger",
    "nurse",
    "rumour",
    "harbour",
    "pension",
    "archive",
    "election",
    "winter",
    "choir",
    "server",
]
SOURCES = [
    "glacier",
    "furnace",
    "fox",
    "labyrinth",
    "sponge",
    "lighthouse",
    "avalanche",
    "puppet",
    "reef",
    "kite",
]
TEXTS = [f"The {target} is like a {source}" for source, target in product(SOURCES, TARGETS)]
USUAL = 10


def cmig(*arguments):
    subprocess.run(
        [sys.executable, "-m", "cmig_studio", *map(str, arguments)], check=True, capture_output=True
    )


def through_the_api(folder, texts):
    with Studio(folder / "project") as studio:
        readings = [studio.analyze(text) for text in texts]
        yield "analyze"
        studio.ideas(". ".join(texts))
        yield "ideas"
        for reasoning in readings:
            studio.blender.blended(reasoning)
        yield "combine"
        for text in texts:
            studio.families.classify(text, method="instant")
        yield "classify"
        for reasoning in readings:
            studio.generate(studio.add(reasoning).id)
        yield "generate"
        for suffix in ("pdf", "pptx", "csv", "zip"):
            studio.delivery.export(folder / f"out.{suffix}")
            yield f"export {suffix}"
        studio.delivery.export(folder / "pictures")
        yield "export pictures"
        studio.importer.add([folder / "pictures"])
        yield "import"
    Studio(folder / "project").close()
    yield "open"


def through_the_command_line(folder, texts):
    listing, project = folder / "list.txt", folder / "project"
    listing.write_text("\n".join(texts))
    for feature, arguments in {
        "analyze": ["analyze", "--file", listing],
        "ideas": ["ideas", ". ".join(texts)],
        "combine": ["combine", "--file", listing],
        "classify": ["classify", "--file", listing, "--method", "instant"],
        "generate": ["run", "--file", listing, "--project", project, "--no-score"],
        **{
            f"export {kind}": ["export", project, folder / f"out.{kind}"]
            for kind in ("pdf", "pptx", "csv", "zip")
        },
        "export pictures": ["export", project, folder / "pictures"],
        "import": ["import", project, folder / "pictures"],
        "open": ["show", project],
    }.items():
        cmig(*arguments)
        yield feature


def through_the_window(folder, texts):
    from PySide6.QtWidgets import QApplication

    from cmig_studio import edits
    from cmig_studio.gui.app import Window

    app = QApplication.instance() or QApplication([])

    def idle():
        app.processEvents()
        while session.studio.jobs.running():
            time.sleep(0.002)
            app.processEvents()

    window = Window(Studio(folder / "project"))
    session = window.session
    window.show()
    idle()
    yield "start"
    for text in texts:
        window.commands["new_metaphor"].trigger()
        session.edit(edits.set_text(text))
        idle()
    yield "analyze"
    session.run("", lambda task: session.studio.ideas(". ".join(texts), task=task))
    idle()
    yield "ideas"
    for metaphor in session.document.metaphors()[-len(texts) :]:
        session.open_metaphor(metaphor.id)
        window.commands["generate"].trigger()
        idle()
    yield "generate"
    for name in ("out.pdf", "out.pptx", "out.csv", "out.zip", "pictures"):
        session.run("", lambda task, name=name: session.studio.delivery.export(folder / name, task=task))
        idle()
        yield f"export {name.rpartition('.')[2]}"
    session.run("", lambda task: session.studio.importer.add([folder / "pictures"], task=task))
    idle()
    yield "import"
    window.close()
    window = Window(Studio(folder / "project"))
    session = window.session
    window.show()
    idle()
    yield "open"
    window.close()


def timed(features, texts):
    with tempfile.TemporaryDirectory() as folder:
        times, start = {}, time.perf_counter()
        for feature in features(Path(folder), texts):
            times[feature], start = time.perf_counter() - start, time.perf_counter()
        return times


def main():
    with tempfile.TemporaryDirectory() as home:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        os.environ.update(CMIG_STUDIO_HOME=home, HF_HUB_CACHE=home)
        for features in (through_the_api, through_the_command_line, through_the_window):
            timed(features, ["Time is money"])
            usual, large = timed(features, TEXTS[::11][:USUAL]), timed(features, TEXTS)
            print(f"{features.__name__.replace('_', ' ')}: {USUAL} metaphors, then {len(TEXTS)}")
            for feature in usual:
                small, big = usual[feature], large[feature]
                print(f"  {feature:<16}{small:8.3f} s{big:8.2f} s{big / small:6.1f} x", flush=True)


if __name__ == "__main__":
    main()
