"""Composes a prompt: an opening scene, a visible cue for each attribute, then view, light and colour."""

import re
from collections.abc import Iterator
from itertools import product

from cmig_studio.core.reasoning import Phrase, Prompt, Reasoning
from cmig_studio.core.strategy import PROMPT_WORDS, STRATEGIES, Strategy
from cmig_studio.lexicon.english import capitalised, head_of, listed, says
from cmig_studio.lexicon.entries import Property
from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.reasoning.builtin.casting import as_agent, as_surroundings
from cmig_studio.reasoning.builtin.cues import JARRING, Cues, telling
from cmig_studio.reasoning.builtin.imagery import (
    Censor,
    in_owners_image,
    rotated,
    subject_of,
    with_articles,
)
from cmig_studio.reasoning.builtin.openings import opening, unlike_words
from cmig_studio.reasoning.builtin.pair import Pair
from cmig_studio.reasoning.builtin.repertoire import families, staging
from cmig_studio.reasoning.checks import unwanted_words

LIT = re.compile(r"light|\blit\b|glow|\bsun|lamp|beam|\bray|dark|night|dusk|dawn", re.IGNORECASE)
SUNNY = ("growth", "glow", "light", "sparkle", "joy", "rise")
ACTORS = ("person", "animal")
PLAIN_PALETTE = ("ash grey", "charcoal", "amber", "taupe", "cream", "navy")
# Any picture has these, so they recall no source.
EVERYWHERE = telling("light shadow air edge small long face eye line wide open")
CHEER = telling("warm gold golden honey rosy fresh pearly laughter")
# Where the source fills the frame, a second looming thing would compete with it.
RIVALS = telling("mass slab hunched recede emptiness enormous loop")
# More cues than this pull one subject in too many directions.
MOST_CUES, MAIN_POINTS = 4, 2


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


def _is_trait(known: Property | None) -> bool:
    """Someone can be called "brave" or "fierce", but not "gripping" or "burdensome"."""
    return known is not None and known.aspect == "character"


def _family(name: str) -> str:
    return family.point if (family := families().get(name)) else name


def _joined(clauses: list[str], turn: int) -> list[str]:
    """Each clause as it stands in the prose, with what follows it. Two that are plain share a sentence."""
    pieces = [f"{capitalised(clause)}." for clause in clauses]
    for at in rotated(range(len(clauses) - 1), turn)[:1]:
        is_plain = not re.search(r",| and ", clauses[at] + clauses[at + 1])
        pieces[at : at + 2] = [
            f"{capitalised(clauses[at])}{', and' if is_plain else ';'}",
            f"{clauses[at + 1]}.",
        ]
    return pieces


