"""Draws the attributes that the source and the sentence offer, and ranks them for the target."""

from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from cmig_studio.lexicon.affinity import affinity
from cmig_studio.lexicon.dictionary import sense
from cmig_studio.lexicon.english import be, head_of, says, word_set
from cmig_studio.lexicon.entries import Aspect, Concept, Kind, Property
from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.reasoning.builtin.pair import Domain, Pair, gerund
from cmig_studio.reasoning.builtin.parsing.vividness import INNER
from cmig_studio.reasoning.builtin.qualities import plain_qualities
from cmig_studio.reasoning.builtin.repertoire import families

# Salience, in the lexicon's percent. What the sentence says outranks all that the lexicon supposes.
STATED, MODIFIED = 130, 110
# What is added for an invited aspect and for kinship with the target, and taken for a bare fact.
INVITED, SHARED, PHYSICAL = 4, 4, 7
OFF_TONE = 25
# The affinity at which two properties count as fully akin.
AKIN = 0.2
# These only classify a thing, and no comparison is made for their sake.
TRUISMS = frozenset(("human", "alive", "man-made", "tangible"))
LOOKS: tuple[Aspect, ...] = ("colour", "shape", "surface", "light", "size")
MEANINGS: tuple[Aspect, ...] = ("worth", "feeling", "character", "state", "time")
# The aspects in which a kind of target, or the verb of a simile, invites comparison.
ASPECTS_OF_KIND: dict[Kind | None, tuple[Aspect, ...]] = {
    "person": ("character",), "group": ("character", "force"), "sound": ("sound",), "body": LOOKS,
    "food": ("taste", "surface"), "substance": LOOKS, "object": LOOKS, "plant": LOOKS,
}  # fmt: skip
CONTRARY_MOODS = (({"slow", "trap"}, {"speed", "many", "noise"}), ({"decay", "fade"}, {"growth", "sparkle"}))
ASPECTS_OF_VERB: dict[str, tuple[Aspect, ...]] = {
    "look": LOOKS, "shape": ("shape",), "resemble": LOOKS, "taste": ("taste",), "smell": ("taste",),
    **dict.fromkeys(word_set("sound sing ring roar speak talk shout laugh"), ("sound",)),
    **dict.fromkeys(word_set("stand sit lie wait freeze"), ("motion",)),
    **dict.fromkeys(word_set("shine glow sparkle gleam"), ("light",)),
}  # fmt: skip


class Candidate(Struct, frozen=True):
    name: str
    salience: float
    # Where it comes from, as the start of a sentence.
    origin: str
    # Why the sentence itself rules it out.
    denial: str = ""
    # True of the source, but no part of what it stands for.
    is_plain: bool = False


def typical(concept: Concept) -> Iterator[tuple[str, int]]:
    """Typical properties, with each negation turned into its opposite."""
    for name, percent in concept.typical.items():
        negated = lexicon().property(name[1:]) if name.startswith("-") else None
        if not name.startswith("-") or (negated and negated.opposite):
            yield (negated.opposite if negated else name), percent


def opposed(one: str, other: str) -> bool:
    found = [lexicon().nearest_property(name) for name in (one, other)]
    return bool(
        found[0] and found[1] and (found[0].opposite == found[1].name or found[1].opposite == found[0].name)
    )


def foremost(domain: Domain, count: int = 3) -> list[str]:
    return list(domain.concept.typical)[:count] if domain.concept else []


def closeness(name: str, others: Iterable[str]) -> float:
    """From 0 to 1: how well the property goes with the nearest of the others."""
    return min(1, max((affinity(name, other) for other in others), default=0) / AKIN)


def echo(name: str, target: Domain) -> str | None:
    """What the target is already known for that is this property, or one much like it."""
    known, own = lexicon().property(name), target.concept.typical if target.concept else {}
    if known is None or known.aspect == "matter":
        return None
    alike = (other for other in filter(None, map(lexicon().property, own)) if are_alike(known, other))
    return name if name in own else next((other.name for other in alike), None)


