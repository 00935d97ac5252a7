"""Chooses the clause that makes each attribute visible on the subject."""

import re

from cmig_studio.core.strategy import Strategy
from cmig_studio.lexicon.english import stems
from cmig_studio.lexicon.entries import Form, Property
from cmig_studio.reasoning.builtin.candidates import closeness, foremost
from cmig_studio.reasoning.builtin.imagery import Censor, rotated, short_name
from cmig_studio.reasoning.builtin.pair import Domain
from cmig_studio.reasoning.builtin.parsing.tagger import CLOSED
from cmig_studio.reasoning.builtin.repertoire import staging

HUMAN_ONLY = re.compile(r"\b(hands?|fingers?|arms?|fists?|palms?|sleeves?|cloth\w*|smile|lips|knuckles)\b")
POSE = re.compile(r"\b(lies|sits|kneels|steps?|strides?|feet|legs|limbs|crouch\w*|leaps|whirls)\b")
DAY = re.compile(r"daylight|sunli|\bnoon")
NIGHT = re.compile(r"night\b|moonlit|\bdark|\bdim\b")
ONE_BODY = re.compile(r"\bthe (body|face|head|chest|torso|mouth|jaw|back)\b")
THE_FORM = re.compile(r"\bthe ((?:[\w-]+ )?)form\b")
# What a face or a posture can act out.
ACTED = ("character", "feeling", "motion")
_OPPOSED = (
    ("huge", "tiny"),
    ("speed", "slow"),
    ("glow", "dark"),
    ("rise", "fall"),
    ("order", "chaos"),
    ("heat", "cold"),
)
CONTRARY = {one: other for pair in _OPPOSED for one, other in (pair, pair[::-1])}


def _telling(text: str) -> set[str]:
    return {*stems(" ".join(word for word in text.lower().split() if word not in CLOSED))}


def agrees(clause: str, opening: str, earlier: list[str]) -> bool:
    """Whether a clause neither brings daylight into a night scene nor repeats an earlier one."""
    repeats = any(len(_telling(clause) & _telling(other)) >= 2 for other in earlier)
    return not repeats and not (DAY.search(clause.lower()) and NIGHT.search(opening))


class Cues:
    def __init__(self, target: Domain, subject: str, censor: Censor, turn: int) -> None:
        self._target, self._censor, self._turn = target, censor, turn
        self.it, self._is_one = short_name(target, subject)

    def _cue(self, known: Property, form: Form) -> str:
        cue = known.cue(form)
        if form == "people":
            return ONE_BODY.sub(r"each \1", cue)
        if form == "object" and self._is_one:
            return THE_FORM.sub(lambda found: self.it.replace(" ", f" {found[1]}", 1), cue)
        return "" if form == "animal" and HUMAN_ONLY.search(cue) else cue

    def staged(self, known: Property) -> list[str]:
        """Ways to carry the property in the composition of the whole frame."""
        shows = rotated(staging().treatments[known.treatment].shows, self._turn)
        return self._censor.usable(show.format(it=self.it) for show in shows)

    def signs(self, known: Property, strategy: Strategy, place: int) -> list[str]:
        """Every clause that could show the property, the best first."""
        target = self._target
        forms: list[Form] = [target.form]
        is_own = known.aspect in ACTED and closeness(known.name, foremost(target, 5)) == 1
        is_suffered = not is_own or known.treatment in ("pressure", "menace", "huge", "trap")
        if target.form in ("person", "people") and target.is_abstract and is_suffered:
            # The person stands for living with it: a debt is crushing, and the debtor is not.
            forms = ["place"]
        elif strategy == "omission" and place == 1 and known.aspect in ("feeling", "light", "state", "time"):
            # With the source gone, the setting takes on some of its work.
            forms.insert(0, "place")
        cues = [cue for form in forms if (cue := self._cue(known, form))]
        # The scene and the first cue have already posed the subject, and a face has no limbs to pose.
        if place or target.kind == "body":
            cues = [cue for cue in cues if not POSE.search(cue)]
        return [*self._censor.usable(cues), *self.staged(known)]
