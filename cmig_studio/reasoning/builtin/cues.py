"""Chooses the clause that makes each attribute visible on the subject, and belongs in its scene."""

import re
from collections.abc import Sequence
from functools import lru_cache

from cmig_studio.lexicon.english import stems
from cmig_studio.lexicon.entries import Property
from cmig_studio.reasoning.builtin.imagery import Censor, rotated, short_name
from cmig_studio.reasoning.builtin.pair import Domain
from cmig_studio.reasoning.builtin.parsing.tagger import CLOSED
from cmig_studio.reasoning.builtin.repertoire import families, staging


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(words.split())})(?:e?s)?\b", re.IGNORECASE)


HANDS = _any_of("hand finger arm fist palm knuckle elbow")
EYES = _any_of("eye eyelid eyebrow gaze stare glance pupil")
BODY = _any_of(
    "face shoulder neck knee cheek collar clothes hair eye pupil breath chin glance "
    "jaw brow gaze sinew throat mouth sweat"
)
HUMAN_ONLY = _any_of(
    r"hand finger arm fist palm sleeve cloth\w* smile lip knuckle hem button chin heel cheek"
)
POSE = _any_of(r"lies sits kneels step stride feet legs limbs crouch\w* leaps whirls stance heel knee body")
DRESS = _any_of("clothes hem shoulder button posture frame elbow")
COMPANY = _any_of(
    "others bystander passers?-by onlooker people everyone someone listener rival figures queue"
)
INDOORS = _any_of(
    r"\w*room office desk table bed kitchen hall corridor sofa shelf counter ward shop supermarket flat "
    "studio keyboard mantelpiece windowsill lamp ceiling library covers duvet chair armchair stage lab cafe "
    "train bus carriage cubicle classroom hospital mirror rug carpet restaurant meeting "
    "lobby hallway lift canteen bar gallery workshop"
)
WATER = _any_of("ocean sea water river lake wave flood tide underwater swamp whirlpool cove pool swim")
OUTDOORS = _any_of(
    r"sky cloud bird street horizon mile weather weed sun wind ways storey awning barrier furrow stump"
)
# A cue that matches the first would contradict a scene that matches the second.
CLASHES = (
    (
        re.compile(r"daylight|sunli|\bnoon|of (the )?day|morning|early light"),
        _any_of(r"\w*night moonlit dusk"),
    ),
    (OUTDOORS, INDOORS),
    (COMPANY, WATER),
    (
        _any_of("ground floor footprint passer-by"),
        _any_of("clouds mid-air headlong plummet adrift underwater"),
    ),
    (_any_of("stream streak slipstream headwind stride"), _any_of("sit stand lean watch wait bend lie rest")),
    (_any_of("floor room wall ceiling dust cobweb footprint paper crack"), WATER),
    (HANDS, _any_of(r"hand arm holding clutching carrying gripping biting clasping cradling hugging")),
    (EYES, _any_of(r"asleep sleeper sleeping face.down head.in.hands closed hooded masked")),
    (COMPANY, _any_of(r"alone lone empty deserted bed covers duvet midnight solitary")),
    (_any_of("alone empty only.company bare"), _any_of("crowd crowded queue packed busy party")),
    (POSE, _any_of(r"sit sitting lie lying slumped curled kneel kneeling seated perched")),
)
# A cue about a face or about light belongs in any scene; one that brings props may not.
PORTABLE = re.compile(rf"{BODY.pattern}|{EYES.pattern}|light|shadow|\bair\b|colour|glow|jaw|brow|mouth|smile")
ONE_BODY = re.compile(r"\bthe (?:whole )?(body|face|head|chest|torso|mouth|jaw|back|chin|brow|neck|throat)\b")
THE_FORM = re.compile(r"\bthe ((?:[\w-]+ )?)form\b")
# What a face or a posture can act out.
ACTED = ("character", "feeling", "motion")
CLASH, ECHO, REPEAT, PROPS, STAGED = 7, 3, 2, 2, 4
# A cue this much at odds with its scene is left out, unless it is all that an attribute has.
JARRING = 5


@lru_cache(maxsize=2048)
def telling(text: str) -> frozenset[str]:
    return frozenset(stems(" ".join(word for word in re.findall(r"\w+", text.lower()) if word not in CLOSED)))


