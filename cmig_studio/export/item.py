"""One picture on its way out, and what may be said of where it came from."""

from pathlib import Path

from msgspec import Struct

from cmig_studio.core.picture import Picture
from cmig_studio.core.reasoning import Reasoning
from cmig_studio.export.metadata import MADE_BY_AI, AiLabel, read_embedded

# What stands in a recipe where no generator of ours ran.
IMPORT, BY_HAND = "import", "by hand"
SKETCH = "sketch"


class Item(Struct, frozen=True):
    picture: Picture
    # The reasoning that it was made from.
    reasoning: Reasoning
    image: Path | bytes

    @property
    def sentence(self) -> str:
        return self.picture.recipe.text or self.reasoning.text


def ai_label(item: Item) -> AiLabel:
    """No model draws a sketch, and an import is labelled only if its own file says so."""
    from cmig_studio.core.imaging import file_bytes

    generator = item.picture.recipe.generator
    if generator in (IMPORT, BY_HAND):
        return read_embedded(file_bytes(item.image)).ai_label or ("" if generator == IMPORT else MADE_BY_AI)
    return "" if generator == SKETCH else MADE_BY_AI
