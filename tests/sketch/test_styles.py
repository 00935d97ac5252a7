import pytest

from cmig_studio.core.project import Style
from cmig_studio.core.styles import preset_styles, styled_prompt
from cmig_studio.sketch.look import look_of


def test_there_are_a_dozen_complete_presets_that_a_sketch_can_follow():
    assert len({style.name for style in preset_styles()}) == 12
    for style in preset_styles():
        assert style.mood and style.avoid and len(style.palette) >= 3
        assert look_of(style).medium, style.name


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        (Style(name="Empty", avoid="text"), "A fox"),
        (Style(medium=" linocut. "), "A fox. Linocut."),
        (Style(palette=("#FFFFFF", "#fefefe")), "A fox. A palette of white."),
        (
            Style(medium="3D render", palette=("#f6ecd2", "#111111", "#d62a2e", "#e3b341"), mood="wry"),
            "A fox. 3D render. A palette of black, scarlet and gold on cream. Wry in mood.",
        ),
    ],
)
def test_a_style_is_added_in_words(style, expected):
    assert styled_prompt("A fox", style) == expected