class Composer:
    def __init__(self, pair: Pair, given: Reasoning, strategy: Strategy) -> None:
        self.pair = pair = (
            as_agent(pair) if strategy == "dominant" and pair.patient else as_surroundings(pair)
        )
        self.given, self.strategy = given, strategy
        self.censor = _censor(pair, given, strategy)
        self.turn = given.take + STRATEGIES.index(strategy) + pair.pick(60)
        self.known = {name: found for name in given.kept if (found := lexicon().nearest_property(name))}
        self.typed = {chip.name for chip in given.chips if chip.edited}
        # The usual costume may not suit what the sentence has the subject doing.
        subject = (
            pair.target.mention
            if pair.doing
            else subject_of(pair.target, self.censor, head_of(pair.source.name))
        )
        subject = in_owners_image(subject, pair)
        self.epithets = self._epithets(subject)
        described = with_articles(re.sub(r"^an? ", f"a {', '.join(self.epithets)} ", subject))
        self.opening = opening(
            pair,
            given,
            strategy,
            described if self.epithets else subject,
            list(self.known.values()),
            self.censor,
        )
        source = pair.source.concept if strategy == "omission" else None
        look = " ".join([source.material, source.world, *source.parts, *source.palette[1:]]) if source else ""
        self.echoes = telling(look) - EVERYWHERE
        tones = [one.tone for one in self.known.values()]
        self.is_grim = "bad" in tones
        unwanted = self.echoes | (CHEER if self.is_grim and tones[0] != "good" else frozenset())
        unwanted |= telling(" ".join(unlike_words(list(self.known.values()))))
        unwanted |= RIVALS if strategy == "dominant" else frozenset()
        # When rent squeezes a student, it is the student who shows the strain.
        victim = pair.patient if strategy == "dominant" else None
        if victim and victim.form in ("person", "people"):
            self.cues = Cues(
                victim, subject_of(victim, self.censor), self.opening.text, self.censor, unwanted, True
            )
        else:
            self.cues = Cues(pair.target, subject, self.opening.text, self.censor, unwanted, pair.is_suffered)

    def _epithets(self, subject: str) -> list[str]:
        """Minor attributes that simply describe a real subject: a cue for each would pull the scene apart."""
        if (
            self.strategy == "dominant"
            or self.pair.target.realm not in ACTORS
            or not re.match("an? ", subject)
        ):
            return []
        points = list(dict.fromkeys(_family(known.name) for known in self.known.values()))
        minor = [name for name, known in self.known.items() if _family(known.name) in points[MAIN_POINTS:]]
        return [name for name in minor if name not in self.typed and _is_trait(lexicon().property(name))][:2]

    def is_embodied(self, name: str) -> bool:
        """Whether the source, shown in full, already makes the attribute visible."""
        pair = self.pair
        own = (
            pair.idiom.attributes
            if pair.idiom
            else pair.source.concept.typical
            if pair.source.concept
            else ()
        )
        is_there = name in own or says(self.opening.borrowed, name)
        return self.strategy == "dominant" and is_there and name not in self.typed

    def signs(self) -> Iterator[tuple[str, str]]:
        """Attributes with a cue each, the most needed first: one for each distinct point, then more."""
        cued = (name for name in self.known if name not in self.epithets)
        names = sorted(cued, key=lambda name: (name not in self.typed, self.is_embodied(name)))
        firsts = list({_family(self.known[name].name): name for name in reversed(names)}.values())
        said = [self.opening.late]
        ordered = sorted(names, key=lambda name: name not in firsts)
        for place, name in enumerate([*ordered, *ordered[:2], *ordered[:1]]):
            # The device has set the scale, and a cue for size would contradict it.
            if self.is_embodied(name) and self.known[name].treatment in ("huge", "tiny"):
                continue
            found = self.cues.best(self.known[name], said, self.turn)
            is_needed = place < len(firsts) and not self.is_embodied(name)
            if found and (is_needed or found[0] < JARRING):
                said.append(found[1])
                yield name, found[1]

    def shown_by(self, name: str, cued: list[str]) -> str | None:
        """The cued attribute whose cue serves for this one too, if there is one."""
        if name in cued or name not in self.known:
            return name if name in cued else None
        point = _family(self.known[name].name)
        return next((other for other in cued if _family(self.known[other].name) == point), None)

    def named(self, cued: list[str]) -> list[str]:
        """What has to be said outright. The designer looks for their own word, even when a cue shows it."""
        return [
            name
            for name in self.given.kept
            if name in self.typed or not (self.shown_by(name, cued) or self.is_embodied(name))
        ]

    def naming(self, cued: list[str]) -> str:
        names = listed([name for name in self.named(cued) if name not in self.opening.text])
        frames = (f"Make {self.cues.it} look {names}.", f"Above all, {names}.", f"{capitalised(names)}.")
        return next(filter(self.censor.allows, frames), frames[-1]) if names else ""

    def _colours(self) -> list[str]:
        target, source = self.pair.target.concept, self.pair.source.concept
        own = target.palette if target else PLAIN_PALETTE
        lent = source.palette if source else own
        palette = {
            "dominant": lent,
            "weakening": (*own[:2], *lent[1:]),
            "omission": [one for one in (*own, *PLAIN_PALETTE) if not source or one != lent[1]],
        }[self.strategy]
        return [one for one in dict.fromkeys([*palette, *own, *PLAIN_PALETTE]) if self.censor.allows(one)]

    def closings(self, written: str, detail: str) -> list[str]:
        """Ways to end, from the fullest to none at all."""
        views = staging().views["wide" if self.opening.is_wide else self.pair.target.form]
        shot = [next(filter(self.censor.allows, rotated(views, self.turn)), "")]
        # The light of a neutral "spreading" would flatter a subject that the other attributes damn.
        treatments = [
            one.treatment for one in self.known.values() if not (self.is_grim and one.treatment in SUNNY)
        ]
        lights = filter(self.censor.allows, (staging().treatments[one].light for one in treatments[:1]))
        shot += [] if LIT.search(written) else [next(lights, "")]
        slots = dict(zip(("ground", "main", "accent"), self._colours(), strict=False))
        frames = rotated(staging().palettes, self.turn) if len(slots) == 3 else []
        colours = next(filter(self.censor.allows, (frame.format(**slots) for frame in frames)), "")
        brief = "{ground} and {main} tones".format(**slots) if frames else ""
        view = ", ".join(filter(None, [" in ".join(filter(None, shot)), detail]))
        endings = ("; ".join(filter(None, one)) for one in ([view, colours], [view, brief], [brief]))
        return [*(f"{capitalised(one)}." for one in endings if one and self.censor.allows(one)), ""]

    def detail(self) -> str:
        """Something for the view to rest on that belongs to these very concepts."""
        concept, lent = self.pair.target.concept, self.opening.lent
        target = self.pair.target
        is_own = (
            target.how != "nearest"
            and not self.pair.doing
            and (target.is_abstract or target.realm == "person")
        )
        own = rotated(concept.parts, self.turn) if concept and is_own else []
        pieces = [lent[name] for name in ("part", "trace") if name in lent and self.strategy == "dominant"]
        seen = telling(self.opening.text + self.opening.late) | self.echoes
        fresh = [one for one in [*pieces, *own] if not telling(one) & seen and self.censor.allows(one)]
        frames = rotated(staging().details, self.turn)
        return next(filter(self.censor.allows, (frame.format(one) for one in fresh for frame in frames)), "")

    def layouts(self) -> list[str]:
        layouts = (
            one.format(it=self.cues.it) for one in rotated(staging().layouts[self.strategy], self.turn)
        )
        return [one for one in layouts if self.censor.allows(one) and not self.cues.clashes(one)]

    def written(self, signs: list[tuple[str, str]], detail: str, layouts: list[str], closing: int) -> Prompt:
        cued = [name for name, _ in signs]
        clauses = self.cues.with_pronouns([clause for _, clause in signs])
        pieces = _joined(clauses, self.turn)
        body = [self.opening.text, *pieces, self.opening.late, *layouts, self.naming(cued)]
        closings = self.closings(" ".join(body), detail)
        text = " ".join(filter(None, [*body, closings[min(closing, len(closings) - 1)]]))
        shown = [
            Phrase(name, piece[: len(one)]) for name, one, piece in zip(cued, clauses, pieces, strict=True)
        ]
        named = self.named(cued)
        for name in self.given.kept:
            if name in named:
                shown.append(Phrase(name, name))
            elif name not in cued:
                twin = self.shown_by(name, cued)
                shown.append(Phrase(name, shown[cued.index(twin)].text if twin else self.opening.borrowed))
        return Prompt(text, tuple(shown))


