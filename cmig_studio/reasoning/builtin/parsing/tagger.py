"""Tags each word with one letter, so that a pattern of grammar is a regular expression over the tags.

N noun   S plural noun   A adjective   R adverb   V base verb   Z -s verb   E -ed verb   G -ing verb
B be   X auxiliary   D determiner   O possessive 's   U pronoun   P preposition   T to   L like   K as
C and, or, but   W word that opens a clause   # number   , comma   . any stronger break
"""

import math
import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from cmig_studio.lexicon.dictionary import ENDINGS, is_english, sense, senses
from cmig_studio.lexicon.english import DETERMINERS, PREPOSITIONS, PRONOUN_NAMES
from cmig_studio.lexicon.lookup import lexicon

TOKEN = re.compile(
    r"""(?:[a-z]\.){2,}                              # U.S.
    | ain't | [^\W_]+(?=n't\b) | n't\b
    | '(?<=[\w\ ]')(?:s|re|m|ve|d|ll)\b | (?<=s)'(?=\s\w)
    | [^\W_]+(?:-[^\W_]+|(?<=\d)[.,]\d+)*            # a word or a number
    | [,;:.!?()—–…=\n] | \s-+\s""",
    re.IGNORECASE | re.VERBOSE,
)
# A bracket in mid-sentence would part a subject from its verb. One that holds a comparison stays.
ASIDE = re.compile(r"(?<=\w )\((?![^()]*\b(?:like|is|are)\b)[^()]*\)")
WORDS_BY_TAGS = {
    "D": " ".join(DETERMINERS),
    "P": " ".join(PREPOSITIONS),
    "U": " ".join(PRONOUN_NAMES) + " nothing anything mine yours hers there thou",
    "B": "= is are was were am be been being 're 'm ain't",
    "X": "will would shall should can could may might must cannot ca wo 'll 'd 've",
    "XV": "have do",
    "XZ": "has does",
    "XE": "had did",
    "R": "not n't never very too so also just only even quite rather almost always often really now then "
    "here again ever already simply merely truly how away sometimes today tonight",
    "RP": "up down out off",
    "RA": "more most less still much",
    "C": "and or but nor yet",
    "W": "which who whom whose where when while because if although though unless whether what why whereas",
    "WDU": "that",
    "DU": "this her all these those",
    "PW": "after before until since",
    "BO": "'s",
    "O": "'",
    "TP": "to",
    "L": "like",
    "K": "as than",
    "#": "one two three four five six seven eight nine ten twenty hundred thousand million billion",
}
CLOSED = {word: tags for tags, words in WORDS_BY_TAGS.items() for word in words.split()}
LEANINGS = {
    "can": {"X": 0.0, "N": 3.0},
    "will": {"X": 0.0, "N": 3.0},
    "mine": {"U": 0.0, "N": 0.5},
    "full": {"A": 0.0},
    "like": {"L": 0.0, "V": 0.6},
    "to": {"T": 0.0, "P": 1.0},
    "very": {"R": 0.0, "A": 1.0},
}
VERB_TAGS = {"": "V", "s": "Z", "ed": "E", "ing": "G"}

