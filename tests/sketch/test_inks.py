import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cmig_studio.core.styles import preset_styles
from cmig_studio.sketch.colour import contrast, from_lch, to_lch
from cmig_studio.sketch.inks import BOLD_CONTRAST, FIGURE_CONTRAST, KEYS, concept_inks, style_inks

colours = st.integers(0, 0xFFFFFF).map("#{:06x}".format)


def test_contrast_and_lightness_match_their_standards():
    assert contrast("#000000", "#ffffff") == pytest.approx(21)
    assert contrast("#767676", "#ffffff") == pytest.approx(4.54, abs=0.01)
    assert to_lch("#ff0000") == pytest.approx((0.628, 0.258, 29.23), abs=0.005)


@given(colours)
def test_a_colour_survives_the_round_trip(colour):
    assert from_lch(*to_lch(colour)) == colour


@settings(max_examples=300)
@given(st.lists(colours, min_size=1, max_size=6).map(tuple), st.sampled_from(KEYS), st.booleans())
def test_any_palette_gives_inks_that_stand_out(palette, key, keep_first):
    for inks in (concept_inks(palette, key, 0, keep_first), style_inks(palette)):
        assert contrast(inks.figure, inks.ground) >= FIGURE_CONTRAST
        assert contrast(inks.bold, inks.ground) >= BOLD_CONTRAST


@pytest.mark.parametrize("style", preset_styles(), ids=lambda style: style.name)
def test_a_preset_keeps_its_own_ground_and_main_colour(style):
    inks = style_inks(style.palette)
    assert (inks.ground, inks.figure) == style.palette[:2]
