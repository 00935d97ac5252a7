import io
import json
from base64 import b64decode, b64encode

from PIL import Image

from tests.support.image_servers.base import KEY, ImageServer, Job, Reply

PORTABLE = {"prompt", "negative_prompt", "width", "height", "steps", "cfg_scale", "seed", "batch_size"}
CHECKPOINTS = [
    {"title": "sd_xl_base_1.0.safetensors [31e35c80fc]", "model_name": "sd_xl_base_1.0"},
    {"title": "art\\poster.safetensors", "model_name": "art_poster"},
]
ERRORS = {
    "other": (500, {"error": "OutOfMemoryError", "detail": "", "body": "", "errors": "CUDA out of memory"})
}


class DrawThingsServer(ImageServer):
    """It has no progress, no interrupt and no list of models, and rejects unknown fields."""

    generator = "sdapi"
    errors = ERRORS

    def __init__(self, key=""):
        super().__init__(key)

    def complaint(self, status, words):
        return Reply(status, {"error": "HTTPException", "detail": words, "body": "", "errors": ""})

    def answer(self, call):
        match call.method, call.path:
            case "GET", "/sdapi/v1/options":
                return Reply(200, {})
            case "POST", "/sdapi/v1/txt2img" | "/sdapi/v1/img2img":
                self.require(("init_images" in call.json) == ("img2img" in call.path), "init_images", 422)
                return self.staged("submit", lambda: self._draw(call.json))
        return super().answer(call)

    def check_fields(self, body):
        self.require(set(body) <= PORTABLE | {"init_images", "denoising_strength"}, "Unrecognized keys", 422)

    def info(self, body):
        return {}

    def _draw(self, body):
        self.check_fields(body)
        self.require(set(body) >= PORTABLE and "sampler_name" not in body, "not the portable body", 422)
        size = body["width"], body["height"]
        self.require(
            isinstance(body["steps"], int) and size[0] % 64 == size[1] % 64 == 0, "size or steps", 422
        )
        self.require(0 <= body["seed"] < 2**32, "seed", 422)
        reference = b64decode(body["init_images"][0]) if "init_images" in body else None
        self.require(not reference or Image.open(io.BytesIO(reference)).size == size, "reference size", 422)
        job = Job(body["prompt"], size, body, body["negative_prompt"], body["seed"], reference)
        job.id = body.get("force_task_id", "")
        picture = self.finish(self.accept(job))
        job.outcome = job.outcome or "success"
        return Reply(200, {"images": [b64encode(picture).decode()], **self.info(body)})


class SdCppServer(DrawThingsServer):
    def check_fields(self, body):
        """Unknown ones are ignored."""

    def info(self, body):
        return {"parameters": body, "info": ""}

    def answer(self, call):
        return Reply(200, CHECKPOINTS) if call.path == "/sdapi/v1/sd-models" else super().answer(call)


class SdApiServer(SdCppServer):
    """AUTOMATIC1111 with a login. An interrupt stops the oldest job, whoever's it is."""

    errors = ERRORS | {"key": (401, {"error": "HTTPException", "detail": "Incorrect username or password"})}

    def __init__(self, key=f"studio:{KEY}"):
        super().__init__(key)

    def add_someone_elses_job(self):
        return self.accept(Job("theirs", (8, 8), {}))

    def info(self, body):
        title = body.get("override_settings", {}).get("sd_model_checkpoint")
        used = next((each for each in CHECKPOINTS if each["title"] == title), CHECKPOINTS[0])
        return {"info": json.dumps({"seed": body["seed"], "sd_model_name": used["model_name"]})}

    def answer(self, call):
        running = next((job for job in self.jobs if not job.outcome), None)
        if call.path == "/internal/progress":
            active = bool(running) and running.id == call.json["id_task"]
            return Reply(200, {"active": active, "queued": not active, "progress": 0.5 if active else None})
        if call.headers.get("authorization") != f"Basic {b64encode(self.key.encode()).decode()}":
            return Reply(*self.errors["key"])
        if call.path == "/sdapi/v1/interrupt":
            if running:
                running.outcome = "interrupted"
            return Reply(200, {})
        return super().answer(call)
