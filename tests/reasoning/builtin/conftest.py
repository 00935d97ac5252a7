import pytest

from cmig_studio.core.reasoning import DESIGNER, Domains, Reasoning
from cmig_studio.core.task import Task
from cmig_studio.reasoning.builtin.reasoner import BuiltinReasoner
from cmig_studio.reasoning.steps import bring_up_to_date, with_step


@pytest.fixture(scope="session")
def analyse():
    """Runs every step on a sentence, or on a reasoning. Keywords are steps that the designer wrote."""

    def run(given="", **written):
        reasoning = Reasoning(given) if isinstance(given, str) else given
        for name, value in written.items():
            reasoning = with_step(reasoning, name, Domains(*value) if name == "domains" else value, DESIGNER)
        return bring_up_to_date(reasoning, BuiltinReasoner(), Task())

    return run
