"""Sketches that are not stored: the live ones, an idea's preview, and a kept one as SVG."""

from pathlib import Path

from cmig_studio.core.aspect import ASPECTS
from cmig_studio.core.errors import BadInput
from cmig_studio.core.files import write_export
from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import Picture
from cmig_studio.core.reasoning import Idea
from cmig_studio.core.strategy import STRATEGIES, Strategy
from cmig_studio.reasoning.builtin.reasoner import BuiltinReasoner
from cmig_studio.sketch.draw import SketchBrief, brief_for, to_image, to_svg
from cmig_studio.studio import thinking
from cmig_studio.studio.document import Document


class Sketches:
    def __init__(self, document: Document) -> None:
        self._document = document

    def live(self, metaphor_id: str, strategy: Strategy, seed: int = 0) -> SketchBrief:
        project, reasoning = self._document.project, self._document.metaphor(metaphor_id).reasoning
        return brief_for(reasoning, strategy, project.style, project.aspect, seed)

    def kept(self, picture: Picture) -> SketchBrief:
        recipe = picture.recipe
        if recipe.generator != "sketch" or recipe.strategy not in STRATEGIES or recipe.aspect not in ASPECTS:
            raise BadInput(tr("Only a sketch can be saved as SVG."))
        reasoning = self._document.reasoning_of(picture)
        return brief_for(reasoning, recipe.strategy, recipe.style, recipe.aspect, recipe.seed or 0)

    def preview(self, idea: Idea) -> SketchBrief:
        """It costs nothing, whichever reasoner had the idea."""
        reasoning = thinking.from_idea(idea, BuiltinReasoner())
        return brief_for(reasoning, "dominant", self._document.project.style, "1:1", 0)

    def save_svg(self, sketch: SketchBrief, path: Path) -> None:
        write_export(path, to_svg(sketch).encode())

    def warm_up(self) -> None:
        """Loads the lexicon, the pictograms and the decoders, so that no keystroke waits for them."""
        from cmig_studio.core import imaging

        imaging.formats()
        to_image(self.preview(Idea("Ideas are seeds", "idea", "seed", "")), 8)
