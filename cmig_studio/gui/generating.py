"""What a press of Generate does."""

from typing import Any

from msgspec.structs import replace

from cmig_studio.core.i18n import tr
from cmig_studio.core.strategy import Strategy, strategy_title
from cmig_studio.generators.registry import GENERATORS, make_generator
from cmig_studio.gui.session import Session
from cmig_studio.gui.steps.prompt import copy_styled
from cmig_studio.studio.jobs import Job
from cmig_studio.studio.orders import Order


def generate(session: Session, only: Strategy | None = None) -> None:
    if session.by_hand:
        session.select_strategy(strategy := only or session.strategy)
        hand_over(session, strategy, session.reasoning.prompt(strategy).text)
        return
    order = replace(session.order, strategies=(only,)) if only else session.order
    generators = session.attempt(lambda: session.studio.queue.generators(order))
    if generators is None:
        return
    if session.view != "strategies" and any(generator.capabilities.paid for generator in generators):
        # The price is on the button, which only that view shows.
        session.set(view="strategies")
        return
    notice = " ".join(filter(None, (generator.notice() for generator in generators)))
    if notice and not session.studio.jobs.running("draw"):
        session.tell(notice, {tr("Continue"): lambda: _start(session, order)})
    else:
        _start(session, order)


def generate_in_place_of(session: Session, failed: Job[Any], strategy: Strategy) -> None:
    """One picture from the same service, with the prompt and the model as they now stand."""
    settings = session.studio.settings
    names = tuple(name for name in GENERATORS if make_generator(name, settings).label == failed.label)
    session.studio.jobs.dismiss(failed)
    _start(session, replace(session.order, strategies=(strategy,), generators=names, count=1))


def _start(session: Session, order: Order) -> None:
    studio, metaphor_id = session.studio, session.metaphor.id
    staged = {key: tile for key, tile in session.staged.items() if key[1] not in order.strategies}
    session.set(staged=staged, view="strategies")
    session.tell("")
    session.attempt(lambda: studio.order(metaphor_id, order))


def hand_over(session: Session, strategy: str, prompt: str) -> None:
    copy_styled(session, prompt)
    message = tr(
        "The “{strategy}” prompt is copied. "
        "Run it in your own tool, then drop or paste the picture into its column."
    )
    session.tell(message.format(strategy=strategy_title(strategy)))
