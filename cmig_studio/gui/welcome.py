"""The first screen: examples, ideas from a brief, and the way to connect a model."""

from functools import partial
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from cmig_studio.core.i18n import tr
from cmig_studio.gui.session import Session
from cmig_studio.gui.widgets.basics import STRETCH, Button, Label, box, column, row
from cmig_studio.gui.widgets.flow import FlowLayout
from cmig_studio.reasoning import steps
from cmig_studio.studio import edits
from cmig_studio.studio.sample import make_sample
from cmig_studio.studio.thinking import literal_advice

if TYPE_CHECKING:
    from cmig_studio.gui.window import Window

# In English whatever the window's language, since that is what the built-in reasoner reads.
EXAMPLES = (
    "The crowd was a roaring river",
    "Time is money",
    "My lawyer is a shark",
    "Inflation is devouring our savings",
    "Her memory is a sieve",
    "The city is a beehive",
)
WIDTH = 800


class Welcome(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.heading, self.advice = Label(role="display", wrap=True), Label(role="muted", wrap=True)
        self.examples = [Button(text, partial(self._try, text)) for text in EXAMPLES]
        flow = FlowLayout(8)
        for example in self.examples:
            flow.addWidget(example)
        self.ideas = Button(tr("Get ideas from a brief"), lambda: session.set(view="ideas"))
        self.connect_model = Button(tr("Connect a model"), lambda: session.settings_wanted.emit("reasoners"))
        self.sample = Button(tr("Open the sample"), lambda: open_sample(cast("Window", self.window())))
        cards = row(
            _card(
                tr("New here?"),
                tr("Look round a finished project: one brief, three concepts and a pick."),
                self.sample,
            ),
            _card(
                tr("Only have a topic?"),
                tr("Paste a headline or an article, and pick from a dozen metaphors."),
                self.ideas,
            ),
            _card(
                tr("Want finished pictures?"),
                tr("Reasoning and sketches work offline. Add OpenAI, Gemini, FLUX or Ollama when you like."),
                self.connect_model,
            ),
        )
        self._try_heading = Label(tr("Try one"), "heading")
        content = box(column(self.heading, self.advice, 16, self._try_heading, flow, 24, cards))
        content.setFixedWidth(WIDTH)
        layout = column(STRETCH, row(STRETCH, content, STRETCH), STRETCH, margins=(16, 16))
        layout.setStretch(0, 2)
        layout.setStretch(2, 3)
        self.setLayout(layout)
        session.watch(self, self._refresh, "metaphor", "focus")

    def _refresh(self) -> None:
        reasoning = self._session.reasoning
        if reasoning.text.strip() and not steps.out_of_date(reasoning):
            self.heading.setText(tr("No metaphor here yet"))
            self.advice.setText(literal_advice())
        else:
            self.heading.setText(tr("Turn a metaphor into a picture"))
            self.advice.setText(
                tr("Type one above. See how it is read, correct it, and watch three treatments change.")
            )

    def _try(self, text: str) -> None:
        # Not typing, so that Undo brings back what was there.
        self._session.edit(edits.set_text(text)._replace(typing=""))
        if steps.out_of_date(self._session.reasoning):
            self._session.update_steps()


def open_sample(window: "Window") -> None:
    session = window.session
    if not session.studio.jobs.running("sample"):
        session.run(tr("Drawing the sample project"), make_sample, window.open, kind="sample")


def _card(title: str, text: str, action: Button) -> QWidget:
    body = Label(text, "muted", wrap=True)
    body.setAlignment(Qt.AlignmentFlag.AlignTop)
    card = box(column(Label(title, "heading"), body, STRETCH, action, margins=(16, 16)), "card")
    card.setFixedWidth((WIDTH - 16) // 3)
    return card
