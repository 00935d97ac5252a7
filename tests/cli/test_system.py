import shutil
import subprocess
import sys

import pytest

from cmig_studio.cli import system
from cmig_studio.core.errors import StudioError

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not shutil.which("cc"), reason="needs Linux and cc"
)


@pytest.fixture
def lacking(tmp_path, monkeypatch):
    """A Qt whose plug-in needs two libraries that are not there."""

    def build(name, *needed):
        link = ["cc", "-shared", "-xc", "/dev/null", "-xnone", f"-Wl,-soname,{name},--no-as-needed"]
        subprocess.run([*link, *needed, "-o", tmp_path / name], check=True)
        return tmp_path / name

    needed = [build("libabsent-a.so.1"), build("libabsent-b.so.2")]
    plugin = build("libqplatform.so", *needed)
    monkeypatch.setattr(system, "qt_parts", lambda window: [plugin])


def test_every_missing_library_is_named(lacking):
    with pytest.raises(StudioError, match=r"libabsent-a\.so\.1, libabsent-b\.so\.2"):
        system.require_qt_libraries(window=True)


def test_at_a_terminal_it_offers_to_install_them(lacking, tmp_path, monkeypatch):
    monkeypatch.setattr(system, "install_command", lambda missing: f"touch {tmp_path / 'ran'}")
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    for answer in (False, True):
        monkeypatch.setattr("typer.confirm", lambda *_, answer=answer, **__: answer)
        with pytest.raises(StudioError, match="This installs them"):
            system.require_qt_libraries(window=True)
        assert (tmp_path / "ran").exists() == answer


@pytest.mark.parametrize(
    ("manager", "ending"),
    [
        ("apt-get", "apt-get install -y libxcb-cursor0 libegl1"),
        ("pacman", "pacman -S --needed xcb-util-cursor libglvnd"),
        ("dnf", "dnf install -y 'libxcb-cursor.so.0()(64bit)' 'libEGL.so.1()(64bit)'"),
    ],
)
def test_the_packages_are_those_of_this_system(monkeypatch, manager, ending):
    monkeypatch.setattr("shutil.which", lambda name: name == manager)
    assert system.install_command(["libxcb-cursor.so.0", "libEGL.so.1"]).endswith(ending)
