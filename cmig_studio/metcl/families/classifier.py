"""One taxonomy, and each method of placing a sentence in it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from msgspec import Struct

from cmig_studio.core.chat import Chat
from cmig_studio.core.errors import BadInput, ModelUnavailable
from cmig_studio.core.i18n import tr
from cmig_studio.core.task import Task
from cmig_studio.metcl.families.kinship import Kinship
from cmig_studio.metcl.families.metanet import Taxonomy
from cmig_studio.metcl.families.query import Match, Method, Query

if TYPE_CHECKING:
    from cmig_studio.local.models import LocalModels
    from cmig_studio.metcl.families.embedding import Embedding, Vectors

FAMILIES_GIVEN = 5
ENTAILMENT_SHORTLIST = 10


class Classification(Struct, frozen=True):
    query: Query
    matches: tuple[Match, ...]
    # The method that answered, and why, if it is not the one that was asked for.
    method: Method
    note: str = ""

    @property
    def family(self) -> Match | None:
        """None for a new metaphor."""
        return next((match for match in self.matches if match.fits), None)


class Classifier:
    def __init__(self, taxonomy: Taxonomy, models: Callable[[], "LocalModels"]) -> None:
        self.taxonomy, self._models = taxonomy, models
        self.kinship = Kinship(taxonomy.families)
        # By the fingerprint of the sentence model.
        self._embeddings: dict[str, Embedding] = {}

    def instant(self, query: Query, count: int = FAMILIES_GIVEN) -> Classification:
        return Classification(query, tuple(self.kinship.rank(query, count)), "instant")

    def frames(self, query: Query) -> Classification:
        if not any(family.sources for family in self.taxonomy.families):
            raise BadInput(tr("Frame look-up needs MetaNet's frames as well as its classes."))
        return Classification(query, tuple(self.kinship.look_up_frames(query, FAMILIES_GIVEN)), "frames")

    def local(self, query: Query, task: Task, count: int = FAMILIES_GIVEN) -> Classification:
        """Where the sentence model can't be had, the instant method answers and says why."""
        try:
            matches = self._embedding(task).rank(query, count, partial(self._embed, task=task))
        except ModelUnavailable as error:
            return Classification(query, self.instant(query, count).matches, "instant", str(error))
        return Classification(query, tuple(matches), "local")

    def prepare(self, queries: Sequence[Query], task: Task) -> None:
        """Embeds many queries in one go, which is several times quicker than `local` does one by one."""
        embedding = self._embedding(task)
        self._embed([text for query in queries for text in embedding.texts_of(query)], task)

    def entailment(self, query: Query, task: Task) -> Classification:
        from cmig_studio.metcl.families.judges import by_entailment

        names = self._shortlist(query, ENTAILMENT_SHORTLIST, task)
        return Classification(
            query, tuple(by_entailment(query, names, FAMILIES_GIVEN, self._models(), task)), "nli"
        )

    def language_model(
        self, query: Query, chat: Chat, task: Task, *, few_shot: bool, most: int
    ) -> Classification:
        """`most` is how many names the model can be shown."""
        from cmig_studio.metcl.families.judges import by_model

        names = [family.name for family in self.taxonomy.families]
        names = names if len(names) <= most else self._shortlist(query, most, task)
        matches = by_model(query, names, FAMILIES_GIVEN, chat, task, few_shot=few_shot)
        return Classification(query, tuple(matches), "llm-few-shot" if few_shot else "llm")

    def _shortlist(self, query: Query, count: int, task: Task) -> list[str]:
        return [match.name for match in self.local(query, task, count).matches]

    def _embedding(self, task: Task) -> "Embedding":
        fingerprint = self._models().model("families").fingerprint
        if fingerprint not in self._embeddings:
            from cmig_studio.metcl.families.embedding import Embedding

            self._embeddings[fingerprint] = Embedding(self.kinship, partial(self._embed, task=task))
        return self._embeddings[fingerprint]

    def _embed(self, texts: Sequence[str], task: Task) -> "Vectors":
        return self._models().embed_texts("families", texts, task)
