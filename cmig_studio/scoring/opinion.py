"""Turns scores into a second opinion. A score means something only beside others of its own kind."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import pstdev

from msgspec import Struct

from cmig_studio.core.picture import Metric, Picture

# A picture ties with a rank's best when it trails by at most this much of the group's standard deviation.
TIE_SHARE = 0.25

_OF_THE_PICTURE: tuple[Metric, ...] = ("lip", "bert_sim")


class Standing(Struct, frozen=True):
    # 1 is the best. Tied pictures share a rank, and the ranks after them are skipped: 1, 1, 3.
    rank: int
    of: int
    tied: bool
    # The length of a bar, above 0 and up to 1. It follows the rank, so that a tie looks like one.
    share: float


def standings(pictures: Iterable[Picture], metric: Metric) -> dict[str, Standing]:
    """By picture id, among the pictures of the same metaphor, model and meaning. The least pull is best."""
    found: dict[str, Standing] = {}
    for group in _comparable(pictures, metric):
        found |= _ranked({picture.id: _merit(picture, metric) for picture in group})
    return found


def suggest(pictures: Iterable[Picture]) -> Picture | None:
    """The best on LIP and BERT-Sim together; None unless at least two pictures can be compared."""
    candidates = [picture for picture in pictures if picture.marks.flag != "reject"]
    groups = {metric: max(_comparable(candidates, metric), key=len, default=[]) for metric in _OF_THE_PICTURE}
    lead = max(groups, key=lambda metric: len(groups[metric]))
    rivals = groups[lead]
    if len(rivals) < 2:
        return None
    # A metric has a say only if it can compare all the rivals.
    tables = [standings(rivals, metric) for metric in _OF_THE_PICTURE]
    full = [table for table in tables if any(standing.of == len(rivals) for standing in table.values())]
    return min(rivals, key=lambda each: (sum(table[each.id].rank for table in full), -_merit(each, lead)))


def _comparable(pictures: Iterable[Picture], metric: Metric) -> Iterable[list[Picture]]:
    groups: dict[tuple[str, str, str], list[Picture]] = defaultdict(list)
    for picture in pictures:
        if (score := picture.scores.measured.get(metric)) and not picture.marks.trashed:
            groups[picture.metaphor, score.model, score.against].append(picture)
    return groups.values()


def _merit(picture: Picture, metric: Metric) -> float:
    value = picture.scores.measured[metric].value
    return -value if metric == "literal_pull" else value


def _ranked(merits: dict[str, float]) -> dict[str, Standing]:
    margin = TIE_SHARE * pstdev(merits.values())
    # Measured from the best of each tier, so that a run of small gaps does not tie everything.
    tiers: list[list[str]] = []
    for name in sorted(merits, key=merits.__getitem__, reverse=True):
        if tiers and merits[tiers[-1][0]] - merits[name] <= margin:
            tiers[-1].append(name)
        else:
            tiers.append([name])
    found: dict[str, Standing] = {}
    for tier in tiers:
        ahead, count = len(found), len(merits)
        found |= dict.fromkeys(tier, Standing(ahead + 1, count, len(tier) > 1, (count - ahead) / count))
    return found
