"""The best local method: a sentence model compares each side of a family with the words that could be it.

A word is read together with the everyday scenes that it evokes, and so is each side of a family. Where the
domains are not given, every pair of the sentence's words is tried as target and source.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cmig_studio.metcl.catalogue import Family, word_lists
from cmig_studio.metcl.families.kinship import FITS, Kinship, relatives, scenes
from cmig_studio.metcl.families.query import Match, Query, content_words

Vectors = NDArray[np.floating[Any]]
Embed = Callable[[Sequence[str]], Vectors]

# The weights below were fitted on the even rows of MetaNet's examples.
SCENES_IN_A_WORD, SCENES_IN_A_SIDE = 0.6, 0.6
SHARPNESS = 20
# What it is worth to be like a family's name, its target and its source.
AS_TARGET = (3.2, 3.2, -3.0)
AS_SOURCE = (3.6, -1.9, 7.4)
AS_SENTENCE = (4.6, 5.3, 0.3)
AS_SENTENCE_WITH_DOMAINS = (1.6, 5.9, 0.0)
KINSHIP = 1.0
# A family is less likely for a long name, and for each other family that says nearly the same.
WORDY, CROWDED = -0.45, -0.3
# Log priors of a pair of words: by their distance, for one word as both, and for the parser's pair.
APART, SAME_WORD, PARSED = -1.5, -2.0, 1.9
# The cosine with each side of a family that a sentence belongs to.
FITS_BY_MEANING = 0.55


class Embedding:
    def __init__(self, kinship: Kinship, embed: Embed) -> None:
        """Embeds the taxonomy, which takes a while unless `embed` has it cached."""
        self._kinship, families = kinship, kinship.families
        lists = {**word_lists("domains"), **scenes()}
        self._scenes_of: dict[str, list[int]] = defaultdict(list)
        for at, words in enumerate(lists.values()):
            for word in words:
                self._scenes_of[word].append(at)
        names = [family.name.lower() for family in families]
        phrases = [phrase for family in families for phrase in (*family.sides, *family.frames) if phrase]
        texts = list(dict.fromkeys([*names, *phrases, *lists, *self._scenes_of]))
        vectors = embed(texts)
        # Without what all short texts have in common, a few families would be near to everything.
        self._centre = vectors.mean(axis=0)
        self._known = dict(zip(texts, _unit(vectors - self._centre), strict=True))
        self._titles = self._stack(lists)
        self._gists = _unit(np.stack([self._stack(words).mean(axis=0) for words in lists.values()]))
        self._facets = np.stack([self._stack(names), self._side(families, 0), self._side(families, 1)])
        lengths = np.array([max(1, len(content_words(name))) for name in names])
        twins = np.array([np.exp(10 * (self._facets[0] @ name - 1)).sum() for name in self._facets[0]])
        self._priors = WORDY * np.log(lengths) + CROWDED * np.log(twins)

    def texts_of(self, query: Query) -> list[str]:
        """What `rank` will embed, for a caller that has many queries to embed at once."""
        return [text for text in dict.fromkeys([query.text, *_candidates(query)]) if text not in self._known]

    def rank(self, query: Query, count: int, embed: Embed) -> list[Match]:
        new, candidates = self.texts_of(query), _candidates(query)
        fresh = dict(zip(new, _unit(embed(new) - self._centre), strict=True)) if new else {}
        sentence, *words = (
            fresh[text] if text in fresh else self._known[text] for text in (query.text, *candidates)
        )
        read = _unit(
            np.stack(
                [vector + self._evoked(text, vector) for text, vector in zip(candidates, words, strict=True)]
            )
        )
        # By facet, family and candidate.
        cosines = self._facets @ read.T
        as_target, as_source = (
            np.exp(np.tensordot(weights, cosines, 1)) for weights in (AS_TARGET, AS_SOURCE)
        )
        given = bool(query.target) and not query.guessed
        nearness = np.array(self._kinship.nearness(query))
        scores = (
            np.log(((as_target @ np.exp(_log_priors(query, len(candidates)))) * as_source).sum(axis=1))
            + np.dot(AS_SENTENCE_WITH_DOMAINS if given else AS_SENTENCE, self._facets @ sentence)
            + self._priors
            + KINSHIP * nearness.prod(axis=1)
        )
        fits = nearness.min(axis=1) >= FITS
        if query.target:
            fits |= np.minimum(cosines[1, :, 0], cosines[2, :, 1]) >= FITS_BY_MEANING
        shares, families = _softmax(scores), self._kinship.families
        return [
            Match(families[at].name, float(shares[at]), bool(fits[at]))
            for at in np.argsort(-scores, kind="stable")[:count]
        ]

    def _stack(self, texts: Iterable[str]) -> Vectors:
        return np.stack([self._known[text] for text in texts])

    def _side(self, families: Sequence[Family], side: int) -> Vectors:
        """Each family's side: its own words, its frame, how others word that frame, and its listed words."""
        named = self._stack(family.sides[side] for family in families)
        frames = np.array([family.frames[side] or family.sides[side] for family in families])
        wordings = {frame: _unit(named[frames == frame].mean(axis=0)) for frame in set(frames)}
        vectors: Vectors = named + (self._stack(frames) + np.stack([wordings[frame] for frame in frames])) / 2
        for at, family in enumerate(families):
            if listed := [word for word in (family.targets, family.sources)[side] if word in self._known]:
                vectors[at] += _unit(self._stack(listed).mean(axis=0))
        vectors = _unit(vectors)
        return _unit(
            vectors + SCENES_IN_A_SIDE * _softmax(SHARPNESS * vectors @ self._titles.T) @ self._gists
        )

    def _evoked(self, text: str, vector: Vectors) -> Vectors:
        """The scenes that list a word of the text or a relative of it, and those that it is merely like."""
        strengths = 0.5 * _softmax(SHARPNESS * self._gists @ vector)
        for word in content_words(text):
            for name, near in relatives(word).items():
                at = self._scenes_of.get(name, [])
                strengths[at] = np.maximum(strengths[at], near**3)
        return SCENES_IN_A_WORD * min(1.0, float(strengths.sum())) * _unit(strengths @ self._titles)


def _candidates(query: Query) -> list[str]:
    """The domains, where there are any, then the words that might be the real ones."""
    domains = [query.target.lower(), query.source.lower()] if query.target else []
    if domains and not query.guessed:
        return domains
    return [*domains, *content_words(query.text)] or [query.text]


def _log_priors(query: Query, count: int) -> NDArray[np.float64]:
    """Of each candidate as the target, by row, with each as the source."""
    places = np.arange(count)
    distance = np.abs(places[:, None] - places)
    priors = np.where(distance == 0, SAME_WORD, APART * np.log(np.maximum(distance, 1)))
    if query.target:
        priors[:2, :] = priors[:, :2] = -np.inf
        priors[0, 1] = PARSED
    return priors


def _unit(vectors: Vectors) -> Vectors:
    lengths: Vectors = np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return vectors / lengths


def _softmax(scores: Vectors) -> Vectors:
    powers: Vectors = np.exp(scores - scores.max(axis=-1, keepdims=True))
    totals: Vectors = powers.sum(axis=-1, keepdims=True)
    return powers / totals
