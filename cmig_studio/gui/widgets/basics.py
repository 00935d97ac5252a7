"""Labels, buttons and boxes. Text given to any of these stays text: never markup, never a mnemonic."""

import html
from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from cmig_studio.gui.icons import icon
from cmig_studio.gui.theme import GRID, strong

# In a row or a column, None stands for stretch and a number for a gap.
Item = QWidget | QLayout | int | None
STRETCH = None
STRONG_ROLES = ("heading", "title", "display", "name", "primary")


def literal(text: str) -> str:
    """For a button, tab or menu, where `&` would mark a mnemonic."""
    return text.replace("&", "&&")


def as_tip(text: str) -> str:
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>" if text else ""


def set_role(widget: QWidget, role: str) -> None:
    """The role picks the widget's look in the style sheet."""
    if role in STRONG_ROLES:
        widget.setFont(strong(widget.font()))
    restyle(widget, "role", role)


def restyle(widget: QWidget, selector: str, value: object) -> None:
    if widget.property(selector) != value:
        widget.setProperty(selector, value)
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            widget.style().unpolish(widget)
            widget.style().polish(widget)


class Label(QLabel):
    def __init__(self, text: str = "", role: str = "", *, wrap: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setWordWrap(wrap)
        if wrap:
            # One long word must not stretch a panel.
            self.setMinimumWidth(1)
        set_role(self, role)

    def say(self, text: str) -> None:
        """Shows the text, or gives up its room if there is none."""
        self.setText(text)
        self.setVisible(bool(text))


class ElidedLabel(Label):
    """One line that shortens itself to the room it gets."""

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment() | Qt.TextFlag.TextSingleLine, text)


class Button(QPushButton):
    def __init__(
        self, text: str = "", clicked: Callable[[], object] | None = None, role: str = "", *, tip: str = ""
    ) -> None:
        super().__init__(literal(text))
        set_role(self, role)
        self.setToolTip(as_tip(tip))
        self.setAutoDefault(False)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        # The focus ring is for the keyboard, and a click should leave the caret where it was.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        if clicked:
            self.clicked.connect(lambda: clicked())

    def set_text(self, text: str, widest: int = 260) -> None:
        one_line = " ".join(text.split())
        self.setText(literal(self.fontMetrics().elidedText(one_line, Qt.TextElideMode.ElideRight, widest)))


def icon_button(name: str, title: str, clicked: Callable[[], object], role: str = "flat") -> Button:
    button = Button("", clicked, role, tip=title)
    button.setIcon(icon(name))
    button.setIconSize(QSize(16, 16))
    button.setAccessibleName(title)
    return button


def menu_button(text: str, fill: Callable[[QMenu], None]) -> Button:
    """A button whose menu is filled afresh each time it opens."""
    button = Button(text, role="menu")
    button.setMenu(live_menu(QMenu(button), fill))
    return button


def live_menu(menu: QMenu, fill: Callable[[QMenu], None]) -> QMenu:
    def refill() -> None:
        for child in menu.findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly):
            child.deleteLater()
        menu.clear()
        fill(menu)

    menu.aboutToShow.connect(refill)
    return menu


def add_item(menu: QMenu, text: str, chosen: Callable[[], object], checked: bool | None = None) -> QAction:
    action = menu.addAction(literal(text))
    action.setCheckable(checked is not None)
    action.setChecked(bool(checked))
    action.triggered.connect(lambda: chosen())
    return action


def popup_menu(parent: QWidget) -> QMenu:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def row(*items: Item, gap: int = GRID, margins: tuple[int, int] = (0, 0)) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, gap, margins)


def column(*items: Item, gap: int = GRID, margins: tuple[int, int] = (0, 0)) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, gap, margins)


def box(layout: QLayout, role: str = "") -> QFrame:
    frame = QFrame()
    set_role(frame, role)
    frame.setLayout(layout)
    return frame


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    content.setAutoFillBackground(False)
    return area


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def keeps_its_room(widget: QWidget) -> None:
    """Nothing moves when the widget comes and goes."""
    policy = widget.sizePolicy()
    policy.setRetainSizeWhenHidden(True)
    widget.setSizePolicy(policy)


def _filled(layout: QBoxLayout, items: tuple[Item, ...], gap: int, margins: tuple[int, int]) -> QBoxLayout:
    layout.setSpacing(gap)
    layout.setContentsMargins(*margins, *margins)
    for item in items:
        match item:
            case None:
                layout.addStretch()
            case int():
                layout.addSpacing(item)
            case QLayout():
                layout.addLayout(item)
            case _:
                layout.addWidget(item)
    return layout
