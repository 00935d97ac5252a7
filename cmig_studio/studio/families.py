"""Which conventional metaphor a sentence belongs to, and its siblings."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from cmig_studio.core.errors import BadInput, ModelUnavailable
from cmig_studio.core.files import read_text, write_export
from cmig_studio.core.i18n import tr
from cmig_studio.core.reasoning import Idea, Reasoning
from cmig_studio.core.settings import Settings
from cmig_studio.core.task import Task
from cmig_studio.lexicon.english import be, capitalised, mention
from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.metcl.catalogue import Family, catalogue
from cmig_studio.metcl.families import metanet
from cmig_studio.metcl.families.classifier import Classification, Classifier
from cmig_studio.metcl.families.kinship import FITS
from cmig_studio.metcl.families.query import Method, Query
from cmig_studio.reasoning import steps
from cmig_studio.reasoning.builtin.parsing.implied import scored_pairs
from cmig_studio.reasoning.registry import make_chat, make_reasoner

if TYPE_CHECKING:
    from cmig_studio.local.catalogue import Role
    from cmig_studio.local.models import LocalModels

# `builtin`, `metanet`, or a file of classes.
TaxonomyName = str | os.PathLike[str]

SIBLINGS = 6
# How many names a language model is shown: a small one loses its way in a long list.
NAMES_FOR_A_SERVICE, NAMES_FOR_A_LOCAL_MODEL = 1000, 12

_ROLES: "dict[Method, tuple[Role, ...]]" = {"local": ("families",), "nli": ("nli", "families")}


class Families:
    def __init__(self, settings: Callable[[], Settings]) -> None:
        self._settings = settings
        self._classifiers: dict[tuple[str, Path | None], Classifier] = {}
        self._local: LocalModels | None = None

    def classify(
        self,
        text: str,
        target: str | None = None,
        source: str | None = None,
        *,
        taxonomy: TaxonomyName = "builtin",
        frames: Path | None = None,
        method: Method = "local",
        task: Task | None = None,
    ) -> Classification:
        """The five nearest families. Domains that are not given come from the built-in reasoner."""
        classifier, query, task = (
            self.classifier(taxonomy, frames),
            self.query(text, target, source),
            task or Task(),
        )
        match method:
            case "local":
                return classifier.local(query, task)
            case "instant":
                return classifier.instant(query)
            case "frames":
                return classifier.frames(query)
            case "nli":
                return classifier.entailment(query, task)
            case "llm" | "llm-few-shot":
                settings = self._settings()
                most = NAMES_FOR_A_LOCAL_MODEL if settings.reasoner == "local" else NAMES_FOR_A_SERVICE
                chat = make_chat(settings.reasoner, settings)
                return classifier.language_model(query, chat, task, few_shot=method != "llm", most=most)

    def query(self, text: str, target: str | None = None, source: str | None = None) -> Query:
        steps.check_text(text)
        given = (target or "").strip(), (source or "").strip()
        if all(given):
            steps.check_text(" ".join(given))
            return Query(text, *given)
        with suppress(BadInput):
            found = make_reasoner("builtin", self._settings()).domains(Reasoning(text=text), Task())
            if all(domains := (given[0] or found.target, given[1] or found.source)):
                return Query(text, *domains, guessed=True, pairs=scored_pairs(text))
        return Query(text, pairs=scored_pairs(text))

    def at_once(self, reasoning: Reasoning) -> Classification:
        """The catalogue's answer for a metaphor, quickly enough for every keystroke."""
        return self.classifier().instant(Query(reasoning.text, reasoning.target, reasoning.source))

    def siblings(self, reasoning: Reasoning) -> list[Family]:
        """Other well-known metaphors for the same target, nearest first."""
        kinship = self.classifier().kinship
        near = kinship.nearness(Query(reasoning.text, reasoning.target, reasoning.source))
        others = [
            (target, family)
            for family, (target, source) in zip(kinship.families, near, strict=True)
            if target >= FITS > source
        ]
        return [family for _, family in sorted(others, key=lambda each: -each[0])[:SIBLINGS]]

    def sibling_idea(self, reasoning: Reasoning, family: Family) -> Idea:
        """The family's sample, said of this metaphor's own target."""
        subject = mention(reasoning.target, lexicon().kind(reasoning.target))
        if subject.startswith(("a ", "an ")):
            subject = f"the {reasoning.target}"
        text = f"{capitalised(subject)} {be(subject)} {family.image}"
        return Idea(
            text, reasoning.target, self.query(family.sample).source or family.sides[1], family.name, True
        )

    def classifier(self, taxonomy: TaxonomyName = "builtin", frames: Path | None = None) -> Classifier:
        key = os.fspath(taxonomy), frames
        if key not in self._classifiers:
            self._classifiers[key] = Classifier(_taxonomy(*key), self._models)
        return self._classifiers[key]

    def download_size(self, method: Method) -> int:
        """The bytes that `download_models` would fetch."""
        from cmig_studio.local.catalogue import model_info

        models = (model_info(role, self._settings()) for role in _ROLES.get(method, ()))
        return sum(model.size_bytes for model in models if model.state != "ready")

    def download_models(self, method: Method, task: Task) -> str:
        """Gets what a method runs on. Each can do without the sentence model: this returns why it must."""
        for role in _ROLES.get(method, ()):
            from cmig_studio.local.downloads import download

            try:
                download(role, self._settings(), task)
            except ModelUnavailable as error:
                if role != "families":
                    raise
                return str(error)
        return ""

    def load_metanet(self, files: Sequence[Path] = (), task: Task | None = None) -> int:
        """Keeps MetaNet's classes and frames, from files or the pinned download; returns how many classes."""
        places = metanet.installed_files()
        if len(files) > len(places):
            raise BadInput(tr("Choose MetaNet's file of classes, and its file of frames if you have it."))
        fetched = [] if files else self._download_metanet(places[0].parent, task or Task())
        try:
            ordered = metanet.classes_then_frames(files or fetched)
            count = len(metanet.read_taxonomy(*ordered).families)
            for path, place in zip(ordered, places, strict=False):
                write_export(place, read_text(path).encode())
        finally:
            for path in fetched:
                path.unlink()
        self._classifiers.pop(("metanet", None), None)
        return count

    def _download_metanet(self, folder: Path, task: Task) -> list[Path]:
        from cmig_studio.services.downloads import download

        paths = [folder / url.rpartition("/")[2] for url in metanet.OFFICIAL_FILES]
        for url, path in zip(metanet.OFFICIAL_FILES, paths, strict=True):
            download("MetaNet", url, path, self._settings(), task)
        return paths

    def _models(self) -> "LocalModels":
        from cmig_studio.local.models import LocalModels

        if self._local is None or self._local.settings != self._settings():
            self._local = LocalModels(self._settings())
        return self._local


def has_metanet() -> bool:
    return metanet.installed_files()[0].is_file()


def _taxonomy(name: str, frames: Path | None) -> metanet.Taxonomy:
    if name == "builtin":
        return metanet.Taxonomy(catalogue())
    if name != "metanet":
        return metanet.read_taxonomy(Path(name), frames)
    if not has_metanet():
        raise BadInput(tr("MetaNet is not on this computer. Get it with: cmig-studio knowledge metanet"))
    classes, kept_frames = metanet.installed_files()
    return metanet.read_taxonomy(classes, frames or (kept_frames if kept_frames.is_file() else None))
