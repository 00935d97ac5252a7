"""Reads the CSV file that a rater sends back, even after a spreadsheet has had it."""

import re
from pathlib import Path

from cmig_studio.core.errors import BadInput
from cmig_studio.core.files import read_text
from cmig_studio.core.i18n import tr
from cmig_studio.core.tables import column_name, read_table
from cmig_studio.research.study import PROTOTYPE_SCALE, SCALES, TOPS, Answer, Study

_WHOLE_NUMBER = re.compile(r"\+?0*([0-9]{1,2})(?:[.,]0{1,2})?")


def read_answers(path: Path, studies: list[Study]) -> dict[str, Answer]:
    """By the code of each card. A row with nothing filled in is passed over."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers", ".html"):
        message = tr("{name} is not a CSV file. Use the page's Save button, or save the spreadsheet as CSV.")
        raise BadInput(message.format(name=path.name))
    text = read_text(path)
    try:
        return _answers(text, studies)
    except BadInput as error:
        raise BadInput(f"{path.name}: {error}") from None


def _answers(text: str, studies: list[Study]) -> dict[str, Answer]:
    if (rows := read_table(text, ("item",))) is None:
        raise BadInput(tr("There is no column “item”. Ask for the file that the rating page saves."))
    scales = {
        code: SCALES if study.subjects[card.subject].picture else (PROTOTYPE_SCALE,)
        for study in studies
        for code, card in study.cards.items()
    }
    answers: dict[str, Answer] = {}
    for line, row in rows:
        code = row["item"].lower()
        if code not in scales:
            if not any(row.get(column_name(scale)) for scale in TOPS):
                continue
            message = tr("Line {line}: the item “{item}” is from no study of this project.")
            raise BadInput(message.format(line=line, item=code[:40]))
        if lost := [scale for scale in scales[code] if column_name(scale) not in row]:
            raise BadInput(tr("The column “{name}” is missing.").format(name=lost[0]))
        cells = {scale: row[column_name(scale)] for scale in scales[code]}
        ratings = {scale: _rating(cell, scale, line) for scale, cell in cells.items() if cell}
        # The page puts an apostrophe before what a spreadsheet would run.
        answer = Answer(ratings, row.get("comment", "").removeprefix("'"), row.get("answered at", ""))
        if (ratings or answer.comment) and answers.setdefault(code, answer).ratings != ratings:
            message = tr(
                "Line {line} rates the item “{item}” again, and differently. Delete one of the rows."
            )
            raise BadInput(message.format(line=line, item=code))
    if not answers:
        raise BadInput(tr("It holds no answers."))
    return answers


def _rating(cell: str, scale: str, line: int) -> int:
    if (found := _WHOLE_NUMBER.fullmatch(cell)) and 1 <= int(found[1]) <= TOPS[scale]:
        return int(found[1])
    message = tr("Line {line}: “{cell}” under {scale} is not a whole number from 1 to {top}.")
    raise BadInput(message.format(line=line, cell=cell[:40], scale=scale, top=TOPS[scale]))
