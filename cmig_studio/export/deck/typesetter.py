"""Breaks and shapes text in any script. Qt finds the system's fonts, and needs a QGuiApplication."""

import re
import unicodedata
from functools import cache
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontDatabase, QRawFont, QTextCharFormat, QTextLayout, QTextLine, QTextOption

from cmig_studio.core.paths import package_folder
from cmig_studio.export.deck.page import Type

# Text is shaped at this size, and scaled.
EM = 1000
DISPLAY_SIZE = 20
BALANCED_LINES = 4
# No line holds more characters to the em, even of narrow letters.
_DENSEST = 5
# Fonts that suit Inter better than a system's first choice: what calls for one, what it sets, its names.
# Japanese and Korean share characters with Chinese, and draw them differently.
_EAST_ASIAN = "[\u3000-\u9fff\uac00-\ud7af\uff00-\uffef]+"
_COMPANIONS = (
    ("[\u0600-\u06ff]", "[\u0600-\u06ff\u200c]+", ("Noto Sans Arabic", "Geeza Pro", "Segoe UI")),
    ("[\u0590-\u05ff]", "[\u0590-\u05ff]+", ("Noto Sans Hebrew", "Arial Hebrew", "Segoe UI")),
    ("[\u4e00-\u9fff]", _EAST_ASIAN, ("Noto Sans CJK SC", "PingFang SC", "Microsoft YaHei")),
    ("[\uac00-\ud7af]", _EAST_ASIAN, ("Noto Sans CJK KR", "Apple SD Gothic Neo", "Malgun Gothic")),
    ("[\u3040-\u30ff]", _EAST_ASIAN, ("Noto Sans CJK JP", "Hiragino Sans", "Yu Gothic")),
)


class Cluster(NamedTuple):
    """Glyphs that stand for some characters together, such as a ligature. Sizes are thousandths of an em."""

    text: str
    x: float
    advance: int
    font: QRawFont
    # Each glyph's index, and its place from the cluster's origin.
    glyphs: tuple[tuple[int, int, int], ...]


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
        shaped = [_clusters(layout, layout.lineAt(index), paragraph) for index in range(layout.lineCount())]
        self.unknown.update(
            each.text for line in shaped for each in line if any(not glyph for glyph, _, _ in each.glyphs)
        )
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
        layout = QTextLayout(_with_curled_quotes(paragraph), self._font(type, paragraph))
        layout.setTextOption(option)
        layout.setFormats(_companions(paragraph))
        layout.setCacheEnabled(True)
        layout.beginLayout()
        while layout.lineCount() != most and (line := layout.createLine()).isValid():
            line.setLineWidth(EM * width / type.size)
        layout.endLayout()
        return layout

    def _font(self, type: Type, paragraph: str) -> QFont:
        font = QFont(self._family)
        # Inter would turn the end of a tag or a comment into an arrow.
        if re.search("<[-=]|[-=]>", paragraph):
            font.setFeature(QFont.Tag("calt"), 0)
        font.setPixelSize(EM)
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        # Inter takes its weight from the axis, and the fonts that fill in for it from `setWeight`.
        if self._is_inter:
            font.setVariableAxis(QFont.Tag("wght"), 600 if type.strong else 400)
            font.setVariableAxis(QFont.Tag("opsz"), 32 if type.size >= DISPLAY_SIZE else 14)
        if type.strong:
            font.setWeight(QFont.Weight.Bold)
        return font


@cache
def _inter() -> str:
    file = package_folder("fontpkg_inter") / "files" / "Inter[opsz,wght].ttf"
    return QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(file)))[0]


def _companions(paragraph: str) -> list[QTextLayout.FormatRange]:
    families = {
        letters: family
        for sign, letters, names in _COMPANIONS
        if re.search(sign, paragraph) and (family := next(filter(QFontDatabase.hasFamily, names), ""))
    }
    ranges = []
    for letters, family in families.items():
        look = QTextCharFormat()
        look.setFontFamilies([family])
        for run in re.finditer(letters, paragraph):
            span = QTextLayout.FormatRange()
            span.start, span.length = len(paragraph[: run.start()].encode("utf-16-le")) // 2, len(run[0])
            span.format = look
            ranges.append(span)
    return ranges


def _with_curled_quotes(text: str) -> str:
    """Only the shapes change: a reader who copies the text gets what was typed."""
    return re.sub(r'(?<!\S)"([^"]+)"(?!\w)', r"“\1”", re.sub(r"(?<=[^\W\d])'(?=[^\W\d])", "’", text))


def _sliced(text: str, start: int, end: int) -> str:
    """Qt counts in UTF-16."""
    return text.encode("utf-16-le")[2 * start : 2 * end].decode("utf-16-le", errors="ignore")


def _clusters(layout: QTextLayout, line: QTextLine, paragraph: str) -> list[Cluster]:
    """Asks for one character at a time: a run's own string indexes are wrong where fonts change."""
    clusters: list[Cluster] = []
    start, baseline = line.textStart(), line.y() + line.ascent()
    seen: set[tuple[int, float, float]] = set()
    while start < line.textStart() + line.textLength():
        end = layout.nextCursorPosition(start)
        text, joined = _sliced(paragraph, start, end), False
        for run in line.glyphRuns(start, end - start):
            found = [
                (glyph, at.x(), at.y() - baseline)
                for glyph, at in zip(run.glyphIndexes(), run.positions(), strict=True)
            ]
            # The later characters of a ligature give its glyph again.
            if new := [each for each in found if each not in seen]:
                clusters.append(_cluster("" if joined else text, run.rawFont(), new))
                joined = True
            seen.update(found)
        if clusters and not joined and text.strip():
            clusters[-1:] = _with_more_text(clusters[-1], text)
        start = end
    return clusters


def _with_more_text(ligature: Cluster, text: str) -> list[Cluster]:
    """PDF readers reverse right-to-left text letter by letter, so there each letter gets half of the room."""
    if not runs_right_to_left(text):
        return [ligature._replace(text=ligature.text + text)]
    half = ligature.advance // 2
    glyphs = tuple((glyph, x - half, y) for glyph, x, y in ligature.glyphs)
    first = ligature._replace(x=ligature.x + half, advance=ligature.advance - half, glyphs=glyphs)
    return [first, Cluster(text, ligature.x, half, ligature.font, ())]


def _cluster(text: str, font: QRawFont, glyphs: list[tuple[int, float, float]]) -> Cluster:
    advances = font.advancesForGlyphIndexes([glyph for glyph, _, _ in glyphs])
    left = min(x for _, x, _ in glyphs)
    right = max(x + advance.x() for (_, x, _), advance in zip(glyphs, advances, strict=True))
    placed = tuple((glyph, round(x - left), round(y)) for glyph, x, y in glyphs)
    return Cluster(text, left, round(right - left), font, placed)


def _line(clusters: list[Cluster], type: Type) -> Line:
    clusters.sort(key=lambda cluster: cluster.x)
    inked = [cluster for cluster in clusters if cluster.text.strip()]
    left, right = (inked[0].x, inked[-1].x + inked[-1].advance) if inked else (0, 0)
    return Line([each._replace(x=each.x - left) for each in clusters], (right - left) * type.size / EM)
