"""METCL against its published results, its speed, and the accuracy of the families.

python -m benchmarks.metcl DATA [--only combination|conceptnet|dump|families] [--dump-rows N] [--nli N]
"""

import argparse
import gzip
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from math import isclose
from pathlib import Path
from statistics import median

from cmig_studio import Studio
from cmig_studio.core.prototypes import Prototype
from cmig_studio.core.task import Task
from cmig_studio.metcl.cocos import parse_cocos
from cmig_studio.metcl.combination import Pair, combine, readings
from cmig_studio.metcl.conceptnet.index import look_up, write_index
from cmig_studio.metcl.conceptnet.rules import Edge, properties_in, prototype_from
from tests.metcl.enumerator import enumerate_scenarios

AUTHORS_SECONDS = 1.56
OFFICIAL_ROWS, OFFICIAL_TERMS = 34_000_000, 517_000


def rows_of(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def seconds(work, *arguments, **options):
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def combination(data, _):
    published = rows_of(data / "metcl" / "combinations.jsonl")
    pairs = [parse_cocos(row["kb"]) for row in published]
    right = same = tied = 0
    for row, pair in zip(published, pairs, strict=True):
        best = combine(pair)
        right += isclose(best.scenario.probability * 100, row["percent"]) if best else row["percent"] is None
        block = [{each.name for each in found.properties} for found in readings(pair, 100) if found.tied]
        same += set(row["properties"] or ()) in block[:1]
        tied += set(row["properties"] or ()) in block[1:] and set(row["properties"]) != block[0]
    print(
        f"Published probability: {right} of {len(pairs)}; same properties {same}, another of the tie {tied}"
    )
    ours = median(seconds(combine, pair) for pair in pairs)
    sample = pairs[:: len(pairs) // 25]
    listing = median(seconds(enumerate_scenarios, pair.head, pair.modifier, pair.limit) for pair in sample)
    print(f"Median {ours * 1e3:.3f} ms a pair: {AUTHORS_SECONDS / ours:,.0f} times the authors' 1.56 s")
    print(f"Enumerator, {len(sample)} pairs: median {listing * 1e3:.0f} ms, {listing / ours:,.0f} times ours")
    chance = random.Random(0)
    sides = [
        Prototype(
            side,
            {
                chance.choice(("", "-")) + f"p{n}": chance.uniform(0.51, 0.99)
                for n in chance.sample(range(600), 200)
            },
        )
        for side in ("head", "modifier")
    ]
    for limit in (8, 400):
        took = median(seconds(combine, Pair(*sides, limit)) for _ in range(21))
        print(f"200 a side, limit {limit}: {took * 1e3:.2f} ms")


class FetchedEdges:
    """Each concept with only the edges that the authors fetched for it; the web API gave them no more."""

    def __init__(self, rows):
        self._properties, self._parents = defaultdict(list), defaultdict(list)
        for concept, edge in rows:
            self._properties[concept] += [
                (name, p) for about, name, p in properties_in(edge) if about == concept
            ]
            self._parents[concept] += [edge.end] * (edge.names_parent and edge.start == concept)

    def properties(self, term):
        return self._properties[term]

    def parents(self, term):
        return self._parents[term]


def read_relations(path):
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for line in list(file)[1:]:
            concept, start, relation, end, weight, related = line.rstrip("\n").split("\t")
            ends = start.split("/")[3], end.split("/")[3]
            yield (
                concept,
                Edge(ends[0], relation, ends[1], float(weight), float(related) if related else None),
            )


def conceptnet(data, _):
    rows = list(read_relations(data / "metcl" / "relations.tsv.gz"))
    fetched, published = FetchedEdges(rows), rows_of(data / "metcl" / "prototypes.jsonl")
    corpus = [
        line.split("\t")
        for line in (data / "metcl" / "nn450.tsv").read_text(encoding="utf-8").splitlines()[1:]
    ]
    with tempfile.TemporaryDirectory() as folder:
        index = Path(folder, "index.sqlite")
        write_index((edge for _, edge in rows), index)
        for title, find in (
            ("each concept's own edges", lambda concept: prototype_from(fetched, concept)),
            ("the index of all edges", lambda concept: look_up(concept, index)),
        ):
            found = [(find(row["concept"]), row["properties"]) for row in published]
            wrong = [
                row["concept"]
                for row, (ours, theirs) in zip(published, found, strict=True)
                if not ours or sorted(ours.typical.values()) != sorted(theirs.values())
            ]
            pairs = [(text, find(target), find(source)) for source, target, text in corpus]
            combined = {
                text for text, head, modifier in pairs if head and modifier and combine(Pair(head, modifier))
            }
            print(
                f"From {title}: published scores for {len(published) - len(wrong)} of {len(published)}",
                end="; ",
            )
            print(f"NN-450: {len(combined)} of {len({text for text, *_ in pairs})} sentences combined")
            print(f"  others: {', '.join(wrong[:10])}{', …' * (len(wrong) > 10)}")


def dump(_, options):
    """Generated files in the official proportions: one row in 20 is an English edge that the rules use."""
    chance, terms = random.Random(0), OFFICIAL_TERMS * options.dump_rows // OFFICIAL_ROWS
    details = json.dumps(
        {"dataset": "/d/made-up", "sources": [{"contributor": "/s/" + "x" * 120}], "weight": 1.0}
    )
    foreign = gzip.compress(f"/a/[]\t/r/Synonym\t/c/fr/mot\t/c/de/wort\t{details}\n".encode() * 19_000)
    vectors = [" ".join(f"{chance.gauss(0.02, 0.05):.4f}" for _ in range(300)) for _ in range(20)]
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "assertions.csv.gz"), Path(folder, "numberbatch.txt.gz")
        with files[0].open("wb") as file:
            for _ in range(options.dump_rows // 20_000):
                ends = ((chance.randrange(terms), chance.randrange(terms)) for _ in range(1000))
                english = "".join(
                    f"/a/[]\t/r/IsA\t/c/en/term_{a}/n\t/c/en/term_{b}\t{details}\n" for a, b in ends
                )
                file.write(gzip.compress(english.encode(), 1) + foreign)
        with gzip.open(files[1], "wt", compresslevel=1) as text:
            text.write(f"{terms} 300\n")
            text.writelines(f"term_{n} {vectors[n % 20]}\n" for n in range(terms))
        command = [sys.executable, "-m", "cmig_studio", "knowledge", "conceptnet", *files]
        took = seconds(
            subprocess.run,
            command,
            env={**os.environ, "CMIG_STUDIO_HOME": folder},
            check=True,
            capture_output=True,
        )
        size = next(Path(folder).rglob("index.sqlite")).stat().st_size
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(
        f"Indexing {options.dump_rows:,} rows and {terms:,} vectors: "
        f"{took:.0f} s, peak {peak:.0f} MB, index {size / 1e6:.0f} MB"
    )


def families(data, options):
    examples, classes = rows_of(data / "metanet" / "examples.jsonl"), data / "metanet" / "classes.jsonl"

    def report(title, rows, given, **how):
        ranks, times = [], []
        for row in rows:
            domains = (row.get("target"), row.get("source")) if given else ()
            start = time.perf_counter()
            found = studio.families.classify(row["text"], *domains, taxonomy=classes, **how)
            times.append(time.perf_counter() - start)
            assert found.method == how["method"], found.note
            right = [
                match.name in row["families"] and match.score > 0 and (match.fits or found.method != "frames")
                for match in found.matches
            ]
            ranks.append(right.index(True) if any(right) else len(right))
        parts = {"all": ranks} | (
            {"even (tuned on)": ranks[::2], "odd (held out)": ranks[1::2]} if rows is examples else {}
        )
        shares = (
            f"{name} {sum(r < 1 for r in part) / len(part):.1%} / {sum(r < 5 for r in part) / len(part):.1%}"
            for name, part in parts.items()
        )
        print(
            f"{title}: {'; '.join(shares)}; "
            f"median {median(times) * 1e3:.0f} ms, mean {sum(times) / len(times) * 1e3:.0f} ms"
        )

    with Studio() as studio:
        took = seconds(studio.families.classifier(classes).prepare, [], Task())
        print(f"Loading the model and embedding the classes, with an empty cache: {took:.0f} s")
        print(
            "Right class first / in the top five. The first line's times are with no sentence in the cache."
        )
        for method in ("local", "instant"):
            report(f"{method}, domains where given", examples, True, method=method)
            report(f"{method}, plain sentences", examples, False, method=method)
        report(
            "frames, with lexical units",
            examples,
            True,
            method="frames",
            frames=data / "metanet" / "lexical-units.jsonl",
        )
        # Capitals make each sentence new to the cache; its words are in it by now.
        queries = [studio.families.query(row["text"].upper()) for row in examples[::4]]
        took = seconds(studio.families.classifier(classes).prepare, queries, Task())
        print(f"Embedding a list at once, as --file does: {took / len(queries) * 1e3:.0f} ms a sentence")
        if options.nli:
            report(
                f"nli, {options.nli} odd rows",
                examples[1::2][:: len(examples) // 2 // options.nli][: options.nli],
                True,
                method="nli",
            )
        added = sum(
            bool(row.get("target") and studio.blender.added_class(row["target"], row["source"]))
            for row in examples
        )
        print(
            f"Extended taxonomy, apart from accuracy: the lexicon adds a class for {added} of {len(examples)}"
        )


def main():
    parts = {part.__name__: part for part in (combination, dump, conceptnet, families)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--dump-rows", type=int, default=OFFICIAL_ROWS // 20)
    parser.add_argument(
        "--nli", type=int, default=0, help="how many sentences to put to the entailment model"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["CMIG_STUDIO_HOME"] = home
        for name, part in parts.items():
            if options.only in (None, name):
                part(options.data, options)


if __name__ == "__main__":
    main()
