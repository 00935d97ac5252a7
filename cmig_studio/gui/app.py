"""Starts Qt and shows the window."""

import signal
import sys
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from cmig_studio.core.errors import BadInput, StudioError
from cmig_studio.core.paths import APP_NAME, resource
from cmig_studio.core.settings import Settings, load_settings
from cmig_studio.gui.language import follow_language
from cmig_studio.gui.window import NAME, Window
from cmig_studio.studio.studio import Studio

# The window's thread gets the interpreter back this soon from a thread that draws or decodes.
SWITCH_SECONDS = 0.0002


class Application(QApplication):
    # macOS hands over a double-clicked project as an event, not as an argument.
    file_opened = Signal(Path)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_opened.emit(Path(event.file()))
        return super().event(event)


def first_studio(project: Path | None) -> Studio:
    """Settings that can't be read are named and left as they are, and the defaults stand in."""
    try:
        settings, complaint = load_settings(), ""
    except BadInput as error:
        settings, complaint = Settings(), str(error)
    studio = _first_project(project, settings)
    if complaint:
        studio.document.notify(complaint)
    return studio


def _first_project(project: Path | None, settings: Settings) -> Studio:
    """The project asked for, else the one that was open last, else a new one."""
    if project:
        return Studio(project, settings, create=False)
    with suppress(StudioError, IndexError):
        return Studio(settings.recent[0], settings, create=False)
    return Studio(None, settings)


def show_window(project: Path | None) -> int:
    studio = first_studio(project)
    sys.setswitchinterval(SWITCH_SECONDS)
    app = Application(sys.argv[:1])
    app.setApplicationName(NAME)
    app.setDesktopFileName(APP_NAME)
    app.setWindowIcon(QIcon(str(resource("theme", "app.svg"))))
    follow_language(app)
    window = Window(studio)
    app.file_opened.connect(window.open)
    window.show()
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: QTimer.singleShot(0, window.close))
    # Python sees a signal only while it runs, so something must wake it.
    heartbeat = QTimer(app, interval=250)
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()
    return app.exec()
