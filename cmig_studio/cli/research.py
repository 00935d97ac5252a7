"""`experiment` and `study`."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from msgspec.structs import replace

from cmig_studio.cli.common import (
    Json,
    ListFile,
    ProjectPath,
    Text,
    emit,
    entries_from,
    opened_project,
    progress,
    say,
    warn,
)
from cmig_studio.cli.system import require_qt_libraries
from cmig_studio.core.errors import BadInput, StudioError
from cmig_studio.core.i18n import tr, trn
from cmig_studio.generators.registry import GENERATORS
from cmig_studio.research.methods import GROUPS, METHODS, chosen_methods
from cmig_studio.studio.studio import Studio

if TYPE_CHECKING:
    from cmig_studio.research.agreement import Findings
    from cmig_studio.research.experiment import Experiment
    from cmig_studio.research.study import Study

Names = list[str] | None

study = typer.Typer(
    help="Ask people to rate a project's pictures.", no_args_is_help=True, rich_markup_mode=None
)


def experiment(
    project: Annotated[Path, typer.Option(help="A new project's folder, or an experiment to go on with.")],
    text: Text = None,
    file: ListFile = None,
    method: Annotated[
        Names, typer.Option(help=f"{', '.join([*METHODS, *GROUPS])}. By default, vanilla and cmig.")
    ] = None,
    reasoner: Annotated[Names, typer.Option(help="As for `run`. By default, builtin.")] = None,
    generator: Annotated[Names, typer.Option(help=f"{', '.join(GENERATORS)}. By default, sketch.")] = None,
    count: Annotated[int | None, typer.Option(help="Pictures for each metaphor and method: 3.")] = None,
    seed: Annotated[int | None, typer.Option(help="The first seed, shared by the methods: 0.")] = None,
    quality: Annotated[str | None, typer.Option(help="For a generator that has levels of quality.")] = None,
    out: Annotated[Path | None, typer.Option(help="Where the tables go: results/ in the project.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Agree to the cost without being asked.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the cost, and stop.")] = False,
    report: Annotated[
        bool, typer.Option("--report", help="Only write the tables, of what is there.")
    ] = False,
    score: Annotated[
        bool, typer.Option(help="Score the pictures, downloading the models if need be.")
    ] = True,
    dataset: Annotated[
        Path | None, typer.Option(help="Only export the picks and the negatives, to this new folder.")
    ] = None,
) -> None:
    """Compare methods, reasoners and generators over a list, as the CMIG paper does.

    Name several with commas, or by repeating the option. With only --project, it goes on where it stopped.
    """
    from cmig_studio.research.experiment import Experiment, saved_plan
    from cmig_studio.research.plan import Plan, distinct

    if dataset:
        _export_dataset(project, dataset)
        return
    entries = None if text is None and file is None else distinct(entries_from(text, file))
    named = {
        "entries": entries,
        "methods": chosen_methods(_split(method)) or None,
        "reasoners": _split(reasoner) or None,
        "generators": _split(generator) or None,
        "count": count,
        "seed": seed,
        "quality": quality,
    }
    require_qt_libraries(window=False)
    with opened_project(project, create=entries is not None) as studio:
        if (plan := saved_plan(studio) or (Plan(entries=entries) if entries else None)) is None:
            raise BadInput(tr("This project holds no experiment yet. Give a list with --file."))
        plan = replace(plan, **{name: value for name, value in named.items() if value is not None})
        trying = Experiment(studio, plan)
        problems = []
        if not report:
            if not _agreed(trying, yes, dry_run):
                return
            problems = _run(trying)
        if score:
            with progress(tr("Scoring")) as task:
                studio.score(task=task)
        studio.document.save()
        _report(trying, out or studio.document.path / "results")
    for problem in problems:
        warn(problem)
    if problems:
        raise typer.Exit(1)


@study.command("new")
def new_study(
    project: ProjectPath,
    out: Annotated[Path, typer.Argument(help="The folder for the pages.", show_default=False)],
    raters: Annotated[int, typer.Option(help="Each picture goes to three of them.")] = 3,
    picks: Annotated[bool, typer.Option("--picks", help="Only the picks, not all but the rejected.")] = False,
    pictures: Annotated[bool, typer.Option(help="Ask about the pictures.")] = True,
    prototypes: Annotated[
        bool, typer.Option("--prototypes", help="Ask about each combined prototype, from 1 to 10.")
    ] = False,
) -> None:
    """Write one page for each rater. It needs no server, and does not tell how a picture was made."""
    from cmig_studio.research.study import Studies

    with opened_project(project) as studio, progress(tr("Writing the pages")) as task:
        chosen = studio.delivery.choose(picks=picks) if pictures else []
        delivered = Studies(studio).create(out, chosen, raters, prototypes=prototypes, task=task)
    for problem in delivered.problems:
        warn(problem)
    for page in delivered.files:
        say(str(page))


@study.command("import")
def import_answers(
    project: ProjectPath,
    files: Annotated[list[Path], typer.Argument(metavar="CSV...", help="What the raters sent back.")],
    as_json: Json = False,
) -> None:
    """Add raters' answers, and show the means, kappa and the pictures to adjudicate."""
    from cmig_studio.research.study import Studies

    failed, touched = False, {}
    with opened_project(project) as studio:
        for file in files:
            try:
                found, _ = Studies(studio).import_answers(file)
                touched[found.id] = found
            except BadInput as error:
                failed = True
                warn(str(error))
        for each in touched.values():
            _show(studio, each, as_json)
    if failed:
        raise typer.Exit(1)


