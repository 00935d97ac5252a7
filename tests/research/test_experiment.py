import csv
import json
import signal
import subprocess
import sys
import threading
from xml.etree import ElementTree

import pytest
from msgspec.structs import replace
from scipy import stats

from cmig_studio import Studio
from cmig_studio.core.errors import BadInput, Cancelled, ServiceError
from cmig_studio.core.picture import Score, Scores
from cmig_studio.core.settings import Service, Settings, save_settings
from cmig_studio.core.task import Task
from cmig_studio.research.dataset import export_dataset, splits_for
from cmig_studio.research.experiment import Experiment
from cmig_studio.research.methods import chosen_methods
from cmig_studio.research.plan import Arm, Plan, distinct
from cmig_studio.research.results import results_of
from cmig_studio.research.study import Studies
from cmig_studio.research.tables import write_tables
from cmig_studio.studio import edits
from cmig_studio.studio.lists import Entry
from tests.research.rating import answer_file
from tests.support import tiny_models
from tests.support.chat_server import HANG, ChatServer, completion, error
from tests.support.commands import cmig, records
from tests.support.image_servers import FluxServer, OpenAIServer
from tests.support.image_servers.base import wait_until
from tests.support.image_servers.rig import loopback_only  # noqa: F401
from tests.support.ollama import TINY
from tests.support.ollama import ollama as ollama
from tests.support.pictures import SECRET

TEXTS = ("The crowd was a roaring river", "My lawyer is a shark", "Debt is an anchor")
ENTRIES = tuple(map(Entry, TEXTS))
QUALITIES = [("fast", "keep"), ("heavy", "keep"), ("wet", "remove")]


class Model(ChatServer):
    """Answers any schema, each time in other words, until its `credit` of calls runs out."""

    def __init__(self):
        super().__init__()
        self.credit, self.when_spent, self.paid = 10_000, error(401, "No."), []

    def answer(self, path, headers, body):
        if len(self.paid) >= self.credit:
            self.reached.set()
            return self.when_spent
        self.paid.append(json.dumps(body["messages"]))
        return completion(self._filled(body["response_format"]["json_schema"]["schema"]))

    def settings(self, **more):
        return Settings(endpoints={"custom": Service(self.url, "alpha")}, **more)

    def _filled(self, schema, name=""):
        if schema["type"] == "object":
            return {key: self._filled(each, key) for key, each in schema["properties"].items()}
        if schema["type"] == "array":
            return [{"name": each, "reason": "It fits.", "verdict": verdict} for each, verdict in QUALITIES]
        fixed = {"reading": "figurative", "target": "throng", "source": "torrent"}
        said = f"Answer {len(self.paid)} has {name} in exactly nine more plain words."
        return fixed.get(
            name, next((each for each in schema.get("enum", ()) if each in ("enough", "fit")), said)
        )


@pytest.fixture
def model():
    server = Model()
    yield server
    server.stop()


@pytest.fixture
def project(tmp_path, no_models):
    return tmp_path / "experiment"


def table(folder, name):
    with (folder / f"{name}.csv").open(encoding="utf-8-sig") as file:
        return {" ".join((row["method"], row["reasoner"])).strip(): row for row in csv.DictReader(file)}


def written(experiment, folder):
    write_tables(results_of(experiment, Task()), folder)
    return folder


def test_each_ablation_drops_its_own_step(project, model):
    plan = Plan(
        entries=ENTRIES[:1], methods=chosen_methods(["ablations", "haicf"]), reasoners=("custom",), count=1
    )
    with Studio(project, model.settings()) as studio:
        experiment = Experiment(studio, plan)
        assert experiment.run(Task()) == []
        trials = {arm.method: experiment.notebooks[0].trial(arm) for arm in plan.arms()}
        sketches = [
            (each.recipe.strategy, studio.document.reasoning_of(each).kept) for each in studio.pictures()
        ]
    assert sketches == [
        ("weakening", ("fast", "heavy")),
        ("weakening", ()),
        ("weakening", ("fast", "heavy", "wet")),
        ("dominant", ("fast", "heavy")),
    ]
    assert len({trial.prompt for trial in trials.values()}) == 7
    assert "has elaboration" in trials["haicf"].prompt and "has prompt" in trials["no-synthesis"].prompt
    number = int(trials["no-domains"].prompt.split()[1])
    assert "throng" not in model.paid[number - 1] and "torrent" not in model.paid[number - 1]