# The cost of each tag after another, on the scale of a negative log probability.
UNLIKELY = 6.0
STEPS = {
    ".": "D1 U1 N1.5 S1.5 A2 P2 R2.5 W2.5 C2.5 G3 V3.2 #3 B4 X4 K3 L3 T4 E4.5 .2",
    ",": "D1.5 U2 N2 S2.5 A2 P2.5 R2.5 W2 C1.5 G2.2 V4 E3 Z4 #3 B3.5 X4 K3 L2.5 T4 .4",
    "D": "N.6 S1.6 A1 R3.5 #3 D4 V9 Z9 E8 G7",
    "O": "N.6 S1.6 A1.2 R4 #4 V9 Z9 E8 G7",
    "A": "N.8 S1.5 A2.7 .2.4 ,2.8 P2.6 C3 K2.6 L2.6 T3.2 W4 R4.5 #5 V7 Z7 E7",
    "N": "P1.3 .1.5 ,2 N2.5 S3 B2.2 Z2.5 E2.3 X2.8 C2.5 W3 O3 R3.2 G3.6 T3.2 L2.4 K3.5 U4.2 D4.8 V5.2 A5.2",
    "S": "P1.3 .1.5 ,2 B2.2 V2.2 E2.3 X2.8 C2.5 W3 O3.5 R3.2 G3.4 T3.2 L2.4 K3.5 U4.2 D4.8 N5.2 S5.5 A5",
    "U": "V1.4 Z1.4 E1.3 B1.2 X1.6 R2.6 P2.6 .2.4 ,3 T3.5 C3.5 D3.4 L2.8 K3.5 G3.6 A4 W4 U4.5 N7 S7 O8",
    "R": "V2 Z2.6 E1.8 G2.5 A1.7 R2.6 P2 D2.5 .2.3 ,2.8 B3 X3.5 T3.5 L2.5 K3 C3.5 W4 U3.5 N4 S4.5 #4",
    "B": "D1.2 A1.7 E1.2 G1 R1.8 P2.6 N3 S3 L2 K3 T3.5 #3.5 U3.5 W4 B4 .4 ,4.5 V8 Z8",
    "X": "V1.2 E1.5 B1.3 R1.6 X3 U3 D5 T3 N5.5 S5.5",
    "P": "D.8 N1.7 S2.2 A2.1 U2.6 G3 #3 P4 R4.5 W4.5 .4.5 V8 Z8 E7",
    "T": "V.5 B2 X3.5 R3.5",
    "L": "D.6 N1.8 S2 A2.2 G2.4 U2.8 #3.5 P4 R4 L4 V8 Z8",
    "K": "D1.2 A1.3 N2.4 S2.8 U2.2 R2.6 W3 #3.5 P4 G4 E4.5",
    "C": "D1.8 N2 S2.4 A2.2 U2.2 V2.7 Z3 E2.4 G3 R2.8 B3.4 X3.4 P3.4 W3.5 #4 T4.5 L4 K4",
    "W": "U1.2 D1.6 Z2.2 E2.2 V2.8 B2 X2.2 N2.6 S2.8 A3 R3.2 G3.8 P4 #4 T4.5",
    "#": "S1 N1.6 A2 P2 .2.4 ,2.8 #3 C3.5 B3.5 W4",
    **dict.fromkeys(
        "VZEG", "D1.1 P1.4 U2.3 N2.5 S2.6 A2.6 R2.2 .2.5 ,3.2 T2.6 L2.2 K3.4 W3.2 C3.6 G4 E4.8 #4 B5"
    ),
}
COSTS = {tag: {step[0]: float(step[1:]) for step in steps.split()} for tag, steps in STEPS.items()}
FINITE = "VZEBX"
# Most of what people type has a verb, and one verb is enough for a clause.
VERBLESS = 2.2
SECOND_VERB = 1.2
# What a noun gains from ending a compound that the lexicon knows.
COMPOUND = 2.5
# Between "is" and a bare noun, an -ing word may describe the noun or act on it.
# So may one that opens a title: "building trust".
BEFORE_BARE_NOUN = re.compile(r"(?:(?<=[NSU])X?B+R*(?=A)|^(?=NA*[NS]$))([AN])[AN]*[NS]")
BEFORE_OWNED = re.compile(r"(?<=[NS])(B)A*[NS]")
ACTED_ON = ("person", "group", "institution", "idea", "feeling", "condition", "place", "time")


class Token(NamedTuple):
    word: str
    start: int
    end: int


def tokenise(text: str) -> list[Token]:
    plain = ASIDE.sub(lambda found: " " * len(found[0]), text.replace("’", "'"))
    return [Token(found[0].lower(), *found.span()) for found in TOKEN.finditer(plain)]


def is_known(word: str) -> bool:
    return word in CLOSED or is_english(word) or lexicon().entry(word) is not None


