"""The shipped catalogue of well-known conceptual metaphors."""

from functools import cache

import rtoml
from msgspec import Struct

from cmig_studio.core.paths import resource


class Family(Struct, frozen=True):
    """A conceptual metaphor, with the words that evoke each side in dictionary form, nearest first."""

    name: str
    targets: tuple[str, ...]
    sources: tuple[str, ...]
    # A sentence of the family that the studio can open; a loaded taxonomy has none.
    sample: str = ""


@cache
def catalogue() -> tuple[Family, ...]:
    domains, families = (
        rtoml.loads(resource("metcl", name).read_text(encoding="utf-8"))
        for name in ("domains.toml", "families.toml")
    )
    words = {domain: tuple(text.split()) for domain, text in domains.items()}
    return tuple(
        Family(name, words[target], words[entry["source"]], entry["sample"])
        for target, entries in families.items()
        for name, entry in entries.items()
    )


def conventional(target: str, source: str) -> Family | None:
    """The family whose two sides these very words evoke. Both are lower case, in dictionary form."""
    found = [family for family in catalogue() if target in family.targets and source in family.sources]
    return min(found, key=lambda f: f.targets.index(target) + f.sources.index(source), default=None)
