import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget

from cmig_studio.gui.app import first_studio
from cmig_studio.gui.window import Window
from tests.support.image_servers import OpenAIServer


@pytest.fixture(autouse=True)
def first_launch(no_models):
    """A test that wants a model names its folder in the settings."""


@pytest.fixture(autouse=True)
def no_stray_windows(qapp):
    """A widget shown before it has a parent flashes up as a window, and takes the keyboard."""
    strays = []

    class Watch(QObject):
        def eventFilter(self, watched, event):
            shown = event.type() == QEvent.Type.Show and isinstance(watched, QWidget)
            if shown and watched.parent() is None and not isinstance(watched, Window):
                strays.append(type(watched).__name__)
            return False

    watch = Watch()
    qapp.installEventFilter(watch)
    yield
    qapp.removeEventFilter(watch)
    assert strays == []


@pytest.fixture
def launch(qtbot):
    """Opens a window as `cmig-studio` does."""
    windows = []

    def open_window(project=None):
        window = Window(first_studio(project))
        windows.append(window)
        window.resize(1366, 768)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        return window

    yield open_window
    for window in windows:
        if not window.session.is_closed:
            window.session.close()
        window.close()
        window.deleteLater()


@pytest.fixture
def window(launch):
    return launch()


@pytest.fixture
def openai(window):
    with OpenAIServer() as server:
        window.session.studio.configure(generator="openai", generators=server.settings().generators)
        yield server
