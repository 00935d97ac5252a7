"""A panel at the side of a view."""

from PySide6.QtCore import QEvent, QObject, QSize
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from cmig_studio.gui.widgets.basics import column, scrolling, set_role


class SidePanel(QFrame):
    """It scrolls, and is `width` wide, or as much wider as a language with longer words needs."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self._width = width
        set_role(self, "panel")
        self.setSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Preferred)

    def hold(self, content: QWidget) -> None:
        self._content, self._area = content, scrolling(content)
        self.setLayout(column(self._area))
        content.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.updateGeometry()
        return False

    def sizeHint(self) -> QSize:
        needed = self._content.minimumSizeHint().width() + self._area.verticalScrollBar().sizeHint().width()
        return QSize(max(self._width, needed), 0)
