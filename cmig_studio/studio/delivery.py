"""What leaves a project: decks, contact sheets, tables, pictures and backups."""

import os
import shutil
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from msgspec import Struct

from cmig_studio.core.errors import BadInput, StorageError
from cmig_studio.core.files import write_export
from cmig_studio.core.i18n import tr
from cmig_studio.core.paths import cache_dir
from cmig_studio.core.picture import Picture
from cmig_studio.core.project import Metaphor, new_id
from cmig_studio.core.reasoning import Reasoning
from cmig_studio.core.task import Task
from cmig_studio.export.copies import Form, copy_of
from cmig_studio.export.deck.content import Draft, best_first, build_deck, suggested_rationale
from cmig_studio.export.item import Item, ai_label
from cmig_studio.export.names import picture_stem, write_new
from cmig_studio.storage import archive
from cmig_studio.storage.annex import Annex

if TYPE_CHECKING:
    from cmig_studio.export.deck.press import Product
    from cmig_studio.studio.studio import Studio

Kind = Literal["pdf", "pptx", "sheet", "pictures", "csv", "zip"]
KINDS_BY_SUFFIX: dict[str, Kind] = {
    ".pdf": "pdf",
    ".pptx": "pptx",
    ".csv": "csv",
    ".zip": "zip",
    "": "pictures",
}
KEPT_SECONDS = 24 * 3600


class Delivered(Struct, frozen=True):
    files: list[Path] = []
    # What was left out or could not be shown, and why.
    problems: list[str] = []


class Concept(NamedTuple):
    metaphor: Metaphor
    reasoning: Reasoning
    # The leading picture comes first.
    pictures: list[Picture]

    @property
    def suggested_rationale(self) -> str:
        return suggested_rationale(self.reasoning, self.pictures[0].recipe.strategy)