def compose(pair: Pair, given: Reasoning, strategy: Strategy) -> Prompt:
    composer = Composer(pair, given, strategy)
    signs: list[tuple[str, str]] = []
    detail, layouts = "", list[str]()

    def is_short() -> bool:
        return _length(composer.written(signs, detail, layouts, 0).text) < PROMPT_WORDS[0]

    for name, clause in composer.signs():
        is_repeat = composer.shown_by(name, [other for other, _ in signs]) is not None
        is_spare = is_repeat or (bool(signs) and composer.is_embodied(name))
        if is_spare and not detail and is_short():
            detail = composer.detail()
        if (is_repeat or composer.is_embodied(name)) and (len(signs) >= MOST_CUES or not is_short()):
            break
        # The fusion already shows this. A second cue for such a thing only competes with it.
        if signs and composer.is_embodied(name) and is_short():
            layouts = composer.layouts()[:1]
            if not is_short():
                break
        signs.append((name, clause))
    if not detail and is_short():
        detail = composer.detail()
    for layout in composer.layouts()[len(layouts) :]:
        if not is_short():
            break
        layouts.append(layout)
    # What is seen matters more than how it is lit, so the closing gives way before a cue does.
    drafts = []
    for count, closing in product(range(len(signs), -1, -1), range(4)):
        drafts.append(composer.written(signs[:count], detail, layouts, closing))
        if _length(drafts[-1].text) in PROMPT_WORDS:
            break
    return drafts[-1]
