"""CMIG's two tests: does the meaning depend on the source, and would the source get in the way?"""

from collections.abc import Iterable, Iterator, Sequence

from cmig_studio.core.reasoning import Judgement
from cmig_studio.core.strategy import Level
from cmig_studio.lexicon.english import be, capitalised, listed, word_set
from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.reasoning.builtin.candidates import LOOKS, foremost
from cmig_studio.reasoning.builtin.cues import ACTED
from cmig_studio.reasoning.builtin.pair import Pair

GRIM = word_set("deadly disgusting violent savage dead rotten evil smelly slimy parasitic")
SMELLS = word_set("fragrant smelly")
TENDER = word_set("innocent tender cute helpless caring sacred")
# Two things of one of these kinds look alike enough to be taken for each other.
CONFUSABLE = ("person", "building", "animal", "food", "vehicle")
UNSEEN = ("feeling", "idea", "condition", "time")


def _judgement(level: Level, reason: str) -> Judgement:
    return Judgement(level, f"{capitalised(reason)}.")


def _with_aspect(names: Iterable[str], aspects: Sequence[str]) -> list[str]:
    return [name for name in names if (known := lexicon().nearest_property(name)) and known.aspect in aspects]


def _stands_alone(pair: Pair, kept: Sequence[str]) -> Iterator[str]:
    """Reasons why the target can show the attributes by itself."""
    target, source, realm = pair.target.mention, pair.source.mention, pair.target.realm
    if realm in ("person", "animal") and (acted := _with_aspect(kept[:3], ACTED)):
        yield f"face and posture can make {target} look {listed(acted[:2])}, with no need for {source}"
    if _with_aspect(kept[:1], LOOKS):
        seen = listed(_with_aspect(kept[:2], LOOKS))
        yield f"{target} can simply be shown as {seen}, so a hint of {source} is enough"
    if realm == "place" and (mood := _with_aspect(kept[:2], ("feeling", "state"))):
        yield f"light and layout can make {target} feel {listed(mood)} without {source}"


def dependency(pair: Pair, kept: Sequence[str]) -> Judgement:
    target, source, qualities = pair.target.mention, pair.source.mention, listed(kept[:2])
    if not kept:
        reason = f"with no attribute to carry it, the idea reaches {target} only through {source}"
    elif pair.target.is_abstract:
        reason = f"the eye has no way to see {target} as {qualities} unless {source} supplies the shape"
    elif pair.idiom:
        reason = f"the saying is known by its image; without {source}, this is only {target}"
    elif pair.figure and pair.figure.is_measure:
        reason = f"without the shape of {source}, this is merely a lot of {pair.target.name}"
    elif low := next(_stands_alone(pair, kept), None):
        return _judgement("low", low)
    else:
        reason = f"nothing in the look of {target} says {qualities}; that comes from seeing {source}"
    return _judgement("high", reason)


def _gets_in_the_way(pair: Pair, kept: Sequence[str]) -> Iterator[str]:
    """Reasons why a literal source would mislead, or clash with the subject's tone."""
    target, source = pair.target, pair.source
    it, other = target.mention, source.mention
    lead = lexicon().nearest_property(kept[0]) if kept else None
    harsh = lead if lead and lead.tone == "bad" else None
    grim = [name for name in foremost(source) if name in GRIM]
    tender = [name for name in foremost(target) if name in TENDER]
    if pair.figure and pair.figure.negated:
        yield f"the sentence denies the likeness, and showing {other} with {it} would assert it"
    if grim and tender and target.realm == "person":
        yield f"{other} would bring something {grim[0]} to a subject as {tender[0]} as {it}"
    if source.kind in UNSEEN and not target.is_abstract:
        yield f"{other} {be(other)} abstract, and a symbol for it would pull the eye from {it}"
    if source.kind == target.kind and source.kind in CONFUSABLE:
        yield f"the two are the same sort of thing, so viewers would just see {other} and miss {it}"
    # A dangerous animal flatters the person it is drawn on; a dirty or a stupid one only insults.
    is_insult = harsh and harsh.treatment not in ("menace", "sharp") and harsh.aspect != "time"
    if is_insult and target.realm == "person" and source.kind in ("animal", "food"):
        yield f"{it} drawn as {other} would be a cheap caricature, when the point is being {kept[0]}"
    if source.kind == "action" and (harsh or grim) and target.realm == "person":
        yield f"shown literally, {other} would look like a real emergency, not a remark on {it}"
    is_kitchen_word = source.kind in ("action", "quality") and _with_aspect(
        {*foremost(source, 9)} - SMELLS, ("taste",)
    )
    if is_kitchen_word and target.is_abstract and not pair.patient:
        yield f"{other} would turn a picture of {it} into one of food or drink"


def interference(pair: Pair, kept: Sequence[str]) -> Judgement:
    target, source = pair.target.mention, pair.source.mention
    if high := next(_gets_in_the_way(pair, kept), None):
        return _judgement("high", high)
    if pair.source.concept is None:
        reason = f"nothing is known about {source} that would clash with {target}"
    elif pair.target.is_abstract:
        reason = f"a picture about {target} can show {source} outright; nobody will take it literally"
    else:
        reason = f"{source} {be(source)} so far from {target} that the mix reads as deliberate"
    return _judgement("low", reason)
