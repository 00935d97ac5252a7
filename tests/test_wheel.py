"""What is installed: the wheel, its dependencies and the Linux desktop files."""

import ast
import json
import os
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent
# Used without an import statement.
INDIRECT = {
    "accelerate": "transformers and diffusers place weights with it",
    "fontpkg-inter": "its font file is read",
    "qtawesome": "its font files are read",
}
# Imported, and rightly not required.
UNDECLARED = {"shiboken6": "PySide6 pins its own", "wordfreq": "only to rebuild the dictionary"}


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


def files_in(folder, pattern="*"):
    return {file.relative_to(folder) for file in folder.rglob(pattern) if file.is_file()}


def test_the_wheel_holds_every_module_resource_and_translation(unpacked):
    assert files_in(unpacked / "cmig_studio", "*.py") == files_in(ROOT / "cmig_studio", "*.py")
    for folder in ("resources", "translations"):
        assert files_in(unpacked / "cmig_studio" / f"_{folder}") == files_in(ROOT / folder)


def test_the_wheel_runs_the_main_job_away_from_the_checkout(unpacked, tmp_path):
    def run(*arguments):
        environment = os.environ | {
            "PYTHONPATH": str(unpacked),
            "CMIG_STUDIO_LANGUAGE": "es",
            "PYTHONUTF8": "1",
        }
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, encoding="utf-8")

    found = run("-c", "from cmig_studio.core.paths import resource; print(resource())")
    assert Path(found.strip()).is_relative_to(unpacked)
    assert "Mostrarlo" in run("-m", "cmig_studio", "run", "Time is money", "--project", "p", "--no-score")
    deck = json.loads(run("-m", "cmig_studio", "export", "p", "deck.pdf", "--json"))["path"]
    assert (tmp_path / deck).read_bytes().startswith(b"%PDF")


def test_the_dependencies_are_the_libraries_that_are_imported():
    modules = set()
    for file in (ROOT / "cmig_studio").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                modules |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                modules.add(node.module.partition(".")[0])
    modules -= {*sys.stdlib_module_names, "cmig_studio", *UNDECLARED}
    homes = packages_distributions()
    imported = {canonicalize_name(homes.get(module, [module])[0]) for module in modules}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert imported | set(INDIRECT) == {
        canonicalize_name(Requirement(each).name) for each in project["dependencies"]
    }


@pytest.mark.skipif(not shutil.which("update-mime-database"), reason="needs shared-mime-info")
def test_the_desktop_entry_opens_a_project_file_with_the_given_program(tmp_path):
    program, share = tmp_path / "my apps 100%" / "cmig-studio", tmp_path / "share"
    program.parent.mkdir()
    program.touch()
    installer = ROOT / "packaging" / "linux" / "install.sh"
    subprocess.run(["sh", installer, program], env=os.environ | {"XDG_DATA_HOME": str(share)}, check=True)
    entry = (share / "applications" / "cmig-studio.desktop").read_text(encoding="utf-8")
    assert f'Exec="{tmp_path}/my apps 100%%/cmig-studio" open %f\n' in entry
    assert "MimeType=application/x-cmig-project;" in entry
    assert "application/x-cmig-project:project.cmig" in (share / "mime" / "globs").read_text()
    icon = share / "icons" / "hicolor" / "scalable" / "apps" / "cmig-studio.svg"
    assert icon.read_bytes() == (ROOT / "resources" / "theme" / "app.svg").read_bytes()
