"""Says in literal words what the metaphor claims, and reads a meaning that the designer wrote."""

import re

from cmig_studio.core.reasoning import DESIGNER, Reasoning
from cmig_studio.lexicon.english import DETERMINERS, be, capitalised, head_of, listed, says
from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.reasoning.builtin.attributes import attributes
from cmig_studio.reasoning.builtin.candidates import LOOKS, closeness, modifying_concept
from cmig_studio.reasoning.builtin.pair import Pair
from cmig_studio.reasoning.builtin.parsing.sentence import Sentence

OWNER = re.compile(r"(?:\S+ ){0,2}\S+(?:['’]s|s['’]) ")
# What a verb leaves its object as, rather than what the doing is like.
RESULTS = ("calm", "cold", "hidden", "chaos", "fade")
MANNERS = ("gradual", "sudden")
FORCES = ("huge", "menace", "pressure", "trap", "sharp", "shield")
SUBJECT_PRONOUNS = {
    "i": "I am", "me": "I am", "you": "you are", "he": "he is", "him": "he is", "she": "she is",
    "her": "she is", "we": "we are", "us": "we are", "they": "they are", "them": "they are", "it": "it is",
}  # fmt: skip


def _with_verb(words: str) -> str:
    return SUBJECT_PRONOUNS.get(words.lower(), f"{words} {be(words)}")


def _subject(pair: Pair) -> str:
    """The target with its verb, in the sentence's own words where they still name it."""
    figure, subject = pair.figure, pair.target.mention
    if figure and figure.target_text and figure.target == pair.target.name:
        first = figure.target_text.lower().split()[0]
        if figure.target_text.lower() in SUBJECT_PRONOUNS and not figure.acted_on:
            subject = first
        elif owner := OWNER.match(figure.target_text):
            subject = f"{owner[0]}{pair.target.name}"
        elif first in DETERMINERS - {"no"} and says(figure.target_text, pair.target.name):
            subject = f"{first} {pair.target.name}"
    if figure and figure.path:
        return f"the way {figure.path} {subject} is"
    own = pair.source.concept
    lead = lexicon().property(next(iter(own.typical))) if own else None
    if figure is None or not figure.acted_on or (lead and lead.treatment in RESULTS):
        return _with_verb(subject)
    if figure.idiom:
        return f"what happens to {subject} is"
    return f"{_with_verb(subject)} {'up against' if lead and lead.tone == 'bad' else 'subject to'} something"


def _gist(pair: Pair, kept: list[str]) -> str:
    """The gloss of whichever concept the first kept attribute came from."""
    lenders = filter(None, [*map(modifying_concept, pair.source.modifiers), pair.source.concept])
    gists = (one.gist for one in lenders if closeness(kept[0], list(one.typical)[:2]) > 0.6)
    return next((gist for gist in gists if not says(gist, head_of(pair.source.name))), "")


def _distinct(names: list[str]) -> list[str]:
    """One attribute of each treatment first, so that a meaning isn't "stealthy and sneaky"."""
    firsts = {
        known.treatment if (known := lexicon().property(name)) else name: name for name in reversed(names)
    }
    return sorted(names, key=lambda name: name not in firsts.values())


def meaning(pair: Pair) -> str:
    subject, figure = _subject(pair), pair.figure
    if figure and figure.idiom:
        return capitalised(f"{subject} {'not ' * figure.negated}{figure.idiom.meaning}.")
    # "Hope is hopeful" and "corruption is corrupt" say nothing.
    name, names = pair.target.name, [chip.name for chip in attributes(pair) if chip.kept]
    kept = _distinct([one for one in names if not (one.startswith(name) or name.startswith(one))][:3])
    first = kept[:1]
    # Crumbling is gradual, but "trust is gradual" says nothing: what a verb does comes before how.
    kept.sort(key=lambda name: pair.role == "acts" and name in MANNERS)
    if not kept:
        return capitalised(f"{subject} in some way like {pair.source.mention}.")
    # A gist tells what a thing stands for, which is beside the point when only its look is meant.
    lead = lexicon().nearest_property(kept[0])
    if pair.doing and lead and lead.aspect in ("motion", "sound", "force"):
        subject = f"when {pair.doing}, {subject}"
    is_about_looks = (
        lead
        and (lead.aspect in LOOKS or lead.name in ("hot", "cold"))
        and pair.target.realm in ("object", "substance", "plant", "place")
    )
    gist = "" if is_about_looks or (figure and figure.negated) else _gist(pair, first)
    if not gist:
        return capitalised(f"{subject} {listed(kept[:3])}.")
    qualities = listed(
        ([name for name in kept if not says(gist, name) and not name.startswith(pair.source.name)] or kept)[
            :2
        ]
    )
    if pair.patient and pair.target.realm != "person":
        effect = f"in {'their' if subject.endswith('are') else 'its'} effect on {pair.patient.mention}"
        # Many verbs are glossed from the side of whatever undergoes them, which is not the target's here.
        if lead is None or lead.treatment not in FORCES:
            return capitalised(f"{subject} {qualities} {effect}.")
        qualities += f" {effect}"
    if figure and figure.doer:
        return capitalised(f"{subject} {qualities}, so that {_with_verb(figure.doer)} {gist}.")
    is_participle = gist.partition(" ")[0].endswith("ing")
    return capitalised(f"{subject} {qualities}{',' if is_participle else ':'} {gist}.")


def meant_properties(given: Reasoning) -> tuple[str, ...]:
    """The qualities that a hand-written meaning gives the target."""
    if given.meaning is None or given.meaning.author != DESIGNER:
        return ()
    sentence = Sentence(given.meaning_text)
    named = []
    for at in sentence.where("AGE"):
        word, known = sentence.words[at], lexicon().nearest_property(sentence.words[at])
        if known is None or says(given.target, word) or (sentence.tags[at] != "A" and known.name != word):
            continue
        is_denied = sentence.is_negated(sentence.skip(at - 1, "R", -1), at)
        named.append(known.opposite if is_denied else word)
    return tuple(dict.fromkeys(filter(None, named)))
