"""CMIG's filter: which of the source's attributes carry over to the target, and why."""

from cmig_studio.core.reasoning import Attribute
from cmig_studio.lexicon.english import be, capitalised, says
from cmig_studio.lexicon.entries import Property
from cmig_studio.lexicon.lookup import lexicon, realm_objection
from cmig_studio.reasoning.builtin.candidates import (
    MEANINGS,
    MODIFIED,
    STATED,
    Candidate,
    are_alike,
    candidates,
    closeness,
    echo,
    foremost,
    opposed,
)
from cmig_studio.reasoning.builtin.pair import Domain, Pair

FEWEST_LISTED, MOST_LISTED = 3, 6
# A picture reads best with three qualities. A fourth has to belong with them.
FEWEST_KEPT, USUALLY_KEPT, MOST_KEPT = 2, 3, 4
BELONGS, NEARLY_AS_SALIENT = 0.3, 22


def _impossible(name: str, known: Property, target: Domain) -> str | None:
    if target.concept and target.how != "nearest":
        return lexicon().objection(name, target.concept, target.mention)
    return realm_objection(known, target.mention, target.realm) if target.realm else None


def _misleading(known: Property, target: Domain, lead: Property | None) -> str | None:
    """Why a minor attribute that could be said of the target would still mislead the eye."""
    subject, is_person = target.mention, target.realm == "person"
    is_bodily = known.aspect in ("shape", "surface") or (known.aspect == "size" and known.treatment != "rise")
    if (is_person and is_bodily) or (
        known.aspect in ("matter", "colour") and (is_person or target.is_abstract)
    ):
        return f"on {subject} that would be taken literally"
    if (
        target.realm in ("object", "substance")
        and known.aspect not in MEANINGS
        and any(opposed(known.name, own) for own in foremost(target, 2))
    ):
        return f"{subject} {be(subject)} plainly {known.opposite or 'otherwise'}"
    if known.aspect in ("sound", "taste") and target.realm == "object" and target.kind != "machine":
        return f"that can't be seen in a picture of {subject}"
    if lead and known.name not in foremost(target, 9) and {lead.tone, known.tone} == {"good", "bad"}:
        return f"that would blur the point, which is that {subject} {be(subject)} {lead.name}"
    return None


def _first_with_tone(ahead: list[Candidate]) -> Property | None:
    known = filter(None, (lexicon().nearest_property(one.name) for one in ahead))
    return next((found for found in known if found.tone != "neutral"), None)


def _objection(one: Candidate, pair: Pair, ahead: list[Candidate]) -> str | None:
    """`ahead` are the stronger attributes that have passed the filter."""
    target, known = pair.target, lexicon().property(one.name)
    if one.denial or one.salience >= STATED or known is None:
        return one.denial or None
    reason = None if pair.idiom else _impossible(one.name, known, target)
    tones = [found.tone for found in map(lexicon().property, foremost(target)) if found]
    is_grim = target.is_abstract and tones.count("bad") > 1 and "good" not in tones
    is_comfort = known.treatment in ("joy", "soft") or known.name in ("warm", "protective", "soothing")
    if is_grim and is_comfort and known.tone != "bad":
        reason = reason or f"that would make light of {target.mention}"
    if ahead and one.salience < MODIFIED - 5:
        reason = reason or _misleading(known, target, _first_with_tone(ahead))
    return reason and f"{one.origin}, but {reason}"


def _why_kept(one: Candidate, pair: Pair, is_first: bool) -> str:
    target, known = pair.target, lexicon().nearest_property(one.name)
    subject, is_ = target.mention, be(target.mention)
    if one.salience >= MODIFIED - 5:
        return f"{one.origin}, and that is the point about {subject}"
    if contrary := next((name for name in foremost(target, 9) if opposed(name, one.name)), None):
        return f"{one.origin}, which overturns the usual idea of {subject} as {contrary}"
    if own := echo(one.name, target):
        return f"{one.origin}, " + (
            f"and so {is_} {subject}" if own == one.name else f"much as {subject} {is_} {own}"
        )
    if is_first:
        return f"{one.origin} before all else, and that is the main claim about {subject}"
    if known and not target.is_abstract:
        return f"{one.origin}, and on {subject} it shows: {known.cue(target.form)}"
    return f"{one.origin}, and {subject} can be {one.name} in much the same way"


