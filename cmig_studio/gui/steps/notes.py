"""The brief, and the notes on the project and on the metaphor."""

from PySide6.QtWidgets import QWidget

from cmig_studio.core.i18n import tr
from cmig_studio.gui.session import Session
from cmig_studio.gui.widgets.basics import column
from cmig_studio.gui.widgets.note import NoteEditor
from cmig_studio.gui.widgets.text import TextBox


class NotesEditor(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, document = session, session.document
        self.brief = TextBox(
            tr("Brief"), tr("The client's brief. It goes on the deck's cover."), lines=(2, 8), paragraphs=True
        )
        self.on_project = NoteEditor(tr("Note on the project"))
        self.on_metaphor = NoteEditor(tr("Note on this metaphor"))
        self.brief.edited.connect(
            lambda text: document.change_project(tr("Edit the brief"), "brief", brief=text)
        )
        self.on_project.edited.connect(
            lambda note: document.change_project(tr("Edit the note"), "note", note=note)
        )
        self.on_metaphor.edited.connect(
            lambda note: document.change_metaphor(session.metaphor.id, tr("Edit the note"), "note", note=note)
        )
        self.setLayout(column(self.brief, self.on_project, self.on_metaphor))
        session.watch(self, self._refresh, "project", "metaphor", "focus")

    def _refresh(self) -> None:
        project = self._session.document.project
        self.brief.show_text(project.brief)
        self.on_project.show_note(project.note)
        self.on_metaphor.show_note(self._session.metaphor.note)
