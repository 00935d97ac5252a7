import pytest

from cmig_studio import Studio


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "cover"


@pytest.fixture
def studio(folder):
    with Studio(folder) as opened:
        yield opened


@pytest.fixture
def shark(studio):
    """The id of a metaphor in `studio`."""
    return studio.add(studio.analyze("My lawyer is a shark")).id
