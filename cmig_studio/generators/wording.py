"""The words that a service is sent: the prompt, the style, and what to make of a reference."""

from cmig_studio.core.picture import Recipe
from cmig_studio.core.styles import styled_prompt

# In a recipe's `reference`, the sketch of its strategy.
LAYOUT = "layout"

_LAYOUT_NOTE = (
    "The attached picture is a rough sketch of the layout. Follow where it places things and how large, "
    "but not its flat look or any lettering."
)
_REFERENCE_NOTE = "Use the attached picture as a reference."


def prompt_for(recipe: Recipe, *, negative: bool = False, instructed: bool = True) -> str:
    """With `negative`, what to avoid goes elsewhere. Only an `instructed` model is told about a reference."""
    parts = [styled_prompt(recipe.prompt, recipe.style)]
    if not negative and (avoid := recipe.style.avoid.strip(" .\n")):
        parts.append(f"Avoid: {avoid}.")
    if instructed and recipe.reference:
        parts.append(_LAYOUT_NOTE if recipe.reference == LAYOUT else _REFERENCE_NOTE)
    return "\n".join(parts)


def escaped(text: str, brackets: str) -> str:
    """Keeps brackets as text where a server would read them as weights."""
    return text.translate({ord(bracket): f"\\{bracket}" for bracket in brackets})
