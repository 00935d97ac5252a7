"""Draws the source's attributes, and filters them for the target."""

from collections.abc import Iterator

from msgspec import Struct

from cmig_studio.core.reasoning import Attribute
from cmig_studio.lexicon.dictionary import sense
from cmig_studio.lexicon.english import be, capitalised
from cmig_studio.lexicon.entries import Aspect, Concept, Kind
from cmig_studio.lexicon.lookup import lexicon, realm_objection
from cmig_studio.reasoning.builtin.pair import Domain, Pair

MOST_LISTED = 6
# More qualities than this don't read in one picture.
MOST_KEPT = 4
# Salience, in the lexicon's percent. What the sentence says outranks all that the lexicon supposes.
STATED, MODIFIED, MINOR = 130, 110, 70
LOOKS: tuple[Aspect, ...] = ("colour", "shape", "surface", "light", "size")
# The aspects in which a kind of target, or the verb of a simile, invites comparison.
ASPECTS_OF_KIND: dict[Kind | None, tuple[Aspect, ...]] = {
    "person": ("character",), "group": ("character",), "sound": ("sound",), "body": LOOKS,
    "food": ("taste", "surface"), "substance": LOOKS,
}  # fmt: skip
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
    for name, percent in typical(source.concept) if source.concept else ():
        known = lexicon().property(name)
        bonus = 8 * bool(known and known.aspect in invited)
        yield Candidate(name, percent + bonus, f"{source.mention} {be(source.mention)} {name}")


def _from_modifiers(source: Domain) -> Iterator[Candidate]:
    for word in source.modifiers:
        entry, known = lexicon().entry(word), lexicon().nearest_property(word)
        origin = f"“{word}” makes it"
        if known and known.name == word:
            yield Candidate(word, MODIFIED, f"the sentence calls it {word}")
        elif entry and (entry.concept.literal_for or not sense(word, "a")):
            lent = list(typical(entry.concept))[: 3 if entry.concept.literal_for else 1]
            rank = MODIFIED if entry.concept.literal_for else MINOR + 15
            yield from (
                Candidate(name, rank - place, f"{origin} {name}") for place, (name, _) in enumerate(lent)
            )
        elif known:
            yield Candidate(known.name, MODIFIED, f"{origin} {known.name}")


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
        if clash := next((other for other in affirmed if _opposed(one.name, other.name)), None):
            usual[place] = Candidate(one.name, one.salience, "", f"that is usual, but here {clash.origin}")
    ranked = sorted([*said, *usual], key=lambda one: -one.salience)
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
    contrary = next((name for name in own if _opposed(name, one.name)), None)
    if one.salience >= MODIFIED - 5:
        return f"{one.origin}, and that is the point about {subject}"
    if one.name in own:
        return f"{one.origin}, and so {is_} {subject}: the two meet here"
    if contrary:
        return f"{one.origin}, which overturns the usual idea of {subject} as {contrary}"
    if first:
        return f"{one.origin} above all, and that is what it says about {subject}"
    if known and known.aspect in LOOKS and not target.is_abstract:
        return f"{one.origin}, and that can be seen directly on {subject}"
    carries = {"character": "reads as the character of", "feeling": "sets the mood around", "motion": "gives movement to",
               "force": "shows the effect of", "worth": "passes a verdict on", "time": "shows how time acts on"}  # fmt: skip
    return f"{one.origin}, which {carries.get(known.aspect if known else '', 'carries over to')} {subject}"


def attributes(pair: Pair, meant: tuple[str, ...] = ()) -> tuple[Attribute, ...]:
    """The most salient attributes. `meant` are properties that the designer's own meaning names."""
    candidates = _candidates(pair, meant)
    objections = {one.name: _objection(one, pair) for one in candidates}
    fitting = [one for one in candidates if not objections[one.name]]
    kept = [one for place, one in enumerate(fitting[:MOST_KEPT]) if place < 3 or one.salience >= MINOR]
    # A metaphor exists to say the unsayable: if nothing fits plainly, the strongest fit figuratively.
    stretched = [one for one in candidates if one not in fitting and not one.denial][: max(0, 2 - len(kept))]
    others = [one for one in candidates if one not in kept + stretched][: MOST_LISTED - len(kept + stretched)]
    chips = []
    for one in (one for one in candidates if one in kept + stretched + others):
        if one in kept:
            reason = _why_kept(one, pair, one is candidates[0])
        elif one in stretched:
            reason = (
                f"{one.origin}; it holds of {pair.target.mention} only as an image, and the metaphor needs it"
            )
        else:
            spare = (
                f"{one.origin}, but that says little about {pair.target.mention} and would crowd the picture"
            )
            reason = objections[one.name] or spare
        chips.append(Attribute(one.name, one not in others, f"{capitalised(reason)}."))
    return tuple(chips)
