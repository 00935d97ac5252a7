"""A list of properties, each with a bar in the colour of the concept that it comes from."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from cmig_studio.core.i18n import tr
from cmig_studio.gui.icons import paint_icon
from cmig_studio.gui.theme import colour
from cmig_studio.gui.widgets.basics import as_tip, column, icon_button, keeps_its_room, row
from cmig_studio.gui.widgets.meters import THICKNESS
from cmig_studio.metcl.combination import Origin, spoken

HEIGHT, TICK, BAR, FIGURE = 22, 20, 56, 40
_INKS = {"head": ("target",), "modifier": ("source",), "both": ("target", "source")}


class Line(NamedTuple):
    name: str
    # 1 for a rigid property.
    probability: float
    origin: Origin
    reason: str
    kept: bool
    dimmed: bool = False
    blocked: bool = False


class PropertyButton(QAbstractButton):
    """Checked while the property is a kept attribute."""

    edit_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.line = Line("", 0, "head", "", kept=False)
        self.setCheckable(True)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_line(self, line: Line) -> None:
        self.line = line
        self.setChecked(line.kept)
        self.setAccessibleName(spoken(line.name))
        self.setAccessibleDescription(f"{self._figure()}, {line.reason}")
        self.setToolTip(as_tip(f"{spoken(line.name)}: {line.reason}"))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, HEIGHT)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_F2:
            self.edit_wanted.emit()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.edit_wanted.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        line, width = self.line, self.width()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colour("accent_text") if self.hasFocus() else Qt.PenStyle.NoPen)
            painter.setBrush(colour("raised") if self.underMouse() else Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
            if line.kept or line.blocked or self.underMouse():
                mark = "check-line" if line.kept else "add-line" if self.underMouse() else "forbid-2-line"
                paint_icon(
                    painter, mark, QRectF(3, 4, 14, 14), colour("accent_text" if line.kept else "muted")
                )
            words = f"{spoken(line.name)}: {line.reason}" if line.blocked else spoken(line.name)
            is_rigid = line.probability == 1
            room = width - TICK - FIGURE - 8 - (0 if line.blocked else BAR)
            middle = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
            painter.setPen(colour("muted" if line.dimmed else "text"))
            shortened = self.fontMetrics().elidedText(words, Qt.TextElideMode.ElideRight, room)
            painter.drawText(QRect(TICK, 0, room, HEIGHT), middle, shortened)
            painter.setPen(colour("muted"))
            painter.drawText(
                self.rect().adjusted(0, 0, -4, 0), middle | Qt.AlignmentFlag.AlignRight, self._figure()
            )
            if not line.blocked and not is_rigid:
                self._paint_bar(painter, width - FIGURE - BAR)

    def _paint_bar(self, painter: QPainter, left: int) -> None:
        inks, top = _INKS[self.line.origin], (HEIGHT - THICKNESS) / 2
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour("line"))
        painter.drawRoundedRect(QRectF(left, top, BAR, THICKNESS), 2, 2)
        painter.setOpacity(0.4 if self.line.dimmed else 1)
        length = BAR * self.line.probability / len(inks)
        for place, ink in enumerate(inks):
            painter.setBrush(colour(ink))
            painter.drawRoundedRect(QRectF(left + place * length, top, length, THICKNESS), 2, 2)

    def _figure(self) -> str:
        return tr("always") if self.line.probability == 1 else f"{min(self.line.probability, 0.99):.2f}"


class PropertyRow(QWidget):
    def __init__(self, editable: bool) -> None:
        super().__init__()
        self.button = PropertyButton()
        self.pencil = icon_button(
            "pencil-line", tr("Edit the property (F2)"), self.button.edit_wanted.emit, "link"
        )
        self.pencil.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.pencil.setFixedSize(HEIGHT, HEIGHT)
        self._editable = editable
        self.setLayout(row(self.button, self.pencil, gap=0))
        keeps_its_room(self.pencil)
        self.pencil.hide()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Enter, QEvent.Type.Leave):
            self.pencil.setVisible(self._editable and event.type() == QEvent.Type.Enter)
        return super().event(event)


class PropertyList(QWidget):
    # The property's name, and whether to keep it.
    toggled = Signal(str, bool)
    edit_wanted = Signal(PropertyButton)

    def __init__(self, *, editable: bool) -> None:
        super().__init__()
        self._editable = editable
        self.rows: list[PropertyRow] = []
        self._layout = column(gap=0)
        self.setLayout(self._layout)

    def show_lines(self, lines: Sequence[Line]) -> None:
        while len(self.rows) < len(lines):
            self._make_row()
        for place, each in enumerate(self.rows):
            each.setVisible(place < len(lines))
            if place < len(lines):
                each.button.show_line(lines[place])

    def _make_row(self) -> None:
        new = PropertyRow(self._editable)
        button = new.button
        button.clicked.connect(lambda kept: self.toggled.emit(button.line.name, kept))
        button.edit_wanted.connect(lambda: self.edit_wanted.emit(button))
        self._layout.addWidget(new)
        # A new widget joins the end of the window's focus chain, wherever it stands.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setTabOrder(self.rows[-1].button if self.rows else self, button)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.rows.append(new)
