"""Makes the dictionary from WordNet 3.0. docs/builtin-reasoner.md gives the command."""

import gzip
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from wordfreq import zipf_frequency

from cmig_studio.lexicon.dictionary import TABLE

PARTS = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
# WordNet's lexicographer files from number 3 on: nouns by the lexicon's kinds, then verbs by their own names.
SORTS = (
    "idea", "event", "animal", "object", "quality", "body", "idea", "idea", "event", "feeling", "food",
    "institution", "place", "idea", "place", "person", "event", "plant", "idea", "event", "idea", "idea",
    "object", "condition", "substance", "time", "body", "change", "cognition", "communication",
    "competition", "consumption", "contact", "creation", "emotion", "motion", "perception", "possession",
    "social", "stative", "weather",
)  # fmt: skip
# Ancestors that say more about a noun's kind than its file does. The nearest one decides.
KIND_UNDER = {
    "person": "person", "animal": "animal", "plant": "plant", "food": "food", "substance": "substance",
    "building": "building", "housing": "building", "room": "place", "facility": "place", "way": "place",
    "area": "place", "place of business": "building", "vehicle": "vehicle", "machine": "machine",
    "electronic equipment": "machine", "appliance": "machine", "atmospheric phenomenon": "weather",
    "sound": "sound", "utterance": "sound", "people": "group", "gathering": "group", "social unit": "group",
    "imaginary being": "myth", "spiritual being": "myth", "time period": "time", "feeling": "feeling",
    "fabric": "substance", "celestial body": "object",
}  # fmt: skip
SOMETHING_FRAMES = {1, 3, 4, 5, 6, 10, 11, 12, 23, 34, 35}
OFFENSIVE = {"ethnic slur", "obscenity", "disparagement"}
# About one use in twenty million words.
RAREST_ZIPF = 1.7
PLAIN_WORD = re.compile(r"[a-z]+(?:[ -][a-z]+)?")


class Synset(NamedTuple):
    sort: str
    words: list[str]
    links: list[tuple[str, str]]
    frames: set[int]


def lines_of(path: Path) -> Iterator[list[str]]:
    rows = path.read_text(encoding="latin-1").splitlines()
    return (row.partition("|")[0].split() for row in rows if not row.startswith(" "))


class WordNet:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.synsets = {
            pos + row[0]: self._synset(row)
            for name, pos in PARTS.items()
            for row in lines_of(folder / f"data.{name}")
        }
        self.senses = {
            (row[0].replace("_", " "), pos): [pos + offset for offset in row[-int(row[2]) :]]
            for name, pos in PARTS.items()
            for row in lines_of(folder / f"index.{name}")
        }
        self.uses: Counter[tuple[str, str]] = Counter()
        for key, _, count in lines_of(folder / "cntlist.rev"):
            word, _, sense = key.partition("%")
            self.uses[word.replace("_", " "), " nvara"[int(sense[0])]] += int(count)

    @staticmethod
    def _synset(row: list[str]) -> Synset:
        start = 5 + 2 * int(row[3], 16)
        end = start + 4 * int(row[start - 1])
        return Synset(
            sort=SORTS[int(row[1]) - 3] if row[2] in "nv" else "",
            words=[word.partition("(")[0].replace("_", " ") for word in row[4 : start - 1 : 2]],
            links=[(row[i], row[i + 2].replace("s", "a") + row[i + 1]) for i in range(start, end, 4)],
            frames={int(number) for number in row[end + 2 :: 3]},
        )

    def linked(self, key: str, *symbols: str) -> list[str]:
        return [other for symbol, other in self.synsets[key].links if symbol in symbols]

    def ancestors(self, key: str) -> list[str]:
        parents = self.linked(key, "@", "@i")[:1]
        return parents + self.ancestors(parents[0]) if parents else []

    def names(self, key: str) -> list[str]:
        """The synset's words for which it is the usual sense; a verb may have two."""
        usual = 2 if key[0] == "v" else 1
        words = [word.lower() for word in self.synsets[key].words]
        return [
            word for word in words if PLAIN_WORD.fullmatch(word) and key in self.senses[word, key[0]][:usual]
        ]

    def sort(self, key: str) -> str:
        chain = [key, *self.ancestors(key)] if key[0] == "n" else []
        kinds = [
            KIND_UNDER[name] for step in chain for name in self.synsets[step].words[:1] if name in KIND_UNDER
        ]
        own = self.synsets[key].sort
        return kinds[0] if kinds and own not in ("body", "food") else own

    def is_wanted(self, word: str, key: str) -> bool:
        if any(OFFENSIVE & set(self.synsets[usage].words) for usage in self.linked(key, ";u")):
            return False
        is_name = word not in self.synsets[key].words
        return not is_name or key[0] != "n" or self.sort(key) in ("person", "place", "myth", "time")

    def is_common(self, word: str, pos: str) -> bool:
        if not PLAIN_WORD.fullmatch(word):
            return False
        if word.isalpha():
            return bool(zipf_frequency(word, "en") >= RAREST_ZIPF)
        return self.uses[word, pos] > 0 and (pos == "n" or "-" in word)

    def row(self, word: str, pos: str) -> str | None:
        keys = [key for key in self.senses[word, pos] if self.is_wanted(word, key)][:3]
        if not keys or not self.is_common(word, pos):
            return None
        sorts = list(dict.fromkeys(self.sort(key) for key in keys))
        if pos == "a":
            sorts = [name for noun in self.linked(keys[0], "\\") for name in self.synsets[noun].words][:1]
        if pos == "v" and not self.synsets[keys[0]].frames & SOMETHING_FRAMES:
            sorts.append("animate")
        if pos == "n" and word not in self.synsets[keys[0]].words:
            sorts.append("name")
        above = self.linked(keys[0], "&")[:1] if pos == "a" else self.ancestors(keys[0])[:8]
        alike = [name for name in self.names(keys[0]) if name != word][:4]
        if pos == "v":
            # A verb's picture often lies in a later sense, or in what that sense is a way of doing.
            later = [step for key in keys[1:] for step in (key, *self.ancestors(key)[:1])]
            above = [*above[:2], *later]
        broader = [
            name
            for key in above
            if len(self.ancestors(key)) > 3 or pos != "n"
            for name in self.names(key)[:1]
        ]
        return "\t".join([word, pos, str(self.uses[word, pos]), *map(",".join, (sorts, alike, broader))])

    def rows(self) -> Iterator[str]:
        yield from filter(None, (self.row(word, pos) for word, pos in self.senses))
        for name, pos in PARTS.items():
            for form, base, *_ in lines_of(self.folder / f"{name}.exc"):
                if form.isalpha() and form != base and self.is_common(base, pos):
                    yield f"{form}\t{pos}\t={base}"


if __name__ == "__main__":
    table = "\n".join(sorted(set(WordNet(Path(sys.argv[1])).rows())))
    TABLE.write_bytes(gzip.compress(table.encode("ascii"), mtime=0))
