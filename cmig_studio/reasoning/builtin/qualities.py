"""The plain qualities of a thing, which people think of first even when they are not what it stands for."""

from functools import cache

import rtoml

from cmig_studio.core.paths import resource
from cmig_studio.lexicon.dictionary import sense
from cmig_studio.lexicon.english import head_of
from cmig_studio.reasoning.builtin.pair import Domain
from cmig_studio.reasoning.builtin.repertoire import standards

MOST_STANDARDS = 4
# Salience, in the lexicon's percent.
ALL_THERE_IS, PROVERBIAL, MERELY_TRUE = 98, 80, 70


@cache
def qualities() -> dict[str, list[str]]:
    return {noun: names.split() for noun, names in rtoml.load(resource("reasoner", "qualities.toml")).items()}


def _of(noun: str) -> list[str]:
    return list(dict.fromkeys([*standards().get(noun, [])[:MOST_STANDARDS], *qualities().get(noun, [])]))


def _ranked(names: list[str], first: int) -> dict[str, int]:
    return {name: first - place for place, name in enumerate(names)}


def plain_qualities(source: Domain) -> tuple[dict[str, int], bool]:
    """The source's plain qualities with their salience, and whether they say more than its concept does."""
    head, concept = head_of(source.name), source.concept
    if source.is_verb or source.kind == "action":
        return {}, False
    noun = sense(head, "n")
    own = _of(noun.base if noun else head) or _of(head)
    if concept is None:
        relatives = (*noun.alike, *noun.broader) if noun else ()
        return _ranked(own or next(filter(None, map(_of, relatives)), []), ALL_THERE_IS), True
    if own and source.how == "nearest":
        return _ranked(own, ALL_THERE_IS), True
    if concept.literal_for or " " in concept.name:
        return {}, False
    if own and source.how == "synonym":
        return _ranked(own, PROVERBIAL), False
    proverbial = standards().get(concept.name, [])[:MOST_STANDARDS]
    return _ranked(_of(concept.name), MERELY_TRUE) | _ranked(proverbial, PROVERBIAL), False
