"""What the ranker knows of a linked pair of words. No feature names a noun, a verb or an adjective."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache

from msgspec import Struct

from cmig_studio.lexicon.dictionary import sense
from cmig_studio.lexicon.english import POSSESSIVES
from cmig_studio.lexicon.entries import REALM_OF_KIND, Kind, Realm
from cmig_studio.lexicon.leanings import Leanings, leanings
from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.metcl.catalogue import catalogue
from cmig_studio.reasoning.builtin.parsing.figure import kind_of
from cmig_studio.reasoning.builtin.parsing.links import REACH, Link, links, noun_behind
from cmig_studio.reasoning.builtin.parsing.sentence import PARTS_OF_SPEECH, Sentence, Span
from cmig_studio.reasoning.builtin.parsing.tagger import tag_alone
from cmig_studio.reasoning.builtin.parsing.vividness import (
    ANIMATE,
    LIGHT_WORDS,
    VAGUE_NOUNS,
    abstractness,
    concreteness,
    liveliness,
)

Features = dict[str, float]
HEADLINE_WORDS = 5
CLASSES = {"n": "noun", "v": "verb", "a": "adjective"}


class Word(Struct, frozen=True):
    """A head word in its sentence, on one side of a pair."""

    base: str
    word_class: str
    # A noun's kind, a verb's field or an adjective's aspect.
    sort: str
    leanings: Leanings
    # A target's abstractness or a source's vividness.
    strength: float
    features: Features
    kind: Kind | None = None
    literal_for: tuple[Realm, ...] = ()
    needs_life: bool = False


@cache
def _families() -> tuple[dict[str, set[int]], dict[str, set[int]]]:
    """The catalogue's families that each word evokes, as a target and as a source."""
    targets, sources = defaultdict[str, set[int]](set), defaultdict[str, set[int]](set)
    for number, family in enumerate(catalogue()):
        for index, words in ((targets, family.targets), (sources, family.sources)):
            for word in words:
                index[word].add(number)
    return dict(targets), dict(sources)


def _usage(sentence: Sentence, at: int) -> Features:
    word, tag, base = sentence.words[at], sentence.tags[at], sentence.base(at)
    found = sense(word, PARTS_OF_SPEECH.get(tag, "n"))
    return {
        f"tag {tag}": 1,
        "frequency": math.log1p(found.uses) / 5 if found else 0,
        "unknown": found is None and tag != "U",
        "name": sentence.is_name(at),
        "light": (base in LIGHT_WORDS and not sentence.phrasal_verb(at)) or base in VAGUE_NOUNS,
        "in the lexicon": lexicon().entry(word) is not None,
        "modifies a noun": tag in "NS" and sentence.phrase_until(at + 1) is None,
        "lateness": min(at, 30) / 30,
    }


def _target(sentence: Sentence, at: int) -> Word:
    span, word = Span(at, at + 1), sentence.words[at]
    behind = noun_behind(word) if sentence.tags[at] == "A" else None
    noun = sense(behind or word, "n")
    base, kind = noun.base if noun else word, lexicon().kind(behind) if behind else kind_of(sentence, span)
    leans = Leanings() if sentence.tags[at] == "U" else leanings(base, "n")
    sort = "pronoun" if sentence.tags[at] == "U" else kind or "unknown"
    strength = abstractness(sentence, sentence.phrase_until(at + 1) or span)
    features = _usage(sentence, at) | leans._asdict()
    features |= {f"is {sort}": 1, "abstract": strength, "in the catalogue": base in _families()[0]}
    return Word(base, "noun", sort, leans, strength, _named("target", features), kind)


def _source(sentence: Sentence, at: int) -> Word:
    span, word, pos = Span(at, at + 1), sentence.words[at], PARTS_OF_SPEECH[sentence.tags[at]]
    found, entry = sense(word, pos), lexicon().entry(word, (pos,))
    base, leans = found.base if found else word, leanings(word, pos)
    sort: str
    if pos == "n":
        sort, strength = kind_of(sentence, span) or "unknown", concreteness(sentence, span)
    elif pos == "v":
        sort, strength = found.sorts[0] if found else "unknown", liveliness(word)
        entry = lexicon().resolve_verb(word) if lexicon().verb_picture(base) else entry
        if phrasal := sentence.phrasal_verb(at):
            strength, entry = 1, lexicon().resolve_verb(f"{base} {sentence.words[phrasal.head]}")
    else:
        known = lexicon().nearest_property(word)
        sort = known.aspect if known else "unknown"
        strength = max(liveliness(word), bool(entry or lexicon().namesake(word)))
    phrase = sentence.phrase_until(at + 1)
    features = _usage(sentence, at) | leans._asdict()
    features |= {
        f"{CLASSES[pos]} of {sort}": 1,
        f"vivid {CLASSES[pos]}": strength,
        f"image in {CLASSES[pos]}": leans.image,
        "in the catalogue": base in _families()[1],
        "owned": phrase is not None and sentence.words[phrase.start] in POSSESSIVES,
        "before a particle": sentence.has_particle(at),
        "before of": sentence.word(at + 1) == "of",
    }
    if pos == "v" and (done_to := sentence.object(at)):
        features |= {
            "has an object": 1,
            "tangible object": leanings(sentence.words[done_to.head], "n").tangible,
        }
    return Word(
        base,
        CLASSES[pos],
        sort,
        leans,
        strength,
        _named("source", features),
        literal_for=entry.concept.literal_for if entry else (),
        needs_life=found is not None and "animate" in found.sorts,
    )


