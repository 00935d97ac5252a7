"""Builds the scene for a brief."""

from cmig_studio.core.aspect import ratio
from cmig_studio.sketch.brief import SketchBrief
from cmig_studio.sketch.geometry import Box, rectangle
from cmig_studio.sketch.inks import concept_inks
from cmig_studio.sketch.lettering import lettering
from cmig_studio.sketch.pictograms import glyph_of
from cmig_studio.sketch.scene import Group, Item, Scene, Shape


def compose(brief: SketchBrief) -> Scene:
    page = Box(0, 0, 1000 * ratio(brief.aspect), 1000)
    inks = concept_inks(brief.target.palette, "paper", brief.variation)
    items: list[Item] = [Shape(rectangle(page), inks.ground)]
    for actor, colour, inset in ((brief.source, inks.bold, 40), (brief.target, inks.figure, 200)):
        if actor and (glyph := glyph_of(actor.pictogram) if actor.pictogram else lettering(actor.name)):
            items.append(Shape(glyph.fitted(page.grown(-inset), down=0.5).path, colour))
    return Scene("Sketch", page.width, page.height, [Group("Sketch", items)])
