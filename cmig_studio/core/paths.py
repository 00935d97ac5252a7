"""Where the product's own files and the user's settings, data and cache live."""

import os
from importlib.util import find_spec
from pathlib import Path

import platformdirs

APP_NAME = "cmig-studio"
_PACKAGE = Path(__file__).resolve().parent.parent


def command_name() -> str:
    """What a person types to run the studio. The launcher names itself."""
    return os.environ.get("CMIG_STUDIO_COMMAND", APP_NAME)


def shipped(folder: str) -> Path:
    """`resources` or `translations`: inside the package in a wheel, beside it in a checkout."""
    packed = _PACKAGE / f"_{folder}"
    return packed if packed.is_dir() else _PACKAGE.parent / folder


def resource(*parts: str) -> Path:
    return shipped("resources").joinpath(*parts)


def package_folder(name: str) -> Path:
    """The folder of an installed package, found without importing it."""
    spec = find_spec(name)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(name)
    return Path(spec.origin).parent


def config_dir() -> Path:
    return _home("config") or platformdirs.user_config_path(APP_NAME, appauthor=False)


def settings_path() -> Path:
    return config_dir() / "settings.json"


def data_dir() -> Path:
    return _home("data") or platformdirs.user_data_path(APP_NAME, appauthor=False)


def cache_dir() -> Path:
    return _home("cache") or platformdirs.user_cache_path(APP_NAME, appauthor=False)


def _home(part: str) -> Path | None:
    home = os.environ.get("CMIG_STUDIO_HOME")
    return Path(home).expanduser().resolve() / part if home else None
