"""Pictures come in byte for byte, and what they carry is only data."""

import json

import pytest
from PIL import Image

from cmig_studio import Studio, StudioError, edits
from cmig_studio.core import imaging
from tests.support.pictures import FORMATS, photograph, png_with, saved

A1111 = 'A fox,\nasleep\nNegative prompt: blur\nSteps: 20, Seed: 18446744073709551615, Model: "a, b: c"'


@pytest.mark.parametrize("kind", FORMATS)
def test_a_photograph_with_the_wrong_suffix_is_stored_untouched_and_shown_upright(studio, tmp_path, kind):
    (file := tmp_path / "photo.gif").write_bytes(photograph(kind))
    [picture] = studio.importer.add([file]).pictures
    stored = studio.document.image_path(picture)
    assert stored.read_bytes() == file.read_bytes() and picture.suffix == imaging.SUFFIXES[kind]
    assert (picture.width, picture.height) == (64, 128)
    upright = imaging.decode(stored, 32)
    assert upright.getpixel((8, 4))[0] < 30 < 225 < upright.getpixel((8, 28))[0]


def test_a_broken_file_is_named_and_the_others_import(studio, folder, tmp_path):
    (inbox := tmp_path / "inbox").mkdir()
    for name, data in {
        "a.png": png_with({}),
        "b.JPG": photograph("JPEG")[:-90],
        "c.png": png_with({}),
        "d.txt": b"",
    }.items():
        (inbox / name).write_bytes(data)
    imported = studio.importer.add([inbox, tmp_path / "gone.png"])
    assert [failure.name for failure in imported.failures] == ["b.JPG", "gone.png"]
    with Studio(folder, read_only=True) as again:
        assert again.pictures() == imported.pictures and len(imported.pictures) == 2


@pytest.mark.parametrize(("sound", "damaged"), [(b"rdf+xml", b"rdf\xfdxml"), (b"\0Exif\0", b"\0Ex\xfdf\0")])
def test_a_heic_file_with_garbled_metadata_is_named_and_crashes_nothing(studio, sound, damaged):
    [failure] = studio.importer.add([photograph("HEIF").replace(sound, damaged, 1)]).failures
    assert "damaged" in failure.cause


def test_a_picture_in_a_column_takes_its_strategy_prompt_and_version(studio, shark):
    [picture] = studio.importer.add([png_with({})], shark, "weakening").pictures
    reasoning = studio.reasoning(shark)
    assert (picture.recipe.generator, picture.recipe.prompt) == (
        "by hand",
        reasoning.prompt("weakening").text,
    )
    assert studio.document.version(picture.version).reasoning == reasoning
    assert not studio.opinions.is_out_of_date(picture)


def with_comment(encoding):
    exif = Image.Exif()
    exif[0x8769] = {0x9286: b"UNICODE\0" + A1111.encode(encoding)}
    return saved(Image.new("RGB", (8, 8)), "JPEG", exif=exif)


@pytest.mark.parametrize(
    ("data", "model", "seed"),
    [
        (png_with({"parameters": A1111}), "a, b: c", 2**64 - 1),
        (png_with({"parameters": A1111.replace("\n", "\r\n").replace("615", "616")}), "a, b: c", None),
        (
            png_with(
                {"parameters": json.dumps({"sui_image_params": {"prompt": "A fox,\nasleep", "seed": 7}})}
            ),
            "",
            7,
        ),
        (
            png_with(
                {
                    "invokeai_metadata": json.dumps(
                        {"positive_prompt": "A fox,\nasleep", "model": {"name": "m"}}
                    )
                }
            ),
            "m",
            None,
        ),
        (png_with({"Description": "A fox,\nasleep Job ID: 1234"}), "Midjourney", None),
        (with_comment("utf-16-be"), "a, b: c", 2**64 - 1),
        (with_comment("utf-16-le"), "a, b: c", 2**64 - 1),
    ],
    ids=["A1111", "overflow", "SwarmUI", "InvokeAI", "Midjourney", "big-endian", "little-endian"],
)
def test_another_tools_file_gives_its_own_prompt(studio, shark, data, model, seed):
    [picture] = studio.importer.add([data], shark, "dominant").pictures
    assert (picture.recipe.prompt, picture.recipe.model, picture.recipe.seed) == (
        "A fox,\nasleep",
        model,
        seed,
    )


def test_text_after_the_pixels_is_read(studio):
    chunks = dict(imaging.png_chunks(data := png_with({"parameters": A1111})))
    late = data[:8] + chunks[b"IHDR"] + chunks[b"IDAT"] + chunks[b"tEXt"] + data[-12:]
    assert studio.importer.add([late]).pictures[0].recipe.prompt == "A fox,\nasleep"


def test_a_working_copy_comes_back_as_a_version_and_leaves_the_edits(studio, shark, tmp_path):
    then = studio.reasoning(shark)
    copy = studio.delivery.export(tmp_path / "out", studio.generate(shark), form="working").files[2]
    with Studio() as other:
        mine = other.add(then).id
        edited = other.edit(mine, edits.set_meaning("She never lets go."))
        imported = other.importer.add([copy], mine, "dominant")
        assert other.reasoning(mine) == edited
        assert [version.reasoning for version in other.document.versions(mine)] == [then]
        assert imported.pictures[0].recipe.strategy == "omission"
    with Studio() as other:
        unrelated = other.add(other.analyze("Time is money"))
        other.importer.add([copy], unrelated.id)
        assert [each.reasoning for each in other.document.metaphors()] == [unrelated.reasoning, then]


@pytest.mark.parametrize(
    "chunk",
    [
        "[" * 100_000,
        '{"metaphor": "../x", "recipe": {}, "reasoning": {}}',
        '{"metaphor": "a", "recipe": {"seed": 99999999999999999999999}, "reasoning": {}}',
        '{"metaphor": "a", "recipe": {"prompt": "\\ud800"}, "reasoning": {}}',
    ],
    ids=["deep", "path", "seed", "surrogate"],
)
def test_an_unsound_recipe_leaves_a_plain_import(studio, shark, chunk):
    imported = studio.importer.add([png_with({"cmig-studio": chunk, "parameters": chunk})])
    studio.document.save()
    assert imported.pictures[0].recipe.generator == "import" and not imported.restored


def test_a_strangers_recipe_brings_no_cost_and_names_no_picture(studio):
    recipe = {"generator": "flux", "cost": 9.0, "reference": "a", "aspect": "0:0", "url": "elsewhere"}
    chunk = json.dumps({"metaphor": "a", "recipe": recipe, "reasoning": {}})
    [picture] = studio.importer.add([png_with({"cmig-studio": chunk})]).pictures
    assert (studio.queue.spent(), picture.recipe.reference, picture.recipe.aspect) == (0, "", "")
    assert not studio.jobs.find()


def test_locate_puts_back_the_same_picture_only(studio, tmp_path):
    [picture] = studio.importer.add([png_with({})]).pictures
    studio.document.mark([picture.id], "", stars=5)
    moved = studio.document.image_path(picture).rename(tmp_path / "moved.png")
    (other := tmp_path / "other.jpg").write_bytes(photograph("JPEG"))
    with pytest.raises(StudioError, match="another picture"):
        studio.importer.locate(picture, other)
    studio.importer.locate(picture, moved)
    assert studio.document.image_path(picture).read_bytes() == moved.read_bytes()
    assert studio.pictures()[0].marks.stars == 5