def _weights(word: str) -> dict[str, float]:
    weights: dict[str, float] = {}
    for found in (found for pos in ENDINGS for found in senses(word, pos)):
        tag = VERB_TAGS[found.inflection] if found.pos == "v" else found.pos.upper()
        tag = "S" if tag == "N" and found.inflection else tag
        share = 0.1 if found.inflection == "er" or "name" in found.sorts else 0.4 if found.inflection else 1.0
        weights[tag] = weights.get(tag, 0) + (found.uses + 1.5) * share
    # A participle also serves as an adjective, and an -ing form as a noun.
    for participle, tag, share in (("E", "A", 0.12), ("G", "A", 0.25), ("G", "N", 0.1)):
        if participle in weights:
            weights[tag] = weights.get(tag, 0) + weights[participle] * share
    if (found_entry := lexicon().entry(word, ("n",))) and not found_entry.concept.literal_for:
        tag = "S" if word.endswith("s") and ("S" in weights or found_entry.how == "base form") else "N"
        weights[tag] = weights.get(tag, 0) + 2 + 0.15 * sum(weights.values())
    return weights


def _guess(word: str) -> dict[str, float]:
    if "-" in word:
        last = _weights(word.rpartition("-")[2])
        return {"A": 1.0, "S" if "S" in last else "N": 0.05 if last.keys() & {"E", "G"} else 1.0}
    endings = {"ly": "RN", "ing": "GAN", "ed": "EA", "ous": "A", "ish": "A", "ful": "A", "s": "SZ"}
    tags = next((tags for ending, tags in endings.items() if word.endswith(ending)), "NA")
    return {tag: 0.2**place for place, tag in enumerate(tags)}


@lru_cache(maxsize=8192)
def _options(word: str) -> dict[str, float]:
    """The tags that a word can have, each with its cost."""
    if word in LEANINGS:
        return LEANINGS[word]
    if word in CLOSED:
        return dict.fromkeys(CLOSED[word], 0.0)
    if not word[0].isalpha():
        return {"#" if word[0].isdigit() else "," if word == "," else ".": 0.0}
    weights = _weights(word) or _guess(word)
    return {tag: -0.8 * math.log(weight / sum(weights.values())) for tag, weight in weights.items()}


@lru_cache(maxsize=8192)
def _options_after(before: str, word: str) -> dict[str, float]:
    options = _options(word)
    if before in CLOSED.keys() - LEANINGS.keys() or not lexicon().is_compound(before, word):
        return options
    return {tag: cost - COMPOUND * (tag in "NS") for tag, cost in options.items()}


def _is_progressive(words: list[str], tags: str, found: re.Match[str]) -> bool:
    """“Debt is crushing families” tells of a deed, and “words are burning arrows” of a likeness."""
    at, head = found.start(1), found.end() - 1
    if "G" not in _options(words[at]) or lexicon().is_compound(words[at], words[at + 1]):
        return False
    if at == 0 and (verb := sense(words[at], "v")) and not lexicon().verb_picture(verb.base):
        return False
    disagrees = tags[head] == "S" and words[found.start()] in ("is", "was")
    return disagrees or lexicon().kind(words[head]) in ACTED_ON


def tag(words: list[str]) -> str:
    """The cheapest tags, corrected where the choice hangs on more than the next word."""
    cheapest = _cheapest(words)
    tags = list(cheapest)
    for found in BEFORE_BARE_NOUN.finditer(cheapest):
        if _is_progressive(words, cheapest, found):
            tags[found.start(1)] = "G"
    for found in BEFORE_OWNED.finditer(cheapest):
        if words[found.start()] == "'s":
            tags[found.start()] = "O"
    return "".join(tags)


def _cheapest(words: list[str]) -> str:
    """The cheapest sequence of tags, by Viterbi's algorithm. A state also knows if its clause has a verb."""
    paths = {(".", False): (0.0, "")}
    for before, word in pairwise([".", *words, "."]):
        extended: dict[tuple[str, bool], tuple[float, str]] = {}
        for (last, has_verb), (cost, tags) in paths.items():
            for option, own in _options_after(before, word).items():
                total = cost + own + COSTS[last].get(option, UNLIKELY)
                total += VERBLESS * (option == "." and last != "." and not has_verb)
                total += SECOND_VERB * (has_verb and option in FINITE and last in "NSU")
                state = (option, option not in ".W" and (has_verb or option in FINITE))
                if state not in extended or total < extended[state][0]:
                    extended[state] = (total, tags + option)
        paths = extended
    return min(paths.values())[1][:-1]


def tag_alone(words: list[str]) -> str:
    """Each word's usual tag, whatever its neighbours. Headlines and fragments often defy context."""
    return "".join(min(_options(word).items(), key=lambda option: option[1])[0] for word in words)
