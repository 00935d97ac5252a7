"""Colour arithmetic on "#rrggbb" in OKLCH (Björn Ottosson's), where lightness changes without greying."""

import math
from functools import lru_cache
from typing import NamedTuple

_YELLOWS = (70, 118)


class Lch(NamedTuple):
    lightness: float
    chroma: float
    hue: float


@lru_cache(maxsize=2048)
def to_lch(colour: str) -> Lch:
    red, green, blue = _linear(colour)
    long = math.cbrt(0.4122214708 * red + 0.5363325363 * green + 0.0514459929 * blue)
    medium = math.cbrt(0.2119034982 * red + 0.6806995451 * green + 0.1073969566 * blue)
    short = math.cbrt(0.0883024619 * red + 0.2817188376 * green + 0.6299787005 * blue)
    a = 1.9779984951 * long - 2.4285922050 * medium + 0.4505937099 * short
    b = 0.0259040371 * long + 0.7827717662 * medium - 0.8086757660 * short
    lightness = 0.2104542553 * long + 0.7936177850 * medium - 0.0040720468 * short
    return Lch(lightness, math.hypot(a, b), math.degrees(math.atan2(b, a)) % 360)


@lru_cache(maxsize=2048)
def from_lch(lightness: float, chroma: float, hue: float) -> str:
    """The colour, less vivid if a screen can't show it."""
    lightness = min(max(lightness, 0), 1)
    a, b = chroma * math.cos(math.radians(hue)), chroma * math.sin(math.radians(hue))
    long = (lightness + 0.3963377774 * a + 0.2158037573 * b) ** 3
    medium = (lightness - 0.1055613458 * a - 0.0638541728 * b) ** 3
    short = (lightness - 0.0894841775 * a - 1.2914855480 * b) ** 3
    channels = (
        4.0767416621 * long - 3.3077115913 * medium + 0.2309699292 * short,
        -1.2684380046 * long + 2.6097574011 * medium - 0.3413193965 * short,
        -0.0041960863 * long - 0.7034186147 * medium + 1.7076147010 * short,
    )
    if chroma > 0.01 and not all(-0.005 <= value <= 1.005 for value in channels):
        return from_lch(lightness, chroma * 0.92, hue)
    return "#" + "".join(f"{round(255 * _encoded(min(max(value, 0), 1))):02x}" for value in channels)


def lighter(colour: str, by: float) -> str:
    """Darker for a negative amount. Yellow darkens towards orange, as a painter would take it, not olive."""
    lightness, chroma, hue = to_lch(colour)
    if by < 0 and chroma > 0.06 and _YELLOWS[0] < hue < _YELLOWS[1]:
        hue = max(48, hue + 200 * by)
    if by < 0 and lightness > 0.85:
        chroma *= 1 - 7 * by
    return from_lch(lightness + by, chroma, hue)


def tone(colour: str, steps: float) -> str:
    """A neighbour of the colour, for marks that should stay quiet on it."""
    lightness = to_lch(colour).lightness
    return lighter(colour, steps * (0.052 if lightness < 0.42 else -0.04))


def blend(colour: str, other: str, share: float) -> str:
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(own + (theirs - own) * share) for own, theirs in pairs).hex()


def contrast(colour: str, other: str) -> float:
    """WCAG's ratio, from 1 to 21."""
    darker, brighter = sorted((_luminance(colour), _luminance(other)))
    return (brighter + 0.05) / (darker + 0.05)


def legible(colour: str, on: str, ratio: float) -> str:
    """The colour, made only as much lighter or darker as it takes to stand out. Up to 4.5 always can."""
    ends = ("#ffffff", "#000000") if _luminance(colour) > _luminance(on) else ("#000000", "#ffffff")
    end = ends[0] if contrast(ends[0], on) >= ratio * 1.15 else max(ends, key=lambda end: contrast(end, on))
    step = 0.025 if end == "#ffffff" else -0.025
    trials = (lighter(colour, step * count) if count else colour for count in range(40))
    return next((trial for trial in trials if contrast(trial, on) >= ratio), end)


def hue_gap(colour: str, other: str) -> float:
    return abs((to_lch(colour).hue - to_lch(other).hue + 180) % 360 - 180)


@lru_cache(maxsize=2048)
def _luminance(colour: str) -> float:
    red, green, blue = _linear(colour)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _linear(colour: str) -> list[float]:
    values = [byte / 255 for byte in bytes.fromhex(colour[1:])]
    return [value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4 for value in values]


def _encoded(value: float) -> float:
    return value * 12.92 if value <= 0.0031308 else 1.055 * math.pow(value, 1 / 2.4) - 0.055
