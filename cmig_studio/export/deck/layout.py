"""The deck's pages: a cover, then each concept large, its strategies side by side and its other pictures."""

import math
import statistics
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from cmig_studio.core.i18n import tr, trn
from cmig_studio.export.deck import page as ink
from cmig_studio.export.deck.content import Concept, Deck, Plate
from cmig_studio.export.deck.flow import BADGE, Block, largest_that_fits, pour, pour_shrinking
from cmig_studio.export.deck.page import Badge, Box, Element, Page, Panel, Photo, Text, Type
from cmig_studio.export.deck.typesetter import Typesetter

WIDTH, HEIGHT, MARGIN, GUTTER = 960, 540, 48, 18
MEASURE = WIDTH - 2 * MARGIN
FOOT = 503
# The room for pictures and text under a heading.
BODY = Box(MARGIN, 112, MEASURE, 374)
UNDER_A_PICTURE = 32
ON_THE_COVER = IN_THE_OVERVIEW = 4
SHORT_BRIEF = 400

LABEL = Type(10.5, 14, ink.DARK_ACCENT, strong=True)
HEADING = Type(22, 28, strong=True)
RATIONALE = Type(15, 22, gap=10)
NAME = Type(13, 18, strong=True)
NOTE = Type(11.5, 17, gap=6)
CAPTION = Type(11, 15.5, ink.GREY)
SMALL = Type(9, 12, ink.GREY)
CONCEPT_TITLES = [Type(size, round(size * 1.14), strong=True) for size in (36, 31, 26, 22, 18, 15)]
COVER_TITLES = [Type(size, round(size * 1.1), ink.PAPER, strong=True) for size in (64, 54, 44, 36, 28, 22)]


def lay_out_deck(deck: Deck, setter: Typesetter) -> list[Page]:
    return _Layout(deck, setter).pages()


def standing(plate: Plate, room: Box) -> Photo:
    """The whole picture, in the corner of its room that the caption starts from."""
    return Photo(room.holding(plate.ratio, 0, 1), plate, ink.LINE)


def dotted(*parts: str) -> str:
    return " · ".join(filter(None, parts))


