"""What the culling keys and the picture menu do to the selection."""

from msgspec.structs import replace

from cmig_studio.core.i18n import tr, trn
from cmig_studio.core.picture import Flag, Picture
from cmig_studio.core.strategy import STRATEGIES
from cmig_studio.gui.session import Session
from cmig_studio.studio import browsing, history


def _in_sight(session: Session) -> list[Picture]:
    """A stray key must not change a picture that the view does not show."""
    return [] if session.view in ("ideas", "history") else session.selected


def rate(session: Session, stars: int) -> None:
    session.document.mark([each.id for each in _in_sight(session)], tr("Rate"), stars=stars)


def flag(session: Session, value: Flag) -> None:
    session.document.mark([each.id for each in _in_sight(session)], tr("Flag"), flag=value)


def trash(session: Session) -> None:
    ids = [picture.id for picture in _in_sight(session) if not picture.marks.trashed]
    if ids:
        browsing.trash(session.document, ids)
        text = trn("{count} picture is in the trash.", "{count} pictures are in the trash.", len(ids))

        def put_back() -> None:
            browsing.restore(session.document, ids)
            session.tell("")

        session.tell(text.format(count=len(ids)), {tr("Undo"): put_back})


def branch(session: Session, picture: Picture) -> None:
    """Reopens the picture's reasoning, and offers the rest of its recipe."""
    history.branch_from(session.document, picture)
    recipe = picture.recipe
    session.open_metaphor(picture.metaphor)
    session.select_strategy(recipe.strategy if recipe.strategy in STRATEGIES else None)
    session.set(view="strategies", staged={**session.staged, (picture.metaphor, recipe.strategy): picture.id})

    def use_look() -> None:
        session.studio.set_look(aspect=recipe.aspect or None, style=recipe.style)
        session.set(order=replace(session.order, seed=recipe.seed))
        session.tell("")

    answers = {tr("Use its style and seed too"): lambda: session.attempt(use_look)}
    session.tell(tr("This is the reasoning behind that picture. What you had is in History."), answers)
