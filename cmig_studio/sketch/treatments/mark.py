"""What a treatment is given."""

from random import Random

from msgspec import Struct


class Mark(Struct, frozen=True):
    attribute: str
    # The leading attribute's ink is the accent; later ones are quieter.
    ink: str
    # From 1 for a leading attribute down to 0.4.
    force: float
    chance: Random

    def count(self, most: int) -> int:
        return max(2, round(most * self.force))
