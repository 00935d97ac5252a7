import io
import itertools
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from cmig_studio.core.aspect import ASPECTS, pixel_size
from cmig_studio.core.picture import MAX_SEED, Recipe
from cmig_studio.core.project import Style
from cmig_studio.core.reasoning import Reasoning
from cmig_studio.core.settings import Settings
from cmig_studio.core.strategy import STRATEGIES
from cmig_studio.core.styles import preset_styles
from cmig_studio.core.task import Task
from cmig_studio.generators.base import Request
from cmig_studio.generators.sketch import SketchGenerator
from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.sketch.draw import brief_for, to_png, to_svg
from tests.support.sketches import as_array, brief, changed, pixels, reading

SVG = "{http://www.w3.org/2000/svg}"
concepts = st.deferred(lambda: st.sampled_from(sorted(lexicon().concepts)))
properties = st.deferred(lambda: st.sampled_from(sorted(lexicon().properties)))


@given(
    target=concepts | st.text(max_size=40),
    source=concepts | st.text(max_size=40),
    kept=st.lists(properties | st.text(max_size=20), max_size=8),
    strategy=st.sampled_from(STRATEGIES),
    style=st.sampled_from((Style(), *preset_styles())),
    aspect=st.sampled_from(ASPECTS),
    seed=st.integers(0, MAX_SEED),
)
def test_any_reading_draws_a_picture_and_a_well_formed_svg(**case):
    sketch = brief(**case)
    picture = pixels(sketch)
    assert (picture.max(axis=(0, 1)) - picture.min(axis=(0, 1))).max() > 60
    ids = [group.get("id") for group in ElementTree.fromstring(to_svg(sketch)).iter(f"{SVG}g")]
    assert "subject" in ids
    assert len(ids) == len(set(ids))


def test_equal_readings_give_one_brief_and_one_picture():
    assert len({brief(kept=("ruthless",)), brief(kept=("ruthless",))}) == 1
    assert to_png(brief()) == to_png(brief())


def test_a_reading_with_no_domains_still_draws():
    assert pixels(brief_for(Reasoning(), "dominant", Style(), "1:1", 0)).std() > 10


@pytest.mark.parametrize("target", ["lawyer", "time", "crowd", "zorblat"])
def test_strategies_and_seeds_are_never_twins(target):
    def drawn(strategy, seed):
        return pixels(brief(strategy, target=target, seed=seed, kept=("ruthless",)))

    columns = [drawn(strategy, 0) for strategy in STRATEGIES]
    assert all(changed(one, other) > 0.5 for one, other in itertools.combinations(columns, 2))
    for strategy in STRATEGIES:
        assert all(changed(drawn(strategy, seed), drawn(strategy, seed + 1)) > 0.5 for seed in range(3))


def test_another_take_is_another_picture_even_in_a_fixed_palette():
    style = preset_styles()[0]
    assert changed(pixels(brief(style=style)), pixels(brief(style=style, take=1))) > 0.2


def test_omission_holds_nothing_of_the_source():
    shark, candle = (brief("omission", source=source, kept=("ruthless",)) for source in ("shark", "candle"))
    assert to_png(shark) == to_png(candle)
    assert "shark" not in to_svg(brief("omission", kept=("Shark-like", "sharky"))).lower()


@pytest.mark.parametrize("strategy", ["dominant", "weakening"])
def test_either_pictogram_can_be_swapped(strategy):
    usual = pixels(brief(strategy))
    for picks in ({"lawyer": "fa6s.anchor"}, {"shark": "fa6s.anchor"}, {"shark": ""}):
        assert changed(usual, pixels(brief(strategy, pictograms=picks))) > 0.02


@pytest.mark.parametrize("unknown", ["mdi6.no-such-icon", "cmig.../../styles", "shark"])
def test_an_unknown_pictogram_falls_back_to_the_default(unknown):
    assert brief(pictograms={"shark": unknown}) == brief()


@pytest.mark.parametrize("target", ["crowd", "protesters"])
def test_a_group_is_many_figures(target):
    root = ElementTree.fromstring(to_svg(brief("omission", target=target)))
    assert len(root.find(f".//{SVG}g[@id='{target}']")) > 15


def test_every_medium_and_mood_reaches_the_sketch():
    media = (
        "neon",
        "risograph",
        "linocut",
        "watercolour",
        "pen and ink",
        "gouache",
        "clay",
        "cut paper",
        "flat",
    )
    moods = ("brooding", "playful", "calm", "optimistic")
    palette = ("#f3ecdc", "#16171c", "#e5472b")
    styles = [Style(), *(Style(medium=medium) for medium in media), *(Style(mood=mood) for mood in moods)]
    pictures = [pixels(brief(style=replace(style, palette=palette)), 400) for style in styles]
    assert all(changed(one, other) > 0.01 for one, other in itertools.combinations(pictures, 2))


def test_the_svg_names_its_layers_and_escapes_the_designers_words():
    words = '<b>"R&D"</b>'
    root = ElementTree.fromstring(to_svg(brief(target=words, kept=("fast", words))))
    labels = [
        value for group in root.iter(f"{SVG}g") for key, value in group.items() if key.endswith("label")
    ]
    assert {"Paper", "Subject", "shark", "fast", words} <= set(labels)
    assert root.find(f"{SVG}title").text == f"Sketch: {words} as shark"


def test_the_svg_is_the_same_picture_as_the_raster():
    # Qt's SVG reader ignores clips, which this medium and these attributes don't use.
    sketch = brief("omission", Style(medium="flat"), "4:3", kept=("fast",), seed=1)
    image = QImage(400, 300, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        QSvgRenderer(to_svg(sketch).encode()).render(painter)
    assert changed(as_array(image), pixels(sketch, 400)) < 0.005


@pytest.mark.parametrize(("aspect", "strategy"), [("1:1", "omission"), ("21:9", "vanilla")])
def test_the_generator_makes_a_png_labelled_as_a_sketch(aspect, strategy):
    request = Request(Recipe(strategy=strategy, aspect=aspect, seed=MAX_SEED), reading())
    drawn = SketchGenerator(Settings()).draw(request, Task(), print)
    image = Image.open(io.BytesIO(drawn.data))
    assert (image.format, image.size, drawn.cost) == ("PNG", pixel_size(aspect), 0)
    assert image.text["Title"].startswith("Sketch: lawyer")


def test_threads_draw_what_one_thread_draws():
    sketches = [
        brief(style=style, seed=seed, kept=("fragile",)) for seed, style in enumerate(preset_styles())
    ]
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(pixels, sketches * 2))
    assert all(
        (pixels(sketch) == picture).all() for sketch, picture in zip(sketches * 2, together, strict=True)
    )


def test_it_needs_no_application_and_no_widgets(pytestconfig):
    script = """
import sys
from PySide6.QtCore import QCoreApplication
from cmig_studio.sketch.draw import to_png
from tests.support.sketches import brief
assert to_png(brief(target="时间", kept=("zorblat",)))
assert QCoreApplication.instance() is None
assert not {"qtawesome", "PySide6.QtWidgets"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True, cwd=pytestconfig.rootpath)
