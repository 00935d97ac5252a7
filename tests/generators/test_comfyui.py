import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cmig_studio.core.errors import BadInput, ServiceError
from cmig_studio.core.paths import resource
from cmig_studio.core.picture import Recipe
from cmig_studio.core.project import Style
from cmig_studio.core.task import Task
from cmig_studio.generators import comfy_graph
from cmig_studio.generators.comfy_graph import Node
from cmig_studio.generators.registry import make_generator
from cmig_studio.generators.remote import RemoteGenerator
from cmig_studio.studio import edits
from tests.support.image_servers import ComfyUIServer
from tests.support.image_servers.base import wait_until
from tests.support.image_servers.rig import ended


@pytest.fixture
def server():
    with ComfyUIServer() as running:
        yield running
    assert not running.wrong


def test_cancel_of_a_waiting_job_leaves_the_running_one(server, open_desk):
    server.hold()
    theirs, job = server.add_someone_elses_job(), open_desk(server).start()
    wait_until(lambda: "behind 1" in job.message)
    job.cancel()
    assert (ended(job).state, theirs.outcome, server.jobs[1].outcome) == ("cancelled", "", "deleted")


def test_cancel_of_a_running_job_leaves_the_next(server, open_desk):
    server.hold()
    desk = open_desk(server)
    first = desk.start()
    server.wait_for_jobs(1)
    second = desk.start()
    server.wait_for_jobs(2)
    first.cancel()
    assert (ended(first).state, server.jobs[0].outcome) == ("cancelled", "interrupted")
    server.release()
    assert [ended(second).wait()] == desk.studio.pictures()


def test_a_picture_that_was_ready_at_cancel_is_kept(server, open_desk, monkeypatch):
    monkeypatch.setattr(RemoteGenerator, "poll_seconds", 60)
    server.hold()
    theirs, job = server.add_someone_elses_job(), open_desk(server).start()
    wait_until(lambda: "behind" in job.message)
    server.release()
    job.cancel()
    assert (ended(job).state, theirs.outcome) == ("done", "success")


@pytest.mark.parametrize(("outcome", "said"), [("deleted", "has gone"), ("interrupted", "Someone stopped")])
def test_a_job_that_someone_else_ends_does_not_wait_for_ever(server, open_desk, outcome, said):
    server.hold()
    job = open_desk(server).start()
    server.wait_for_jobs(1)
    server.jobs[0].outcome = outcome
    assert said in str(ended(job).error)


def test_steps_are_reported_and_the_socket_is_not_needed(server, open_desk):
    server.hold()
    desk = open_desk(server)
    job = desk.start()
    wait_until(lambda: job.fraction == 0.75)
    server.release()
    server.has_socket = False
    assert {ended(job).wait().id, desk.draw().id} == {picture.id for picture in desk.studio.pictures()}


def test_a_failing_node_is_named(server, open_desk):
    server.exception = "CUDA out of memory"
    assert "KSampler: CUDA out of memory" in str(open_desk(server).failure())


def test_a_missing_model_names_those_installed(server, open_desk):
    desk = open_desk(server, model="poster.safetensors")
    with pytest.raises(ServiceError, match="sd_xl_base"):
        make_generator("comfyui", desk.studio.settings).check(Task())
    assert "sd_xl_base" in str(desk.failure())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_designers_graph_keeps_its_own_words_and_area(server, open_desk, tmp_path, encoding):
    graph = json.loads(resource("comfyui", "checkpoint.json").read_text())
    graph["model"]["inputs"]["ckpt_name"] = "sd_xl_base_1.0.safetensors"
    graph["prompt"] |= {"_meta": {"title": "Café"}, "is_changed": None}
    graph["sampler"]["inputs"]["unused"] = float("nan")
    graph["prompt"]["inputs"]["text"] = "(woodcut:1.2), {prompt}"
    graph["avoid"]["inputs"]["text"] = "blurry, "
    graph["canvas"]["inputs"] |= {"width": 512, "height": 512, "batch_size": 4}
    (tmp_path / "house.json").write_text(json.dumps(graph, ensure_ascii=False), encoding)
    desk = open_desk(server, options={"workflow": str(tmp_path / "house.json")})
    desk.studio.edit(desk.metaphor, edits.set_prompt("dominant", "A fin (grey)"))
    desk.studio.set_look(aspect="16:9", style=Style(avoid="neon"))
    recipe, [job] = desk.draw(seed=2**64 - 1, reference="layout").recipe, server.jobs
    assert (job.prompt, job.negative) == (r"(woodcut:1.2), A fin \(grey\)", "blurry, neon")
    assert (job.size, job.seed, job.body["canvas"]["inputs"]["batch_size"]) == ((688, 384), 2**64 - 1, 1)
    assert (recipe.model, recipe.reference) == ("house.json", "")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{"nodes": [], "links": []}', "saved workflow"),
        ("[1]", "not a ComfyUI graph"),
        ("", "not a ComfyUI graph"),
        ("[" * 100_000, "not a ComfyUI graph"),
        ('{"1": {"class_type": "SaveImage"}}', "nowhere to put the prompt"),
        (None, "Can't read"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_is_no_graph_says_what_to_do(server, open_desk, tmp_path, text, said):
    if text is not None:
        (tmp_path / "house.json").write_text(text)
    with pytest.raises(BadInput, match=said):
        open_desk(server, options={"workflow": str(tmp_path / "house.json")}).draw()
    assert not server.calls


def test_the_two_prompts_are_told_apart_through_a_node_that_takes_both():
    graph = {
        "1": Node("CLIPTextEncodeSDXL", {"text_g": "old", "text_l": ["9", 0]}),
        "2": Node("CLIPTextEncode", {"text": ""}),
        "3": Node("ControlNetApplyAdvanced", {"positive": ["1", 0], "negative": ["2", 0]}),
        "4": Node("KSampler", {"positive": ["3", 0], "negative": ["3", 1], "cfg": 7}),
    }
    comfy_graph.fill(graph, Recipe(prompt="A fin", style=Style(avoid="neon"), aspect="1:1"))
    assert (graph["1"].inputs, graph["2"].inputs) == (
        {"text_g": "A fin", "text_l": "A fin"},
        {"text": "neon"},
    )


def test_a_marked_place_is_the_only_one_that_gets_the_prompt():
    graph = {
        "1": Node("PrimitiveString", {"value": "ink, {prompt}"}),
        "2": Node("CLIPTextEncode", {"text": ["1", 0]}),
        "3": Node("BasicGuider", {"conditioning": ["2", 0]}),
    }
    comfy_graph.fill(graph, Recipe(prompt="A fin", aspect="1:1"))
    assert (graph["1"].inputs, graph["2"].inputs) == ({"value": "ink, A fin"}, {"text": ["1", 0]})


IDS = st.sampled_from("123")
VALUES = (
    st.none() | st.integers() | st.floats() | st.text(max_size=3) | st.lists(IDS | st.just([]), max_size=2)
)
NAMES = st.sampled_from(["positive", "negative", "conditioning", "text", "width", "height", "seed", "cfg"])
KINDS = st.sampled_from(["EmptyLatentImage", "BasicGuider", "KSampler"])


@given(st.dictionaries(IDS, st.builds(Node, KINDS, st.dictionaries(NAMES, VALUES))))
def test_any_graph_even_with_loops_can_be_filled(graph):
    comfy_graph.fill(graph, Recipe(prompt="A fin", seed=7, aspect="21:9"))
    assert all(node.inputs.get("seed", 7) == 7 for node in graph.values())
