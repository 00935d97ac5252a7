"""The cover's words, and each concept's picture and rationale."""

from PySide6.QtCore import QRectF, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from cmig_studio.core.i18n import tr, trn
from cmig_studio.gui.session import Session
from cmig_studio.gui.theme import colour
from cmig_studio.gui.widgets.basics import (
    STRETCH,
    Button,
    ElidedLabel,
    Label,
    clear,
    column,
    keeps_its_room,
    row,
)
from cmig_studio.gui.widgets.painting import paint_picture, paint_plate
from cmig_studio.gui.widgets.text import TextBox
from cmig_studio.studio.delivery import Concept

SIDE = 88
# So that a project of many metaphors does not hold up the window.
ROWS_AT_ONCE = 4


class ConceptRow(QWidget):
    def __init__(self, session: Session, concept: Concept, number: int) -> None:
        super().__init__()
        self._session, self._concept = session, concept
        title, count = " ".join(concept.reasoning.text.split()) or tr("Pictures"), len(concept.pictures)
        self.rationale = TextBox(
            tr("Rationale for “{metaphor}”").format(metaphor=title),
            tr("Two lines on why this works"),
            lines=(2, 5),
            paragraphs=True,
        )
        self.rationale.edited.connect(self._save)
        self.reset = Button(
            tr("Reset"), lambda: self._save(""), "link", tip=tr("Write it from the reasoning again.")
        )
        keeps_its_room(self.reset)
        tally = trn("{count} picture", "{count} pictures", count).format(count=count)
        head = row(ElidedLabel(f"{number}  {title}", "heading"), self.reset, Label(tally, "hint"))
        head.setStretch(0, 1)
        layout = column(head, self.rationale, STRETCH, gap=4)
        layout.setContentsMargins(SIDE + 12, 0, 0, 0)
        self.setLayout(layout)
        self.setMinimumHeight(SIDE)
        session.thumbnails.ready.connect(self._repaint)
        session.watch(self, self._refresh, "metaphor")

    def paintEvent(self, event: QPaintEvent) -> None:
        place = QRectF(0, 0, SIDE, SIDE)
        with QPainter(self) as painter:
            paint_plate(painter, place, colour("field"))
            if image := self._session.thumbnails.get(self._concept.pictures[0]):
                paint_picture(painter, image, place)

    def _repaint(self) -> None:
        self.update()

    def _save(self, text: str) -> None:
        self._session.attempt(
            lambda: self._session.studio.delivery.set_rationale(self._concept.metaphor.id, text)
        )
        if not text and self.rationale.toPlainText():
            self.rationale.show_text(self._concept.suggested_rationale)

    def _refresh(self) -> None:
        own, suggested = (
            self._session.document.metaphor(self._concept.metaphor.id).rationale,
            self._concept.suggested_rationale,
        )
        self.reset.setVisible(bool(own))
        # A field that was just emptied stays empty to type in, and shows what the deck would say.
        self.rationale.setPlaceholderText(suggested or self.rationale.placeholderText())
        if own or self.rationale.toPlainText() or not self.rationale.hasFocus():
            self.rationale.show_text(own or suggested)


class Concepts(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._concepts: list[Concept] = []
        self.rows: list[ConceptRow] = []
        self.title = self._field("title", tr("Title"), tr("Rename the project"))
        self.brief = self._field("brief", tr("The brief"), tr("Edit the brief"))
        self._list = column(gap=16)
        self._more = QTimer(self, singleShot=True, interval=0)
        self._more.timeout.connect(self._add_rows)
        heading = Label(
            tr("Two lines on each concept. Its pick, or else its best-rated picture, leads."),
            "hint",
            wrap=True,
        )
        cover = Label(tr("On the cover"), "hint")
        self.setLayout(column(cover, self.title, self.brief, 8, heading, self._list))

    def show_concepts(self, concepts: list[Concept]) -> None:
        if list(map(_shown, concepts)) != list(map(_shown, self._concepts)):
            clear(self._list)
            self._concepts, self.rows = concepts, []
            self._add_rows()

    def _field(self, name: str, title: str, undo_label: str) -> TextBox:
        document = self._session.document
        field = TextBox(title, title, lines=(1, 3), paragraphs=name == "brief")
        field.edited.connect(lambda text: document.change_project(undo_label, name, **{name: text}))
        self._session.watch(field, lambda: field.show_text(getattr(document.project, name)), "project")
        return field

    def _add_rows(self) -> None:
        for concept in self._concepts[len(self.rows) :][:ROWS_AT_ONCE]:
            self.rows.append(ConceptRow(self._session, concept, len(self.rows) + 1))
            self._list.addWidget(self.rows[-1])
        if len(self.rows) < len(self._concepts):
            self._more.start()


def _shown(concept: Concept) -> tuple[object, ...]:
    return concept.reasoning, concept.pictures[0].id, len(concept.pictures)
