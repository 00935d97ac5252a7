"""Draws the source's attributes, and filters them for the target."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from cmig_studio.core.reasoning import Attribute
from cmig_studio.lexicon.dictionary import sense
from cmig_studio.lexicon.english import be, capitalised, head_of, says
from cmig_studio.lexicon.entries import Aspect, Concept, Kind, Property
from cmig_studio.lexicon.lookup import lexicon, realm_objection
from cmig_studio.reasoning.builtin.pair import Domain, Pair
from cmig_studio.reasoning.builtin.repertoire import standards

MOST_LISTED = 6
# More qualities than this don't read in one picture.
MOST_KEPT = 4
# Salience, in the lexicon's percent. What the sentence says outranks all that the lexicon supposes.
STATED, MODIFIED, MINOR = 130, 110, 70
INVITED, SHARED, REPEATED, STANDARD = 6, 6, 7, 80
MOST_STANDARDS = 4
# These only classify a thing, and no comparison is made for their sake.
TRUISMS = frozenset(("human", "alive", "man-made", "tangible"))
LOOKS: tuple[Aspect, ...] = ("colour", "shape", "surface", "light", "size")
# The aspects in which a kind of target, or the verb of a simile, invites comparison.
ASPECTS_OF_KIND: dict[Kind | None, tuple[Aspect, ...]] = {
    "person": ("character",), "group": ("character",), "sound": ("sound",), "body": LOOKS,
    "food": ("taste", "surface"), "substance": LOOKS,
}  # fmt: skip
CONTRARY_MOODS = (({"slow", "trap"}, {"speed", "many", "noise"}), ({"decay", "fade"}, {"growth", "sparkle"}))
ASPECTS_OF_VERB: dict[str, tuple[Aspect, ...]] = {
    "look": LOOKS, "shape": ("shape",), "resemble": LOOKS, "taste": ("taste",), "smell": ("taste",),
    **dict.fromkeys("sound sing ring roar speak talk shout laugh".split(), ("sound",)),
    **dict.fromkeys("shine glow sparkle gleam".split(), ("light",)),
}  # fmt: skip


class Candidate(Struct, frozen=True):
    name: str
    salience: float
    # Where it comes from, as the start of a sentence.
    origin: str
    # Why the sentence itself rules it out.
    denial: str = ""


def typical(concept: Concept) -> Iterator[tuple[str, int]]:
    """Typical properties, with each negation turned into its opposite."""
    for name, percent in concept.typical.items():
        negated = lexicon().property(name[1:]) if name.startswith("-") else None
        if not name.startswith("-") or (negated and negated.opposite):
            yield (negated.opposite if negated else name), percent


def _opposed(one: str, other: str) -> bool:
    found = [lexicon().nearest_property(name) for name in (one, other)]
    return bool(
        found[0] and found[1] and (found[0].opposite == found[1].name or found[1].opposite == found[0].name)
    )


def _echo(name: str, target: Domain) -> str | None:
    """What the target is already known for that is this property, or one much like it."""
    known, own = lexicon().property(name), target.concept.typical if target.concept else {}
    if known is None or known.aspect == "matter":
        return None
    alike = (other for other in filter(None, map(lexicon().property, own)) if _are_alike(known, other))
    return name if name in own else next((other.name for other in alike), None)


def _are_alike(one: Property, other: Property) -> bool:
    return (one.treatment, one.aspect, one.tone) == (other.treatment, other.aspect, other.tone)


def _salient(source: Domain) -> dict[str, int]:
    """The entry's typical properties, and the qualities of which the thing is proverbially a standard."""
    found = dict(typical(source.concept)) if source.concept else {}
    head = head_of(source.name)
    noun, is_borrowed = sense(head, "n"), source.concept is None or source.how == "nearest"
    names = [head, noun.base if noun else "", source.concept.name if source.concept else ""]
    proverbial = (
        next(filter(None, map(standards().get, names)), [])
        if source.kind not in ("action", "quality")
        else []
    )
    for place, name in enumerate(proverbial[:MOST_STANDARDS]):
        found[name] = max(
            found.get(name, 0), (98 if is_borrowed and head in standards() else STANDARD) - place
        )
    return {name: percent for name, percent in found.items() if name not in TRUISMS}


