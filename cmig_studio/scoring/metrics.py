"""What each metric needs, and what it is measured against."""

from pathlib import Path

from msgspec import Struct

from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import Caption, Metric
from cmig_studio.local.catalogue import Role

ROLE_OF: dict[Metric, Role] = {
    "lip": "clip",
    "bert_sim": "sentence",
    "literal_pull": "clip",
    "prompt_fit": "sentence",
}


class Subject(Struct, frozen=True):
    path: Path
    meaning: str = ""
    prompt: str = ""
    target: str = ""
    source: str = ""
    # Used as it is, in place of a captioner's.
    caption: Caption | None = None


def against(metric: Metric, subject: Subject) -> str:
    return f"{subject.source} − {subject.target}" if metric == "literal_pull" else subject.meaning


def lacking_text(metric: Metric, subject: Subject) -> str:
    """Why the subject gives the metric nothing to compare; empty if it does."""
    if metric == "literal_pull":
        named = subject.source.strip() and subject.target.strip()
        return "" if named else tr("Name the target and the source to get this score.")
    if not subject.meaning.strip():
        return tr("Write the meaning to get this score.")
    if metric == "prompt_fit" and not subject.prompt.strip():
        return tr("This picture has no prompt.")
    return ""
