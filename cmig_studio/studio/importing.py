"""Brings pictures into a project, byte for byte, with whatever recipe they carry."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from cmig_studio.core.aspect import ASPECTS
from cmig_studio.core.errors import BadInput
from cmig_studio.core.files import encodable
from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import Marks, Picture, Recipe
from cmig_studio.core.project import Metaphor, Version
from cmig_studio.core.reasoning import Reasoning
from cmig_studio.core.strategy import STRATEGIES
from cmig_studio.core.task import Task
from cmig_studio.export.item import BY_HAND, IMPORT
from cmig_studio.export.metadata import Embedded, Lineage, read_embedded
from cmig_studio.studio.baselines import BASELINES, Baselines
from cmig_studio.studio.document import Document

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".avif", ".heic", ".heif")

# A file, a folder of pictures, or a file's bytes.
Source = str | os.PathLike[str] | bytes


class Failure(Struct, frozen=True):
    name: str
    cause: str

    def __str__(self) -> str:
        return f"{self.name}: {self.cause}"


class Imported(Struct, frozen=True):
    # One for each file, in order.
    outcomes: list[Picture | Failure]
    # The versions that working copies brought back.
    restored: list[Version]

    @property
    def pictures(self) -> list[Picture]:
        return [each for each in self.outcomes if isinstance(each, Picture)]

    @property
    def failures(self) -> list[Failure]:
        return [each for each in self.outcomes if isinstance(each, Failure)]


class Importer:
    def __init__(self, document: Document, baselines: Baselines) -> None:
        self._document, self._baselines = document, baselines

    def add(
        self,
        sources: Iterable[Source],
        metaphor_id: str | None = None,
        strategy: str = "",
        task: Task | None = None,
    ) -> Imported:
        """Adds pictures to a metaphor, by default the latest. A broken file is named, and the rest go on.

        With a `strategy`, they count as made by hand from that strategy's or baseline's prompt.
        """
        if strategy not in ("", *STRATEGIES, *BASELINES):
            raise BadInput(tr("The strategy must be one of: {names}.").format(names=", ".join(STRATEGIES)))
        task, files, imported = task or Task(), list(_files(sources)), Imported([], [])
        metaphor = self._document.metaphor(metaphor_id) if metaphor_id else self._latest()
        for index, file in enumerate(files):
            task.check()
            name = encodable(file.name) if isinstance(file, Path) else tr("Pasted picture")
            task.report(index / len(files), "")
            try:
                imported.outcomes.append(self._add(file, metaphor, strategy, imported.restored))
            except BadInput as error:
                imported.outcomes.append(Failure(name, str(error)))
        return imported

    def locate(self, picture: Picture, file: Path) -> None:
        """Puts back a picture's missing file. Its recipe, stars and notes stay."""
        from cmig_studio.core import imaging

        data = imaging.file_bytes(file)
        header = imaging.inspect(data)
        if (header.width, header.height) != (picture.width, picture.height):
            message = tr("{name} is another picture: the missing one is {width} × {height} pixels.")
            raise BadInput(message.format(name=file.name, width=picture.width, height=picture.height))
        self._document.add_picture(replace(self._document.picture(picture.id), suffix=header.suffix), data)

    def _latest(self) -> Metaphor:
        return (self._document.metaphors() or [self._document.blank_metaphor()])[-1]

    def _add(self, file: Path | bytes, metaphor: Metaphor, strategy: str, restored: list[Version]) -> Picture:
        from cmig_studio.core import imaging

        data = imaging.file_bytes(file)
        header, embedded = imaging.inspect(data), read_embedded(data)
        version = None
        if embedded.lineage:
            version, recipe = self._restore(embedded.lineage, metaphor.id), _as_data(embedded.lineage.recipe)
            restored.append(version)
        elif strategy:
            version, prompt = self._asked_for(metaphor.id, strategy)
            recipe = self._by_hand(version.reasoning.text, strategy, prompt, embedded)
        else:
            recipe = _with_parameters(Recipe(), embedded)
            with self._document.lock:
                # A tab that nothing was typed in is not on the disk yet.
                if self._document.metaphor(metaphor.id) == Metaphor(metaphor.id):
                    self._document.store(Metaphor(metaphor.id))
        picture = Picture(
            metaphor=version.metaphor if version else metaphor.id,
            version=version.id if version else None,
            suffix=header.suffix,
            width=header.width,
            height=header.height,
            recipe=recipe,
            marks=Marks(stars=embedded.stars),
        )
        self._document.add_picture(picture, data)
        return picture

    def _asked_for(self, metaphor_id: str, strategy: str) -> tuple[Version, str]:
        """The version and the prompt that a picture made by hand for that column came from."""
        if strategy in BASELINES:
            written = self._baselines.prompt(metaphor_id, strategy)
            return self._baselines.version(metaphor_id), written.prompt if written else ""
        version = self._document.pin_version(metaphor_id)
        return version, version.reasoning.prompt(strategy).text if strategy in STRATEGIES else ""

    def _by_hand(self, text: str, strategy: str, prompt: str, embedded: Embedded) -> Recipe:
        recipe = Recipe(
            text=text,
            strategy=strategy,
            prompt=prompt,
            style=self._document.project.style,
            generator=IMPORT if embedded.from_camera and not embedded.ai_label else BY_HAND,
        )
        return _with_parameters(recipe, embedded)

    def _restore(self, lineage: Lineage, open_id: str) -> Version:
        """A version of the metaphor that the copy came from, which gets a tab if it has none here."""
        document, reasoning = self._document, lineage.reasoning
        with document.lock:
            opened = document.metaphor(open_id)
            candidates = [opened, *document.metaphors()]
            homes = [each for each in candidates if each.id == lineage.metaphor]
            homes += [each for each in candidates if _same_metaphor(each.reasoning, reasoning)]
            if homes:
                return document.pin_version(homes[0].id, reasoning)
            untouched = opened.reasoning == Reasoning() and not document.pictures(opened.id)
            home = replace(opened if untouched else Metaphor(), reasoning=reasoning)
            document.commit(tr("Add a metaphor"), {home.id: home})
            return document.pin_version(home.id)


def _files(sources: Iterable[Source]) -> Iterator[Path | bytes]:
    for source in sources:
        if isinstance(source, bytes):
            yield source
            continue
        inside = sorted(Path(source).glob("[!.]*")) if os.path.isdir(source) else []  # noqa: PTH112
        yield from [each for each in inside if each.suffix.lower() in PICTURE_SUFFIXES] or [Path(source)]


def _same_metaphor(one: Reasoning, other: Reasoning) -> bool:
    return one.text == other.text or (
        one.figurative and (one.target, one.source) == (other.target, other.source)
    )


def _as_data(recipe: Recipe) -> Recipe:
    """Nothing was paid here, and a reference would name a picture of another project."""
    return replace(recipe, cost=None, reference="", aspect=recipe.aspect if recipe.aspect in ASPECTS else "")


def _with_parameters(recipe: Recipe, embedded: Embedded) -> Recipe:
    stated = embedded.parameters
    if stated is None:
        return recipe
    # A prompt of ours comes back with the style's words after it.
    ours = recipe.prompt and stated.prompt.startswith(recipe.prompt.strip())
    prompt = recipe.prompt if ours or not stated.prompt else stated.prompt
    return replace(recipe, prompt=prompt, model=stated.model, seed=stated.seed)
