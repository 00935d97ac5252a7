"""Where a service is, and whether it may be called."""

from ipaddress import ip_address
from typing import Literal
from urllib.parse import urlsplit

from msgspec import Struct

from cmig_studio.core.errors import ServiceError
from cmig_studio.core.i18n import tr

KeyNeed = Literal["none", "optional", "required"]
_PORTS = {"http": 80, "https": 443}


class Endpoint(Struct, frozen=True, kw_only=True):
    # With the origin of `url`, this names the key.
    name: str
    label: str
    url: str
    key_need: KeyNeed = "none"
    # `Settings.local_only`. It has no default, so that no caller can forget it.
    local_only: bool
    model: str = ""
    # The model to suggest when the service lacks `model`.
    offer: str = ""

    def at(self, path: str) -> str:
        return self.url.rstrip("/") + path


def origin(url: str) -> str:
    """Scheme, host and port in one spelling; empty for anything but a plain http or https address."""
    try:
        parts = urlsplit(url)
        port, host = parts.port or _PORTS[parts.scheme], parts.hostname
    except (ValueError, KeyError):
        return ""
    # Parsers disagree on which host such an address names.
    if not host or not url.isprintable() or url != url.strip() or set(parts.netloc) & set("@\\% "):
        return ""
    return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}:{port}"


def host(url: str) -> str:
    return (urlsplit(url).hostname or "") if origin(url) else ""


def is_loopback(url: str) -> bool:
    """Judged by the address alone: to look a name up would already tell someone of it."""
    try:
        return ip_address(host(url)).is_loopback
    except ValueError:
        return host(url) == "localhost"


def guard(endpoint: Endpoint, url: str) -> None:
    """Refuses an address that is malformed, or that "Nothing leaves this computer" rules out."""
    if not origin(url):
        message = tr(
            "The address of {service} can't be used. In Settings, write it in full and without a password, "
            "such as http://127.0.0.1:8188."
        )
        raise ServiceError("unreachable", message.format(service=endpoint.label))
    if endpoint.local_only and not is_loopback(url):
        message = tr(
            "{service} is not on this computer, and “Nothing leaves this computer” is on. "
            "Choose something that runs here, or turn the switch off in Settings."
        )
        raise ServiceError("blocked", message.format(service=endpoint.label))
