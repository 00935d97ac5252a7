"""The options, progress and output that the commands share."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import replace

from cmig_studio.core.errors import BadInput, StudioError, unexpected
from cmig_studio.core.files import compact_json, encodable
from cmig_studio.core.i18n import tr, trn
from cmig_studio.core.settings import Settings, load_settings
from cmig_studio.core.task import Task
from cmig_studio.studio.events import Change
from cmig_studio.studio.lists import Entry, read_list
from cmig_studio.studio.studio import Studio

Text = Annotated[str | None, typer.Argument(help="A metaphor, such as 'Time is money'.", show_default=False)]
ListFile = Annotated[
    Path | None,
    typer.Option("--file", help="In place of the text: one metaphor a line, or a table with a text column."),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
ReasonerName = Annotated[
    str,
    typer.Option("--reasoner", help="builtin, local, openai, a preset such as ollama, or a saved endpoint."),
]
ProjectPath = Annotated[
    Path, typer.Argument(metavar="PROJECT", help="A project's folder.", show_default=False)
]

CANCEL_SECONDS = 0.05

# What a command has to say about one input: its JSON object, and the same for a person.
Answer = tuple[dict[str, object], str]


def settings_with(**overrides: object) -> Settings:
    """Naming the local reasoner also fetches its model. If that fails, each input says so."""
    settings = replace(load_settings(), **overrides)
    if overrides.get("reasoner") == "local":
        from cmig_studio.local.downloads import download

        try:
            with progress(tr("Downloading")) as task:
                download("text", settings, task)
        except StudioError as error:
            warn(str(error))
    return settings


@contextmanager
def opened_project(
    path: Path, settings: Settings | None = None, *, create: bool = False, read_only: bool = False
) -> Iterator[Studio]:
    """Passes on what the project has to say, and lets paid pictures arrive after Ctrl+C."""
    with Studio(path, settings, create=create, read_only=read_only) as studio:

        def tell(change: Change) -> None:
            while change.topic == "notice" and studio.document.notices:
                warn(studio.document.notices.pop(0))

        studio.events.subscribe(tell)
        tell(Change("notice"))
        try:
            yield studio
        except KeyboardInterrupt:
            _wait_for_paid_pictures(studio)
            raise


def _wait_for_paid_pictures(studio: Studio) -> None:
    studio.jobs.dismiss_all()
    # Those that were only waiting their turn end at once.
    paid = [job for job in studio.jobs.running("draw") if job.paid and not job.join(CANCEL_SECONDS)]
    if paid:
        message = trn(
            "Waiting for {count} paid picture. Press Ctrl+C again to leave without it.",
            "Waiting for {count} paid pictures. Press Ctrl+C again to leave without them.",
            len(paid),
        )
        warn(message.format(count=len(paid)))
    for job in paid:
        job.join()


def explained(error: Exception) -> str:
    """One line for any failure. A traceback could show a key or a note."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return str(error if isinstance(error, StudioError) else unexpected(error))


def entries_from(text: str | None, file: Path | None) -> list[Entry]:
    if (text is None) == (file is None):
        raise BadInput(tr("Give either a text or --file."))
    return read_list(file) if file else [Entry(encodable(text or ""))]


def answer_each(entries: Iterable[Entry], answer: Callable[[Entry], Answer], as_json: bool) -> None:
    """Answers in order. One that fails does not stop the rest, and makes the exit status 1."""
    failed = False
    for entry in entries:
        try:
            record, prose = answer(entry)
        except Exception as error:
            failed, cause = True, explained(error)
            if as_json:
                emit({"text": entry.text, "error": cause})
            elif entry.text.strip() and not cause.startswith(f"{entry.text}:"):
                warn(f"{_shortened(entry.text)}: {cause}")
            else:
                warn(cause)
        else:
            emit(record) if as_json else say(prose)
    if failed:
        raise typer.Exit(1)


def emit(record: dict[str, object]) -> None:
    # JSON leaves a few characters unescaped that a reader of lines would split on.
    line = compact_json(record).decode().translate(_ESCAPED_BREAKS)
    print(line, flush=True)


def say(prose: str) -> None:
    print(prose.translate(_CONTROL_CHARACTERS), flush=True)


def warn(prose: str) -> None:
    print(prose.translate(_CONTROL_CHARACTERS), file=sys.stderr, flush=True)


@contextmanager
def progress(title: str) -> Iterator[Task]:
    """A task whose progress goes to standard error: a bar on a terminal, else a line each tenth."""
    if not sys.stderr.isatty():
        yield Task(_tenths(title))
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        row = bar.add_task(title, total=None)
        yield Task(
            lambda fraction, message: bar.update(
                row, description=message or title, completed=fraction, total=None if fraction is None else 1
            )
        )


def _tenths(title: str) -> Callable[[float | None, str], None]:
    last = -1

    def report(fraction: float | None, message: str) -> None:
        nonlocal last
        if fraction is not None and int(fraction * 10) != last:
            last = int(fraction * 10)
            warn(f"{message or title} {fraction:.0%}")

    return report


def _shortened(text: str) -> str:
    return text if len(text) <= 60 else f"{text[:59]}…"


_ESCAPED_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
# A model's text must not be able to drive the terminal.
_CONTROL_CHARACTERS = dict.fromkeys(
    code for code in (*range(32), *range(127, 160)) if chr(code) not in "\n\t"
)
