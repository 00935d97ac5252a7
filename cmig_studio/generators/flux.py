"""Black Forest Labs' FLUX. A job is submitted once, then polled; its polling address is the claim."""

import time
from base64 import b64encode
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from cmig_studio.core.errors import ServiceError
from cmig_studio.core.i18n import tr
from cmig_studio.core.task import Task
from cmig_studio.generators.base import ClaimLost, Drawn, Request
from cmig_studio.generators.remote import RemoteGenerator
from cmig_studio.generators.wording import prompt_for
from cmig_studio.services.endpoint import host, is_loopback, origin
from cmig_studio.services.faults import Rejection
from cmig_studio.services.keys import FLUX_URL

if TYPE_CHECKING:
    from cmig_studio.services.http import Link

CREDITS_A_DOLLAR = 100
_REFUSED = ("Request Moderated", "Content Moderated")
_FAILED = ("Error", "Failed", "No Card Generated")
_EXPIRED = (403, 404, 410)


class Submitted(Struct):
    polling_url: str
    cost: Any = None


class Result(Struct):
    sample: str = ""


class Status(Struct):
    id: str
    status: str
    result: Result | None = None
    progress: Any = None
    details: Any = None
    cost: Any = None


class Credits(Struct):
    credits: float


class FluxGenerator(RemoteGenerator):
    name = "flux"
    label = tr("FLUX")
    key_need = "required"
    hint = tr("Make a key in your Black Forest Labs account at bfl.ai.")
    collects = True

    @property
    def default_url(self) -> str:
        return FLUX_URL

    def credentials(self, key: str) -> Mapping[str, str]:
        return {"x-key": key}

    def draw(self, request: Request, task: Task, accepted: Callable[[str], None]) -> Drawn:
        path = f"/v1/{quote(self.model, safe='')}"
        with self.link(task, draws=True) as link:
            try:
                job = link.call("POST", path, Submitted, json=self._body(request))
            except Rejection as error:
                # The model is the path.
                raise (self.fault("model") if error.status == 404 else error) from None
        accepted(job.polling_url)
        drawn = self._redeem(job.polling_url, task, fresh=True)
        return replace(drawn, cost=_dollars(job.cost)) if drawn.cost is None else drawn

    def collect(self, ticket: str, task: Task) -> Drawn:
        return self._redeem(ticket, task, fresh=False)

    def check(self, task: Task) -> str:
        with self.link(task) as link:
            left = link.call("GET", "/v1/credits", Credits).credits / CREDITS_A_DOLLAR
        if left <= 0:
            raise self.fault("credit")
        return tr("Connected, with ${amount:.2f} of credit.").format(amount=left)

    def may_poll(self, url: str) -> bool:
        """A claim can come from anyone's project, and the key goes with each poll."""
        is_theirs = origin(url).startswith("https://") and host(url).endswith(".bfl.ai")
        return is_theirs or (bool(origin(url)) and origin(url) == origin(self.url))

    def _body(self, request: Request) -> dict[str, object]:
        recipe = request.recipe
        width, height = self.traits.size(recipe.aspect)
        body: dict[str, object] = {"prompt": prompt_for(recipe), "width": width, "height": height}
        is_third = self.model.startswith("flux-3")
        if is_third:
            # Left on, it searches the web for the prompt.
            body["grounding"] = False
        if recipe.seed is not None:
            body["seed"] = recipe.seed
        if self.traits.png:
            body["output_format"] = "png"
        if request.reference:
            picture = b64encode(request.reference).decode()
            body |= {"images": [picture]} if is_third else {"input_image": picture}
        return body

    def _redeem(self, claim: str, task: Task, *, fresh: bool) -> Drawn:
        if not self.may_poll(claim):
            raise self._lost(
                tr("This job is held at an address that is not {service}'s, so it was not collected.")
            )
        # The picture is paid for, and the service has no way to cancel.
        steady = Task(task.report)
        try:
            status = self._await(claim, steady)
            return Drawn(self._download(status, steady, fresh), _dollars(status.cost))
        except ClaimLost:
            raise
        except ServiceError as error:
            message = tr("{cause} The picture is paid for: Retry collects it at no further cost.")
            raise ServiceError(error.fault, message.format(cause=error)) from None

    def _await(self, claim: str, task: Task) -> Status:
        deadline = time.monotonic() + self.draw_seconds
        with self.link(task) as link:
            while (status := self.patiently(lambda: _poll(link, claim), task)).status != "Ready":
                if status.status in _REFUSED:
                    raise ClaimLost("refused", str(self.fault("refused", _reasons(status.details))))
                if status.status in _FAILED:
                    raise self._lost(tr("{service} failed to draw this picture."))
                if status.status == "Task not found":
                    raise self._lost(tr("{service} no longer has this job."))
                if time.monotonic() > deadline:
                    raise self.fault("timeout")
                known = isinstance(status.progress, int | float) and 0 < status.progress <= 1
                task.report(status.progress if known else None, tr("Drawing"))
                task.sleep(self.poll_seconds)
        return status

    def _download(self, status: Status, task: Task, fresh: bool) -> bytes:
        from cmig_studio.services.http import Link

        url = status.result.sample if status.result else ""
        if not (origin(url).startswith("https://") or origin(url) == origin(self.url) or self._is_near(url)):
            raise self.fault("garbled")
        # The host may be anyone's, so no key goes to it.
        with Link(replace(self.endpoint, url=url, key_need="none"), task, timeout=120) as link:
            try:
                return self.patiently(lambda: link.fetch("GET", url, follow_redirects=True), task)
            except Rejection as error:
                if error.status in _EXPIRED and not fresh:
                    raise self._lost(tr("The link to this picture has expired at {service}.")) from None
                raise self.fault("other", f"HTTP {error.status}") from None

    def _is_near(self, url: str) -> bool:
        return is_loopback(url) and is_loopback(self.url)

    def _lost(self, cause: str) -> ClaimLost:
        return ClaimLost("other", f"{cause.format(service=self.label)} {tr('Retry pays for a new one.')}")


def _poll(link: "Link", claim: str) -> Status:
    response = link.send("GET", claim)
    try:
        # A failed job can come as an HTTP error with an ordinary body.
        return msgspec.json.decode(response.content, type=Status)
    except (msgspec.DecodeError, ValueError, RecursionError):
        return link.decode(link.body(response), Status)


def _dollars(credits: object) -> float | None:
    return credits / CREDITS_A_DOLLAR if isinstance(credits, int | float) and 0 <= credits < 1e6 else None


def _reasons(details: object) -> str:
    reasons = details.get("Moderation Reasons") if isinstance(details, dict) else None
    return ", ".join(map(str, reasons)) if isinstance(reasons, list) else ""
