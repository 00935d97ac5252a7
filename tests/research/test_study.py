import base64
import csv
import io
import json
import re
import shutil
import subprocess
from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image
from sklearn.metrics import cohen_kappa_score

from cmig_studio import Studio
from cmig_studio.core.errors import BadInput, StorageError
from cmig_studio.core.task import Task
from cmig_studio.research.agreement import Findings
from cmig_studio.research.answers import read_answers
from cmig_studio.research.study import Studies
from cmig_studio.storage import archive
from tests.research.rating import COLUMNS, answer_file
from tests.support.commands import cmig, records
from tests.support.pictures import SECRET, photograph

RATINGS = {1: [4, 3, 1, 2, 2, 4], 2: [4, 3, 2, 2, 4, 4], 3: [3, 3, 1, 1, 3, 4]}


@pytest.fixture
def study(studio, tmp_path):
    Studies(studio).create(tmp_path / "pages", studio.pictures())
    return Studies(studio).all()[0]


def returned(studio, study, rater, folder, comment=""):
    given = dict(zip((each.id for each in studio.pictures()), RATINGS[rater], strict=True))
    return answer_file(folder / f"{rater}.csv", study, rater, lambda subject: given[subject.picture], comment)


def items_of(page):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page.read_text())[1])["items"]


def test_a_page_tells_nothing_but_the_sentences_and_the_pixels(studio, tmp_path):
    studio.importer.add([photograph("JPEG")])
    pictures = studio.pictures()
    pages = Studies(studio).create(tmp_path / "pages", pictures, 3, prototypes=True).files
    assert [each.name for each in pages] == ["rater-1.html", "rater-2.html", "rater-3.html"]
    source = re.sub(r"base64,[^\"]+", "", pages[0].read_text()).casefold()
    telling = ["dominant", "weakening", "omission", "sketch", "vanilla", "cmig", "//www", "http:", "https:"]
    telling += [SECRET, *(text for each in pictures for text in (each.id, each.recipe.prompt[:30]) if text)]
    assert [word for word in telling if word.casefold() in source] == []
    items = items_of(pages[0])
    assert [bool(item["image"]) for item in items] == [True] * 7 + [False] * 2
    for item in items[:7]:
        image = Image.open(io.BytesIO(base64.b64decode(item["image"].partition(",")[2])))
        assert ([name for name, _ in image.applist], max(image.size)) == (["APP0"], 1024)
    assert len({tuple(item["image"] for item in items_of(page)) for page in pages}) > 1
    assert len({item["code"] for page in pages for item in items_of(page)}) == 27


def test_each_picture_goes_to_three_raters_in_even_shares(studio, tmp_path):
    Studies(studio).create(tmp_path, studio.pictures(), 5)
    cards = Studies(studio).all()[0].cards.values()
    assert len(set(cards)) == 18 and set(Counter(card.subject for card in cards).values()) == {3}
    assert set(Counter(card.rater for card in cards).values()) == {3, 4}


def test_a_lost_picture_costs_only_itself_and_no_page_is_overwritten(studio, study, tmp_path):
    studio.document.image(studio.pictures()[0]).unlink()
    delivered = Studies(studio).create(tmp_path / "pages", studio.pictures(), 1)
    assert [each.name for each in delivered.files] == ["rater-1_2.html"] and len(delivered.problems) == 1
    assert len(items_of(delivered.files[0])) == 5


def test_no_page_goes_out_until_its_key_is_safe(studio, tmp_path):
    (studio.document.path / "research").write_text("in the way")
    with pytest.raises(StorageError, match="Not saved"):
        Studies(studio).create(tmp_path / "pages", studio.pictures()[:1])
    assert not (tmp_path / "pages").exists()
    (studio.document.path / "research").unlink()


def test_means_kappa_and_the_pictures_to_adjudicate(studio, study, tmp_path):
    studies = Studies(studio)
    for rater in (1, 2, 3, 3):
        studies.import_answers(returned(studio, study, rater, tmp_path, "@once"))
    studies.import_answers(answer_file(tmp_path / "early.csv", study, 1, lambda _: None, "@later"))
    found = Findings(study, studies.answers(study))
    means = {group.title: (group.pictures, group.means["creativity"]) for group in found.groups()}
    assert means == {
        "Show it · sketch": (2, pytest.approx(16 / 6)),
        "Hint at it · sketch": (2, pytest.approx(18 / 6)),
        "Leave it out · sketch": (2, pytest.approx(16 / 6)),
    }
    pairs = [cohen_kappa_score(RATINGS[one], RATINGS[other]) for one, other in ((1, 2), (1, 3), (2, 3))]
    assert found.kappa["visual_quality"] == pytest.approx(sum(pairs) / 3)
    assert [each.subject.picture for each in found.to_adjudicate] == [studio.pictures()[4].id]
    rows = list(csv.DictReader(found.write(tmp_path / "all.csv").open(encoding="utf-8-sig")))
    assert (len(rows), sum(row["adjudicate"] == "yes" for row in rows)) == (18, 3)
    assert {row["comment"] for row in rows} == {"'@once", "'@later"}


