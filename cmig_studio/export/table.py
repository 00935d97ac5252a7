"""Recipes, scores and ratings as a CSV file whose text stays text in a spreadsheet."""

import csv
import io
from collections.abc import Iterable
from datetime import datetime

from cmig_studio.core.picture import METRICS, Metric, Picture, Score
from cmig_studio.core.reasoning import Reasoning
from cmig_studio.services.keys import redact

COLUMNS = (
    *("id", "metaphor", "target", "source", "meaning", "kept", "removed", "strategy", "prompt", "style"),
    *("generator", "model", "quality", "seed", "width", "height", "cost_usd", "created", "stars", "flag"),
    *METRICS,
    "client_note",
)
_FORMULA_MARKS = tuple("=+-@＝＋－＠")
# A spreadsheet rounds a longer number.
_EXACT_DIGITS = 15


def write_table(rows: Iterable[tuple[Picture, Reasoning, dict[Metric, Score]]]) -> bytes:
    file = io.StringIO()
    writer = csv.DictWriter(file, COLUMNS)
    writer.writeheader()
    for row in rows:
        writer.writerow(
            {name: inert(cell) if isinstance(cell, str) else cell for name, cell in _row(*row).items()}
        )
    # The mark tells Excel that the file is UTF-8.
    return file.getvalue().encode("utf-8-sig")


def _row(picture: Picture, reasoning: Reasoning, scores: dict[Metric, Score]) -> dict[str, object]:
    recipe, marks = picture.recipe, picture.marks
    return {
        "id": picture.id,
        "metaphor": recipe.text or reasoning.text,
        "target": reasoning.target,
        "source": reasoning.source,
        "meaning": reasoning.meaning_text,
        "kept": ", ".join(reasoning.kept),
        "removed": ", ".join(reasoning.removed),
        "strategy": recipe.strategy,
        "prompt": recipe.prompt,
        "style": recipe.style.name,
        "generator": recipe.generator,
        "model": recipe.model,
        "quality": recipe.quality,
        "seed": "" if recipe.seed is None else str(recipe.seed),
        "width": picture.width,
        "height": picture.height,
        "cost_usd": recipe.cost,
        "created": datetime.fromtimestamp(picture.created).astimezone().isoformat(timespec="seconds"),
        "stars": marks.stars,
        "flag": "" if marks.flag == "none" else marks.flag,
        **{metric: score.value for metric, score in scores.items()},
        "client_note": marks.note.text if marks.note.for_client else "",
    }


def inert(text: str) -> str:
    """An apostrophe leads any cell that a spreadsheet would run or round, and any that began with one."""
    text = redact(text.replace("\0", ""))
    rounded = text.isdigit() and len(text) > _EXACT_DIGITS
    return f"'{text}" if rounded or text.lstrip().startswith(_FORMULA_MARKS) or text.startswith("'") else text
