"""Projects whose records hold what the studio would never write."""

import json
import math

from tests.support.fixtures import FIRST_ROUND, LAWYER, PICK, TWEED, copy_of_format_1

_PICTURE, _METAPHOR = f"images/{PICK}.json", f"metaphors/{LAWYER}.json"

ODDITIES = {
    "no size": {_PICTURE: {"width": 0, "height": -1}},
    "a wrong size": {_PICTURE: {"width": 2**31 - 1, "height": 1}},
    "pins nowhere": {_PICTURE: {"marks.pins": [{"x": math.nan, "y": 0}]}},
    "pins far off": {_PICTURE: {"marks.pins": [{"x": 1e308, "y": -1e308, "width": -1e308}]}},
    "no such date": {_PICTURE: {"created": 1e300}, f"versions/{TWEED}.json": {"created": -1e18}},
    "unknown names": {
        _PICTURE: {"recipe.aspect": "0:0", "recipe.generator": "later", "recipe.strategy": "sideways"},
        _METAPHOR: {"reasoning.pictograms": {"shark": "no.such", "lawyer": "../x"}},
    },
    "an unknown sketch": {_PICTURE: {"recipe.aspect": "wide", "recipe.generator": "sketch"}},
    "huge numbers": {
        _PICTURE: {"recipe.seed": 10**40, "recipe.cost": -1e308, "scores.measured.lip.value": 1e308},
        _METAPHOR: {"reasoning.take": -(10**30), "reasoning.blend.limit": 10**30},
    },
    "no limit": {_METAPHOR: {"reasoning.blend.limit": -1}},
    "ids that point nowhere": {
        _PICTURE: {"metaphor": "gone", "version": "gone", "recipe.reference": "gone"},
        _METAPHOR: {"base": "gone"},
        f"versions/{TWEED}.json": {"parent": "gone"},
    },
    "a circle of versions": {f"versions/{FIRST_ROUND}.json": {"parent": TWEED}},
}


def odd_project(folder, oddity):
    copy_of_format_1(folder)
    for name, changes in ODDITIES[oddity].items():
        record = json.loads((folder / name).read_bytes())
        for place, value in changes.items():
            *parents, key = place.split(".")
            holder = record
            for parent in parents:
                holder = holder[parent]
            holder[key] = value
        for copy in (folder / name, folder / "backup" / name):
            copy.write_text(json.dumps(record))
    return folder
