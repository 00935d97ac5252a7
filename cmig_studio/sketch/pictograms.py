"""The pictograms: our own drawings ("cmig.lion") and the icon fonts that qtawesome ships ("mdi6.shark")."""

import re
from functools import cache, lru_cache
from pathlib import Path

import msgspec
import rtoml
from PySide6.QtGui import QPainterPath

from cmig_studio.core.paths import package_folder, resource
from cmig_studio.lexicon.entries import Concept
from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.sketch.fonts import contours_of, open_font
from cmig_studio.sketch.geometry import joined, line
from cmig_studio.sketch.glyph import Glyph, measure

OWN = "cmig"
# The start of each font's file names. The boldest family comes first.
_FAMILIES = {
    "fa6s": "fontawesome6-solid",
    "mdi6": "materialdesignicons6",
    "ph": "phosphor",
    "ri": "remixicon",
}
_THIN = re.compile(r"-(outline|line|thin|light|off)$|^ph\.(?!.*-fill$)")


def pictogram_for(domain: str) -> str:
    """The pictogram that stands for a domain unless the designer picks another; "" for lettering."""
    name = _hyphenated(domain)
    if name in _drawings():
        return _drawings()[name]
    match = lexicon().resolve(domain)
    if match and match.how != "nearest":
        return _of_concept(match.concept)
    icons = (f"fa6s.{name}", f"mdi6.{name}") if len(name) > 2 else ()
    # A near feeling still draws well, but a near thing is the wrong thing: a car is no unicycle.
    near = _of_concept(match.concept) if match and match.concept.realm not in ("object", "substance") else ""
    return next(filter(is_pictogram, icons), near)


def search_pictograms(query: str, limit: int) -> list[str]:
    """Pictograms by their own names and by the concepts that they stand for, best first."""
    wanted = _hyphenated(query)
    ranked = sorted(
        (name != wanted, f"-{wanted}-" not in f"-{name}-", len(name) if wanted else 0, order, pictogram)
        for order, (name, pictogram) in enumerate(_index())
        if all(f"-{word}" in f"-{name}" for word in wanted.split("-"))
    )
    found = [pictogram_for(query), *(pictogram for *_, pictogram in ranked)]
    return list(dict.fromkeys(filter(None, found)))[:limit]


def pictogram_path(pictogram: str) -> QPainterPath:
    """The outline, centred in the box from (0, 0) to (1, 1); empty for an unknown id."""
    return joined([glyph_of(pictogram).path] if is_pictogram(pictogram) else [])


def is_pictogram(pictogram: str) -> bool:
    family, _, name = pictogram.partition(".")
    if family == OWN:
        return _drawings().get(name) == pictogram
    return family in _FAMILIES and name in _charmap(family)


@lru_cache(maxsize=512)
def glyph_of(pictogram: str) -> Glyph:
    family, _, name = pictogram.partition(".")
    if family == OWN:
        return measure(_read_drawing(resource("sketch", "pictograms", f"{name}.svg")))
    font = open_font(_font_file(family, "ttf"))
    return measure(contours_of(font, font.get_nominal_glyph(int(_charmap(family)[name], 16))))


def _of_concept(concept: Concept) -> str:
    listed = concept.pictogram if is_pictogram(concept.pictogram) else ""
    return _drawings().get(_hyphenated(concept.name)) or _drawings().get(listed, listed)


def _hyphenated(words: str) -> str:
    return "-".join(words.lower().split())


@cache
def _index() -> list[tuple[str, str]]:
    """Each word that finds a pictogram, with that pictogram."""
    concepts = [(concept, _of_concept(concept)) for concept in lexicon().concepts.values()]
    icons = [(name, f"{family}.{name}") for family in _FAMILIES for name in _charmap(family)]
    return [
        *((name, drawing) for name, drawing in _drawings().items() if "." not in name),
        *(
            (_hyphenated(word), icon)
            for entry, icon in concepts
            if icon
            for word in (entry.name, *entry.synonyms)
        ),
        *((name.removesuffix("-fill"), icon) for name, icon in icons if not _THIN.search(icon)),
    ]


@cache
def _drawings() -> dict[str, str]:
    """Our own pictograms, by their names and by the other concepts that they stand for."""
    others = rtoml.load(resource("sketch", "stands-for.toml"))
    names = sorted(file.stem for file in resource("sketch", "pictograms").glob("*.svg"))
    return {_hyphenated(word): f"{OWN}.{name}" for name in names for word in (name, *others.get(name, ()))}


def _read_drawing(file: Path) -> list[QPainterPath]:
    """Each drawing is one path of absolute M, L, Q, C and Z commands."""
    data = file.read_text(encoding="utf-8").partition(' d="')[2].partition('"')[0]
    contours = []
    for command, arguments in re.findall("([MLQCZ])([^MLQCZ]*)", data):
        numbers = [float(number) for number in arguments.split()]
        if command == "M":
            contours.append(line(complex(*numbers)))
        else:
            path = contours[-1]
            steps = {"L": path.lineTo, "Q": path.quadTo, "C": path.cubicTo, "Z": path.closeSubpath}
            steps[command](*numbers)  # type: ignore[operator]
    return contours


@cache
def _charmap(family: str) -> dict[str, str]:
    names = msgspec.json.decode(_font_file(family, "json").read_bytes(), type=dict[str, str])
    return {name: code for name, code in names.items() if name != "blank"}


@cache
def _font_file(family: str, suffix: str) -> Path:
    return max((package_folder("qtawesome") / "fonts").glob(f"{_FAMILIES[family]}-*.{suffix}"))
