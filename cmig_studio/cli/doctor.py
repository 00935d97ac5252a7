"""`doctor`."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import msgspec
import typer

from cmig_studio.cli import system
from cmig_studio.cli.common import Json, emit, progress, say
from cmig_studio.core.errors import BadInput
from cmig_studio.core.i18n import tr
from cmig_studio.core.settings import Settings, load_settings
from cmig_studio.core.task import Task
from cmig_studio.studio.studio import Studio

if TYPE_CHECKING:
    from cmig_studio.studio.doctor import Finding


def doctor(as_json: Json = False) -> None:
    """Check the libraries, the device, the models, the keyring and the services that are set up."""
    from cmig_studio.studio.doctor import report

    with progress(tr("Checking this computer")) as task:
        findings = list(_findings(task))
    if as_json:
        for finding in findings:
            emit(msgspec.to_builtins(finding))
    else:
        say(report(findings))
    raise typer.Exit(int(any(finding.state == "problem" for finding in findings)))


def _findings(task: Task) -> "Iterator[Finding]":
    """Adds the faults that keep the window from opening, which its own check can never meet."""
    from cmig_studio.studio.doctor import Finding, examine, shareable

    try:
        settings = load_settings()
    except BadInput as error:
        settings = Settings()
        detail = tr("They can't be read, so the defaults were checked.")
        yield shareable(Finding("studio", tr("Settings"), "problem", detail, str(error)))
    with Studio(None, settings) as studio:
        yield from examine(studio, task)
    if sys.platform == "linux" and (missing := system.missing_libraries(system.qt_parts(window=True))):
        detail = tr("Qt needs system libraries that are missing: {names}.").format(names=", ".join(missing))
        command = system.install_command(missing)
        fix = tr("Run: {command}") if command else tr("Install them with your package manager.")
        yield Finding("libraries", "Qt", "problem", detail, fix.format(command=command))
