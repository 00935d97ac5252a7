"""`run`, `score` and `show`."""

from pathlib import Path
from typing import Annotated

import typer

from cmig_studio.cli.common import (
    Answer,
    Json,
    ListFile,
    ProjectPath,
    ReasonerName,
    Text,
    answer_each,
    emit,
    entries_from,
    opened_project,
    progress,
    say,
    settings_with,
    warn,
)
from cmig_studio.cli.reasoning import (
    Dependency,
    Interference,
    Source,
    Target,
    analyze_entry,
    reasoning_record,
)
from cmig_studio.cli.system import require_qt_libraries
from cmig_studio.core.aspect import ASPECTS
from cmig_studio.core.errors import StudioError
from cmig_studio.core.i18n import tr, trn
from cmig_studio.core.picture import METRICS, Picture
from cmig_studio.core.strategy import strategy_title
from cmig_studio.generators.registry import GENERATORS
from cmig_studio.studio.lists import Entry
from cmig_studio.studio.orders import Order
from cmig_studio.studio.studio import Studio
from cmig_studio.studio.thinking import check_drawable


def run(
    project: Annotated[Path, typer.Option(help="The project's folder: a new one, or one to add to.")],
    text: Text = None,
    file: ListFile = None,
    reasoner: ReasonerName = "builtin",
    generator: Annotated[
        list[str] | None, typer.Option(help=f"{', '.join(GENERATORS)}. Repeat it for several.")
    ] = None,
    count: Annotated[int, typer.Option(help="Pictures for each strategy.")] = 1,
    seed: Annotated[int | None, typer.Option(help="The first seed, shared by the strategies.")] = None,
    aspect: Annotated[str | None, typer.Option(help=", ".join(ASPECTS))] = None,
    quality: Annotated[str, typer.Option(help="For a generator that has levels of quality.")] = "",
    style: Annotated[str | None, typer.Option(help="The name of a preset or saved style.")] = None,
    score: Annotated[
        bool, typer.Option(help="Score the pictures, downloading the models if need be.")
    ] = True,
    target: Target = None,
    source: Source = None,
    dependency: Dependency = None,
    interference: Interference = None,
    as_json: Json = False,
) -> None:
    """Analyse a metaphor, draw each strategy, score and save."""
    entries = entries_from(text, file)
    require_qt_libraries(window=False)
    order = Order(generators=tuple(generator or ["sketch"]), count=count, seed=seed, quality=quality)
    with opened_project(project, settings_with(reasoner=reasoner), create=True) as studio:
        paid = _announce(studio, order, len(entries))
        studio.set_look(aspect=aspect, style=style)
        _collect_pending(studio)

        def answer(entry: Entry) -> Answer:
            reasoning = analyze_entry(studio, entry, target, source, dependency, interference)
            check_drawable(reasoning)
            metaphor = studio.add(reasoning)
            if paid:
                # Nothing is bought for a disk that can't keep it.
                studio.document.store(metaphor)
                studio.document.save()
            pictures = _draw(studio, metaphor.id, order)
            if score:
                pictures = _score(studio, pictures)
            studio.document.save()
            record = reasoning_record(reasoning, reasoner)
            record["images"] = [picture_record(studio, picture) for picture in pictures]
            return record, "\n".join([entry.text, *(picture_prose(studio, picture) for picture in pictures)])

        try:
            answer_each(entries, answer, as_json)
        finally:
            _explain_missing_scores(studio) if score else None


def score(project: ProjectPath, as_json: Json = False) -> None:
    """Score the pictures that are not scored yet, downloading the models if need be."""
    with opened_project(project) as studio:
        list_pictures(studio, _score(studio, studio.pictures()), as_json)
        _explain_missing_scores(studio)


def show(project: ProjectPath, as_json: Json = False) -> None:
    """List a project's pictures."""
    with opened_project(project, read_only=True) as studio:
        list_pictures(studio, studio.pictures(), as_json)


def list_pictures(studio: Studio, pictures: list[Picture], as_json: bool) -> None:
    heading = None
    for picture in pictures:
        if as_json:
            emit(picture_record(studio, picture))
            continue
        if heading != (heading := _sentence(studio, picture)):
            say(heading)
        say(picture_prose(studio, picture))


def picture_record(studio: Studio, picture: Picture) -> dict[str, object]:
    recipe, measured = picture.recipe, studio.opinions.scores(picture)
    return {
        "id": picture.id,
        "path": str(studio.document.place_of(picture)),
        "metaphor": _sentence(studio, picture),
        "strategy": recipe.strategy or None,
        "prompt": recipe.prompt,
        "generator": recipe.generator,
        "seed": recipe.seed,
        "width": picture.width,
        "height": picture.height,
        "scores": {metric: measured[metric].value if metric in measured else None for metric in METRICS},
    }


def picture_prose(studio: Studio, picture: Picture) -> str:
    scores = "".join(
        f"  {metric} {score.value:.2f}" for metric, score in studio.opinions.scores(picture).items()
    )
    title = strategy_title(picture.recipe.strategy)
    return f"  {title:<13} {picture.recipe.generator:<7} {studio.document.place_of(picture)}{scores}"


def _sentence(studio: Studio, picture: Picture) -> str:
    return picture.recipe.text or studio.document.reasoning_of(picture).text


def _announce(studio: Studio, order: Order, metaphors: int) -> bool:
    """Says what the order will cost, and returns whether it is paid for."""
    generators = studio.queue.generators(order)
    for notice in filter(None, (generator.notice() for generator in generators)):
        warn(notice)
    if paid := any(generator.capabilities.paid for generator in generators):
        quote = studio.queue.quote(order).times(metaphors)
        message = trn("{count} picture, {price}.", "{count} pictures, {price}.", quote.count)
        warn(message.format(count=quote.count, price=quote.price_text))
    return paid


def _collect_pending(studio: Studio) -> None:
    for job in studio.queue.collect_pending():
        try:
            warn(f"{tr('Collecting')}: {studio.document.place_of(job.wait())}")
        except StudioError as error:
            warn(f"{tr('Collecting')}: {error}")


def _draw(studio: Studio, metaphor_id: str, order: Order) -> list[Picture]:
    """A failure names the pictures that did arrive, so that nobody pays for them again."""
    before = len(studio.pictures(metaphor_id))
    try:
        return studio.generate(metaphor_id, order)
    except StudioError as error:
        if not (kept := len(studio.pictures(metaphor_id)) - before):
            raise
        message = trn(
            "{count} picture did arrive, and is in the project.",
            "{count} pictures did arrive, and are in the project.",
            kept,
        )
        raise StudioError(f"{error} {message.format(count=kept)}") from None


def _score(studio: Studio, pictures: list[Picture]) -> list[Picture]:
    with progress(tr("Scoring")) as task:
        return studio.score(pictures, task=task)


def _explain_missing_scores(studio: Studio) -> None:
    for reason in studio.measurer.why_missing(studio.pictures()):
        warn(reason)
