"""The reasoners by name. Nothing here waits: the window calls it on its own thread."""

from cmig_studio.core.chat import Chat
from cmig_studio.core.errors import BadInput
from cmig_studio.core.i18n import tr
from cmig_studio.core.settings import Settings
from cmig_studio.reasoning.base import Reasoner
from cmig_studio.services.presets import CUSTOM, presets, title_of


def reasoner_choices(settings: Settings) -> dict[str, str]:
    """The names to offer, each with its title. `make_reasoner` also takes that of any other preset."""
    in_use = [settings.reasoner] if settings.reasoner in presets() else []
    services = {name: title_of(name) for name in ("openai", *settings.endpoints, *in_use)}
    return {"builtin": tr("Built-in"), "local": tr("Local model"), **services}


def make_reasoner(name: str, settings: Settings) -> Reasoner:
    if name == "builtin":
        from cmig_studio.reasoning.builtin.reasoner import BuiltinReasoner

        return BuiltinReasoner()
    from cmig_studio.reasoning.llm.reasoner import ModelReasoner

    return ModelReasoner(make_chat(name, settings))


def make_chat(name: str, settings: Settings) -> Chat:
    if name == "builtin":
        raise BadInput(
            tr("This needs a language model. Connect one in Settings, or name one with --reasoner.")
        )
    if name == "local":
        from cmig_studio.reasoning.llm.local import TextModel

        return TextModel(settings)
    names = dict.fromkeys([*reasoner_choices(settings), *(each for each in presets() if each != CUSTOM)])
    if name not in names:
        message = tr("There is no reasoner “{name}”. Choose one of: {names}.")
        raise BadInput(message.format(name=name, names=", ".join(names)))
    from cmig_studio.services.chat import ServiceChat

    return ServiceChat(name, settings)