def _from_source(pair: Pair) -> Iterator[Candidate]:
    source, figure = pair.source, pair.figure
    if figure and figure.idiom:
        for place, name in enumerate(figure.idiom.attributes):
            yield Candidate(name, MODIFIED - place, f"“{figure.source_text}” means being {name}")
        return
    invited = ASPECTS_OF_KIND.get(pair.target.kind, ())
    if figure and figure.verb:
        verb = sense(figure.verb, "v")
        invited = (
            ("motion",) if verb and verb.sorts[0] == "motion" else ASPECTS_OF_VERB.get(figure.verb, invited)
        )
    for name, percent in _salient(source).items():
        known = lexicon().property(name)
        bonus = INVITED * bool(known and known.aspect in invited) + SHARED * bool(_echo(name, pair.target))
        # To call devouring "devouring" says nothing.
        if not says(name, head_of(source.name)):
            yield Candidate(
                name, min(percent + bonus, MODIFIED - 6), f"{source.mention} {be(source.mention)} {name}"
            )


def modifying_concept(word: str) -> Concept | None:
    """The quality or action that a modifier names: "leak" for "leaky"."""
    found = lexicon().entry(word)
    concept = found.concept if found else lexicon().namesake(word)
    return concept if concept and concept.literal_for else None


def _from_modifiers(source: Domain) -> Iterator[Candidate]:
    for word in source.modifiers:
        quality, known, thing = (
            modifying_concept(word),
            lexicon().nearest_property(word),
            lexicon().entry(word),
        )
        origin = f"“{word}” makes it"
        if known and known.name == word:
            yield Candidate(word, MODIFIED, f"the sentence calls it {word}")
        elif quality:
            lent = [name for name, _ in typical(quality)][:3]
            yield from (
                Candidate(name, MODIFIED - place, f"{origin} {name}") for place, name in enumerate(lent)
            )
        elif thing:
            name, percent = next(typical(thing.concept))
            yield Candidate(name, percent - 10, f"{origin} {name}")
        elif known:
            yield Candidate(known.name, MODIFIED, f"{origin} {known.name}")


def _undoes(said: str, usual: str) -> bool:
    """Whether what the sentence says of the source cancels what is usual: a parked taxi isn't busy."""
    one, other = lexicon().nearest_property(said), lexicon().nearest_property(usual)
    treatments = {one.treatment, other.treatment} if one and other else set()
    return _opposed(said, usual) or any(
        treatments & still and treatments & moving for still, moving in CONTRARY_MOODS
    )


def _varied(usual: list[Candidate]) -> Iterator[Candidate]:
    """Each further way of saying one thing counts for less: "huge", "massive", "vast"."""
    earlier: list[Property] = []
    for one in sorted(usual, key=lambda one: -one.salience):
        known = lexicon().property(one.name)
        repeats = sum(known is not None and _are_alike(known, other) for other in earlier)
        earlier += [known] if known else []
        yield replace(one, salience=one.salience - REPEATED * repeats)


def _candidates(pair: Pair, meant: tuple[str, ...]) -> list[Candidate]:
    figure, source = pair.figure, pair.source
    usual = list(_from_source(pair))
    said = [Candidate(name, STATED + 1, f"your meaning says {name}") for name in meant]
    for name in figure.grounds if figure else ():
        contrary = next((one.name for one in usual if _opposed(name, one.name)), None)
        if contrary and not any(one.name == name for one in usual):
            irony = f"the comparison is ironic: {source.mention} {be(source.mention)} {contrary}"
            said += [Candidate(contrary, STATED, irony), Candidate(name, STATED - 1, "", irony)]
        else:
            said.append(Candidate(name, STATED, f"the sentence itself says {name}"))
    said += _from_modifiers(source)
    affirmed = [one for one in said if not one.denial]
    for place, one in enumerate(usual):
        if clash := next((other for other in affirmed if _undoes(other.name, one.name)), None):
            usual[place] = Candidate(one.name, one.salience, "", f"that is usual, but here {clash.origin}")
    ranked = sorted([*said, *_varied(usual)], key=lambda one: -one.salience)
    if figure and figure.negated and not meant:
        ranked = _denied(ranked, pair)
    unique: dict[str, Candidate] = {}
    for one in ranked:
        unique.setdefault(one.name, one)
    return list(unique.values())


