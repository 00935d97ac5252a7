"""Applies the treatments of a brief's qualities, in an order in which they combine."""

from collections.abc import Callable
from random import Random

from cmig_studio.lexicon.entries import Treatment
from cmig_studio.sketch.brief import Quality
from cmig_studio.sketch.stage import Stage
from cmig_studio.sketch.treatments import body, patterns, surroundings
from cmig_studio.sketch.treatments.mark import Mark

_POSES = (body.huge, body.tiny, body.light, body.tilt, body.speed, surroundings.pressure)
_PATTERNS = (
    patterns.burst, patterns.glow, patterns.wave, patterns.heat, patterns.spin, patterns.order, patterns.calm,
    patterns.focus, patterns.cold, patterns.menace, patterns.growth, patterns.rise, patterns.fall,
    patterns.weight, patterns.dark, patterns.alone, patterns.soft,
)  # fmt: skip
_MARKS = (
    surroundings.colour, surroundings.many, surroundings.sharp, surroundings.chaos,
    surroundings.link, surroundings.shield, surroundings.noise, surroundings.slow, surroundings.trap,
    surroundings.hidden, surroundings.joy, surroundings.sparkle,
)  # fmt: skip
_CUTS = (body.hollow, body.solid, body.drip, body.fade, body.decay, body.fracture)
# The subject is posed first and cut last, so that every mark follows its final place.
_ORDER = (*_POSES, *_PATTERNS, *_MARKS, *_CUTS)
TREATMENTS: dict[str, Callable[[Stage, Mark], None]] = {draw.__name__: draw for draw in _ORDER}
_FORCES = (1, 0.72, 0.58, 0.5)

# Where the source may lend no colours, the leading attribute lends its own.
_RED, _ORANGE, _GOLD, _GREEN, _BLUE, _VIOLET, _PINK = (
    "#dc3730",
    "#f0702a",
    "#f4b62e",
    "#2fa36b",
    "#3f9fdc",
    "#7757c4",
    "#f08a9b",
)
COLOURS: dict[Treatment | None, str] = {
    "menace": _RED, "sharp": _RED, "pressure": _RED, "heat": _ORANGE, "burst": _ORANGE, "glow": _GOLD,
    "sparkle": _GOLD, "joy": _GOLD, "growth": _GREEN, "cold": _BLUE, "calm": _BLUE, "alone": _BLUE,
    "dark": _VIOLET, "hidden": _VIOLET, "soft": _PINK,
}  # fmt: skip


def treat(stage: Stage, qualities: tuple[Quality, ...], variation: int, volume: float) -> None:
    """Earlier attributes speak louder, and one at most gets the accent: five loud marks leave no picture."""
    treated = [(quality.name, TREATMENTS[quality.treatment]) for quality in qualities if quality.treatment]
    loud = next((draw for _, draw in treated[: 3 if volume == 1 else 1] if draw not in _PATTERNS), None)
    # A subject of many parts, or one that is cut already, would not survive a deep cut.
    intricate = stage.crowded or len(stage.layers["Subject"]) > 1
    steps: list[tuple[Callable[[Stage, Mark], None], Mark]] = []
    for rank, (name, draw) in enumerate(treated):
        ink = stage.inks.accent if draw is loud and stage.inks.accent != stage.inks.bold else stage.quiet_ink
        force = max(0.45, volume * _FORCES[min(rank, len(_FORCES) - 1)])
        if draw in _CUTS and (intricate or any(earlier in _CUTS for earlier, _ in steps)):
            force = max(0.4, force * 0.7)
        steps.append((draw, Mark(name, ink, force, Random(f"{name} {variation}"))))
    # Patterns keep their rank among themselves, so that the leading one gets the sky.
    for draw, mark in sorted(
        steps, key=lambda step: _ORDER.index(_PATTERNS[0] if step[0] in _PATTERNS else step[0])
    ):
        draw(stage, mark)
    stage.print_marks_on_panel()
