"""What differs between two reasonings or two recipes, word by word."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import Recipe
from cmig_studio.core.reasoning import Judgement, Reasoning, Step
from cmig_studio.core.strategy import STRATEGIES, strategy_title
from cmig_studio.core.styles import style_name
from cmig_studio.studio.thinking import step_title

# Matching is quadratic at worst, so texts longer than any prompt are shown as replaced whole.
MAX_WORDS_MATCHED = 1000

Fate = Literal["same", "removed", "added"]


class Piece(NamedTuple):
    text: str
    fate: Fate


class Difference(NamedTuple):
    title: str
    pieces: list[Piece]


def compare_words(old: Sequence[str], new: Sequence[str]) -> list[Piece]:
    matcher = SequenceMatcher(None, old[:MAX_WORDS_MATCHED], new[:MAX_WORDS_MATCHED], autojunk=False)
    pieces, old_done, new_done = [], 0, 0
    for old_start, new_start, size in [*matcher.get_matching_blocks()[:-1], (len(old), len(new), 0)]:
        pieces += [
            Piece(" ".join(old[old_done:old_start]), "removed"),
            Piece(" ".join(new[new_done:new_start]), "added"),
            Piece(" ".join(new[new_start : new_start + size]), "same"),
        ]
        old_done, new_done = old_start + size, new_start + size
    return [piece for piece in pieces if piece.text]


def between_reasonings(old: Reasoning, new: Reasoning) -> list[Difference]:
    return _between(_facts_of_reasoning(old), _facts_of_reasoning(new))


def between_recipes(old: Recipe, new: Recipe) -> list[Difference]:
    return _between(_facts_of_recipe(old), _facts_of_recipe(new))


def telling_apart(recipes: Sequence[Recipe]) -> list[str]:
    """For each recipe, a line of the short facts in which the recipes are not all alike."""
    tables = [_facts_of_recipe(recipe) for recipe in recipes]
    titles = [title for title in tables[0] if any(table[title] != tables[0][title] for table in tables)]
    prompts = list(dict.fromkeys(recipe.prompt for recipe in recipes))

    def fact(title: str, recipe: Recipe, words: list[str]) -> str:
        if title == tr("Prompt"):
            return tr("prompt {letter}").format(letter=chr(ord("A") + prompts.index(recipe.prompt)))
        return tr("seed {seed}").format(seed=recipe.seed) if title == tr("Seed") else " ".join(words)

    return [
        " · ".join(fact(title, recipe, table[title]) for title in titles if table[title])
        for recipe, table in zip(recipes, tables, strict=True)
    ]


def _between(old: dict[str, list[str]], new: dict[str, list[str]]) -> list[Difference]:
    return [
        Difference(title, compare_words(old[title], new[title])) for title in old if old[title] != new[title]
    ]


def _facts_of_reasoning(reasoning: Reasoning) -> dict[str, list[str]]:
    return {
        tr("Metaphor"): reasoning.text.split(),
        tr("Target"): _whole(reasoning.target),
        tr("Source"): _whole(reasoning.source),
        tr("Meaning"): reasoning.meaning_text.split(),
        tr("Kept"): list(reasoning.kept),
        tr("Removed"): list(reasoning.removed),
        tr("Dependency"): _level(reasoning.dependency),
        tr("Interference"): _level(reasoning.interference),
        tr("Pictograms"): list(reasoning.pictograms.values()),
        **{step_title(strategy): reasoning.prompt(strategy).text.split() for strategy in STRATEGIES},
    }


def _facts_of_recipe(recipe: Recipe) -> dict[str, list[str]]:
    style = recipe.style
    return {
        tr("Strategy"): _whole(strategy_title(recipe.strategy)),
        tr("Generator"): _whole(recipe.model or recipe.generator),
        tr("Seed"): _whole("" if recipe.seed is None else str(recipe.seed)),
        tr("Quality"): _whole(recipe.quality),
        tr("Aspect ratio"): _whole(recipe.aspect),
        tr("Style"): _whole(style_name(style))
        or [*style.medium.split(), *style.mood.split(), *style.palette],
        tr("Avoid"): _whole("" if style.name else style.avoid),
        tr("Reference image"): _whole(tr("with a reference") if recipe.reference else ""),
        tr("Metaphor"): recipe.text.split(),
        tr("Prompt"): recipe.prompt.split(),
    }


def _whole(text: str) -> list[str]:
    return [text] if text else []


def _level(step: Step[Judgement] | None) -> list[str]:
    return [tr("High") if step.value.level == "high" else tr("Low")] if step else []
