"""Writes pages as a PPTX, with real titles, text boxes and pictures that can be edited."""

import io
import re
from datetime import UTC, datetime
from typing import Any

from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.shapes import MSO_SHAPE
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.util import Length, Pt

from cmig_studio.export.deck import page as ink
from cmig_studio.export.deck.page import Badge, Box, Page, Panel, Photo, Text, Type
from cmig_studio.export.deck.pictures import Encoded
from cmig_studio.export.deck.typesetter import runs_right_to_left

# A PPTX does not carry its fonts, so it is set in one that every client has.
TYPEFACE = "Arial"
_TITLE_ONLY = "Title Only"
_LONGEST_PROPERTY = 255


def write_pptx(title: str, pages: list[Page], pictures: dict[str, Encoded]) -> bytes:
    deck, file = _blank(pages[0]), io.BytesIO()
    about, now = deck.core_properties, datetime.now(UTC)
    about.title, about.created, about.modified = title[:_LONGEST_PROPERTY], now, now
    about.author = about.last_modified_by = about.comments = ""
    for page in pages:
        slide = deck.slides.add_slide(deck.slide_layouts[0])
        _fill(slide.background.fill, page.colour)
        for element in page.elements:
            match element:
                case Text():
                    _text(slide, element)
                case Photo():
                    _photo(slide, element, pictures[element.plate.id])
                case Panel():
                    _shape(slide, MSO_SHAPE.RECTANGLE, element)
                case Badge():
                    disc = _shape(
                        slide, MSO_SHAPE.OVAL, Panel(element.box, ink.ACCENT, ink.PAPER, ink.BADGE_RING)
                    )
                    _write(disc.text_frame, str(element.number), ink.BADGE_TYPE, "centre")
    deck.save(file)
    return file.getvalue()


def _blank(page: Page) -> Any:
    """The library's template, at our size and in our typeface, with the one layout that the pages use."""
    deck: Any = Presentation()
    stretch = Pt(page.width) / deck.slide_width, Pt(page.height) / deck.slide_height
    deck.slide_width, deck.slide_height = Pt(page.width), Pt(page.height)
    deck.element.sldSz.attrib.pop("type", None)
    for layout in [each for each in deck.slide_layouts if each.name != _TITLE_ONLY]:
        deck.slide_layouts.remove(layout)
    for shape in deck.slide_master.placeholders:
        place = shape.left, shape.top, shape.width, shape.height
        shape.left, shape.top, shape.width, shape.height = (
            round(each * by) for each, by in zip(place, stretch * 2, strict=True)
        )
    theme = deck.slide_master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    # Without its effects, no shape gets the template's shadow.
    plain = re.sub(
        rb"(?s)<a:effectStyle>.*?</a:effectStyle>",
        b"<a:effectStyle><a:effectLst/></a:effectStyle>",
        theme.blob,
    )
    theme.blob = plain.replace(b'typeface="Calibri"', f'typeface="{TYPEFACE}"'.encode())
    for key, link in list(deck.part.package._rels.items()):
        if link.reltype == RELATIONSHIP_TYPE.THUMBNAIL:
            deck.part.package.drop_rel(key)
    return deck


def _place(box: Box) -> list[Length]:
    return [Pt(each) for each in (box.x, box.y, box.width, box.height)]


def _fill(fill: Any, colour: str) -> None:
    if colour:
        fill.solid()
        fill.fore_color.rgb = RGBColor(*bytes.fromhex(colour[1:]))  # type: ignore[no-untyped-call]
    else:
        fill.background()


def _shape(slide: Any, kind: MSO_SHAPE, panel: Panel) -> Any:
    shape = slide.shapes.add_shape(kind, *_place(panel.box))
    _fill(shape.fill, panel.fill)
    _fill(shape.line.fill, panel.stroke)
    shape.line.width = Pt(panel.thickness)
    return shape


def _photo(slide: Any, photo: Photo, picture: Encoded) -> None:
    shape = slide.shapes.add_picture(io.BytesIO(picture.data), *_place(photo.box))
    shape.name = photo.plate.number
    shape.element.nvPicPr.cNvPr.set("descr", f"{photo.plate.origin}: {photo.plate.description}")
    if photo.edge:
        _fill(shape.line.fill, photo.edge)
        shape.line.width = Pt(ink.HAIRLINE)


def _text(slide: Any, text: Text) -> None:
    shape = slide.shapes.title if text.is_title else slide.shapes.add_textbox(*_place(text.box))
    shape.left, shape.top, shape.width, shape.height = _place(text.box)
    _write(shape.text_frame, text.text, text.type, text.align)


def _write(frame: Any, text: str, type: Type, align: str) -> None:
    centred = align == "centre"
    frame.margin_left = frame.margin_top = frame.margin_right = frame.margin_bottom = 0
    frame.word_wrap, frame.auto_size = not centred, MSO_AUTO_SIZE.NONE
    frame.vertical_anchor = MSO_ANCHOR.MIDDLE if centred else MSO_ANCHOR.TOP
    for index, words in enumerate(text.split("\n")):
        paragraph = frame.add_paragraph() if index else frame.paragraphs[0]
        mirrored = runs_right_to_left(words)
        from_right = align == "right" or (align == "start" and mirrored)
        paragraph.alignment = PP_ALIGN.CENTER if centred else PP_ALIGN.RIGHT if from_right else PP_ALIGN.LEFT
        paragraph.space_before = Pt(type.gap if index else 0)
        paragraph.line_spacing = None if centred else Pt(type.leading)
        if mirrored:
            paragraph._p.pPr.set("rtl", "1")
        run = paragraph.add_run()
        run.text, run.font.size, run.font.bold = words, Pt(type.size), type.strong
        _fill(run.font.fill, type.colour)
