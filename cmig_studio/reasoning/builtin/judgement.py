"""CMIG's two tests: does the meaning depend on the source, and would the source get in the way?"""

from collections.abc import Sequence

from cmig_studio.core.reasoning import Judgement
from cmig_studio.core.strategy import Level
from cmig_studio.lexicon.english import be, capitalised, listed
from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.reasoning.builtin.candidates import LOOKS, foremost
from cmig_studio.reasoning.builtin.cues import ACTED
from cmig_studio.reasoning.builtin.pair import Domain, Pair

GRIM = frozenset("deadly disgusting violent savage dead rotten evil smelly slimy parasitic".split())
TENDER = frozenset("innocent tender cute helpless caring sacred".split())


def _judgement(level: Level, reason: str) -> Judgement:
    return Judgement(level, f"{capitalised(reason)}.")


def _with_aspect(kept: Sequence[str], aspects: Sequence[str]) -> list[str]:
    return [name for name in kept if (known := lexicon().nearest_property(name)) and known.aspect in aspects]


def dependency(pair: Pair, kept: Sequence[str]) -> Judgement:
    target, source = pair.target.mention, pair.source.mention
    qualities = listed(kept[:2])
    if not kept:
        return _judgement(
            "high", f"with no attribute to carry it, the idea reaches {target} only through {source}"
        )
    if pair.target.is_abstract:
        return _judgement(
            "high", f"{target} can't be seen directly, so it takes {source} to make {qualities} visible"
        )
    if pair.idiom:
        return _judgement(
            "high", f"the saying is known by its image; without {source}, this is only {target}"
        )
    acted, seen = _with_aspect(kept[:3], ACTED), _with_aspect(kept[:3], LOOKS)
    if pair.target.realm in ("person", "animal") and acted:
        return _judgement(
            "low", f"{target} can look {listed(acted[:2])} by face and posture, with no need for {source}"
        )
    if seen and kept[0] in seen:
        return _judgement(
            "low", f"{target} can simply be shown as {listed(seen[:2])}, so a hint of {source} is enough"
        )
    if pair.target.realm == "place" and (mood := _with_aspect(kept[:2], ("feeling", "state"))):
        return _judgement("low", f"light and layout can make {target} feel {listed(mood)} without {source}")
    return _judgement(
        "high", f"nothing in the look of {target} says {qualities}; that comes from seeing {source}"
    )


def interference(pair: Pair, kept: Sequence[str]) -> Judgement:
    target, source = pair.target, pair.source
    both = f"{source.mention} with {target.mention}"
    if pair.figure and pair.figure.negated:
        return _judgement("high", f"the sentence denies the likeness, and showing {both} would assert it")
    if source.concept is None:
        return _judgement(
            "low", f"nothing is known about {source.mention} that would clash with {target.mention}"
        )
    grim = [name for name in foremost(source) if name in GRIM]
    tender = [name for name in foremost(target) if name in TENDER]
    if grim and tender and target.realm == "person":
        reason = f"{source.mention} would bring something {grim[0]} to a subject as {tender[0]} as {target.mention}"
        return _judgement("high", reason)
    if (
        source.is_abstract
        and source.kind not in ("action", "event", "quality", "institution")
        and not target.is_abstract
    ):
        reason = f"{source.mention} {be(source.mention)} abstract, and a symbol for it would pull the eye from {target.mention}"
        return _judgement("high", reason)
    if source.kind == target.kind and source.kind in ("person", "building", "animal", "food", "vehicle"):
        reason = f"the two are the same sort of thing, so viewers would just see {source.mention} and miss {target.mention}"
        return _judgement("high", reason)
    lead = lexicon().nearest_property(kept[0]) if kept else None
    is_harsh = lead is not None and lead.tone == "bad"
    # A dangerous animal flatters the person it is drawn on; a dirty or a stupid one only insults.
    is_insult = lead and is_harsh and lead.treatment not in ("menace", "sharp") and lead.aspect != "time"
    if is_insult and target.realm == "person" and source.kind in ("animal", "food"):
        return _judgement(
            "high", f"showing {both} would read as a cheap caricature, when the point is being {kept[0]}"
        )
    if source.kind == "action" and (is_harsh or grim) and target.form in ("person", "people"):
        reason = f"shown literally, {source.mention} would look like a real emergency, not a remark on {target.mention}"
        return _judgement("high", reason)
    if (
        target.is_abstract
        and source.kind in ("action", "quality")
        and _with_aspect(list(source.concept.typical), ("taste",))
    ):
        return _judgement(
            "high", f"{source.mention} would turn a picture of {target.mention} into one of food or drink"
        )
    point = f", and it underlines {kept[0]}" if kept else ""
    if target.is_abstract:
        return _judgement(
            "low",
            f"nobody would mistake {source.mention} for {target.mention}, so it reads as a symbol{point}",
        )
    return _judgement(
        "low",
        f"{source.mention} {be(source.mention)} so far from {target.mention} that the mix reads as deliberate{point}",
    )
