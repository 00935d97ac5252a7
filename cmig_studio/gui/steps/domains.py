"""Steps 1 and 2: the domains and the meaning."""

from PySide6.QtWidgets import QGridLayout, QWidget

from cmig_studio.core.i18n import tr
from cmig_studio.gui.session import Session
from cmig_studio.gui.steps.section import Byline, heading
from cmig_studio.gui.widgets.basics import Label, column, icon_button
from cmig_studio.gui.widgets.text import TextBox
from cmig_studio.studio import edits


class DomainsSection(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.target = TextBox(tr("Target"), lines=(1, 2))
        self.source = TextBox(tr("Source"), lines=(1, 2))
        self.swap = icon_button(
            "arrow-left-right-line", tr("Swap target and source"), lambda: session.edit(edits.swap_domains())
        )
        self.notes = Label(role="hint", wrap=True)
        self.target.edited.connect(lambda text: session.edit(edits.set_domains(target=text)))
        self.source.edited.connect(lambda text: session.edit(edits.set_domains(source=text)))

        grid = QGridLayout()
        grid.setSpacing(2)
        grid.addWidget(Label(tr("Target: what it is about"), "hint"), 0, 0, 1, 2)
        grid.addWidget(Label(tr("Source: what it is like"), "hint"), 0, 2)
        for place, widget in enumerate((self.target, self.swap, self.source)):
            grid.addWidget(widget, 1, place)
            grid.setColumnStretch(place, place != 1)
        self.setLayout(column(heading(1, tr("Domains"), Byline(session, "domains")), grid, self.notes, gap=4))
        session.watch(self, self._refresh, "metaphor", "focus", "settings")

    def _refresh(self) -> None:
        reasoning = self._session.reasoning
        self.target.show_text(reasoning.target)
        self.source.show_text(reasoning.source)
        self.swap.setEnabled(bool(reasoning.target or reasoning.source))
        self.notes.say(" ".join(self._session.studio.notes_on(reasoning)))


class MeaningSection(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.meaning = TextBox(tr("Meaning"), tr("What it says, in plain words"), lines=(1, 4))
        self.meaning.edited.connect(lambda text: session.edit(edits.set_meaning(text)))
        self.setLayout(column(heading(2, tr("Meaning"), Byline(session, "meaning")), self.meaning, gap=4))
        session.watch(self, self._refresh, "metaphor", "focus")

    def _refresh(self) -> None:
        self.meaning.show_text(self._session.reasoning.meaning_text)
