"""The tables as one SVG: a dot for each mean, on its 95% interval. Bars would hide gaps this small."""

from collections.abc import Iterator
from html import escape
from pathlib import Path

from cmig_studio.core.files import write_export
from cmig_studio.core.i18n import tr
from cmig_studio.research.results import measure_title
from cmig_studio.research.statistics import margin
from cmig_studio.research.tables import Table

EDGE, LABELS, PANEL, PLOT, LINE = 32, 300, 236, 148, 26
LEAST_WIDTH = 880
INK, MUTED, RULE, STRIPE, ACCENT = "#1b1b1b", "#595959", "#c2c2c2", "#f4f4f4", "#b87300"


def write_chart(path: Path, tables: list[Table]) -> Path:
    widest = max((len(table.measured) for table in tables), default=0)
    width, top, parts = max(LEAST_WIDTH, 2 * EDGE + LABELS + PANEL * widest), EDGE, list[str]()
    for table in tables:
        parts += _table(table, top, width)
        top += LINE * (len(table.rows) + 4)
    notes = [
        tr(
            "Means over metaphors, with 95% intervals. * differs: paired t-test, p < 0.05. "
            "– not measured: the CSV says why."
        )
    ]
    if any(row.result.generator == "sketch" for table in tables for row in table.rows):
        notes.append(
            tr(
                "A sketch reads no prompt: only prompt fit measures the prompts. "
                "Vanilla's shows the two domains alone."
            )
        )
    parts += [_text(EDGE, top + 18 * index, note, MUTED, size=12) for index, note in enumerate(notes)]
    height = top + 18 * len(notes) + EDGE // 2
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        f' viewBox="0 0 {width} {height}"'
        ' font-family="Inter, Helvetica, Arial, sans-serif"><rect width="100%" height="100%" fill="#fff"/>'
    )
    write_export(path, "\n".join([head, *parts, "</svg>\n"]).encode())
    return path


def _table(table: Table, top: int, width: int) -> Iterator[str]:
    yield _text(EDGE, top + 12, table.title, size=16, bold=True)
    first = top + 2 * LINE + 14
    for index, row in enumerate(table.rows):
        middle = first + LINE * index
        if index % 2 == 0:
            size = f'width="{width - 2 * EDGE + 16}" height="{LINE}"'
            yield f'<rect x="{EDGE - 8}" y="{middle - LINE // 2}" {size} rx="4" fill="{STRIPE}"/>'
        label = f"{row.result.arm.title} · {row.result.generator}"
        yield _text(EDGE, middle + 4, label, bold=row.result.arm.method == "cmig")
    for place, measure in enumerate(table.measured):
        yield from _panel(table, measure, EDGE + LABELS + PANEL * place, first)


def _panel(table: Table, measure: str, left: int, first: int) -> Iterator[str]:
    spans = {
        index: (mean, margin(list(row.result.values[measure].values())))
        for index, row in enumerate(table.rows)
        if (mean := row.mean(measure)) is not None
    }
    least = min(mean - reach for mean, reach in spans.values())
    most = max(mean + reach for mean, reach in spans.values())

    def across(value: float) -> float:
        return round(left + PLOT * ((value - least) / (most - least) if most > least else 0.5), 1)

    direction = " ↓" if measure == "literal_pull" else " ↑"
    yield _text(left, first - LINE + 4, measure_title(measure) + direction, bold=True)
    foot = first + LINE * len(table.rows) - LINE // 2 + 3
    yield f'<path d="M{left} {foot + 4}v-4h{PLOT}v4" fill="none" stroke="{RULE}"/>'
    for end in (least, most):
        yield _text(across(end), foot + 16, f"{end:.3g}", MUTED, size=10, anchor="middle")
    for index, row in enumerate(table.rows):
        middle, colour = first + LINE * index, ACCENT if row.result.arm.method == "cmig" else MUTED
        if index in spans:
            mean, reach = spans[index]
            line = f"M{across(mean - reach)} {middle}H{across(mean + reach)}"
            yield f'<path d="{line}" stroke="{colour}" stroke-width="2" stroke-linecap="round" opacity=".5"/>'
            yield f'<circle cx="{across(mean)}" cy="{middle}" r="4" fill="{colour}"/>'
        yield _text(left + PLOT + 12, middle + 4, row.figure(measure) or "–", size=12)


def _text(
    x: float,
    y: float,
    words: str,
    fill: str = INK,
    *,
    size: int = 13,
    bold: bool = False,
    anchor: str = "start",
) -> str:
    look = f'fill="{fill}" font-size="{size}" font-weight="{600 if bold else 400}" text-anchor="{anchor}"'
    return f'<text x="{x}" y="{y}" {look}>{escape("".join(filter(str.isprintable, words)))}</text>'
