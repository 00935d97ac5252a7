"""Where a bundle starts. With no Python to call, its one program is also each helper process."""

import multiprocessing
import os
import sys

from cmig_studio.export.deck.press import PRESS_FLAG
from cmig_studio.local.jobs import WORKER_FLAG


def restore_library_path() -> None:
    """System programs, such as nvidia-smi and the file manager, must not load the bundle's libraries."""
    os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG", "")
    # A helper process then sets the path up for itself.
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"


multiprocessing.freeze_support()
first = "".join(sys.argv[1:2])
if first == WORKER_FLAG:
    from cmig_studio.local.worker.serve import main
elif first == PRESS_FLAG:
    from cmig_studio.export.deck.__main__ import main
else:
    from cmig_studio.cli.app import main

    if sys.platform == "linux":
        restore_library_path()
    # Windows passes a double-clicked file as the only argument.
    if first.endswith(".cmig"):
        sys.argv.insert(1, "open")
main()
