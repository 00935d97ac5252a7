"""CMIG's filter: which of the source's attributes carry over to the target, and why."""

from cmig_studio.core.reasoning import Attribute
from cmig_studio.lexicon.english import be, capitalised, says
from cmig_studio.lexicon.entries import Property
from cmig_studio.lexicon.lookup import lexicon, realm_objection
from cmig_studio.reasoning.builtin.candidates import (
    LOOKS,
    MEANINGS,
    MODIFIED,
    STATED,
    Candidate,
    are_twins,
    candidates,
    closeness,
    echo,
    foremost,
    opposed,
)
from cmig_studio.reasoning.builtin.pair import Domain, Pair
from cmig_studio.reasoning.builtin.repertoire import families

FEWEST_LISTED, MOST_LISTED = 3, 6
# A picture reads best with three qualities. A fourth has to add a meaning, or belong with them.
FEWEST_KEPT, USUALLY_KEPT, MOST_KEPT = 2, 3, 4
BELONGS, TELLING = 0.3, 70
# What a second repeat of a kept attribute loses in salience.
REPEATED = 12
FACTS = (*LOOKS, "matter", "taste")


def _impossible(name: str, known: Property, target: Domain) -> str | None:
    if target.concept and target.how != "nearest":
        return lexicon().objection(name, target.concept, target.mention)
    return realm_objection(known, target.mention, target.realm) if target.realm else None


def _misleading(known: Property, target: Domain, lead: Property | None) -> str | None:
    """Why a minor attribute that could be said of the target would still mislead the eye."""
    subject, is_person = target.mention, target.realm == "person"
    is_bodily = known.aspect in ("shape", "surface") or (
        known.aspect == "size" and known.treatment != "rise" and target.kind != "group"
    )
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


def _off_tone(known: Property, target: Domain, point: str) -> str | None:
    """Why a minor attribute would sour the target, when the main point doesn't set out to."""
    lead = lexicon().nearest_property(point)
    if target.mood == "grim" or (lead and lead.tone == "bad") or are_twins(known.name, point):
        return None
    is_smear = known.tone == "bad" and known.aspect == "surface"
    is_gloom = known.tone == "bad" or known.treatment in ("weight", "dark")
    if is_smear or (is_gloom and target.mood == "bright" and closeness(known.name, [point]) < 1):
        return f"that would cast {target.mention} in a bad light, when the point is being {point}"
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
    is_comfort = known.treatment in ("joy", "soft") or known.name in ("warm", "protective", "soothing")
    if target.mood == "grim" and is_comfort and known.tone != "bad":
        reason = reason or f"that would make light of {target.mention}"
    if known.aspect == "colour" and pair.figure and pair.figure.grounds and target.realm == "object":
        reason = reason or f"the sentence compares only how {pair.figure.grounds[0]} the two are"
    is_spoilt = target.mood == "grim" and pair.source.modifiers and one.salience < MODIFIED - 5
    if is_spoilt and ahead and known.tone == "good" and closeness(known.name, [ahead[0].name]) < 1:
        reason = reason or f"that no longer holds of {pair.source.mention}"
    if ahead and one.salience < MODIFIED - 5:
        reason = reason or _misleading(known, target, _first_with_tone(ahead))
        reason = reason or _off_tone(known, target, ahead[0].name)
    return reason and f"{one.origin}, but {reason}"


def _why_kept(one: Candidate, pair: Pair, earlier: list[Candidate]) -> str:
    target, known = pair.target, lexicon().nearest_property(one.name)
    subject, is_ = target.mention, be(target.mention)
    family = families().get(known.name) if known else None
    if twin := next(
        (other.name for other in earlier if family and families().get(other.name) is family), None
    ):
        return f"{one.origin}, which backs up the picture of {subject} as {twin}"
    if contrary := next((name for name in foremost(target, 9) if opposed(name, one.name)), None):
        return f"{one.origin}, which overturns the usual idea of {subject} as {contrary}"
    if family and not (known and known.aspect in LOOKS and target.realm in ("object", "substance", "plant")):
        return f"{one.origin}; for {subject}, that means {family.points.get(one.name, family.point)}"
    if own := echo(one.name, target):
        return f"{one.origin}, " + (
            f"and so {is_} {subject}" if own == one.name else f"much as {subject} {is_} {own}"
        )
    if known:
        cue = known.cue("abstraction" if target.is_abstract else target.form)
        return f"{one.origin}, and a picture of {subject} can show it: {cue}"
    return f"{one.origin}, and that is the point about {subject}"


