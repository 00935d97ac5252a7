import pytest
from hypothesis import given
from hypothesis import strategies as st

from cmig_studio.core.errors import BadInput
from cmig_studio.core.reasoning import Domains
from cmig_studio.reasoning.builtin.parsing.parse import figures
from cmig_studio.reasoning.builtin.parsing.tagger import CLOSED

WORDS = [
    *CLOSED,
    "shark",
    "devours",
    "frozen",
    "debt",
    "eating",
    "Juliet",
    "(",
    ")",
    ",",
    ":",
    "5",
    "fox-like",
]


@pytest.mark.parametrize(
    ("text", "target", "source"),
    [
        ("My lawyer is a shark", "lawyer", "shark"),
        ("Ideas are seeds", "ideas", "seed"),
        ("All the world's a stage", "world", "stage"),
        ("love = war", "love", "war"),
        ("Juliet is the sun", "Juliet", "sun"),
        ("John is a rock", "John", "rock"),
        ("AI is the new electricity", "AI", "electricity"),
        ("He is a parked taxi", "man", "parked taxi"),
        ("The economy is a house of cards", "economy", "house of cards"),
        ("Anxiety is a swarm of bees", "anxiety", "swarm of bees"),
        ("A good book is a friend", "good book", "friend"),
        ("Old age is autumn", "old age", "autumn"),
        ("My surgeon is a butcher", "surgeon", "butcher"),
        ("Being a parent is a marathon", "being a parent", "marathon"),
        ("When I got home after the shift, my legs were jelly and I could hardly stand", "legs", "jelly"),
        ("She is as brave as a lion", "woman", "lion"),
        ("He is stronger than an ox", "man", "ox"),
        ("They treat her like a queen", "woman", "queen"),
        ("The roof of the barn (built in 1900) looked like a saddle", "roof", "saddle"),
        ("I opened the report and it read like a nightmare", "report", "nightmare"),
        ("a fox-like grin", "grin", "fox"),
        ("a sea of faces", "faces", "sea"),
        ("the seeds of doubt", "doubt", "seed"),
        ("Inflation devours our savings", "inflation", "devour"),
        ("We are drowning in debt", "debt", "drown"),
        ("He is drowning in paperwork", "paperwork", "drown"),
        ("An economic storm is coming", "economy", "storm"),
        ("an epidemic of loneliness", "loneliness", "epidemic"),
        ("Stress is a backpack full of rocks", "stress", "backpack"),
        ("The crowd was a swarm", "crowd", "swarm"),
        ("Her eyes are stars", "eyes", "star"),
        ("The moon smiled", "moon", "smile"),
        ("a toxic relationship", "relationship", "toxic"),
        ("She has been wearing many hats lately", "woman", "hat"),
        ("They spilt the beans", "people", "bean"),
        ("Debt: The Silent Killer", "debt", "silent killer"),
        ("Is the city a jungle?", "city", "jungle"),
        ("Prices Soar Again", "prices", "soar"),
    ],
)
def test_finds_the_domains(text, target, source):
    assert (figures(text)[0].target, figures(text)[0].source) == (target, source)


@pytest.mark.parametrize("change", [str.upper, str.lower, str.title])
def test_letter_case_makes_no_difference(change):
    text = change("The old library was a treasure chest")
    figure = figures(text)[0]
    assert (figure.target, figure.source) == ("old library", "treasure chest")
    assert figure.target_text == change("The old library")


@pytest.mark.parametrize(
    "text",
    [
        "The train leaves at nine",
        "My sister is a nurse",
        "A whale is a mammal",
        "Paris is the capital of France",
        "I like trains",
        "Cities like Paris are expensive",
        "Tom is taller than his brother",
        "The ice melted in the sun",
        "shark",
        "🙂",
    ],
)
def test_a_literal_sentence_has_no_domains(analyse, text):
    reasoning = analyse(text)
    assert reasoning.domains.value == Domains()
    assert reasoning.meaning is None


@pytest.mark.parametrize(
    "text",
    [
        "Die Zeit ist Geld",
        "El tiempo es oro",
        "La vita è un sogno",
        "Le temps c'est de l'argent",
        "时间就是金钱",
    ],
)
def test_another_language_is_refused_with_advice(analyse, text):
    with pytest.raises(BadInput, match="Connect a language model"):
        analyse(text)


def test_unknown_words_in_english_are_not_another_language(analyse):
    assert analyse("Zorbs are quokkas").figurative
    assert analyse("The café is a zoo").source == "zoo"


@given(st.one_of(st.text(max_size=60), st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join)))
def test_any_text_parses_and_is_quoted_exactly(text):
    for figure in figures(text):
        assert figure.target
        assert figure.source
        assert figure.source_text in text
        assert (figure.target_text or "") in text
