"""The reasoners by name."""

from cmig_studio.core.chat import Chat
from cmig_studio.core.errors import BadInput
from cmig_studio.core.i18n import tr
from cmig_studio.core.settings import Settings
from cmig_studio.reasoning.base import Reasoner


def reasoner_choices(settings: Settings) -> dict[str, str]:
    """Each name that `make_reasoner` takes, with its title."""
    return {"builtin": tr("Built-in")}


def make_reasoner(name: str, settings: Settings) -> Reasoner:
    if name == "builtin":
        from cmig_studio.reasoning.builtin.reasoner import BuiltinReasoner

        return BuiltinReasoner()
    raise BadInput(name)


def make_chat(name: str, settings: Settings) -> Chat:
    raise BadInput(name)
