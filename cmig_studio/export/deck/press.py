"""Has a short-lived process set the pages.

Qt's fonts need a QGuiApplication, of which a program gets only one, and a window must not wait for a layout.
"""

import os
import pickle
import subprocess
import sys
from contextlib import suppress
from typing import IO, Literal, cast

from msgspec import Struct

from cmig_studio.core.errors import StudioError
from cmig_studio.core.i18n import tr
from cmig_studio.core.task import Task
from cmig_studio.export.deck.content import Deck
from cmig_studio.local.hardware import NO_WINDOW

Product = Literal["pdf", "pptx", "sheet"]
# What a frozen build's entry point answers by running this package.
PRESS_FLAG = "--set-pages"


class Printed(Struct, frozen=True):
    # Empty if a picture could not be read.
    data: bytes
    # Why not, by the picture's id.
    faults: dict[str, str] = {}
    # The characters that no font on this computer has.
    unknown: str = ""


def press(deck: Deck, product: Product, task: Task) -> Printed:
    with _start() as child, suppress(OSError, EOFError, pickle.UnpicklingError):
        try:
            with task.interrupted_by(child.kill):
                with cast(IO[bytes], child.stdin) as orders:
                    pickle.dump((deck, product), orders)
                while not isinstance(reply := pickle.load(cast(IO[bytes], child.stdout)), Printed):
                    task.report(reply, tr("Setting the pages"))
                return reply
        finally:
            child.kill()
    task.check()
    raise StudioError(tr("The pages could not be set. Try again with fewer pictures."))


def _start() -> "subprocess.Popen[bytes]":
    environment = os.environ | {
        "QT_LOGGING_RULES": "*=false",
        "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
    }
    # Linux may have no display. Elsewhere only the native platform knows the system's fonts.
    environment |= {
        "QT_QPA_PLATFORM": "offscreen" if sys.platform == "linux" else "",
        "QT_QPA_PLATFORMTHEME": "",
    }
    environment["QT_MAC_DISABLE_FOREGROUND_APPLICATION_TRANSFORM"] = "1"
    # -P keeps the working folder, which may be someone else's project, off the import path.
    arguments = [PRESS_FLAG] if getattr(sys, "frozen", False) else ["-P", "-m", str(__package__)]
    return subprocess.Popen(
        [sys.executable, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=environment,
        creationflags=NO_WINDOW,
        start_new_session=True,
    )
