"""What `resources/generators.toml` says of each service's models."""

from datetime import date
from functools import cache
from typing import Any

import msgspec
import rtoml
from msgspec import Struct

from cmig_studio.core.aspect import pixel_size
from cmig_studio.core.paths import resource

SIDE = 1024


class TokenPrices(Struct, frozen=True):
    text: float
    image: float
    output: float


class Traits(Struct, frozen=True, forbid_unknown_fields=True):
    qualities: tuple[str, ...] = ()
    price: float | dict[str, float] | None = None
    token_prices: TokenPrices | None = None
    ends: date | None = None
    max_seed: int | None = None
    reference: bool = False
    max_prompt: int | None = None
    # Whether it can be asked for a PNG file.
    png: bool = False
    # What a width or height must be a multiple of, and may not exceed.
    step: int = 16
    longest: int = 2048

    @property
    def retired(self) -> bool:
        return self.ends is not None and self.ends <= date.today()

    def size(self, aspect: str) -> tuple[int, int]:
        """The largest within a megapixel, since a pixel more can be charged as two."""
        sizes = (pixel_size(aspect, side, self.step) for side in range(SIDE, 0, -4))
        return next(size for size in sizes if max(size) <= self.longest and size[0] * size[1] <= SIDE**2)


class Listing(Struct, frozen=True, forbid_unknown_fields=True):
    concurrency: int
    usual: dict[str, Any] = {}
    models: dict[str, dict[str, Any]] = {}

    def traits(self, model: str) -> Traits:
        return msgspec.convert(self.usual | self.models.get(model, {}), Traits)

    def current_models(self) -> tuple[str, ...]:
        return tuple(model for model in self.models if not self.traits(model).retired)


def listing(generator: str) -> Listing:
    return _listings()[generator]


@cache
def _listings() -> dict[str, Listing]:
    return msgspec.convert(rtoml.load(resource("generators.toml")), dict[str, Listing])
