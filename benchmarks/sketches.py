"""Times the sketch generator, and draws a contact sheet of its work.

python -m benchmarks.sketches [--sheet FILE] [--seed N] [--aspect W:H]
"""

import argparse
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageQt

from cmig_studio.core.aspect import ASPECTS, ratio
from cmig_studio.core.paths import package_folder
from cmig_studio.core.project import Style
from cmig_studio.core.reasoning import Reasoning
from cmig_studio.core.strategy import STRATEGIES
from cmig_studio.core.styles import preset_styles
from cmig_studio.core.task import Task
from cmig_studio.reasoning.builtin.reasoner import BuiltinReasoner
from cmig_studio.reasoning.steps import bring_up_to_date
from cmig_studio.sketch.draw import brief_for, to_image, to_png, to_svg

METAPHORS = """The crowd was a roaring river; Time is money; My lawyer is a shark; Love is a journey;
Her voice is velvet; The city is a jungle; His mind is a prison; Hope is a candle;
The economy is a house of cards; She is a rose; Anger is a volcano; Life is a roller coaster; He is a lion;
Memory is a sieve; The internet is an ocean; Grief is an anchor; My boss is a snake; Ideas are seeds;
The office is a beehive; Words are weapons; Her heart is ice; Debt is a trap; The moon is a lantern;
Knowledge is a key; The team is a machine; The baby is an angel; The politician is a fox;
Marriage is a bridge; The deadline is a bomb; Bureaucracy is a maze; The truth is an iceberg;
The athlete is a cheetah; The banker is a vulture; War is a monster; Silence is a wall; The dancer is a swan;
The family is a tree; Justice is a sword; The government is an octopus; Blockchain is a unicycle"""

BARE_WINDOW = (
    "from PySide6.QtWidgets import *; a = QApplication(['', '-platform', 'offscreen']); QWidget().show()"
)
THREE_SKETCHES = """
from cmig_studio.core.project import Style
from cmig_studio.core.reasoning import Attribute, Domains, Reasoning, Step
from cmig_studio.sketch.draw import brief_for, to_png
chips = tuple(map(Attribute, ("precious", "scarce", "fleeting")))
reasoning = Reasoning(domains=Step(Domains("time", "money"), ""), attributes=Step(chips, ""))
for strategy in ("dominant", "weakening", "omission"):
    to_png(brief_for(reasoning, strategy, Style(), "1:1", 0))
"""


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def report(label: str, reasonings: list[Reasoning], styles: tuple[Style, ...], draw: Callable) -> None:
    def three(index: int) -> list[object]:
        style = styles[index % len(styles)]
        return [draw(brief_for(reasonings[index], strategy, style, "1:1", 0)) for strategy in STRATEGIES]

    times = [milliseconds(partial(three, index)) for index in range(len(reasonings))]
    print(f"{label:<46} median {statistics.median(times):4.0f} ms, worst {max(times):4.0f} ms")


def time_everything(reasonings: list[Reasoning]) -> None:
    live = partial(to_image, width_px=700)
    report("Three at 700 px, pictograms not seen before", reasonings, (Style(),), live)
    report("Three at 700 px, after an edit", reasonings, (Style(),), live)
    report("Three at 700 px, in the preset styles", reasonings, preset_styles(), live)
    report("Three as PNG", reasonings, (Style(),), to_png)
    report("Three as SVG", reasonings, (Style(),), to_svg)
    bare, cold = (
        min(milliseconds(partial(subprocess.run, [sys.executable, "-c", code], check=True)) for _ in range(5))
        for code in (BARE_WINDOW, THREE_SKETCHES)
    )
    print(
        f"A new process and three PNGs: {cold:.0f} ms, {cold / bare:.1f} times a bare window's {bare:.0f} ms"
    )


def contact_sheet(reasonings: list[Reasoning], aspect: str, seed: int) -> Image.Image:
    """Four metaphors a row, each as Show it, Hint at it and Leave it out."""
    width, gap, caption = 140, 14, 26
    cell = (3 * (width + 3) + gap, round(width / ratio(aspect)) + caption)
    sheet = Image.new("RGB", (4 * cell[0] + gap, -(-len(reasonings) // 4) * cell[1] + gap), "#1b1b1b")
    font = ImageFont.truetype(package_folder("fontpkg_inter") / "files" / "Inter[opsz,wght].ttf", 13)
    for index, reasoning in enumerate(reasonings):
        left, top = gap + index % 4 * cell[0], gap + index // 4 * cell[1]
        ImageDraw.Draw(sheet).text((left, top + cell[1] - caption + 3), reasoning.text, "#dddddd", font)
        for column, strategy in enumerate(STRATEGIES):
            sketch = to_image(brief_for(reasoning, strategy, Style(), aspect, seed), width)
            sheet.paste(ImageQt.fromqimage(sketch), (left + column * (width + 3), top))
    return sheet


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sheet", type=Path, help="draw a contact sheet to this file instead of timing")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--aspect", choices=ASPECTS, default="1:1")
    options = parser.parse_args()
    texts = [text.strip() for text in METAPHORS.split(";")]
    reasonings = [bring_up_to_date(Reasoning(text), BuiltinReasoner(), Task()) for text in texts]
    if options.sheet:
        contact_sheet(reasonings, options.aspect, options.seed).save(options.sheet, quality=72, optimize=True)
    else:
        time_everything(reasonings)


if __name__ == "__main__":
    main()
