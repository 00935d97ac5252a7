from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cmig_studio.core.errors import BadInput
from cmig_studio.core.prototypes import Prototype
from cmig_studio.metcl.cocos import MAX_LINES, format_cocos, parse_cocos, read_cocos
from cmig_studio.metcl.combination import Pair

FILE = """Title: café-zoo
Head Concept Name: café
Modifier Concept Name: zoo

head, -wild  # a comment
T(modifier), noisy, 0.9
T(head), cosy, 0.85
T(head), -empty, 0.6
"""
PAIR = Pair(Prototype("café", {"cosy": 0.85, "-empty": 0.6}, ("-wild",)), Prototype("zoo", {"noisy": 0.9}))

words = st.from_regex(r"[a-zé'.][a-z_'.-]{0,8}", fullmatch=True)
names = st.tuples(st.sampled_from(["", "-"]), words).map("".join)
prototypes = st.builds(
    Prototype,
    words,
    st.dictionaries(names, st.floats(0.5, 1, exclude_min=True, exclude_max=True), max_size=5),
    st.lists(names, max_size=3, unique=True).map(tuple),
)


@pytest.mark.parametrize(
    "data",
    [
        FILE.encode(),
        FILE.replace("\n", "\r\n").encode("utf-8-sig"),
        FILE.encode("utf-16"),
        FILE.replace("\n", "\r").encode("cp1252"),
        FILE.replace(", ", ";").replace("0.", "0,").replace("\n", ";;\n").encode(),
        FILE.replace(", ", "\t").replace("-wild", "−wild").replace("T(head)", "t( Head )").encode(),
        FILE.replace(" ", "\N{NO-BREAK SPACE}").encode(),
        (FILE + '\nResult: {"cosy": 0.85}\nScenario: [1, 0, 1]\n').encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, data):
    (tmp_path / "kb.txt").write_bytes(data)
    assert read_cocos(tmp_path / "kb.txt") == PAIR


@given(prototypes, prototypes)
def test_what_is_written_is_read_back(head, modifier):
    assert parse_cocos(format_cocos(Pair(head, modifier))) == Pair(head, modifier)


def test_typed_words_cannot_break_the_format():
    pair = Pair(Prototype("old #1", {"slow, heavy": 0.9}), Prototype("a\nb", {}))
    assert parse_cocos(format_cocos(pair)).head == Prototype("old_1", {"slow_heavy": 0.9})


@pytest.mark.parametrize(
    "line",
    [
        "T(head), odd, 0.5", "T(head), odd, 1", "T(head), odd, nan", "T(head), odd, 90%", "T(head), odd",
        "T(head), , 0.9", "T(tail), odd, 0.9", "head, odd, 0.9", "head, --odd", "T(head), cosy, 0.7",
        "Head Concept Name: bar", "hello",
    ],
)  # fmt: skip
def test_a_malformed_line_is_named(tmp_path, line):
    (tmp_path / "kb.txt").write_text(FILE + line, encoding="utf-8")
    with pytest.raises(BadInput, match=r"kb\.txt: Line 9: "):
        read_cocos(tmp_path / "kb.txt")


def test_a_missing_header_and_an_endless_file_are_refused():
    with pytest.raises(BadInput, match="Modifier Concept Name"):
        parse_cocos("Head Concept Name: a")
    with pytest.raises(BadInput, match="lines at most"):
        parse_cocos(FILE + "\n" * MAX_LINES)


@given(st.integers(0, len(FILE)), st.text(max_size=6))
def test_a_damaged_file_is_read_or_refused(at, noise):
    with suppress(BadInput):
        pair = parse_cocos(FILE[:at] + noise + FILE[at + 1 :])
        assert all(0.5 < p < 1 for p in (*pair.head.typical.values(), *pair.modifier.typical.values()))
