import re
import tomllib

import pytest

from cmig_studio.core.paths import resource
from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.sketch.lettering import lettering
from cmig_studio.sketch.pictograms import (
    glyph_of,
    is_pictogram,
    pictogram_for,
    pictogram_path,
    search_pictograms,
)

DRAWINGS = sorted(resource("sketch", "pictograms").glob("*.svg"))


def test_each_drawing_is_one_plain_path_that_fills_the_unit_box():
    for file in DRAWINGS:
        assert re.fullmatch(r'<svg [^>]*><path d="[MLQCZ\d .-]+"/></svg>\n', file.read_text()), file.name
        bounds = pictogram_path(f"cmig.{file.stem}").boundingRect()
        assert max(bounds.width(), bounds.height()) == pytest.approx(1)
        assert (bounds.center().x(), bounds.center().y()) == pytest.approx((0.5, 0.5))


def test_the_table_of_stand_ins_names_real_drawings_and_icons():
    table = tomllib.loads(resource("sketch", "stands-for.toml").read_text())
    assert set(table) <= {file.stem for file in DRAWINGS}
    assert all(is_pictogram(word) for words in table.values() for word in words if "." in word)


@pytest.mark.parametrize(
    ("domain", "pictogram"),
    [
        ("Lion", "cmig.lion"),
        ("hungry wolves", "cmig.wolf"),
        ("labyrinth", "cmig.maze"),
        ("unicycle", "mdi6.unicycle"),
        ("zorblat", ""),
        ("", ""),
    ],
)
def test_a_domain_finds_its_pictogram(domain, pictogram):
    assert pictogram_for(domain) == pictogram


def test_search_finds_names_concepts_and_synonyms():
    assert search_pictograms("shark", 9)[0] == "cmig.shark"
    assert "mdi6.shark-fin" in search_pictograms("fin sha", 9)
    assert pictogram_for("deadline") in search_pictograms(lexicon().concepts["deadline"].synonyms[0][:-1], 30)
    assert search_pictograms("zorblat", 9) == []
    offered = search_pictograms("", 300)
    assert len(set(offered)) == 300
    assert all(map(is_pictogram, offered))


def test_an_unknown_id_has_an_empty_path():
    assert pictogram_path("mdi6.no-such-icon").isEmpty()


def test_a_part_that_winds_backwards_is_not_taken_for_a_hole():
    tulip = glyph_of("mdi6.flower-tulip")
    assert tulip.holes.isEmpty()
    assert tulip.box.height == pytest.approx(1)
    assert glyph_of("fa6s.circle-dot").hollowness > 0.03


def test_lettering_sets_what_a_font_has_and_never_a_box():
    assert lettering("Время").ratio > 3
    assert lettering("a b \U0010fffd").path.elementCount() == lettering("a b").path.elementCount()
    assert lettering(" \x00 ") is None


def test_a_long_name_is_cut_to_three_lines():
    assert lettering("interminable " * 800).ratio > 1.5
