"""The best local method: a sentence model compares each side of a family with the words that could be it.

A word is read together with the everyday scenes that it evokes, and so is each side of a family. Where the
domains are not given, every pair of the sentence's words is tried as target and source, and the pairs that
a parser favours count for more.
"""

import re
from collections import ChainMap, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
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
# The first words of a scene give its gist, and embedding them all would slow the first run.
GIST_WORDS = 24
CONTEXT_WORDS = 2
# How firmly the map from words to scenes is held back from learning the lists by heart.
RIDGE = 2
# What it is worth to be like a family's name, its target and its source.
AS_TARGET = (1.0, 0.0, -3.5)
AS_SOURCE = (4.6, -2.6, 3.9)
AS_SENTENCE = (2.9, 5.3, 0.0)
AS_CONTEXT = (1.0, 0.0, 1.5)
# What it is worth, as the target and as the source, to share that side's scenes and to be its kin.
SAME_SCENES, KINSHIP = (3.0, 2.6), (2.0, 0.45)
# Targets that a sentence often leaves unsaid (“we are going nowhere”), and what it is worth to be one.
UNSPOKEN_TARGETS = (
    "state",
    "action",
    "change",
    "progress",
    "purpose",
    "control",
    "emotion",
    "mind",
    "life",
    "causation",
)
UNSPOKEN = 1.1
# A family is less likely for a long name, and for each other family that says nearly the same.
WORDY, CROWDED = -0.5, -0.75
# Log priors of a pair of words: by their distance, for one word as both, and for the parser's pair.
APART, SAME_WORD, PARSED = -0.9, -0.55, 1.9
# A pair gains for each point that the parser scores it above a hopeless one.
PAIRED, HOPELESS = 0.53, -5
# A sentence belongs to a family if both sides are this near; a family without rivals needs less.
FITS_BY_MEANING, SHARE_IN_FITTING = 0.6, 0.3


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
        leading = [words[:GIST_WORDS] for words in lists.values()]
        texts = list(dict.fromkeys([*names, *phrases, *lists, *UNSPOKEN_TARGETS, *chain(*leading)]))
        vectors = embed(texts)
        # Without what all short texts have in common, a few families would be near to everything.
        self._centre = vectors.mean(axis=0)
        self._known = dict(zip(texts, _unit(vectors - self._centre), strict=True))
        self._titles = self._stack(lists)
        self._gists = _unit(np.stack([self._stack(words).mean(axis=0) for words in leading]))
        self._facets = np.stack([self._stack(names), self._side(families, 0), self._side(families, 1)])
        self._to_scenes = _scene_map([self._stack(words) for words in leading])
        self._side_scenes = _unit(self._facets[1:] @ self._to_scenes.T @ self._titles)
        unspoken = (self._stack(UNSPOKEN_TARGETS) @ self._facets[1].T).max(axis=0)
        lengths = np.array([max(1, len(content_words(name))) for name in names])
        twins = np.array([np.exp(10 * (self._facets[0] @ name - 1)).sum() for name in self._facets[0]])
        self._priors = WORDY * np.log(lengths) + CROWDED * np.log(twins) + UNSPOKEN * unspoken

    def texts_of(self, query: Query) -> list[str]:
        """What `rank` will embed, for a caller that has many queries to embed at once."""
        texts = dict.fromkeys([query.text, _context(query), *_candidates(query)])
        return [text for text in texts if text not in self._known]

    def rank(self, query: Query, count: int, embed: Embed) -> list[Match]:
        known = ChainMap(self._embedded(self.texts_of(query), embed), self._known)
        candidates = _candidates(query)
        read = _unit(np.stack([known[text] + self._evoked(text, known[text]) for text in candidates]))
        # By facet, family and candidate.
        cosines = np.stack([_dot(self._facets, word) for word in read], axis=-1)
        # By side, family and candidate.
        likeness = np.stack([_dot(cosines.T, np.array(each)).T for each in (AS_TARGET, AS_SOURCE)])
        affinity = np.stack([self._affinity(text, known[text]) for text in candidates], axis=-1)
        as_target, as_source = np.exp(likeness + affinity)
        scores = (
            np.log(np.einsum("ct,ts,cs->c", as_target, np.exp(_log_priors(query)), as_source))
            + np.dot(AS_SENTENCE, _dot(self._facets, known[query.text]))
            + np.dot(AS_CONTEXT, _dot(self._facets, known[_context(query)]))
            + self._priors
        )
        nearness = np.array(self._kinship.nearness(query))
        shares, families = _softmax(scores), self._kinship.families
        weaker_side = cosines[1:].max(axis=2).min(axis=0)
        fits = (nearness.min(axis=1) >= FITS) | (weaker_side + SHARE_IN_FITTING * shares >= FITS_BY_MEANING)
        return [
            Match(families[at].name, float(shares[at]), bool(fits[at]))
            for at in np.argsort(-scores, kind="stable")[:count]
        ]

    def _embedded(self, texts: list[str], embed: Embed) -> dict[str, Vectors]:
        """Words go apart from a long sentence, since a batch is padded to its longest text."""
        long = [text for text in texts if len(text.split()) > 2 * CONTEXT_WORDS + 3]
        batches = filter(None, (long, [text for text in texts if text not in long]))
        return {
            text: vector
            for batch in batches
            for text, vector in zip(batch, _unit(embed(batch) - self._centre), strict=True)
        }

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

    def _affinity(self, text: str, vector: Vectors) -> Vectors:
        """By side and family: how far the text shares that side's scenes, and is its kin."""
        shared = _dot(self._side_scenes, _unit(_dot(self._titles.T, _dot(self._to_scenes, vector))))
        kin = np.array(self._kinship.nearness(Query(text, text, text)))
        weighted: Vectors = (shared.T * SAME_SCENES + kin * KINSHIP).T
        return weighted

    def _evoked(self, text: str, vector: Vectors) -> Vectors:
        """The scenes that list a word of the text or a relative of it, and those that it is merely like."""
        strengths = 0.5 * _softmax(SHARPNESS * _dot(self._gists, vector))
        for word in content_words(text):
            for name, near in relatives(word).items():
                at = self._scenes_of.get(name, [])
                strengths[at] = np.maximum(strengths[at], near**3)
        return SCENES_IN_A_WORD * min(1.0, float(strengths.sum())) * _unit(_dot(self._titles.T, strengths))


