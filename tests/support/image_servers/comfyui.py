import json
import uuid

from wsproto.connection import SERVER, Connection
from wsproto.events import BytesMessage, TextMessage

from tests.support.image_servers.base import ImageServer, Job, Reply

FILES = {
    "diffusion_models": ["flux-2-klein-4b.safetensors", "z_image_turbo_bf16.safetensors"],
    "checkpoints": ["sd_xl_base_1.0.safetensors"],
    "text_encoders": ["qwen_3_4b.safetensors"],
    "vae": ["flux2-vae.safetensors", "ae.safetensors"],
}
FOLDERS = {
    "unet_name": "diffusion_models",
    "ckpt_name": "checkpoints",
    "clip_name": "text_encoders",
    "vae_name": "vae",
}
# Each node's required inputs, with the type of those that are links; then the types of its outputs.
NODES = {
    "CheckpointLoaderSimple": ("ckpt_name", "MODEL CLIP VAE"),
    "UNETLoader": ("unet_name weight_dtype", "MODEL"),
    "CLIPLoader": ("clip_name type", "CLIP"),
    "VAELoader": ("vae_name", "VAE"),
    "LoadImage": ("image", "IMAGE MASK"),
    "CLIPTextEncode": ("text clip:CLIP", "COND"),
    "ConditioningZeroOut": ("conditioning:COND", "COND"),
    "ReferenceLatent": ("conditioning:COND latent:LATENT", "COND"),
    "ModelSamplingAuraFlow": ("model:MODEL shift", "MODEL"),
    "EmptyLatentImage": ("width height batch_size", "LATENT"),
    "EmptySD3LatentImage": ("width height batch_size", "LATENT"),
    "EmptyFlux2LatentImage": ("width height batch_size", "LATENT"),
    "CFGGuider": ("model:MODEL positive:COND negative:COND cfg", "GUIDER"),
    "Flux2Scheduler": ("steps width height", "SIGMAS"),
    "KSamplerSelect": ("sampler_name", "SAMPLER"),
    "RandomNoise": ("noise_seed", "NOISE"),
    "SamplerCustomAdvanced": (
        "noise:NOISE guider:GUIDER sampler:SAMPLER sigmas:SIGMAS latent_image:LATENT",
        "LATENT",
    ),
    "KSampler": (
        "model:MODEL positive:COND negative:COND latent_image:LATENT "
        "seed steps cfg sampler_name scheduler denoise",
        "LATENT",
    ),
    "VAEEncode": ("pixels:IMAGE vae:VAE", "LATENT"),
    "VAEDecode": ("samples:LATENT vae:VAE", "IMAGE"),
    "SaveImage": ("images:IMAGE filename_prefix", ""),
}


def invalid(kind, message, node_errors=None):
    return {
        "error": {"type": kind, "message": message, "details": "", "extra_info": {}},
        "node_errors": node_errors or {},
    }


def lacking(details):
    problem = {"type": "value_not_in_list", "message": "Value not in list", "details": details}
    return 400, invalid("prompt_outputs_failed_validation", "Validation failed", {"1": {"errors": [problem]}})


ERRORS = {"model": lacking("unet_name: 'x' not in []"), "other": (500, b"500 Internal Server Error")}


