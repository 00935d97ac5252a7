"""Tab follows the layout. Qt's own order is that of creation, which strands whatever is built on demand."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractScrollArea, QLayout, QScrollArea, QSplitter, QWidget


def move_focus(root: QWidget, forward: bool) -> bool:
    """Returns False where the layout does not hold the widget that has the focus."""
    widgets, current = list(_in_reading_order(root)), root.focusWidget()
    if current not in widgets:
        return False
    if not forward:
        widgets.reverse()
    place = widgets.index(current)
    for widget in widgets[place + 1 :] + widgets[:place]:
        if _is_a_stop(widget):
            widget.setFocus(Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason)
            _scroll_to(widget)
            return True
    return False


def _in_reading_order(item: QWidget | QLayout | None) -> Iterator[QWidget]:
    if isinstance(item, QWidget):
        yield item
    for part in _parts(item):
        yield from _in_reading_order(part)


def _parts(item: QWidget | QLayout | None) -> list[QWidget | QLayout | None]:
    match item:
        case QLayout():
            parts = filter(None, map(item.itemAt, range(item.count())))
            return [part.widget() or part.layout() for part in parts]
        case QSplitter():
            return [item.widget(index) for index in range(item.count())]
        case QScrollArea():
            return [item.widget()]
        case QAbstractScrollArea() | None:
            return []
    return [item.layout()]


def _is_a_stop(widget: QWidget) -> bool:
    takes_tab = bool(widget.focusPolicy() & Qt.FocusPolicy.TabFocus)
    return takes_tab and widget.isVisible() and widget.isEnabled()


def _scroll_to(widget: QWidget) -> None:
    parent = widget.parentWidget()
    while parent:
        if isinstance(parent, QScrollArea):
            parent.ensureWidgetVisible(widget)
        parent = parent.parentWidget()
