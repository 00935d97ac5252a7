"""The paper's Tables 2 to 4, from an experiment's results."""

from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from cmig_studio.core.i18n import tr
from cmig_studio.research.methods import ABLATIONS, COMPARED, Method
from cmig_studio.research.results import MEASURES, Result, measure_title
from cmig_studio.research.sheets import write_sheet
from cmig_studio.research.statistics import SIGNIFICANCE, Paired, paired_test

_FIGURES = ("", "_n", "_diff", "_t", "_p")


class Row(NamedTuple):
    result: Result
    # What it is tested against, with the same generator.
    baseline: Result | None

    def mean(self, measure: str) -> float | None:
        values = self.result.values[measure]
        return fmean(values.values()) if values else None

    def test(self, measure: str) -> Paired | None:
        if self.baseline is None:
            return None
        return paired_test(self.result.values[measure], self.baseline.values[measure])

    def is_significant(self, measure: str) -> bool:
        test = self.test(measure)
        return bool(test and test.p is not None and test.p < SIGNIFICANCE)

    def figure(self, measure: str) -> str:
        """The mean as a person reads it, starred if it differs from the baseline's."""
        if (mean := self.mean(measure)) is None:
            return ""
        digits = 3 if measure in ("bert_sim", "prompt_fit") else 2
        return f"{mean:.{digits}f}{'*' * self.is_significant(measure)}"

    def notes(self) -> list[str]:
        """Each reason for an empty cell once, with the measures that it applies to."""
        reasons = defaultdict(list)
        for measure in MEASURES:
            if gap := self.result.gaps.get(measure):
                partly = tr("Some metaphors are left out. {cause}").format(cause=gap)
                reasons[partly if self.result.values[measure] else gap].append(measure)
            if (test := self.test(measure)) and test.p is None:
                reasons[tr("No t-test: it needs differences that vary between metaphors.")].append(measure)
        lines = (
            reason if len(each) == len(MEASURES) else f"{', '.join(map(measure_title, each))}: {reason}"
            for reason, each in reasons.items()
        )
        return list(filter(None, [self.result.caveat, *lines]))


class Table(NamedTuple):
    name: str
    title: str
    rows: list[Row]

    @property
    def measured(self) -> list[str]:
        return [each for each in MEASURES if any(row.result.values[each] for row in self.rows)]


def tables_of(results: list[Result]) -> list[Table]:
    """Those for which the experiment has the methods."""

    def rows(methods: tuple[Method, ...], against: Method) -> list[Row]:
        chosen = [each for each in results if each.arm.method in methods]
        generators = list(dict.fromkeys(each.generator for each in chosen))
        chosen.sort(key=lambda each: (generators.index(each.generator), methods.index(each.arm.method)))
        return [Row(each, _baseline(each, results, against)) for each in chosen]

    tried = {each.arm.method for each in results}
    tables = [
        Table("table-2-methods", tr("Table 2. Methods, against Vanilla"), rows(COMPARED, "vanilla")),
        Table(
            "table-3-ablations",
            tr("Table 3. Ablations, against the whole of CMIG"),
            rows(("cmig", *ABLATIONS, "vanilla"), "cmig") if tried & set(ABLATIONS) else [],
        ),
        Table(
            "table-4-reasoners",
            tr("Table 4. Reasoners, against Vanilla"),
            rows(("vanilla", "cmig"), "vanilla") if "cmig" in tried else [],
        ),
    ]
    return [table for table in tables if table.rows]


def write_tables(results: list[Result], folder: Path) -> list[Path]:
    """The tables, each metaphor's values for another analysis, and the chart."""
    from cmig_studio.research.chart import write_chart

    names, tables = ("method", "reasoner", "generator"), tables_of(results)
    figures = [measure + suffix for measure in MEASURES for suffix in _FIGURES]
    columns = [*names, "against", *figures, "notes"]
    files = [write_sheet(folder / f"{each.name}.csv", columns, map(_cells, each.rows)) for each in tables]
    by_metaphor = (
        {"metaphor": text, **_names(result), **{each: result.values[each].get(text) for each in MEASURES}}
        for result in results
        for text in dict.fromkeys(text for values in result.values.values() for text in values)
    )
    files.append(write_sheet(folder / "by-metaphor.csv", ["metaphor", *names, *MEASURES], by_metaphor))
    return [*files, write_chart(folder / "chart.svg", tables)]


def _baseline(result: Result, results: list[Result], method: Method) -> Result | None:
    if result.arm.method == method:
        return None
    rivals = (
        each
        for each in results
        if (each.arm.method, each.generator) == (method, result.generator)
        and (each.arm.reasoner == result.arm.reasoner or not (each.arm.reasoner and result.arm.reasoner))
    )
    return next(rivals, None)


def _names(result: Result) -> dict[str, object]:
    return {"method": result.arm.method, "reasoner": result.arm.reasoner, "generator": result.generator}


def _cells(row: Row) -> dict[str, object]:
    cells = _names(row.result)
    cells["against"] = " ".join(row.baseline.arm).strip() if row.baseline else ""
    for measure in MEASURES:
        cells |= {measure: row.mean(measure), f"{measure}_n": len(row.result.values[measure])}
        if test := row.test(measure):
            cells |= {f"{measure}_diff": test.difference, f"{measure}_t": test.t, f"{measure}_p": test.p}
    return {**cells, "notes": " | ".join(row.notes())}