class ComfyUIServer(ImageServer):
    """It runs one job at a time. Like an older server, it ignores the id that comes with an interrupt."""

    generator = "comfyui"
    errors = ERRORS

    def __init__(self):
        super().__init__(key="")
        self.uploads = {}
        # What each job fails with, if anything.
        self.exception = ""
        self.has_socket = True
        self._clients = {}

    def complaint(self, status, words):
        return Reply(status, invalid("invalid_prompt", words))

    def add_someone_elses_job(self):
        return self.accept(Job("theirs", (8, 8), {}))

    def line(self):
        for job in (job for job in self.jobs if not job.outcome):
            if not self.is_ready(job):
                break
            job.outcome = "error" if self.exception else "success"
        return [job for job in self.jobs if not job.outcome]

    def answer(self, call):
        self.require("origin" not in call.headers, "foreign origin", 403)
        if (call.method, call.path) == ("POST", "/prompt"):
            return self.staged("submit", lambda: self._submit(call.json))
        if call.path == "/ws" and self.has_socket:
            self.require(
                call.headers["upgrade"] == "websocket" and call.headers["sec-websocket-key"], "upgrade"
            )
            return Reply(
                101, headers={"Connection": "Upgrade", "Upgrade": "websocket", "Content-Length": None}
            )
        with self.lock:
            line = self.line()
            match call.method, *call.path.split("/")[1:]:
                case "GET", "system_stats":
                    return Reply(200, {"system": {"comfyui_version": "0.3.64"}, "devices": []})
                case "GET", "models", folder if folder in FILES:
                    return Reply(200, FILES[folder])
                case "GET", "queue":
                    items = [[self.jobs.index(job), job.id, job.body, {}, []] for job in line]
                    return self.staged(
                        "poll", lambda: Reply(200, {"queue_running": items[:1], "queue_pending": items[1:]})
                    )
                case "POST", "queue":
                    self.require(set(call.json) == {"delete"}, "it would clear others' jobs")
                    for job in (job for job in line[1:] if job.id in call.json["delete"]):
                        job.outcome = "deleted"
                    return Reply(200)
                case "POST", "interrupt":
                    self.require("prompt_id" in call.json, "an interrupt for no job in particular")
                    for job in line[:1]:
                        job.outcome = "interrupted"
                    return Reply(200)
                case "GET", "history", id:
                    ended = [job for job in self.jobs if job.id == id and job.outcome not in ("", "deleted")]
                    return Reply(200, {job.id: self._history(job) for job in ended})
                case "GET", "view":
                    self.require(
                        call.query.get("subfolder") == "a b" and call.query["type"] == "output", "view"
                    )
                    job = next(job for job in self.jobs if f"{job.id}.png" == call.query["filename"])
                    return self.staged("download", lambda: Reply(200, job.picture))
                case "POST", "upload", "image":
                    self.uploads[name := f"upload ({len(self.uploads)}).png"] = call.form["image"]
                    return Reply(200, {"name": name, "subfolder": "", "type": "input"})
        return super().answer(call)

    def upgraded(self, call, socket):
        """A job's events go to the client that sent it."""
        while not (job := self._clients.get(call.query["clientId"])):
            if self.closed.wait(0.005):
                return
        events = [
            ("status", {"status": {"exec_info": {"queue_remaining": 1}}}),
            ("progress", {"prompt_id": job, "value": 3, "max": 4}),
            ("progress", {"prompt_id": "another", "value": 1, "max": 4}),
        ]
        frames = [BytesMessage(b"\0\0\0\1preview")]
        frames += [TextMessage(json.dumps({"type": kind, "data": data})) for kind, data in events]
        socket.write(b"".join(map(Connection(SERVER).send, frames)))
        self.closed.wait()

    def _history(self, job):
        files = [{"filename": f"{job.id}.png", "subfolder": "a b", "type": "output"}]
        outputs = {
            "9": {"images": files},
            "10": {"images": [{**files[0], "type": "temp"}]},
            "11": {"text": ["x"]},
        }
        event = [f"execution_{job.outcome}", {"node_type": "KSampler", "exception_message": self.exception}]
        done = job.outcome == "success"
        status = {"status_str": "success" if done else "error", "completed": done, "messages": [event]}
        return {"prompt": [], "outputs": outputs if done else {}, "status": status}

    def _submit(self, body):
        graph = body["prompt"]
        self.require("nodes" not in graph, "not the API format")
        for node in graph.values():
            self._validate(node, graph)
        self.require(any(node["class_type"] == "SaveImage" for node in graph.values()), "no outputs")
        values = {name: value for node in graph.values() for name, value in node["inputs"].items()}
        self.require(values["width"] % 8 == values["height"] % 8 == 0, "size")
        self.require(0 <= (seed := values.get("seed", values.get("noise_seed"))) < 2**64, "seed")

        def text(link):
            inputs = graph[link[0]]["inputs"]
            is_zeroed = graph[link[0]]["class_type"] == "ConditioningZeroOut"
            return "" if is_zeroed else inputs["text"] if "text" in inputs else text(inputs["conditioning"])

        size, reference = (values["width"], values["height"]), self.uploads.get(values.get("image"))
        job = Job(
            text(values["positive"]),
            size,
            graph,
            text(values["negative"]),
            seed,
            reference,
            str(uuid.uuid4()),
        )
        self._clients[body["client_id"]] = job.id
        return Reply(200, {"prompt_id": self.accept(job).id, "number": len(self.jobs), "node_errors": {}})

    def _validate(self, node, graph):
        self.require(node["class_type"] in NODES, f"node {node['class_type']} does not exist")
        for name, _, kind in (each.partition(":") for each in NODES[node["class_type"]][0].split()):
            self.require(name in node["inputs"], f"Required input is missing: {name}")
            value = node["inputs"][name]
            if kind:
                self.require(
                    NODES[graph[value[0]]["class_type"]][1].split()[value[1]] == kind, f"type of {name}"
                )
            elif name in FOLDERS and value not in FILES[FOLDERS[name]]:
                raise Reply(*lacking(f"{name}: {value!r} not in {FILES[FOLDERS[name]]}"))
            elif name == "image":
                self.require(value in self.uploads, "Invalid image file")
