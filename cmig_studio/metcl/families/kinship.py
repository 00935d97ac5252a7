"""The two methods that need no model: the kinship of words, and the paper's frame look-up."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from cmig_studio.lexicon.dictionary import ENDINGS, senses
from cmig_studio.lexicon.english import PREPOSITIONS, PRONOUN_NAMES, head_of
from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.metcl.catalogue import Family, word_lists
from cmig_studio.metcl.families.query import Match, Query, best_first, content_words

# How near each relative of a word is to it.
SYNONYM, KIND, BROADER, ALIKE, BYSTANDER = 0.9, 0.72, 0.7, 0.55, 0.5
# How strongly a word evokes a side that names it, or names a scene that holds it.
NAMED, SCENE = 0.95, 0.7
# Each side of a family that a sentence belongs to is at least this near.
FITS = 0.6
TELLING_KINDS = {"person", "animal", "plant", "food", "machine", "vehicle", "building", "weather", "feeling"}

# The families that each word evokes, by their place in the taxonomy, and how strongly.
Evoked = dict[str, dict[int, float]]


def forms(word: str) -> set[str]:
    return {word, *(found.base for pos in ENDINGS for found in senses(word, pos))}


@cache
def scenes() -> dict[str, tuple[str, ...]]:
    return word_lists("scenes")


@lru_cache(maxsize=4096)
def relatives(word: str) -> dict[str, float]:
    """The word's own forms, then those that the lexicon and the dictionary relate to it."""
    near: dict[str, float] = {}
    readings = sorted((each for pos in ("n", "v", "a") for each in senses(word, pos)), key=lambda s: -s.uses)
    for reading in readings[:2]:
        near |= dict.fromkeys(reading.alike, ALIKE)
        near |= {name: BROADER - 0.04 * step for step, name in enumerate(reading.broader[:5])}
    return near | dict.fromkeys(forms(word), 1.0)


class Kinship:
    def __init__(self, families: Sequence[Family]) -> None:
        self.families = families
        self._targets = _evoked((family.targets, family.sides[0], family.frames[0]) for family in families)
        self._sources = _evoked((family.sources, family.sides[1], family.frames[1]) for family in families)

    def nearness(self, query: Query) -> list[tuple[float, float]]:
        """How near the query is to the target and to the source of each family."""
        others = content_words(query.text) if query.guessed or not query.target else []
        targets, sources = (
            _strongest(evoked, _kin(domain, others))
            for evoked, domain in ((self._targets, query.target), (self._sources, query.source))
        )
        return [(targets.get(at, 0), sources.get(at, 0)) for at in range(len(self.families))]

    def rank(self, query: Query, count: int) -> list[Match]:
        matches = (
            Match(family.name, (target + source) / 4 + target * source / 2, min(target, source) >= FITS)
            for family, (target, source) in zip(self.families, self.nearness(query), strict=True)
        )
        return best_first(matches, count)

    def look_up_frames(self, query: Query, count: int) -> list[Match]:
        """The families whose two frames the two domains evoke as they stand; 0.5 is for one of the two."""
        target, source = (
            {domain.lower(), *(form for word in content_words(domain or query.text) for form in forms(word))}
            for domain in (query.target, query.source)
        )
        hits = (
            (family.name, (not target.isdisjoint(family.targets)) + (not source.isdisjoint(family.sources)))
            for family in self.families
        )
        return best_first((Match(name, sides / 2, sides == 2) for name, sides in hits), count)


def _kin(domain: str, others: list[str]) -> dict[str, float]:
    """The words that could stand for a domain. Other words of the sentence count for less than its head."""
    head = PRONOUN_NAMES.get(domain.lower()) or head_of(domain)
    bystanders = [*content_words(domain), *others]
    found = [(name, BYSTANDER * near) for word in bystanders for name, near in relatives(word).items()]
    if head:
        match, kind = lexicon().resolve(domain), lexicon().kind(domain)
        found += relatives(head).items()
        found += [(match.concept.name, BROADER if match.how == "nearest" else SYNONYM)] if match else []
        found += [(kind, KIND)] if kind and kind in TELLING_KINDS else []
    return dict(sorted(found, key=lambda each: each[1]))


def _strongest(evoked: Evoked, kin: dict[str, float]) -> dict[int, float]:
    best: dict[int, float] = {}
    for word, near in kin.items():
        for at, strength in evoked.get(word, {}).items():
            best[at] = max(best.get(at, 0), near * strength)
    return best


def _evoked(sides: Iterable[tuple[tuple[str, ...], str, str]]) -> Evoked:
    evoked: Evoked = defaultdict(dict)
    for at, (words, name, frame) in enumerate(sides):
        # Earlier words are nearer the heart of a domain, which settles ties.
        listed = {word: 1 - 0.05 * place / len(words) for place, word in enumerate(words)}
        # The catalogue lists all the words of a side; a class of MetaNet's may have only its name.
        named = _by_name(name, frame) if frame or not words else {}
        for word, strength in (named | listed).items():
            evoked[word][at] = strength
    return evoked


@lru_cache(maxsize=4096)
def _by_name(name: str, frame: str) -> dict[str, float]:
    own = _naming(f"{name} {frame}")
    found = []
    for title, words in scenes().items():
        if shared := own.keys() & _naming(title):
            found += [(word, SCENE * (len(shared) / len(own)) ** 0.5) for word in words]
    return dict(sorted([*found, *own.items()], key=lambda each: each[1]))


@lru_cache(maxsize=4096)
def _naming(title: str) -> dict[str, float]:
    """The words of a title in dictionary form. One of several says less than one alone."""
    bases = {
        min(forms(word), key=lambda form: (len(form), form))
        for word in content_words(title)
        if word not in PREPOSITIONS
    }
    return dict.fromkeys(bases, NAMED / max(len(bases), 1) ** 0.25)
