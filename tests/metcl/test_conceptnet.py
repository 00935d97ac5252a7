import gzip

import pytest

from benchmarks.metcl import FetchedEdges, read_relations, rows_of
from cmig_studio import Studio
from cmig_studio.core.errors import BadInput, Cancelled, StorageError
from cmig_studio.core.task import Task
from cmig_studio.metcl.conceptnet import dumps
from cmig_studio.metcl.conceptnet.index import index_path, look_up
from cmig_studio.metcl.conceptnet.rules import prototype_from
from tests.support.knowledge import conceptnet_files
from tests.support.knowledge import file_server as file_server


def score(reliability, weight, relatedness):
    return round((0.4 * reliability + 0.1 * weight + 0.4 * relatedness) ** 0.25, 3)


SHARK = {"fierce": score(0.9, 2, 0.6), "fish": score(0.5, 2, 0.8), "-minnow": score(0.5, 1, 0)}


@pytest.fixture
def files(tmp_path):
    return conceptnet_files(tmp_path)


def test_the_authors_formula_from_files_in_either_order(files):
    dumps.index_files(files[::-1], index_path(), Task())
    assert list(look_up("Shark", index_path()).typical.items()) == list(SHARK.items())
    assert look_up("minnow", index_path()) is None
    assert list(index_path().parent.iterdir()) == [index_path()]


def test_a_lemma_or_a_parent_lends_its_properties(files):
    dumps.index_files(files, index_path(), Task())
    assert look_up("sharks", index_path()).typical == {name: round(p * 0.9, 3) for name, p in SHARK.items()}
    assert look_up("legal eagle", index_path()).typical.keys() == {"court", "argue"}


@pytest.mark.parametrize(
    ("which", "damage", "message"),
    [
        (0, lambda data: data[:-20], "cut short"),
        (0, lambda data: gzip.decompress(data) + b"\n/a/[]\tbroken\n", "line 14 is not an assertion"),
        (0, lambda data: gzip.decompress(data).replace(b"weight", b"w"), "line 1 is not an assertion"),
        (1, lambda data: data + b"\nodd 1 2 3", "line 10 is not a term"),
        (1, lambda data: data + b"\nodd nan 2", "line 10 is not a term"),
        (1, lambda data: b"", "no English edges"),
        (0, lambda data: b"hello", "Choose two files"),
    ],
)
def test_a_bad_file_is_named_and_the_old_index_stays(files, which, damage, message):
    dumps.index_files(files, index_path(), Task())
    files[which].write_bytes(damage(files[which].read_bytes()))
    with pytest.raises(BadInput, match=message):
        dumps.index_files(files, index_path(), Task())
    assert look_up("shark", index_path()).typical == SHARK
    assert list(index_path().parent.iterdir()) == [index_path()]


def test_cancel_leaves_nothing_behind(files):
    task = Task(lambda *_: task.cancel())
    with pytest.raises(Cancelled):
        dumps.index_files(files, index_path(), task)
    assert not list(index_path().parent.iterdir())


def test_one_call_downloads_and_indexes(files, file_server, monkeypatch):
    urls = {path.name: file_server.serve(path.name, path.read_bytes()) for path in files}
    monkeypatch.setattr(dumps, "OFFICIAL_FILES", urls)
    with Studio() as studio:
        with pytest.raises(BadInput, match="cmig-studio knowledge conceptnet"):
            studio.blender.prototype("shark", "conceptnet")
        studio.blender.load_conceptnet()
        assert studio.blender.prototype("shark", "conceptnet").typical == SHARK
    assert not list(index_path().parent.glob("*.gz"))


def test_a_damaged_index_says_what_to_do(tmp_path):
    (tmp_path / "index").write_text("not a database, by a long way")
    with pytest.raises(StorageError, match="Load ConceptNet again"):
        look_up("shark", tmp_path / "index")


def test_the_official_dump_is_understood(evaluation_data, tmp_path):
    (tmp_path / "vectors").write_text("test 1 0\nbreeze 0 1\nrecess 0 1\n")
    sample = evaluation_data / "metcl" / "conceptnet-dump-sample.csv"
    dumps.index_files([sample, tmp_path / "vectors"], index_path(), Task())
    assert look_up("test", index_path()).typical == dict.fromkeys(("-breeze", "-recess"), score(0.5, 1, 0))


def test_the_published_scores(evaluation_data):
    graph = FetchedEdges(read_relations(evaluation_data / "metcl" / "relations.tsv.gz"))
    right = [
        sorted(ours.typical.values()) == sorted(row["properties"].values())
        for row in rows_of(evaluation_data / "metcl" / "prototypes.jsonl")
        if (ours := prototype_from(graph, row["concept"]))
    ]
    assert sum(right) >= 600
