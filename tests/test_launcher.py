"""The launcher, on a small project in this one's place, so that no package is downloaded."""

import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

LAUNCHER = Path(__file__).parent.parent / "packaging" / "launch.py"
PYPROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
BACKEND = """
    import os, zipfile

    def build_editable(folder, config_settings=None, metadata_directory=None):
        with open("builds.log", "a") as log:
            log.write("built\\n")
        with zipfile.ZipFile(os.path.join(folder, "small-1-py3-none-any.whl"), "w") as wheel:
            wheel.writestr("small.pth", os.getcwd())
            wheel.writestr("small-1.dist-info/METADATA", "Metadata-Version: 2.1\\nName: small\\nVersion: 1")
            wheel.writestr("small-1.dist-info/WHEEL", "Wheel-Version: 1.0\\n")
            wheel.writestr("small-1.dist-info/RECORD", "")
        return "small-1-py3-none-any.whl"
"""


def test_it_installs_once_passes_arguments_on_and_installs_again_after_a_change(tmp_path):
    root = tmp_path / "my checkout"
    for folder in ("packaging", "cmig_studio"):
        (root / folder).mkdir(parents=True)
    shutil.copy(LAUNCHER, root / "packaging")
    (root / "pyproject.toml").write_text(PYPROJECT)
    (root / "backend.py").write_text(textwrap.dedent(BACKEND))
    (root / "cmig_studio" / "__main__.py").write_text(
        "import pip, sys; print(sys.prefix, sys.argv[1:]); sys.exit(3)"
    )

    def launch():
        command = [sys.executable, root / "packaging" / "launch.py", "analyze", "Time is money"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert (done.returncode, done.stdout.strip()) == (3, f"{root / '.venv'} ['analyze', 'Time is money']")
        return len((root / "builds.log").read_text().splitlines())

    assert launch() == launch()
    before = launch()
    (root / "pyproject.toml").write_text(PYPROJECT + "# changed\n")
    assert launch() > before