def _why_spare(one: Candidate, pair: Pair, kept: list[Candidate]) -> str:
    known, subject = lexicon().property(one.name), pair.target.mention
    others = filter(None, (lexicon().property(other.name) for other in kept))
    if twin := next((other.name for other in others if known and are_alike(known, other)), None):
        return f"{one.origin} too, but on {subject} that would look the same as {twin}"
    if one.is_plain:
        return f"{one.origin}, but that is a plain fact, and not why {subject} {be(subject)} compared to it"
    return f"{one.origin} too, but that matters less for {subject}, and a picture holds only a few ideas"


def _is_in_imagery(one: Candidate, pair: Pair) -> bool:
    """Whether barring the word would leave the picture without something that it has no spare for."""
    source = pair.source.concept
    needed = [
        pair.source.name,
        pair.target.name,
        source.figure if source else "",
    ]
    if source and one.is_plain:
        needed += [source.material, source.world, *source.parts, *source.traces]
    pairs = (source.parts, source.traces) if source else ()
    return says(" ".join(needed), one.name) or any(
        all(says(each, one.name) for each in both) for both in pairs
    )


def _choose(fitting: list[Candidate], pair: Pair) -> list[Candidate]:
    # A plain likeness suits a visible thing. A person or an idea is compared for what the source means.
    wants_meaning = pair.target.is_abstract or (pair.target.realm == "person" and not pair.doing)
    ordered = sorted(fitting, key=lambda one: one.is_plain and wants_meaning)
    kept = ordered[:FEWEST_KEPT] + [
        one for one in ordered[FEWEST_KEPT:USUALLY_KEPT] if not (one.is_plain and wants_meaning)
    ]
    company = [*(one.name for one in kept), *foremost(pair.target, 5)]
    for one in ordered[USUALLY_KEPT:MOST_KEPT]:
        is_stated = one.salience >= MODIFIED - 5
        is_close = (
            kept[0].salience - one.salience < NEARLY_AS_SALIENT and closeness(one.name, company) >= BELONGS
        )
        kept += [one] if is_stated or (is_close and not one.is_plain) else []
    return kept


def attributes(pair: Pair, meant: tuple[str, ...] = ()) -> tuple[Attribute, ...]:
    """The most salient attributes. `meant` are properties that the designer's own meaning names."""
    offered = candidates(pair, meant)
    objections: dict[Candidate, str | None] = {}
    for one in offered:
        objections[one] = _objection(one, pair, [other for other, why in objections.items() if not why])
    kept = _choose([one for one in offered if not objections[one]], pair)
    reasons = {one: _why_kept(one, pair, one is kept[0]) for one in kept}
    # A metaphor exists to say the unsayable: if too little fits plainly, the strongest fit as images.
    for one in [one for one in offered if objections[one] and not one.denial][
        : max(0, FEWEST_KEPT - len(kept))
    ]:
        reasons[one] = f"{one.origin}; of {pair.target.mention} that holds only as an image"
    subject = pair.target.concept.subject if pair.target.concept else ""
    others = [one for one in offered if one not in reasons and (one.denial or not says(subject, one.name))]
    # A removed attribute bars its word from the prompts, so a minor one mustn't cost the source its look.
    harmless = [one for one in others if one in offered[:3] or not _is_in_imagery(one, pair)]
    others = harmless if len(reasons) + len(harmless) >= FEWEST_LISTED else others
    # The list always shows the filter at work, if anything was filtered.
    refused = [one for one in others if objections[one]][:1]
    listed = list(dict.fromkeys(refused + others))[: MOST_LISTED - len(reasons)]
    removed = {one: objections[one] or _why_spare(one, pair, kept) for one in offered if one in listed}
    return tuple(
        Attribute(one.name, one in reasons, f"{capitalised(why)}.")
        for one, why in (reasons | removed).items()
    )
