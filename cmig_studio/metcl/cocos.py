"""Reads and writes the input files of CoCoS, the authors' reasoner for TCL."""

import re
from pathlib import Path

from cmig_studio.core.errors import BadInput
from cmig_studio.core.files import read_text
from cmig_studio.core.i18n import tr
from cmig_studio.core.prototypes import DEFAULT_LIMIT, ROLES, Prototype
from cmig_studio.metcl.combination import Pair

MAX_LINES = 20_000

_NAME = re.compile(r"(head|modifier)\s+concept\s+name\s*:(.*)", re.IGNORECASE)
# CoCoS appends its answer to the file that it was given.
_IGNORED = re.compile(r"(title|result|scenario)\s*:", re.IGNORECASE)
_RIGID = re.compile(r"(head|modifier)\s*[,;\t]([^,;\t]*)", re.IGNORECASE)
_TYPICAL = re.compile(r"T\s*\(\s*(head|modifier)\s*\)\s*[,;\t]([^,;\t]*)[,;\t](.*)", re.IGNORECASE)


def read_cocos(path: Path, limit: int = DEFAULT_LIMIT) -> Pair:
    text = read_text(path)
    try:
        return parse_cocos(text, limit)
    except BadInput as error:
        raise BadInput(f"{path.name}: {error}") from None


def parse_cocos(text: str, limit: int = DEFAULT_LIMIT) -> Pair:
    lines = re.split(r"\r\n?|\n", text, maxsplit=MAX_LINES)
    if len(lines) > MAX_LINES:
        raise BadInput(tr("A CoCoS file can have {limit:,} lines at most.").format(limit=MAX_LINES))
    names: dict[str, str] = {}
    typical: dict[str, dict[str, float]] = {role: {} for role in ROLES}
    rigid: dict[str, dict[str, None]] = {role: {} for role in ROLES}
    for number, whole in enumerate(lines, 1):
        # A spreadsheet pads each row with separators.
        line = " ".join(filter(None, whole.partition("#")[0].split(" "))).strip().rstrip(",;\t ")
        if not line or _IGNORED.match(line):
            continue
        if found := _NAME.fullmatch(line):
            if found[1].lower() in names:
                raise _fault(number, tr("a file holds one head and one modifier"))
            names[found[1].lower()] = found[2].strip()
        elif found := _TYPICAL.fullmatch(line):
            name, probability = _property(found[2], number), _probability(found[3], number)
            if typical[found[1].lower()].setdefault(name, probability) != probability:
                raise _fault(number, tr("“{name}” already has another probability").format(name=name))
        elif found := _RIGID.fullmatch(line):
            rigid[found[1].lower()][_property(found[2], number)] = None
        else:
            raise _fault(number, tr("write “T(head), property, 0.9”, “modifier, property” or a header line"))
    for role in ROLES:
        if not names.get(role):
            message = tr("The line “{header}: …” is missing.")
            raise BadInput(message.format(header=f"{role.title()} Concept Name"))
    head, modifier = (Prototype(names[role], typical[role], tuple(rigid[role])) for role in ROLES)
    return Pair(head, modifier, limit)


def format_cocos(pair: Pair) -> str:
    head, modifier = _token(pair.head.concept), _token(pair.modifier.concept)
    blocks = [
        [f"Title: {head}-{modifier}"],
        [f"Head Concept Name: {head}", f"Modifier Concept Name: {modifier}"],
        *([f"{role}, {_token(name)}" for name in pair.side(role).rigid] for role in ROLES),
        *(
            [f"T({role}), {_token(name)}, {p}" for name, p in pair.side(role).typical.items()]
            for role in reversed(ROLES)
        ),
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _token(name: str) -> str:
    return re.sub(r"[\s,;#]+", "_", name)


def _property(cell: str, number: int) -> str:
    name = re.sub(r"^[-−–]\s*", "-", cell.strip())
    if not name.strip("-") or name.startswith("--"):
        raise _fault(number, tr("the property needs a name"))
    return name


def _probability(cell: str, number: int) -> float:
    digits = cell.strip().replace(",", ".")
    if not (re.fullmatch(r"[0-9]*\.[0-9]+", digits) and 0.5 < float(digits) < 1):
        problem = tr("the probability must be above 0.5 and below 1, not “{value}”")
        raise _fault(number, problem.format(value=cell.strip()[:20]))
    return float(digits)


def _fault(number: int, problem: str) -> BadInput:
    return BadInput(tr("Line {line}: {problem}.").format(line=number, problem=problem))
