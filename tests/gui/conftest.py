import pytest

from cmig_studio.gui.app import first_studio
from cmig_studio.gui.window import Window


@pytest.fixture(autouse=True)
def first_launch(no_models):
    """A test that wants a model names its folder in the settings."""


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
