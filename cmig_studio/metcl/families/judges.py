"""The methods that put a shortlist to a model: entailment, and a language model."""

from collections.abc import Sequence

from msgspec import Struct

from cmig_studio.core.chat import Chat, Message
from cmig_studio.core.task import Task
from cmig_studio.local.models import LocalModels
from cmig_studio.metcl.families.query import Match, Query, best_first

ENTAILED = 0.5

_INSTRUCTION = """\
A conceptual metaphor, written TARGET IS SOURCE, is the general mapping behind many figurative sentences.
Choose the ones from the list that best explain the user's sentence: up to {count}, best first, each \
spelt as in the list. Prefer the most specific.
If none is behind the sentence, still give the nearest, and set fits to false.

{names}"""
# These show the kind of reasoning. No taxonomy's own example sentences are ever read.
_SHOTS = (
    (Query("Her temper finally boiled over", "temper", "boiled over"), "ANGER IS A HOT FLUID IN A CONTAINER"),
    (Query("That detour cost us an afternoon", "afternoon", "cost"), "TIME IS MONEY"),
    (Query("The whole case rests on shaky foundations"), "THEORIES ARE BUILDINGS"),
    (Query("They have come a long way as a couple"), "LOVE IS A JOURNEY"),
)


class Choice(Struct, frozen=True):
    families: list[str]
    fits: bool


def by_entailment(
    query: Query, names: Sequence[str], count: int, models: LocalModels, task: Task
) -> list[Match]:
    hypotheses = [f"This sentence uses the metaphor that {name.lower()}." for name in names]
    scores = models.entail(query.text, hypotheses, task)
    return best_first((Match(name, p, p >= ENTAILED) for name, p in zip(names, scores, strict=True)), count)


def by_model(
    query: Query, names: Sequence[str], count: int, chat: Chat, task: Task, *, few_shot: bool
) -> list[Match]:
    """A model gives an order and no figure, so the score is 1 over the rank; 0 for a family it left out."""
    instruction = _INSTRUCTION.format(count=count, names="\n".join(names))
    if few_shot:
        shown = (f"{_described(shot)}\nBehind it: {name}" for shot, name in _SHOTS)
        instruction += "\n\nExamples, whose metaphors may not be in the list:\n\n" + "\n\n".join(shown)
    reply = chat.ask([Message("system", instruction), Message("user", _described(query))], Choice, task)
    spelling = {name.casefold(): name for name in names}
    chosen = dict.fromkeys(filter(None, (spelling.get(name.strip().casefold()) for name in reply.families)))
    ranked = [Match(name, 1 / rank, reply.fits and rank == 1) for rank, name in enumerate(chosen, 1)]
    return [*ranked, *(Match(name, 0, False) for name in names if name not in chosen)][:count]


def _described(query: Query) -> str:
    domains = (
        f"\nTarget: {query.target}\nSource: {query.source}" if query.target and not query.guessed else ""
    )
    return f"Sentence: {query.text}{domains}"
