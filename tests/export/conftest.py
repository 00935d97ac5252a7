import pytest

from cmig_studio import Studio


@pytest.fixture
def studio(tmp_path):
    with Studio(tmp_path / "cover") as opened:
        yield opened


@pytest.fixture
def shark(studio):
    """The id of a metaphor in `studio`."""
    return studio.add(studio.analyze("My lawyer is a shark")).id
