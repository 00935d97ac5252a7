"""A project survives what disks, sync clients and other people do to it."""

import errno
import json
import shutil
import time

import pytest

from cmig_studio import Order, Studio, StudioError, edits
from cmig_studio.core.project import Note


def snapshot(studio):
    document = studio.document
    versions = [document.versions(each.id) for each in document.metaphors()]
    return document.project, document.metaphors(), versions, document.pictures()


def files_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def saved(studio, shark):
    """A closed project with three pictures, and all that it held."""
    studio.edit(shark, edits.set_meaning('Sharp "R&D"\n律师 🦈'))
    [picture, *_] = studio.generate(shark, Order(seed=2**64 - 1))
    studio.document.mark([picture.id], "Rate", stars=5, note=Note("Send this one"))
    studio.close()
    return snapshot(studio)


def test_reopening_restores_everything(saved, folder):
    with Studio(folder / "project.cmig") as again:
        assert snapshot(again) == saved
        assert again.pictures()[0].recipe.seed == 2**64 - 1
        assert not again.document.notices


def test_a_draft_saves_itself_from_the_first_keystroke():
    with Studio() as draft:
        blank = draft.document.blank_metaphor()
        assert not draft.document.path.exists()
        draft.edit(blank.id, edits.set_text("T"))
        deadline = time.monotonic() + 10
        while not draft.document.saver.is_saved and time.monotonic() < deadline:
            time.sleep(0.02)
        assert Studio(draft.document.path, read_only=True).reasoning(blank.id).text == "T"


def test_save_as_moves_a_draft_with_its_pictures(tmp_path):
    with Studio() as draft:
        metaphor = draft.add(draft.analyze("Time is money"))
        draft.generate(metaphor.id)
        old = draft.document.path
        draft.document.save_as(tmp_path / "Budget")
        draft.edit(metaphor.id, edits.set_meaning("After"))
    with Studio(tmp_path / "Budget") as named:
        assert (named.document.project.title, named.reasoning(metaphor.id).meaning_text) == (
            "Budget",
            "After",
        )
        assert [named.document.image_path(each).is_file() for each in named.pictures()] == [True] * 3
    assert not old.exists()


def test_save_as_never_writes_over_anything(studio, shark, tmp_path):
    (tmp_path / "taken").mkdir()
    (tmp_path / "taken" / "letter.txt").write_text("Dear client")
    with pytest.raises(StudioError, match="already exists"):
        studio.document.save_as(tmp_path / "taken")


def test_a_moved_project_opens(saved, folder, tmp_path):
    with Studio(folder.rename(tmp_path / "elsewhere")) as again:
        assert snapshot(again) == saved


def test_a_project_moved_while_open_says_so_and_can_be_saved_elsewhere(studio, shark, folder, tmp_path):
    studio.document.save()
    folder.rename(tmp_path / "elsewhere")
    studio.edit(shark, edits.set_meaning("Still here"))
    with pytest.raises(StudioError, match="moved"):
        studio.document.save()
    studio.document.save_as(tmp_path / "rescued")
    assert Studio(tmp_path / "rescued", read_only=True).reasoning(shark).meaning_text == "Still here"


def test_a_second_writer_is_refused_and_a_reader_is_not(studio, shark, folder):
    studio.document.save()
    with pytest.raises(StudioError, match="already open"):
        Studio(folder)
    with Studio(folder, read_only=True) as reader, pytest.raises(StudioError, match="only for reading"):
        reader.edit(shark, edits.swap_domains())


def test_a_newer_format_is_refused_untouched(saved, folder):
    (folder / "project.cmig").write_text(json.dumps({"format": 99, "project": "anything"}))
    before = files_of(folder)
    with pytest.raises(StudioError, match="newer"):
        Studio(folder)
    assert files_of(folder) == before


@pytest.mark.parametrize("pattern", ["project.cmig", "metaphors/*.json", "versions/*.json", "images/*.json"])
@pytest.mark.parametrize(
    "damage", [b"", b'{"id": "tru', b"[" * 100_000, None], ids=["empty", "cut", "deep", "gone"]
)
def test_a_damaged_file_gives_way_to_its_last_good_copy(saved, folder, pattern, damage):
    victim = next(folder.glob(pattern))
    victim.unlink() if damage is None else victim.write_bytes(damage)
    with Studio(folder) as again:
        assert snapshot(again) == saved
        [notice] = again.document.notices
        assert victim.name in notice and "last good copy" in notice


def test_with_no_good_copy_a_lost_record_costs_no_picture(saved, folder):
    shutil.rmtree(folder / "backup")
    next(folder.glob("metaphors/*.json")).write_text("?")
    next(folder.glob("images/*.json")).unlink()
    with Studio(folder) as again:
        assert len(again.pictures()) == 3
        assert again.document.metaphors()[0].reasoning == saved[1][0].reasoning


def test_a_change_from_a_sync_client_is_set_aside_not_overwritten(studio, shark, folder):
    studio.document.save()
    file = folder / "metaphors" / f"{shark}.json"
    theirs = file.read_text(encoding="utf-8").replace("My lawyer", "Their lawyer")
    file.write_text(theirs, encoding="utf-8")
    studio.edit(shark, edits.swap_domains())
    studio.document.save()
    assert [each.read_text(encoding="utf-8") for each in (folder / "set-aside").iterdir()] == [theirs]
    assert "changed outside" in studio.document.notices[0]


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_failed_save_is_shown_and_tried_again_with_nothing_lost(studio, shark, folder, monkeypatch, code):
    def refuse(*_):
        raise OSError(code, "The disk says no")

    studio.document.save()
    with monkeypatch.context() as disk:
        disk.setattr("os.fsync", refuse)
        [picture] = studio.generate(shark, Order(strategies=("dominant",)))
        assert "The disk says no" in studio.document.saver.failure
        data = studio.document.image(picture)
        assert Studio(folder, read_only=True).reasoning(shark).source == "shark"
    studio.document.save()
    assert studio.document.image(picture).read_bytes() == data
    assert not list(folder.rglob("*.tmp"))


def test_a_record_can_not_name_a_path(saved, folder):
    shutil.rmtree(folder / "backup")
    record = next(folder.glob("images/*.json"))
    record.write_text(
        record.read_text(encoding="utf-8").replace(record.stem, "../../secret"), encoding="utf-8"
    )
    with Studio(folder) as again:
        assert all(again.document.image_path(each).parent == folder / "images" for each in again.pictures())


def test_a_link_is_neither_read_nor_written_through(saved, folder, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "private.png").write_bytes(b"private")
    image = min(folder.glob("images/*.png"))
    image.unlink()
    image.symlink_to(outside / "private.png")
    with pytest.raises(StudioError, match=r"Not saved.*link"), Studio(folder) as again:
        with pytest.raises(StudioError, match="link"):
            again.document.image(again.pictures()[0])
        shutil.rmtree(folder / "metaphors")
        (folder / "metaphors").symlink_to(outside)
        again.edit(saved[1][0].id, edits.swap_domains())
    assert [each.name for each in outside.iterdir()] == ["private.png"]
