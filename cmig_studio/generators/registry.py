"""The generators by name. Each is imported only when it is used."""

from importlib import import_module

from cmig_studio.core.errors import BadInput
from cmig_studio.core.i18n import tr
from cmig_studio.core.settings import Settings
from cmig_studio.generators.base import Generator

# The name is also that of the module in this package.
GENERATORS = {
    "sketch": "SketchGenerator",
    "openai": "OpenAIGenerator",
    "gemini": "GeminiGenerator",
    "flux": "FluxGenerator",
    "comfyui": "ComfyUIGenerator",
    "sdapi": "SdApiGenerator",
    "local": "LocalGenerator",
}


def make_generator(name: str, settings: Settings) -> Generator:
    if name not in GENERATORS:
        message = tr("There is no generator “{name}”. Choose one of: {names}.")
        raise BadInput(message.format(name=name, names=", ".join(GENERATORS)))
    kind: type[Generator] = getattr(import_module(f"{__package__}.{name}"), GENERATORS[name])
    return kind(settings)
