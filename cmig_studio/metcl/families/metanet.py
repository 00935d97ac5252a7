"""Reads MetaNet's classes and frames, and finds the concepts that could stand for each side of a class."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, TypeVar
from urllib.parse import quote

import msgspec
from msgspec import Meta, Struct, field

from cmig_studio.core.errors import BadInput
from cmig_studio.core.files import read_text
from cmig_studio.core.i18n import tr
from cmig_studio.core.paths import data_dir
from cmig_studio.lexicon.english import DETERMINERS
from cmig_studio.metcl.catalogue import Family

Record = TypeVar("Record")
Name = Annotated[str, Meta(pattern=r"\w", max_length=300)]

MAX_RECORDS = 10_000
# The METCL repository's copy, at one commit.
_FOLDER = (
    "https://raw.githubusercontent.com/StefanoZoia/METCL/d7f9d0e5d1ac30bd79055e8ec83f7d90160a14a2/"
    + quote("METCL for generation/METCL applied to MetaNet conceptual metaphors/01_dataset_building/data")
)
OFFICIAL_FILES = (f"{_FOLDER}/metanet_classes.jsonl", f"{_FOLDER}/metanet_frames.jsonl")


class _Class(Struct):
    """Its example sentences are not read, so no method can lean on them."""

    metaphor: Name
    target_frame: str | None = field(name="target frame", default=None)
    source_frame: str | None = field(name="source frame", default=None)
    by_target: tuple[str, ...] = field(name="target subcase of", default=())
    by_source: tuple[str, ...] = field(name="source subcase of", default=())
    by_both: tuple[str, ...] = field(name="both s and t subcase of", default=())


class Frame(Struct, frozen=True):
    frame: Name
    # The words that evoke it: one list, or a list for each resource that they come from.
    lus: tuple[str, ...] | dict[str, tuple[str, ...]] = ()
    relevant_fn_frames: tuple[str, ...] = ()
    above: tuple[str, ...] = field(name="subcase of", default=())

    @property
    def words(self) -> tuple[str, ...]:
        units = (
            [unit for each in self.lus.values() for unit in each] if isinstance(self.lus, dict) else self.lus
        )
        return tuple(dict.fromkeys(_plain(unit.partition(".")[0]) for unit in units))


class Taxonomy(Struct, frozen=True):
    families: tuple[Family, ...]
    frames: dict[str, Frame] = {}

    def family(self, name: str) -> Family | None:
        return next((family for family in self.families if _plain(family.name) == _plain(name)), None)

    def candidates(self, family: Family, side: int) -> list[str]:
        """The concepts for a class's target (0) or source (1), nearest first."""
        classes, found = [family], []
        for each in classes:
            frame = each.frames[side]
            phrase = [word for word in each.sides[side].split() if word not in DETERMINERS]
            found += [frame, " ".join(phrase), *reversed(phrase), *self._related(frame)]
            classes += [above for above in map(self.family, each.above) if above and above not in classes]
        return list(dict.fromkeys(filter(None, found)))

    def _related(self, frame: str) -> Iterator[str]:
        frames = [frame]
        for name in frames:
            yield name
            if known := self.frames.get(name):
                yield from map(_plain, known.relevant_fn_frames)
                frames += [above for above in map(_plain, known.above) if above not in frames]


def installed_files() -> tuple[Path, Path]:
    """Where the studio keeps MetaNet's classes and its frames."""
    return data_dir() / "metanet" / "classes.jsonl", data_dir() / "metanet" / "frames.jsonl"


def read_taxonomy(classes: Path, frames: Path | None = None) -> Taxonomy:
    known = {_plain(each.frame): each for each in (_read(frames, Frame) if frames else ())}
    words = {name: frame.words for name, frame in known.items()}
    families = {}
    for each in _read(classes, _Class):
        name, target, source = (
            " ".join(each.metaphor.split()),
            _plain(each.target_frame),
            _plain(each.source_frame),
        )
        above = (*each.by_both, *each.by_target, *each.by_source)
        families[name] = Family(
            name, words.get(target, ()), words.get(source, ()), "", (target, source), above
        )
    return Taxonomy(tuple(families.values()), known)


def classes_then_frames(files: Sequence[Path]) -> list[Path]:
    return sorted(files, key=lambda path: '"metaphor"' not in read_text(path))


def _read(path: Path, schema: type[Record]) -> list[Record]:
    records = []
    for number, line in enumerate(io.StringIO(read_text(path), newline=None), 1):
        try:
            records += [msgspec.json.decode(line, type=schema)] if line.strip() else []
        except (msgspec.DecodeError, RecursionError) as error:
            message = tr("{name}: line {line} is not in MetaNet's format: {cause}.")
            raise BadInput(message.format(name=path.name, line=number, cause=error)) from None
        if len(records) > MAX_RECORDS:
            raise BadInput(
                tr("{name} has more than {limit:,} entries.").format(name=path.name, limit=MAX_RECORDS)
            )
    if not records:
        raise BadInput(tr("{name} is empty.").format(name=path.name))
    return records


def _plain(name: str | None) -> str:
    return " ".join((name or "").replace("_", " ").lower().split())
