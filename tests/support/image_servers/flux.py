from base64 import b64decode

from tests.support.image_servers.base import KEY, ImageServer, Job, Reply, Server

SECOND = {"width", "height", "seed", "safety_tolerance", "output_format", "input_image"}
THIRD = {"aspect_ratio", "resolution", "width", "height", "images", "safety_tolerance", "grounding"}
# The fields, then a side's least, most and step.
MODELS = {
    **{f"flux-2-{kind}": (SECOND, 64, 4096, 16) for kind in ("pro", "max", "flex", "klein-4b", "klein-9b")},
    "flux-3-image": (THIRD, 256, 6256, 1),
    "flux-3-image-klein": (THIRD | {"seed", "output_format"}, 256, 6256, 1),
    "flux-dev": ({"width", "height", "steps", "guidance", "seed", "prompt_upsampling"}, 256, 1440, 32),
}
ERRORS = {
    "credit": (402, {"detail": "Insufficient credits"}),
    "key": (403, {"detail": "Not authenticated"}),
    "model": (404, {"detail": "Not Found"}),
    "rate": (429, {"error": "rate_limit_exceeded", "message": "Too many active tasks"}),
    "other": (500, {"error": "internal_error", "message": "Something broke"}),
}


class Delivery(Server):
    """Pictures come from another host."""

    def __init__(self, flux):
        super().__init__()
        self._flux = flux

    def answer(self, call):
        flux = self._flux
        flux.require(flux.key not in str(call), "the key went to the delivery host")
        return flux.staged("download", lambda: Reply(200, flux.job(call.query["signed"]).picture))


class FluxServer(ImageServer):
    generator = "flux"
    errors = ERRORS

    def __init__(self, key=KEY):
        super().__init__(key)
        self.delivery = Delivery(self)
        self.credits = 1250
        self.polling_origin = self.origin
        # The status in which each job ends.
        self.ending = "Ready"

    def __enter__(self):
        self.delivery.__enter__()
        return super().__enter__()

    def stop(self):
        self.delivery.stop()
        super().stop()

    def fail(self, fault, times=1, at="submit"):
        if fault == "refused":
            self.ending = "Request Moderated"
        else:
            super().fail(fault, times, at)

    def mend(self):
        self.ending = "Ready"
        super().mend()

    def job(self, id):
        return next((job for job in self.jobs if job.id == id), None)

    def complaint(self, status, words):
        return Reply(status, {"detail": [{"loc": ["body"], "msg": words, "type": "value_error"}]})

    def answer(self, call):
        if call.headers.get("x-key") != self.key:
            return Reply(*ERRORS["key"])
        match call.method, call.path.removeprefix("/v1/"):
            case "GET", "credits":
                return Reply(200, {"credits": self.credits})
            case "GET", "/region/poll":
                return self.staged("poll", lambda: self._status(call.query["job"]))
            case "POST", model if model in MODELS:
                return self.staged("submit", lambda: self._submit(model, call.json))
        return super().answer(call)

    def _submit(self, model, body):
        fields, least, most, step = MODELS[model]
        self.require(set(body) - {"prompt"} <= fields, f"Extra inputs: {set(body) - fields}", 422)
        size = body["width"], body["height"]
        self.require(all(least <= side <= most and side % step == 0 for side in size), "Invalid size", 422)
        self.require(body.get("safety_tolerance", 2) <= 2, "moderation was loosened", 422)
        self.require(
            "grounding" not in fields or body.get("grounding") is False, "it would search the web", 422
        )
        if sum(not self.is_ready(job) for job in self.jobs) >= 24:
            return Reply(*ERRORS["rate"])
        picture = body.get("input_image") or next(iter(body.get("images", [])), None)
        job = self.accept(
            Job(body["prompt"], size, body, seed=body.get("seed"), reference=picture and b64decode(picture))
        )
        return Reply(
            200, {"id": job.id, "polling_url": f"{self.polling_origin}/region/poll?job={job.id}", "cost": 4.5}
        )

    def _status(self, id):
        job, status = self.job(id), {"id": id, "result": None, "progress": None, "details": None}
        if job is None:
            return Reply(404, {**status, "status": "Task not found"})
        if not self.is_ready(job):
            return Reply(200, {**status, "status": "Generating", "progress": 0.5})
        if self.ending == "Ready":
            status["result"] = {"sample": f"{self.delivery.url}/sample.png?signed={id}"}
        elif "Moderated" in self.ending:
            status["details"] = {"Moderation Reasons": ["Violence"]}
        return Reply(503 if self.ending == "Error" else 200, {**status, "status": self.ending})
