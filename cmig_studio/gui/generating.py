"""What a press of Generate does."""

from msgspec.structs import replace

from cmig_studio.core.i18n import tr
from cmig_studio.core.strategy import Strategy, strategy_title
from cmig_studio.gui.session import Session
from cmig_studio.gui.steps.prompt import copy_prompt
from cmig_studio.studio.orders import Order


def generate(session: Session, only: Strategy | None = None) -> None:
    if session.by_hand:
        _hand_over(session, only or session.strategy)
        return
    order = replace(session.order, strategies=(only,)) if only else session.order
    generators = session.attempt(lambda: session.studio.queue.generators(order))
    if generators is None:
        return
    notice = " ".join(filter(None, (generator.notice() for generator in generators)))
    if notice and not session.studio.jobs.running("draw"):
        session.tell(notice, {tr("Continue"): lambda: _start(session, order)})
    else:
        _start(session, order)


def _start(session: Session, order: Order) -> None:
    studio, metaphor_id = session.studio, session.metaphor.id
    staged = {key: tile for key, tile in session.staged.items() if key[1] not in order.strategies}
    session.set(staged=staged, view="strategies")
    session.tell("")
    session.attempt(lambda: studio.order(metaphor_id, order))


def _hand_over(session: Session, strategy: Strategy) -> None:
    copy_prompt(session, strategy)
    session.select_strategy(strategy)
    message = tr(
        "The “{strategy}” prompt is copied. "
        "Run it in your own tool, then drop or paste the picture into its column."
    )
    session.tell(message.format(strategy=strategy_title(strategy)))
