"""Pictures leave under safe names, in their stored format, with only the metadata of their form."""

import io
import struct
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from pathvalidate import is_valid_filename
from PIL import Image, ImageCms

from cmig_studio import Studio
from cmig_studio.core import imaging
from cmig_studio.core.errors import BadInput
from cmig_studio.core.picture import MAX_SEED, Picture, Recipe
from cmig_studio.core.project import Note
from cmig_studio.export.containers import Labels, repack
from cmig_studio.export.metadata import MADE_BY_AI, read_embedded
from cmig_studio.export.names import slug
from cmig_studio.export.parameters import read_parameters, write_parameters
from tests.support.pictures import FORMATS, SECRET, photograph, png_with, saved

AWKWARD = 'A "quoted", line: one\nSteps: 1, Seed: 2, Size: 3\n時は金なり \\ 🦈 '


def exported(studio, folder, picture, form="client"):
    delivered = studio.delivery.export(folder / form, [picture], form=form)
    assert not delivered.problems
    return delivered.files[0]


@pytest.mark.parametrize("kind", FORMATS)
def test_a_client_copy_keeps_every_pixel_and_nothing_that_the_file_brought(studio, tmp_path, kind):
    original = photograph(kind)
    [picture] = studio.importer.add([original]).pictures
    copy = exported(studio, tmp_path, picture).read_bytes()
    assert SECRET.encode() in original
    assert SECRET.encode() not in copy and b"Camera" not in copy
    assert imaging.inspect(copy) == imaging.inspect(original)
    assert imaging.decode(copy) == imaging.decode(original)
    assert not read_embedded(copy).ai_label
    assert exported(studio, tmp_path, picture, "original").read_bytes() == original


@pytest.mark.parametrize(
    ("mode", "kind", "options"),
    [
        ("RGBA", "PNG", {}),
        ("P", "PNG", {"transparency": 3}),
        ("I;16", "PNG", {}),
        ("CMYK", "JPEG", {}),
        ("RGB", "JPEG", {"progressive": True, "restart_marker_rows": 1}),
        ("RGB", "MPO", {"save_all": True, "append_images": [Image.new("RGB", (8, 8))]}),
        ("RGBA", "WEBP", {"lossless": True}),
        ("RGBA", "WEBP", {}),
        ("RGB", "WEBP", {"save_all": True, "append_images": [Image.new("RGB", (300, 200))]}),
        ("RGBA", "AVIF", {}),
        ("RGB", "AVIF", {"save_all": True, "append_images": [Image.new("RGB", (300, 200))]}),
        ("CMYK", "TIFF", {"compression": "tiff_lzw"}),
        ("RGBA", "TIFF", {"compression": "tiff_adobe_deflate"}),
        ("RGB", "TIFF", {"compression": "jpeg"}),
        ("RGB", "TIFF", {"big_tiff": True}),
        ("I;16B", "TIFF", {}),
        ("P", "TIFF", {}),
        ("1", "TIFF", {"compression": "group4"}),
    ],
)
def test_repacking_keeps_the_mode_the_profile_and_the_pixels(mode, kind, options):
    shades = Image.radial_gradient("L").resize((300, 200))
    image = Image.merge("RGBA", [shades] * 4) if mode == "RGBA" else shades.convert(mode)
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    original = saved(image, kind, icc_profile=profile, **options)
    before, after = (Image.open(io.BytesIO(each)) for each in (original, repack(original, Labels(b"<x/>"))))
    assert (after.mode, after.tobytes()) == (before.mode, before.tobytes())
    assert (after.info["icc_profile"], after.info["xmp"]) == (profile, b"<x/>")


def test_a_tiled_tiff_is_repacked():
    tags = {256: 16, 257: 16, 258: 8, 259: 1, 262: 1, 322: 16, 323: 16, 324: 122, 325: 256}
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    original = b"II*\0\x08\0\0\0\x09\0" + entries + bytes(4) + bytes(range(256))
    assert imaging.decode(repack(original, Labels(b"<x/>"))).getchannel(0).tobytes() == bytes(range(256))


