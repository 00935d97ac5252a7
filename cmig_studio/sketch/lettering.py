"""Sets a word as a block of poster capitals, in Inter or in a system font that has its script."""

import os
import textwrap
from functools import cache, lru_cache
from pathlib import Path

from PySide6.QtGui import QTransform

from cmig_studio.core.paths import package_folder
from cmig_studio.sketch.fonts import EM, Font, open_font, set_line
from cmig_studio.sketch.geometry import Box, joined
from cmig_studio.sketch.glyph import Glyph, measure

_LONGEST_LINE = 18
_FONT_FOLDERS = (
    "/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "/System/Library/Fonts",
    "/Library/Fonts", "~/Library/Fonts", "$WINDIR/Fonts",
)  # fmt: skip


@lru_cache(maxsize=128)
def lettering(words: str, most_lines: int = 3) -> Glyph | None:
    """None where there is nothing to set, or no font on this machine can set it."""
    text = "".join(filter(str.isprintable, " ".join(words.upper().split())))
    font = _font_for(frozenset(filter(str.isalpha, text)))
    if font is None:
        return None
    longest_word = max(map(len, text.split()), default=0)
    width = min(_LONGEST_LINE, max(longest_word, len(text) // 2, 6)) if most_lines > 1 else 2 * _LONGEST_LINE
    rows = textwrap.wrap(text, width, max_lines=most_lines, placeholder="…")
    lines = [(contours, Box.of(joined(contours))) for row in rows if (contours := set_line(font, row))]
    if not lines:
        return None
    widest = max(box.width for _, box in lines)
    block, top = [], 0.0
    for contours, box in lines:
        # Short lines grow towards the full measure, as wood type is set.
        scale = min(widest / max(box.width, 1), 1.7)
        place = QTransform(scale, 0, 0, scale, -box.left * scale, top - box.top * scale)
        block += [place.map(contour) for contour in contours]
        top += box.height * scale + 0.12 * EM
    return measure(block, lettering=True)


@lru_cache(maxsize=128)
def _font_for(letters: frozenset[str]) -> Font | None:
    def has_all(font: Font) -> bool:
        return all(font.get_nominal_glyph(ord(letter)) for letter in letters)

    inter = open_font(package_folder("fontpkg_inter") / "files" / "Inter[opsz,wght].ttf")
    return inter if has_all(inter) else next(filter(has_all, map(open_font, _system_fonts())), None)


@cache
def _system_fonts() -> list[Path]:
    """Bold sans-serif faces first. Apple's LastResort has a box for every character."""
    folders = [Path(os.path.expandvars(folder)).expanduser() for folder in _FONT_FOLDERS]
    files = [file for folder in folders for file in folder.rglob("*.[ot]t[fc]") if os.access(file, os.R_OK)]
    fonts = [file for file in files if "LastResort" not in file.name]
    return sorted(
        fonts, key=lambda file: ("Sans" not in file.name, not file.stem.endswith("Bold"), file.name)
    )
