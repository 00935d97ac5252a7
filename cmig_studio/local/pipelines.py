"""What an image model takes, read from its folder without torch."""

import json
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from cmig_studio.local.layout import PIPELINE_INDEX, pipeline_parts

if TYPE_CHECKING:
    from tokenizers import Tokenizer

_TAKE_A_REFERENCE = ("Flux2KleinPipeline", "Flux2Pipeline", "FluxKontextPipeline")
_USUAL_TOKENS = 512
# Where a pipeline reads less than its tokeniser allows, or spends some of it on a chat template.
_TOKENS = {
    "Flux2KleinPipeline": 500,
    "ZImagePipeline": 504,
    "SanaPipeline": 300,
    "SanaSprintPipeline": 300,
    "StableDiffusion3Pipeline": 256,
}
_CLIP_PIECES = r"'s|'t|'re|'ve|'m|'ll|'d|\p{L}+|\p{N}|[^\s\p{L}\p{N}]+"


class Traits(Struct, frozen=True):
    reference: bool
    moderated: bool


def traits(pipeline: str, folder: Path | None) -> Traits:
    """`pipeline` is the class that the catalogue expects, for a model that is not downloaded yet."""
    if folder is None:
        return Traits(pipeline in _TAKE_A_REFERENCE, False)
    return Traits(_pipeline_class(folder) in _TAKE_A_REFERENCE, "safety_checker" in pipeline_parts(folder))


def prompt_cut(folder: Path, prompt: str) -> int | None:
    """How many characters the model reads, if not all. The last of its tokenisers reads the most."""
    reader = _reader(folder)
    if reader is None:
        return None
    tokenizer, limit = reader
    offsets = tokenizer.encode(prompt, add_special_tokens=False).offsets
    return int(offsets[limit - 1][1]) if len(offsets) > limit else None


def _pipeline_class(folder: Path) -> str:
    return str(json.loads((folder / PIPELINE_INDEX).read_bytes()).get("_class_name"))


@lru_cache(maxsize=2)
def _reader(folder: Path) -> "tuple[Tokenizer, int] | None":
    """The tokeniser, and how many tokens of a prompt's own it passes on."""
    try:
        part = folder / max(name for name in pipeline_parts(folder) if name.startswith("tokenizer"))
        longest = json.loads((part / "tokenizer_config.json").read_bytes()).get(
            "model_max_length", _USUAL_TOKENS
        )
        tokenizer = _tokenizer(part)
    # The tokenizers library raises plain exceptions. An unreadable tokeniser is reported on loading.
    except Exception:
        return None
    limit = min(int(longest), _TOKENS.get(_pipeline_class(folder), _USUAL_TOKENS))
    return tokenizer, limit - tokenizer.num_special_tokens_to_add(False)


def _tokenizer(part: Path) -> "Tokenizer":
    from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, processors

    if (part / "tokenizer.json").is_file():
        tokenizer = Tokenizer.from_file(str(part / "tokenizer.json"))
        tokenizer.no_truncation()
        tokenizer.no_padding()
        return tokenizer
    # Stable Diffusion and its descendants ship only the two tables of CLIP's tokeniser.
    tables = (str(part / "vocab.json"), str(part / "merges.txt"))
    tokenizer = Tokenizer(models.BPE.from_file(*tables, end_of_word_suffix="</w>"))
    tokenizer.normalizer = normalizers.Sequence([normalizers.NFC(), normalizers.Lowercase()])
    pieces = pre_tokenizers.Split(Regex(_CLIP_PIECES), "removed", invert=True)
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pieces, pre_tokenizers.ByteLevel(False, use_regex=False)]
    )
    tokenizer.post_processor = processors.RobertaProcessing(("end", 1), ("start", 0))
    return tokenizer