@pytest.mark.parametrize("kind", FORMATS)
def test_a_working_copy_brings_back_its_exact_recipe_and_stars(studio, shark, tmp_path, kind):
    [picture] = studio.importer.add([photograph(kind)], shark, "omission").pictures
    recipe = replace(picture.recipe, prompt=AWKWARD, seed=MAX_SEED, model='a, "b": c', generator="flux")
    studio.document.change_picture(picture.id, lambda each: replace(each, recipe=recipe))
    studio.document.mark([picture.id], "", stars=4, note=Note(SECRET))
    copy = exported(studio, tmp_path, picture, "working")
    with Studio() as other:
        [back] = other.importer.add([copy]).pictures
        assert (back.recipe, back.marks.stars) == (recipe, 4)
        assert other.document.reasoning_of(back) == studio.reasoning(shark)
    embedded = read_embedded(copy.read_bytes())
    assert embedded.ai_label == MADE_BY_AI
    assert SECRET not in repr(embedded) and SECRET.encode() not in copy.read_bytes()
    if kind != "TIFF":
        assert (embedded.parameters.prompt, embedded.parameters.seed) == (AWKWARD.strip(), MAX_SEED)


def test_only_a_picture_that_a_model_made_gets_the_ai_label(studio, shark, tmp_path):
    def is_labelled(picture):
        return (
            b"digitalsourcetype/trainedAlgorithmicMedia" in exported(studio, tmp_path, picture).read_bytes()
        )

    def imported(source, strategy=""):
        return studio.importer.add([source], shark, strategy).pictures[0]

    sketch = studio.generate(shark)[0]
    assert not is_labelled(sketch)
    assert not is_labelled(imported(exported(studio, tmp_path, sketch, "working")))
    assert not is_labelled(imported(png_with({})))
    assert not is_labelled(imported(photograph("JPEG"), "dominant"))
    assert is_labelled(imported(png_with({"parameters": "a fox\nSteps: 9, Seed: 1, Size: 48x32"})))
    assert is_labelled(by_hand := imported(png_with({}), "dominant"))
    assert is_labelled(imported(exported(studio, tmp_path, by_hand)))


def test_no_export_takes_the_place_of_another_file(studio, shark, tmp_path):
    pictures = studio.importer.add([png_with({}, "red"), png_with({}, "blue")], shark, "weakening").pictures
    files = [file for _ in range(2) for file in studio.delivery.export(tmp_path / "out", pictures).files]
    assert files[0].name == "my-lawyer-is-a-shark_hint-at-it_by-hand.png"
    assert sorted(files) == sorted((tmp_path / "out").iterdir())
    assert [imaging.decode(file).getpixel((0, 0)) for file in files] == [(255, 0, 0), (0, 0, 255)] * 2


@given(st.text() | st.sampled_from(["CON", "../..", "nul.txt", "時" * 400, "a" * 400, " . "]))
def test_any_title_makes_a_portable_name(title):
    name = f"{slug(title, 'picture')}.png"
    assert is_valid_filename(name) and len(name.encode()) < 80 and not name.startswith((".", "-"))


@given(st.text(), st.integers(0, MAX_SEED))
def test_other_tools_can_read_the_seed_and_model_whatever_they_hold(model, seed):
    recipe = Recipe(text=model, prompt="A fox,\nasleep", model=model, seed=seed)
    read = read_parameters(
        write_parameters(Picture(metaphor="m", suffix="png", width=1, height=1, recipe=recipe))
    )
    assert (read.prompt, read.model, read.seed) == (recipe.prompt, model, seed)


@pytest.mark.filterwarnings("ignore")
@given(st.sampled_from(FORMATS), st.lists(st.tuples(st.integers(0, 700), st.integers(0, 255)), max_size=4))
def test_a_damaged_file_is_read_or_refused(kind, damage):
    data = bytearray(photograph(kind))
    for place, value in damage:
        data[place % len(data)] = value
    with suppress(BadInput):
        header = imaging.inspect(bytes(data))
        read_embedded(bytes(data))
        repack(bytes(data), Labels())
        assert imaging.decode(bytes(data)).size == (header.width, header.height)
