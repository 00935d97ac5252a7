import pytest

from cmig_studio.core.errors import BadInput
from cmig_studio.core.task import Task
from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.reasoning.builtin.reasoner import BuiltinReasoner

ARTICLE = (
    "A new report paints a grim picture. Hospitals are struggling with a backlog of patients, and exhausted "
    "nurses are leaving. The hospitals say that they need more money. "
)


def ideas(topic, count=12):
    return BuiltinReasoner().ideas(topic, count, Task())


@pytest.mark.parametrize(
    ("topic", "target"),
    [
        ("middle managers are burning out", "middle manager"),
        ("INFLATION", "inflation"),
        ("The rise of remote work leaves staff lonely", "remote work"),
        (ARTICLE * 200, "hospital"),
    ],
    ids=["sentence", "word", "headline", "article"],
)
def test_a_dozen_ideas_from_different_worlds_each_of_which_opens(analyse, topic, target):
    found = ideas(topic)
    assert len({idea.source for idea in found}) == 12
    assert len({lexicon().kind(idea.source) for idea in found}) >= 5
    for idea in found:
        opened = analyse(idea.text)
        assert (opened.target, opened.source) == (idea.target, idea.source)
        assert idea.target == target
        assert idea.why
        assert opened.kept


def test_what_the_topic_says_steers_the_sources():
    tired, lonely = (
        {idea.source for idea in ideas(f"nurses are {state}", 6)} for state in ("exhausted", "lonely")
    )
    assert "dead battery" in tired
    assert "island" in lonely
    assert not tired & lonely


def test_conventional_metaphors_are_marked():
    marks = {idea.source: idea.cliche for idea in ideas("love", 20)}
    assert marks["magnet"]
    assert not marks["kite"]


@pytest.mark.parametrize("topic", ["", "?!", "Die Zeit ist knapp"])
def test_a_topic_that_says_nothing_known_gets_advice(topic):
    with pytest.raises(BadInput):
        ideas(topic)


@pytest.mark.parametrize(
    ("topic", "start"),
    [
        ("The gender pay gap", "The gender pay gap is "),
        ("Why small farms can't find workers", "A small farm is "),
        ("knitting", "Knitting is "),
    ],
)
def test_any_field_gets_a_dozen_sentences_about_its_subject_with_some_marked(topic, start):
    found = ideas(topic)
    assert [idea.text[: len(start)] for idea in found] == [start] * 12
    assert 0 < sum(idea.cliche for idea in found) < 8