class Delivery:
    def __init__(self, studio: "Studio") -> None:
        self._studio, self._document = studio, studio.document

    def choose(self, ids: Iterable[str] | None = None, *, picks: bool = False) -> list[Picture]:
        """The pictures that may leave: all, those of `ids`, or the picks. Never the rejected or trashed."""
        wanted = None if ids is None else set(ids)
        return [
            each
            for each in self._document.pictures()
            if each.marks.flag in (("pick",) if picks else ("pick", "none"))
            and (wanted is None or each.id in wanted)
        ]

    def concepts(self, pictures: Iterable[Picture]) -> list[Concept]:
        """The deck's chapters, in the order of the tabs."""
        document, groups = self._document, defaultdict(list)
        for picture in pictures:
            groups[picture.metaphor].append(picture)
        ranked = [(each, best_first(groups[each.id], each.reasoning)) for each in document.metaphors()]
        return [Concept(metaphor, document.yardstick(best[0]), best) for metaphor, best in ranked if best]

    def set_rationale(self, metaphor_id: str, text: str) -> None:
        """An empty text goes back to the one made from the reasoning."""
        self._document.change_metaphor(metaphor_id, tr("Edit the rationale"), "rationale", rationale=text)

    def export(
        self,
        out: str | os.PathLike[str],
        pictures: Iterable[Picture] | None = None,
        *,
        kind: Kind | None = None,
        form: Form = "client",
        task: Task | None = None,
    ) -> Delivered:
        """Writes what the suffix of `out` names; with none, a folder of pictures in `form`.

        A picture whose file is missing or damaged costs only itself. A zip is always the whole project.
        """
        path, task, delivered = Path(out).expanduser().absolute(), task or Task(), Delivered()
        kind = kind or _kind_of(path)
        if kind == "zip":
            self._pack(path, delivered, task)
            return delivered
        chosen = self.choose(None if pictures is None else (each.id for each in pictures))
        if not chosen and kind != "csv":
            raise BadInput(tr("There is no picture to export. Rejected pictures are left out."))
        if kind == "pictures":
            self._copy(path, chosen, form, delivered, task)
        else:
            write_export(
                path, self._table(chosen) if kind == "csv" else self._set(kind, chosen, delivered, task)
            )
            delivered.files.append(path)
        return delivered

    def hand_over(self, pictures: Iterable[Picture], task: Task | None = None) -> list[Path]:
        """Client copies for a drag or the clipboard, which last a day in the cache."""
        delivered = Delivered()
        self._copy(passing_folder(), list(pictures), "client", delivered, task or Task())
        if delivered.problems:
            raise BadInput(delivered.problems[0])
        return delivered.files

    def _item(self, picture: Picture) -> Item:
        return Item(picture, self._document.reasoning_of(picture), self._document.image(picture))

    def _table(self, pictures: list[Picture]) -> bytes:
        from cmig_studio.export.table import write_table

        studio = self._studio
        return write_table(
            (each, self._document.reasoning_of(each), studio.opinions.scores(each)) for each in pictures
        )

    def _copy(
        self, folder: Path, pictures: list[Picture], form: Form, delivered: Delivered, task: Task
    ) -> None:
        stems: Counter[str] = Counter()
        for index, picture in enumerate(pictures):
            task.check()
            task.report(index / len(pictures))
            copy = None
            with self._costing_only(picture, delivered):
                item = self._item(picture)
                copy = copy_of(item, form)
            if copy:
                stem = picture_stem(item)
                stems[stem] += 1
                delivered.files.append(write_new(folder, stem, picture.suffix, copy, stems[stem]))

    def _set(self, product: "Product", pictures: list[Picture], delivered: Delivered, task: Task) -> bytes:
        from cmig_studio.export.deck.press import press

        items: dict[str, tuple[Item, bool]] = {}
        for picture in pictures:
            task.check()
            with self._costing_only(picture, delivered):
                item = self._item(picture)
                items[picture.id] = item, bool(ai_label(item))
        while items:
            drafts = [
                Draft(reasoning, metaphor.rationale, metaphor.note, [items[each.id] for each in ranked])
                for metaphor, reasoning, ranked in self.concepts(item.picture for item, _ in items.values())
            ]
            printed = press(build_deck(self._document.project, drafts), product, task)
            if printed.unknown:
                message = tr("No font on this computer has these characters: {characters}")
                delivered.problems.append(message.format(characters=printed.unknown[:40]))
            if printed.data:
                return printed.data
            for id, cause in printed.faults.items():
                delivered.problems.append(self._left_out(items.pop(id)[0].picture, cause))
        raise BadInput(delivered.problems[0])

    def _pack(self, path: Path, delivered: Delivered, task: Task) -> None:
        from cmig_studio.core.imaging import file_bytes

        def image(picture: Picture) -> bytes | None:
            with self._costing_only(picture, delivered):
                return file_bytes(self._document.image(picture))
            return None

        document = self._document
        with document.lock:
            metaphors = document.metaphors() + document.metaphors(trashed=True)
            versions = [version for each in metaphors for version in document.versions(each.id)]
            pictures = document.pictures() + document.pictures(trashed=True)
        # An untouched tab is no part of the project.
        pictured = {each.metaphor for each in pictures}
        written = [each for each in metaphors if each != Metaphor(each.id) or each.id in pictured]
        annex = Annex(document.saver).files()
        archive.pack(path, [document.project, *written, *versions, *pictures], image, annex, task)
        delivered.files.append(path)

    @contextmanager
    def _costing_only(self, picture: Picture, delivered: Delivered) -> Iterator[None]:
        try:
            yield
        except (BadInput, StorageError) as error:
            delivered.problems.append(self._left_out(picture, str(error)))

    def _left_out(self, picture: Picture, cause: str) -> str:
        return tr("{name} was left out. {cause}").format(
            name=self._document.place_of(picture).name, cause=cause
        )


def passing_folder() -> Path:
    """A new place in the cache, for files that are wanted for a day at most."""
    shelf = cache_dir() / "passing"
    for old in shelf.glob("*"):
        with suppress(OSError):
            if old.stat().st_mtime < time.time() - KEPT_SECONDS:
                shutil.rmtree(old)
    return shelf / new_id()


def _kind_of(path: Path) -> Kind:
    suffix = "" if os.path.isdir(path) else path.suffix.lower()  # noqa: PTH112
    if suffix not in KINDS_BY_SUFFIX:
        message = tr(
            "Can't export to “{suffix}”. End the name in .pdf, .pptx, .csv or .zip, or name a folder."
        )
        raise BadInput(message.format(suffix=suffix))
    return KINDS_BY_SUFFIX[suffix]
