"""Prototypes from the lexicon and from a language model, and what the lexicon adds to a pair of them."""

from msgspec import Struct
from msgspec.structs import replace

from cmig_studio.core.chat import Chat, Message
from cmig_studio.core.errors import ServiceError
from cmig_studio.core.i18n import tr
from cmig_studio.core.prototypes import Prototype, negation
from cmig_studio.core.task import Task
from cmig_studio.lexicon.english import be, head_of, mention
from cmig_studio.lexicon.entries import REALM_OF_KIND
from cmig_studio.lexicon.lookup import lexicon, realm_objection
from cmig_studio.metcl.combination import Pair

MAX_NAME_LENGTH = 80
MOST_TYPICAL, MOST_RIGID = 8, 3

_INSTRUCTION = """\
Describe the prototype of a concept, as most people picture it. Answer in English.
typical: six to eight properties, each one adjective. Begin with what people mean when they compare \
something to the concept, then add plain facts. percent, from 51 to 99, is how strongly each comes to mind.
always: up to three adjectives that hold of every instance.
never: up to three adjectives that hold of none, even figuratively."""
_EXAMPLE = (
    '{"typical": [{"name": "slow", "percent": 96}, {"name": "patient", "percent": 84}, '
    '{"name": "armoured", "percent": 80}, {"name": "ancient", "percent": 74}, '
    '{"name": "shy", "percent": 66}, {"name": "wrinkled", "percent": 60}], '
    '"always": ["alive"], "never": ["winged", "hasty"]}'
)


class Trait(Struct, frozen=True):
    name: str
    percent: float


class Description(Struct, frozen=True):
    typical: list[Trait]
    always: list[str]
    never: list[str]


def from_lexicon(concept: str) -> Prototype | None:
    if (match := lexicon().resolve(concept)) is None:
        return None
    typical = {name: percent / 100 for name, percent in match.concept.typical.items()}
    return Prototype(concept, typical, tuple(name for name in match.concept.rigid if name not in typical))


def stand_in(concept: str) -> str:
    """The lexicon's entry for a word that has none of its own; else empty."""
    match = lexicon().resolve(concept)
    is_another = match and match.how in ("synonym", "nearest") and match.concept.name != head_of(concept)
    return match.concept.name if match and is_another else ""


def from_model(concept: str, chat: Chat, task: Task) -> Prototype:
    messages = [
        Message("system", _INSTRUCTION),
        Message("user", "Concept: tortoise"),
        Message("assistant", _EXAMPLE),
        Message("user", f"Concept: {concept}"),
    ]
    reply = chat.ask(messages, Description, task)
    typical: dict[str, float] = {}
    for trait in reply.typical:
        # Some models answer with a fraction, whatever they are asked for.
        percent = trait.percent * 100 if trait.percent <= 1 else trait.percent
        if (
            (name := property_name(trait.name))
            and len(typical) < MOST_TYPICAL
            and negation(name) not in typical
        ):
            typical.setdefault(name, round(min(max(percent, 51), 99)) / 100)
    if len(typical) < 2:
        message = tr("{model} gave too few properties for “{concept}”. Try again, or type them.")
        raise ServiceError("garbled", message.format(model=chat.label, concept=concept))
    always, never = (
        list(filter(None, map(property_name, names)))[:MOST_RIGID] for names in (reply.always, reply.never)
    )
    rigid = dict.fromkeys([*always, *map(negation, never)])
    settled = (name for name in rigid if name not in typical and negation(name) not in {*rigid, *typical})
    return Prototype(concept, dict(sorted(typical.items(), key=lambda each: -each[1])), tuple(settled), "llm")


def property_name(words: str) -> str:
    """A property as it is stored: “Not  tame” is “-tame”. Empty if the words name nothing."""
    text = " ".join(words.lower().split())
    negated = text.startswith(("-", "not "))
    name = text.removeprefix("not ").strip("- ")[:MAX_NAME_LENGTH]
    return f"-{name}" if name and negated else name


def metaphorical_pair(head: Prototype, modifier: Prototype, limit: int) -> Pair:
    """The pair to combine when one concept is said to be the other.

    The head rigidly lacks what can't describe it. The modifier is only likened to it, so a literal fact
    of it gives way, unless the designer made that rigid. ConceptNet's prototypes stay as published.
    """
    head, chosen = _with_marks(head), modifier.marked
    modifier = _with_marks(modifier)
    if head.knowledge == "conceptnet":
        return Pair(head, modifier, limit)
    lent = tuple(
        name
        for name in modifier.rigid
        if name in chosen or not (negation(name) in {*head.rigid, *head.typical} or _objection(name, head))
    )
    grounds = {
        negation(name): reason
        for name in modifier.typical
        if negation(name) not in {*head.rigid, *head.typical, *lent}
        and name not in lent
        and (reason := _objection(name, head))
    }
    return Pair(replace(head, rigid=(*head.rigid, *grounds)), replace(modifier, rigid=lent), limit, grounds)


def _with_marks(prototype: Prototype) -> Prototype:
    typical = {name: p for name, p in prototype.typical.items() if name not in prototype.marked}
    return replace(prototype, typical=typical, rigid=(*prototype.marked, *prototype.rigid))


def _objection(name: str, head: Prototype) -> str | None:
    """Why the property can't describe the head as it now stands, edits included."""
    known, kind = lexicon().property(name), lexicon().kind(head.concept)
    if known is None or name in head.typical or name in head.rigid:
        return None
    subject, match = mention(head.concept, kind), lexicon().resolve(head.concept)
    if match:
        reason = lexicon().objection(name, replace(match.concept, typical={}, rigid=head.rigid), subject)
    else:
        reason = realm_objection(known, subject, REALM_OF_KIND[kind]) if kind else None
    if reason is None and known.opposite in head.typical:
        # TCL's fourth rule, for opposites that are not spelt as negations.
        return f"{subject} {be(subject)} typically {known.opposite}"
    return reason
