"""Drives the window as a person does: with keys and clicks."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton


def settle():
    """Lets the window hear of a change and redraw."""
    for _ in range(4):
        QApplication.processEvents()


def click(widget):
    assert widget.isVisible() and widget.isEnabled()
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton)
    settle()


def type_in(field, text):
    """Types over whatever the field holds."""
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, text) if text else QTest.keyClick(field, Qt.Key.Key_Delete)
    settle()


def paste_in(field, text):
    QApplication.clipboard().setText(text)
    field.setFocus()
    field.selectAll()
    field.paste()
    settle()


def press(window, keys):
    QTest.keySequence(QApplication.focusWidget() or window, keys)
    settle()


def button(parent, title):
    [found] = [each for each in parent.findChildren(QPushButton) if each.isVisible() and each.text() == title]
    return found
