"""Everything that a sketch depends on, taken from the reasoning. Equal briefs draw equal pictures."""

import re

from msgspec import Struct

from cmig_studio.core.project import Style
from cmig_studio.core.reasoning import Reasoning
from cmig_studio.core.strategy import Strategy
from cmig_studio.lexicon.entries import Kind, Treatment
from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.sketch.pictograms import is_pictogram, pictogram_for

# An attribute whose treatment is taken already takes the first free one of its family.
_FAMILIES: tuple[tuple[Treatment, ...], ...] = (
    ("menace", "sharp", "dark", "pressure"),
    ("glow", "sparkle", "joy", "colour"),
    ("solid", "weight", "shield", "huge"),
    ("calm", "soft", "slow", "light"),
    ("chaos", "tilt", "spin", "noise"),
    ("burst", "speed", "wave", "heat"),
    ("fade", "decay", "fracture", "fall", "drip"),
    ("rise", "growth", "many", "link"),
    ("alone", "hidden", "hollow", "tiny", "cold"),
    ("focus", "order", "trap"),
)
_PLURAL = re.compile(r"([^su]s|men|children)$")


class Actor(Struct, frozen=True):
    name: str
    # Empty for lettering.
    pictogram: str
    # Whether the designer picked the pictogram, which is then drawn just as it is.
    picked: bool = False
    kind: Kind | None = None
    # A group, or people in the plural, drawn as many figures.
    crowd: bool = False
    palette: tuple[str, ...] = ()


class Quality(Struct, frozen=True):
    """A kept attribute. One with no treatment is lettered on to the sketch."""

    name: str
    treatment: Treatment | None


class SketchBrief(Struct, frozen=True):
    strategy: Strategy
    target: Actor
    # None under omission, so that nothing of it can reach the picture.
    source: Actor | None
    qualities: tuple[Quality, ...]
    style: Style
    aspect: str
    # The seed and the take together.
    variation: int

    @property
    def leading(self) -> Treatment | None:
        return self.qualities[0].treatment if self.qualities else None


def brief_for(reasoning: Reasoning, strategy: Strategy, style: Style, aspect: str, seed: int) -> SketchBrief:
    shown = strategy != "omission" and reasoning.source.strip()
    return SketchBrief(
        strategy=strategy,
        target=_actor(reasoning.target, reasoning.pictograms),
        source=_actor(reasoning.source, reasoning.pictograms) if shown else None,
        qualities=_qualities(reasoning.kept, unsaid="" if shown else reasoning.source.strip()),
        style=Style(medium=style.medium, palette=tuple(style.palette), mood=style.mood),
        aspect=aspect,
        variation=seed + reasoning.take,
    )


def _actor(domain: str, picks: dict[str, str]) -> Actor:
    pick = picks.get(domain)
    picked = pick is not None and (pick == "" or is_pictogram(pick))
    pictogram = picks[domain] if picked else pictogram_for(domain)
    match = lexicon().resolve(domain)
    if match is None:
        return Actor(domain, pictogram, picked)
    concept = match.concept
    plural = concept.kind == "person" and match.how != "exact" and _PLURAL.search(domain.lower())
    crowd = concept.kind == "group" or bool(plural)
    palette = tuple(lexicon().colours[name] for name in concept.palette)
    return Actor(domain, pictogram, picked, concept.kind, crowd, palette)


def _qualities(attributes: tuple[str, ...], unsaid: str) -> tuple[Quality, ...]:
    """No two share a treatment, so each one shows. None is lettered with the word `unsaid`."""
    wanted = [_treatment(name) for name in attributes]
    taken: set[Treatment | None] = set()
    qualities = []
    for name, treatment in zip(attributes, wanted, strict=True):
        if treatment and treatment in taken:
            family = next(family for family in _FAMILIES if treatment in family)
            treatment = next((other for other in family if other not in taken and other not in wanted), None)
        taken.add(treatment)
        shown = re.sub(rf"\b{re.escape(unsaid)}\w*", "…", name, flags=re.IGNORECASE) if unsaid else name
        qualities.append(Quality(shown, treatment))
    return tuple(qualities)


def _treatment(attribute: str) -> Treatment | None:
    """That of the attribute, or else of a word in it, unless the attribute denies that word."""
    words = re.findall(r"\w+", attribute.lower())
    denies = attribute.startswith("-") or {"no", "not", "non", "never", "without", "hard"} & set(words)
    found = map(lexicon().property, [attribute, *([] if denies else words)])
    return next((known.treatment for known in found if known), None)
