"""A ComfyUI graph in the API format, and where a recipe goes in it."""

import json
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from cmig_studio.core.aspect import pixel_size
from cmig_studio.core.errors import BadInput
from cmig_studio.core.files import read_bytes
from cmig_studio.core.i18n import tr
from cmig_studio.core.paths import resource
from cmig_studio.core.picture import Recipe
from cmig_studio.generators.wording import escaped, prompt_for

MAX_GRAPH_BYTES = 5_000_000
# In any node's text, this marks where the prompt goes, and the words around it stay.
PLACEHOLDER = "{prompt}"

_BUILT_IN = {"flux-2-klein": r"klein", "z-image": r"z[-_ ]?image", "checkpoint": r""}
_TEXT_INPUTS = ("text", "prompt", "text_g", "text_l", "clip_l", "clip_g", "t5xxl")
_SIZED = re.compile(r"Empty.*Latent.*|Flux2Scheduler|ModelSamplingFlux")


class Node(Struct):
    class_type: str
    # A value, or a link: [the id of a node, which of its outputs].
    inputs: dict[str, Any] = {}


Graph = dict[str, Node]


def built_in(model: str, reference: bool) -> Graph:
    """The graph that suits a model file, going by its name; with a reference if that graph can take one."""
    name = next(name for name, pattern in _BUILT_IN.items() if re.search(pattern, model, re.IGNORECASE))
    graph = _read(resource("comfyui", f"{name}.json"))
    addition = resource("comfyui", f"{name}-reference.json")
    if reference and addition.exists():
        graph |= _read(addition)
    loader = graph["model"].inputs
    loader["unet_name" if "unet_name" in loader else "ckpt_name"] = model
    return graph


def exported(path: Path) -> Graph:
    graph = _read(path)
    if not (_marked(graph) or _encoders(graph, "positive")):
        message = tr(
            "{name} has no text node that leads to a sampler, so there is nowhere to put the prompt."
        )
        raise BadInput(message.format(name=path.name))
    return graph


def picture_loader(graph: Graph) -> Node | None:
    """Where a reference goes. With several pictures there is no telling which is meant."""
    loaders = [node for node in graph.values() if node.class_type == "LoadImage"]
    return loaders[0] if len(loaders) == 1 else None


def fill(graph: Graph, recipe: Recipe) -> None:
    positives = _encoders(graph, "positive")
    # At a guidance of 1 the negative prompt is never read.
    is_guided = any(node.inputs.get("cfg", 1) != 1 for node in graph.values())
    negatives = _encoders(graph, "negative") - positives if is_guided else set()
    instructed = any(node.class_type == "ReferenceLatent" for node in graph.values())
    prompt = escaped(prompt_for(recipe, negative=bool(negatives), instructed=instructed), "()")
    for inputs, name, own in _marked(graph) or _texts(graph, positives):
        inputs[name] = own.replace(PLACEHOLDER, prompt) if PLACEHOLDER in own else prompt
    if avoid := escaped(recipe.style.avoid.strip(), "()"):
        for inputs, name, own in _texts(graph, negatives):
            inputs[name] = ", ".join(filter(None, (own.strip(" ,\n"), avoid)))
    for node in graph.values():
        node.inputs |= {name: recipe.seed or 0 for name in ("seed", "noise_seed") if name in node.inputs}
        if _SIZED.fullmatch(node.class_type):
            _shape(node.inputs, recipe.aspect)


def _read(path: Path) -> Graph:
    try:
        document = json.loads(read_bytes(path, MAX_GRAPH_BYTES))
        if isinstance(document, dict) and "nodes" in document and "links" in document:
            message = tr("{name} is a saved workflow. In ComfyUI, choose Export (API) and use that file.")
            raise BadInput(message.format(name=path.name))
        return msgspec.convert(document, Graph)
    except (msgspec.ValidationError, ValueError, RecursionError) as error:
        message = tr("{name} is not a ComfyUI graph: {cause}. In ComfyUI, choose Export (API).")
        raise BadInput(message.format(name=path.name, cause=error)) from None


def _encoders(graph: Graph, side: str) -> set[str]:
    """The text nodes behind the samplers' "positive" or "negative" inputs."""
    waiting = [node.inputs.get(side) for node in graph.values()]
    if side == "positive":
        waiting += [
            node.inputs.get("conditioning") for node in graph.values() if node.class_type == "BasicGuider"
        ]
    seen, found = set(), set()
    while waiting:
        link = waiting.pop()
        if not (isinstance(link, list) and link and (id := str(link[0])) in graph) or id in seen:
            continue
        seen.add(id)
        inputs = graph[id].inputs
        if any(name in inputs for name in _TEXT_INPUTS):
            found.add(id)
        else:
            waiting += [
                link for name, link in inputs.items() if name == side or name.startswith("conditioning")
            ]
    return found


def _marked(graph: Graph) -> list[tuple[dict[str, Any], str, str]]:
    fields = ((node.inputs, name, value) for node in graph.values() for name, value in node.inputs.items())
    return [field for field in fields if isinstance(field[2], str) and PLACEHOLDER in field[2]]


def _texts(graph: Graph, ids: set[str]) -> Iterator[tuple[dict[str, Any], str, str]]:
    for inputs in (graph[id].inputs for id in ids):
        for name in filter(inputs.__contains__, _TEXT_INPUTS):
            yield inputs, name, inputs[name] if isinstance(inputs[name], str) else ""


def _shape(inputs: dict[str, Any], aspect: str) -> None:
    """Changes the proportions and keeps the area, which the graph's author chose for its model."""
    if "width" in inputs and "height" in inputs:
        sides = inputs["width"], inputs["height"]
        is_known = all(isinstance(side, int) and 16 <= side <= 16384 for side in sides)
        inputs["width"], inputs["height"] = pixel_size(
            aspect, math.isqrt(math.prod(sides)) if is_known else 1024
        )
    if "batch_size" in inputs:
        inputs["batch_size"] = 1