class _Layout:
    def __init__(self, deck: Deck, setter: Typesetter) -> None:
        self._deck, self._setter = deck, setter

    def pages(self) -> list[Page]:
        deck = self._deck
        cover, rest = self._cover()
        pages = [cover]
        for number, concept in enumerate(deck.concepts, 1):
            pages += self._concept(tr("Concept {number}").format(number=number), concept)
        if len(deck.concepts) > 1:
            pages += map(self._overview, _even_groups(len(deck.concepts), IN_THE_OVERVIEW))
        if rest:
            self._write(
                cover,
                tr("Continued on page {number}").format(number=len(pages) + 1),
                Box(MARGIN, 472, 380, 12),
                replace(SMALL, colour=ink.ACCENT),
            )
            pages += self._continued(tr("The brief, continued"), deck.title, rest)
        for number, page in enumerate(pages[1:], 2):
            page.elements.append(Text(Box(WIDTH - MARGIN - 28, FOOT, 28, 12), str(number), SMALL, "right"))
        return pages

    def _cover(self) -> tuple[Page, list[Block]]:
        deck, setter, count = self._deck, self._setter, len(self._deck.concepts)
        page = Page(WIDTH, HEIGHT, colour=ink.NIGHT, bookmark=deck.title)
        label, quiet = replace(LABEL, colour=ink.ACCENT), replace(SMALL, colour=ink.MIST)
        tally = trn("{count} concept", "{count} concepts", count).format(count=count)
        self._write(page, tally, Box(MARGIN, MARGIN - 4, 400, 14), label)
        page.elements.append(
            Text(
                Box(WIDTH - MARGIN - 200, MARGIN - 4, 200, 14),
                deck.day,
                replace(label, colour=ink.MIST, strong=False),
                "right",
            )
        )
        title = largest_that_fits(setter, deck.title, COVER_TITLES, MEASURE, 144)
        head = pour(setter, [Block(deck.title, title, is_title=True)], Box(MARGIN, 76, MEASURE, 150))
        brief = _labelled(tr("The brief"), deck.brief, label, Type(14, 21, ink.PAPER, gap=8))
        note = _labelled(tr("Note"), deck.note, label, replace(NOTE, colour=ink.PAPER))
        # A note to the client must not end up behind a whole article.
        blocks = brief + note if len(deck.brief) < SHORT_BRIEF else note + brief
        leads = [concept.lead for concept in deck.concepts[:ON_THE_COVER]]
        left = MARGIN + (2 * (MEASURE + GUTTER) / 5 + 12 if blocks else 0)
        row = _row(leads, Box(left, 244, WIDTH - MARGIN - left, 224), 10, across=bool(blocks), down=1)
        page.elements += [*head.elements, *map(Photo, row, leads)]
        # The text hangs from the top of the pictures if it can, and climbs towards the title if it must.
        for top in (*range(round(row[0].y) - 3, round(head.bottom) + 28, -7), head.bottom + 28):
            room = Box(MARGIN, top, max(row[0].x - MARGIN - 44, 320) if row[0].x < 500 else 408, 472 - top)
            if not (words := pour(setter, blocks, room)).rest:
                break
        else:
            words = pour_shrinking(setter, blocks, replace(room, height=room.height - 6))
        page.elements += words.elements
        self._write(page, deck.disclosure, Box(MARGIN, FOOT, MEASURE, 24), quiet)
        on_paper = [each._replace(type=LABEL if each.is_label else NOTE) for each in head.rest + words.rest]
        return page, on_paper

    def _concept(self, name: str, concept: Concept) -> Iterator[Page]:
        lead, others = concept.lead, [plate for plate in concept.plates if plate != concept.lead]
        story = [Block(concept.rationale, RATIONALE, 18)] if concept.rationale else []
        story += _labelled(tr("Note"), concept.note, LABEL, NOTE)
        yield from self._large(name, concept, lead, story)
        if concept.compared:
            yield self._strategies(name, concept)
        annotated = [plate for plate in others if plate.note or plate.pins]
        for plate in annotated:
            yield from self._large(dotted(name, tr("A closer look")), concept, plate, [])
        shown = {plate.id for plate in (*concept.compared, *annotated)}
        if left := [plate for plate in others if plate.id not in shown]:
            yield from self._grids(name, concept, left)

    def _large(self, name: str, concept: Concept, plate: Plate, story: list[Block]) -> Iterator[Page]:
        page = Page(WIDTH, HEIGHT)
        if plate == concept.lead:
            page.bookmark = f"{name}: {concept.title}"
        # A picture of about the page's height fills it. Any other lies whole on a quiet ground.
        bleeds = 0.55 <= plate.ratio <= 1.15
        ground = Box(0, 0, HEIGHT * plate.ratio if bleeds else 660 if plate.ratio > 1 else 400, HEIGHT)
        box = ground if bleeds else Box(24, 24, ground.width - 48, HEIGHT - 48).holding(plate.ratio)
        edge = Panel(Box(ground.right, 0, 0.5, HEIGHT), ink.LINE) if bleeds else Panel(ground, ink.STONE)
        page.elements += [edge, Photo(box, plate), *_pins(plate, box)]
        left = ground.right + (36 if ground.width > 600 else MARGIN)
        room = Box(left, MARGIN - 4, min(WIDTH - MARGIN - left, 420), BODY.bottom - MARGIN + 4)
        sizes = CONCEPT_TITLES[0 if page.bookmark else 3 :]
        title = largest_that_fits(self._setter, concept.title, sizes, room.width, 128)
        blocks = [Block(name, LABEL, is_label=True), Block(concept.title, title, 12, is_title=True), *story]
        remarks = [Block(plate.note, NOTE, 4)] if plate.note else []
        remarks += [
            Block(pin.note.text, NOTE, 9, number) for number, pin in enumerate(plate.pins, 1) if pin.note.text
        ]
        blocks += [Block(tr("On this picture"), LABEL, 26, is_label=True), *remarks] if remarks else []
        words = pour_shrinking(self._setter, blocks, room)
        page.elements += words.elements
        caption = dotted(
            plate.number, plate.treatment, plate.origin, tr("Continued overleaf") if words.rest else ""
        )
        self._write(page, caption, Box(left, FOOT, WIDTH - MARGIN - left - 28, 24), SMALL)
        yield page
        rest = [each._replace(type=LABEL if each.is_label else NOTE) for each in words.rest]
        yield from self._continued(dotted(name, tr("Continued")), concept.title, rest)

    def _strategies(self, name: str, concept: Concept) -> Page:
        plates, count = concept.compared, len(concept.compared)
        ways = trn("{count} way to picture it", "{count} ways to picture it", count).format(count=count)
        page = self._headed(dotted(name, ways), concept.title)
        captions = [(plate.treatment, concept.approaches.get(plate.strategy, "")) for plate in plates]
        self._captioned(page, plates, captions)
        return page

    def _overview(self, group: range) -> Page:
        concepts = [self._deck.concepts[index] for index in group]
        page = self._headed(tr("Overview"), tr("The concepts side by side"))
        page.bookmark = "" if group.start else tr("Overview")
        captions = [(concept.title, concept.rationale.partition("\n")[0]) for concept in concepts]
        self._captioned(page, [concept.lead for concept in concepts], captions, treatments=True)
        return page

    def _captioned(
        self, page: Page, plates: Sequence[Plate], captions: list[tuple[str, str]], treatments: bool = False
    ) -> None:
        """One row of pictures, each over a name, a sentence and its number."""
        cell = (MEASURE + GUTTER) / len(plates) - GUTTER
        tall = min(280, max(cell / plate.ratio for plate in plates))
        cell = min(cell, max(276, *(tall * plate.ratio for plate in plates)))
        top = BODY.y + (280 - tall) / 2
        for index, (plate, (name, sentence)) in enumerate(zip(plates, captions, strict=True)):
            room = Box(MARGIN + index * (cell + GUTTER), top, cell, tall)
            page.elements.append(standing(plate, room))
            number = dotted(plate.number, plate.treatment if treatments else "", plate.origin)
            bottom = self._write(page, number, Box(room.x, room.bottom + 8, cell, 12), SMALL)
            bottom = self._write(page, name, Box(room.x, bottom + 6, cell - 8, 36), NAME)
            self._write(
                page, sentence, Box(room.x, bottom + 2, cell - 8, min(47, FOOT - 8 - bottom)), CAPTION
            )

    def _grids(self, name: str, concept: Concept, plates: list[Plate]) -> Iterator[Page]:
        ratio = min(2.4, max(0.66, statistics.median(plate.ratio for plate in plates)))
        groups = _even_groups(len(plates), 6 if ratio > 1.25 else 10)
        most = len(groups[0])

        def cell(across: int) -> Box:
            height = (BODY.height + 10) / math.ceil(most / across) - UNDER_A_PICTURE
            return Box(0, 0, (MEASURE + GUTTER) / across - GUTTER, height).holding(ratio)

        across = max(range(most, 0, -1), key=lambda across: cell(across).width)
        width, height = cell(across).width, cell(across).height
        for group in groups:
            page = self._headed(dotted(name, tr("More pictures")), concept.title)
            for index, plate in enumerate(plates[group.start : group.stop]):
                down, along = divmod(index, across)
                room = Box(
                    MARGIN + along * (width + GUTTER),
                    BODY.y + down * (height + UNDER_A_PICTURE),
                    width,
                    height,
                )
                page.elements.append(standing(plate, room))
                caption = dotted(plate.number, plate.treatment, plate.origin)
                self._write(page, caption, Box(room.x, room.bottom + 6, width + GUTTER / 2, 24), SMALL)
            yield page

    def _continued(self, label: str, title: str, blocks: list[Block]) -> Iterator[Page]:
        width = (MEASURE - 2 * GUTTER) / 2
        while blocks:
            page = self._headed(label, title)
            for x in (MARGIN, WIDTH - MARGIN - width):
                elements, _, blocks = pour(self._setter, blocks, replace(BODY, x=x, width=width))
                page.elements += elements
            yield page

    def _headed(self, label: str, title: str) -> Page:
        page = Page(WIDTH, HEIGHT)
        heading = self._setter.shortened(title, HEADING, MEASURE)
        blocks = [Block(label, LABEL, is_label=True), Block(heading, HEADING, 6, is_title=True)]
        page.elements += pour(self._setter, blocks, Box(MARGIN, MARGIN - 4, MEASURE, 100)).elements
        self._write(page, self._deck.title, Box(MARGIN, FOOT, MEASURE / 2, 12), SMALL)
        return page

    def _write(self, page: Page, text: str, box: Box, type: Type) -> float:
        """Sets a caption, shortened to its box, and returns where it ends."""
        if not text:
            return box.y
        text = self._setter.shortened(text, type, box.width, max(1, int(box.height // type.leading)))
        box = replace(box, height=self._setter.fit(text, type, box.width, HEIGHT).height)
        page.elements.append(Text(box, text, type, "left"))
        return box.bottom


def _labelled(label: str, text: str, label_type: Type, type: Type) -> list[Block]:
    return [Block(label, label_type, 26, is_label=True), Block(text, type, 4)] if text else []


def _row(plates: Sequence[Plate], room: Box, gap: float, across: float, down: float) -> list[Box]:
    """The pictures at one height, as large as the room allows."""
    gaps, ratios = gap * (len(plates) - 1), sum(plate.ratio for plate in plates)
    whole = replace(room, width=room.width - gaps).holding(ratios, across, down)
    boxes, x = [], whole.x
    for plate in plates:
        boxes.append(Box(x, whole.y, whole.height * plate.ratio, whole.height))
        x = boxes[-1].right + gap
    return boxes


def _pins(plate: Plate, picture: Box) -> Iterator[Element]:
    def spot(across: float, down: float) -> tuple[float, float]:
        x, y = (min(1, max(0, share)) for share in (across, down))
        return picture.x + x * picture.width, picture.y + y * picture.height

    side = BADGE + 3
    for number, pin in enumerate(plate.pins, 1):
        (x, right), (y, bottom) = map(
            sorted, zip(spot(pin.x, pin.y), spot(pin.x + pin.width, pin.y + pin.height), strict=True)
        )
        if pin.width or pin.height:
            area = Box(x, y, right - x, bottom - y)
            yield Panel(area, stroke=ink.PAPER, thickness=3)
            yield Panel(area, stroke=ink.ACCENT, thickness=1.5)
        yield Badge(
            Box(max(2, x - side / 2), min(HEIGHT - side - 2, max(2, y - side / 2)), side, side), number
        )


def _even_groups(count: int, most: int) -> list[range]:
    """As few groups as will do, alike in size, so that no page is left with one picture."""
    groups = math.ceil(count / most)
    return [
        range(math.ceil(count * each / groups), math.ceil(count * (each + 1) / groups))
        for each in range(groups)
    ]
