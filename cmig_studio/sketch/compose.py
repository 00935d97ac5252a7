"""Builds the scene for a brief: inks, then a composition, then the treatments, then the style's finish."""

from random import Random

from cmig_studio.core.strategy import STRATEGIES
from cmig_studio.sketch.brief import SketchBrief
from cmig_studio.sketch.compositions.choice import layout_for, solo_layout_for
from cmig_studio.sketch.geometry import Box, about, rectangle
from cmig_studio.sketch.inks import KEYS, Inks, concept_inks, style_inks
from cmig_studio.sketch.lettering import lettering
from cmig_studio.sketch.look import Look, look_of
from cmig_studio.sketch.roles import source_role, target_role
from cmig_studio.sketch.scene import Group, Item, Scene, Shape
from cmig_studio.sketch.stage import Stage
from cmig_studio.sketch.treatments.table import COLOURS, treat

_MOST_TAGS = 12


def compose(brief: SketchBrief) -> Scene:
    look = look_of(brief.style)
    # The three strategies start from one number, so that each can take a different ground.
    start = Random(brief.target.name.lower()).randrange(60) + brief.variation
    side = 1 if (start + STRATEGIES.index(brief.strategy)) % 2 else -1
    if brief.target.kind == "vehicle":
        # Icons of vehicles mostly head right, and are never turned.
        side = 1
    chance = Random(f"{brief.target.name} {brief.variation}")
    stage = Stage(brief.aspect, _inks(brief, look, start), look, side, chance)
    _lay_out(stage, brief)
    treat(stage, brief.qualities, brief.variation, volume=0.8 if brief.source else 1)

    page = stage.page
    camera = None
    if look.mood == "lively":
        camera = about(page.centre, degrees=-4 * side, wider=0.98, taller=0.98)
    elif look.mood == "quiet":
        camera = about(page.foot, wider=0.9, taller=0.9)
    layers = [
        Group("Paper", [Shape(rectangle(page), stage.inks.ground)]),
        *(Group(name, items, transform=camera) for name, items in stage.layers.items()),
        Group("Finish", look.finish(page, stage.inks)),
        Group("Notes", _tags(stage, [quality.name for quality in brief.qualities if not quality.treatment])),
    ]
    names = [actor.name for actor in (brief.target, brief.source) if actor]
    return Scene(
        f"Sketch: {' as '.join(names)}", page.width, page.height, [layer for layer in layers if layer.items]
    )


def _lay_out(stage: Stage, brief: SketchBrief) -> None:
    target = target_role(brief.target, faces_left=stage.side < 0)
    if brief.source is None:
        solo_layout_for(target, brief.leading, brief.variation)(stage, target)
    else:
        source = source_role(brief.source, faces_left=stage.side > 0)
        layout_for(brief.strategy, target, source, brief.variation)(stage, target, source)


def _inks(brief: SketchBrief, look: Look, start: int) -> Inks:
    if brief.style.palette:
        return style_inks(brief.style.palette)
    own = brief.target.palette
    if brief.source is None:
        lent = COLOURS.get(brief.leading)
        palette = (lent, lent, lent, *own) if lent else own
    else:
        palette = brief.source.palette + own if brief.strategy == "dominant" else own + brief.source.palette
    key = KEYS[(start + STRATEGIES.index(brief.strategy)) % len(KEYS)]
    if look.medium == "neon" or (look.mood == "sombre" and key == "paper"):
        key = "night"
    elif look.medium in ("line", "wash") or (look.mood == "bright" and key == "night"):
        key = "paper"
    return concept_inks(palette, key, start, keep_first=brief.strategy == "dominant")


def _tags(stage: Stage, words: list[str]) -> list[Item]:
    """An attribute that can't be drawn is written in the corner, as a designer would on a thumbnail."""
    inks, page, tags = stage.inks, stage.page, list[Item]()
    for row, word in enumerate(words[:_MOST_TAGS]):
        glyph = lettering(word, most_lines=1) or lettering("…")
        assert glyph
        top = page.bottom - 84 - 54 * row
        room = Box(52, top, page.right - 52, top + 26)
        text = glyph.fitted(room, across=0.5 + 0.5 * stage.side, down=0.5)
        label = rectangle(Box(text.box.left - 14, top - 11, text.box.right + 14, top + 37), 3)
        tags.append(
            Group(
                word,
                [
                    Shape(label, inks.ground, stroke=4),
                    Shape(label, inks.figure),
                    Shape(text.path, inks.ground),
                ],
            )
        )
    return tags