def test_a_stop_at_any_call_pays_for_none_twice(project, model):
    plan = Plan(entries=ENTRIES[:1], methods=("haicf", "cmig", "no-filter"), reasoners=("custom",), count=1)
    for model.credit in range(30):
        with Studio(project, model.settings()) as studio:
            try:
                Experiment(studio, plan).run(Task())
                break
            except ServiceError:
                assert Experiment(studio, plan).cost().paid
    assert 10 <= len(model.paid) == len(set(model.paid)) < 29
    with Studio(project, model.settings()) as studio:
        assert Experiment(studio, plan).cost() == ([], False) and len(studio.pictures()) == 2


def test_nothing_is_paid_without_a_yes_and_a_kill_costs_nothing(project, model):
    with FluxServer(key="") as flux:
        flux.key = "sk-test-0123456789abcdefghij"
        save_settings(model.settings(generators={"flux": Service(flux.url)}))
        command = ["experiment", TEXTS[0], "--project", project, "--no-score", "--count", "2"]
        command += ["--reasoner", "custom", "--generator", "flux"]
        refused = cmig(*command)
        assert refused.returncode == 1 and "--yes" in refused.stderr
        assert "custom: about 8 calls, and repairs; price unknown" in refused.stderr
        assert "flux: 4 pictures; about $0.12" in cmig(*command, "--dry-run").stdout
        assert not (model.paid or flux.calls or project.exists())

        # No keyring holds the key here, so the program is handed it.
        program = (
            "from cmig_studio.services.keys import save_key; from cmig_studio.cli.app import main;"
            f"save_key('flux', {flux.url!r}, {flux.key!r}); main()"
        )

        def start(*arguments):
            return subprocess.Popen([sys.executable, "-c", program, *map(str, arguments), "--yes"])

        model.credit, model.when_spent = 3, HANG
        with start(*command) as process:
            assert model.reached.wait(60)
            process.kill()
        model.credit = 100
        flux.hold()
        with start("experiment", "--project", project, "--no-score") as process:
            wait_until(lambda: len(list(project.glob("pending/*.json"))) == 2)
            process.kill()
        flux.release()
        assert start("experiment", "--project", project, "--no-score").wait() == 0
        assert len(model.paid) == len(set(model.paid)) and len(flux.jobs) == 4
    assert [each["strategy"] for each in records("show", project)] == ["vanilla"] * 2 + ["weakening"] * 2


def test_a_stop_keeps_the_pictures_in_flight_and_culling_orders_nothing_again(project):
    plan, task = Plan(entries=ENTRIES[:2], generators=("openai",), count=2), Task()
    with OpenAIServer() as openai, Studio(project, openai.settings()) as studio:
        openai.hold()
        threading.Thread(target=lambda: (openai.wait_for_jobs(2), task.cancel(), openai.release())).start()
        with pytest.raises(Cancelled):
            Experiment(studio, plan).run(task)
        assert len(studio.pictures()) == len(openai.jobs) == 2
        studio.document.mark([studio.pictures()[0].id], "Trash", trashed=True)
        studio.set_look(aspect="3:2")
        assert Experiment(studio, plan).cost().lines[0].startswith("openai: 6 pictures; about $")
        assert Experiment(studio, plan).run(Task()) == [] and len(openai.jobs) == 8
        studio.settings = openai.settings(model="another")
        with pytest.raises(BadInput, match="now “another”"):
            Experiment(studio, plan).cost()


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_says_how_to_go_on(project, model):
    save_settings(model.settings())
    model.credit, model.when_spent = 1, HANG
    program = "import signal; signal.signal(2, signal.default_int_handler); import cmig_studio.__main__"
    arguments = ["experiment", TEXTS[0], "--project", str(project), "--reasoner", "custom", "--yes"]
    with subprocess.Popen(
        [sys.executable, "-c", program, *arguments], stderr=subprocess.PIPE, text=True
    ) as process:
        assert model.reached.wait(60)
        process.send_signal(signal.SIGINT)
        said = process.stderr.read()
    assert process.returncode and "Run the same command" in said and "Traceback" not in said


