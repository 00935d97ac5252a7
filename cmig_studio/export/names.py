"""File names that tell what they hold, suit every system, and never take another file's place."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from pathvalidate import sanitize_filename

from cmig_studio.core.errors import BadInput
from cmig_studio.core.files import write_export
from cmig_studio.core.i18n import tr
from cmig_studio.core.strategy import strategy_title
from cmig_studio.export.item import IMPORT, Item
from cmig_studio.services.keys import redact

# A name may have 255 bytes, and a whole path on Windows 260 characters.
PART_BYTES = 72


def slug(text: str, fallback: str = "") -> str:
    """The words in lower case, in any script, joined by hyphens."""
    plain = unicodedata.normalize("NFC", re.sub("['’]", "", redact(text[:1000])).lower())
    words = "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in plain).split()
    whole = "-".join(words)
    cut = whole.encode()[:PART_BYTES].decode(errors="ignore")
    return sanitize_filename(cut if cut == whole else cut.rpartition("-")[0] or cut) or fallback


def picture_stem(item: Item) -> str:
    recipe = item.picture.recipe
    maker = "" if recipe.generator == IMPORT else recipe.generator
    parts = (item.sentence or tr("picture"), recipe.strategy and strategy_title(recipe.strategy), maker)
    return "_".join(filter(None, map(slug, parts))) or "picture"


def numbered(path: Path, first: int = 1) -> Iterator[Path]:
    """The name, then its alternatives."""
    return (path.with_stem(f"{path.stem}_{number}") if number > 1 else path for number in count(first))


def write_new(folder: Path, stem: str, suffix: str, data: bytes, first: int = 1) -> Path:
    """Writes under the first free name, from the `first` of that stem on."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path in numbered(folder / f"{stem}.{suffix}", first):
            try:
                path.touch(exist_ok=False)
                break
            except FileExistsError:
                continue
    except OSError as error:
        raise BadInput(tr("Can't write {path}: {cause}.").format(path=folder, cause=error.strerror)) from None
    try:
        write_export(path, data)
    except BadInput:
        path.unlink(missing_ok=True)
        raise
    return path
