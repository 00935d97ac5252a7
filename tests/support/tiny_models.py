"""Real model classes with small random weights, saved as the folders that `Settings.models` takes.

They prove the wiring and nothing about quality. Each builder returns its folder.
"""

import json
import string
from functools import cache

WORDS = "a the of in is and river crowd time money people moving street dark light red blue water city man"
SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
VOCABULARY = list(
    dict.fromkeys(
        [*SPECIAL, *WORDS.split(), *string.ascii_lowercase, *(f"##{c}" for c in string.ascii_lowercase)]
    )
)
SMALL = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
CHAT_TEMPLATE = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
QUICK_DRAWING = {"steps": "2", "side": "96"}
_AUTOENCODER = {
    "down_block_types": ("DownEncoderBlock2D",) * 4,
    "up_block_types": ("UpDecoderBlock2D",) * 4,
    "block_out_channels": (8,) * 4,
    "layers_per_block": 1,
    "latent_channels": 4,
    "norm_num_groups": 2,
}


def shared(tmp_path_factory, build, **options):
    """What a builder returns, built once for the whole test run."""
    return _built(tmp_path_factory.getbasetemp(), build, **options)


@cache
def _built(root, build, **options):
    return build(root / "-".join(map(str, ("tiny", build.__name__, *options.values()))), **options)


def scoring_models(folder):
    """All three scoring models, as a value for `Settings.models`."""
    builders = {"clip": clip, "captioner": captioner, "sentence": sentence_model}
    return {role: str(build(folder / role)) for role, build in builders.items()}


def clip(folder, seed=0):
    import open_clip
    from safetensors.torch import save_file

    config = {
        "embed_dim": 32,
        "quick_gelu": True,
        "vision_cfg": {"image_size": 64, "layers": 2, "width": 64, "head_width": 32, "patch_size": 16},
        "text_cfg": {"context_length": 77, "vocab_size": 49408, "width": 32, "heads": 2, "layers": 2},
    }
    _begin(folder, seed)
    save_file(open_clip.CLIP(**config).state_dict(), folder / "open_clip_model.safetensors")
    (folder / "open_clip_config.json").write_text(json.dumps({"model_cfg": config}))
    return folder


def captioner(folder, seed=0):
    from transformers import BlipConfig, BlipForConditionalGeneration, BlipImageProcessor, BlipProcessor

    _begin(folder, seed)
    tokens = {"bos_token_id": 2, "sep_token_id": 3, "eos_token_id": 3, "pad_token_id": 0}
    lively = {"initializer_range": 0.5}
    config = BlipConfig(
        text_config={**SMALL, **tokens, **lively, "vocab_size": len(VOCABULARY)},
        vision_config={**SMALL, **lively, "image_size": 32, "patch_size": 8},
        **lively,
    )
    BlipForConditionalGeneration(config).save_pretrained(folder)
    BlipProcessor(BlipImageProcessor(size={"height": 32, "width": 32}), word_tokenizer()).save_pretrained(
        folder
    )
    return folder


def blip2_captioner(folder, seed=0):
    from transformers import Blip2Config, Blip2ForConditionalGeneration, Blip2Processor, BlipImageProcessor

    _begin(folder, seed)
    images = BlipImageProcessor(size={"height": 32, "width": 32})
    processor = Blip2Processor(images, word_tokenizer(), num_query_tokens=4)
    language = {"model_type": "opt", "ffn_dim": 64, "word_embed_proj_dim": 32, "init_std": 0.5}
    tokens = {"bos_token_id": 2, "eos_token_id": 3, "pad_token_id": 0, "vocab_size": len(processor.tokenizer)}
    config = Blip2Config(
        vision_config={**SMALL, "image_size": 32, "patch_size": 8, "initializer_range": 0.5},
        qformer_config={**SMALL, "vocab_size": 8},
        text_config={**SMALL, **language, **tokens},
        num_query_tokens=4,
        image_token_index=processor.tokenizer.convert_tokens_to_ids("<image>"),
    )
    Blip2ForConditionalGeneration(config).save_pretrained(folder)
    processor.save_pretrained(folder)
    return folder


def sentence_model(folder, seed=0):
    """For the roles "sentence" and "families". sentence-transformers gives it mean pooling."""
    from transformers import BertConfig, BertModel

    _begin(folder, seed)
    BertModel(BertConfig(vocab_size=len(VOCABULARY), **SMALL)).save_pretrained(folder)
    word_tokenizer().save_pretrained(folder)
    return folder


def nli_model(folder, seed=0):
    from transformers import BertConfig, BertForSequenceClassification

    _begin(folder, seed)
    labels = {"contradiction": 0, "neutral": 1, "entailment": 2}
    names = {index: label for label, index in labels.items()}
    config = BertConfig(
        vocab_size=len(VOCABULARY), label2id=labels, id2label=names, initializer_range=0.5, **SMALL
    )
    BertForSequenceClassification(config).save_pretrained(folder)
    word_tokenizer().save_pretrained(folder)
    return folder


