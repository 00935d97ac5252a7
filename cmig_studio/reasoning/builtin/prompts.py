"""Composes a prompt: an opening scene, a visible cue for each attribute, then light and colour."""

import re

from cmig_studio.core.reasoning import Phrase, Prompt, Reasoning
from cmig_studio.core.strategy import PROMPT_WORDS, STRATEGIES, Strategy
from cmig_studio.lexicon.english import capitalised, listed, says
from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.reasoning.builtin.cues import CONTRARY, Cues, agrees
from cmig_studio.reasoning.builtin.imagery import (
    Censor,
    lead_of,
    rotated,
    scenes_of,
    source_slots,
    subject_of,
)
from cmig_studio.reasoning.builtin.pair import Pair
from cmig_studio.reasoning.builtin.repertoire import Device, devices, staging
from cmig_studio.reasoning.checks import unwanted_words

CLOSINGS = (
    "{view}; {ground} and {main}, with {accent} accents",
    "{view}, with a palette of {ground}, {main} and {accent}",
    "{view}, coloured {ground} and {main} with a touch of {accent}",
)
SLOT = re.compile(r"{(\w+)}")
LIT = re.compile(r"light|\blit\b|glow|\bsun|lamp", re.IGNORECASE)
SUNNY = ("growth", "glow", "light", "sparkle")
PLAIN_PALETTE = ("ash grey", "charcoal", "amber", "taupe", "cream", "navy")
# Devices within this much fit of the best are equally good, so metaphors differ in which they get.
AS_GOOD = 1
# Omission has the target's best scene, since it has nothing else.
FIRST_SCENE: dict[Strategy, int] = {"omission": 0, "weakening": 1, "dominant": -1}
# More cues than this pull one subject in too many directions.
MOST_CUES: dict[Strategy, int] = {"dominant": 2, "weakening": 2, "omission": 3}
UNUSED_LOANS: dict[Strategy, dict[str, str]] = {
    "dominant": {"parts": "The eye is drawn to {}.", "material": "The texture of {} runs through it all."},
    "weakening": {"traces": "Fainter still are {}."},
    "omission": {},
}


def _sentence(clause: str) -> str:
    return f"{capitalised(clause)}."


def _length(*sentences: str) -> int:
    return len(" ".join(sentences).split())


def _censor(pair: Pair, given: Reasoning, strategy: Strategy) -> Censor:
    banned = unwanted_words(given, strategy)
    if strategy == "omission" and (concept := pair.source.concept):
        needed = (given.target, *given.kept)
        banned += [
            word for word in (concept.name, *concept.synonyms) if not any(says(n, word) for n in needed)
        ]
    return Censor(banned)


