"""The built-in reasoner's accuracy and speed: `python -m benchmarks.reasoning DATA_FOLDER`.

Odd-numbered rows of every set are held out; only the even-numbered ones were looked at while tuning.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from cmig_studio.core.errors import BadInput
from cmig_studio.core.reasoning import Reasoning
from cmig_studio.core.strategy import STRATEGIES
from cmig_studio.core.task import Task
from cmig_studio.lexicon.english import indefinite
from cmig_studio.reasoning.builtin.reasoner import BuiltinReasoner
from cmig_studio.reasoning.checks import prompt_faults
from cmig_studio.reasoning.steps import bring_up_to_date

Row = dict[str, Any]
OWN_DATA = Path(__file__).parent / "data"
SPARE_WORDS = 2
COLD_START = """
import time
start = time.perf_counter()
from cmig_studio.reasoning.builtin.reasoner import BuiltinReasoner, Reasoning, Task
from cmig_studio.reasoning.steps import bring_up_to_date
from cmig_studio.lexicon.lookup import lexicon
imported = time.perf_counter()
lexicon().idioms
loaded = time.perf_counter()
bring_up_to_date(Reasoning("The city is a furnace"), BuiltinReasoner(), Task())
print(loaded - imported, time.perf_counter() - start)
"""


def analyse(text: str) -> Reasoning:
    try:
        return bring_up_to_date(Reasoning(text), BuiltinReasoner(), Task())
    except BadInput:
        return Reasoning(text)


def words(phrase: str | None) -> list[str]:
    """Stemmed as the sets' own measure does it, which is not the product's way."""
    found = re.findall(r"[\w']+", (phrase or "").lower())
    return [re.sub(r"(?<=\w{3})(?:'s|ing|ed|es|e|s)$", "", word) for word in found]


def head(phrase: str) -> str:
    return re.split(" (?:of|in|on|with|that|which|from|for|to|at)\\b", " ".join(words(phrase)))[0].rpartition(
        " "
    )[2]


def names(span: str | None, gold: str, other: str) -> bool:
    found, wanted = words(span), words(gold)
    is_apart = head(other) not in found or head(other) in wanted
    return head(gold) in found and len(found) <= len(wanted) + SPARE_WORDS and is_apart


def finds_domains(row: Row, got: Reasoning) -> bool:
    if got.domains is None:
        return False
    found, target, source = got.domains.value, row["target"], row["source"]
    return names(found.target_text, target, source) and names(found.source_text, source, target)


def lists_a_ground(row: Row, got: Reasoning) -> bool:
    return bool({head(name) for name in row["properties"]} & {head(chip.name) for chip in got.chips[:6]})


def is_complete(_row: Row, got: Reasoning) -> bool:
    distinct = len({got.prompt(strategy).text for strategy in STRATEGIES}) == len(STRATEGIES)
    sound = not any(prompt_faults(got.prompt(strategy), got, strategy) for strategy in STRATEGIES)
    return bool(got.meaning_text and got.kept and 3 <= len(got.chips) <= 6 and distinct and sound)


def own_lines(name: str) -> list[str]:
    return (OWN_DATA / name).read_text(encoding="utf-8").splitlines()[1:]


def sets(folder: Path) -> dict[str, tuple[list[Row], Callable[[Row, Reasoning], bool]]]:
    def rows(name: str) -> list[Row]:
        return list(map(json.loads, (folder / "reasoning" / f"{name}.jsonl").read_text("utf-8").splitlines()))

    animals = [line.split("\t") for line in own_lines("animals.tsv")]
    return {
        **{name: (rows(name), finds_domains) for name in ("nominal", "similes", "running-text")},
        **{name: (rows(name), lists_a_ground) for name in ("grounds", "fresh-grounds")},
        "illustrated": (rows("illustrated"), is_complete),
        "animals": (
            [{"text": f"He is {indefinite(a)}", "properties": p.split()} for a, p in animals],
            lists_a_ground,
        ),
        "literal": ([{"text": line} for line in own_lines("literal.txt")], lambda _, got: not got.figurative),
    }


def best_of_five(code: str) -> tuple[float, list[float]]:
    """The quickest fresh process, and what it printed."""
    runs = []
    for _ in range(5):
        start = time.perf_counter()
        printed = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
        runs.append((time.perf_counter() - start, list(map(float, printed.split()))))
    return min(runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    seconds, chosen = [], Counter[str]()
    print(f"{'set':<14}{'held out':>16}{'tuning':>10}")
    for name, (rows, measure) in sets(parser.parse_args().folder).items():
        hits = []
        for row in rows:
            start = time.process_time()
            got = analyse(row["text"])
            seconds.append(time.process_time() - start)
            hits.append(measure(row, got))
            chosen.update([got.strategy] if got.strategy and name in ("nominal", "illustrated") else [])
        held, tuned = hits[::2], hits[1::2]
        print(f"{name:<14}{statistics.mean(held):>9.1%} of {len(held):<3}{statistics.mean(tuned):>10.1%}")
    shares = (f"{name} {count / chosen.total():.0%}" for name, count in chosen.most_common())
    print("strategies:", ", ".join(shares))
    median, slow = statistics.median(seconds) * 1000, statistics.quantiles(seconds, n=20)[-1] * 1000
    print(f"warm analysis, CPU time: median {median:.1f} ms, 95th percentile {slow:.1f} ms")
    (bare, _), (whole, (load, first)) = best_of_five("pass"), best_of_five(COLD_START)
    print(f"lexicon load: {load * 1000:.0f} ms; import and first analysis: {first * 1000:.0f} ms")
    print(f"cold process: {whole / bare:.1f} times a bare Python ({bare * 1000:.0f} ms)")


if __name__ == "__main__":
    main()
