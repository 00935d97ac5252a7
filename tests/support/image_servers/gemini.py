import math
import re
from base64 import b64decode, b64encode

from tests.support.image_servers.base import ImageServer, Job, Reply, png

MODELS = (
    "gemini-nano-banana-2.1", "gemini-nano-banana-3", "gemini-3.1-flash-lite-image", "gemini-3.1-flash-image",
    "gemini-3-pro-image", "gemini-2.5-flash-image",
)  # fmt: skip
RATIOS = ("1:1", "2:3", "3:2", "3:4", "4:3", "4:5", "5:4", "9:16", "16:9", "21:9", "1:4", "4:1", "1:8", "8:1")
SIDES = {"512": 512, "1K": 1024, "2K": 2048, "4K": 4096, "8K": 8192}


def error(code, message, **more):
    return {"error": {"code": code, "message": message, **more}}


ERRORS = {
    "refused": (400, error("image_safety", "The image was blocked.")),
    "credit": (429, error("quota_exceeded", "You have used your daily quota.")),
    "key": (
        400,
        error(400, "API key not valid.", status="INVALID_ARGUMENT", details=[{"reason": "API_KEY_INVALID"}]),
    ),
    "model": (404, error("model_not_found", "No such model.")),
    "rate": (429, error("rate_limit_exceeded", "Too many requests.")),
    "other": (503, error("service_unavailable", "Overloaded.")),
}


def image(data):
    return {"type": "image", "mime_type": "image/png", "data": b64encode(data).decode()}


class GeminiServer(ImageServer):
    generator = "gemini"
    errors = ERRORS

    def complaint(self, status, words):
        return Reply(status, error("invalid_request", words))

    def answer(self, call):
        self.require("key" not in call.query, "the key belongs in a header")
        if call.headers.get("x-goog-api-key") != self.key:
            return Reply(*ERRORS["key"])
        if call.method == "POST" and re.fullmatch("/v1(beta)?/interactions", call.path):
            return self.staged("submit", lambda: self._draw(call.json))
        if found := re.fullmatch("/v1(?:beta)?/(models/(.+))", call.path):
            if found[2] in MODELS:
                return Reply(200, {"name": found[1]})
            return Reply(404, error(404, f"{found[1]} is not found for API version v1", status="NOT_FOUND"))
        return super().answer(call)

    def _draw(self, body):
        self.require(set(body) == {"model", "input", "store", "response_format"}, f"fields: {set(body)}")
        self.require(body["store"] is False, "the prompt would be stored")
        if body["model"] not in MODELS:
            return Reply(*ERRORS["model"])
        form = body["response_format"]
        self.require(
            form["type"] == "image" and set(form) <= {"type", "aspect_ratio", "image_size"}, "format"
        )
        self.require(form.get("aspect_ratio") in RATIOS and form.get("image_size", "1K") in SIDES, "size")
        parts = (
            body["input"] if isinstance(body["input"], list) else [{"type": "text", "text": body["input"]}]
        )
        pictures = [part for part in parts if part["type"] == "image"]
        self.require(all(set(part) == {"type", "mime_type", "data"} for part in pictures), "image part")
        across, down = map(int, form["aspect_ratio"].split(":"))
        side, stretch = SIDES[form.get("image_size", "1K")], math.sqrt(across / down)
        prompt = " ".join(part["text"] for part in parts if part["type"] == "text")
        reference = b64decode(pictures[0]["data"]) if pictures else None
        job = self.accept(
            Job(prompt, (round(side * stretch), round(side / stretch)), body, reference=reference)
        )
        steps = [
            {"type": "model_output", "content": [{"type": "text", "text": "Here."}, image(self.finish(job))]},
            {"type": "thought", "content": [image(png((8, 8)))]},
        ]
        return Reply(200, {"id": job.id, "status": "completed", "steps": steps})
