"""The schema of the lexicon's files. docs/lexicon.md says how to write each field."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

# The broad sorts of thing that a property can describe.
Realm = Literal["person", "animal", "plant", "object", "substance", "place", "event", "abstraction"]
Kind = Literal[
    "person", "group", "myth", "animal", "plant", "body", "food", "substance", "object", "machine",
    "vehicle", "building", "place", "weather", "event", "sound", "time", "feeling", "condition",
    "institution", "idea", "action", "quality",
]  # fmt: skip
# What a concept's subject is in a picture; it picks the cue that makes a property visible.
Form = Literal["person", "people", "animal", "place", "object", "abstraction"]
Tone = Literal["good", "neutral", "bad"]
Aspect = Literal[
    "colour", "shape", "surface", "light", "size", "matter", "taste", "sound", "motion", "force",
    "time", "state", "character", "feeling", "worth",
]  # fmt: skip
# What the sketch generator does to a drawing to show a property.
Treatment = Literal[
    "speed", "slow", "weight", "light", "glow", "sparkle", "dark", "fracture", "pressure", "cold", "heat",
    "growth", "decay", "fade", "sharp", "soft", "wave", "spin", "chaos", "order", "calm", "noise", "huge",
    "tiny", "many", "alone", "trap", "shield", "link", "rise", "fall", "burst", "tilt", "hollow", "drip",
    "hidden", "solid", "joy", "menace", "focus", "colour",
]  # fmt: skip
Percent = Annotated[int, Meta(gt=50, lt=100)]

REALM_OF_KIND: dict[Kind, Realm] = {
    "person": "person", "group": "person", "myth": "person", "animal": "animal", "plant": "plant",
    "body": "object", "food": "substance", "substance": "substance", "object": "object",
    "machine": "object", "vehicle": "object", "building": "place", "place": "place", "weather": "event",
    "event": "event", "sound": "event", "time": "abstraction", "feeling": "abstraction",
    "condition": "abstraction", "institution": "abstraction", "idea": "abstraction", "action": "event",
    "quality": "abstraction",
}  # fmt: skip


class Concept(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    name: str
    kind: Kind
    typical: Annotated[dict[str, Percent], Meta(min_length=5, max_length=9)]
    rigid: tuple[str, ...]
    gist: str
    form: Form
    subject: str
    scenes: tuple[str, str]
    figure: str
    parts: tuple[str, str]
    material: str
    world: str
    traces: tuple[str, str]
    synonyms: tuple[str, ...]
    palette: tuple[str, str, str]
    pictogram: str
    literal_for: tuple[Realm, ...] = ()

    @property
    def realm(self) -> Realm:
        return REALM_OF_KIND[self.kind]


class Property(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    name: str
    aspect: Aspect
    describes: Annotated[tuple[Realm, ...], Meta(min_length=1)]
    opposite: str
    tone: Tone
    treatment: Treatment
    person: str
    place: str
    object: str
    abstraction: str

    def cue(self, form: Form) -> str:
        """A clause that makes the property visible on a subject of this form."""
        if form in ("person", "people", "animal"):
            return self.person
        return {"place": self.place, "object": self.object, "abstraction": self.abstraction}[form]


class Idiom(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    name: str
    meaning: str
    target: str
    source: str
    attributes: Annotated[tuple[str, ...], Meta(min_length=3, max_length=5)]
    figure: str
    trace: str
    variants: tuple[str, ...] = ()
    literal_for: tuple[Realm, ...] = ()
