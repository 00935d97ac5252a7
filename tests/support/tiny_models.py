"""Real model classes with small random weights, saved as the folders that `Settings.models` takes.

They prove the wiring and nothing about quality. Each builder returns its folder.
"""

import json
import string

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
