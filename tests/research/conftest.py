import pytest

from cmig_studio import Studio
from cmig_studio.core.project import Note
from tests.support.pictures import SECRET

SENTENCES = ("My lawyer is a shark", "=Time is money</script><b>, “said” the café; $data")


@pytest.fixture
def studio(tmp_path, no_models):
    """Two metaphors with three sketches each, and a private note wherever one can be."""
    with Studio(tmp_path / f"{SECRET} project") as studio:
        note = Note(SECRET)
        for text, target, source in zip(SENTENCES, ("lawyer", "time"), ("shark", "money"), strict=True):
            metaphor = studio.add(studio.analyze(text, target=target, source=source))
            studio.document.change_metaphor(metaphor.id, "Note", note=note)
            studio.document.mark([each.id for each in studio.generate(metaphor.id)], "Note", note=note)
        studio.document.change_project("Note", note=note, brief=SECRET)
        yield studio
