"""What Linux must provide before Qt starts. Left to itself, Qt aborts and blames the wrong library."""

import ctypes
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import rtoml
import typer

from cmig_studio.core.errors import StudioError
from cmig_studio.core.i18n import tr
from cmig_studio.core.paths import command_name, package_folder, resource


def require_display() -> None:
    if sys.platform == "linux" and not any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    ):
        message = tr(
            "There is no display, so the window can't open. The command line works without one:\n"
            '  {command} run "Time is money" --project my-project'
        )
        raise StudioError(message.format(command=command_name()))


def require_qt_libraries(*, window: bool) -> None:
    """Names the packages that are missing, and at a terminal offers to install them."""
    if sys.platform != "linux" or not (missing := missing_libraries(qt_parts(window))):
        return
    message = tr("Qt needs system libraries that are missing: {names}.").format(names=", ".join(missing))
    command = install_command(missing)
    if not command:
        raise StudioError(f"{message} {tr('Install them with your package manager.')}")
    advice = f"{message} {tr('This installs them:')}\n  {command}"
    if not (sys.stdin.isatty() and typer.confirm(f"{advice}\n{tr('Run it now?')}", default=True, err=True)):
        raise StudioError(advice)
    subprocess.run(command, shell=True, check=False)
    if missing_libraries(qt_parts(window)):
        raise StudioError(advice)


def missing_libraries(parts: list[Path]) -> list[str]:
    missing: set[str] = set()
    for part in parts:
        try:
            ctypes.CDLL(str(part))
        except OSError:
            # The loader names only the first library that it lacks.
            listing = subprocess.run(["ldd", part], capture_output=True, text=True, check=False).stdout
            missing.update(re.findall(r"(\S+) => not found", listing))
    return sorted(missing)


def install_command(libraries: list[str]) -> str:
    """For this system's package manager; empty where it, or a library, is not known."""
    for manager, table in rtoml.load(resource("linux-packages.toml")).items():
        pattern = table.get("any")
        packages = [pattern.format(name) if pattern else table["packages"].get(name) for name in libraries]
        if shutil.which(manager) and all(packages):
            sudo = "sudo " if os.geteuid() else ""
            line = " && ".join(sudo + step for step in table["install"])
            return f"{line} {shlex.join(dict.fromkeys(packages))}"
    return ""


def qt_parts(window: bool) -> list[Path]:
    qt = package_folder("PySide6") / "Qt"
    parts = [qt / "lib" / "libQt6Gui.so.6"]
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if "DISPLAY" not in os.environ else "xcb")
    if window:
        parts += (qt / "plugins" / "platforms").glob(f"libq{platform}.so")
    return [part for part in parts if part.exists()]


def check_for_tests() -> None:
    """For the launcher: the tests paint with Qt too."""
    try:
        require_qt_libraries(window=False)
    except StudioError as error:
        sys.exit(str(error))
