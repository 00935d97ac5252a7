"""The shipped catalogue of well-known conceptual metaphors."""

import re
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
    # MetaNet's frames for the target and the source, and the names of its broader classes.
    frames: tuple[str, str] = ("", "")
    above: tuple[str, ...] = ()

    @property
    def sides(self) -> tuple[str, str]:
        """The target and the source as the name words them."""
        parts = re.split(r" (?:is|are) ", self.name.lower(), maxsplit=1)
        return parts[0], parts[-1]

    @property
    def image(self) -> str:
        """What the sample likens its target to: “a furnace” of “Her anger is a furnace”."""
        return re.split(r" (?:is|are|was|were) ", self.sample, maxsplit=1)[-1]


def word_lists(name: str) -> dict[str, tuple[str, ...]]:
    """`domains` or `scenes`: the words that evoke each."""
    lists = rtoml.loads(resource("metcl", f"{name}.toml").read_text(encoding="utf-8"))
    return {title: tuple(words.split()) for title, words in lists.items()}


@cache
def catalogue() -> tuple[Family, ...]:
    words = word_lists("domains")
    families = rtoml.loads(resource("metcl", "families.toml").read_text(encoding="utf-8"))
    return tuple(
        Family(name, words[target], words[entry["source"]], entry["sample"])
        for target, entries in families.items()
        for name, entry in entries.items()
    )


def conventional(target: str, source: str) -> Family | None:
    """The family whose two sides these very words evoke. Both are lower case, in dictionary form."""
    found = [family for family in catalogue() if target in family.targets and source in family.sources]
    return min(found, key=lambda f: f.targets.index(target) + f.sources.index(source), default=None)
