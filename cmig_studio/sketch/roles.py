"""Casts a domain: the glyphs that can play it in full, in close-up and as a crowd."""

import re
from functools import lru_cache

from msgspec import Struct

from cmig_studio.lexicon.entries import Kind
from cmig_studio.sketch.brief import Actor
from cmig_studio.sketch.geometry import Box
from cmig_studio.sketch.glyph import Glyph, combined, mirrored
from cmig_studio.sketch.lettering import lettering
from cmig_studio.sketch.pictograms import OWN, glyph_of, is_pictogram

_HUMAN = re.compile(
    r"\.(person|people|user|account|human|child|baby|face|head|doctor|robber|incognito|meditation|karate"
    r"|gymnastics|handball|surfing|rowing|skateboarding|exit-run|runner|leap|slumped|dancer|thief|cower|commuter|passer-by)"
)
# Pictograms that show a group already.
_SEVERAL = re.compile("male-|family|handshake|group|people|queue")
_PLAIN_FIGURES = ("cmig.walker", "cmig.man", "cmig.woman", "cmig.executive")
_HEADS = ("cmig.profile", "cmig.profile-woman", "cmig.voice", "cmig.shout")
_WALKERS = ("cmig.walker", "cmig.passer-by", "cmig.commuter")
# For a domain with no name, or in a script that no font on this machine has.
_UNNAMED = "fa6s.quote-left"


class Role(Struct, frozen=True):
    name: str
    kind: Kind | None
    glyph: Glyph
    # For filling the frame. A person's is a bust or a head, which the page's lower edge must cut.
    close: Glyph
    # The head alone, and a person's shoulders alone, where there are drawings of them.
    head: Glyph | None = None
    shoulders: Glyph | None = None
    # The figures of a crowd.
    members: tuple[Glyph, ...] = ()
    # Whether even the full glyph ends at the neck.
    cropped: bool = False

    @property
    def has_portrait(self) -> bool:
        return self.cropped or self.close is not self.glyph


@lru_cache(maxsize=64)
def source_role(actor: Actor, faces_left: bool) -> Role:
    glyph, head = _glyph(actor, faces_left), f"{actor.pictogram}-head"
    has_head = head.startswith(f"{OWN}.") and is_pictogram(head)
    return Role(actor.name, actor.kind, glyph, glyph, _facing(head, not faces_left) if has_head else None)


@lru_cache(maxsize=64)
def target_role(actor: Actor, faces_left: bool) -> Role:
    def drawing(pictogram: str) -> Glyph:
        return _facing(pictogram, faces_left)

    glyph = _glyph(actor, faces_left)
    plain = actor.pictogram in _PLAIN_FIGURES and not actor.picked
    if actor.crowd and not glyph.lettering and not _SEVERAL.search(actor.pictogram):
        walks = plain or (actor.kind == "person" and not actor.picked and not _HUMAN.search(actor.pictogram))
        members = tuple(map(drawing, _WALKERS)) if walks else (glyph,)
        return Role(actor.name, actor.kind, glyph, glyph, members=members)
    if actor.pictogram in _HEADS:
        return Role(
            actor.name,
            actor.kind,
            glyph,
            glyph,
            glyph if actor.pictogram != "cmig.shout" else None,
            cropped=True,
        )
    if actor.picked or glyph.lettering or not (plain or actor.kind == "person"):
        return Role(actor.name, actor.kind, glyph, glyph)

    woman = re.search("woman|female|dress", actor.pictogram)
    head = drawing("cmig.profile-woman" if woman else "cmig.profile")
    shoulders = glyph_of("cmig.blouse" if woman else "cmig.suit")
    if actor.pictogram == "cmig.executive":
        return Role(actor.name, actor.kind, drawing("cmig.commuter"), glyph, head, shoulders)
    if plain:
        return Role(actor.name, actor.kind, glyph, head, head, shoulders)
    if _HUMAN.search(actor.pictogram):
        bust = re.search(r"\.(user|account)", actor.pictogram)
        return Role(actor.name, actor.kind, glyph, glyph, None, shoulders if bust else None)
    # The pictogram is the tool of a trade, so someone holds it, or wears it as a badge.
    bearer = drawing("cmig.bearer")
    hand = bearer.box.at(-0.04 if faces_left else 1.04, 0.375) + (0.06 if faces_left else -0.06)
    holding = combined(bearer, glyph.fitted(Box.standing(hand, 0.34, 0.34)))
    wearing = combined(glyph_of("cmig.torso"), glyph.within(0.5 + 0.7j, 0.175), cut_out=True)
    return Role(actor.name, actor.kind, holding, wearing, None, shoulders)


def _glyph(actor: Actor, faces_left: bool) -> Glyph:
    if actor.pictogram:
        return _facing(actor.pictogram, faces_left)
    return lettering(actor.name) or glyph_of(_UNNAMED)


@lru_cache(maxsize=64)
def _facing(pictogram: str, left: bool) -> Glyph:
    """Our own drawings all face right. An icon is never turned, since it may hold a letter or a sign."""
    glyph = glyph_of(pictogram)
    return mirrored(glyph) if left and pictogram.startswith(f"{OWN}.") else glyph
