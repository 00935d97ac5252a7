"""The designer's edits to a reasoning, as pure functions for `Studio.edit`."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from cmig_studio.core.errors import BadInput
from cmig_studio.core.files import encodable
from cmig_studio.core.i18n import tr
from cmig_studio.core.reasoning import (
    DESIGNER,
    Attribute,
    Domains,
    Judgement,
    Prompt,
    Reasoning,
    Step,
    StepName,
    Test,
)
from cmig_studio.core.strategy import Level, Strategy
from cmig_studio.reasoning.steps import Chips, by_designer, confirmed, step_of, with_step


class Edit(NamedTuple):
    label: str
    apply: Callable[[Reasoning], Reasoning]
    # The field being typed in, so that a run of keystrokes undoes as one.
    typing: str = ""


def set_text(text: str) -> Edit:
    def apply(reasoning: Reasoning) -> Reasoning:
        keeps_domains = text.strip() or by_designer(reasoning, "domains")
        return replace(reasoning, text=encodable(text), domains=reasoning.domains if keeps_domains else None)

    return Edit(tr("Type the metaphor"), apply, "text")


def set_domains(target: str | None = None, source: str | None = None) -> Edit:
    def apply(reasoning: Reasoning) -> Reasoning:
        domains = reasoning.domains.value if reasoning.domains else Domains()
        if target is not None and target.strip() != domains.target:
            domains = replace(
                domains, target=encodable(target.strip()), target_text=_found(target, reasoning.text)
            )
        if source is not None and source.strip() != domains.source:
            domains = replace(
                domains, source=encodable(source.strip()), source_text=_found(source, reasoning.text)
            )
        return with_step(reasoning, "domains", domains, DESIGNER)

    return Edit(tr("Edit the domains"), apply, "source" if target is None else "target")


def swap_domains() -> Edit:
    def apply(reasoning: Reasoning) -> Reasoning:
        old = reasoning.domains.value if reasoning.domains else Domains()
        swapped = Domains(old.source, old.target, old.source_text, old.target_text)
        return with_step(reasoning, "domains", swapped, DESIGNER)

    return Edit(tr("Swap the domains"), apply)


def set_meaning(meaning: str) -> Edit:
    return Edit(tr("Edit the meaning"), lambda r: with_step(r, "meaning", meaning, DESIGNER), "meaning")


def keep_attribute(name: str, kept: bool = True) -> Edit:
    """Keeps or removes a chip. Keeping one that is not there adds it."""
    name = _chip_name(name)

    def apply(reasoning: Reasoning) -> Reasoning:
        chip = _chip(reasoning, name)
        if chip is None:
            added = Attribute(name, kept, tr("Added by you."), edited=True)
            return _with_chips(reasoning, (*reasoning.chips, added))
        if chip.kept == kept:
            return reasoning
        reason = tr("Kept by you.") if kept else tr("Removed by you.")
        if chip.proposed and chip.proposed.kept == kept:
            reason = chip.proposed.reason
        return _replacing(reasoning, chip, replace(chip, kept=kept, reason=reason))

    return Edit((tr("Keep “{name}”") if kept else tr("Remove “{name}”")).format(name=name), apply)


def rename_attribute(name: str, new_name: str) -> Edit:
    new_name = _chip_name(new_name)

    def apply(reasoning: Reasoning) -> Reasoning:
        chip = _existing(reasoning, name)
        if _chip(reasoning, new_name) not in (None, chip):
            raise BadInput(tr("There is already an attribute “{name}”.").format(name=new_name))
        reason = tr("Your word for “{name}”.").format(name=chip.name)
        return _replacing(reasoning, chip, replace(chip, name=new_name, reason=reason))

    return Edit(tr("Rename “{name}”").format(name=name), apply)


def set_reason(name: str, reason: str) -> Edit:
    def apply(reasoning: Reasoning) -> Reasoning:
        chip = _existing(reasoning, name)
        return _replacing(reasoning, chip, replace(chip, reason=reason.strip()))

    return Edit(tr("Edit the reason for “{name}”").format(name=name), apply)


def reset_attribute(name: str) -> Edit:
    """Gives a chip back to the reasoner, or deletes one that the designer added."""

    def apply(reasoning: Reasoning) -> Reasoning:
        chip = _existing(reasoning, name)
        original = chip.proposed if chip.edited else chip
        chips = (original if each is chip else each for each in reasoning.chips)
        return _with_chips(reasoning, tuple({each.name: each for each in chips if each}.values()))

    return Edit(tr("Reset “{name}”").format(name=name), apply)


def set_test(test: Test, level: Level) -> Edit:
    judgement = Judgement(level, tr("Your call."))
    return Edit(tr("Change the strategy"), lambda r: with_step(r, test, judgement, DESIGNER))


def set_prompt(strategy: Strategy, text: str) -> Edit:
    def apply(reasoning: Reasoning) -> Reasoning:
        phrases = tuple(phrase for phrase in reasoning.prompt(strategy).phrases if phrase.text in text)
        return with_step(reasoning, strategy, Prompt(text, phrases), DESIGNER)

    return Edit(tr("Edit the prompt"), apply, strategy)


def another_take() -> Edit:
    return Edit(tr("Another take"), lambda r: replace(r, take=r.take + 1))


def set_pictogram(domain: str, pictogram: str) -> Edit:
    """An empty `pictogram` goes back to the lexicon's."""

    def apply(reasoning: Reasoning) -> Reasoning:
        chosen = {**reasoning.pictograms, domain: pictogram}
        return replace(reasoning, pictograms={name: each for name, each in chosen.items() if each})

    return Edit(tr("Change the pictogram"), apply)


def hand_back(*names: StepName) -> Edit:
    """Asks for steps to be written again, whoever wrote them. Each stays until its successor arrives."""

    def apply(reasoning: Reasoning) -> Reasoning:
        steps = {name: Step(step.value, "") for name in names if (step := step_of(reasoning, name))}
        return replace(reasoning, **steps)

    return Edit(tr("Rewrite"), apply)


def keep_own_steps() -> Edit:
    return Edit(tr("Keep my edits"), confirmed)


def _found(words: str, text: str) -> str | None:
    words = words.strip()
    start = text.lower().find(words.lower())
    return text[start : start + len(words)] if words and start >= 0 else None


def _chip_name(name: str) -> str:
    if not name.strip():
        raise BadInput(tr("An attribute needs a name."))
    return encodable(" ".join(name.split()))


def _chip(reasoning: Reasoning, name: str) -> Attribute | None:
    return next((chip for chip in reasoning.chips if chip.name.casefold() == name.casefold()), None)


def _existing(reasoning: Reasoning, name: str) -> Attribute:
    if chip := _chip(reasoning, name):
        return chip
    raise BadInput(tr("There is no attribute “{name}”.").format(name=name))


def _replacing(reasoning: Reasoning, old: Attribute, new: Attribute) -> Reasoning:
    proposed = old.proposed if old.edited else old
    as_proposed = replace(new, edited=False, proposed=None) == proposed
    new = proposed if proposed and as_proposed else replace(new, edited=True, proposed=proposed)
    return _with_chips(reasoning, tuple(new if chip is old else chip for chip in reasoning.chips))


def _with_chips(reasoning: Reasoning, chips: Chips) -> Reasoning:
    """The step keeps its author and its hash: each chip records the designer's hand by itself."""
    step = replace(reasoning.attributes, value=chips) if reasoning.attributes else Step(chips, "")
    return replace(reasoning, attributes=step)
