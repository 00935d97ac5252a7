"""Composes a prompt: an opening scene, a visible cue for each attribute, then light and colour."""

import re
from string import Formatter

from cmig_studio.core.reasoning import Phrase, Prompt, Reasoning
from cmig_studio.core.strategy import PROMPT_WORDS, STRATEGIES, Strategy
from cmig_studio.lexicon.english import capitalised, head_of, listed, says
from cmig_studio.lexicon.entries import Property
from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.reasoning.builtin.imagery import (
    Censor,
    lead_of,
    rotated,
    scenes_of,
    short_name,
    source_slots,
    subject_of,
    with_articles,
)
from cmig_studio.reasoning.builtin.pair import Pair
from cmig_studio.reasoning.builtin.repertoire import Device, devices, staging
from cmig_studio.reasoning.checks import unwanted_words

HUMAN_ONLY = re.compile(r"\b(hands?|fingers?|arms?|fists?|palms?|sleeves?|cloth\w*|smile|lips|knuckles)\b")
CLOSINGS = (
    "{view} in {light}; {ground} and {main}, with {accent} accents",
    "{view}, {light}, a palette of {ground}, {main} and {accent}",
    "{view} under {light}, in {ground} and {main} with a touch of {accent}",
)
PLAIN_LIGHT = "clear, directional light"
# Devices within this much fit of the best are equally good, so metaphors differ in which they get.
AS_GOOD = 1


