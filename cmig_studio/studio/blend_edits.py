"""The designer's edits to the combined prototype, as pure functions for `Studio.edit`."""

from collections.abc import Callable

from msgspec.structs import replace

from cmig_studio.core.errors import BadInput
from cmig_studio.core.i18n import tr
from cmig_studio.core.prototypes import LEAST_LIMIT, Knowledge, Prototype, Role, negation
from cmig_studio.core.reasoning import Reasoning
from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.metcl.combination import spoken
from cmig_studio.metcl.sources import property_name
from cmig_studio.studio.blending import free_prototype, with_prototype
from cmig_studio.studio.edits import Edit, keep_attribute

NEW_PROBABILITY = 0.9
MAX_PROPERTIES = 40


def set_knowledge(knowledge: Knowledge) -> Edit:
    return Edit(
        tr("Change the prototypes' source"), lambda r: replace(r, blend=replace(r.blend, knowledge=knowledge))
    )


def set_limit(limit: int) -> Edit:
    if limit < LEAST_LIMIT:
        raise BadInput(tr("The limit must leave room for a property of each concept."))
    return Edit(tr("Change the limit"), lambda r: replace(r, blend=replace(r.blend, limit=limit)), "limit")


def add_properties(role: Role, words: str) -> Edit:
    """Adds each of a list such as “restless, not tame”, the first as the most typical."""
    names = list(dict.fromkeys(map(_name, filter(str.strip, words.split(",")))))

    def change(prototype: Prototype) -> Prototype:
        for place, name in enumerate(names):
            if name not in (*prototype.typical, *prototype.rigid):
                prototype = _without(prototype, negation(name))
                probability = round(max(0.55, NEW_PROBABILITY - 0.05 * place), 2)
                prototype = replace(prototype, typical={**prototype.typical, name: probability})
        if len(prototype.typical) > MAX_PROPERTIES:
            raise BadInput(
                tr("A prototype can have {limit} properties at most.").format(limit=MAX_PROPERTIES)
            )
        return prototype

    return _changing(tr("Add a property"), role, change)


def set_probability(role: Role, name: str, probability: float) -> Edit:
    if not 0.5 < probability < 1:
        raise BadInput(tr("A probability must be above 0.5 and below 1."))

    def change(prototype: Prototype) -> Prototype:
        _require(name, *prototype.typical)
        return replace(prototype, typical={**prototype.typical, name: probability})

    return _changing(tr("Change a probability"), role, change, f"{role} {name}")


def set_rigid(role: Role, name: str, rigid: bool = True) -> Edit:
    def change(prototype: Prototype) -> Prototype:
        _require(name, *prototype.typical, *prototype.rigid)
        return replace(
            prototype,
            typical={**prototype.typical, name: prototype.typical.get(name, NEW_PROBABILITY)},
            rigid=tuple(each for each in prototype.rigid if each != name),
            marked=(*(each for each in prototype.marked if each != name), *[name] * rigid),
        )

    label = tr("Make “{name}” rigid") if rigid else tr("Make “{name}” typical")
    return _changing(label.format(name=spoken(name)), role, change)


def rename_property(role: Role, name: str, words: str) -> Edit:
    new = _name(words)

    def change(prototype: Prototype) -> Prototype:
        _require(name, *prototype.typical, *prototype.rigid)
        if taken := {new, negation(new)} & {*prototype.typical, *prototype.rigid} - {name}:
            raise BadInput(tr("There is already a property “{name}”.").format(name=spoken(taken.pop())))
        return _renamed(prototype, name, new)

    return _changing(tr("Rename “{name}”").format(name=spoken(name)), role, change)


def remove_property(role: Role, name: str) -> Edit:
    return _changing(tr("Remove “{name}”").format(name=spoken(name)), role, lambda each: _without(each, name))


def reset_prototype(role: Role) -> Edit:
    return Edit(tr("Reset the prototype"), lambda r: with_prototype(r, _concept(r, role), None))


def keep_property(name: str, kept: bool = True) -> Edit:
    """Sends a property to the attributes, and so into the prompts and sketches."""
    return keep_attribute(as_attribute(name), kept)


def as_attribute(name: str) -> str:
    """A picture can't show “not flexible”, so a negation becomes its opposite where it has one."""
    negated = lexicon().property(name[1:]) if name.startswith("-") else None
    return negated.opposite if negated and negated.opposite else spoken(name)


def _changing(label: str, role: Role, change: Callable[[Prototype], Prototype], typing: str = "") -> Edit:
    def apply(reasoning: Reasoning) -> Reasoning:
        concept, knowledge = _concept(reasoning, role), reasoning.blend.knowledge
        old = free_prototype(concept, reasoning.blend) or Prototype(concept, {}, knowledge=knowledge)
        new = change(old)
        return reasoning if new == old else with_prototype(reasoning, concept, replace(new, edited=True))

    return Edit(label, apply, typing)


def _concept(reasoning: Reasoning, role: Role) -> str:
    if not reasoning.figurative:
        raise BadInput(tr("Name both a target and a source."))
    return reasoning.target if role == "head" else reasoning.source


def _name(words: str) -> str:
    if name := property_name(words):
        return name
    raise BadInput(tr("A property needs a name."))


def _require(name: str, *present: str) -> None:
    if name not in present:
        raise BadInput(tr("There is no property “{name}”.").format(name=spoken(name)))


def _without(prototype: Prototype, name: str) -> Prototype:
    return _renamed(prototype, name, "")


def _renamed(prototype: Prototype, old: str, new: str) -> Prototype:
    def swapped(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(filter(None, (new if name == old else name for name in names)))

    typical = {new if name == old else name: p for name, p in prototype.typical.items() if new or name != old}
    return replace(
        prototype, typical=typical, rigid=swapped(prototype.rigid), marked=swapped(prototype.marked)
    )
