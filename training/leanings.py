"""Estimates every frequent word's leanings from the seed lists: `python -m training.leanings`."""

from pathlib import Path

import numpy as np
import rtoml
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from cmig_studio.lexicon.dictionary import headwords
from cmig_studio.lexicon.leanings import TABLE
from cmig_studio.lexicon.lookup import lexicon

MODEL = "sentence-transformers/all-mpnet-base-v2"
SEEDS = Path(__file__).parent / "data" / "seeds.toml"
# Firm enough that a seed scores much as its unlisted neighbours do.
FREEDOM = 4
Vectors = NDArray[np.float32]


def vocabulary() -> list[str]:
    words = {word for word, pos, uses in headwords() if pos == "v" or (uses and pos != "r")}
    words |= {word for concept in lexicon().concepts.values() for word in (concept.name, *concept.synonyms)}
    return sorted(filter(str.isalpha, words))


def embed(words: list[str]) -> Vectors:
    from sentence_transformers import SentenceTransformer

    return np.asarray(SentenceTransformer(MODEL).encode(words, batch_size=256, normalize_embeddings=True))


def shares(words: list[str], vectors: Vectors, classes: tuple[str, ...]) -> Vectors:
    """For each word, the probability of each class."""
    seeds, row = rtoml.load(SEEDS), {word: at for at, word in enumerate(words)}
    examples = [
        (row[word], label)
        for label, name in enumerate(classes)
        for word in seeds[name].split()
        if word in row
    ]
    rows, labels = map(list, zip(*examples, strict=True))
    model = LogisticRegression(C=FREEDOM, class_weight="balanced", max_iter=500).fit(vectors[rows], labels)
    return np.asarray(model.predict_proba(vectors))


def write(words: list[str], vectors: Vectors) -> None:
    roles = shares(words, vectors, ("topic", "image", "plain"))[:, :2]
    touch = shares(words, vectors, ("tangible", "intangible"))[:, :1]
    life = shares(words, vectors, ("living", "lifeless"))[:, :1]
    percents = np.rint(100 * np.hstack([roles, touch, life])).astype(int)
    lines = ["\t".join([word, *map(str, row)]) for word, row in zip(words, percents, strict=True)]
    heading = "# Made by training/leanings.py. Word, then in percent: topic, image, tangible, living."
    TABLE.write_text("\n".join([heading, *lines, ""]), encoding="utf-8")


if __name__ == "__main__":
    known = vocabulary()
    write(known, embed(known))
