"""METCL's combined prototype for a metaphor: where its prototypes come from, and the designer's edits."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from cmig_studio.core.errors import BadInput
from cmig_studio.core.files import write_export
from cmig_studio.core.i18n import tr
from cmig_studio.core.prototypes import DEFAULT_LIMIT, Blend, Knowledge, Prototype
from cmig_studio.core.reasoning import Reasoning
from cmig_studio.core.settings import Settings
from cmig_studio.core.task import Task
from cmig_studio.lexicon.english import be
from cmig_studio.metcl import sources
from cmig_studio.metcl.cocos import format_cocos
from cmig_studio.metcl.combination import Inherited, Pair, combine
from cmig_studio.metcl.conceptnet.index import index_path, look_up
from cmig_studio.metcl.families.metanet import Taxonomy
from cmig_studio.reasoning.registry import make_chat
from cmig_studio.reasoning.steps import check_text
from cmig_studio.studio.document import Document
from cmig_studio.studio.jobs import Job, Jobs
from cmig_studio.studio.undo import ONE_RUN


class UnknownConcept(BadInput):
    """The chosen knowledge has no prototype for it."""


class Blended(Struct, frozen=True):
    """A metaphor's pair. A concept that has no prototype yet stands in it with no properties."""

    pair: Pair
    missing: tuple[str, ...]


class AddedClass(Struct, frozen=True):
    """What the paper's extended taxonomy gains from a combination."""

    name: str
    properties: tuple[Inherited, ...]


def free_prototype(concept: str, blend: Blend) -> Prototype | None:
    """The prototype that is at hand at once: a stored one, the lexicon's or the index's."""
    if stored := blend.prototype(concept):
        return replace(stored, concept=concept)
    if blend.knowledge == "builtin":
        return sources.from_lexicon(concept)
    return look_up(concept, index_path()) if blend.knowledge == "conceptnet" and has_conceptnet() else None


def has_conceptnet() -> bool:
    return index_path().is_file()


def with_prototype(reasoning: Reasoning, concept: str, prototype: Prototype | None) -> Reasoning:
    """The reasoning with this in place of what it stored for the concept."""
    blend, old = reasoning.blend, reasoning.blend.prototype(concept)
    stored = (*(each for each in blend.stored if each is not old), *filter(None, [prototype]))
    return replace(reasoning, blend=replace(blend, stored=stored))


