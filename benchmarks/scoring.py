"""Scoring beside a plain one-picture-at-a-time loop and torchmetrics' CLIPScore.

    python -m benchmarks.scoring [--device cpu|cuda|mps]

The architectures are full size. CLIP and MiniLM have their real weights where they are downloaded; the rest
are random, which changes no timing. Models are loaded and warm, and each timing includes reading the files.
"""

import argparse
import json
import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import open_clip
import torch
import transformers
from msgspec.structs import replace
from PIL import Image
from safetensors.torch import save_file
from torchmetrics.multimodal import CLIPScore
from torchvision.transforms.functional import pil_to_tensor

from cmig_studio.core.settings import Settings
from cmig_studio.core.task import Task
from cmig_studio.local.catalogue import installed, model_info
from cmig_studio.local.models import LocalModels
from cmig_studio.scoring.scorer import Scorer, Subject

PICTURES = 100
# The baselines' pace is steady, so they get fewer.
LOOPED, CAPTIONED = 32, 8
# Random weights never end a caption, so both sides stop at the length of a real one.
CAPTION_TOKENS = 12
ROUNDS = 3


def make_picture(path: Path, seed: int) -> Path:
    """A 1024-pixel PNG with detail at every scale, which compresses about as a photograph does."""
    random = np.random.default_rng(seed)
    pixels = np.full((1024, 1024, 3), 128.0)
    for side, strength in ((4, 150), (16, 80), (64, 40), (512, 14)):
        layer = Image.fromarray(random.integers(0, 256, (side, side, 3), np.uint8))
        pixels += (np.asarray(layer.resize((1024, 1024), Image.Resampling.BICUBIC)) / 255 - 0.5) * strength
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(path, compress_level=3)
    return path


def clip_folder(folder: Path) -> Path:
    if model_info("clip", Settings()).state == "ready":
        return installed("clip", Settings()).folder
    config = open_clip.get_model_config("ViT-B-32-quickgelu")
    folder.mkdir()
    save_file(open_clip.CLIP(**config).state_dict(), folder / "open_clip_model.safetensors")
    (folder / "open_clip_config.json").write_text(json.dumps({"model_cfg": config}))
    return folder


def word_pieces() -> transformers.BertTokenizer:
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    words = special + [f"w{index}" for index in range(30524 - len(special))]
    return transformers.BertTokenizer(vocab={word: index for index, word in enumerate(words)})


def sentence_folder(folder: Path) -> Path:
    if model_info("sentence", Settings()).state == "ready":
        return installed("sentence", Settings()).folder
    sizes = {"hidden_size": 384, "num_hidden_layers": 6, "intermediate_size": 1536, "vocab_size": 30524}
    transformers.BertModel(transformers.BertConfig(**sizes)).save_pretrained(folder)
    word_pieces().save_pretrained(folder)
    return folder


def blip_folder(folder: Path) -> Path:
    config = transformers.BlipConfig(
        text_config={"num_attention_heads": 12}, vision_config={"initializer_range": 0.02}
    )
    model = transformers.BlipForConditionalGeneration(config)
    model.generation_config.max_new_tokens = CAPTION_TOKENS
    model.save_pretrained(folder)
    transformers.BlipProcessor(transformers.BlipImageProcessor(), word_pieces()).save_pretrained(folder)
    return folder


def plain_lip(folder: Path, device: str, dtype: torch.dtype = torch.float32):
    model, prepare = open_clip.create_model_from_pretrained(f"local-dir:{folder}")
    model, tokenizer = model.to(device, dtype).eval(), open_clip.get_tokenizer(f"local-dir:{folder}")

    def one(subject: Subject) -> float:
        pixels = prepare(Image.open(subject.path).convert("RGB"))[None].to(device, dtype)
        picture, text = model.encode_image(pixels), model.encode_text(tokenizer([subject.meaning]).to(device))
        return 100 * torch.cosine_similarity(picture.float(), text.float()).item()

    return lambda subjects: [one(subject) for subject in subjects]


class TensorClip(transformers.CLIPModel):
    """torchmetrics expects bare tensors, as transformers 4 returned them."""

    def get_image_features(self, *args):
        return super().get_image_features(*args).pooler_output

    def get_text_features(self, *args):
        return super().get_text_features(*args).pooler_output


def torchmetrics_lip(device: str):
    pairs = open_clip.SimpleTokenizer()
    vocabulary = {**pairs.encoder, "<|startoftext|>": pairs.sot_token_id, "<|endoftext|>": pairs.eot_token_id}
    del vocabulary["<start_of_text>"], vocabulary["<end_of_text>"]
    tokenizer = transformers.CLIPTokenizer(vocab=vocabulary, merges=list(pairs.bpe_ranks))
    processor = transformers.CLIPProcessor(transformers.CLIPImageProcessor(), tokenizer)
    metric = CLIPScore(lambda: (TensorClip(transformers.CLIPConfig()).eval(), processor)).to(device)

    def run(subjects: list[Subject]) -> float:
        pictures = [pil_to_tensor(Image.open(each.path).convert("RGB")).to(device) for each in subjects]
        metric.update(pictures, [each.meaning for each in subjects])
        return metric.compute().item()

    return run