class Composer:
    def __init__(self, pair: Pair, given: Reasoning, strategy: Strategy) -> None:
        self.pair, self.given, self.strategy = pair, given, strategy
        self.censor = _censor(pair, given, strategy)
        self.turn = given.take + STRATEGIES.index(strategy) + pair.pick(12)
        # The usual costume may not suit what the sentence has the subject doing.
        self.subject = pair.target.mention if pair.doing else subject_of(pair.target, self.censor)
        self.cues = Cues(pair.target, self.subject, self.censor, self.turn)
        self.known = {name: found for name in given.kept if (found := lexicon().nearest_property(name))}
        self.typed = {chip.name for chip in given.chips if chip.edited}
        self.lent = source_slots(pair, self.censor, given.take)
        self.device = self._choose_device()
        self.opening = self._write_opening()

    def _suits(self, device: Device) -> bool:
        lead = next(iter(self.known.values()), None)
        return (
            device.strategy == self.strategy
            and (not device.idiom or self.pair.idiom is not None)
            and (not device.measure or (self.pair.figure is not None and self.pair.figure.is_measure))
            and device.abstract in (None, self.pair.target.is_abstract)
            and (not device.targets or self.pair.target.form in device.targets)
            and (not device.sources or self.pair.source.pictured_kind in device.sources)
            and (not device.attributes or any(name in device.attributes for name in self.given.kept[:2]))
            and device.tone in (None, lead and lead.tone)
            and (not device.aspects or (lead is not None and lead.aspect in device.aspects))
            and {*SLOT.findall(device.text)} <= {"lead", "scene", *self.lent}
            and (device.fit == 0 or self.censor.allows(SLOT.sub("", device.text)))
        )

    def _choose_device(self) -> Device:
        suited = sorted(filter(self._suits, devices().values()), key=lambda device: -device.fit)
        best = [device for device in suited if device.fit >= suited[0].fit - AS_GOOD]
        rest = [device for device in suited[len(best) :] if device.fit]
        choices = [*rotated(best, self.pair.pick(len(best), self.strategy)), *rest]
        return choices[self.given.take % len(choices)]

    def _write_opening(self) -> str:
        scenes = scenes_of(self.pair, self.censor)
        # A road that is "winding" can't be "running dead straight".
        contrary = Censor([known.opposite for known in self.known.values()])
        agreeing = list(filter(contrary.allows, scenes))
        scene = rotated(
            agreeing if len(agreeing) > 1 else scenes, FIRST_SCENE[self.strategy] + self.given.take
        )[0]
        opening = self.device.text.format(lead=lead_of(self.pair, self.subject), scene=scene, **self.lent)
        patient = (
            self.censor.cleaned(subject_of(self.pair.patient, self.censor)) if self.pair.patient else None
        )
        return capitalised(
            f"{opening} Taking the brunt, in the foreground: {patient}." if patient else opening
        )

    def phrases(self) -> list[Phrase]:
        """A sign of each attribute, in the order in which they deserve the room."""
        first, *others = list(self.known) or [""]
        ordered = sorted([first, *rotated(others, self.turn)], key=lambda name: name not in self.typed)
        phrases: list[Phrase] = []
        said: list[str] = []
        shown: set[str] = set()
        for name in filter(None, ordered):
            known = self.known[name]
            # Two attributes of one treatment have cues too alike to stand together, and contrary ones clash.
            if known.treatment in shown and name not in self.typed and known.aspect != "colour":
                continue
            if len(phrases) >= MOST_CUES[self.strategy] and name not in self.typed:
                break
            signs = self.cues.signs(known, self.strategy, len(phrases))
            if sign := next((one for one in signs if agrees(one, self.opening, said)), None):
                said.append(sign)
                phrases.append(Phrase(name, capitalised(sign)))
                shown.update((known.treatment, CONTRARY.get(known.treatment, "")))
        return phrases

    def naming(self, names: list[str]) -> list[str]:
        """A sentence for attributes that have no cue, or no room for one."""
        frames = ["The whole scene feels", "The overall impression is", "It all reads as"]
        if not self.pair.target.is_abstract:
            frames[2] = f"Every detail makes {self.cues.it} look"
        return [
            f"{frame} {listed(names)}."
            for frame in self.censor.usable(rotated(frames, self.turn))[:1]
            if names
        ]

    def closing(self, written: str) -> str:
        target, source = self.pair.target.concept, self.pair.source.concept
        own = target.palette if target else PLAIN_PALETTE
        lent = source.palette if source else own
        palette = {"dominant": lent, "weakening": (*own[:2], *lent[1:]), "omission": own}[self.strategy]
        colours = [one for one in dict.fromkeys([*palette, *own, *PLAIN_PALETTE]) if self.censor.allows(one)]
        views = ["a wide view"] * self.device.wide + rotated(
            staging().views[self.pair.target.form], self.turn
        )
        view = next(filter(self.censor.allows, views), "")
        if not view or len(colours) < 3:
            return ""
        # The light of a neutral "spreading" would flatter a subject that the other attributes damn.
        is_grim = any(known.tone == "bad" for known in self.known.values())
        treatments = [known.treatment for known in self.known.values()]
        lights = [staging().treatments[one].light for one in treatments if not (is_grim and one in SUNNY)]
        if (lights := self.censor.usable(lights)) and not LIT.search(written):
            view += f" in {lights[0]}"
        slots = {"view": view, "ground": colours[0], "main": colours[1], "accent": colours[2]}
        closings = self.censor.usable(closing.format(**slots) for closing in rotated(CLOSINGS, self.turn))
        return _sentence(closings[0]) if closings else ""

    def extras(self, written: str) -> list[str]:
        """More to see, for a prompt that has room: the most particular first."""
        lines = [
            frame.format(self.lent[name])
            for name, frame in UNUSED_LOANS[self.strategy].items()
            if name in self.lent and not any(piece in written for piece in self.lent[name].split(" and "))
        ]
        # Those that lead agree with the picture so far; a minor attribute's cue may not.
        leading = list(self.known.values())[:3]
        signs = [sign for known in leading for sign in self.cues.signs(known, "weakening", 1)[:1]]
        staged = [sign for known in leading[:1] for sign in self.cues.staged(known)[:1]]
        layouts = [
            layout.format(it=self.cues.it) for layout in rotated(staging().layouts[self.strategy], self.turn)
        ]
        return self.censor.usable([*lines, *map(_sentence, [*signs, *staged]), *layouts])


def compose(pair: Pair, given: Reasoning, strategy: Strategy) -> Prompt:
    composer = Composer(pair, given, strategy)
    opening, phrases, has_closing = composer.opening, composer.phrases(), True
    while True:
        # The designer looks for their own word in the prompt, even when a cue shows it.
        cued = {phrase.attribute for phrase in phrases} - composer.typed
        named = [name for name in given.kept if name not in cued]
        seen = [opening, *(f"{phrase.text}." for phrase in phrases)]
        ending = [*composer.naming(named), composer.closing(" ".join(seen)) if has_closing else ""]
        if _length(*seen, *ending) <= PROMPT_WORDS[-1] or not (phrases or has_closing):
            break
        if len(phrases) > 1 or not has_closing:
            phrases.pop()
        else:
            has_closing = False
    for extra in composer.extras(" ".join(seen)):
        if not agrees(extra, opening, seen[1:]):
            continue
        if _length(*seen, *ending) < PROMPT_WORDS[0] and _length(*seen, extra, *ending) <= PROMPT_WORDS[-1]:
            seen.append(extra)
    return Prompt(" ".join([*seen, *ending]).strip(), (*phrases, *(Phrase(name, name) for name in named)))
