"""Servers of the /sdapi/v1 kind: AUTOMATIC1111, Forge, Draw Things and stable-diffusion.cpp."""

import io
import threading
import uuid
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from pathlib import PureWindowsPath
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from cmig_studio.core.aspect import pixel_size
from cmig_studio.core.errors import ServiceError
from cmig_studio.core.i18n import tr
from cmig_studio.core.task import Task
from cmig_studio.generators.base import Drawn, Option, Request
from cmig_studio.generators.remote import RemoteGenerator
from cmig_studio.generators.wording import escaped, prompt_for
from cmig_studio.services.faults import fault, quoted

if TYPE_CHECKING:
    from cmig_studio.services.http import Link

STEPS = Option("steps", tr("Steps"), "whole number", "25", limits=(1, 200))
GUIDANCE = Option("guidance", tr("Guidance"), "number", "7", limits=(0, 50))
SIDE = Option(
    "side",
    tr("Size"),
    "whole number",
    "1024",
    hint=tr("The side of a square picture, in pixels: 512 for Stable Diffusion 1.5."),
    limits=(256, 4096),
)
CHANGE = Option(
    "denoising_strength",
    tr("Change to a reference"),
    "number",
    "0.75",
    hint=tr("0 keeps the reference as it is, and 1 ignores it."),
    limits=(0, 1),
)
WATCH_SECONDS = 5.0


class Images(Struct):
    images: Annotated[list[bytes], Meta(min_length=1)]
    info: Any = None


class Info(Struct):
    sd_model_name: str


class Checkpoint(Struct):
    title: str
    model_name: str


class Progress(Struct):
    active: bool
    progress: float | None = None


class SdApiGenerator(RemoteGenerator):
    name = "sdapi"
    label = tr("Stable Diffusion server")
    key_need = "optional"
    hint = tr(
        "AUTOMATIC1111 or Forge started with --api, Draw Things, or stable-diffusion.cpp. "
        "Leave the model empty for the one that is loaded. "
        "If the server has a login, the key is name:password."
    )
    options = (STEPS, GUIDANCE, SIDE, CHANGE)
    cloud = False
    # The request also waits while others draw, perhaps on a CPU.
    draw_seconds = 3600.0

    @property
    def default_url(self) -> str:
        return "http://127.0.0.1:7860"

    def credentials(self, key: str) -> Mapping[str, str]:
        return {"Authorization": f"Basic {b64encode(key.encode()).decode()}"}

    def draw(self, request: Request, task: Task, accepted: Callable[[str], None]) -> Drawn:
        body, job = self._body(request), f"task(cmig-{uuid.uuid4().hex})"
        # Draw Things rejects a field that it doesn't know, so these go only where they are understood.
        with self.link(task) as link:
            if self.model:
                body["override_settings"] = {"sd_model_checkpoint": self._checkpoint(link)}
            if is_tracked := _progress(link, job) is not None:
                body["force_task_id"] = job
        path = "/sdapi/v1/img2img" if request.reference else "/sdapi/v1/txt2img"
        with self._watching(job, task) if is_tracked else nullcontext(), self.link(task, draws=True) as link:
            reply = link.call("POST", path, Images, json=body)
        return Drawn(reply.images[0], model=_model_used(reply.info))

    def check(self, task: Task) -> str:
        with self.link(task) as link:
            link.call("GET", "/sdapi/v1/options", dict[str, Any])
            if not self.model:
                return tr("Connected. It draws with the model that is loaded.")
            self._checkpoint(link)
        return self.ready()

    def _body(self, request: Request) -> dict[str, object]:
        recipe, guidance = request.recipe, self.number(GUIDANCE)
        size = pixel_size(recipe.aspect, int(self.number(SIDE)), step=64)
        # At a guidance of 1 the negative prompt is never read.
        negative = guidance > 1
        body: dict[str, object] = {
            "prompt": escaped(prompt_for(recipe, negative=negative, instructed=False), "()[]"),
            "negative_prompt": escaped(recipe.style.avoid.strip(), "()[]") if negative else "",
            "width": size[0],
            "height": size[1],
            "steps": self.number(STEPS),
            "cfg_scale": guidance,
            "seed": recipe.seed or 0,
            "batch_size": 1,
        }
        if request.reference:
            body["init_images"] = [b64encode(_cropped(request.reference, size)).decode()]
            body["denoising_strength"] = self.number(CHANGE)
        return body

    def _checkpoint(self, link: "Link") -> str:
        """Looked up first, because a server that lacks the model draws with another and says nothing."""
        response = link.send("GET", "/sdapi/v1/sd-models")
        if response.status_code == 404:
            message = tr("This server can't change its model. Leave the model empty in Settings.")
            raise ServiceError("model", message)
        installed = link.decode(link.body(response), list[Checkpoint])
        for each in installed:
            if self.model in (each.title, each.model_name, PureWindowsPath(each.title.split(" [")[0]).name):
                return each.title
        raise fault(
            replace(self.endpoint, offer=quoted(installed[0].model_name) if installed else ""), "model"
        )

    @contextmanager
    def _watching(self, job: str, task: Task) -> Iterator[None]:
        """Reports progress while the request blocks, and stops the server's work after Cancel."""
        ended = threading.Event()

        def watch() -> None:
            with suppress(ServiceError), self.link(Task(), timeout=WATCH_SECONDS) as link:
                while not ended.wait(self.poll_seconds):
                    if (now := _progress(link, job)) and not ended.is_set():
                        task.report(now.progress or None, tr("Drawing") if now.active else tr("Waiting"))

        threading.Thread(target=watch, name="cmig-progress", daemon=True).start()
        try:
            yield
        finally:
            ended.set()
            if task.cancelled:
                self._interrupt(job)

    def _interrupt(self, job: str) -> None:
        # It stops whatever is being drawn, so only while that is this job.
        with suppress(ServiceError), self.link(Task(), timeout=WATCH_SECONDS) as link:
            if (now := _progress(link, job)) and now.active:
                link.fetch("POST", "/sdapi/v1/interrupt")


def _progress(link: "Link", job: str) -> Progress | None:
    """None from a server that can't tell one job from another."""
    response = link.send("POST", "/internal/progress", json={"id_task": job, "live_preview": False})
    with suppress(ServiceError):
        return link.decode(link.body(response), Progress)
    return None


def _model_used(info: object) -> str:
    with suppress(msgspec.DecodeError, ValueError, RecursionError):
        return quoted(msgspec.json.decode(str(info), type=Info).sd_model_name)
    return ""


def _cropped(picture: bytes, size: tuple[int, int]) -> bytes:
    """The server would stretch a picture of other proportions."""
    from PIL import ImageOps

    from cmig_studio.core import imaging

    file = io.BytesIO()
    ImageOps.fit(imaging.decode(picture), size).save(file, "PNG")
    return file.getvalue()
