"""A note, which is private unless it is marked for the client."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from cmig_studio.core.i18n import tr
from cmig_studio.core.project import Note
from cmig_studio.gui.icons import icon
from cmig_studio.gui.widgets.basics import Button, row, set_role
from cmig_studio.gui.widgets.text import TextBox


class NoteEditor(QWidget):
    edited = Signal(Note)

    def __init__(self, name: str, role: str = "", lines: tuple[int, int] = (1, 6)) -> None:
        super().__init__()
        self._note = Note()
        self.text = TextBox(name, name, role, lines=lines, paragraphs=True)
        self.text.edited.connect(lambda text: self._change(Note(text, self._note.for_client)))
        self.audience = Button(
            "",
            lambda: self._change(Note(self._note.text, not self._note.for_client)),
            tip=tr("A private note stays out of everything meant for the client. Click to switch."),
        )
        self.setLayout(row(self.text, self.audience, gap=4))
        self.show_note(self._note)

    def show_note(self, note: Note) -> None:
        self._note = note
        self.text.show_text(note.text)
        self.audience.set_text(tr("For client") if note.for_client else tr("Private"))
        self.audience.setIcon(icon("eye-line", "accent_text") if note.for_client else icon("lock-line"))
        set_role(self.audience, "alert" if note.for_client else "link")

    def _change(self, note: Note) -> None:
        self.show_note(note)
        self.edited.emit(note)
