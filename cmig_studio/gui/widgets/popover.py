"""A small panel that opens under a control, and closes on a click elsewhere or Escape."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFrame, QLayout, QWidget

from cmig_studio.gui.widgets.basics import set_role


class Popover(QFrame):
    def __init__(self, anchor: QWidget) -> None:
        super().__init__(anchor, Qt.WindowType.Popup)
        self._anchor = anchor
        set_role(self, "popover")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def open(self, content: QLayout) -> None:
        self.setLayout(content)
        self.adjustSize()
        window = self._anchor.window().geometry()
        corner = self._anchor.mapToGlobal(QPoint(0, self._anchor.height() + 4))
        x = min(corner.x(), window.right() - self.width() - 8)
        self.move(x, min(corner.y(), window.bottom() - self.height() - 8))
        self.show()
        self.focusNextChild()