@study.command("results")
def results(
    project: ProjectPath,
    number: Annotated[
        int | None, typer.Option(help="Which study, counting from 1. By default, the latest.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="Also write every answer to this CSV file.")] = None,
    as_json: Json = False,
) -> None:
    """Show the means, kappa and the pictures to adjudicate."""
    from cmig_studio.research.study import Studies

    with opened_project(project, read_only=True) as studio:
        if not (studies := Studies(studio).all()):
            raise BadInput(tr("This project has no study yet. Start one with: cmig-studio study new"))
        if number is not None and not 1 <= number <= len(studies):
            raise BadInput(tr("The number must be from 1 to {count}.").format(count=len(studies)))
        findings = _show(studio, studies[(number or 0) - 1], as_json)
    if out:
        findings.write(out)


def _split(names: Names) -> tuple[str, ...]:
    return tuple(
        dict.fromkeys(filter(None, (each.strip() for name in names or () for each in name.split(","))))
    )


def _agreed(trying: "Experiment", yes: bool, dry_run: bool) -> bool:
    cost, count = trying.cost(), len(trying.plan.entries)
    heading = trn("{count:,} metaphor. Still to do:", "{count:,} metaphors. Still to do:", count)
    lines = [heading.format(count=count), *(f"  {line}" for line in cost.lines or [tr("nothing")])]
    (say if dry_run else warn)("\n".join(lines))
    if dry_run or yes or not cost.paid:
        return not dry_run
    if not (sys.stdin.isatty() and typer.confirm(tr("Go ahead?"), err=True)):
        raise BadInput(tr("Nothing was spent. To agree to this cost, answer yes or add --yes."))
    return True


def _run(trying: "Experiment") -> list[str]:
    kept = tr("What was made so far is kept. Run the same command to go on.")
    try:
        with progress(tr("Experimenting")) as task:
            return trying.run(task)
    except StudioError as error:
        raise StudioError(f"{error}\n{kept}") from None
    except KeyboardInterrupt:
        warn(kept)
        raise


def _report(trying: "Experiment", folder: Path) -> None:
    from cmig_studio.research.results import measure_title, results_of
    from cmig_studio.research.tables import tables_of, write_tables

    with progress(tr("Measuring")) as task:
        found = results_of(trying, task)
    files, notes = write_tables(found, folder), defaultdict[str, set[str]](set)
    for table in tables_of(found):
        head = [table.title, *map(measure_title, table.measured)]
        rows = [
            [
                f"{row.result.arm.title} · {row.result.generator}",
                *(row.figure(m) or "–" for m in table.measured),
            ]
            for row in table.rows
        ]
        say(_aligned([head, *rows]) + "\n")
        for row in table.rows:
            for note in row.notes():
                notes[note].add(row.result.arm.title)
    lines = (f"{min(arms)}. {note}" if len(arms) == 1 else note for note, arms in notes.items())
    say(
        "\n".join(
            [tr("* differs, for better or worse: paired t-test, p < 0.05"), *lines, "", *map(str, files)]
        )
    )


def _export_dataset(project: Path, folder: Path) -> None:
    from cmig_studio.research.dataset import export_dataset

    with opened_project(project, read_only=True) as studio, progress(tr("Exporting")) as task:
        delivered = export_dataset(studio, folder, task)
    for problem in delivered.problems:
        warn(problem)
    message = trn("{count} picture in {folder}", "{count} pictures in {folder}", len(delivered.files))
    say(message.format(count=len(delivered.files), folder=folder))


def _show(studio: Studio, shown: "Study", as_json: bool) -> "Findings":
    from cmig_studio.research.agreement import Findings, figure
    from cmig_studio.research.study import PROTOTYPE_SCALE, SCALES, Studies, scale_title

    findings, document = Findings(shown, Studies(studio).answers(shown)), studio.document

    def place(id: str) -> str:
        return str(document.place_of(document.picture(id))) if document.has_picture(id) else id

    disputes = [(place(each.subject.picture), each) for each in findings.to_adjudicate]
    prototypes = [(each.subject.sentence, each.mean(PROTOTYPE_SCALE)) for each in findings.prototypes]
    if as_json:
        emit(
            {
                "raters": findings.raters,
                "means": [
                    {"method": each.title, "pictures": each.pictures, **each.means}
                    for each in findings.groups()
                ],
                "kappa": findings.kappa,
                "adjudicate": [
                    {
                        "id": each.subject.picture,
                        "path": path,
                        "ratings": each.ratings,
                        "comments": each.comments,
                    }
                    for path, each in disputes
                ],
                "prototypes": [{"metaphor": sentence, "mean": mean} for sentence, mean in prototypes],
            }
        )
        return findings
    lines = [findings.progress()]
    if groups := findings.groups():
        head = [tr("Mean, from 1 to 4"), tr("Pictures"), *map(scale_title, SCALES)]
        rows = [[each.title, str(each.pictures), *map(figure, each.means.values())] for each in groups]
        kappa = [tr("Agreement (kappa)"), "", *map(figure, findings.kappa.values())]
        lines += ["", _aligned([head, *rows, kappa]), *findings.caveats()]
        lines += ["", tr("To adjudicate: {count}").format(count=len(disputes))]
        lines += [f"  {path}\n    {each.subject.sentence}: {each.dispute()}" for path, each in disputes]
    if prototypes:
        head = [tr("Combined prototypes, from 1 to 10"), figure(findings.prototype_mean())]
        lines += ["", _aligned([head, *([f"  {sentence}", figure(mean)] for sentence, mean in prototypes)])]
    say("\n".join(lines))
    return findings


def _aligned(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, cells)) + 2 for cells in zip(*rows, strict=True)]
    return "\n".join("".join(map(str.ljust, row, widths)).rstrip() for row in rows)
