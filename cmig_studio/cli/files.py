"""`import`, `export` and `unpack`."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from cmig_studio.cli.common import (
    Json,
    ProjectPath,
    ReasonerName,
    emit,
    entries_from,
    opened_project,
    progress,
    say,
    settings_with,
    warn,
)
from cmig_studio.cli.pictures import list_pictures
from cmig_studio.cli.system import require_qt_libraries
from cmig_studio.core.errors import BadInput
from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import Picture
from cmig_studio.core.project import new_id
from cmig_studio.core.strategy import Strategy
from cmig_studio.storage import archive
from cmig_studio.studio.document import drafts_dir
from cmig_studio.studio.studio import Studio


def import_pictures(
    project: Annotated[
        Path, typer.Argument(metavar="PROJECT", help="A project's folder: a new one, or one to add to.")
    ],
    images: Annotated[list[Path], typer.Argument(metavar="IMAGE...", help="Pictures, or folders of them.")],
    metaphor: Annotated[
        str | None, typer.Option(help="The sentence that they show. By default, the project's latest.")
    ] = None,
    strategy: Annotated[
        Strategy | None, typer.Option(help="They were made by hand from this strategy's prompt.")
    ] = None,
    reasoner: ReasonerName = "builtin",
    as_json: Json = False,
) -> None:
    """Add PNG, JPEG, WebP, TIFF, AVIF and HEIC pictures to a project."""
    if archive.is_archive(project):
        raise BadInput(tr("A zip can only be read. Run `unpack` on it first, and import into the folder."))
    with opened_project(project, settings_with(reasoner=reasoner), create=True) as studio:
        metaphor_id = (
            None if metaphor is None else _metaphor_for(studio, entries_from(metaphor, None)[0].text)
        )
        with progress(tr("Importing")) as task:
            imported = studio.importer.add(images, metaphor_id, strategy or "", task)
        studio.document.save()
        for outcome in imported.outcomes if as_json else imported.failures:
            if isinstance(outcome, Picture):
                list_pictures(studio, [outcome], as_json)
            else:
                emit({"text": outcome.name, "error": outcome.cause}) if as_json else warn(str(outcome))
        if not as_json:
            list_pictures(studio, imported.pictures, as_json)
    if imported.failures:
        raise typer.Exit(1)


def export(
    project: ProjectPath,
    out: Annotated[
        Path,
        typer.Argument(metavar="OUT", help="A .pdf, .pptx, .csv or .zip file, or a folder for pictures."),
    ],
    picks: Annotated[bool, typer.Option("--picks", help="Only the picks, not all but the rejected.")] = False,
    picture: Annotated[
        list[str] | None, typer.Option(help="Only the picture with this id. Repeat it for several.")
    ] = None,
    form: Annotated[
        Literal["client", "working", "original"], typer.Option(help="The form of the pictures in a folder.")
    ] = "client",
    contact_sheet: Annotated[
        bool, typer.Option("--contact-sheet", help="A PDF of small pictures, not a deck.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Write a deck, a contact sheet, a table, a folder of pictures or a backup."""
    suffix = out.suffix.lower()
    if contact_sheet and suffix != ".pdf":
        raise BadInput(tr("A contact sheet is a PDF. End its name in .pdf."))
    if suffix in (".pdf", ".pptx"):
        require_qt_libraries(window=False)
    with opened_project(project, read_only=True) as studio:
        if unknown := [id for id in picture or () if not studio.document.has_picture(id)]:
            raise BadInput(
                tr("There is no picture “{id}”. `show --json` lists the ids.").format(id=unknown[0])
            )
        chosen = studio.delivery.choose(picture or None, picks=picks)
        if picks and not chosen and suffix != ".zip":
            raise BadInput(
                tr("There are no picks. Press P on a picture in the window, or leave out --picks.")
            )
        with progress(tr("Exporting")) as task:
            delivered = studio.delivery.export(
                out, chosen, kind="sheet" if contact_sheet else None, form=form, task=task
            )
    for file in delivered.files:
        emit({"path": str(file)}) if as_json else say(str(file))
    if suffix == ".zip":
        warn(tr("This is a backup of the whole project. It holds private notes, so it is not for a client."))
    for problem in delivered.problems:
        warn(problem)
    if delivered.problems:
        raise typer.Exit(1)


def unpack(
    backup: Annotated[Path, typer.Argument(metavar="ZIP", help="A project's zip.")],
    folder: Annotated[Path | None, typer.Argument(help="A new folder. By default, the zip's name.")] = None,
) -> None:
    """Unpack a project's zip, to work in it."""
    say(str(unpacked(backup, folder or backup.with_suffix(""))))


def unpacked(backup: Path, folder: Path) -> Path:
    with progress(tr("Unpacking")) as task:
        for problem in archive.unpack(backup, folder, task):
            warn(problem)
    return folder.absolute()


def to_work_in(project: Path) -> Path:
    """A zip opens in the window as a draft."""
    return unpacked(project, drafts_dir() / new_id()) if archive.is_archive(project) else project


def reading_zips(command: Callable[..., None]) -> Callable[..., None]:
    """Lets a command that only reads take a project's zip as its PROJECT."""

    @wraps(command)
    def reading(project: Path, **options: Any) -> None:
        if archive.is_archive(project):
            from cmig_studio.studio.delivery import passing_folder

            project = unpacked(project, passing_folder())
        command(project, **options)

    return reading


def _metaphor_for(studio: Studio, text: str) -> str:
    known = [
        each for each in studio.document.metaphors() if each.reasoning.text.strip() == text.strip() != ""
    ]
    return (known[-1] if known else studio.add(studio.analyze(text))).id
