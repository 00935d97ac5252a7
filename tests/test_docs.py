"""The docs' examples run, and their links lead somewhere."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.commands import cmig, records

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def example(language):
    page = (ROOT / "docs" / "command-line.md").read_text(encoding="utf-8")
    return re.search(rf"```{language}\n(.*?)```", page, re.DOTALL)[1]


def test_the_command_line_examples_run(no_models, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in example("sh").splitlines():
        done = cmig(*shlex.split(line)[1:])
        assert (done.returncode, bool(done.stdout or done.stderr)) == (0, True), (line, done.stderr)
    assert (tmp_path / "cover.pdf").read_bytes().startswith(b"%PDF")


def test_the_api_example_runs(no_models, tmp_path):
    done = subprocess.run(
        [sys.executable, "-c", example("python")], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    shown = records("show", tmp_path / "poster")
    assert len(shown) == 6 and all(each["width"] > each["height"] for each in shown)
    assert (tmp_path / "poster.pptx").is_file()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
