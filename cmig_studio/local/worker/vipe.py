"""ViPE: a GPT-2 that goes on from a figurative text with a picture's description."""

from pathlib import Path

import torch
from transformers import AutoTokenizer, GPT2LMHeadModel

from cmig_studio.core.task import Task
from cmig_studio.local.jobs import Elaborate, JobFailed
from cmig_studio.local.worker.engine import AS_DATA, Engine

# As its authors sample it.
NEW_TOKENS, TOP_K, EPSILON = 50, 100, 5e-5


class Vipe(Engine):
    def __init__(self, folder: Path, device: torch.device) -> None:
        super().__init__(folder, device)
        self._tokenizer = AutoTokenizer.from_pretrained(folder, **AS_DATA)
        self._model = GPT2LMHeadModel.from_pretrained(folder, **AS_DATA).to(device).eval()

    def run(self, job: Elaborate, task: Task) -> str:
        end = self._tokenizer.eos_token_id
        tokens = [end, *self._tokenizer.encode(job.text, add_special_tokens=False), end]
        if len(tokens) + NEW_TOKENS > self._model.config.n_positions:
            raise JobFailed("too_long")
        given = torch.tensor([tokens], device=self.device)
        torch.manual_seed(job.seed)
        written = self._model.generate(
            given,
            attention_mask=torch.ones_like(given),
            max_new_tokens=NEW_TOKENS,
            do_sample=True,
            top_k=TOP_K,
            epsilon_cutoff=EPSILON,
            pad_token_id=end,
        )
        return str(self._tokenizer.decode(written[0, len(tokens) :], skip_special_tokens=True))
