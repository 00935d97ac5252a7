"""The `parameters` text that image tools share: the prompt, then a last line of `Key: value` pairs."""

import json
import re
from contextlib import suppress

from msgspec import Struct

from cmig_studio.core.files import encodable
from cmig_studio.core.picture import MAX_SEED, Picture
from cmig_studio.core.styles import styled_prompt

MAX_LENGTH = 100_000
_NEGATIVE = "Negative prompt:"
_PAIR = re.compile(r'(?:^|,)\s{0,9}(\w[\w /-]{0,40}):\s{0,9}("(?:\\.|[^\\"])*+"|[^,]*+)')
_FEWEST_PAIRS = 3


class Parameters(Struct, frozen=True):
    prompt: str = ""
    model: str = ""
    seed: int | None = None


def write_parameters(picture: Picture) -> str:
    recipe = picture.recipe
    pairs = {
        "Seed": recipe.seed,
        "Size": f"{picture.width}x{picture.height}",
        "Model": recipe.model,
        "Generator": recipe.generator,
        "Strategy": recipe.strategy,
        "Metaphor": recipe.text,
        "Software": "CMIG Studio",
    }
    settings = ", ".join(
        f"{key}: {_quoted(str(value))}" for key, value in pairs.items() if value not in (None, "")
    )
    avoided = [f"{_NEGATIVE} {recipe.style.avoid}"] if recipe.style.avoid else []
    return "\n".join([styled_prompt(recipe.prompt, recipe.style), *avoided, settings])


def read_parameters(text: str, *, strict: bool = False) -> Parameters | None:
    """With `strict`, text that lacks the line of pairs is somebody's comment and not a prompt."""
    with suppress(ValueError, RecursionError):
        if isinstance(record := json.loads(text), dict):
            return _from_json(record)
    head, _, last = re.sub("\r\n?", "\n", text[:MAX_LENGTH]).rstrip().rpartition("\n")
    pairs = {key: _unquoted(value) for key, value in _PAIR.findall(last)}
    if len(pairs) < _FEWEST_PAIRS:
        if strict or not text.strip():
            return None
        head, pairs = text[:MAX_LENGTH], {}
    prompt = f"\n{head}".partition(f"\n{_NEGATIVE}")[0].strip()
    return Parameters(_words(prompt), _words(pairs.get("Model")), _seed(pairs.get("Seed")))


def _from_json(record: dict[str, object]) -> Parameters | None:
    """SwarmUI nests its fields; InvokeAI and Fooocus do not."""
    nested = record.get("sui_image_params")
    fields = nested if isinstance(nested, dict) else record
    prompt, model = _words(fields.get("prompt") or fields.get("positive_prompt")), fields.get("model")
    name = model.get("name") if isinstance(model, dict) else model
    return Parameters(prompt, _words(name), _seed(fields.get("seed"))) if prompt else None


def _quoted(value: str) -> str:
    plain = value == value.strip() and value.isprintable() and not any(mark in value for mark in ',:"')
    return value if plain else json.dumps(value, ensure_ascii=False)


def _unquoted(value: str) -> str:
    with suppress(ValueError):
        return json.loads(value) if value.startswith('"') else value.strip()
    return value


def _words(value: object) -> str:
    # JSON can spell half of a surrogate pair, which no file of ours could store.
    return encodable(value[:MAX_LENGTH]) if isinstance(value, str) else ""


def _seed(value: object) -> int | None:
    digits = re.fullmatch(r"[0-9]{1,20}", str(value))
    return int(digits[0]) if digits and int(digits[0]) <= MAX_SEED else None
