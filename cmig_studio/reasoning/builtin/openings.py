"""Chooses the device that brings the source into the target's picture, and writes the opening scene."""

import re
from typing import NamedTuple

from cmig_studio.core.reasoning import Reasoning
from cmig_studio.core.strategy import Strategy
from cmig_studio.lexicon.english import capitalised
from cmig_studio.lexicon.entries import Property
from cmig_studio.reasoning.builtin.candidates import foremost
from cmig_studio.reasoning.builtin.grammar import agreed, as_subject, finite, is_many
from cmig_studio.reasoning.builtin.imagery import (
    Censor,
    rotated,
    scenes_of,
    source_slots,
    subject_of,
    theme_of,
)
from cmig_studio.reasoning.builtin.pair import Pair
from cmig_studio.reasoning.builtin.repertoire import Device, devices, sayings, staging

SLOT = re.compile(r"{(\w+)}")
NAMING = re.compile(r"{(source|figure|name)}")
POSE = re.compile(r",? (?:lean|sitt|stand|kneel|ly|crouch|walk|runn|bend|slump)ing \w+ .*")
LIVING = ("person", "people", "animal")
# Devices within this much fit of the best are equally good, so metaphors differ in which they get.
AS_GOOD = 1
# Omission has the target's best scene, since it has nothing else.
FIRST_SCENE: dict[Strategy, int] = {"omission": 0, "weakening": 1, "dominant": 0}


class Opening(NamedTuple):
    text: str
    # A sentence that waits until the subject has been described.
    late: str
    # The words that picture the source, and what the source had to lend.
    borrowed: str
    lent: dict[str, str]
    is_wide: bool


def _is_altered(device: Device, pair: Pair, kept: tuple[str, ...]) -> bool:
    """A scene for any race leaves the horses out of a horse race, and one for any door opens a locked one."""
    source = pair.source
    is_reversed = bool(kept) and kept[0] not in foremost(source, 9)
    return bool(source.modifiers) and (is_reversed or not NAMING.search(device.text))


def _suits(device: Device, pair: Pair, kept: tuple[str, ...], lead: Property | None) -> bool:
    target, source = pair.target, pair.source
    return (
        (
            not device.names
            or (not pair.idiom and bool(source.concept and source.concept.name in device.names))
        )
        and not (device.names and _is_altered(device, pair, kept))
        and (not device.targets or target.form in device.targets)
        and (not device.kinds or target.kind in device.kinds)
        and device.abstract in (None, target.is_abstract)
        and (device.embodied in (None, not target.is_abstract) or target.form not in LIVING)
        and (not device.roles or pair.role in device.roles)
        and (pair.role != "saying" or bool(device.roles) or device.fit < 5)
        and (not device.sources or source.pictured_kind in device.sources or device.sources == (source.kind,))
        and (not device.attributes or any(name in device.attributes for name in kept[:2]))
        and device.tone in (None, lead and lead.tone)
        and (not device.aspects or (lead is not None and lead.aspect in device.aspects))
    )


def _choose(pair: Pair, given: Reasoning, strategy: Strategy, suited: list[Device]) -> Device:
    suited = sorted(suited, key=lambda device: -device.fit)
    best = [device for device in suited if device.fit >= suited[0].fit - AS_GOOD]
    rest = [device for device in suited[len(best) :] if device.fit]
    choices = [*rotated(best, pair.pick(len(best), strategy)), *rest]
    return choices[given.take % len(choices)]


def unlike_words(known: list[Property]) -> list[str]:
    """The words that would contradict these attributes."""
    unlike = [word for one in known for word in staging().unlike.get(one.treatment, "").split()]
    return [*unlike, *(one.opposite for one in known)]


def _agreeing(scenes: list[str], known: list[Property], first: int) -> list[str]:
    """A "winding" road can't be "running dead straight", nor a noisy office "lying empty"."""
    agreeing = list(filter(Censor(unlike_words(known)).allows, scenes))
    others = [one for one in scenes if one not in agreeing]
    return rotated(agreeing, first) if len(agreeing) > 1 else [*agreeing, *others]


def _sentences(text: str, slots: dict[str, str]) -> str:
    filled = re.sub(r",([,.;:])", r"\1", text.format(**slots))
    return ". ".join(map(capitalised, filled.split(". ")))


def opening(
    pair: Pair, given: Reasoning, strategy: Strategy, subject: str, known: list[Property], censor: Censor
) -> Opening:
    lead = next(iter(known), None)
    scene = rotated(_agreeing(scenes_of(pair, lead, censor), known, FIRST_SCENE[strategy]), given.take)[0]
    many, lent = is_many(subject), source_slots(pair, censor, given.take)
    # A real person is put in the scene, and can't also keep the pose that the entry gives.
    posed = POSE.sub("", subject) if pair.target.realm == "person" else subject
    slots = {**lent, "lead": as_subject(posed), "scene": scene, "does": finite(scene, many)}
    if pair.idiom and censor.allows(link := agreed(sayings().get(pair.idiom.name, ""), many)) and link:
        slots["link"] = link
    if pair.patient and (patient := censor.cleaned(subject_of(pair.patient, censor))):
        slots["patient"] = patient

    def is_possible(device: Device) -> bool:
        text = f"{device.text} {device.late}"
        return {*SLOT.findall(text)} <= slots.keys() and (
            device.fit == 0 or censor.allows(agreed(SLOT.sub("", text), many))
        )

    suited = [one for one in devices(strategy) if _suits(one, pair, given.kept, lead) and is_possible(one)]
    device = _choose(pair, given, strategy, suited)
    text, late = (_sentences(agreed(part, many), slots) for part in (device.text, device.late))
    if "patient" in slots and "{patient}" not in device.text:
        is_grim = pair.target.mood == "grim"
        frames = rotated(
            staging().patients["bad" if is_grim else lead.tone if lead else "neutral"], pair.pick(6, strategy)
        )
        text = " ".join([text, *censor.usable(_sentences(frame, slots) for frame in frames)[:1]])
    if (theme := theme_of(pair, subject)) and censor.allows(theme):
        text = f"{capitalised(theme)}: {subject[0]}{text[1:]}"
    used = (lent[name] for name in ("figure", "source", "parts", "part", "material", "world") if name in lent)
    borrowed = next((one for one in used if one in text), text.partition(". ")[0])
    return Opening(text, late, borrowed, lent, device.wide or bool(device.names))