class Cues:
    """`echoes` are stems to avoid: they recall a source that is left out, or a mood that is not meant."""

    def __init__(
        self,
        target: Domain,
        subject: str,
        opening: str,
        censor: Censor,
        echoes: frozenset[str],
        suffers: bool = False,
    ) -> None:
        self._suffers = suffers
        self._target, self._censor, self._echoes, self._opening = target, censor, echoes, opening
        self.it, self._is_one = short_name(target, subject)
        self._floor = "surface" if WATER.search(opening) else "floor" if INDOORS.search(opening) else "ground"
        self._clashing = [cue for cue, scene in CLASHES if scene.search(opening)]

    def _written(self, known: Property) -> Sequence[str]:
        target, family = self._target, families().get(known.name)
        own = known.cue(target.form)
        # The person stands for living with it: a debt is crushing, and the debtor is not.
        is_felt = target.is_abstract and not (target.kind == "institution" and known.aspect in ACTED)
        if target.form in ("person", "people") and (is_felt or self._suffers):
            return family.felt if family else [own] if known.aspect == "feeling" else [known.place]
        # A real thing's shape is meant plainly: a thin laptop is not a flimsy one.
        if family is None or (known.aspect == "shape" and target.realm == "object"):
            return [own]
        if target.form == "place":
            return [*family.place, own, *(cue for cue in family.felt if not BODY.search(cue))]
        return [*(family.object if target.form in ("object", "abstraction") else family.person), own]

    def _fitted(self, cue: str) -> str:
        form = self._target.form
        is_unfit = (form == "animal" and HUMAN_ONLY.search(cue)) or (
            self._target.kind == "body" and form == "person" and (POSE.search(cue) or DRESS.search(cue))
        )
        if is_unfit or (form == "place" and "{floor}" in cue):
            return ""
        if form == "people":
            cue = ONE_BODY.sub(r"each \1", cue)
        elif THE_FORM.search(cue) and not self._is_one:
            return ""
        elif form == "object":
            cue = THE_FORM.sub(lambda found: "{it}" if not found[1] else found[0], cue)
        return cue.format(it=self.it, floor=self._floor)

    def with_pronouns(self, clauses: list[str]) -> list[str]:
        """The clauses, with a thing or a group named once and not in every line."""
        if self._target.form == "person":
            return clauses
        pronoun = "it" if self._is_one and self._target.form != "people" else "them"
        again = re.compile(
            rf"(?<=\w )(?<!only )(?<!where ){re.escape(self.it)}\b(?! \w+s\b|'| is| has| used)"
        )
        shortened = [
            again.sub(pronoun, one) if self.it in before and not re.search(r"\b(its?|their)\b", one) else one
            for before, one in zip(["", *clauses], clauses, strict=False)
        ]
        owner = "its" if pronoun == "it" else "their"
        return [re.sub(rf"\bthe (\w+(?: \w+)?) of {pronoun}\b", rf"{owner} \1", one) for one in shortened]

    def clashes(self, clause: str) -> int:
        """In how many ways the clause contradicts the scene."""
        return sum(bool(pattern.search(clause)) for pattern in self._clashing)

    def discord(self, cue: str, said: Sequence[str]) -> int:
        """How badly a clause sits with the scene and with the clauses before it."""
        words, earlier = telling(cue) - telling(self.it), " ".join(said)
        repeats = len(words & telling(earlier)) + sum(
            bool(part.search(cue) and part.search(earlier)) for part in (EYES, HANDS, COMPANY)
        )
        return (
            CLASH * self.clashes(cue)
            + ECHO * len(words & self._echoes)
            + REPEAT * repeats
            + max(0, len(words & telling(self._opening)) - 1)
            + (not PORTABLE.search(cue) and self.it not in cue) * PROPS
            + (self.it in cue) * earlier.count(self.it)
        )

    def best(self, known: Property, said: Sequence[str], turn: int) -> tuple[int, str] | None:
        """The clause that suits best, after its discord. Equals take turns, so that prompts differ."""
        shows = rotated(staging().treatments[known.treatment].shows, turn)
        written = enumerate(rotated(self._written(known), turn))
        offered = [*((min(place, 1), cue) for place, cue in written), *((STAGED, cue) for cue in shows)]
        fitted = [(cost, text) for cost, cue in offered if (text := self._fitted(cue)) and text not in said]
        ranked = sorted(
            ((cost + self.discord(cue, said), cue) for cost, cue in fitted), key=lambda one: one[0]
        )
        return next((one for one in ranked if self._censor.allows(one[1])), None)
