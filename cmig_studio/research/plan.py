"""What an experiment tries. It is kept in the project, so that the experiment can go on later."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from cmig_studio.core.errors import BadInput
from cmig_studio.core.i18n import tr
from cmig_studio.reasoning.steps import check_text
from cmig_studio.research.methods import SHARED, Method, method_title, obstacle
from cmig_studio.studio.lists import Entry
from cmig_studio.studio.orders import Order

MAX_METAPHORS = 10_000


class Arm(NamedTuple):
    method: Method
    # Empty for a method that is the same for every reasoner.
    reasoner: str

    @property
    def title(self) -> str:
        return " · ".join(filter(None, (method_title(self.method), self.reasoner)))


class Plan(Struct, frozen=True, kw_only=True):
    entries: tuple[Entry, ...]
    methods: tuple[Method, ...] = ("vanilla", "cmig")
    reasoners: tuple[str, ...] = ("builtin",)
    generators: tuple[str, ...] = ("sketch",)
    # Pictures for each metaphor, method and generator. Their seeds run on from `seed` in every method.
    count: int = 3
    seed: int = 0
    quality: str = ""

    def __post_init__(self) -> None:
        if not (self.entries and self.methods and self.reasoners and self.generators):
            raise BadInput(tr("An experiment needs a metaphor, a method, a reasoner and a generator."))
        if len(self.entries) > MAX_METAPHORS:
            raise BadInput(tr("An experiment takes {limit:,} metaphors at most.").format(limit=MAX_METAPHORS))
        Order(count=self.count, seed=self.seed)

    @property
    def order(self) -> Order:
        """For one method's pictures."""
        return Order(
            strategies=("dominant",),
            generators=self.generators,
            count=self.count,
            seed=self.seed,
            quality=self.quality,
        )

    def arms(self) -> Iterator[Arm]:
        """A method that no reasoner can try keeps its arms, so that the tables can say why."""
        for method in self.methods:
            arms = [Arm(method, reasoner) for reasoner in (("",) if method in SHARED else self.reasoners)]
            yield from [arm for arm in arms if not obstacle(*arm)] or arms


def sentence_key(text: str) -> str:
    """Two sentences with the same key are one metaphor."""
    return " ".join(text.casefold().split()).rstrip(".!")


def distinct(entries: list[Entry]) -> tuple[Entry, ...]:
    """A sentence that stood twice would count twice in a test of significance."""
    firsts: dict[str, Entry] = {}
    for number, entry in enumerate(entries, 1):
        try:
            check_text(entry.text)
        except BadInput as error:
            raise BadInput(tr("Metaphor {number}: {cause}").format(number=number, cause=error)) from None
        firsts.setdefault(sentence_key(entry.text), entry)
    return tuple(firsts.values())
