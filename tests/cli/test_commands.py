import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from tests.support.commands import cmig, records

pytestmark = pytest.mark.usefixtures("no_models")
STRATEGIES = ["dominant", "omission", "weakening"]


def test_analyze_gives_every_step():
    [steps] = records("analyze", "My lawyer is a shark")
    assert (steps["figurative"], steps["target"], steps["source"], steps["reasoner"]) == (
        True,
        "lawyer",
        "shark",
        "builtin",
    )
    assert "shark" in steps["source_text"] and steps["meaning"]
    assert all(each.keys() == {"name", "kept", "reason"} for each in steps["attributes"])
    assert sorted(steps["prompts"]) == STRATEGIES
    assert all(60 <= len(prompt.split()) <= 80 for prompt in steps["prompts"].values())
    assert "shark" not in steps["prompts"]["omission"]


def test_analyze_takes_overrides_as_facts():
    [steps] = records("analyze", "Time is money", "--source", "river", "--interference", "high")
    assert (steps["target"], steps["source"], steps["source_text"], steps["strategy"]) == (
        "time",
        "river",
        None,
        "omission",
    )


def test_a_list_goes_on_past_a_failure(tmp_path):
    lines = ["Time is money", "word " * 2000, "The shop opens at nine.", "时间就是金钱"]
    (tmp_path / "list.txt").write_text("\n".join(lines), encoding="utf-8")
    good, long, literal, foreign = records("analyze", "--file", tmp_path / "list.txt", status=1)
    assert good["source"] == "money"
    assert long.keys() == {"text", "error"} and "limit" in long["error"]
    assert literal["figurative"] is False and literal["prompts"] is None
    assert "language model" in foreign["error"]


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["analyze", " "], "Type a metaphor"),
        (["analyze"], "either a text or --file"),
        (["analyze", "--file", "absent.txt"], "Can't read"),
        (["analyze", "Time is money", "--reasoner", "oracle"], "builtin"),
        (["run", "The shop opens at nine.", "--project", "p"], "literal"),
        (["run", "Time is money", "--project", "p", "--generator", "crayon"], "sketch"),
        (["run", "Time is money", "--project", "p", "--count", "0"], "from 1 to"),
        (["show", "p"], "not a CMIG Studio project"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_nothing_behind(arguments, advice, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = cmig(*arguments)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1), done.stderr
    assert advice in done.stderr
    assert not list(tmp_path.iterdir())


def test_run_adds_to_a_project_and_show_lists_it(tmp_path):
    project = tmp_path / "cover"
    records("run", "Time is money", "--project", project, "--no-score", "--count", 2, "--seed", 7)
    records("run", "A zorblax is a quibbet", "--project", project, "--no-score", "--aspect", "16:9")
    shown = records("show", project)
    money = sorted((each["strategy"], each["seed"]) for each in shown if each["metaphor"] == "Time is money")
    assert money == [(strategy, seed) for strategy in STRATEGIES for seed in (7, 8)]
    assert len({Path(each["path"]).read_bytes() for each in shown}) == 9
    for each in shown:
        with Image.open(each["path"]) as image:
            assert image.size == (each["width"], each["height"])
        assert each["scores"] == dict.fromkeys(("lip", "bert_sim", "literal_pull", "prompt_fit"))


def test_run_keeps_its_pictures_when_no_model_can_be_had(tmp_path):
    done = cmig("run", "Time is money", "--project", tmp_path / "cover")
    assert done.returncode == 0 and "MiniLM" in done.stderr
    assert [each["scores"]["lip"] for each in records("show", tmp_path / "cover")] == [None] * 3


def test_ideas_come_with_reasons():
    [found] = records("ideas", "middle managers are burning out")
    assert len({idea["source"] for idea in found["ideas"]}) == 12
    assert all(idea["why"] for idea in found["ideas"])


def after_drawing(project, code):
    """Runs the code in a new Python that has just made three sketches through the API."""
    script = (
        "import sys; from cmig_studio import Studio\n"
        "studio = Studio(sys.argv[1]); studio.generate(studio.add(studio.analyze('Time is money')).id)\n"
    )
    return subprocess.run([sys.executable, "-c", script + code, project], capture_output=True, text=True)


def test_the_main_job_loads_neither_torch_nor_widgets(tmp_path):
    done = after_drawing(tmp_path / "p", "print({'torch', 'PySide6.QtWidgets', 'openai'} & set(sys.modules))")
    assert done.stdout.strip() == "set()", done.stderr
    assert len(records("show", tmp_path / "p")) == 3


def test_a_script_can_open_a_qt_window_after_drawing(tmp_path):
    done = after_drawing(tmp_path / "p", "from PySide6.QtCore import QThread; print(QThread.isMainThread())")
    assert done.stdout.strip() == "True", done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
def test_with_no_display_it_shows_the_run_command():
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and "QT_" not in name}
    done = cmig(env=bare)
    assert done.returncode == 1 and "no display" in done.stderr and ' run "Time is money"' in done.stderr
