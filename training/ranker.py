"""Trains the ranker of implied figures on the model-labelled sentences: `python -m training.ranker`."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from sklearn.feature_extraction import DictVectorizer

from cmig_studio.reasoning.builtin.parsing.features import Features, described
from cmig_studio.reasoning.builtin.parsing.implied import WEIGHTS

DATA = Path(__file__).parent / "data"
MARK = re.compile(r"[][{}]")
PENALTY = 1.5
FOLDS = 5
# A feature needs this many sentences behind it.
FEWEST_SENTENCES = 4
# The bias is set so that this share of unseen literal sentences, many of them near misses, is called literal.
LITERAL_SHARE = 0.83


class Example(NamedTuple):
    """The options are the literal reading, which has no features, and then each proposed pair."""

    options: list[Features]
    right: list[bool]


def example(line: str) -> Example:
    def marked(bracket: str) -> set[int]:
        return {len(MARK.sub("", line[:at])) for at, letter in enumerate(line) if letter == bracket}

    targets, sources = marked("["), marked("{")
    found = Example([{}], [not sources])
    for sentence, link, features in described(MARK.sub("", line)):
        target, source = (sentence.tokens[span.head].start for span in (link.target, link.source))
        found.options.append(features)
        found.right.append(target in targets and source in sources)
    return found


def read(name: str) -> list[Example]:
    lines = (DATA / name).read_text(encoding="utf-8").splitlines()
    return [example(line) for line in lines if line and not line.startswith("#")]


def fit(examples: list[Example]) -> Features:
    """The weights under which the right options are likeliest: a softmax over each sentence's options."""
    examples = [one for one in examples if any(one.right)]
    support = Counter(name for one in examples for name in set[str]().union(*one.options))
    columns = DictVectorizer().fit([{name: 1 for name in support if support[name] >= FEWEST_SENTENCES}])
    matrix = columns.transform([option for one in examples for option in one.options])
    right = np.concatenate([one.right for one in examples])
    owner = np.repeat(np.arange(len(examples)), [len(one.right) for one in examples])

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds = np.exp(matrix @ weights)
        total, wanted = np.bincount(owner, odds), np.bincount(owner, odds * right)
        slope = matrix.T @ (odds / total[owner] - odds * right / wanted[owner])
        return np.log(total / wanted).sum() + PENALTY * weights @ weights, slope + 2 * PENALTY * weights

    best = minimize(loss, np.zeros(matrix.shape[1]), jac=True, method="L-BFGS-B")
    return dict(zip(columns.feature_names_, best.x, strict=True))


def best_pair(one: Example, weights: Features) -> tuple[float, bool]:
    """The top pair's score, and whether it is right."""
    scores = [sum(weights.get(name, 0) * value for name, value in option.items()) for option in one.options]
    return max(zip(scores[1:], one.right[1:], strict=True), default=(-99, False))


def cross_validate(examples: list[Example]) -> float:
    """Prints the accuracy on unseen sentences, and returns the score below which a sentence is literal."""
    literal: list[tuple[float, bool]] = []
    figurative: list[tuple[float, bool]] = []
    for fold in range(FOLDS):
        weights = fit([one for at, one in enumerate(examples) if at % FOLDS != fold])
        for one in examples[fold::FOLDS]:
            (literal if one.right[0] else figurative).append(best_pair(one, weights))
    threshold = float(np.quantile([score for score, _ in literal], LITERAL_SHARE))
    proposed = np.mean([any(one.right) for one in examples if not one.right[0]])
    first = np.mean([is_right for _, is_right in figurative])
    found = np.mean([is_right and score > threshold for score, is_right in figurative])
    print(f"{len(figurative)} figurative and {len(literal)} literal sentences, {FOLDS}-fold cross-validation")
    print(f"the right pair is proposed {proposed:.1%}, first {first:.1%}, first and figurative {found:.1%}")
    return threshold


def main() -> None:
    examples = read("figurative.txt") + read("literal.txt")
    weights = fit(examples)
    weights["bias"] -= cross_validate(examples)
    lines = [f'"{name}" = {weight:.2f}' for name, weight in sorted(weights.items()) if abs(weight) >= 0.02]
    heading = "# Made by training/ranker.py. A pair scores the sum of its features, each times its weight."
    WEIGHTS.write_text("\n".join([heading, *lines, ""]), encoding="utf-8")


if __name__ == "__main__":
    main()