def _named(side: str, features: Features) -> Features:
    return {f"{side}: {name}": value for name, value in features.items() if value}


@lru_cache(maxsize=4096)
def _is_compound(first: str, second: str) -> bool:
    return sense(f"{first} {second}", "n") is not None


def _of_pair(sentence: Sentence, link: Link, target: Word, source: Word) -> Features:
    first, last = sorted((link.target.head, link.source.head))
    gap, (targets, sources) = sentence.tags[first + 1 : last], _families()
    realm = REALM_OF_KIND[target.kind] if target.kind else None
    about, image = target.leanings, source.leanings
    is_said_of = link.name in ("subject", "agent", "described", "called")
    # Nobody writes a title or a slogan of a few words to state a plain fact.
    is_headline = len(sentence.words) <= HEADLINE_WORDS and not re.search("[BXUE]", sentence.tags)
    clash = (1 - about.tangible) * image.image
    features: Features = {
        f"link: {link.name}": 1,
        f"link: {link.name}, to {source.word_class}": 1,
        f"link: {link.name}, by clash": clash,
        f"link: {link.name}, by strength": target.strength * source.strength,
        f"link: {link.name}, of {realm}": 1,
        f"link: {link.name}, through {link.preposition}": bool(link.preposition),
        f"pair: {realm} as {source.word_class} of {source.sort}": 1,
        f"pair: through {link.preposition}": bool(link.preposition),
        "pair: distance": math.log(last - first),
        "pair: across a break": "." in gap,
        "pair: across a clause": "," in gap or "W" in gap or "C" in gap,
        "pair: clash": clash,
        "pair: topic by image": about.topic * image.image,
        "pair: strength": target.strength * source.strength,
        "pair: source more tangible": max(image.tangible - about.tangible, 0),
        "pair: both tangible": image.tangible * about.tangible,
        "pair: same sort": target.sort == source.sort,
        "pair: a known family": not targets.get(target.base, set()).isdisjoint(sources.get(source.base, ())),
        "pair: in a headline": is_headline,
        f"link: {link.name}, in a headline": is_headline,
        "pair: a settled compound": not gap and _is_compound(sentence.words[first], sentence.words[last]),
    }
    nearby = [
        at for at in sentence.where("NS") if abs(at - link.source.head) < REACH and at not in (first, last)
    ]
    if company := [leanings(sentence.words[at], "n") for at in nearby]:
        features["company"] = 1
        features["company: tangible"] = max(one.tangible for one in company)
        features["company: topic"] = max(one.topic for one in company)
    if is_said_of and realm and source.literal_for:
        features["pair: can be literal" if realm in source.literal_for else "pair: can't be literal"] = 1
    if is_said_of and target.kind and target.kind not in ANIMATE:
        features["pair: personified"] = 4 * max(image.living - 0.5, 0) * (1 - about.living)
        features["pair: needs life"] = source.needs_life
        features[f"pair: lifeless, with {source.word_class} of {source.sort}"] = 1
    return {name: value for name, value in features.items() if value}


def described(text: str) -> Iterator[tuple[Sentence, Link, Features]]:
    """Every proposed pair with its features. A second reading of the tags adds the pairs it alone finds."""
    first, second = Sentence(text), Sentence(text, tag_alone)
    seen = set()
    for sentence in (first,) if second.tags == first.tags else (first, second):
        found = [
            link
            for link in links(sentence)
            if (link.name, link.target.head, link.source.head) not in seen
            and (sentence is first or link.name not in ("before", "after"))
        ]
        seen |= {(link.name, link.target.head, link.source.head) for link in found}
        targets = {at: _target(sentence, at) for at in {link.target.head for link in found}}
        sources = {at: _source(sentence, at) for at in {link.source.head for link in found}}
        reading: Features = {"second reading": 1} if sentence is second else {}
        for link in found:
            target, source = targets[link.target.head], sources[link.source.head]
            pair = _of_pair(sentence, link, target, source)
            yield sentence, link, {"bias": 1} | reading | target.features | source.features | pair