def text_model(folder, seed=0):
    from transformers import LlamaConfig, LlamaForCausalLM

    _begin(folder, seed)
    tokenizer = byte_tokenizer()
    config = LlamaConfig(vocab_size=len(tokenizer), eos_token_id=tokenizer.eos_token_id, **SMALL)
    LlamaForCausalLM(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def hybrid_text_model(folder, seed=0):
    """Qwen3.5, the default: saved with its vision tower, and with recurrent layers between the attention."""
    from transformers import Qwen3_5Config, Qwen3_5ForConditionalGeneration

    _begin(folder, seed)
    tokenizer = byte_tokenizer()
    linear = {"linear_num_key_heads": 2, "linear_num_value_heads": 2}
    linear |= {"linear_key_head_dim": 16, "linear_value_head_dim": 16}
    layers = {"layer_types": ["linear_attention", "full_attention"], "num_key_value_heads": 1}
    config = Qwen3_5Config(
        text_config={**SMALL, **linear, **layers, "vocab_size": len(tokenizer) + 5, "initializer_range": 0.2},
        vision_config={
            "depth": 1,
            "hidden_size": 32,
            "intermediate_size": 32,
            "num_heads": 2,
            "out_hidden_size": 32,
        },
    )
    Qwen3_5ForConditionalGeneration(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def image_model(folder, seed=0):
    """FLUX.2 klein. Its own picture size is large: give the service the options `QUICK_DRAWING`."""
    import diffusers
    from transformers import Qwen3Config, Qwen3ForCausalLM

    _begin(folder, seed)
    tokenizer = byte_tokenizer()
    # The pipeline reads the encoder's layers 9, 18 and 27.
    encoder = {**SMALL, "num_hidden_layers": 27, "num_key_value_heads": 1, "head_dim": 8}
    transformer = diffusers.Flux2Transformer2DModel(
        in_channels=16,
        num_layers=1,
        num_single_layers=1,
        attention_head_dim=16,
        num_attention_heads=2,
        joint_attention_dim=3 * SMALL["hidden_size"],
        timestep_guidance_channels=32,
        axes_dims_rope=[4, 4, 4, 4],
        guidance_embeds=False,
    )
    diffusers.Flux2KleinPipeline(
        scheduler=diffusers.FlowMatchEulerDiscreteScheduler(use_dynamic_shifting=True),
        vae=diffusers.AutoencoderKLFlux2(**_AUTOENCODER),
        text_encoder=Qwen3ForCausalLM(Qwen3Config(vocab_size=len(tokenizer), **encoder)),
        tokenizer=tokenizer,
        transformer=transformer,
        is_distilled=True,
    ).save_pretrained(folder)
    return folder


def checked_image_model(folder, objects=False, seed=0):
    """Stable Diffusion, with 77 tokens and a safety checker that `objects` to every picture or to none."""
    import diffusers
    import transformers
    from diffusers.pipelines.stable_diffusion import StableDiffusionSafetyChecker
    from tokenizers.pre_tokenizers import ByteLevel

    _begin(folder, seed)
    letters = sorted(ByteLevel.alphabet())
    pieces = ["<|startoftext|>", "<|endoftext|>", *letters, *(f"{c}</w>" for c in letters), "th", "the</w>"]
    vocabulary, merges = {piece: index for index, piece in enumerate(pieces)}, [("t", "h"), ("th", "e</w>")]
    text = {**SMALL, "vocab_size": len(pieces), "bos_token_id": 0, "eos_token_id": 1}
    vision = {**SMALL, "image_size": 32, "patch_size": 16}
    checker = StableDiffusionSafetyChecker(transformers.CLIPConfig(text_config=text, vision_config=vision))
    checker.concept_embeds_weights.fill_(-2 if objects else 2)
    unet = diffusers.UNet2DConditionModel(
        sample_size=8,
        block_out_channels=(32, 32),
        layers_per_block=1,
        down_block_types=("DownBlock2D", "CrossAttnDownBlock2D"),
        up_block_types=("CrossAttnUpBlock2D", "UpBlock2D"),
        cross_attention_dim=SMALL["hidden_size"],
    )
    diffusers.StableDiffusionPipeline(
        vae=diffusers.AutoencoderKL(**_AUTOENCODER),
        text_encoder=transformers.CLIPTextModel(transformers.CLIPTextConfig(**text)),
        tokenizer=transformers.CLIPTokenizer(vocab=vocabulary, merges=merges, model_max_length=77),
        unet=unet,
        scheduler=diffusers.DDIMScheduler(steps_offset=1, clip_sample=False),
        safety_checker=checker,
        feature_extractor=transformers.CLIPImageProcessor(size=32, crop_size=32),
    ).save_pretrained(folder)
    # As on the hub, where this family has the tokeniser's two tables only.
    (folder / "tokenizer" / "tokenizer.json").unlink()
    (folder / "tokenizer" / "vocab.json").write_text(json.dumps(vocabulary))
    (folder / "tokenizer" / "merges.txt").write_text("#version: 0.2\nt h\nth e</w>\n")
    return folder


def word_tokenizer():
    from transformers import BertTokenizer

    return BertTokenizer(vocab={word: index for index, word in enumerate(VOCABULARY)}, model_max_length=512)


def byte_tokenizer():
    """One token a byte, with a chat template."""
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers
    from transformers import PreTrainedTokenizerFast

    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    inner = Tokenizer(models.BPE({letter: index for index, letter in enumerate(alphabet)}, []))
    inner.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    inner.decoder = decoders.ByteLevel()
    inner.add_special_tokens(["<|im_start|>", "<|im_end|>", "<|pad|>"])
    return PreTrainedTokenizerFast(
        tokenizer_object=inner, eos_token="<|im_end|>", pad_token="<|pad|>", chat_template=CHAT_TEMPLATE
    )


def _begin(folder, seed):
    import torch

    folder.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(seed)


def downloaded(role, model):
    """Settings for a real model, fetched by name; or the test is skipped with the reason."""
    import pytest

    from cmig_studio.core.errors import ModelUnavailable
    from cmig_studio.core.settings import Settings
    from cmig_studio.core.task import Task
    from cmig_studio.local.downloads import download

    settings = Settings(models={role: model})
    try:
        download(role, settings, Task())
    except ModelUnavailable as error:
        pytest.skip(str(error))
    return settings
