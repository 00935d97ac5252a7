"""The metaphor, who reasons about it, who draws it, and Generate."""

import re
import threading
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace
from PySide6.QtGui import QKeySequence, QTextCharFormat
from PySide6.QtWidgets import QFrame, QMenu

from cmig_studio.core.errors import StudioError
from cmig_studio.core.i18n import tr
from cmig_studio.core.reasoning import Reasoning
from cmig_studio.generators.registry import GENERATORS, make_generator
from cmig_studio.gui.bars.options import Options
from cmig_studio.gui.generating import generate
from cmig_studio.gui.session import Session
from cmig_studio.gui.theme import colour
from cmig_studio.gui.widgets.basics import Button, add_item, as_tip, menu_button, row, set_role
from cmig_studio.gui.widgets.text import Span, TextBox
from cmig_studio.reasoning.registry import reasoner_choices
from cmig_studio.studio import edits


class SentenceBar(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        set_role(self, "panel")
        self.text = TextBox(tr("Metaphor"), tr("Type a metaphor"), "sentence", lines=(1, 3))
        self.text.edited.connect(lambda text: session.edit(edits.set_text(text)))
        self.text.entered.connect(session.update_steps)
        self.reasoner = menu_button("", self._list_reasoners)
        self.generator = menu_button("", self._list_generators)
        self.options = Button(
            "", self._show_options, tip=tr("Aspect ratio, count, quality, seed and reference")
        )
        self.options.setAccessibleName(tr("Picture options"))
        self.options.setMinimumHeight(self.reasoner.sizeHint().height())
        self.generate = Button("", lambda: generate(session), "primary")
        layout = row(self.text, self.reasoner, self.generator, self.options, self.generate, margins=(16, 10))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        session.watch(self, self._show_sentence, "metaphor", "focus", "settings")
        self._warmed = ""
        session.watch(self, self._show_choices, "project", "focus", "settings")

    def _show_sentence(self) -> None:
        self.text.show_text(self._session.reasoning.text)
        self.text.mark(_underlines(self._session.reasoning))

    def _show_choices(self) -> None:
        session, settings = self._session, self._session.studio.settings
        reasoner = reasoner_choices(settings).get(settings.reasoner, settings.reasoner)
        self.reasoner.set_text(tr("Reason with {name}").format(name=reasoner), 200)
        count = f" × {session.order.count}" if session.order.count > 1 else ""
        seed = "" if session.order.seed is None else tr("seed {seed}").format(seed=session.order.seed)
        extras = (
            session.document.project.aspect + count,
            seed,
            tr("reference") if session.order.reference else "",
        )
        self.options.set_text(" · ".join(filter(None, extras)), 160)
        self.options.setVisible(not session.by_hand)
        drawing, action, tip = tr("Draw by hand"), tr("Copy prompt"), ""
        if not session.by_hand:
            drawing, action = tr("Draw with…"), tr("Generate")
            tip = QKeySequence("Ctrl+Enter").toString(QKeySequence.SequenceFormat.NativeText)
            try:
                names = " + ".join(each.label for each in session.studio.queue.generators(session.order))
                drawing = tr("Draw with {name}").format(name=names)
                self._warm_up(names)
                quote = session.studio.queue.quote(session.order)
                action = tr("Generate {count} · {price}").format(count=quote.count, price=quote.price_text)
            except StudioError as error:
                tip = str(error)
        self.generator.set_text(drawing, 220)
        self.generate.set_text(action)
        self.generate.setToolTip(as_tip(tip))

    def _warm_up(self, names: str) -> None:
        """Loads a service's library when it is chosen, so that Generate does not wait for it."""
        if names != self._warmed:
            self._warmed, session = names, self._session
            threading.Thread(target=session.studio.queue.warm_up, args=(session.order,), daemon=True).start()

    def _list_reasoners(self, menu: QMenu) -> None:
        studio = self._session.studio
        for name, title in reasoner_choices(studio.settings).items():
            add_item(menu, title, partial(studio.configure, reasoner=name), name == studio.settings.reasoner)
        menu.addSeparator()
        add_item(menu, tr("Connect a model…"), lambda: self._session.settings_wanted.emit("reasoners"))

    def _list_generators(self, menu: QMenu) -> None:
        session, settings = self._session, self._session.studio.settings
        chosen = () if session.by_hand else session.order.generators or (settings.generator,)
        labels = {name: make_generator(name, settings).label for name in GENERATORS}
        for name, label in labels.items():
            add_item(menu, label, partial(self._draw_with, name), name in chosen)
        add_item(menu, tr("By hand: Midjourney, Firefly"), lambda: session.set(by_hand=True), session.by_hand)
        menu.addSeparator()
        several = menu.addMenu(tr("Draw with several at once"))
        for name, label in labels.items():
            others = tuple(each for each in labels if (each in chosen) != (each == name))
            add_item(several, label, partial(self._draw_with, *others), name in chosen).setEnabled(
                bool(others)
            )
        add_item(menu, tr("Keys and models…"), lambda: session.settings_wanted.emit("generators"))

    def _draw_with(self, *names: str) -> None:
        session = self._session
        session.studio.configure(generator=names[0])
        session.set(by_hand=False, order=replace(session.order, generators=names if len(names) > 1 else ()))

    def _show_options(self) -> None:
        session = self._session
        if generators := session.attempt(lambda: session.studio.queue.generators(session.order)):
            Options(self.options, session, [generator.capabilities for generator in generators])


def _underlines(reasoning: Reasoning) -> Iterator[Span]:
    if reasoning.domains is None:
        return
    domains = reasoning.domains.value
    for words, token in ((domains.target_text, "target"), (domains.source_text, "source")):
        if words and (found := re.search(rf"(?<!\w){re.escape(words)}(?!\w)", reasoning.text)):
            look = QTextCharFormat()
            look.setFontUnderline(True)
            look.setUnderlineColor(colour(token))
            yield Span(*found.span(), look)
