"""The contact sheet: every picture small and numbered as in the deck, on A4 pages."""

from cmig_studio.core.i18n import tr
from cmig_studio.export.deck.content import Deck
from cmig_studio.export.deck.layout import LABEL, NAME, SMALL, dotted, standing
from cmig_studio.export.deck.page import DARK_ACCENT, GREY, Box, Page, Text, Type
from cmig_studio.export.deck.typesetter import Typesetter

WIDTH, HEIGHT, MARGIN, GUTTER, ACROSS = 595, 842, 36, 12, 4
MEASURE = WIDTH - 2 * MARGIN
CELL = (MEASURE + GUTTER) / ACROSS - GUTTER
TOP, FOOT, UNDER_PICTURE, HEADING_ROOM = 88, 792, 28, 24
CAPTION = Type(7, 9.5, GREY)
STARS = Type(7, 9.5, DARK_ACCENT)


def lay_out_sheet(deck: Deck, setter: Typesetter) -> list[Page]:
    pages: list[Page] = []

    def write(text: str, type: Type, x: float, y: float, width: float, lines: int = 1) -> None:
        box = Box(x, y, width, lines * type.leading)
        pages[-1].elements.append(Text(box, setter.shortened(text, type, width, lines), type, "left"))

    y: float = FOOT
    for concept in deck.concepts:
        for start in range(0, len(concept.plates), ACROSS):
            plates = concept.plates[start : start + ACROSS]
            tall = min(1.4 * CELL, max(CELL / plate.ratio for plate in plates))
            if y + tall + UNDER_PICTURE + (0 if start else HEADING_ROOM) > FOOT:
                pages.append(Page(WIDTH, HEIGHT))
                y = TOP
                write(dotted(tr("Contact sheet"), deck.day), LABEL, MARGIN, MARGIN, MEASURE)
                write(deck.title, Type(20, 26, strong=True), MARGIN, MARGIN + 16, MEASURE)
                write(deck.disclosure, CAPTION, MARGIN, FOOT + 6, MEASURE - 40, 2)
                pages[-1].elements.append(
                    Text(Box(WIDTH - MARGIN - 30, FOOT + 5, 30, 12), str(len(pages)), SMALL, "right")
                )
            if y == TOP or not start:
                write(concept.title, NAME, MARGIN, y + 2, MEASURE)
                y += HEADING_ROOM
            for index, plate in enumerate(plates):
                room = Box(MARGIN + index * (CELL + GUTTER), y, CELL, tall)
                pages[-1].elements.append(standing(plate, room))
                write(
                    dotted(plate.number, plate.treatment, plate.origin),
                    CAPTION,
                    room.x,
                    room.bottom + 4,
                    CELL + 8,
                )
                if plate.stars:
                    write("★" * plate.stars, STARS, room.x, room.bottom + 13.5, CELL)
            y += tall + UNDER_PICTURE
    return pages
