"""`models`: the models that run on this computer."""

from typing import Annotated

import msgspec
import typer

from cmig_studio.cli.common import Json, emit, progress, say, warn
from cmig_studio.core.errors import BadInput, StudioError
from cmig_studio.core.i18n import tr
from cmig_studio.local.layout import Role
from cmig_studio.studio.studio import Studio

app = typer.Typer(help="List, download, remove and choose the local models.", rich_markup_mode=None)
RoleName = Annotated[Role, typer.Argument(help="What the model is for.", show_default=False)]


@app.callback(invoke_without_command=True)
def models(context: typer.Context, as_json: Json = False) -> None:
    if context.invoked_subcommand is None:
        list_models(as_json)


@app.command("list")
def list_models(as_json: Json = False) -> None:
    """Show each model's purpose, state, size and licence."""
    with Studio() as studio:
        for info in studio.models.all():
            _show(studio, info.role, as_json)


@app.command()
def download(
    roles: Annotated[
        list[str] | None, typer.Argument(help="Roles from the list. With none, the scoring models.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Download models, going on from where an earlier download stopped."""
    from cmig_studio.local.catalogue import ROLES
    from cmig_studio.scoring.scorer import SCORING_ROLES

    if not set(roles or ()) <= set(ROLES):
        raise BadInput(tr("The role must be one of: {names}.").format(names=", ".join(ROLES)))
    failed = False
    with Studio() as studio:
        for role in (each for each in ROLES if each in (roles or SCORING_ROLES)):
            try:
                with progress(tr("Downloading")) as task:
                    studio.models.download(role, task)
            except StudioError as error:
                failed = True
                emit({"role": role, "error": str(error)}) if as_json else warn(str(error))
            else:
                _show(studio, role, as_json)
    raise typer.Exit(int(failed))


@app.command()
def remove(role: RoleName, as_json: Json = False) -> None:
    """Delete a downloaded model. A folder of your own is left alone."""
    with Studio() as studio:
        studio.models.remove(role)
        _show(studio, role, as_json)


@app.command()
def use(
    role: RoleName,
    model: Annotated[str, typer.Argument(help="A Hugging Face id or a folder. With none, the default.")] = "",
    as_json: Json = False,
) -> None:
    """Choose another model for a role."""
    with Studio() as studio:
        studio.models.use(role, model)
        _show(studio, role, as_json)


@app.command()
def device(
    choice: Annotated[str, typer.Argument(help="auto, cpu, mps, cuda, or one card such as cuda:1.")] = "",
    as_json: Json = False,
) -> None:
    """Show where the models run, or choose it."""
    with Studio() as studio:
        with progress(tr("Looking at the hardware")) as task:
            found = studio.models.device(task, choice)
        if choice:
            studio.models.use_device(choice)
        _show_notices(studio)
        prose = tr("The device is set to {choice}, and the models run on {device}.")
        record: dict[str, object] = {"choice": studio.settings.device, "device": found}
        emit(record) if as_json else say(prose.format(**record))


def _show(studio: Studio, role: Role, as_json: bool) -> None:
    from cmig_studio.studio.models import summary

    _show_notices(studio)
    info, indent = studio.models.info(role), "\n" + " " * 11
    prose = f"{role:<11}{indent.join((info.id, info.purpose, summary(info)))}"
    emit(msgspec.to_builtins(info)) if as_json else say(prose)


def _show_notices(studio: Studio) -> None:
    """Settings that could not be saved."""
    if studio.document.notices:
        raise StudioError(studio.document.notices[0])
