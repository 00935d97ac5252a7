"""`import`, `export` and `unpack`, as a shell runs them."""

from pathlib import Path

import pytest
from pypdf import PdfReader

from cmig_studio import Studio
from tests.support.commands import cmig, records
from tests.support.pictures import photograph, png_with


@pytest.fixture
def project(tmp_path):
    """A pick, a rejected picture and one with no flag."""
    with Studio(tmp_path / "cover") as studio:
        pick, reject, _ = studio.importer.add([photograph("JPEG"), png_with({}), photograph("WEBP")]).pictures
        studio.document.mark([pick.id], "", flag="pick")
        studio.document.mark([reject.id], "", flag="reject")
    return tmp_path / "cover"


def test_import_makes_the_project_and_answers_for_each_file(tmp_path):
    (broken := tmp_path / "broken.png").write_text("no")
    (photo := tmp_path / "photo.heic").write_bytes(photograph("HEIF"))
    command = (
        "import",
        tmp_path / "new",
        broken,
        photo,
        "--metaphor",
        "Time is money",
        "--strategy",
        "omission",
    )
    failure, picture = records(*command, status=1)
    assert failure["text"] == "broken.png" and "damaged" in failure["error"]
    assert (picture["metaphor"], picture["strategy"], picture["height"]) == ("Time is money", "omission", 128)
    assert records("show", tmp_path / "new") == [picture]


def test_export_goes_by_the_suffix_and_leaves_out_the_rejected(project, tmp_path):
    def suffixes(*options):
        return [Path(each["path"]).suffix for each in records("export", project, tmp_path / "out", *options)]

    assert suffixes() == [".jpg", ".webp"]
    assert suffixes("--picks", "--form", "original") == [".jpg"]
    assert cmig("export", project, tmp_path / "sheet.PDF", "--contact-sheet").returncode == 0
    assert "Contact sheet" in PdfReader(tmp_path / "sheet.PDF").pages[0].extract_text()
    refused = cmig("export", project, tmp_path / "deck.docx")
    assert refused.returncode == 1 and ".pptx" in refused.stderr


def test_a_zip_can_be_read_as_it_is_and_unpacked_for_work(project, tmp_path):
    backup = tmp_path / "backup.zip"
    assert "private notes" in cmig("export", project, backup).stderr
    assert [Path(each["path"]).is_file() for each in records("show", backup)] == [True] * 3
    assert cmig("export", backup, tmp_path / "table.csv").returncode == 0
    assert "unpack" in cmig("import", backup, tmp_path / "any.png").stderr
    assert cmig("unpack", backup).stdout.strip() == str(tmp_path / "backup")
    with Studio(tmp_path / "backup", create=False) as studio:
        assert len(studio.pictures()) == 3
