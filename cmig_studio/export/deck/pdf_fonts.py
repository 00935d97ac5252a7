"""The fonts of a PDF, with one glyph for each cluster of characters that the pages use.

Qt's own PDF writer guesses a glyph's characters from the font, so ligatures, Devanagari and some Chinese
can't be searched or copied. Here each glyph is made for its characters.
"""

import hashlib
import io
import re

import pydyf
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from PySide6.QtGui import QPainterPath

from cmig_studio.export.deck.typesetter import EM, Cluster

ASCENT, DESCENT = 900, -240
# A character map takes at most this many entries in a block.
_MAP_BLOCK = 100


def outline(cluster: Cluster) -> QPainterPath:
    path = QPainterPath()
    for glyph, x, y in cluster.glyphs:
        path.addPath(cluster.font.pathForGlyph(glyph).translated(x, y))
    return path


class PdfFont:
    def __init__(self, name: str) -> None:
        self._name = re.sub(r"[^A-Za-z0-9-]", "", name)[:60]
        self._clusters: list[Cluster] = []
        self._codes: dict[object, int] = {}

    def code(self, cluster: Cluster) -> int:
        key = cluster.text, cluster.glyphs
        if key not in self._codes:
            self._clusters.append(cluster)
            self._codes[key] = len(self._clusters)
        return self._codes[key]

    def embed(self, pdf: pydyf.PDF) -> bytes:
        """Adds the font to the document, and returns its reference."""
        program = self._program()
        # Six capitals mark a subset.
        name = (
            f"/{''.join(chr(65 + byte % 26) for byte in hashlib.sha256(program).digest()[:6])}+{self._name}"
        )
        descriptor = {
            "Type": "/FontDescriptor",
            "FontName": name,
            "Flags": 4,
            "FontBBox": pydyf.Array([-EM, -EM, 3 * EM, 2 * EM]),
            "ItalicAngle": 0,
            "Ascent": ASCENT,
            "Descent": DESCENT,
            "CapHeight": 720,
            "StemV": 80,
            "FontFile2": add(pdf, pydyf.Stream([program], {"Length1": len(program)}, compress=True)),
        }
        glyphs = {
            "Type": "/Font",
            "Subtype": "/CIDFontType2",
            "BaseFont": name,
            "CIDSystemInfo": "<</Registry (Adobe) /Ordering (Identity) /Supplement 0>>",
            "CIDToGIDMap": "/Identity",
            "W": pydyf.Array([1, pydyf.Array(cluster.advance for cluster in self._clusters)]),
            "FontDescriptor": add(pdf, pydyf.Dictionary(descriptor)),
        }
        font = {
            "Type": "/Font",
            "Subtype": "/Type0",
            "BaseFont": name,
            "Encoding": "/Identity-H",
            "DescendantFonts": pydyf.Array([add(pdf, pydyf.Dictionary(glyphs))]),
            "ToUnicode": add(pdf, pydyf.Stream(self._character_map(), compress=True)),
        }
        return add(pdf, pydyf.Dictionary(font))

    def _program(self) -> bytes:
        names = [".notdef", *(f"g{code}" for code in self._codes.values())]
        paths = [QPainterPath(), *map(outline, self._clusters)]
        advances = [0, *(max(0, cluster.advance) for cluster in self._clusters)]
        glyphs = dict(zip(names, map(_glyph, paths), strict=True))
        builder, file = FontBuilder(EM, isTTF=True), io.BytesIO()
        builder.setupGlyphOrder(names)
        builder.setupCharacterMap({})
        builder.setupGlyf(glyphs)
        bearings = [getattr(glyph, "xMin", 0) for glyph in glyphs.values()]
        builder.setupHorizontalMetrics(dict(zip(names, zip(advances, bearings, strict=True), strict=True)))
        builder.setupHorizontalHeader(ascent=ASCENT, descent=DESCENT)
        builder.setupNameTable({"familyName": self._name, "styleName": "Regular", "psName": self._name})
        builder.setupPost(keepGlyphNames=False)
        builder.save(file)
        return file.getvalue()

    def _character_map(self) -> list[str]:
        entries = [
            f"<{code:04x}> <{cluster.text.encode('utf-16-be').hex()}>"
            for code, cluster in enumerate(self._clusters, 1)
        ]
        blocks = (entries[start : start + _MAP_BLOCK] for start in range(0, len(entries), _MAP_BLOCK))
        return [
            "/CIDInit /ProcSet findresource begin 12 dict begin begincmap",
            "/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def",
            "/CMapName /Adobe-Identity-UCS def /CMapType 2 def",
            "1 begincodespacerange\n<0000> <ffff>\nendcodespacerange",
            *("\n".join([f"{len(block)} beginbfchar", *block, "endbfchar"]) for block in blocks),
            "endcmap CMapName currentdict /CMap defineresource pop end end",
        ]


def add(pdf: pydyf.PDF, part: pydyf.Object) -> bytes:
    pdf.add_object(part)
    return bytes(part.reference)


def _glyph(path: QPainterPath) -> object:
    glyph = TTGlyphPen(None)
    pen = Cu2QuPen(glyph, 0.5)
    elements = [path.elementAt(index) for index in range(path.elementCount())]
    points = [(element.x, -element.y) for element in elements]
    for index, element in enumerate(elements):
        if element.isMoveTo():
            if index:
                pen.closePath()
            pen.moveTo(points[index])
        elif element.isLineTo():
            pen.lineTo(points[index])
        elif element.isCurveTo():
            pen.curveTo(*points[index : index + 3])
    if elements:
        pen.closePath()
    return glyph.glyph()
