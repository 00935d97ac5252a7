"""Breaks and shapes text in any script. Qt finds the system's fonts, and needs a QGuiApplication."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontDatabase, QRawFont, QTextLayout, QTextLine, QTextOption

from cmig_studio.core.paths import package_folder
from cmig_studio.export.deck.page import Type

# Text is shaped at this size, and scaled.
EM = 1000
DISPLAY_SIZE = 20
BALANCED_LINES = 4
# No line holds more characters to the em, even of narrow letters.
_DENSEST = 5
_FLAGS = QTextLayout.GlyphRunRetrievalFlag


class Cluster(NamedTuple):
    """Glyphs that stand for some characters together, such as a ligature. Sizes are thousandths of an em."""

    text: str
    x: float
    advance: float
    font: QRawFont
    # Each glyph's index, and its place from the cluster's origin.
    glyphs: tuple[tuple[int, float, float], ...]


class Line(NamedTuple):
    # From left to right.
    clusters: list[Cluster]
    width: float


class Fit(NamedTuple):
    text: str
    height: float
    rest: str


def runs_right_to_left(paragraph: str) -> bool:
    kinds = map(unicodedata.bidirectional, paragraph)
    return next((kind for kind in kinds if kind in ("L", "R", "AL")), "L") != "L"


class Typesetter:
    def __init__(self, family: str = "") -> None:
        """By default the studio's own typeface."""
        self._is_inter, self._family = not family, family or _inter()
        # The characters set so far that no font has.
        self.unknown: set[str] = set()

    def fit(self, text: str, type: Type, width: float, height: float) -> Fit:
        """As many whole lines as the room holds, and the text that is left."""
        used, taken = -type.gap, 0
        for paragraph in text.split("\n"):
            room = int((height - used - type.gap + 0.01) // type.leading)
            if room < 1:
                break
            part = paragraph[: int((room + 1) * width / type.size * _DENSEST) + 1]
            layout = self._broken(part, type, width, room)
            last = layout.lineAt(layout.lineCount() - 1)
            length = len(_sliced(part, 0, last.textStart() + last.textLength()))
            used += type.gap + layout.lineCount() * type.leading
            taken += length
            if length < len(paragraph):
                break
            taken += 1
        return Fit(text[:taken].rstrip(), max(0, used), text[taken:].lstrip())

    def shortened(self, text: str, type: Type, width: float, lines: int = 1) -> str:
        """For a caption that repeats what stands in full elsewhere."""
        fit = self.fit(text, type, width, lines * type.leading)
        if not fit.rest:
            return text
        kept = fit.text
        while kept and self.fit(f"{kept}…", type, width, lines * type.leading).rest:
            kept = kept[:-1].rstrip()
        return f"{kept}…"

    def lines(self, paragraph: str, type: Type, width: float) -> list[Line]:
        layout = self._broken(paragraph, type, width)
        if 1 < layout.lineCount() <= BALANCED_LINES:
            layout = self._evened(layout, paragraph, type, width)
        shaped = [list(_clusters(layout.lineAt(index), paragraph)) for index in range(layout.lineCount())]
        self.unknown.update(each.text for line in shaped for each in line if each.glyphs[0][0] == 0)
        return [_line(clusters, type) for clusters in shaped]

    def _evened(self, layout: QTextLayout, paragraph: str, type: Type, width: float) -> QTextLayout:
        """A heading's lines get alike lengths, and other text loses a last line of one short word."""
        count = layout.lineCount()
        for percent in range(97, 55, -3):
            last = layout.lineAt(count - 1).naturalTextWidth() * type.size / EM
            narrower = self._broken(paragraph, type, width * percent / 100)
            splits_a_word = narrower.minimumWidth() > EM * width * percent / 100 / type.size
            if narrower.lineCount() > count or splits_a_word or (not type.strong and last > width / 4):
                break
            layout = narrower
        return layout

    def _broken(self, paragraph: str, type: Type, width: float, most: int | None = None) -> QTextLayout:
        option = QTextOption(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute)
        option.setUseDesignMetrics(True)
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        ways = Qt.LayoutDirection
        option.setTextDirection(ways.RightToLeft if runs_right_to_left(paragraph) else ways.LeftToRight)
        layout = QTextLayout(_with_curled_quotes(paragraph), self._font(type))
        layout.setTextOption(option)
        layout.setCacheEnabled(True)
        layout.beginLayout()
        while layout.lineCount() != most and (line := layout.createLine()).isValid():
            line.setLineWidth(EM * width / type.size)
        layout.endLayout()
        return layout

    def _font(self, type: Type) -> QFont:
        font = QFont(self._family)
        font.setPixelSize(EM)
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        # Inter takes its weight from the axis, and the fonts that fill in for it from `setWeight`.
        if self._is_inter:
            font.setVariableAxis(QFont.Tag("wght"), 600 if type.strong else 400)
            font.setVariableAxis(QFont.Tag("opsz"), 32 if type.size >= DISPLAY_SIZE else 14)
        if type.strong:
            font.setWeight(QFont.Weight.DemiBold if self._is_inter else QFont.Weight.Bold)
        return font


@cache
def _inter() -> str:
    file = package_folder("fontpkg_inter") / "files" / "Inter[opsz,wght].ttf"
    return QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(file)))[0]


def _with_curled_quotes(text: str) -> str:
    """Only the shapes change: a reader who copies the text gets what was typed."""
    return re.sub(r'(?<!\S)"([^"]+)"(?!\w)', r"“\1”", re.sub(r"(?<=[^\W\d])'(?=[^\W\d])", "’", text))


def _sliced(text: str, start: int, end: int) -> str:
    """Qt counts in UTF-16."""
    return text.encode("utf-16-le")[2 * start : 2 * end].decode("utf-16-le", errors="ignore")


def _clusters(line: QTextLine, paragraph: str) -> Iterator[Cluster]:
    start, length = line.textStart(), line.textLength()
    fonts: dict[int, QRawFont] = {}
    glyphs: dict[int, list[tuple[int, float, float]]] = defaultdict(list)
    for run in line.glyphRuns(start, length, _FLAGS.RetrieveAll):
        for glyph, place, index in zip(run.glyphIndexes(), run.positions(), run.stringIndexes(), strict=True):
            fonts[index] = run.rawFont()
            glyphs[index].append((glyph, place.x(), place.y() - line.y() - line.ascent()))
    for index, end in pairwise([*sorted(glyphs), start + length]):
        font, x = fonts[index], min(left for _, left, _ in glyphs[index])
        advances = font.advancesForGlyphIndexes([glyph for glyph, _, _ in glyphs[index]])
        right = max(left + advance.x() for (_, left, _), advance in zip(glyphs[index], advances, strict=True))
        placed = tuple((glyph, round(left - x), round(y)) for glyph, left, y in glyphs[index])
        yield Cluster(_sliced(paragraph, index, end), x, round(right - x), font, placed)


def _line(clusters: list[Cluster], type: Type) -> Line:
    clusters.sort(key=lambda cluster: cluster.x)
    inked = [cluster for cluster in clusters if cluster.text.strip()]
    left, right = (inked[0].x, inked[-1].x + inked[-1].advance) if inked else (0, 0)
    return Line([each._replace(x=each.x - left) for each in clusters], (right - left) * type.size / EM)