def test_the_tables_are_paired_by_metaphor_and_say_why_a_cell_is_empty(project, tmp_path):
    entries = distinct([*ENTRIES, Entry("my lawyer is a  shark."), Entry("The bus leaves at nine")])
    plan = Plan(entries=entries, methods=chosen_methods(["all"]), count=2)
    plain, reasoned = [20, 23, 21], [24, 24, 29]
    with Studio(project, Settings(local_only=True)) as studio:
        experiment = Experiment(studio, plan)
        problems = experiment.run(Task())
        assert len(problems) == 2 and "ViPE" in problems[0] and "literal sentence" in problems[1]
        for arm, means in ((Arm("vanilla", ""), plain), (Arm("cmig", "builtin"), reasoned)):
            for notebook, mean in zip(experiment.notebooks, means, strict=False):
                pictures = experiment.pictures(notebook, arm, experiment.generators[0])
                for picture, value in zip(pictures, (mean - 1, mean + 1), strict=True):
                    scores = Scores({"lip": Score(value, "clip", notebook.metaphor.reasoning.meaning_text)})
                    studio.document.change_picture(picture.id, lambda each, s=scores: replace(each, scores=s))
        rows = table(written(experiment, tmp_path), "table-2-methods")
        assert list(rows) == ["vanilla", "haicf builtin", "vipe", "cmig builtin"]
        cmig_row, expected = rows["cmig builtin"], stats.ttest_rel(reasoned, plain)
        figures = [float(cmig_row[name]) for name in ("lip", "lip_n", "lip_diff", "lip_t", "lip_p")]
        assert figures == pytest.approx([77 / 3, 3, 13 / 3, *expected], rel=1e-5)
        assert cmig_row["bert_sim"] == cmig_row["prompt_fit"] == rows["vipe"]["lip"] == ""
        assert "is not downloaded" in cmig_row["notes"] and "literal sentence" in cmig_row["notes"]
        assert "needs a language model" in rows["haicf builtin"]["notes"]
        assert "with no attributes" in rows["vanilla"]["notes"]
        assert table(tmp_path, "table-3-ablations")["vanilla"]["against"] == "cmig builtin"
        assert "25.67" in "".join(ElementTree.parse(tmp_path / "chart.svg").getroot().itertext())

        # People's ratings join the tables, and a score against an earlier meaning leaves them.
        Studies(studio).create(
            tmp_path / "pages", studio.pictures(experiment.notebooks[0].metaphor.id)[:4], 1
        )
        [study] = Studies(studio).all()
        liked = answer_file(
            tmp_path / "1.csv", study, 1, lambda s: 4 if "CMIG · builtin · sketch" in s.groups else 2
        )
        Studies(studio).import_answers(liked)
        studio.edit(experiment.notebooks[2].metaphor.id, edits.set_meaning("It holds you back."))
        row = table(written(experiment, tmp_path), "table-4-reasoners")["cmig builtin"]
        assert (row["lip"], row["lip_n"], row["creativity"], row["creativity_diff"]) == ("24", "2", "4", "2")


def test_reasoners_share_one_meaning_and_pull_from_other_domains_is_left_out(project, model):
    plan = Plan(entries=ENTRIES[1:2], methods=("cmig",), reasoners=("builtin", "custom"), count=1)
    with Studio(project, model.settings()) as studio:
        experiment = Experiment(studio, plan)
        experiment.run(Task())
        assert len({studio.document.yardstick(each).meaning_text for each in studio.pictures()}) == 1
        for picture, domains in zip(studio.pictures(), ("shark − lawyer", "torrent − throng"), strict=True):
            scores = Scores({"literal_pull": Score(1.5, "clip", domains)})
            studio.document.change_picture(picture.id, lambda each, s=scores: replace(each, scores=s))
        first, second = results_of(experiment, Task())
    assert (first.values["literal_pull"], second.values["literal_pull"]) == ({TEXTS[1]: 1.5}, {})
    assert "not comparable" in second.gaps["literal_pull"]