def _why_spare(one: Candidate, pair: Pair, kept: list[Candidate]) -> str:
    subject = pair.target.mention
    if twin := _twin(one, kept):
        return f"{one.origin} too, but on {subject} that would look the same as {twin}"
    if one.is_plain or not kept:
        return f"{one.origin}, but that is a plain fact, and not why {subject} {be(subject)} compared to it"
    return f"{one.origin} too, but the point is that {subject} {be(subject)} {kept[0].name}"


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


def _twin(one: Candidate, others: list[Candidate]) -> str | None:
    return next((other.name for other in others if are_twins(one.name, other.name)), None)


def _choose(fitting: list[Candidate], pair: Pair) -> list[Candidate]:
    """The most salient attributes that each make a point of their own."""
    # A plain likeness suits a visible thing. A person or an idea is compared for what the source means.
    wants_meaning = pair.target.is_abstract or (pair.target.realm == "person" and not pair.doing)
    ordered = sorted(fitting, key=lambda one: one.is_plain and wants_meaning)
    kept: list[Candidate] = []
    for one in ordered:
        is_telling = not (one.is_plain and wants_meaning)
        if len(kept) == USUALLY_KEPT:
            is_telling = one.salience >= MODIFIED - 5 or _adds_a_point(one, kept, pair)
        # Saying the point twice is better than padding it with a plain fact.
        is_padding = one.is_plain and wants_meaning and sum(not other.is_plain for other in fitting) > 1
        is_wanted = (len(kept) < FEWEST_KEPT and not is_padding) or (len(kept) < MOST_KEPT and is_telling)
        if one.salience >= STATED or (is_wanted and not _twin(one, kept)):
            kept.append(one)
    twins = [one for one in ordered if one not in kept]
    return (kept + twins[: max(0, FEWEST_KEPT - len(kept))])[:MOST_KEPT]


def _adds_a_point(one: Candidate, kept: list[Candidate], pair: Pair) -> bool:
    known = lexicon().property(one.name)
    if one.is_plain or known is None or one.salience < TELLING:
        return False
    company = [*(other.name for other in kept), *foremost(pair.target, 5)]
    is_meaning = known.aspect in (*MEANINGS, "force") and pair.target.realm not in ("object", "substance")
    return is_meaning or closeness(one.name, company) >= BELONGS


def _shown_as_removed(
    others: list[Candidate], refused: list[Candidate], kept: list[Candidate]
) -> list[Candidate]:
    """A plain fact that does not carry over comes first, to show the filter at work. One repeat is enough."""
    facts = [one for one in refused if (known := lexicon().property(one.name)) and known.aspect in FACTS]
    twins = [one for one in others if _twin(one, kept)]
    rest = sorted(others, key=lambda one: REPEATED * (one in twins[1:]) - one.salience)
    return list(dict.fromkeys((facts or refused)[:1] + rest))


def attributes(pair: Pair, meant: tuple[str, ...] = ()) -> tuple[Attribute, ...]:
    """The most salient attributes. `meant` are properties that the designer's own meaning names."""
    offered = candidates(pair, meant)
    objections: dict[Candidate, str | None] = {}
    for one in offered:
        objections[one] = _objection(one, pair, [other for other, why in objections.items() if not why])
    kept = _choose([one for one in offered if not objections[one]], pair)
    reasons = {one: _why_kept(one, pair, kept[:place]) for place, one in enumerate(kept)}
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
    refused = [one for one in others if objections[one]]
    listed = _shown_as_removed(others, refused, kept)[: MOST_LISTED - len(reasons)]
    removed = {one: objections[one] or _why_spare(one, pair, kept) for one in offered if one in listed}
    return tuple(
        Attribute(one.name, one in reasons, f"{capitalised(why)}.")
        for one, why in (reasons | removed).items()
    )
