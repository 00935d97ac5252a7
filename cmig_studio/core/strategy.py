"""CMIG's three visual strategies, and the table that chooses one."""

from typing import Literal

from cmig_studio.core.i18n import tr

Strategy = Literal["dominant", "weakening", "omission"]
Level = Literal["high", "low"]

STRATEGIES: tuple[Strategy, ...] = ("dominant", "weakening", "omission")
PROMPT_WORDS = range(60, 81)


def choose_strategy(dependency: Level, interference: Level) -> Strategy:
    if interference == "high":
        return "omission"
    return "dominant" if dependency == "high" else "weakening"


def strategy_title(strategy: str) -> str:
    """The designer's name for a strategy, or for a baseline that stands in a strategy's place."""
    titles = {
        "dominant": tr("Show it"),
        "weakening": tr("Hint at it"),
        "omission": tr("Leave it out"),
        "vanilla": tr("Plain sentence"),
        "haicf": "HAICF",
        "vipe": "ViPE",
        "": tr("Imported"),
    }
    return titles.get(strategy, strategy)
