"""What a column can show, and which of those it shows."""

from typing import Any, Literal

from cmig_studio.core.picture import Picture
from cmig_studio.core.strategy import STRATEGIES
from cmig_studio.gui.session import Session
from cmig_studio.studio.baselines import BASELINES
from cmig_studio.studio.jobs import Job

_FOURTH = "fourth column"
LIVE: Literal["live"] = "live"
# The sketch that follows the edits, a stored picture, or one on its way.
Tile = Literal["live"] | Picture | Job[Any]


def tile_id(tile: Tile) -> str:
    return tile if isinstance(tile, str) else tile.id


def tiles_of(session: Session, strategy: str) -> list[Tile]:
    metaphor_id = session.metaphor.id
    pictures = [each for each in session.document.pictures(metaphor_id) if each.recipe.strategy == strategy]
    jobs = [job for job in session.studio.jobs.find(None, metaphor_id) if job.strategy == strategy]
    live: list[Tile] = [LIVE] if strategy in STRATEGIES else []
    return [*live, *pictures, *jobs]


def staged_tile(session: Session, strategy: str, tiles: list[Tile]) -> Tile:
    """The designer's choice; else the work under way, else the newest picture until it is superseded."""
    wanted = session.staged.get((session.metaphor.id, strategy))
    if chosen := next((tile for tile in tiles if tile_id(tile) == wanted), None):
        return chosen
    if job := next((tile for tile in tiles if isinstance(tile, Job)), None):
        return job
    newest = tiles[-1] if tiles else LIVE
    if isinstance(newest, Picture) and strategy in STRATEGIES and is_superseded(session, newest):
        return LIVE
    return newest


def shown_baseline(session: Session) -> str:
    """The designer's choice for the fourth column; else the baseline that was last drawn, if any."""
    pictures = reversed(session.document.pictures(session.metaphor.id))
    drawn = (each.recipe.strategy for each in pictures if each.recipe.strategy in BASELINES)
    return session.staged.get((session.metaphor.id, _FOURTH), next(drawn, ""))


def show_baseline(session: Session, name: str) -> None:
    """An empty name closes the column."""
    session.set(staged={**session.staged, (session.metaphor.id, _FOURTH): name})


def selected_baseline(session: Session) -> bool:
    """Whether the selection is a picture of the fourth column."""
    if len(session.selection) != 1:
        return False
    [picture] = session.selected
    is_here = picture.metaphor == session.metaphor.id and picture.recipe.strategy in BASELINES
    return is_here and picture.recipe.strategy == shown_baseline(session)


def is_superseded(session: Session, picture: Picture) -> bool:
    """An edit supersedes a kept sketch at once. Any other picture lasts as long as the domains do."""
    if picture.recipe.generator == "sketch":
        return session.studio.opinions.is_out_of_date(picture)
    return session.document.yardstick(picture) is not session.reasoning
