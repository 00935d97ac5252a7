"""The ways of getting from a metaphor to a prompt that an experiment compares."""

from collections.abc import Iterable
from typing import Literal, get_args

from msgspec import Struct

from cmig_studio.core.errors import BadInput
from cmig_studio.core.i18n import tr
from cmig_studio.core.reasoning import Reasoning

Compared = Literal["vanilla", "haicf", "vipe", "cmig"]
Ablation = Literal["no-domains", "no-attributes", "no-filter", "no-strategy", "no-synthesis"]
Negative = Literal["literal", "shallow"]
Method = Compared | Ablation | Negative

COMPARED: tuple[Method, ...] = get_args(Compared)
ABLATIONS: tuple[Method, ...] = get_args(Ablation)
NEGATIVES: tuple[Method, ...] = get_args(Negative)
METHODS = (*COMPARED, *ABLATIONS, *NEGATIVES)
GROUPS = {"all": (*COMPARED, *ABLATIONS), "ablations": ("cmig", *ABLATIONS), "negatives": NEGATIVES}

# These are the same whichever reasoner is tried, so an experiment has each once.
SHARED: tuple[Method, ...] = ("vanilla", "vipe", *NEGATIVES)
# These differ from the rest only in what a language model writes, and a sketch reads no prompt.
WRITTEN: tuple[Method, ...] = ("haicf", "no-domains", "no-synthesis")
# The calls to a language model for one metaphor, without repairs. An ablation builds on CMIG's.
CALLS: dict[Method, int] = {
    "haicf": 1, "cmig": 8, "no-domains": 4, "no-attributes": 1, "no-filter": 1, "no-synthesis": 1,
}  # fmt: skip


class Trial(Struct, frozen=True):
    """What one method made of one metaphor."""

    # All that it drew on, which is all that its sketch can show.
    reasoning: Reasoning
    # For `Recipe.strategy`.
    strategy: str
    prompt: str


def chosen_methods(names: Iterable[str]) -> tuple[Method, ...]:
    """In the paper's order, with each group spelled out."""
    wanted = {each for name in names for each in GROUPS.get(name.lower(), (name.lower(),))}
    if unknown := wanted.difference(METHODS):
        message = tr("There is no method “{name}”. Choose from: {names}.")
        raise BadInput(message.format(name=min(unknown), names=", ".join([*METHODS, *GROUPS])))
    return tuple(each for each in METHODS if each in wanted)


def method_title(method: Method) -> str:
    return {
        "vanilla": tr("Vanilla"),
        "haicf": "HAICF",
        "vipe": "ViPE",
        "cmig": "CMIG",
        "no-domains": tr("A1: no domains"),
        "no-attributes": tr("A2: no attributes"),
        "no-filter": tr("A3: no filtering"),
        "no-strategy": tr("A4: no strategy decision"),
        "no-synthesis": tr("A5: no synthesis constraints"),
        "literal": tr("Literal negative"),
        "shallow": tr("Shallow negative"),
    }[method]


def obstacle(method: Method, reasoner: str) -> str:
    """Why the reasoner can't try the method; empty if it can."""
    if method in WRITTEN and reasoner == "builtin":
        return tr("{method} needs a language model; name one with --reasoner.").format(
            method=method_title(method)
        )
    return ""


def can_draw(method: Method, generator: str) -> bool:
    return generator != "sketch" or method not in (*WRITTEN, "vipe")