def _denied(ranked: list[Candidate], pair: Pair) -> list[Candidate]:
    """“No man is an island” claims the opposite of what an island is."""
    denial = (
        f"the sentence denies that {pair.target.mention} {be(pair.target.mention)} like {pair.source.mention}"
    )
    known = [found for one in ranked if (found := lexicon().nearest_property(one.name)) and found.opposite][
        :3
    ]
    contrary = [
        Candidate(found.opposite, STATED, f"{denial}, so {found.name} turns to {found.opposite}")
        for found in known
    ]
    return (
        [*contrary, *(Candidate(one.name, one.salience, "", denial) for one in ranked)]
        if contrary
        else ranked
    )


def _objection(one: Candidate, pair: Pair) -> str | None:
    target, known = pair.target, lexicon().property(one.name)
    if one.denial or one.salience >= STATED or known is None or target.realm is None:
        return one.denial or None
    reason = realm_objection(known, target.mention, target.realm)
    if target.concept and target.how != "nearest":
        reason = lexicon().objection(one.name, target.concept, target.mention)
    if reason:
        return f"{one.origin}, but {reason}"
    is_bodily = known.aspect in ("matter", "colour") and one.salience < 80
    if is_bodily and (target.realm == "person" or target.is_abstract):
        return f"a plain fact about {pair.source.mention}, which would be taken literally on {target.mention}"
    return None


def _why_kept(one: Candidate, pair: Pair, first: bool) -> str:
    target, known = pair.target, lexicon().nearest_property(one.name)
    subject, is_ = target.mention, be(target.mention)
    own = target.concept.typical if target.concept else {}
    if one.salience >= MODIFIED - 5:
        return f"{one.origin}, and that is the point about {subject}"
    if contrary := next((name for name in own if _opposed(name, one.name)), None):
        return f"{one.origin}, which overturns the usual idea of {subject} as {contrary}"
    if echo := _echo(one.name, target):
        return f"{one.origin}, and " + (
            f"so {is_} {subject}" if echo == one.name else f"{subject} {is_} {echo}: close kin"
        )
    if first:
        return f"{one.origin} above all, so that is the main claim about {subject}"
    if known and not target.is_abstract:
        return f"{one.origin}, and on {subject} it shows: {known.cue(target.form)}"
    return f"{one.origin}, and {subject} can be {one.name} in much the same way"


def _why_spare(one: Candidate, pair: Pair, kept: list[Candidate]) -> str:
    known, subject = lexicon().property(one.name), pair.target.mention
    others = filter(None, (lexicon().property(other.name) for other in kept))
    if twin := next((other.name for other in others if known and _are_alike(known, other)), None):
        return f"{one.origin} too, but on {subject} that would look the same as {twin}"
    return f"{one.origin} too, but that matters less for {subject}, and a picture holds only a few ideas"


def _is_in_imagery(name: str, pair: Pair) -> bool:
    source, target = pair.source.concept, pair.target.concept
    lent = (source.figure, source.material, source.world, *source.parts, *source.traces) if source else ()
    return says(" ".join([*lent, pair.source.name, pair.target.name, target.subject if target else ""]), name)


def attributes(pair: Pair, meant: tuple[str, ...] = ()) -> tuple[Attribute, ...]:
    """The most salient attributes. `meant` are properties that the designer's own meaning names."""
    candidates = _candidates(pair, meant)
    objections = {one: _objection(one, pair) for one in candidates}
    fitting = [one for one in candidates if not objections[one]]
    kept = [one for place, one in enumerate(fitting[:MOST_KEPT]) if place < 3 or one.salience >= MINOR]
    # A metaphor exists to say the unsayable: if too little fits plainly, the strongest fit as images.
    stretched = [one for one in candidates if one not in fitting and not one.denial][: max(0, 2 - len(kept))]
    others = [one for one in candidates if one not in kept + stretched]
    # A removed attribute bars its word from the prompts, so those that would cost the source its look come last.
    others.sort(key=lambda one: one not in candidates[:4] and _is_in_imagery(one.name, pair))
    # The list always shows the filter at work, if anything was filtered.
    refused = [one for one in others if objections[one] and not _is_in_imagery(one.name, pair)][:1]
    listed = list(dict.fromkeys(refused + others))[: MOST_LISTED - len(kept + stretched)]
    others = [one for one in candidates if one in listed]
    reasons = {one: _why_kept(one, pair, one is candidates[0]) for one in kept}
    reasons |= {
        one: f"{one.origin}; of {pair.target.mention} that holds only as an image" for one in stretched
    }
    reasons |= {one: objections[one] or _why_spare(one, pair, kept) for one in others}
    return tuple(
        Attribute(one.name, one not in others, f"{capitalised(why)}.") for one, why in reasons.items()
    )
