"""Sentence-BERT."""

from pathlib import Path

import torch
from sentence_transformers import SentenceTransformer

from cmig_studio.core.task import Task
from cmig_studio.local.jobs import EmbedSentences
from cmig_studio.local.worker.engine import AS_DATA, Engine, unit_rows

BATCH = 64


class Sentences(Engine):
    def __init__(self, folder: Path, device: torch.device) -> None:
        super().__init__(folder, device)
        self._model = SentenceTransformer(str(folder), device=str(device), **AS_DATA)

    def run(self, job: EmbedSentences, task: Task) -> list[bytes]:
        rows: dict[str, bytes] = {}
        # Texts of like length waste the least on padding.
        for batch in self.batches(sorted(job.texts, key=len), BATCH, task):
            vectors = self._model.encode(
                batch, batch_size=BATCH, convert_to_tensor=True, show_progress_bar=False
            )
            rows.update(zip(batch, unit_rows(vectors), strict=True))
        return [rows[text] for text in job.texts]