def _scene_map(lists: Sequence[Vectors]) -> Vectors:
    """Ridge regression from the listed words to their scenes, which places an unlisted word too."""
    words, totals = np.concatenate(lists), np.stack([each.sum(axis=0) for each in lists])
    spread = words.T @ words + RIDGE * np.eye(words.shape[1], dtype=words.dtype)
    return np.linalg.solve(spread, totals.T).T


def _candidates(query: Query) -> list[str]:
    """The domains, where there are any, then the words that might be the real ones."""
    domains = [query.target.lower(), query.source.lower()] if query.target else []
    if domains and not query.guessed:
        return domains
    return [*domains, *content_words(query.text)] or [query.text]


def _context(query: Query) -> str:
    """The source with the words around it, which say in what sense it is used; else the whole sentence."""
    words, stem = re.findall(r"[\w']+", query.text.lower()), query.source.lower().rpartition(" ")[2][:5]
    at = next((at for at, word in enumerate(words) if stem and word.startswith(stem)), None)
    return query.text if at is None else " ".join(words[max(0, at - CONTEXT_WORDS) : at + CONTEXT_WORDS + 1])


def _log_priors(query: Query) -> NDArray[np.float64]:
    """Of each candidate as the target, by row, with each as the source."""
    candidates = _candidates(query)
    places = np.arange(len(candidates))
    distance = np.abs(places[:, None] - places)
    priors = np.where(distance == 0, SAME_WORD, APART * np.log(np.maximum(distance, 1)))
    place_of, gains = {word: at for at, word in enumerate(candidates)}, np.zeros_like(priors)
    for target, source, score in query.pairs:
        if target in place_of and source in place_of:
            at = place_of[target], place_of[source]
            gains[at] = max(gains[at], PAIRED * (score - HOPELESS))
    priors += gains
    if query.target:
        priors[:2, :] = priors[:, :2] = -np.inf
        priors[0, 1] = PARSED
    return priors


def _dot(rows: Vectors, vector: Vectors) -> Vectors:
    """Not `@`: its threads spin long after a product, and take a core from the model process."""
    products: Vectors = np.einsum("...d,d->...", rows, vector)
    return products


def _unit(vectors: Vectors) -> Vectors:
    lengths: Vectors = np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return vectors / lengths


def _softmax(scores: Vectors) -> Vectors:
    powers: Vectors = np.exp(scores - scores.max(axis=-1, keepdims=True))
    totals: Vectors = powers.sum(axis=-1, keepdims=True)
    return powers / totals
