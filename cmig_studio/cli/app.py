"""The `cmig-studio` command."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from cmig_studio.cli import doctor, families, files, metcl, models, pictures, reasoning, research, system
from cmig_studio.cli.common import explained, warn

app = typer.Typer(
    help="Turn a metaphor into a picture. With no command, it opens the window.",
    add_completion=False,
    # A traceback with local variables could show a key.
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.callback(invoke_without_command=True)
def window(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        _show_window(None)


@app.command("open")
def open_project(
    project: Annotated[
        Path | None,
        typer.Argument(help="A project's folder, its project.cmig or its zip.", show_default=False),
    ] = None,
) -> None:
    """Open a project in the window."""
    _show_window(files.to_work_in(project) if project else None)


for command in (
    reasoning.analyze,
    pictures.run,
    reasoning.ideas,
    metcl.combine,
    families.classify,
    metcl.knowledge,
    pictures.score,
    files.reading_zips(pictures.show),
):
    app.command()(command)
app.command("import")(files.import_pictures)
app.command()(files.reading_zips(files.export))
app.command()(files.unpack)
app.command()(research.experiment)
app.add_typer(research.study, name="study")
app.add_typer(models.app, name="models")
app.command()(doctor.doctor)


def _show_window(project: Path | None) -> None:
    system.require_display()
    system.require_qt_libraries(window=True)
    from cmig_studio.gui.app import show_window

    raise typer.Exit(show_window(project))


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="cmig-studio")
    except Exception as error:
        warn(explained(error))
        sys.exit(1)
