"""A ComfyUI server, here or on the studio's shared GPU, with a built-in graph or the designer's own."""

import hashlib
import os
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from cmig_studio.core.errors import BadInput, Cancelled, ServiceError
from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import MAX_SEED
from cmig_studio.core.task import Task
from cmig_studio.generators import comfy_graph
from cmig_studio.generators.base import Capabilities, Drawn, Option, Request
from cmig_studio.generators.comfy_graph import Graph
from cmig_studio.generators.remote import RemoteGenerator
from cmig_studio.services.faults import quoted

if TYPE_CHECKING:
    from cmig_studio.generators.comfy_progress import Feed
    from cmig_studio.services.http import Link

WORKFLOW = Option(
    "workflow",
    tr("Workflow file"),
    "file",
    hint=tr(
        "A file from ComfyUI's Export (API), used in place of the model. Leave it empty for a built-in graph."
    ),
)
WITHDRAW_SECONDS = 5.0
_MODEL_FOLDERS = {
    ("UNETLoader", "unet_name"): "diffusion_models",
    ("CheckpointLoaderSimple", "ckpt_name"): "checkpoints",
    ("CLIPLoader", "clip_name"): "text_encoders",
    ("VAELoader", "vae_name"): "vae",
}


class Queued(Struct):
    prompt_id: str


class Uploaded(Struct):
    name: str


class Place(Struct, array_like=True):
    number: float
    id: str


class Line(Struct):
    queue_running: list[Place]
    queue_pending: list[Place]


class File(Struct):
    filename: str
    subfolder: str = ""
    type: str = "output"


class Output(Struct):
    images: list[File] = []


class Ending(Struct):
    messages: list[tuple[str, dict[str, Any]]] = []


class Finished(Struct):
    outputs: dict[str, Output]
    status: Ending | None = None


class Problem(Struct):
    type: str = ""
    message: str = ""
    details: str = ""


class NodeProblems(Struct):
    errors: list[Problem] = []


class Invalid(Struct):
    error: Problem
    node_errors: dict[str, NodeProblems] | list[Any] = {}


class Stats(Struct):
    system: dict[str, Any]


