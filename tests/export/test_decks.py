"""The PDF and the PPTX say the same, in any script, and hold nothing that a client must not see."""

import csv
import io
import os
import subprocess
import sys
import zipfile

import psutil
import pytest
from msgspec.structs import replace
from PIL import Image
from pptx import Presentation
from pypdf import PdfReader

from cmig_studio.core.errors import BadInput, Cancelled
from cmig_studio.core.picture import MAX_SEED, Pin
from cmig_studio.core.project import Note
from cmig_studio.core.task import Task
from tests.support.pictures import SECRET, photograph, png_with, saved

KEY = "sk-planted-0123456789abcdef"
SCRIPTS = [
    "時は金なり",
    "管理者是一支蜡烛",
    "क्षत्रिय किताब",
    "Время — деньги",
    '<b>R&D</b> &amp; "office" don\'t -->',
]


def pages_of(file):
    """Each page's text, and its pictures."""
    if file.suffix == ".pdf":
        reader = PdfReader(file, strict=True)
        drawn = [
            [args[0] for args, op in page.get_contents().operations if op == b"Do"] for page in reader.pages
        ]
        return [
            (page.extract_text(), [page.images[name].image for name in names])
            for page, names in zip(reader.pages, drawn, strict=True)
        ]
    return [
        (
            "\n".join(shape.text for shape in slide.shapes if shape.has_text_frame),
            [Image.open(io.BytesIO(shape.image.blob)) for shape in slide.shapes if hasattr(shape, "image")],
        )
        for slide in Presentation(file).slides
    ]


def squeezed(text):
    return "".join(text.split())


@pytest.fixture(params=["deck.pdf", "deck.pptx"])
def out(request, tmp_path):
    return tmp_path / request.param


def test_a_deck_has_a_cover_each_concept_and_its_strategies(studio, shark, out):
    studio.document.change_project("", title="Legal special", brief="Why we fear our own counsel")
    studio.document.mark([studio.generate(shark)[2].id], "", flag="pick")
    studio.delivery.set_rationale(shark, "First line.\nSecond line.")
    time = studio.add(studio.analyze("Time is money"))
    studio.importer.add(
        [png_with({"parameters": "x\nSteps: 1, Seed: 2, Model: /home/me/sdxl"})], time.id, "dominant"
    )
    assert not studio.delivery.export(out).problems
    cover, first, strategies, second, overview = pages = pages_of(out)
    assert [len(pictures) for _, pictures in pages] == [2, 1, 3, 1, 2]
    for (text, _), expected in (
        (cover, ["Legal special", "our own counsel", "1 picture is AI-generated (sdxl).", "3 sketches"]),
        (first, ["My lawyer is a shark", "First line.", "Second line.", "1C · Leave it out · Sketch"]),
        (strategies, ["Show it", "Hint at it", "Leave it out"]),
        (second, [time.reasoning.meaning_text, "AI-generated"]),
        (overview, ["My lawyer is a shark", "Time is money"]),
    ):
        assert [each for each in expected if squeezed(each) not in squeezed(text)] == []


@pytest.mark.parametrize("name", ["deck.pdf", "deck.pptx", "sheet.pdf", "table.csv", "folder"])
def test_nothing_private_reaches_the_client(studio, shark, tmp_path, monkeypatch, name):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    document, out = studio.document, tmp_path / name
    shown, rejected, trashed = studio.importer.add([photograph("JPEG"), *[png_with({}, "red")] * 2]).pictures
    document.change_project("", note=Note(SECRET), brief=f"Use {KEY}")
    document.change_metaphor(shark, "", note=Note(SECRET))
    pins = (Pin(0.1, 0.1, note=Note(SECRET)), Pin(0.5, 0.5, 0.2, 0.2, Note("Warmer here", True)))
    document.mark([shown.id], "", note=Note(SECRET), pins=pins)
    document.mark([rejected.id], "", flag="reject", note=Note(SECRET, True))
    document.mark([trashed.id], "", trashed=True, note=Note(SECRET, True))
    kind = "sheet" if name == "sheet.pdf" else None
    [file] = studio.delivery.export(out, [shown, rejected, trashed], kind=kind).files
    everything = file.read_bytes()
    if out.suffix == ".pptx":
        with zipfile.ZipFile(out) as parts:
            everything = b"".join(map(parts.read, parts.namelist()))
    if out.suffix in (".pdf", ".pptx"):
        pages = pages_of(out)
        everything += squeezed("".join(text for text, _ in pages)).encode()
        assert {picture.size for _, pictures in pages for picture in pictures} == {(64, 128)}
        assert kind or b"1Warmerhere" in everything
    for private in (SECRET, KEY, rejected.id, trashed.id, str(tmp_path)):
        assert private.encode() not in everything


