"""`classify`."""

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from cmig_studio.cli.common import Answer, Json, ListFile, Text, answer_each, entries_from, progress, warn
from cmig_studio.cli.metcl import FramesFile, ModelName, TaxonomyName, studio_with
from cmig_studio.cli.reasoning import Source, Target
from cmig_studio.core.errors import BadInput, ModelUnavailable
from cmig_studio.core.i18n import tr
from cmig_studio.core.prototypes import Knowledge
from cmig_studio.metcl.families.query import Method, method_title
from cmig_studio.studio.lists import Entry
from cmig_studio.studio.studio import Studio

if TYPE_CHECKING:
    from cmig_studio.metcl.families.classifier import Classification, Classifier

SENTENCES_AT_ONCE = 256


def classify(
    text: Text = None,
    file: ListFile = None,
    taxonomy: TaxonomyName = "builtin",
    frames: FramesFile = None,
    method: Annotated[Method, typer.Option(help="local is the best that runs on this computer.")] = "local",
    target: Target = None,
    source: Source = None,
    extended: Annotated[
        Knowledge | None,
        typer.Option(help="Also give the class that METCL adds for the two domains, from this knowledge."),
    ] = None,
    reasoner: ModelName = None,
    as_json: Json = False,
) -> None:
    """Say which conventional metaphors a sentence belongs to."""
    entries = [
        Entry(each.text, target or each.target, source or each.source) for each in entries_from(text, file)
    ]
    with studio_with(reasoner) as studio:
        families = studio.families
        classifier = families.classifier(taxonomy, frames)
        with progress(tr("Getting the model")) as task:
            lack = families.download_models(method, task)
        if lack:
            warn(f"{lack} {tr('Word kinship stands in for the sentence model.')}")

        def answer(entry: Entry) -> Answer:
            found = families.classify(
                entry.text, entry.target, entry.source, taxonomy=taxonomy, frames=frames, method=method
            )
            record: dict[str, object] = {
                "text": entry.text,
                "families": [{"name": match.name, "score": round(match.score, 4)} for match in found.matches],
                "family": found.family and found.family.name,
                "method": found.method,
            }
            lines = _prose(found, lack)
            if extended:
                record["added"] = added = studio.blender.added_class(
                    found.query.target, found.query.source, extended
                )
                lines += [tr("METCL adds {name}").format(name=added.name)] if added else []
            return record, "\n  ".join([entry.text, *lines]) + "\n"

        ready = _prepared(studio, classifier, entries) if method in ("local", "nli") and not lack else entries
        answer_each(ready, answer, as_json)


def _prepared(studio: Studio, classifier: "Classifier", entries: list[Entry]) -> Iterator[Entry]:
    """The entries, each once the sentence model has read it. A failure here comes again with its entry."""
    for start in range(0, len(entries), SENTENCES_AT_ONCE):
        batch, queries = entries[start : start + SENTENCES_AT_ONCE], []
        for entry in batch:
            with suppress(BadInput):
                queries.append(studio.families.query(entry.text, entry.target, entry.source))
        with suppress(ModelUnavailable), progress(tr("Reading the families and the sentences")) as task:
            classifier.prepare(queries, task)
        yield from batch


def _prose(found: "Classification", lack: str) -> list[str]:
    if found.note and not lack:
        warn(found.note)
    verdict = (
        tr("Belongs to {name}").format(name=found.family.name) if found.family else tr("Fits no known family")
    )
    ranked = [f"{match.score:.2f}  {match.name}" for match in found.matches if match.score > 0]
    return [f"{verdict} ({method_title(found.method).lower()})", *ranked]
