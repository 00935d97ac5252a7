from random import Random

import pytest

from cmig_studio.core.aspect import ASPECTS
from cmig_studio.sketch.compositions import choice
from cmig_studio.sketch.geometry import Box
from cmig_studio.sketch.inks import concept_inks
from cmig_studio.sketch.look import Look
from cmig_studio.sketch.roles import source_role, target_role
from cmig_studio.sketch.stage import Stage
from tests.support.sketches import brief

PAIRS = [
    ("lawyer", "shark"), ("time", "money"), ("crowd", "river"), ("mind", "prison"), ("love", "shield"),
    ("woman", "whale"), ("zorblat", "quibbleflux"), ("city", "candle"), ("key", "heart"),
]  # fmt: skip


def roles(target, source):
    sketch = brief(target=target, source=source)
    return target_role(sketch.target, False), source_role(sketch.source, True)


def suited(weights):
    return [layout for layout, weight in weights.items() if weight]


def test_every_dominant_composition_suits_some_pair():
    weights = [choice.dominant_weights(*roles(*pair)) for pair in PAIRS]
    assert {layout for each in weights for layout in suited(each)} == set(weights[0])
    assert len(weights[0]) >= 10


def test_kinds_and_shapes_rule_compositions_out():
    def names(*pair):
        return {layout.__name__ for layout in suited(choice.dominant_weights(*roles(*pair)))}

    assert "replaces_part" in names("lawyer", "shark") - names("time", "shark")
    assert "made_of" in names("love", "money") - names("zorblat", "money")
    assert "contains" in names("mind", "prison") - names("crowd", "prison")


@pytest.mark.parametrize("aspect", ASPECTS)
@pytest.mark.parametrize("side", [1, -1])
def test_the_subject_keeps_its_margins(aspect, side):
    for pair in PAIRS:
        target, source = roles(*pair)
        paired = choice.dominant_weights(target, source) | choice.weakening_weights(target, source)
        casts = [(layout, (target, source)) for layout in suited(paired)]
        for layout, cast in casts + [
            (layout, (target,)) for layout in suited(choice.omission_weights(target))
        ]:
            stage = Stage(aspect, concept_inks((), "paper", 0, False), Look(None, None), side, Random(0))
            layout(stage, *cast)
            box, safe = Box.of(stage.body), stage.page.grown(-25)
            case = f"{layout.__name__} of {pair}"
            assert safe.left < box.left < box.right < safe.right and box.top > safe.top, case
            # Only a person's bust is cut, and then cleanly, by the lower edge.
            is_bust = (target.has_portrait or target.shoulders) and box.bottom > stage.page.bottom
            assert box.bottom < safe.bottom or is_bust, case
            assert box.size > 200, case
