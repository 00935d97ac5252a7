"""TCL by its definition: every scenario is listed and checked. It shares no code with the product."""

from itertools import product
from math import prod


def enumerate_scenarios(head, modifier, limit):
    """(probability, kept of the head, kept of the modifier) for each allowed scenario, best first."""
    rows = [(side, name, p) for side, each in enumerate((head, modifier)) for name, p in each.typical.items()]
    allowed = []
    for keeps in product((True, False), repeat=len(rows)):
        kept = [row for row, keep in zip(rows, keeps, strict=True) if keep]
        of_head, of_modifier = (frozenset(name for side, name, _ in kept if side == each) for each in (0, 1))
        if not of_head or not of_modifier or len(kept) > limit or len(of_head) == len(head.typical):
            continue
        holds = {*of_head, *of_modifier, *head.rigid, *modifier.rigid}
        if any(f"-{name}" in holds for name in holds):
            continue
        if any(one == f"-{other}" or other == f"-{one}" for one in of_modifier for other in head.typical):
            continue
        probability = prod(p if keep else 1 - p for (_, _, p), keep in zip(rows, keeps, strict=True))
        allowed.append((probability, of_head, of_modifier))
    return sorted(allowed, key=lambda scenario: -scenario[0])
