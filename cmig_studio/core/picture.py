"""A picture's record: how it was made, what the designer said of it, and its scores."""

import time
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from cmig_studio.core.project import Id, Moment, Note, Style, new_id

Metric = Literal["lip", "bert_sim", "literal_pull", "prompt_fit"]
Flag = Literal["none", "pick", "reject"]
Suffix = Literal["png", "jpg", "webp", "tif", "avif", "heic"]
Side = Annotated[int, Meta(ge=1, lt=2**31)]
# Of a picture's width or height. A box may reach a little past the edge.
Fraction = Annotated[float, Meta(ge=-2, le=2)]

METRICS: tuple[Metric, ...] = ("lip", "bert_sim", "literal_pull", "prompt_fit")
MAX_SEED = 2**64 - 1


class Recipe(Struct, frozen=True, kw_only=True):
    # The metaphor's sentence.
    text: str = ""
    # A strategy, a baseline's name, or empty for an import that belongs to no column.
    strategy: str = ""
    # The reasoning's prompt, before the style is added.
    prompt: str = ""
    style: Style = Style()
    # A generator's name, or "import".
    generator: str = "import"
    model: str = ""
    aspect: str = ""
    quality: str = ""
    seed: Annotated[int, Meta(ge=0)] | None = None
    # "layout" for the sketch, or the id of a picture, where one went along as a reference.
    reference: str = ""
    # In US dollars; None where it is not known.
    cost: float | None = None


class Pin(Struct, frozen=True):
    """A point, or a box if it has a size, in fractions of the upright picture."""

    x: Fraction
    y: Fraction
    width: Fraction = 0.0
    height: Fraction = 0.0
    note: Note = Note()


class Marks(Struct, frozen=True):
    """The part of a picture's record that the designer edits, and that undo covers."""

    stars: Annotated[int, Meta(ge=0, le=5)] = 0
    flag: Flag = "none"
    note: Note = Note()
    pins: tuple[Pin, ...] = ()
    # What a viewer sees, where the designer wrote it in place of a captioner.
    caption: str = ""
    trashed: bool = False


class Score(Struct, frozen=True):
    value: float
    model: str
    # The text that the picture was measured against. Scores compare only where model and text agree.
    against: str


class Caption(Struct, frozen=True):
    text: str
    author: str


class Scores(Struct, frozen=True):
    measured: dict[Metric, Score] = {}
    # Why a metric could not be measured.
    missing: dict[Metric, str] = {}
    caption: Caption | None = None


class Picture(Struct, frozen=True, kw_only=True):
    id: Id = field(default_factory=new_id)
    metaphor: Id
    version: Id | None = None
    suffix: Suffix
    # As displayed, after any rotation.
    width: Side
    height: Side
    created: Moment = field(default_factory=time.time)
    recipe: Recipe = Recipe()
    marks: Marks = Marks()
    scores: Scores = Scores()


class Ticket(Struct, frozen=True, kw_only=True):
    """A paid job that a service has accepted and not yet delivered. Its id becomes the picture's."""

    id: Id = field(default_factory=new_id)
    metaphor: Id
    version: Id
    recipe: Recipe
    claim: str = ""
