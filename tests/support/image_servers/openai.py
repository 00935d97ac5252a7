import re
from base64 import b64encode

from tests.support.image_servers.base import KEY, ImageServer, Job, Reply

MODELS = [f"gpt-image-{n}-{kind}" for n in ("2.6", "2.5") for kind in ("flare", "sunburst")] + ["gpt-image-2"]
OUTPUT_TOKENS = {"low": 200, "medium": 440, "auto": 440, "high": 1760, "xhigh": 3120, "max": 7020}
FIELDS = {
    "model", "prompt", "n", "size", "quality", "output_format", "background", "moderation", "complexity",
    "stream", "partial_images",
}  # fmt: skip


def error(code, message, param=None):
    return {"error": {"message": message, "type": "invalid_request_error", "param": param, "code": code}}


ERRORS = {
    "refused": (400, error("moderation_blocked", "Your request was rejected by the safety system.")),
    "credit": (429, error("insufficient_quota", "You exceeded your current quota.")),
    "key": (401, error("invalid_api_key", f"Incorrect API key provided: {KEY[:8]}*****{KEY[-4:]}.")),
    "model": (404, error("model_not_found", "The model does not exist.")),
    "rate": (429, error("rate_limit_exceeded", "Rate limit reached for images.")),
    "other": (500, error(None, "The server had an error.")),
}


class OpenAIServer(ImageServer):
    generator = "openai"
    errors = ERRORS

    def __init__(self, key=KEY):
        super().__init__(key)
        self.url += "/v1"
        self.environment = {"OPENAI_BASE_URL": self.url, "OPENAI_API_KEY": key}
        # Moderation flags a text that holds this.
        self.flagged_word = "gore"

    def complaint(self, status, words):
        return Reply(status, error("invalid_value", words))

    def answer(self, call):
        if call.headers.get("authorization") != f"Bearer {self.key}":
            return Reply(*ERRORS["key"])
        match call.method, call.path:
            case "GET", "/v1/models":
                models = [{"id": id, "object": "model", "created": 1, "owned_by": "system"} for id in MODELS]
                return Reply(200, {"object": "list", "data": models})
            case "POST", "/v1/moderations":
                return self.staged("moderation", lambda: self._moderate(call.json))
            case "POST", "/v1/images/generations":
                return self.staged("submit", lambda: self._draw(call.json))
            case "POST", "/v1/images/edits":
                form = call.form
                picture = form.pop("image[]", b"")
                self.require(picture.startswith((b"\x89PNG", b"\xff\xd8", b"RIFF")), "image[] is no picture")
                return self.staged(
                    "submit", lambda: self._draw({k: v.decode() for k, v in form.items()}, picture)
                )
        return super().answer(call)

    def _draw(self, body, reference=None):
        self.require(set(body) <= FIELDS, f"Unknown parameter: {set(body) - FIELDS}")
        self.require("model" in body, "Missing model")
        if body["model"] not in MODELS:
            return Reply(*ERRORS["model"])
        self.require(0 < len(body.get("prompt", "")) <= 32_000, "Invalid prompt")
        self.require(1 <= int(body.get("n", 1)) <= 10, "Invalid n")
        self.require((quality := body.get("quality", "auto")) in OUTPUT_TOKENS, "Invalid quality")
        size = body.get("size", "auto").replace("auto", "1024x1024")
        self.require(re.fullmatch(r"\d+x\d+", size), "Invalid size")
        width, height = map(int, size.split("x"))
        self.require(width % 16 == height % 16 == 0 and max(width, height) <= 3840, "Invalid edge")
        self.require(655_360 <= width * height <= 8_294_400 and 1 / 3 <= width / height <= 3, "Invalid size")
        job = self.accept(Job(body["prompt"], (width, height), body, reference=reference))
        read = {"text_tokens": 100, "image_tokens": 1000 if reference else 0}
        tokens = sum(read.values()), OUTPUT_TOKENS[quality]
        usage = {"input_tokens": tokens[0], "output_tokens": tokens[1], "total_tokens": sum(tokens)}
        data = [{"b64_json": b64encode(self.finish(job)).decode()}] * int(body.get("n", 1))
        return Reply(200, {"created": 1, "data": data, "usage": {**usage, "input_tokens_details": read}})

    def _moderate(self, body):
        if body.get("model") != "omni-moderation-latest":
            return Reply(*ERRORS["model"])
        names = [
            "harassment",
            "harassment/threatening",
            "hate",
            "hate/threatening",
            "illicit",
            "illicit/violent",
            "self-harm",
            "self-harm/instructions",
            "self-harm/intent",
            "sexual",
            "sexual/minors",
            "violence",
            "violence/graphic",
        ]
        flagged = self.flagged_word in body["input"].lower()
        found = {name: flagged and name == "violence/graphic" for name in names}
        result = {
            "flagged": flagged,
            "categories": found,
            "category_scores": {name: float(value) for name, value in found.items()},
            "category_applied_input_types": {name: ["text"] for name in names},
        }
        return Reply(200, {"id": "modr-1", "model": body["model"], "results": [result]})
