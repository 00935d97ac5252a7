"""What one press of Generate asks for, and what it will cost."""

import secrets
from collections.abc import Container, Iterator
from itertools import count, islice

from msgspec import Struct
from msgspec.structs import replace

from cmig_studio.core.errors import BadInput
from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import MAX_SEED, Recipe
from cmig_studio.core.project import Project
from cmig_studio.core.reasoning import Reasoning
from cmig_studio.core.strategy import STRATEGIES, Strategy
from cmig_studio.generators.base import Capabilities, Generator
from cmig_studio.generators.wording import LAYOUT as LAYOUT

MAX_COUNT = 100
# Every generator that takes a seed takes one this small.
_RANDOM_SEEDS = 2**31 - MAX_COUNT


class Order(Struct, frozen=True, kw_only=True):
    """Strategies × generators × count. An option that a generator lacks is left out of its recipes."""

    strategies: tuple[Strategy, ...] = STRATEGIES
    # Empty for the one in the settings.
    generators: tuple[str, ...] = ()
    count: int = 1
    # The first of `count` consecutive seeds, which the strategies share. None picks one.
    seed: int | None = None
    quality: str = ""
    # `LAYOUT` for each strategy's sketch, or the id of a picture.
    reference: str = ""

    def __post_init__(self) -> None:
        if not 1 <= self.count <= MAX_COUNT:
            raise BadInput(tr("The count must be from 1 to {limit}.").format(limit=MAX_COUNT))
        if self.seed is not None and not 0 <= self.seed <= MAX_SEED:
            raise BadInput(tr("The seed must be a whole number from 0 to {limit}.").format(limit=MAX_SEED))


class Quote(Struct, frozen=True):
    count: int
    # In US dollars; None where a model's price is not known.
    cost: float | None

    def times(self, factor: int) -> "Quote":
        return Quote(self.count * factor, self.cost and self.cost * factor)

    @property
    def price_text(self) -> str:
        if self.cost is None:
            return tr("price unknown")
        return tr("about {amount}").format(amount=dollars(self.cost)) if self.cost else tr("free")


def dollars(amount: float) -> str:
    return f"${amount:.3f}" if 0 < amount < 0.1 else f"${amount:.2f}"


def seeds_for(order: Order, generator: Generator, kept_sketches: Container[int]) -> list[int | None]:
    limit = generator.capabilities.max_seed
    if limit is None:
        return [None] * order.count
    if order.seed is not None:
        if order.seed > limit:
            message = tr("{generator} takes seeds up to {limit}.")
            raise BadInput(message.format(generator=generator.label, limit=limit))
        return [(order.seed + step) % (limit + 1) for step in range(order.count)]
    if generator.name == "sketch":
        # Seed 0 is the live sketch, so the first press keeps what is on screen and the next varies it.
        return list(islice((seed for seed in count() if seed not in kept_sketches), order.count))
    first = secrets.randbelow(_RANDOM_SEEDS)
    return list(range(first, first + order.count))


def recipes_for(
    order: Order,
    generator: Generator,
    reasoning: Reasoning,
    project: Project,
    kept_sketches: Container[int] = (),
) -> Iterator[Recipe]:
    can = generator.capabilities
    for seed in seeds_for(order, generator, kept_sketches):
        for strategy in order.strategies:
            wanted = Recipe(
                text=reasoning.text,
                strategy=strategy,
                prompt=reasoning.prompt(strategy).text,
                style=project.style,
                aspect=project.aspect,
                quality=order.quality,
                seed=seed,
                reference=order.reference,
            )
            yield fitted(wanted, generator, can)


def fitted(recipe: Recipe, generator: Generator, can: Capabilities) -> Recipe:
    """The recipe as this generator will really draw it: with its model, and only the options that it has."""
    aspect, seed = recipe.aspect or can.aspects[0], recipe.seed
    if aspect not in can.aspects:
        message = tr("{generator} can't draw {aspect}. Choose one of: {aspects}.")
        aspects = ", ".join(can.aspects)
        raise BadInput(message.format(generator=generator.label, aspect=aspect, aspects=aspects))
    if can.max_seed is None:
        seed = None
    elif seed is None or seed > can.max_seed:
        seed = secrets.randbelow(_RANDOM_SEEDS)
    return replace(
        recipe,
        generator=generator.name,
        model=generator.model,
        aspect=aspect,
        quality=recipe.quality if recipe.quality in can.qualities else next(iter(can.qualities), ""),
        seed=seed,
        reference=recipe.reference if can.reference else "",
        cost=None,
    )
