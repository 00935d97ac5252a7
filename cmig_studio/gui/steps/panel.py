"""The side panel: the five steps, then what belongs to the look and the project."""

from PySide6.QtWidgets import QWidget

from cmig_studio.core.i18n import tr
from cmig_studio.gui.session import Session
from cmig_studio.gui.steps.attributes import AttributesSection
from cmig_studio.gui.steps.domains import DomainsSection, MeaningSection
from cmig_studio.gui.steps.folding import Folding
from cmig_studio.gui.steps.notes import NotesEditor
from cmig_studio.gui.steps.prompt import PromptSection
from cmig_studio.gui.steps.strategy import StrategySection
from cmig_studio.gui.steps.style import StyleEditor, style_title
from cmig_studio.gui.widgets.basics import STRETCH, box, column


class StepsPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.domains = DomainsSection(session)
        self.meaning = MeaningSection(session)
        self.attributes = AttributesSection(session)
        self.strategy = StrategySection(session)
        self.prompt = PromptSection(session)
        self.look = Folding(tr("Style"), lambda: StyleEditor(session))
        self.pictograms = Folding(tr("Pictograms"), self._pictogram_buttons)
        self.notes = Folding(tr("Brief and notes"), lambda: NotesEditor(session))
        self._later_steps = box(
            column(self.meaning, 12, self.attributes, 8, self.strategy, 12, self.prompt, gap=0)
        )
        extras = column(self.look, self.pictograms, self.notes, gap=4)
        self.setLayout(column(self.domains, self._later_steps, extras, STRETCH, gap=12, margins=(16, 12)))
        session.watch(self, self._refresh, "metaphor", "focus", "project")

    def _refresh(self) -> None:
        figurative, project = self._session.reasoning.figurative, self._session.document.project
        self._later_steps.setVisible(figurative)
        self.pictograms.setVisible(figurative)
        self.look.summary.setText(style_title(project.style))
        self.notes.summary.setText(project.brief[:200] or self._session.metaphor.note.text[:200])

    def _pictogram_buttons(self) -> QWidget:
        from cmig_studio.gui.steps.pictograms import PictogramButtons

        return PictogramButtons(self._session)
