"""Writes pages as a PDF, with text that can be selected and searched in any script."""

import io
from itertools import groupby

import pydyf
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QGlyphRun, QImage, QPainter

from cmig_studio.core.imaging import png_chunks
from cmig_studio.export.deck import page as ink
from cmig_studio.export.deck.page import Badge, Box, Page, Panel, Photo, Text, Type
from cmig_studio.export.deck.pdf_fonts import PdfFont, add
from cmig_studio.export.deck.pictures import Encoded
from cmig_studio.export.deck.typesetter import DISPLAY_SIZE, EM, Cluster, Line, Typesetter, runs_right_to_left

# From the middle of a line down to its baseline, in ems, which centres the capitals.
BASELINE = 0.364
# The square of an emoji's picture, in pixels and in ems.
EMOJI_PIXELS, EMOJI_EMS = 192, 1.5
_COLOUR_TABLES = ("CBDT", "COLR", "sbix")
_ARC = 0.5523


def write_pdf(title: str, pages: list[Page], pictures: dict[str, Encoded], setter: Typesetter) -> bytes:
    return _Writer(pictures, setter).write(title, pages)


class _Writer:
    def __init__(self, pictures: dict[str, Encoded], setter: Typesetter) -> None:
        self._pdf, self._setter = pydyf.PDF(), setter
        self._images = {f"P{id}": add(self._pdf, _picture(each)) for id, each in pictures.items()}
        self._fonts: dict[str, tuple[str, PdfFont]] = {}
        self._in_colour: dict[str, bool] = {}
        self._out = pydyf.Stream()

    def write(self, title: str, pages: list[Page]) -> bytes:
        pdf, file = self._pdf, io.BytesIO()
        resources = pydyf.Dictionary()
        shared = {"Type": "/Page", "Parent": pdf.pages.reference, "Resources": add(pdf, resources)}
        for page in pages:
            size = pydyf.Array([0, 0, page.width, page.height])
            pdf.add_page(pydyf.Dictionary({**shared, "MediaBox": size, "Contents": self._contents(page)}))
        resources["XObject"] = pydyf.Dictionary(self._images)
        resources["Font"] = pydyf.Dictionary({name: font.embed(pdf) for name, font in self._fonts.values()})
        self._outline(
            [
                (page.bookmark, place)
                for page, place in zip(pages, pdf.page_references, strict=True)
                if page.bookmark
            ]
        )
        pdf.info.update(Title=pydyf.String(title), Creator=pydyf.String("CMIG Studio"))
        pdf.catalog["ViewerPreferences"] = "<</DisplayDocTitle true>>"
        pdf.write(file, identifier=True)
        return file.getvalue()

    def _outline(self, marks: list[tuple[str, bytes]]) -> None:
        if not marks:
            return
        root = pydyf.Dictionary({"Type": "/Outlines", "Count": len(marks)})
        self._pdf.catalog["Outlines"] = parent = add(self._pdf, root)
        entries = [
            pydyf.Dictionary(
                {"Title": pydyf.String(title), "Parent": parent, "Dest": pydyf.Array([place, "/Fit"])}
            )
            for title, place in marks
        ]
        references = [add(self._pdf, entry) for entry in entries]
        root.update(First=references[0], Last=references[-1])
        for index in range(1, len(entries)):
            entries[index - 1]["Next"], entries[index]["Prev"] = references[index], references[index - 1]

    def _contents(self, page: Page) -> bytes:
        self._out, self._height = pydyf.Stream(compress=True), page.height
        if page.colour != ink.PAPER:
            self._panel(Panel(Box(0, 0, page.width, page.height), page.colour))
        for element in page.elements:
            match element:
                case Text():
                    self._text(element)
                case Photo():
                    if element.edge:
                        self._panel(Panel(element.box, stroke=element.edge, thickness=2 * ink.HAIRLINE))
                    self._image(f"P{element.plate.id}", element.box)
                case Panel():
                    self._panel(element)
                case Badge():
                    self._badge(element)
        return add(self._pdf, self._out)

    def _image(self, name: str, box: Box) -> None:
        self._out.push_state()
        self._out.set_matrix(box.width, 0, 0, box.height, box.x, self._height - box.bottom)
        self._out.draw_x_object(name)
        self._out.pop_state()

    def _panel(self, panel: Panel) -> None:
        out, box = self._out, panel.box
        out.set_color_rgb(*_rgb(panel.fill or panel.stroke), stroke=not panel.fill)
        out.set_line_width(panel.thickness)
        out.rectangle(box.x, self._height - box.bottom, box.width, box.height)
        out.fill() if panel.fill else out.stroke()

    def _badge(self, badge: Badge) -> None:
        out, box, type = self._out, badge.box, ink.BADGE_TYPE
        radius = box.width / 2
        centre = complex(box.x + radius, self._height - box.y - radius)
        out.set_color_rgb(*_rgb(ink.ACCENT))
        out.set_color_rgb(*_rgb(ink.PAPER), stroke=True)
        out.set_line_width(ink.BADGE_RING)
        out.move_to(centre.real + radius, centre.imag)
        for quarter in range(4):
            points = (centre + radius * 1j**quarter * each for each in (1 + _ARC * 1j, _ARC + 1j, 1j))
            out.curve_to(*(part for point in points for part in (point.real, point.imag)))
        out.fill_stroke_and_close()
        [line] = self._setter.lines(str(badge.number), type, 100)
        self._line(line, type, centre.real - line.width / 2, box.y + radius + BASELINE * type.size)

    def _text(self, text: Text) -> None:
        box, type, top = text.box, text.type, text.box.y
        for paragraph in text.text.split("\n"):
            from_right = text.align == "right" or (text.align == "start" and runs_right_to_left(paragraph))
            for line in self._setter.lines(paragraph, type, box.width):
                x = box.right - line.width if from_right else box.x
                self._line(line, type, x, top + type.leading / 2 + BASELINE * type.size)
                top += type.leading
            top += type.gap

    def _line(self, line: Line, type: Type, x: float, baseline: float) -> None:
        out, pen = self._out, 0.0
        out.set_color_rgb(*_rgb(type.colour))
        out.begin_text()
        out.set_text_matrix(1, 0, 0, 1, x, self._height - baseline)
        for (name, font), clusters in groupby(line.clusters, lambda cluster: self._font(cluster, type)):
            out.set_font_size(name, type.size)
            shown = ""
            for cluster in clusters:
                step = round(pen - cluster.x)
                shown += f"{step or ''}<{font.code(cluster):04x}>"
                pen += cluster.advance - step
            out.show_text(shown.replace("><", ""))
        out.end_text()
        side = EMOJI_EMS * type.size
        for cluster in line.clusters:
            if self._in_colour[cluster.font.familyName()] and cluster.text.strip():
                left = x + cluster.x * type.size / EM
                self._image(self._emoji(cluster), Box(left, baseline - 0.75 * side, side, side))

    def _font(self, cluster: Cluster, type: Type) -> tuple[str, PdfFont]:
        family = cluster.font.familyName()
        if family not in self._in_colour:
            self._in_colour[family] = any(cluster.font.fontTable(table).size() for table in _COLOUR_TABLES)
        face = f"{family}-{'Display' * (type.size >= DISPLAY_SIZE)}{'SemiBold' if type.strong else 'Regular'}"
        if face not in self._fonts:
            self._fonts[face] = f"F{len(self._fonts)}", PdfFont(face)
        return self._fonts[face]

    def _emoji(self, cluster: Cluster) -> str:
        """A colour font has pictures in place of outlines."""
        name = f"E{cluster.text.encode().hex()[:100]}"
        if name not in self._images:
            image, run = (
                QImage(EMOJI_PIXELS, EMOJI_PIXELS, QImage.Format.Format_ARGB32_Premultiplied),
                QGlyphRun(),
            )
            image.fill(Qt.GlobalColor.transparent)
            run.setRawFont(cluster.font)
            run.setGlyphIndexes([glyph for glyph, _, _ in cluster.glyphs])
            run.setPositions([QPointF(x, y) for _, x, y in cluster.glyphs])
            with QPainter(image) as painter:
                painter.scale(*[EMOJI_PIXELS / EMOJI_EMS / EM] * 2)
                painter.drawGlyphRun(QPointF(0, 0.75 * EMOJI_EMS * EM), run)
            straight = image.convertToFormat(QImage.Format.Format_RGBA8888)
            pixels, head = bytearray(straight.constBits()), _image_head(EMOJI_PIXELS, EMOJI_PIXELS)
            mask = pydyf.Stream([bytes(pixels[3::4])], {**head, "ColorSpace": "/DeviceGray"}, compress=True)
            del pixels[3::4]
            colour = pydyf.Stream([bytes(pixels)], {**head, "SMask": add(self._pdf, mask)}, compress=True)
            self._images[name] = add(self._pdf, colour)
        return name


def _rgb(colour: str) -> list[float]:
    return [round(part / 255, 4) for part in bytes.fromhex(colour[1:])]


def _image_head(width: int, height: int) -> dict[str, object]:
    kind = {"Type": "/XObject", "Subtype": "/Image", "ColorSpace": "/DeviceRGB", "BitsPerComponent": 8}
    return {**kind, "Width": width, "Height": height, "Interpolate": "true"}


def _picture(picture: Encoded) -> pydyf.Stream:
    """A PDF reads a JPEG file, and a PNG's compressed rows, as they are."""
    head = _image_head(picture.width, picture.height)
    if not picture.is_png:
        return pydyf.Stream([picture.data], {**head, "Filter": "/DCTDecode"})
    rows = b"".join(chunk[8:-4] for kind, chunk in png_chunks(picture.data) if kind == b"IDAT")
    filters = pydyf.Dictionary({"Predictor": 15, "Colors": 3, "Columns": picture.width})
    return pydyf.Stream([rows], {**head, "Filter": "/FlateDecode", "DecodeParms": filters})
