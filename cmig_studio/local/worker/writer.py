"""A language model that can write nothing but JSON of the schema it is given."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import llguidance.hf
import torch
from llguidance import LLMatcher
from transformers import AutoModelForCausalLM, AutoTokenizer

from cmig_studio.core.chat import Message
from cmig_studio.core.task import Task
from cmig_studio.local.jobs import Complete, Completion, JobFailed
from cmig_studio.local.worker import cpu, devices
from cmig_studio.local.worker.engine import AS_DATA, Engine
from cmig_studio.local.worker.prefixes import MIN_TOKENS, Prefixes, Tokens, shared_length

MAX_CONTEXT = 16_384
# A prompt is read in pieces, between which Cancel is heard.
READ_TOKENS = 256
# Small models fall into loops. In free text, no run of this many tokens is written a third time.
LOOP_TOKENS = 8
# Where the grammar allows more tokens than this, the model is inside a string.
FREE_CHOICE = 150


class Writer(Engine):
    large = True

    def __init__(self, folder: Path, device: torch.device) -> None:
        super().__init__(folder, device)
        self._tokenizer = AutoTokenizer.from_pretrained(folder, **AS_DATA)
        dtype = devices.wide_half(device)
        self._model = AutoModelForCausalLM.from_pretrained(folder, dtype=dtype, **AS_DATA).to(device).eval()
        config = self._model.config.get_text_config()
        self._context = min(MAX_CONTEXT, getattr(config, "max_position_embeddings", MAX_CONTEXT))
        self._vocabulary = llguidance.hf.from_tokenizer(self._tokenizer, n_vocab=config.vocab_size)
        self._prefixes = Prefixes()
        if device.type == "cpu":
            cpu.quantise(self._model)

    def run(self, job: Complete, task: Task) -> Completion:
        prompt = self._render(job.messages)
        room = min(job.max_tokens, self._context - len(prompt))
        if room < job.max_tokens // 4:
            raise JobFailed("too_long")
        matcher = LLMatcher(self._vocabulary, _grammar(job), log_level=0)
        reused, done, state = self._read_shared(job.messages, prompt, task)
        unread = list(prompt[done:])
        reply: list[int] = []
        followers: dict[Tokens, Counter[int]] = defaultdict(Counter)
        while True:
            # Keys and punctuation that the schema dictates are read in one pass, not written one by one.
            forced = matcher.compute_ff_tokens()
            matcher.consume_tokens(forced)
            reply += forced
            if matcher.is_stopped() or len(reply) >= room:
                break
            logits, state = self._read(unread + forced, state, task)
            earlier = followers[tuple(reply[1 - LOOP_TOKENS :])]
            token = _choose(logits, matcher, [each for each, count in earlier.items() if count > 1])
            earlier[token] += 1
            matcher.consume_token(token)
            reply.append(token)
            unread = [token]
        if matcher.is_error():
            raise ValueError(matcher.get_error())
        return Completion(self._vocabulary.decode_str(reply), len(reply), reused)

    def _render(self, messages: Sequence[Message]) -> Tokens:
        turns = [{"role": message.role, "content": message.text} for message in messages]
        options = {"add_generation_prompt": True, "enable_thinking": False, "return_dict": False}
        return tuple(self._tokenizer.apply_chat_template(turns, **options))

    def _read_shared(self, messages: Sequence[Message], prompt: Tokens, task: Task) -> tuple[int, int, Any]:
        """Reads as far as other prompts may share. Gives the tokens reused, the tokens read and the state."""
        if self.thrift:
            self._prefixes.clear()
            return 0, 0, None
        reused, state = self._prefixes.resume(prompt)
        before_last = shared_length(prompt, self._render([*messages[:-1], Message(messages[-1].role, "\0")]))
        done = reused
        for stop in sorted((self._prefixes.fork(prompt), before_last)):
            if done + MIN_TOKENS <= stop < len(prompt):
                _, state = self._read(prompt[done:stop], state, task)
                self._prefixes.keep(prompt[:stop], state)
                done = stop
        return reused, done, state

    def _read(self, tokens: Sequence[int], state: Any, task: Task) -> tuple[torch.Tensor, Any]:
        """The scores of the token that follows, and the new state."""
        size = READ_TOKENS >> 2 * self.thrift
        for start in range(0, len(tokens), size):
            task.check()
            piece = torch.tensor([tokens[start : start + size]], device=self.device)
            output = self._model(input_ids=piece, past_key_values=state, use_cache=True, logits_to_keep=1)
            state = output.past_key_values
        return output.logits[0, -1], state


def _choose(logits: torch.Tensor, matcher: LLMatcher, looping: list[int]) -> int:
    """The likeliest token that the schema allows."""
    allowed = torch.frombuffer(bytearray(matcher.compute_logit_bias()), dtype=torch.uint8)[: len(logits)] > 0
    if looping and allowed.sum() > FREE_CHOICE:
        allowed[looping] = False
    return int(logits.masked_fill(~allowed.to(logits.device), -torch.inf).argmax())


def _grammar(job: Complete) -> str:
    """Spaced as the examples in the conversation are, since that is what the model expects to write."""
    compact = any('":"' in message.text for message in job.messages if message.role == "assistant")
    space = "" if compact else " "
    layout = {"whitespace_flexible": False, "item_separator": f",{space}", "key_separator": f":{space}"}
    return str(LLMatcher.grammar_from_json_schema(job.schema, overrides=layout))
