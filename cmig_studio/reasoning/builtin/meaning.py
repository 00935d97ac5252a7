"""Says in literal words what the metaphor claims, and reads a meaning that the designer wrote."""

from cmig_studio.core.reasoning import DESIGNER, Reasoning
from cmig_studio.lexicon.english import DETERMINERS, be, capitalised, head_of, listed, says
from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.reasoning.builtin.attributes import attributes
from cmig_studio.reasoning.builtin.pair import Pair
from cmig_studio.reasoning.builtin.parsing.sentence import Sentence

SUBJECT_PRONOUNS = {
    "i": "I am", "me": "I am", "you": "you are", "he": "he is", "him": "he is", "she": "she is", "her": "she is",
    "we": "we are", "us": "we are", "they": "they are", "them": "they are", "it": "it is",
}  # fmt: skip


def _subject(pair: Pair) -> str:
    """The target with its verb, in the sentence's own words where they still name it."""
    figure, subject = pair.figure, pair.target.mention
    if figure and figure.target_text and figure.target == pair.target.name:
        first = figure.target_text.lower().split()[0]
        if figure.target_text.lower() in SUBJECT_PRONOUNS and not figure.acted_on:
            return SUBJECT_PRONOUNS[first]
        if first in DETERMINERS - {"no"} and says(figure.target_text, pair.target.name):
            subject = f"{first} {pair.target.name}"
    if figure and figure.acted_on:
        return f"what happens to {subject} is"
    return f"{subject} {be(subject)}"


def _gist(pair: Pair, kept: list[str]) -> str:
    """The gloss of whichever concept the first kept attribute came from."""
    modifiers = filter(None, map(lexicon().entry, pair.source.modifiers))
    lenders = [*(found.concept for found in modifiers if found.concept.literal_for), pair.source.concept]
    gists = (one.gist for one in lenders if one and kept[0] in list(one.typical)[:3])
    return next((gist for gist in gists if not says(gist, head_of(pair.source.name))), "")


def meaning(pair: Pair) -> str:
    subject, figure = _subject(pair), pair.figure
    if figure and figure.idiom:
        return capitalised(f"{subject} {'not ' * figure.negated}{figure.idiom.meaning}.")
    kept = [chip.name for chip in attributes(pair) if chip.kept]
    if not kept:
        return capitalised(f"{subject} in some way like {pair.source.mention}.")
    gist = _gist(pair, kept)
    fresh = [name for name in kept if not says(gist, name)] or kept
    return capitalised(
        f"{subject} {listed(fresh[:2])}, {gist}." if gist else f"{subject} {listed(kept[:3])}."
    )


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
