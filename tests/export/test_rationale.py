import pytest

from cmig_studio import Order, Studio


@pytest.mark.parametrize(
    ("text", "noun"),
    [("Inflation is devouring our savings", "devouring"), ("Grandparents are libraries", "library")],
)
def test_the_suggested_rationale_names_the_source_as_a_noun(tmp_path, text, noun):
    with Studio(tmp_path / "cover") as studio:
        pictures = studio.generate(studio.add(studio.analyze(text)).id, Order(strategies=("dominant",)))
        [concept] = studio.delivery.concepts(pictures)
        assert f"The {noun} is in plain view" in concept.suggested_rationale
