"""A project's zip opens again whole, and someone else's is only data."""

import shutil
import zipfile
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cmig_studio import Studio, StudioError
from cmig_studio.core.project import Note, new_id
from cmig_studio.core.task import Task
from cmig_studio.storage import archive

HEAD = '{"format": 1, "project": {"title": "Theirs"}}'


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in members.items():
            file.writestr(name, content)
    return path


def test_a_backup_opens_whole_and_says_what_it_holds(studio, shark, tmp_path):
    def everything(document):
        pictures = document.pictures() + document.pictures(trashed=True)
        files = [document.image_path(each).read_bytes() for each in pictures]
        return document.project, document.metaphors(), document.versions(shark), pictures, files

    kept, rejected, trashed = studio.generate(shark)
    studio.document.mark([kept.id], "", note=Note("Private"), stars=5)
    studio.document.mark([rejected.id], "", flag="reject")
    studio.document.mark([trashed.id], "", trashed=True)
    studio.delivery.export(backup := tmp_path / "backup.zip")
    assert archive.unpack(backup, tmp_path / "elsewhere", Task()) == []
    with Studio(tmp_path / "elsewhere", create=False) as other:
        assert everything(other.document) == everything(studio.document)
        assert not other.document.notices
    with zipfile.ZipFile(backup) as file:
        assert b"private notes" in file.read("README.txt")
    with pytest.raises(StudioError, match="already exists"):
        archive.unpack(backup, tmp_path / "elsewhere", Task())


def test_a_folder_that_was_zipped_by_hand_opens(studio, shark, tmp_path):
    studio.generate(shark)
    shutil.make_archive(tmp_path / "by-hand", "zip", tmp_path, "cover")
    archive.unpack(tmp_path / "by-hand.zip", tmp_path / "again", Task())
    with Studio(tmp_path / "again", create=False) as other:
        assert other.pictures() == studio.pictures()


@pytest.mark.parametrize(
    "name", ["../out.json", "images/../../out.json", "/out.json", "C:\\out.json", "..\\out.json"]
)
def test_a_name_that_leads_outside_is_refused(tmp_path, name):
    backup = zipped(tmp_path / "theirs.zip", {"project.cmig": HEAD, name: "{}"})
    with pytest.raises(StudioError, match="outside"):
        archive.unpack(backup, tmp_path / "project", Task())
    assert list(tmp_path.iterdir()) == [backup]


def test_only_a_projects_own_files_are_unpacked_and_never_as_links(tmp_path):
    link = zipfile.ZipInfo("images/a.png")
    link.external_attr = 0o120777 << 16
    members = {
        "project.cmig": HEAD,
        link: "../../theirs.zip",
        "pending/a.json": "{}",
        "run.py": "",
        "images/con.png": "",
    }
    archive.unpack(zipped(tmp_path / "theirs.zip", members), folder := tmp_path / "project", Task())
    assert {each.name for each in folder.rglob("*.*") if not each.is_symlink()} == {"project.cmig", "a.png"}


def test_a_zip_past_the_limits_is_refused_unwritten(tmp_path, monkeypatch):
    backup = zipped(tmp_path / "theirs.zip", {"project.cmig": HEAD, "versions/a.json": " " * 21_000_000})
    with pytest.raises(StudioError, match="more than the limit"):
        archive.unpack(backup, tmp_path / "project", Task())
    monkeypatch.setattr(archive, "MAX_FILES", 1)
    with pytest.raises(StudioError, match="limit of 1 files"):
        archive.unpack(backup, tmp_path / "project", Task())
    assert list(tmp_path.iterdir()) == [backup]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.integers(0, 400), st.integers(0, 255)), min_size=1, max_size=3))
def test_a_damaged_zip_is_refused_or_opens_with_true_files(tmp_path, damage):
    backup = zipped(tmp_path / "theirs.zip", {"project.cmig": HEAD, "versions/a.json": "{}"})
    data, folder = bytearray(backup.read_bytes()), tmp_path / new_id()
    for place, value in damage:
        data[place % len(data)] = value
    backup.write_bytes(data)
    with suppress(StudioError):
        archive.unpack(backup, folder, Task())
    assert not folder.exists() or (folder / "project.cmig").read_text() == HEAD
    assert not list(tmp_path.glob(".*"))