def plain_captions(folder: Path, device: str):
    processor = transformers.AutoProcessor.from_pretrained(folder)
    model = transformers.BlipForConditionalGeneration.from_pretrained(folder).to(device)

    def one(subject: Subject) -> str:
        inputs = processor(Image.open(subject.path).convert("RGB"), return_tensors="pt").to(device)
        tokens = model.generate(**inputs, max_new_tokens=CAPTION_TOKENS)
        return processor.decode(tokens[0], skip_special_tokens=True)

    return lambda subjects: [one(subject) for subject in subjects]


def studio(models: dict[str, Path], device: str, root: Path):
    """Scores with the given models only."""
    folders = {role: str(models.get(role, root / "absent")) for role in ("clip", "captioner", "sentence")}
    settings = Settings(models=folders, device=device)
    return lambda subjects: [scores for _, scores in Scorer(settings).score(subjects, Task())]


def forget(root: Path, subjects: list[Subject]) -> None:
    """Empties the result cache, and makes the files look new so that they are hashed again."""
    os.environ["CMIG_STUDIO_HOME"] = tempfile.mkdtemp(dir=root)
    for subject in subjects:
        subject.path.touch()


def timed(run, subjects: list[Subject]) -> tuple[float, list]:
    """Milliseconds a picture, and the results."""
    start = time.perf_counter()
    results = run(subjects)
    return (time.perf_counter() - start) * 1000 / len(subjects), results


def race(runs: dict, root: Path, rounds: int) -> dict[str, tuple[float, list]]:
    """The best round of each, taken in turns so that a busy machine slows them alike."""
    for run, subjects in runs.values():
        run(subjects[:2])
    results: dict[str, list] = {name: [] for name in runs}
    for _ in range(rounds):
        for name, (run, subjects) in runs.items():
            forget(root, subjects)
            results[name].append(timed(run, subjects))
    return {name: min(each, key=lambda result: result[0]) for name, each in results.items()}


def rescoring(label: str, run, subjects: list[Subject], root: Path) -> None:
    run(subjects[:2])
    forget(root, subjects)
    first, _ = timed(run, subjects)
    edits = [[replace(each, meaning=f"People move as one, take {n}.") for each in subjects] for n in range(3)]
    again = sorted(timed(run, edited)[0] for edited in edits)[1]
    print(
        f"Rescoring {label}: first {first:.1f} ms a picture, after an edit {again:.2f}: {first / again:.0f}x"
    )


def largest_gap(first: list[float], second: list[float]) -> float:
    return max(abs(one - other) for one, other in zip(first, second, strict=False))


def measure(root: Path, device: str) -> None:
    with ThreadPoolExecutor() as pool:
        paths = list(pool.map(make_picture, (root / f"{n}.png" for n in range(PICTURES)), range(PICTURES)))
    meanings = [
        f"The crowd moves as one dense, unstoppable mass through street {n // 9}." for n in range(PICTURES)
    ]
    subjects = [Subject(path, meaning) for path, meaning in zip(paths, meanings, strict=True)]
    clip, blip = clip_folder(root / "clip"), blip_folder(root / "blip")
    weights = "random" if clip.is_relative_to(root) else "real"
    hardware = LocalModels(Settings(device=device)).device(Task())
    print(f"{hardware}, {os.cpu_count()} cores, {weights} CLIP weights")

    runs = {
        "plain loop": (plain_lip(clip, device), subjects[:LOOPED]),
        "torchmetrics": (torchmetrics_lip(device), subjects[:LOOPED]),
        "studio": (studio({"clip": clip}, device, root), subjects),
    }
    results = race(runs, root, ROUNDS)
    ours, scores = results.pop("studio")
    for name, (theirs, _) in results.items():
        print(f"LIP: studio {ours:.1f} ms a picture, {name} {theirs:.1f}: {theirs / ours:.1f}x")
    exact = results["plain loop"][1]
    gap = largest_gap([each.measured["lip"].value for each in scores], exact)
    print(f"LIP differs from the plain float32 loop by at most {gap:.5f}")
    if device == "cpu":
        halved = plain_lip(clip, device, torch.float16)(subjects[:CAPTIONED])
        print(f"In float16, as on a GPU, it would differ by at most {largest_gap(halved, exact):.4f}")

    runs = {
        "plain": (plain_captions(blip, device), subjects[:CAPTIONED]),
        "studio": (
            studio({"captioner": blip}, device, root),
            subjects[: 16 if device == "cpu" else PICTURES],
        ),
    }
    (theirs, plain), (ours, scores) = race(runs, root, 1 if device == "cpu" else ROUNDS).values()
    same = sum(text == each.caption.text for text, each in zip(plain, scores, strict=False))
    print(f"Captions: studio {ours:.0f} ms a picture, plain loop {theirs:.0f}: {theirs / ours:.1f}x", end="")
    print(f" ({same} of {len(plain)} the same)")

    rescoring("LIP alone", studio({"clip": clip}, device, root), subjects, root)
    # On a CPU, 100 captions take a minute and only raise the ratio.
    if device != "cpu":
        models = {"clip": clip, "captioner": blip, "sentence": sentence_folder(root / "sentence")}
        full = [replace(each, prompt="A packed street.", target="crowd", source="river") for each in subjects]
        rescoring("all four scores", studio(models, device, root), full, root)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda" if torch.cuda.is_available() else "cpu")
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    with tempfile.TemporaryDirectory() as folder, torch.no_grad():
        os.environ["CMIG_STUDIO_HOME"] = folder
        measure(Path(folder), parser.parse_args().device)


if __name__ == "__main__":
    main()
