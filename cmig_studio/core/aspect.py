"""Aspect ratios, written as "16:9"."""

import math

ASPECTS = ("1:1", "4:5", "3:4", "2:3", "9:16", "4:3", "3:2", "16:9", "21:9")


def ratio(aspect: str) -> float:
    width, height = aspect.split(":")
    return int(width) / int(height)


def pixel_size(aspect: str, side: int = 1024, step: int = 16) -> tuple[int, int]:
    """A width and height in multiples of `step`, with about the area of a square of `side`."""
    stretch = math.sqrt(ratio(aspect))
    return round(side * stretch / step) * step, round(side / stretch / step) * step