class ComfyUIGenerator(RemoteGenerator):
    name = "comfyui"
    label = tr("ComfyUI")
    hint = tr("The model is the name of a file on the server. ComfyUI checks neither prompts nor pictures.")
    options = (WORKFLOW,)
    cloud = False

    @property
    def default_url(self) -> str:
        return "http://127.0.0.1:8188"

    @property
    def model(self) -> str:
        """A workflow goes by its name alone, because recipes travel."""
        return Path(self.text(WORKFLOW)).name or super().model

    @cached_property
    def capabilities(self) -> Capabilities:
        try:
            takes_reference = comfy_graph.picture_loader(self._graph(reference=True)) is not None
        except BadInput:
            # Drawing says what is wrong with the file.
            takes_reference = False
        return replace(super().capabilities, max_seed=MAX_SEED, reference=takes_reference)

    def draw(self, request: Request, task: Task, accepted: Callable[[str], None]) -> Drawn:
        from cmig_studio.generators.comfy_progress import listening

        graph, client_id = self._graph(reference=bool(request.reference)), str(uuid.uuid4())
        comfy_graph.fill(graph, request.recipe)
        with self.link(task) as link, listening(link, client_id) as feed:
            if request.reference and (loader := comfy_graph.picture_loader(graph)):
                loader.inputs["image"] = _upload(link, request.reference)
            job = self._submit(graph, client_id, task)
            try:
                finished = self._await(link, feed, job, task)
            except Cancelled:
                finished = self._withdraw(job)
        return Drawn(self._picture(finished))

    def check(self, task: Task) -> str:
        graph = self._graph(reference=False)
        with self.link(task) as link:
            link.call("GET", "/system_stats", Stats)
            for node in graph.values():
                for (kind, name), folder in _MODEL_FOLDERS.items():
                    if node.class_type == kind and isinstance(file := node.inputs.get(name), str):
                        installed = link.call("GET", f"/models/{folder}", list[str])
                        if file not in installed:
                            raise _lacks(f"{folder}: {file!r} not in {installed}")
        return self.ready()

    def _graph(self, *, reference: bool) -> Graph:
        if path := self.text(WORKFLOW):
            return comfy_graph.exported(Path(os.path.expanduser(path)))  # noqa: PTH111 (Path's can raise)
        return comfy_graph.built_in(self.model, reference)

    def _submit(self, graph: Graph, client_id: str, task: Task) -> str:
        if not self.text(WORKFLOW):
            # A graph that ran before is answered from the cache, where its file may be gone.
            graph["save"].inputs["filename_prefix"] += f"/{uuid.uuid4().hex[:12]}"
        body = msgspec.json.encode({"prompt": graph, "client_id": client_id})
        task.check()
        # Cancel must wait for the job's id, or the job could not be withdrawn.
        with self.link(Task()) as link:
            response = link.send(
                "POST", "/prompt", content=body, headers={"Content-Type": "application/json"}
            )
            if response.status_code == 400:
                raise self._invalid(link.decode(response.content, Invalid))
            return link.decode(link.body(response), Queued).prompt_id

    def _await(self, link: "Link", feed: "Feed", job: str, task: Task) -> Finished:
        while True:
            line = self.patiently(lambda: link.call("GET", "/queue", Line), task)
            places = [
                place.id for place in line.queue_running + sorted(line.queue_pending, key=lambda p: p.number)
            ]
            if job not in places:
                if finished := self.patiently(lambda: _history(link, job), task):
                    return finished
                message = tr(
                    "The job has gone from ComfyUI's queue: it was deleted, or ComfyUI restarted. Try again."
                )
                raise ServiceError("other", message)
            waiting = tr("Waiting behind {count} in ComfyUI's queue").format(count=places.index(job))
            task.report(feed.fraction(job), waiting if places.index(job) else tr("Drawing"))
            task.sleep(self.poll_seconds)

    def _withdraw(self, job: str) -> Finished:
        """Takes this job off the server, and raises `Cancelled` unless its picture is already there."""
        with suppress(ServiceError), self.link(Task(), timeout=WITHDRAW_SECONDS) as link:
            link.fetch("POST", "/queue", json={"delete": [job]})
            # An older server ignores the id, and would stop whoever is drawing.
            if any(place.id == job for place in link.call("GET", "/queue", Line).queue_running):
                link.fetch("POST", "/interrupt", json={"prompt_id": job})
            elif (finished := _history(link, job)) and _files(finished):
                return finished
        raise Cancelled

    def _picture(self, finished: Finished) -> bytes:
        events = dict(finished.status.messages if finished.status else [])
        if error := events.get("execution_error"):
            raise self.fault("other", f"{error.get('node_type')}: {error.get('exception_message')}")
        if "execution_interrupted" in events:
            raise ServiceError("other", tr("Someone stopped this job in ComfyUI. Try again."))
        if not (files := _files(finished)):
            raise ServiceError(
                "other", tr("The workflow ran and saved no picture. Give it a Save Image node.")
            )
        # The last that was saved, rather than previewed. It is drawn, so it is fetched even after Cancel.
        file = max(reversed(files), key=lambda file: file.type == "output")
        with self.link(steady := Task()) as link:
            return self.patiently(lambda: link.fetch("GET", "/view", params=asdict(file)), steady)

    def _invalid(self, reply: Invalid) -> ServiceError:
        nodes = reply.node_errors.values() if isinstance(reply.node_errors, dict) else ()
        problems = [problem for node in nodes for problem in node.errors] or [reply.error]
        if missing := [problem.details for problem in problems if problem.type == "value_not_in_list"]:
            return _lacks("; ".join(missing))
        return self.fault("other", "; ".join(f"{problem.message} {problem.details}" for problem in problems))


def _lacks(details: str) -> ServiceError:
    message = tr(
        "ComfyUI lacks a file that the graph needs ({details}). Install it, or choose another in Settings."
    )
    return ServiceError("model", message.format(details=quoted(details)))


def _upload(link: "Link", picture: bytes) -> str:
    name = f"cmig-studio-{hashlib.sha256(picture).hexdigest()[:16]}.png"
    return link.call("POST", "/upload/image", Uploaded, files={"image": (name, picture, "image/png")}).name


def _history(link: "Link", job: str) -> Finished | None:
    return link.call("GET", f"/history/{quote(job, safe='')}", dict[str, Finished]).get(job)


def _files(finished: Finished) -> list[File]:
    return [file for output in finished.outputs.values() for file in output.images]
