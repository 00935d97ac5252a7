"""The default generator: a designer's thumbnail, composed as vector art from the reasoning."""

from collections.abc import Callable

from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import MAX_SEED
from cmig_studio.core.strategy import STRATEGIES
from cmig_studio.core.task import Task
from cmig_studio.generators.base import Capabilities, Drawn, Generator, Request


class SketchGenerator(Generator):
    name = "sketch"
    label = tr("Sketch")

    @property
    def model(self) -> str:
        return ""

    @property
    def capabilities(self) -> Capabilities:
        # It reads no prompt, so there is nothing for a moderation service to check.
        return Capabilities(max_seed=MAX_SEED, moderated=True, concurrency=3)

    def draw(self, request: Request, task: Task, accepted: Callable[[str], None]) -> Drawn:
        from cmig_studio.sketch.draw import brief_for, to_png

        task.check()
        recipe = request.recipe
        # A baseline has no strategy; like the plain sentence, its sketch shows both domains.
        strategy = recipe.strategy if recipe.strategy in STRATEGIES else "dominant"
        brief = brief_for(request.reasoning, strategy, recipe.style, recipe.aspect or "1:1", recipe.seed or 0)
        return Drawn(to_png(brief), cost=0.0)