class Composer:
    def __init__(self, pair: Pair, given: Reasoning, strategy: Strategy) -> None:
        self.pair, self.given, self.strategy = pair, given, strategy
        banned = unwanted_words(given, strategy)
        if strategy == "omission" and (concept := pair.source.concept):
            related = [concept.name, *concept.synonyms]
            banned += [
                word for word in related if not any(says(name, word) for name in (given.target, *given.kept))
            ]
        self.censor = Censor(banned)
        self.subject = self.censor.cleaned(subject_of(pair.target)) or self._plain_subject()
        self.it, self.is_one = short_name(pair.target, self.subject)
        self.known = {name: lexicon().nearest_property(name) for name in given.kept}
        self.turn = given.take + STRATEGIES.index(strategy)

    def _plain_subject(self) -> str:
        target = self.pair.target
        stand_ins = {
            "person": "a lone figure",
            "people": "a small group of people",
            "place": "an open landscape",
        }
        return (
            stand_ins.get(target.form, "a single sculptural form") if target.is_abstract else target.mention
        )

    def _suits(self, device: Device) -> bool:
        treatments = {known.treatment for known in list(self.known.values())[:2] if known}
        return (
            device.strategy == self.strategy
            and (not device.targets or self.pair.target.form in device.targets)
            and (not device.sources or self.pair.source.kind in device.sources)
            and (not device.treatments or bool(treatments.intersection(device.treatments)))
        )

    def opening(self) -> str:
        pair, take = self.pair, self.given.take
        slots = source_slots(pair.source, self.censor, take)
        slots["lead"] = lead_of(pair, self.subject)
        scenes = scenes_of(pair.target, self.censor)
        slots["scene"] = scenes[(self.turn if take else self.turn % 2) % len(scenes)]
        written = [
            (device.fit, device.text.format_map(slots))
            for device in sorted(filter(self._suits, devices().values()), key=lambda device: -device.fit)
            if all(name in slots for _, name, _, _ in Formatter().parse(device.text) if name)
            and (device.fit == 0 or self.censor.allows(re.sub(r"{\w+}", "", device.text)))
        ]
        best = [text for fit, text in written if fit >= written[0][0] - AS_GOOD]
        rest = [text for fit, text in written[len(best) :] if fit]
        choices = [*rotated(best, pair.pick(len(best), self.strategy)), *rest]
        return capitalised(choices[take % len(choices)])

    def _own_cue(self, known: Property) -> str | None:
        form = self.pair.target.form
        cue = known.cue(form)
        if form == "animal" and HUMAN_ONLY.search(cue):
            return None
        if form == "object" and self.is_one:
            cue = re.sub(
                r"\bthe ((?:[\w-]+ )?)form\b", lambda found: self.it.replace(" ", f" {found[1]}", 1), cue
            )
        return self.censor.cleaned(cue)

    def _staged(self, name: str, known: Property) -> list[str]:
        shows = rotated(staging().treatments[known.treatment].shows, self.turn + self.pair.pick(2, name))
        return self.censor.usable(with_articles(show.format(name=name, it=self.it)) for show in shows)

    def cues(self) -> list[Phrase]:
        """A visible sign of each attribute that has one. The strategies take turns with the kinds of sign."""
        typed = {chip.name for chip in self.given.chips if chip.edited}
        cues: list[Phrase] = []
        staged_already: set[str] = set()
        for place, (name, known) in enumerate(self.known.items()):
            if known is None:
                continue
            own = self._own_cue(known)
            staged = [] if known.treatment in staged_already else self._staged(name, known)
            prefers_own = place == 0 or self.strategy == "omission" or (place + self.turn) % 2 == 1
            if own and (
                prefers_own or not staged or known.aspect in ("colour", "matter", "shape", "surface")
            ):
                cues.append(
                    Phrase(
                        name, f"{own}, distinctly {name}" if name in typed and not says(own, name) else own
                    )
                )
            elif staged:
                staged_already.add(known.treatment)
                cues.append(Phrase(name, staged[0]))
        return cues

    def naming(self, names: list[str]) -> list[str]:
        """A sentence for attributes that have no cue, or no room for one."""
        if not names:
            return []
        frames = [f"Every detail makes {self.it} look", "The whole scene feels", "The overall impression is"]
        frame = next(iter(self.censor.usable(rotated(frames, self.turn + self.pair.pick(3)))), "All is")
        return [f"{frame} {listed(names)}."]

    def closing(self) -> str:
        target, source = self.pair.target.concept, self.pair.source.concept
        own = target.palette if target else ("ash grey", "charcoal", "amber")
        lent = source.palette if source else own
        palette = {"dominant": lent, "weakening": (*own[:2], lent[1], lent[2]), "omission": own}[
            self.strategy
        ]
        spare = ("taupe", "charcoal", "cream", "ochre", "navy")
        colours = [colour for colour in dict.fromkeys([*palette, *own, *spare]) if self.censor.allows(colour)]
        lights = [staging().treatments[known.treatment].light for known in self.known.values() if known]
        lights = self.censor.usable([*rotated(lights[:2], self.turn // 2), PLAIN_LIGHT])
        views = self.censor.usable(
            rotated(staging().views[self.pair.target.form], self.turn + self.pair.pick(4))
        )
        if not (lights and views and len(colours) > 2):
            return ""
        slots = dict(zip(("ground", "main", "accent"), colours, strict=False), view=views[0], light=lights[0])
        closings = rotated(CLOSINGS, self.turn + self.pair.pick(len(CLOSINGS), "closing"))
        return "".join(
            f"{capitalised(text)}." for text in self.censor.usable(c.format(**slots) for c in closings)[:1]
        )

    def extras(self, written: str) -> list[str]:
        """More to see, for a prompt with room: the most particular first."""
        slots = source_slots(self.pair.source, self.censor, self.given.take)
        lent = {
            "dominant": {
                "parts": "Look closer for {}.",
                "material": "Textures of {} run through everything.",
            },
            "weakening": {"traces": "Fainter still are {}."},
            "omission": {},
        }[self.strategy]
        lines = [
            frame.format(slots[name])
            for name, frame in lent.items()
            if name in slots and not any(piece in written for piece in slots[name].split(" and "))
        ]
        for name, known in self.known.items():
            signs = [self._own_cue(known), *self._staged(name, known)[:1]] if known else []
            lines += [f"{capitalised(sign)}." for sign in signs if sign and sign[1:] not in written]
        layouts = rotated(staging().layouts[self.strategy], self.given.take)
        return [*dict.fromkeys(lines), *self.censor.usable(layout.format(it=self.it) for layout in layouts)]


def _length(*sentences: str) -> int:
    return len(" ".join(sentences).split())


def compose(pair: Pair, given: Reasoning, strategy: Strategy) -> Prompt:
    composer = Composer(pair, given, strategy)
    opening, closing, cues = composer.opening(), composer.closing(), composer.cues()
    while True:
        named = [name for name in given.kept if name not in {cue.attribute for cue in cues}]
        body = [opening, *(f"{capitalised(cue.text)}." for cue in cues), *composer.naming(named)]
        if _length(*body, closing) <= PROMPT_WORDS[-1]:
            break
        if len(cues) > 1 or (cues and not closing):
            cues.pop()
        elif closing:
            closing = ""
        else:
            break
    for extra in composer.extras(" ".join(body)):
        if _length(*body, closing) < PROMPT_WORDS[0] and _length(*body, extra, closing) in range(
            PROMPT_WORDS.stop
        ):
            body.append(extra)
    phrases = [Phrase(cue.attribute, capitalised(cue.text)) for cue in cues]
    return Prompt(" ".join([*body, closing]).strip(), (*phrases, *(Phrase(name, name) for name in named)))
