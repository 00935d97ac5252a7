"""Turns a palette into the few inks of a poster, with contrast guaranteed."""

from typing import Literal

from msgspec import Struct

from cmig_studio.sketch.colour import blend, contrast, from_lch, hue_gap, legible, lighter, to_lch

# What the ground is: near black, paper, or the palette's strongest colour.
Key = Literal["night", "paper", "colour"]
KEYS: tuple[Key, ...] = ("colour", "paper", "night")
FIGURE_CONTRAST = 4.5
BOLD_CONTRAST = 1.9

# For palettes with too little colour to print: vermilion, gold, teal, cobalt and pink.
_HOUSE_COLOURS = ("#e8502e", "#f2b632", "#17958f", "#2f62cf", "#ef7f93")
# Second colours, for a palette that has only one.
_PARTNERS = ("#f6c344", "#dd4429", "#12787c")
_PEACH = "#f9d9b8"


class Inks(Struct, frozen=True):
    ground: str
    # The target's.
    figure: str
    # The source's where it is shown; otherwise for a large shape behind the target.
    bold: str
    accent: str
    dark: str
    light: str

    @property
    def pale(self) -> bool:
        return to_lch(self.ground).lightness > 0.88 and _chroma(self.ground) < 0.05

    def faint(self, strength: float = 1) -> str:
        """A tint on paper. On a colour, a shade of that colour, since a mix of two would be muddy."""
        if self.pale:
            return blend(self.ground, self.bold, 0.3 * strength)
        lightness = to_lch(self.ground).lightness
        step = 0.115 if lightness < 0.35 else 0.08 if lightness < 0.74 else -0.09
        return lighter(self.ground, step * strength)

    def on(self, colour: str) -> str:
        return max(self.dark, self.light, key=lambda ink: contrast(ink, colour))


def concept_inks(palette: tuple[str, ...], key: Key, spare: int, keep_first: bool) -> Inks:
    """Keeps the hues of the palette, whose first three colours lead, and sets their lightness.

    `spare` picks the house colour that fills a gap. With `keep_first`, a light leading colour stays the bold
    ink instead of becoming the ground, so that gold is drawn gold.
    """
    house = _HOUSE_COLOURS[spare % len(_HOUSE_COLOURS)]
    own = sorted(palette[:3], key=_chroma, reverse=True) + list(palette[3:])
    colourful = [_vivid(colour) for colour in (*own, house) if _chroma(colour) > 0.07]
    first = colourful[0]
    second = next((colour for colour in (*colourful[:-1], *_PARTNERS) if _go_together(first, colour)), _PEACH)
    dark = _dark(min(palette or [house], key=lambda colour: to_lch(colour).lightness))
    light = from_lch(0.955, 0.024, 80)
    if key == "night":
        return _guarded(dark, light, legible(first, dark, 3.8), legible(second, dark, 4.5), dark, light)
    if key == "paper":
        return _guarded(lighter(light, -0.012), dark, first, second, dark, light)
    if keep_first and contrast(first, light) < 2.3:
        return _guarded(legible(second, light, 4.6), light, first, dark, dark, light)
    if contrast(first, dark) < 4:
        return _guarded(legible(first, light, 4.6), light, dark, second, dark, light)
    ground = legible(first, dark, FIGURE_CONTRAST)
    if contrast(ground, light) > 2.3:
        return _guarded(ground, dark, light, second if contrast(second, ground) > 1.6 else light, dark, light)
    return _guarded(ground, dark, second, light, dark, light)


def style_inks(palette: tuple[str, ...]) -> Inks:
    """The designer's own colours, changed only where they would not stand out."""
    ground, *others = (colour.lower() for colour in palette)
    figure = legible(others[0] if others else ground, ground, FIGURE_CONTRAST)
    accents = others[1:] or [legible(figure, figure, BOLD_CONTRAST)]
    dark, *_, light = sorted((ground, figure, *accents), key=lambda colour: to_lch(colour).lightness)
    return _guarded(ground, figure, accents[0], [*accents, lighter(accents[0], 0.16)][1], dark, light)


def _guarded(ground: str, figure: str, bold: str, accent: str, dark: str, light: str) -> Inks:
    figure, bold = legible(figure, ground, FIGURE_CONTRAST), legible(bold, ground, BOLD_CONTRAST)
    return Inks(ground, figure, bold, accent if contrast(accent, ground) > 1.25 else bold, dark, light)


def _chroma(colour: str) -> float:
    return to_lch(colour).chroma


def _vivid(colour: str) -> str:
    lightness, chroma, hue = to_lch(colour)
    # Yellows turn to mud unless they are light, and greens and blues look electric at full strength.
    lowest, strongest = 0.79 if 68 < hue < 128 else 0.56, 0.135 if 120 < hue < 300 else 0.185
    return from_lch(min(max(lightness, lowest), 0.86), min(max(chroma, 0.12), strongest), hue)


def _go_together(colour: str, other: str) -> bool:
    """Different enough to tell apart, and neither of one lightness, which vibrates, nor red with green."""
    gap, ratio = hue_gap(colour, other), contrast(colour, other)
    hues = [to_lch(ink).hue for ink in (colour, other)]
    festive = any(120 < hue < 175 for hue in hues) and any(not 45 < hue < 330 for hue in hues)
    return gap > 35 and ratio > 1.45 and not festive


def _dark(colour: str) -> str:
    """A near black with the colour's hue, unless that would be brown or olive."""
    _, chroma, hue = to_lch(colour)
    if chroma < 0.02 or 40 < hue < 135:
        return from_lch(0.235, 0.025, 265)
    return from_lch(0.25, min(chroma + 0.01, 0.06), 205 if 135 <= hue < 205 else hue)
