"""Zero-shot classification by natural language inference."""

from pathlib import Path

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from cmig_studio.core.task import Task
from cmig_studio.local.jobs import Entail
from cmig_studio.local.worker.cpu import quick_float32
from cmig_studio.local.worker.devices import half
from cmig_studio.local.worker.engine import AS_DATA, Engine

BATCH = 16


class Entailment(Engine):
    def __init__(self, folder: Path, device: torch.device) -> None:
        super().__init__(folder, device)
        self._tokenizer = AutoTokenizer.from_pretrained(folder, **AS_DATA)
        model = AutoModelForSequenceClassification.from_pretrained(folder, dtype=half(device), **AS_DATA)
        self._model = model.to(device).eval()
        labels = {label.lower(): index for label, index in model.config.label2id.items()}
        against = labels.get("contradiction", labels.get("not_entailment"))
        if against is None or "entailment" not in labels:
            raise ValueError("it has no labels for entailment")
        self._labels = [against, labels["entailment"]]

    def run(self, job: Entail, task: Task) -> list[float]:
        probabilities: list[float] = []
        for batch in self.batches(job.hypotheses, BATCH, task):
            pairs = self._tokenizer(
                [job.premise] * len(batch), batch, padding=True, truncation=True, return_tensors="pt"
            )
            with quick_float32(self.device):
                logits = self._model(**pairs.to(self.device)).logits
            probabilities += logits[:, self._labels].float().softmax(dim=-1)[:, 1].tolist()
        return probabilities