def test_the_data_set_holds_the_picks_and_their_negatives_split_by_metaphor(project, tmp_path):
    entries = (*ENTRIES, Entry("Time is money"))
    with Studio(project) as studio:
        Experiment(studio, Plan(entries=entries, methods=chosen_methods(["cmig", "negatives"]), count=1)).run(
            Task()
        )
        with pytest.raises(BadInput, match="no picks"):
            export_dataset(studio, tmp_path / "set", Task())
        pictures = studio.pictures()
        assert [each.recipe.prompt.count("lawyer") for each in pictures[4:6]] == [0, 1]
        note = replace(pictures[0].marks.note, text=SECRET)
        studio.document.mark([pictures[index].id for index in (0, 3, 4, 6)], "Pick", flag="pick", note=note)
        studio.document.mark([pictures[2].id], "Reject", flag="reject")
        meaning = studio.reasoning(pictures[3].metaphor).meaning_text
    assert cmig("experiment", "--project", project, "--dataset", tmp_path / "set").returncode == 0
    rows = [json.loads(line) for line in (tmp_path / "set" / "dataset.jsonl").read_text().splitlines()]
    assert len(rows) == 8 and len({(row["metaphor"], row["split"]) for row in rows}) == 3
    assert {row["split"] for row in rows} == {"train", "validation", "test"}
    lawyer = [row for row in rows if row["metaphor"] == TEXTS[1]]
    labels = [(row["label"], row["verified"]) for row in lawyer]
    assert labels == [("positive", True), ("literal", True), ("shallow", False)]
    assert {(row["target"], row["source"], row["meaning"]) for row in lawyer} == {
        ("lawyer", "shark", meaning)
    }
    files = {path: path.read_bytes() for path in (tmp_path / "set").rglob("*.*")}
    assert {tmp_path / "set" / row["file_name"] for row in rows} < files.keys()
    assert not [path for path, data in files.items() if SECRET.encode() in data]


def test_the_split_does_not_depend_on_the_order():
    names = [f"metaphor {number}" for number in range(40)]
    assert splits_for(names) == splits_for(names[::-1])
    assert sorted(splits_for(names).values()) == ["test"] * 4 + ["train"] * 32 + ["validation"] * 4


def test_end_to_end_with_a_real_ollama_sketches_and_real_prompt_fit(tmp_path, ollama):
    save_settings(
        replace(
            tiny_models.downloaded("sentence", "sentence-transformers/all-MiniLM-L6-v2"),
            endpoints={"ollama": Service(ollama.url, TINY)},
        )
    )
    (listed := tmp_path / "list.csv").write_text(
        "text,target,source,meaning\n"
        "Gossip is a wildfire,gossip,wildfire,Gossip spreads fast and does harm.\n"
        "Debt is an anchor,debt,anchor,Debt holds a person back.\n"
    )
    arguments = ["--file", listed, "--project", tmp_path / "p", "--reasoner", "builtin,ollama", "--count", 1]
    done = cmig("experiment", *arguments, "--method", "vanilla,haicf,cmig", "--no-score")
    rows = table(tmp_path / "p" / "results", "table-2-methods")
    assert list(rows) == ["vanilla", "haicf ollama", "cmig builtin", "cmig ollama"], done.stderr
    assert all(0 < abs(float(row["prompt_fit"])) < 1 for row in rows.values())
    assert 0 < float(rows["cmig builtin"]["prompt_fit_p"]) < 1
    assert rows["haicf ollama"]["lip"] == "" and "reads no prompt" in rows["haicf ollama"]["notes"]
