"""The preset styles, and how a style is put into words for a generator."""

import math
from functools import cache

import msgspec
import rtoml

from cmig_studio.core.i18n import tr
from cmig_studio.core.paths import resource
from cmig_studio.core.project import Style


@cache
def preset_styles() -> tuple[Style, ...]:
    tables = rtoml.load(resource("styles.toml"))
    return tuple(msgspec.convert({"name": name, **table}, Style) for name, table in tables.items())


def style_name(style: Style) -> str:
    """For people to read. A project and `--style` keep a preset's English name."""
    return tr(style.name) if style.name and style in preset_styles() else style.name


def styled_prompt(prompt: str, style: Style) -> str:
    """The prompt, then the medium, palette and mood. Each generator passes on `avoid` in its own way."""
    mood = style.mood.strip(" .\n")
    parts = (style.medium.strip(" .\n"), _palette_in_words(style.palette), mood and f"{mood} in mood")
    sentences = [f"{part[0].upper()}{part[1:]}." for part in parts if part]
    if not sentences:
        return prompt
    opening = prompt.rstrip()
    return " ".join([f"{opening}." if opening[-1:].isalnum() else opening, *sentences]).lstrip()


def _palette_in_words(palette: tuple[str, ...]) -> str:
    if not palette:
        return ""
    ground, *others = dict.fromkeys(map(_colour_name, palette))
    if not others:
        return f"a palette of {ground}"
    listed = " and ".join(filter(None, (", ".join(others[:-1]), others[-1])))
    return f"a palette of {listed} on {ground}"


def _colour_name(colour: str) -> str:
    """Image models follow colour words, and tend to draw a hex code as text."""
    names = _named_colours()
    return min(names, key=lambda name: math.dist(bytes.fromhex(names[name][1:]), bytes.fromhex(colour[1:])))


@cache
def _named_colours() -> dict[str, str]:
    return rtoml.load(resource("lexicon", "colours.toml"))
