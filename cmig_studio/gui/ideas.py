"""Metaphors proposed for a topic, each with its reason and a sketch."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from cmig_studio.core.i18n import tr
from cmig_studio.core.reasoning import Idea
from cmig_studio.gui.board.stage import Stage
from cmig_studio.gui.session import Session
from cmig_studio.gui.widgets.basics import (
    STRETCH,
    Button,
    Label,
    box,
    clear,
    column,
    row,
    scrolling,
)
from cmig_studio.gui.widgets.text import TextBox

ACROSS = 6
SKETCH_WIDTH = 512


class IdeaCard(QFrame):
    def __init__(self, session: Session, idea: Idea) -> None:
        super().__init__()
        self._session, self.idea = session, idea
        self.stage = Stage()
        self.stage.setCursor(Qt.CursorShape.PointingHandCursor)
        self.stage.setAccessibleName(tr("Open “{metaphor}”").format(metaphor=idea.text))
        self.stage.pressed.connect(self._open)
        self.show_sketch(None)
        words = column(
            Label(idea.text, "heading", wrap=True), Label(idea.why, "hint", wrap=True), gap=4, margins=(4, 0)
        )
        self.setLayout(column(self.stage, words, STRETCH, gap=4))

    def show_sketch(self, image: QImage | None) -> None:
        badges = [(tr("Sketch"), False), *([(tr("Cliché"), True)] if self.idea.cliche else [])]
        self.stage.show_picture(image, 1.0, badges, "")

    def _open(self) -> None:
        session, blank = self._session, self._session.metaphor
        metaphor = session.attempt(lambda: session.studio.adopt(self.idea, blank.id))
        if metaphor:
            session.open_metaphor(metaphor.id)
            session.set(view="strategies")
            session.update_steps(second_opinion=False)


class IdeasView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.cards: list[IdeaCard] = []
        self.topic = TextBox(tr("Brief"), tr("A topic, a headline or a whole article"), lines=(1, 5))
        self.topic.edited.connect(
            lambda text: session.document.change_project(tr("Edit the brief"), "brief", brief=text)
        )
        self.topic.entered.connect(self._propose)
        self.propose = Button(tr("Propose metaphors"), self._propose, "primary")
        self.hint = Label(
            tr("What is the client's piece about? “Middle managers are burning out” is enough."),
            "muted",
            wrap=True,
        )
        self._grid = QGridLayout()
        self._grid.setVerticalSpacing(16)
        for place in range(ACROSS):
            self._grid.setColumnStretch(place, 1)
        self._backlog = session.backlog()
        self._backlog.done.connect(self._sketched)
        asking = row(self.topic, self.propose, margins=(4, 0))
        content = column(
            asking, row(self.hint, margins=(4, 0)), self._grid, STRETCH, gap=12, margins=(12, 16)
        )
        self.setLayout(column(scrolling(box(content))))
        self.setFocusProxy(self.topic)
        session.watch(self, lambda: self.topic.show_text(session.document.project.brief), "project")

    def _propose(self) -> None:
        studio, topic = self._session.studio, self._session.document.project.brief
        if not studio.jobs.running("ideas"):
            studio.jobs.dismiss_all("ideas")
            self._session.run(
                tr("Looking for metaphors"), lambda task: studio.ideas(topic, task=task), self._show, "ideas"
            )

    def _show(self, ideas: list[Idea]) -> None:
        clear(self._grid)
        self.hint.setText(tr("Click one to open it as a metaphor in this project."))
        self.cards = [IdeaCard(self._session, idea) for idea in ideas]
        for index, card in enumerate(self.cards):
            self._grid.addWidget(card, *divmod(index, ACROSS))
        for idea in reversed(ideas):
            self._backlog.request(idea, partial(self._sketch, idea))

    def _sketch(self, idea: Idea) -> QImage:
        from cmig_studio.sketch.draw import to_image

        return to_image(self._session.studio.sketches.preview(idea), SKETCH_WIDTH)

    def _sketched(self, idea: Idea, result: QImage | Exception) -> None:
        for card in self.cards:
            if card.idea == idea and isinstance(result, QImage):
                card.show_sketch(result)