def test_the_key_and_the_answers_travel_and_outlive_a_damaged_file(studio, study, tmp_path):
    Studies(studio).import_answers(returned(studio, study, 1, tmp_path))
    (studio.document.path / "research" / f"study-{study.id}.json").write_text("{")
    studio.document.save_as(tmp_path / "copy")
    studio.delivery.export(tmp_path / "backup.zip")
    assert archive.unpack(tmp_path / "backup.zip", tmp_path / "unpacked", Task()) == []
    with Studio(tmp_path / "unpacked") as other:
        assert Studies(other).import_answers(returned(studio, study, 2, tmp_path)) == (study, 6)
        assert Findings(study, Studies(other).answers(study)).raters == [1, 2]


@pytest.mark.parametrize(
    ("separator", "encoding", "decimals"),
    [(";", "cp1252", ",0"), ("\t", "utf-16", ""), (",", "utf-8", ".00")],
)
def test_a_file_reads_the_same_as_spreadsheets_save_it(
    studio, study, tmp_path, separator, encoding, decimals
):
    original = returned(studio, study, 1, tmp_path, "Très; bien, non?")
    head, *rows = csv.reader(original.open(encoding="utf-8-sig"))
    rows = [
        [row[0], row[1].upper(), row[2], *(each + decimals for each in row[3:6]), *row[6:]] for row in rows
    ]
    with (saved := tmp_path / "saved.csv").open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows(
            [["Table 1"], [], [name.title() for name in head], *sorted(rows), [""] * 9]
        )
    assert read_answers(saved, [study]) == read_answers(original, [study])


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
@pytest.mark.parametrize(("opened_as", "comment"), [("76", '\'=Très "bien", 1/2\nnon?'), ("1", "Good; 1/2")])
def test_a_file_comes_back_from_libreoffice(studio, study, tmp_path, opened_as, comment):
    """Opened as UTF-8, and by mistake as Windows-1252."""
    original = returned(studio, study, 1, tmp_path, comment)
    office = ["soffice", "--headless", f"-env:UserInstallation={(tmp_path.parent / 'office').as_uri()}"]
    convert = [
        f"--infilter=CSV:44,34,{opened_as}",
        "--convert-to",
        "csv:Text - txt - csv (StarCalc):59,34,76",
    ]
    subprocess.run([*office, *convert, "--outdir", tmp_path / "out", original], capture_output=True)
    saved = tmp_path / "out" / original.name
    assert ";" in saved.read_text("utf-8").partition("\n")[0]
    assert read_answers(saved, [study]) == read_answers(original, [study])


def test_a_faulty_file_is_refused_whole_with_its_cause(studio, study, tmp_path):
    first, second, *_ = study.cards
    faults = {
        f"1,{second},x,5,1,1,,,": "Line 3: “5” under appropriateness is not a whole number from 1 to 4",
        f"1,{second},x,1,2.5,1,,,": "Line 3: “2.5” under visual_quality",
        f"1,{first},x,2,2,2,,,": "Line 3 rates the item",
        "1,bcdfghjklm,x,2,2,2,,,": "Line 3: the item “bcdfghjklm” is from no study",
    }
    files = {f"{COLUMNS}\n1,{first},x,1,1,1,,,\n{row}\n": cause for row, cause in faults.items()}
    files |= {f"item,creativity\n{first},1\n": "“appropriateness” is missing", f"{COLUMNS}\n": "no answers"}
    for text, cause in files.items():
        (tmp_path / "back.csv").write_text(text, encoding="utf-8")
        with pytest.raises(BadInput, match=f"back.csv: .*{cause}"):
            Studies(studio).import_answers(tmp_path / "back.csv")
    assert Studies(studio).answers(study) == {}


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(tail=st.text(alphabet=',;"\n\r\t0134.²٣ x\0', max_size=30))
def test_any_row_gives_ratings_on_the_scale_or_a_message(study, tmp_path, tail):
    (file := tmp_path / "any.csv").write_text(f"{COLUMNS}\n1,{next(iter(study.cards))},x,{tail}", "utf-8")
    with suppress(BadInput):
        for answer in read_answers(file, [study]).values():
            assert set(answer.ratings.values()) <= {1, 2, 3, 4}


def test_the_commands(studio, tmp_path):
    project = studio.document.path
    studio.close()
    assert "no study yet" in cmig("study", "results", project).stderr
    assert len(cmig("study", "new", project, tmp_path / "pages", "--raters", 2).stdout.splitlines()) == 2
    [study] = Studies(studio).all()
    files = [returned(studio, study, rater, tmp_path) for rater in (1, 2)]
    [shown] = records("study", "import", project, *files, tmp_path / "absent.csv", status=1)
    assert shown["kappa"]["creativity"] == pytest.approx(cohen_kappa_score(RATINGS[1], RATINGS[2]))
    assert [each["id"] for each in shown["adjudicate"]] == [studio.pictures()[4].id]
    prose = cmig("study", "results", project, "--out", tmp_path / "all.csv").stdout
    assert "2 of 2 raters have answered" in prose and "Creativity 2, 4" in prose
    assert (tmp_path / "all.csv").is_file()