def are_alike(one: Property, other: Property) -> bool:
    return (one.treatment, one.aspect, one.tone) == (other.treatment, other.aspect, other.tone)


def are_twins(one: str, other: str) -> bool:
    """Whether two attributes make the same point: "vast" and "endless", "roaring" and "loud"."""
    first, second = lexicon().property(one), lexicon().property(other)
    if one in families() and other in families() and not (first and first.aspect == "size"):
        return families()[one] is families()[other]
    is_kin = one in families() and families()[one] is families().get(other)
    return is_kin or bool(first and second and are_alike(first, second))


def _invited(pair: Pair) -> tuple[Aspect, ...]:
    figure, target = pair.figure, pair.target
    if head_of(target.name) in INNER:
        return ("character", "feeling")
    usual = (
        MEANINGS if target.is_abstract and target.kind != "sound" else ASPECTS_OF_KIND.get(target.kind, ())
    )
    verb = sense(figure.verb, "v") if figure else None
    if verb is None:
        return usual
    return ("motion",) if verb.sorts[0] == "motion" else ASPECTS_OF_VERB.get(verb.base, usual)


def _aptness(known: Property, pair: Pair, is_proverbial: bool) -> float:
    """What the target adds to a property's salience. The entry's own order stays the main guide."""
    target, is_temperature = pair.target, known.name in ("hot", "cold")
    is_invited = ("surface" if is_temperature else known.aspect) in _invited(pair)
    is_shared = echo(known.name, target) is not None
    aptness = INVITED * is_invited + SHARED * closeness(known.name, foremost(target, 5))
    action = lexicon().verb_picture(pair.figure.verb) if pair.figure and pair.doing else None
    # To roar like a lion is to be loud, whatever else a lion is.
    aptness += OFF_TONE * bool(action and known.name in list(action.typical)[:2])
    is_visible = (
        target.realm in ("object", "substance", "plant", "place") and head_of(target.name) not in INNER
    )
    if is_visible and known.aspect in LOOKS and is_shared:
        # Between two things that can be seen, the likeness is whatever they visibly share.
        return aptness + 2 * PHYSICAL
    if head_of(target.name) in INNER and known.aspect in ("size", "motion"):
        # A heart is the seat of feeling, and has no size or speed to speak of.
        return aptness - 2 * PHYSICAL
    is_bare = known.aspect in (*LOOKS, "motion") or is_temperature
    is_fact = known.aspect == "matter" or (is_proverbial and is_bare)
    distance = 1.5 if target.realm == "person" else 1
    return aptness - distance * PHYSICAL * (is_fact and not is_invited and not is_shared)


def _is_two_faced(names: Iterable[str], target: Domain) -> bool:
    """Whether a grim target is meant by the source's grim side: a knot joins, but worry's tangles."""
    grim = [found.name for found in map(lexicon().property, names) if found and found.tone == "bad"]
    return target.mood == "grim" and any(closeness(name, foremost(target, 5)) == 1 for name in grim)


def _from_source(pair: Pair) -> Iterator[Candidate]:
    source, figure = pair.source, pair.figure
    if figure and figure.idiom:
        for place, name in enumerate(figure.idiom.attributes):
            yield Candidate(name, MODIFIED - place, f"“{figure.source_text}” means being {name}")
        return
    own = dict(typical(source.concept)) if source.concept else {}
    plain, is_all = plain_qualities(source)
    is_two_faced = _is_two_faced(own, pair.target)
    for name, percent in (own | plain if is_all else plain | own).items():
        known = lexicon().property(name)
        # To call devouring "devouring" says nothing.
        if known is None or name in TRUISMS or says(name, head_of(source.name)):
            continue
        salience = (
            percent
            + _aptness(known, pair, name in plain)
            - OFF_TONE * (is_two_faced and known.tone == "good")
        )
        origin = f"{source.mention} {be(source.mention)} {name}"
        yield Candidate(name, min(salience, MODIFIED - 6), origin, is_plain=name not in own and not is_all)