class Blender:
    def __init__(self, document: Document, jobs: Jobs, settings: Callable[[], Settings]) -> None:
        self._document, self._jobs, self._settings = document, jobs, settings
        # A concept is paid for once, however often it is asked for.
        self._asked: dict[tuple[str, str], Prototype] = {}

    def pair(
        self,
        target: str,
        source: str,
        knowledge: Knowledge = "builtin",
        limit: int = DEFAULT_LIMIT,
        task: Task | None = None,
    ) -> Pair:
        """The pair for two concepts, ready for `metcl.combination.combine`. Nothing is saved."""
        head, modifier = (self.prototype(concept, knowledge, task) for concept in (target, source))
        return sources.metaphorical_pair(head, modifier, limit)

    def prototype(
        self, concept: str, knowledge: Knowledge = "builtin", task: Task | None = None
    ) -> Prototype:
        if not (concept := " ".join(concept.split())):
            raise UnknownConcept(tr("Name both a target and a source."))
        check_text(concept)
        if knowledge == "llm":
            chat = make_chat(self._settings().reasoner, self._settings())
            if (chat.label, concept) not in self._asked:
                self._asked[chat.label, concept] = sources.from_model(concept, chat, task or Task())
            return self._asked[chat.label, concept]
        if knowledge == "conceptnet" and not has_conceptnet():
            raise BadInput(
                tr("ConceptNet is not on this computer. Get it with: cmig-studio knowledge conceptnet")
            )
        if found := free_prototype(concept, Blend(knowledge)):
            return found
        raise UnknownConcept(
            f"{unknown(concept, knowledge)} {tr('Try other knowledge, or write a CoCoS file.')}"
        )

    def pair_for_family(
        self, taxonomy: Taxonomy, name: str, knowledge: Knowledge = "builtin", limit: int = DEFAULT_LIMIT
    ) -> Pair:
        """The pair for a conceptual metaphor: on each side, the nearest candidate that has a prototype."""
        if (family := taxonomy.family(name)) is None:
            raise BadInput(tr("The taxonomy has no family “{name}”.").format(name=name))
        concepts = []
        for side in (0, 1):
            candidates = taxonomy.candidates(family, side)
            known = (
                each for each in candidates if knowledge == "llm" or free_prototype(each, Blend(knowledge))
            )
            concepts.append(next(known, candidates[0]))
        return self.pair(concepts[0], concepts[1], knowledge, limit)

    def added_class(self, target: str, source: str, knowledge: Knowledge = "builtin") -> AddedClass | None:
        """None where the two concepts can't be combined."""
        try:
            reading = combine(self.pair(target, source, knowledge))
        except UnknownConcept:
            return None
        return AddedClass(f"{target} {be(target)} {source}".upper(), reading.properties) if reading else None

    def notes_on(self, pair: Pair) -> list[str]:
        """Which of the lexicon's entries stand in for words that it lacks."""
        return [
            tr("“{word}” is read as “{concept}”.").format(word=each.concept, concept=entry)
            for each in (pair.head, pair.modifier)
            if each.knowledge == "builtin" and (entry := sources.stand_in(each.concept))
        ]

    def blended(self, reasoning: Reasoning) -> Blended:
        """Quick enough for every keystroke: it never asks a model."""
        blend = reasoning.blend
        found = {concept: free_prototype(concept, blend) for concept in (reasoning.target, reasoning.source)}
        head, modifier = (
            found[concept] or Prototype(concept, {}, knowledge=blend.knowledge)
            for concept in (reasoning.target, reasoning.source)
        )
        missing = tuple(concept for concept, prototype in found.items() if prototype is None)
        return Blended(sources.metaphorical_pair(head, modifier, blend.limit), missing)

    def ask_model(self, metaphor_id: str) -> Job[None]:
        """Has the chosen language model write the prototypes that the metaphor lacks."""
        if running := [job for job in self._jobs.running("prototypes", metaphor_id) if not job.cancelling]:
            return running[0]
        self._jobs.dismiss_all("prototypes", metaphor_id)
        work = partial(self._ask_model, metaphor_id)
        return self._jobs.start("prototypes", tr("Asking for prototypes"), work, metaphor=metaphor_id)

    def load_conceptnet(self, files: Sequence[Path] = (), task: Task | None = None) -> None:
        """Builds the index from the assertions and Numberbatch; by default, from the official downloads."""
        from cmig_studio.metcl.conceptnet import dumps

        if files:
            dumps.index_files(files, index_path(), task or Task())
        else:
            dumps.download_and_index(index_path(), self._settings(), task or Task())

    def save_cocos(self, pair: Pair, path: Path) -> None:
        write_export(path, format_cocos(pair).encode())

    def _ask_model(self, metaphor_id: str, task: Task) -> None:
        def is_wanted(concept: str) -> bool:
            """Not once the designer has typed its properties, or has chosen or undone to other knowledge."""
            blend = self._document.metaphor(metaphor_id).reasoning.blend
            return bool(concept) and blend.knowledge == "llm" and blend.prototype(concept) is None

        given = self._document.metaphor(metaphor_id).reasoning
        for concept in filter(is_wanted, (given.target, given.source)):
            task.report(None, concept)
            prototype = replace(self.prototype(concept, "llm", task), concept=concept)
            with self._document.lock:
                task.check()
                if is_wanted(concept):
                    now = with_prototype(self._document.metaphor(metaphor_id).reasoning, concept, prototype)
                    label = tr("Get prototypes from the model")
                    self._document.change_metaphor(metaphor_id, label, ONE_RUN, reasoning=now)


def unknown(concept: str, knowledge: Knowledge) -> str:
    message = {
        "builtin": tr("“{concept}” is not in the lexicon."),
        "conceptnet": tr("ConceptNet knows too little about “{concept}”."),
        "llm": tr("No model has described “{concept}” yet."),
    }
    return message[knowledge].format(concept=concept)
