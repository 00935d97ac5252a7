"""Every lexicon file keeps to the schema and to the rules of docs/lexicon.md."""

import json
import re
from collections import defaultdict
from functools import cache

import pytest

from cmig_studio.core.paths import package_folder
from cmig_studio.lexicon.entries import Concept, Idiom, Property
from cmig_studio.lexicon.files import files_of, read_colours, read_entries, read_folder

CHARMAPS = {
    "mdi6": "materialdesignicons6-webfont",
    "fa6s": "fontawesome6-solid-webfont",
    "ph": "phosphor",
    "ri": "remixicon",
}
NEGATION = re.compile(r"\b(no|not|without)\b")
PRONOUN = re.compile(r"\b(he|she|his|her|him|their|its)\b")


def each_file(folder):
    return pytest.mark.parametrize("path", files_of(folder), ids=lambda path: f"{folder}/{path.stem}")


@cache
def pictograms():
    fonts = package_folder("qtawesome") / "fonts"
    return {
        f"{prefix}.{name}"
        for prefix, stem in CHARMAPS.items()
        for name in json.loads(next(fonts.glob(f"{stem}-charmap*")).read_text())
    }


@cache
def properties():
    return read_folder("properties", Property)


def phrase_faults(phrases, longest, banned=NEGATION):
    return [
        f"rewrite {phrase!r}"
        for phrase in phrases
        if not 0 < len(phrase.split()) <= longest or phrase.endswith(".") or banned.search(phrase)
    ]


def concept_faults(concept):
    signed = [*concept.typical, *concept.rigid]
    percents = list(concept.typical.values())
    seen = [concept.subject, concept.figure, concept.material, concept.world]
    yield from phrase_faults([*seen, *concept.scenes, *concept.parts, *concept.traces], 14)
    yield from (f"unknown property {p}" for p in signed if p.lstrip("-") not in properties())
    yield from (f"both {p} and -{p}" for p in signed if f"-{p}" in signed)
    yield from (f"unknown colour {c}" for c in concept.palette if c not in read_colours())
    if percents != sorted(percents, reverse=True):
        yield "the most salient property comes first"
    if concept.pictogram and concept.pictogram not in pictograms():
        yield f"unknown pictogram {concept.pictogram}"
    if (concept.kind in ("action", "quality")) != bool(concept.literal_for):
        yield "literal_for is for verbs and adjectives, and each needs it"


def property_faults(prop):
    cues = [prop.person, prop.place, prop.object, prop.abstraction]
    yield from phrase_faults(cues, 13)
    yield from phrase_faults(cues, 13, PRONOUN)
    if prop.opposite and prop.opposite not in properties():
        yield f"unknown opposite {prop.opposite}"


def idiom_faults(idiom):
    yield from phrase_faults([idiom.figure, idiom.trace], 14)
    yield from (f"unknown property {p}" for p in idiom.attributes if p not in properties())


def assert_faultless(path, schema, faults_of):
    assert path.read_text(encoding="utf-8").startswith("# Model-written")
    entries = read_entries(path, schema)
    faults = [f"{name}: {fault}" for name, entry in entries.items() for fault in faults_of(entry)]
    assert not faults, "\n".join(faults)


@each_file("concepts")
def test_concept_file(path):
    assert_faultless(path, Concept, concept_faults)


@each_file("properties")
def test_property_file(path):
    assert_faultless(path, Property, property_faults)


@each_file("idioms")
def test_idiom_file(path):
    assert_faultless(path, Idiom, idiom_faults)


@pytest.mark.parametrize(
    ("folder", "schema", "least"),
    [("concepts", Concept, 2500), ("properties", Property, 500), ("idioms", Idiom, 500)],
)
def test_each_entry_stands_once_and_there_are_enough(folder, schema, least):
    homes = defaultdict(list)
    for path in files_of(folder):
        for name in read_entries(path, schema):
            homes[name].append(path.stem)
    assert {name: files for name, files in homes.items() if len(files) > 1} == {}
    assert len(homes) >= least
