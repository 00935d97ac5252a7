"""The Privacy page: what may leave the computer, and what is checked."""

from PySide6.QtWidgets import QCheckBox, QLayout, QWidget

from cmig_studio.core.i18n import tr
from cmig_studio.gui.session import Session
from cmig_studio.gui.widgets.basics import STRETCH, Label, box, column, literal, row, scrolling, set_role
from cmig_studio.gui.widgets.notice import Notice
from cmig_studio.studio import connections

# From the edge of a check box to its text.
INDENT = 24


class PrivacyPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._studio = session.studio
        self.switches: dict[str, QCheckBox] = {}
        self.conflict, self.unchecked = Notice(), Label(role="muted", wrap=True)
        local_only = self._switch(
            "local_only",
            tr("Nothing leaves this computer"),
            tr(
                "Blocks every service that is not on this computer, and model downloads too. A server on "
                "another machine in your studio counts as outside."
            ),
        )
        check_prompts = self._switch(
            "check_prompts",
            tr("Check prompts for generators that check nothing"),
            tr(
                "Sends each such prompt to OpenAI's free moderation service first, with your OpenAI key. "
                "A prompt that is flagged, or can't be checked, is not drawn."
            ),
        )
        sent = tr(
            "A reasoner gets the metaphor, its steps and the topic of Ideas, and pictures only if it "
            "writes the captions. A generator gets the prompt, the style and any reference picture. "
            "Your notes are never sent, and a key goes only to its own service."
        )
        content = column(
            local_only,
            check_prompts,
            self.conflict,
            column(Label(tr("What goes unchecked"), "heading"), self.unchecked, gap=4),
            column(Label(tr("What a service is sent"), "heading"), Label(sent, "muted", wrap=True), gap=4),
            STRETCH,
            gap=24,
            margins=(24, 20),
        )
        self.setLayout(column(scrolling(box(content))))
        session.watch(self, self._refresh, "settings")

    def _switch(self, setting: str, title: str, explanation: str) -> QLayout:
        self.switches[setting] = switch = QCheckBox(literal(title))
        set_role(switch, "heading")
        switch.setAccessibleDescription(explanation)
        switch.clicked.connect(lambda on: self._studio.configure(**{setting: on}))
        return column(switch, row(INDENT, Label(explanation, "muted", wrap=True), gap=0), gap=4)

    def _refresh(self) -> None:
        settings = self._studio.settings
        for setting, switch in self.switches.items():
            switch.setChecked(getattr(settings, setting))
        names = ", ".join(each.title for each in connections.generators(self._studio) if not each.moderated)
        if settings.check_prompts:
            unchecked = tr("The pictures from these generators, though their prompts are checked: {names}.")
        else:
            unchecked = tr("Both the prompts and the pictures of these generators: {names}.")
        always = tr(
            "Nothing checks imported pictures, or what a language model on your own machine writes. "
            "The moderation of each cloud service, and a model's own safety checker, always stay on."
        )
        self.unchecked.setText(f"{unchecked.format(names=names)}\n{always}")
        conflict = tr(
            "The check can't reach OpenAI while nothing leaves this computer, so these won't draw: {names}."
        )
        both = settings.local_only and settings.check_prompts
        self.conflict.say(conflict.format(names=names) if both else "", failure=True)
