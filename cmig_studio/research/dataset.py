"""The designer's picks and an experiment's negatives, as a data set in the paper's schema."""

import hashlib
from collections import Counter, defaultdict
from pathlib import Path

import msgspec

from cmig_studio.core.errors import BadInput, StorageError
from cmig_studio.core.files import write_export
from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import Picture
from cmig_studio.core.task import Task
from cmig_studio.export.copies import copy_of
from cmig_studio.export.item import Item
from cmig_studio.research.methods import NEGATIVES
from cmig_studio.research.plan import sentence_key
from cmig_studio.research.sheets import write_sheet
from cmig_studio.services.keys import redact
from cmig_studio.studio.delivery import Delivered
from cmig_studio.studio.studio import Studio

HELD_OUT = 0.1
COLUMNS = (
    *("file_name", "split", "metaphor", "meaning", "target", "source", "strategy"),
    *("label", "verified", "prompt", "generator", "model"),
)


def splits_for(sentences: list[str]) -> dict[str, str]:
    """A tenth each for test and validation, at least one from three on, whatever the order of the list."""
    shuffled = sorted(set(sentences), key=lambda each: hashlib.sha256(each.encode()).digest())
    held = max(1, round(len(shuffled) * HELD_OUT)) if len(shuffled) >= 3 else 0
    names = ["test"] * held + ["validation"] * held + ["train"] * (len(shuffled) - 2 * held)
    return dict(zip(shuffled, names, strict=True))


def export_dataset(studio: Studio, folder: Path, task: Task) -> Delivered:
    """Each metaphor that has a pick, with those of its negatives that are not rejected."""
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        # Pictures of an earlier export could lie in another split.
        raise BadInput(tr("{path} already exists. Choose a new name.").format(path=folder))
    document, groups = studio.document, defaultdict(list)
    for picture in studio.delivery.choose():
        if picture.marks.flag == "pick" or picture.recipe.strategy in NEGATIVES:
            item = Item(picture, document.reasoning_of(picture), b"")
            groups[sentence_key(item.sentence)].append(item)
    picked = [
        key for key, items in groups.items() if key and any(_label(i.picture) == "positive" for i in items)
    ]
    if not picked:
        raise BadInput(tr("There are no picks yet. Open the project and press P on the pictures that work."))
    splits, delivered, rows = splits_for(picked), Delivered(), []
    for number, key in enumerate(picked, 1):
        task.check()
        task.report(number / len(picked))
        counts: Counter[str] = Counter()
        for item in groups[key]:
            picture, label = item.picture, _label(item.picture)
            try:
                data = copy_of(Item(picture, item.reasoning, document.image(picture)), "client")
            except (BadInput, StorageError) as error:
                name = document.place_of(picture).name
                delivered.problems.append(tr("{name} was left out. {cause}").format(name=name, cause=error))
                continue
            counts[label] += 1
            name = f"{splits[key]}/{number:04}-{label}-{counts[label]}.{picture.suffix}"
            write_export(folder / name, data)
            delivered.files.append(folder / name)
            rows.append({"file_name": name, "split": splits[key], **_row(studio, item)})
    write_sheet(folder / "dataset.csv", COLUMNS, rows)
    write_export(
        folder / "dataset.jsonl", redact(msgspec.json.Encoder().encode_lines(rows).decode()).encode()
    )
    return delivered


def _label(picture: Picture) -> str:
    return picture.recipe.strategy if picture.recipe.strategy in NEGATIVES else "positive"


def _row(studio: Studio, item: Item) -> dict[str, object]:
    picture, recipe, label = item.picture, item.picture.recipe, _label(item.picture)
    document = studio.document
    # A negative is annotated with the reading that it fails to show.
    reasoning = document.yardstick(picture) if label == "positive" else studio.reasoning(picture.metaphor)
    strategy = recipe.strategy if label == "positive" and recipe.strategy else reasoning.strategy
    return {
        "metaphor": item.sentence,
        "meaning": reasoning.meaning_text,
        "target": reasoning.target,
        "source": reasoning.source,
        "strategy": strategy or "",
        "label": label,
        "verified": picture.marks.flag == "pick",
        # A sketch was not drawn from one.
        "prompt": "" if recipe.generator == "sketch" else recipe.prompt,
        "generator": recipe.generator,
        "model": recipe.model,
    }
