"""`combine` and `knowledge`. What METCL needs is imported on use, so that other commands start without it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cmig_studio.cli.common import Answer, Json, answer_each, progress, say, settings_with
from cmig_studio.core.errors import BadInput
from cmig_studio.core.files import encodable
from cmig_studio.core.i18n import tr
from cmig_studio.core.prototypes import DEFAULT_LIMIT, Knowledge
from cmig_studio.studio.lists import TEXT_COLUMNS, Entry, read_list
from cmig_studio.studio.studio import Studio
from cmig_studio.studio.thinking import literal_advice

if TYPE_CHECKING:
    from cmig_studio.metcl.combination import Pair, Reading

ModelName = Annotated[
    str | None,
    typer.Option("--reasoner", help="The language model: local, openai, or a saved endpoint's name."),
]
TaxonomyName = Annotated[
    str, typer.Option("--taxonomy", metavar="FILE", help="builtin, metanet, or a file of MetaNet's classes.")
]
FramesFile = Annotated[Path | None, typer.Option("--frames", help="A file of MetaNet's frames.")]


def studio_with(reasoner: str | None) -> Studio:
    return Studio(settings=settings_with(reasoner=reasoner) if reasoner else None)


def combine(
    words: Annotated[list[str] | None, typer.Argument(metavar="TARGET SOURCE", show_default=False)] = None,
    kb: Annotated[list[str] | None, typer.Option(metavar="FILE...", help="CoCoS files to combine.")] = None,
    file: Annotated[
        Path | None, typer.Option(help="A table with target and source columns, or one metaphor a line.")
    ] = None,
    family: Annotated[str | None, typer.Option(help="A conceptual metaphor of the taxonomy.")] = None,
    knowledge: Annotated[Knowledge, typer.Option(help="Where the prototypes come from.")] = "builtin",
    limit: Annotated[int, typer.Option("--max", min=1, help="The most properties to keep.")] = DEFAULT_LIMIT,
    explain: Annotated[
        bool,
        typer.Option("--explain", help="Add every property's fate, the ties and the next-best readings."),
    ] = False,
    save_kb: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each pair as a CoCoS file.")
    ] = None,
    reasoner: ModelName = None,
    taxonomy: TaxonomyName = "builtin",
    frames: FramesFile = None,
    as_json: Json = False,
) -> None:
    """Combine a target and a source into one prototype, with METCL."""
    from cmig_studio.metcl.cocos import read_cocos

    entries = _entries(words or [], kb or [], file, family)
    with studio_with(reasoner) as studio:

        def pair_for(entry: Entry) -> "Pair":
            if kb:
                return read_cocos(Path(entry.text), limit)
            if family:
                classes = studio.families.classifier(taxonomy, frames).taxonomy
                return studio.blender.pair_for_family(classes, family, knowledge, limit)
            query = studio.families.query(entry.text, entry.target, entry.source)
            if not query.target:
                raise BadInput(literal_advice())
            return studio.blender.pair(query.target, query.source, knowledge, limit)

        def answer(entry: Entry) -> Answer:
            pair = pair_for(entry)
            if save_kb:
                studio.blender.save_cocos(
                    pair, _unused(save_kb, f"{pair.head.concept}-{pair.modifier.concept}")
                )
            notes = [] if kb else studio.blender.notes_on(pair)
            return _answer(pair, notes, explain)

        answer_each(entries, answer, as_json)


def knowledge(
    name: Annotated[Literal["conceptnet", "metanet"], typer.Argument(metavar="conceptnet|metanet")],
    files: Annotated[
        list[Path] | None,
        typer.Argument(help="In place of the download: assertions and Numberbatch, or classes and frames."),
    ] = None,
) -> None:
    """Download ConceptNet or MetaNet, or load it from files."""
    with Studio() as studio, progress(tr("Loading")) as task:
        if name == "conceptnet":
            studio.blender.load_conceptnet(files or (), task)
            done = tr("ConceptNet is ready: combine with --knowledge conceptnet.")
        else:
            count = studio.families.load_metanet(files or (), task)
            done = tr("MetaNet is ready: classify with --taxonomy metanet. Classes: {count}.").format(
                count=count
            )
    say(done)


def _entries(words: list[str], kb: list[str], file: Path | None, family: str | None) -> list[Entry]:
    if [bool(words or kb), bool(file), bool(family)].count(True) != 1 or (not kb and len(words) > 2):
        raise BadInput(tr("Give a target and a source, or one of --kb, --file and --family."))
    given = [encodable(each) for each in (*kb, *words, *filter(None, [family]))]
    if len(given) == 2 and not kb:
        entries = [Entry("", *given)]
    else:
        entries = read_list(file, (*TEXT_COLUMNS, "target")) if file else list(map(Entry, given))
    return [
        Entry(each.text or " / ".join(filter(None, (each.target, each.source))), each.target, each.source)
        for each in entries
    ]


def _unused(folder: Path, title: str) -> Path:
    from pathvalidate import sanitize_filename

    name = sanitize_filename(title, max_len=120) or "pair"
    path, number = folder / f"{name}.txt", 1
    while path.exists():
        number += 1
        path = folder / f"{name} {number}.txt"
    return path


def _answer(pair: "Pair", notes: list[str], in_full: bool) -> Answer:
    from cmig_studio.metcl.combination import READINGS_SHOWN, explain, obstacle, readings, spoken

    found = readings(pair, READINGS_SHOWN)
    best = found[0] if found else None
    verdicts = explain(pair, best)
    record = {"head": pair.head.concept, "modifier": pair.modifier.concept, **_record(best)}
    lines = [*notes, *([] if best else [obstacle(pair)])]
    for each in best.properties if best else ():
        lines.append(f"{each.probability:<6}{spoken(each.name):<22} {pair.provenance(each.origin)}")
    shown = ("blocked", "dropped", "rigid") if in_full else ("blocked",)
    lines += [f"{'-':<6}{spoken(each.name):<22} {each.reason}" for each in verdicts if each.fate in shown]
    if best:
        lines.append(
            tr("Scenario probability: {probability:.3g}").format(probability=best.scenario.probability)
        )
    for other in found[1:]:
        if other.tied or in_full:
            lead = (
                tr("Tied")
                if other.tied
                else tr("Next best ({probability:.3g})").format(probability=other.scenario.probability)
            )
            lines.append(f"{lead}: {', '.join(spoken(each.name) for each in other.properties)}")
    if in_full:
        record |= {
            "explanation": verdicts,
            "readings": [{**_record(each), "tied": each.tied} for each in found[1:]],
        }
    return record, "\n  ".join([pair.title, *lines]) + "\n"


def _record(reading: "Reading | None") -> dict[str, object]:
    return {
        "properties": reading.properties if reading else [],
        "scenario_probability": reading.scenario.probability if reading else None,
    }