def modifying_concept(word: str) -> Concept | None:
    """The quality or action that a modifier names: "leak" for "leaky"."""
    found = lexicon().entry(word)
    concept = found.concept if found else lexicon().namesake(word)
    return concept if concept and concept.literal_for else None


def _from_modifiers(source: Domain) -> Iterator[Candidate]:
    for word in source.modifiers:
        known, quality = lexicon().nearest_property(word), modifying_concept(word)
        origin, lent = (
            f"“{word}” makes it",
            [name for name, _ in typical(quality) if name != word] if quality else [],
        )
        # Said of a person, "hard" or "cold" is itself a figure, and its entry says what it means.
        is_figure = (
            bool(lent) and source.realm == "person" and known is not None and known.aspect in LOOKS[1:3]
        )
        if known and known.name == word and not is_figure:
            yield Candidate(word, MODIFIED, f"the sentence calls it {word}")
            # A "dead" battery is changed by the word; a "warm" blanket or a "golden" coin is only described.
            is_changed = known.aspect not in LOOKS[:4] and word not in foremost(source, 9)
            lent = lent[:2] if is_changed else []
        elif not lent and (thing := lexicon().entry(word)):
            name, percent = next(typical(thing.concept))
            yield Candidate(name, percent - 10, f"{origin} {name}")
        elif not lent and known and not word.endswith("ing"):
            lent = [known.name]
        for place, name in enumerate(lent[:3], 1):
            yield Candidate(name, MODIFIED - place, f"{origin} {name}")


def _undoes(said: str, usual: str) -> bool:
    """Whether what the sentence says of the source cancels what is usual: a parked taxi isn't busy."""
    one, other = lexicon().nearest_property(said), lexicon().nearest_property(usual)
    treatments = {one.treatment, other.treatment} if one and other else set()
    return opposed(said, usual) or any(
        treatments & still and treatments & moving for still, moving in CONTRARY_MOODS
    )


def candidates(pair: Pair, meant: tuple[str, ...]) -> list[Candidate]:
    figure, source = pair.figure, pair.source
    usual = list(_from_source(pair))
    said = [Candidate(name, STATED + 1, f"your meaning says {name}") for name in meant]
    for name in figure.grounds if figure else ():
        contrary = next((one.name for one in usual if opposed(name, one.name)), None)
        if contrary and not any(one.name == name for one in usual):
            irony = f"the comparison is ironic: {source.mention} {be(source.mention)} {contrary}"
            said += [Candidate(contrary, STATED, irony), Candidate(name, STATED - 1, "", irony)]
        else:
            said.append(Candidate(name, STATED, f"the sentence itself says {name}"))
    said += _from_modifiers(source)
    # What spreads like a fever is spreading, whatever else a fever is.
    if figure and figure.verb and not pair.idiom and lexicon().property(doing := gerund(figure.verb)):
        said.append(Candidate(doing, MODIFIED, f"the sentence has it {doing}"))
    affirmed = [one for one in said if not one.denial]
    for place, one in enumerate(usual):
        if clash := next((other for other in affirmed if _undoes(other.name, one.name)), None):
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
    subject = pair.target.mention
    denial = f"the sentence denies that {subject} {be(subject)} like {pair.source.mention}"
    known = [found for one in ranked if (found := lexicon().nearest_property(one.name)) and found.opposite]
    # Not being peaceful isn't being violent: only some aspects have no middle ground.
    either_or = [found for found in known if found.aspect in ("state", "motion", "character", "sound")]
    contrary = [
        Candidate(found.opposite, STATED, f"{denial}, so {found.name} turns to {found.opposite}")
        for found in (either_or or known)[:3]
    ]
    return [*contrary, *(replace(one, denial=denial) for one in ranked)] if contrary else ranked
