"""The one description of a page that both the PDF and the PPTX are written from. All sizes are points."""

from typing import Literal

from msgspec import Struct

from cmig_studio.export.deck.content import Plate

INK, GREY, LINE, STONE, PAPER = "#1b1b1b", "#666666", "#dcdcdc", "#f1f1f1", "#ffffff"
NIGHT, MIST = "#161616", "#b0b0b0"
ACCENT, DARK_ACCENT = "#f3b44e", "#96600a"
HAIRLINE = 0.5

# "start" is the right edge for a script that runs from right to left.
Align = Literal["start", "left", "right"]


class Box(Struct, frozen=True):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    def holding(self, ratio: float, across: float = 0.5, down: float = 0.5) -> "Box":
        """The largest box of that ratio inside this one, with these shares of the spare room before it."""
        width = min(self.width, self.height * ratio)
        height = width / ratio
        return Box(
            self.x + (self.width - width) * across, self.y + (self.height - height) * down, width, height
        )


class Type(Struct, frozen=True):
    size: float
    leading: float
    colour: str = INK
    strong: bool = False
    # The room between paragraphs.
    gap: float = 0


class Text(Struct, frozen=True):
    box: Box
    # Paragraphs, one a line.
    text: str
    type: Type
    align: Align = "start"
    is_title: bool = False


class Photo(Struct, frozen=True):
    box: Box
    plate: Plate
    # The colour of a hairline, which gives an edge to a picture on a white ground.
    edge: str = ""


class Panel(Struct, frozen=True):
    box: Box
    fill: str = ""
    stroke: str = ""
    thickness: float = HAIRLINE


class Badge(Struct, frozen=True):
    """A pin's number in a disc."""

    box: Box
    number: int


BADGE_TYPE = Type(9, 11, INK, strong=True)
BADGE_RING = 1.0

Element = Text | Photo | Panel | Badge


class Page(Struct):
    width: float
    height: float
    elements: list[Element] = []
    colour: str = PAPER
    # Its line in the PDF's outline, if it has one.
    bookmark: str = ""
