"""The documented limits are those of the code."""

import pkgutil
import re
from pathlib import Path

SCALES = {"MB": 10**6, "GB": 10**9, "megapixels": 10**6}


def test_the_table_gives_each_constants_value():
    page = (Path(__file__).parent.parent / "docs" / "limits.md").read_text(encoding="utf-8")
    rows = re.findall(r"\| ([\d,]+) ?(\w*) \| `([\w.]+)` \|", page)
    assert len(rows) == page.count("\n| ") - 1
    for number, unit, constant in rows:
        stated = int(number.replace(",", "")) * SCALES.get(unit, 1)
        assert stated == pkgutil.resolve_name(f"cmig_studio.{constant}"), constant
