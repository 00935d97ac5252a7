"""The fourth column: the plain sentence or HAICF, to show what the reasoning bought."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from cmig_studio.core.errors import StudioError
from cmig_studio.core.i18n import tr
from cmig_studio.core.strategy import strategy_title
from cmig_studio.gui.board.column import TOPICS, PictureColumn
from cmig_studio.gui.board.live import LiveSketches
from cmig_studio.gui.board.scores import ScoreRow
from cmig_studio.gui.board.stage import RING
from cmig_studio.gui.board.strip import SIDE
from cmig_studio.gui.board.tiles import LIVE, show_baseline, shown_baseline
from cmig_studio.gui.generating import hand_over
from cmig_studio.gui.session import Session
from cmig_studio.gui.widgets.basics import (
    STRETCH,
    Button,
    ElidedLabel,
    Label,
    add_item,
    as_tip,
    column,
    icon_button,
    menu_button,
    row,
)
from cmig_studio.gui.widgets.notice import Answers
from cmig_studio.gui.widgets.text import TextBox
from cmig_studio.studio.baselines import BASELINES, Baseline, is_free, no_sketch, sketch_caveat


class _Offer(NamedTuple):
    """What an empty column says and offers, and the line under it."""

    text: str
    answers: Answers
    advice: str = ""
    # Empty where there is nothing to draw with.
    price: str = ""


def compare_button(session: Session) -> Button:
    def fill(menu: QMenu) -> None:
        titles = {name: strategy_title(name) for name in BASELINES} | {"": tr("Nothing")}
        for name, title in titles.items():
            add_item(menu, title, partial(show_baseline, session, name), name == shown_baseline(session))

    button = menu_button(tr("Compare with"), fill)
    button.setToolTip(as_tip(tr("Add a column that skips the reasoning, to see what it bought")))
    return button


class BaselineColumn(PictureColumn):
    """Opening it costs nothing: each button that draws states its price."""

    def __init__(self, session: Session, live: LiveSketches, name: Baseline) -> None:
        super().__init__(session, live, name)
        self._name, self._baselines = name, session.studio.baselines
        self._offer = _Offer("", {})
        title = Label(strategy_title(name), "title")
        self.remove = icon_button("close-line", tr("Close this column"), lambda: show_baseline(session, ""))
        self.remove.setFixedSize(24, title.sizeHint().height())
        self.more = icon_button("add-line", "", self._more, "tile")
        self.more.setFixedSize(SIDE - 6, SIDE - 6)
        self.fit = ScoreRow(tr("Prompt fits the meaning"), tr("Prompt fit"))
        self.caveat = Label(role="hint", wrap=True)
        self.prompt = TextBox(tr("The baseline's prompt"), lines=(1, 8))
        self.prompt.setReadOnly(True)
        self.byline = ElidedLabel(role="hint")

        header = row(title, ElidedLabel(tr("Baseline"), "muted"), self.remove, margins=(RING, 0))
        header.setStretch(1, 1)
        tiles = row(self.strip, 3, self.more, STRETCH, 4, self.stars, gap=0, margins=(1, 0))
        below = column(
            self.scores, self.fit, self.note, self.byline, self.prompt, self.caveat, gap=4, margins=(RING, 0)
        )
        self.setLayout(column(header, self.stage, tiles, below, STRETCH, gap=4))
        session.watch(self, self._refresh, *TOPICS)

    def _refresh(self) -> None:
        session = self._session
        if shown_baseline(session) != self._name:
            return
        was_selected = self._is_selected
        super()._refresh()
        picture = self.picture
        if was_selected and session.view == "strategies":
            self._select()
        try:
            self._offer = self._what_is_next()
        except StudioError as error:
            self._offer = _Offer(str(error), {})
        self.more.setVisible(bool(self._offer.price) and self.tile != LIVE)
        self.more.setAccessibleName(self._offer.price)
        self.more.setToolTip(as_tip(self._offer.price))
        self.strip.setVisible(self.tile != LIVE)
        self._show_prompt()
        is_sketch = picture and picture.recipe.generator == "sketch"
        self.caveat.say(sketch_caveat() if is_sketch else self._offer.advice)
        score, standing = self._baselines.fit(session.metaphor.id, self._name)
        self.fit.show_score(score, standing, "")
        self.fit.setVisible(bool(score) and not picture and not session.studio.settings.hide_scores)
        if not picture:
            self.scores.hide()
        self._repaint()

    def _what_is_next(self) -> _Offer:
        session, settings = self._session, self._session.studio.settings
        unwritten = self._baselines.prompt(session.metaphor.id, self._name) is None
        if unwritten and settings.reasoner == "builtin":
            connect = {tr("Connect a model"): lambda: session.settings_wanted.emit("reasoners")}
            return _Offer(tr("HAICF needs a language model."), connect)
        text = tr("No reasoning") if self._name == "vanilla" else tr("One sentence, with no strategy")
        if unwritten:
            free = is_free(settings.reasoner, settings)
            text = tr("One free call to {model}") if free else tr("One call to {model}, at its price")
            text = text.format(model=session.studio.reasoner.label)
        quote = self._baselines.quote(self._name, session.order)
        if session.by_hand and not unwritten:
            return _Offer(text, {tr("Copy prompt"): self._hand_over})
        if session.by_hand or not quote.count:
            why = "" if session.by_hand else no_sketch()
            return _Offer(text, {tr("Write the prompt"): self._write_only} if unwritten else {}, why)
        price = tr("Generate {count} · {price}").format(count=quote.count, price=quote.price_text)
        notices = (each.notice() for each in self._baselines.generators(self._name, session.order))
        # A quarter of a laptop's board is too narrow for the whole price on a button.
        answers = {price.replace(" · ", "\n") if quote.cost != 0 else price: self._start}
        return _Offer(text, answers, " ".join(filter(None, notices)), price)

    def _show_prompt(self) -> None:
        written = self._baselines.prompt(self._session.metaphor.id, self._name)
        text = self.picture.recipe.prompt if self.picture else written.prompt if written else ""
        author = written.author if written and written.prompt == text else ""
        self.prompt.show_text(text)
        self.prompt.setVisible(bool(text))
        self.byline.say(text and (tr("Prompt, by {model}").format(model=author) if author else tr("Prompt")))

    def _ring(self) -> str:
        return "muted" if self._is_selected else ""

    def _repaint(self) -> None:
        super()._repaint()
        if self.tile == LIVE:
            self.stage.show_status(self._offer.text, self._offer.answers)

    def _badges(self) -> list[tuple[str, bool]]:
        if (picture := self.picture) is None:
            return []
        badges = super()._badges()
        if picture.recipe.generator == "sketch":
            badges[0] = tr("Sketch: domains only"), False
        if picture.recipe.text != self._session.reasoning.text:
            badges.append((tr("Out of date"), True))
        return badges

    def _more(self) -> None:
        offer = self._offer
        if offer.advice or not self._baselines.prompt(self._session.metaphor.id, self._name):
            # The small button has no room for the price of a new prompt, or for a download.
            self._session.tell(f"{offer.text}. {offer.advice}".strip(), offer.answers)
        else:
            self._start()

    def _start(self) -> None:
        session = self._session
        place = session.metaphor.id, self._name
        session.set(staged={key: tile for key, tile in session.staged.items() if key != place})
        session.tell("")
        self._baselines.start(*place, session.order)

    def _hand_over(self) -> None:
        hand_over(self._session, self._name, self.prompt.toPlainText())
        self.stage.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def _write_only(self) -> None:
        self._baselines.start(self._session.metaphor.id, self._name, None)
