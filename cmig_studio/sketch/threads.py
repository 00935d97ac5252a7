"""Qt takes the first thread that uses it for the main one, even a worker that is about to end."""

from PySide6.QtCore import QThread


def claim_main_thread() -> None:
    """Call it before a worker paints, or a QApplication that a script makes later can hang."""
    QThread.currentThread()
