"""Every version opens a project of format 1 whole."""

import hashlib

import pytest

from cmig_studio import Settings, Studio, edits
from cmig_studio.core.picture import Marks, Pin, Score
from cmig_studio.core.project import Note, Style
from cmig_studio.reasoning.steps import out_of_date
from tests.support.fixtures import FIRST_ROUND, LAWYER, PHOTO, PICK, TIME, TRASHED, TWEED, copy_of_format_1

MEANING = 'She never lets go: "R&D"\n律师 🦈'
STYLE = Style("House", "screen print", ("#fff8e7", "#102a43"), "calm", "lettering")


@pytest.fixture(params=["as it was saved", "saved again elsewhere"])
def old(request, folder, tmp_path):
    copy_of_format_1(folder)
    if request.param == "saved again elsewhere":
        with Studio(folder, create=False) as first:
            first.document.save_as(folder := tmp_path / "again")
    with Studio(folder, Settings(), create=False) as opened:
        yield opened
        assert opened.document.notices == []


def test_the_project_and_its_steps(old):
    project, (lawyer, time) = old.document.project, old.document.metaphors()
    assert (project.title, project.brief) == ("Spring campaign", "A law firm wants to look fearless.")
    assert (project.note, project.style, project.aspect) == (Note("Due on Friday"), STYLE, "16:9")
    assert (time.id, time.reasoning.target, time.reasoning.source) == (TIME, "time", "money")
    assert (lawyer.note, lawyer.rationale) == (Note("The client's favourite", True), "Nothing gets past her.")
    steps = lawyer.reasoning
    assert (steps.text, steps.meaning_text, steps.meaning.author) == (
        "My lawyer is a shark",
        MEANING,
        "designer",
    )
    assert [(chip.name, chip.kept) for chip in steps.chips if chip.edited] == [
        ("tireless", True),
        ("cold-eyed", False),
    ]
    assert (steps.strategy, steps.prompt("dominant").text) == ("omission", "A shark in a warm tweed suit.")
    shark = steps.blend.prototype("shark")
    assert (shark.edited, shark.typical["sleepless"]) == (True, 0.85)
    # The stored hashes still hold, so nothing is paid for again.
    assert not out_of_date(steps) and not out_of_date(time.reasoning)


def test_its_versions_and_its_paid_job(old):
    first, tweed = old.document.versions(LAWYER)
    assert (first.id, first.name, tweed.name, tweed.parent) == (
        FIRST_ROUND,
        "First round",
        "Tweed",
        FIRST_ROUND,
    )
    assert first.reasoning.prompt("dominant").text == "A shark in a pinstripe suit."
    [ticket] = old.document.tickets()
    assert (ticket.version, ticket.recipe.generator, ticket.recipe.seed) == (TWEED, "flux", 8)
    assert ticket.claim == "http://127.0.0.1:45683/region/poll?job=job-2"


def test_its_pictures(old):
    (pick, photo), [trashed] = old.pictures(), old.document.pictures(trashed=True)
    assert (pick.id, photo.id, trashed.id, trashed.marks.flag) == (PICK, PHOTO, TRASHED, "reject")
    pins = Pin(0.25, 0.5, note=Note("Fin", True)), Pin(0.5, 0.125, 0.25, 0.5)
    assert pick.marks == Marks(4, "pick", Note("Warmer"), pins, "A shark in a suit")
    recipe = pick.recipe
    assert (recipe.model, recipe.seed, recipe.cost, recipe.style) == ("flux-2-pro", 7, 0.045, STYLE)
    lip = Score(19.34690624475479, "timm/vit_base_patch32_clip_224.openai", MEANING)
    assert old.opinions.scores(pick)["lip"] == lip
    assert (photo.metaphor, photo.recipe.strategy, photo.width, photo.height) == (TIME, "weakening", 12, 16)
    pixels = b"".join(old.document.image(each).read_bytes() for each in (pick, trashed, photo))
    assert hashlib.sha256(pixels).hexdigest()[:16] == "f53f56c89b70c1e8"


def test_work_goes_on_in_it(old):
    assert old.edit(LAWYER, edits.keep_attribute("patient")).meaning_text == MEANING
    assert [each.recipe.style for each in old.generate(TIME)] == [STYLE] * 3
