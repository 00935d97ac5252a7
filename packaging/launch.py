"""Installs CMIG Studio into `.venv` when something has changed, then runs it.

python packaging/launch.py            the window
python packaging/launch.py ARGUMENTS  cmig-studio ARGUMENTS
python packaging/launch.py test       the tests; further arguments go to pytest
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)
CHECK_LIBRARIES = "from cmig_studio.cli.system import check_for_tests; check_for_tests()"


def install(extras: str) -> None:
    """A stamp for each set of extras records what it was installed from, and where."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    stamp = VENV / f"installed{extras}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing CMIG Studio into .venv. The first time takes some minutes.", file=sys.stderr)
    if not PYTHON.exists():
        create_environment()
    pip = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", "--editable", f".{extras}"]
    # Standard output is kept for the command's own results.
    if subprocess.call(pip, cwd=ROOT, stdout=sys.stderr):
        sys.exit("The install failed; pip gives the cause above. Run this again to carry on.")
    for done in (stamp, VENV / "installed"):
        done.write_text(wanted)


def create_environment() -> None:
    try:
        venv.create(VENV, with_pip=True, clear=True, symlinks=os.name != "nt")
    except (subprocess.CalledProcessError, SystemExit):
        shutil.rmtree(VENV, ignore_errors=True)
        sys.exit("This Python can't make a virtual environment. On Debian or Ubuntu, install python3-venv.")


def become(*arguments: str) -> None:
    command = [str(PYTHON), *arguments]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


def main(arguments: "list[str]") -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("CMIG Studio needs Python 3.11 or newer. This is " + sys.version.split()[0] + ".")
    os.environ["CMIG_STUDIO_COMMAND"] = "python packaging/launch.py"
    if arguments[:1] == ["test"]:
        install("[dev]")
        os.chdir(ROOT)
        if subprocess.call([str(PYTHON), "-c", CHECK_LIBRARIES]):
            sys.exit(1)
        become("-m", "pytest", *arguments[1:])
    else:
        install("")
        become("-m", "cmig_studio", *arguments)


if __name__ == "__main__":
    main(sys.argv[1:])
