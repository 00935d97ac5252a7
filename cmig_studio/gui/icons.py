"""The window's one icon family, Remix Icon, drawn from its font in the theme's colours."""

import json
from functools import cache

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPixmap

from cmig_studio.core.paths import package_folder
from cmig_studio.gui.theme import colour


def paint_icon(painter: QPainter, name: str, box: QRectF | QRect, ink: QColor) -> None:
    family, codes = _font()
    font = QFont(family)
    font.setPixelSize(max(1, round(min(box.width(), box.height()))))
    painter.save()
    painter.setFont(font)
    painter.setPen(ink)
    painter.drawText(QRectF(box), Qt.AlignmentFlag.AlignCenter, chr(int(codes[name], 16)))
    painter.restore()


@cache
def icon(name: str, token: str = "muted") -> QIcon:
    return QIcon(_Glyph(name, token))


class _Glyph(QIconEngine):
    """Paints on demand, so that it is sharp at any scale and follows a change of theme."""

    def __init__(self, name: str, token: str) -> None:
        super().__init__()
        self._name, self._token = name, token

    def clone(self) -> QIconEngine:
        return _Glyph(self._name, self._token)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        paint_icon(painter, self._name, rect, colour("faint" if mode == QIcon.Mode.Disabled else self._token))

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, pixmap.rect(), mode, state)
        return pixmap


@cache
def _font() -> tuple[str, dict[str, str]]:
    fonts = package_folder("qtawesome") / "fonts"
    loaded = QFontDatabase.addApplicationFont(str(next(fonts.glob("remixicon-*.ttf"))))
    codes = json.loads(next(fonts.glob("remixicon-charmap-*.json")).read_bytes())
    return QFontDatabase.applicationFontFamilies(loaded)[0], codes
