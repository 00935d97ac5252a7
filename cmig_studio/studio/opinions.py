"""What can be said of a stored picture today: its standing, and whether it still fits the reasoning."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from cmig_studio.core.picture import Metric, Picture, Score
from cmig_studio.core.strategy import STRATEGIES
from cmig_studio.scoring.opinion import Standing, standings, suggest
from cmig_studio.studio.document import Document

Answer = TypeVar("Answer")


class Opinions:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._answers: dict[Hashable, Any] = {}
        self._revision = -1

    def scores(self, picture: Picture) -> dict[Metric, Score]:
        """Its scores, less any that were measured against a meaning that has since changed."""
        meaning = self._document.yardstick(picture).meaning_text
        measured = picture.scores.measured.items()
        return {name: score for name, score in measured if name == "literal_pull" or score.against == meaning}

    def standing(self, picture: Picture, metric: Metric) -> Standing | None:
        """Its rank among the pictures of its metaphor."""
        if metric not in self.scores(picture):
            return None
        rivals = self._document.pictures
        table = self._remembered(
            (picture.metaphor, metric), lambda: standings(rivals(picture.metaphor), metric)
        )
        return table.get(picture.id)

    def best(self, metaphor_id: str, strategy: str) -> Picture | None:
        """Best of N: the one to suggest among a strategy's pictures."""
        pictures = self._document.pictures
        return self._remembered(
            (metaphor_id, "best", strategy),
            lambda: suggest(each for each in pictures(metaphor_id) if each.recipe.strategy == strategy),
        )

    def is_out_of_date(self, picture: Picture) -> bool:
        """Whether the reasoning or the style has moved on since the picture was made."""
        recipe, project = picture.recipe, self._document.project
        if recipe.strategy not in STRATEGIES or picture.version is None:
            return False
        then, now = self._document.reasoning_of(picture), self._document.metaphor(picture.metaphor).reasoning
        if recipe.generator == "sketch" and (
            then.pictograms != now.pictograms or recipe.aspect != project.aspect
        ):
            return True
        same_reading = (then.target, then.source, then.kept) == (now.target, now.source, now.kept)
        same_prompt = then.prompt(recipe.strategy).text == now.prompt(recipe.strategy).text
        return not (same_reading and same_prompt and recipe.style == project.style)

    def _remembered(self, key: Hashable, work: Callable[[], Answer]) -> Answer:
        """Ranking thousands of pictures takes too long to repeat at each keystroke."""
        if self._revision != self._document.picture_revision:
            self._answers, self._revision = {}, self._document.picture_revision
        if key not in self._answers:
            self._answers[key] = work()
        answer: Answer = self._answers[key]
        return answer
