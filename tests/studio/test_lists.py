"""A list of metaphors reads the same however it was saved."""

import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cmig_studio import StudioError
from cmig_studio.core.tables import MAX_ROWS
from cmig_studio.studio.lists import Entry, read_list

CLEAN = [Entry("Café life is a stage, they say", "life", "stage"), Entry("Time is money")]


def read(tmp_path, content, name="list.csv", encoding="utf-8"):
    (tmp_path / name).write_bytes(content.encode(encoding))
    return read_list(tmp_path / name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "content",
    [
        'text,target,source\n"Café life is a stage, they say",life,stage\nTime is money,,\n',
        "Metaphor;TARGET;Source\r\nCafé life is a stage, they say;life;stage\r\n;;\r\nTime is money\r\n",
        "Spring ideas\n\n source \tSentence\ttarget\tnotes\n"
        "stage\tCafé life is a stage, they say\tlife\t\n\tTime is money\t\tx",
        "```csv\ntext;target;source\nCafé life is a stage, they say;life;stage\nTime\xa0is money;;\n```",
        'sep=;\rtext;target;source\r"Café life is a stage, they say";life;stage\rTime is money;;',
    ],
)
def test_tables_as_people_save_them(tmp_path, content, encoding):
    assert read(tmp_path, content, encoding=encoding) == CLEAN


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("list.txt", '"Love", she said, is war\n\nTime is money; spend it\n'),
        ("list.txt", 'Text\r\n"Love", she said, is war\r\nTime is money; spend it'),
        ("list.csv", '"""Love"", she said, is war"\nTime is money; spend it\n'),
    ],
)
def test_one_column_keeps_its_commas_and_quotes(tmp_path, name, content):
    assert [each.text for each in read(tmp_path, content, name)] == [
        '"Love", she said, is war',
        "Time is money; spend it",
    ]


def test_a_sentence_that_holds_a_column_name_is_not_a_header(tmp_path):
    lines = ["Time is money", "Words are traps, metaphor, and rhyme too", "Love is war"]
    assert [each.text for each in read(tmp_path, "\n".join(lines), "list.txt")] == lines


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("text,target\nLife is a stage, they say,life\n", "Line 2 has more cells"),
        ("phrase,target\nTime is money,time\n", "none is headed text"),
        ("text,Text\na,b\n", "two columns"),
        ('text,target\n"Time is money,time\nLove is war,love\n', "can't be read"),
        ("\n\n", "no metaphors"),
    ],
)
def test_an_ambiguous_file_names_the_cause(tmp_path, content, cause):
    with pytest.raises(StudioError, match=cause):
        read(tmp_path, content)


CELLS = st.text(st.sampled_from('ab é,;"\t|'), min_size=1).map(lambda text: f"x{text}x")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(rows=st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=5), separator=st.sampled_from(",;\t"))
def test_whatever_a_spreadsheet_writes_is_read_back(tmp_path, rows, separator):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([("text", "meaning"), *rows])
    assert [(each.text, each.meaning) for each in read(tmp_path, file.getvalue())] == rows


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.binary(max_size=60) | st.text('text,;"\n\r\0 ', max_size=40).map(str.encode))
def test_any_bytes_give_entries_or_a_message(tmp_path, data):
    (tmp_path / "list.csv").write_bytes(data)
    try:
        assert read_list(tmp_path / "list.csv")
    except StudioError as error:
        assert str(error).endswith(".")


@pytest.mark.parametrize("name", ["list.txt", "list.csv", "list.jsonl"])
def test_too_many_rows_are_refused_before_any_is_parsed(tmp_path, name):
    (tmp_path / name).write_text('text,target\n"' + "a\n" * (MAX_ROWS + 1))
    with pytest.raises(StudioError, match="100,000 rows"):
        read_list(tmp_path / name)


def test_the_empty_rest_of_a_sheet_does_not_count(tmp_path):
    (tmp_path / "list.csv").write_bytes(b"text,target\r\nTime is money,\r\n" + b",\r\n" * 1_048_574)
    assert read_list(tmp_path / "list.csv") == [Entry("Time is money")]