def test_any_script_and_markup_stays_real_text(studio, shark, out):
    studio.importer.add([png_with({})], shark)
    studio.delivery.set_rationale(shark, "\n".join([*SCRIPTS, "a\0b\x07c\ufffe", "שלום", "السلام"]))
    studio.delivery.export(out)
    text = squeezed(pages_of(out)[1][0])
    assert [each for each in [*SCRIPTS, "abc", "שלום", "السلام"] if squeezed(each) not in text] == []


def test_long_text_goes_on_to_further_pages_and_none_is_lost(studio, shark, out):
    studio.importer.add([png_with({})], shark)
    words = {letter: [f"{letter}{number}z" for number in range(900)] for letter in "br"}
    studio.document.change_project("", brief=" ".join(words["b"]), title="T" * 500)
    studio.delivery.set_rationale(shark, " ".join(words["r"]))
    studio.delivery.export(out)
    text = " ".join(text for text, _ in pages_of(out))
    assert set(text.split()) >= {*words["b"], *words["r"]}
    assert "Continued on page" in text


def test_every_picture_is_shown_whole_and_on_its_slide(studio, shark, tmp_path):
    sizes = [(400, 40), (40, 400), (90, 90), (160, 90), (1, 1), (90, 160)] * 2
    studio.importer.add([saved(Image.new("L", size, index)) for index, size in enumerate(sizes)], shark)
    deck, seen = Presentation(studio.delivery.export(tmp_path / "deck.pptx").files[0]), set()
    for slide in deck.slides:
        assert slide.shapes.title.text
        for shape in slide.shapes:
            assert 0 <= shape.left <= deck.slide_width - shape.width
            assert 0 <= shape.top <= deck.slide_height - shape.height
            if hasattr(shape, "image"):
                seen.add(shape.name)
                assert shape.width / shape.height == pytest.approx(
                    shape.image.size[0] / shape.image.size[1], 1e-3
                )
    assert len(seen) == len(sizes)


def test_a_missing_or_damaged_picture_costs_only_itself(studio, shark, tmp_path):
    missing, damaged, _ = studio.generate(shark)
    studio.document.image_path(missing).unlink()
    studio.document.image_path(damaged).write_bytes(b"nothing")
    for name in ("deck.pdf", "folder"):
        delivered = studio.delivery.export(tmp_path / name)
        assert len(delivered.files) == 1
        assert {problem.split(".")[0] for problem in delivered.problems} == {missing.id, damaged.id}
    with pytest.raises(BadInput, match="left out"):
        studio.delivery.export(tmp_path / "none.pdf", [missing])


def test_cancel_keeps_the_earlier_file_and_leaves_no_process(studio, shark, tmp_path):
    studio.generate(shark)
    (out := tmp_path / "deck.pdf").write_text("earlier")
    task, before = Task(lambda *_: task.cancel()), psutil.Process().children()
    with pytest.raises(Cancelled):
        studio.delivery.export(out, task=task)
    assert out.read_text() == "earlier"
    assert psutil.Process().children() == before


def test_a_script_with_no_display_can_export_and_then_start_its_own_application(tmp_path):
    script = (
        "from cmig_studio import Studio\n"
        "studio = Studio()\n"
        "studio.generate(studio.add(studio.analyze('Time is money')).id)\n"
        f"studio.delivery.export({str(tmp_path / 'deck.pdf')!r})\n"
        "from PySide6.QtWidgets import QApplication\n"
        "QApplication(['', '-platform', 'offscreen'])\n"
    )
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and "QT_" not in name}
    subprocess.run([sys.executable, "-c", script], env=bare, check=True)
    assert len(PdfReader(tmp_path / "deck.pdf").pages) == 3


def test_a_table_keeps_text_as_text(studio, shark, tmp_path):
    prompts = ['=HYPERLINK("x")', " +1", "-2", "@a", "'quoted", 'Two\r\nlines, "時"']
    for picture, prompt in zip(studio.importer.add([png_with({})] * 6).pictures, prompts, strict=True):
        recipe = replace(picture.recipe, prompt=prompt, seed=MAX_SEED)
        studio.document.store(replace(picture, recipe=recipe, marks=replace(picture.marks, stars=3)))
    studio.delivery.export(tmp_path / "table.csv")
    with (tmp_path / "table.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["prompt"] for row in rows] == [*(f"'{each}" for each in prompts[:-1]), prompts[-1]]
    assert (rows[0]["seed"], rows[0]["stars"], rows[0]["lip"]) == (f"'{MAX_SEED}", "3", "")


def test_the_cover_says_when_a_model_wrote_the_words(studio, shark, tmp_path):
    reasoning = studio.reasoning(shark)
    by_a_model = replace(reasoning, meaning=replace(reasoning.meaning, author="Some model"))
    studio.document.change_metaphor(shark, "", reasoning=by_a_model)
    studio.importer.add([png_with({})], shark)
    studio.delivery.export(tmp_path / "deck.pdf")
    assert "drafted with AI" in pages_of(tmp_path / "deck.pdf")[0][0]
