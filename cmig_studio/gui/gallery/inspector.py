"""The selected picture's marks, notes, pins, scores and recipe."""

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from cmig_studio.core.i18n import tr, trn
from cmig_studio.core.picture import Picture, Pin
from cmig_studio.core.project import Note
from cmig_studio.core.strategy import strategy_title
from cmig_studio.core.styles import style_name
from cmig_studio.gui import culling, transfer
from cmig_studio.gui.board.scores import ScoreCard
from cmig_studio.gui.session import Session
from cmig_studio.gui.widgets.basics import (
    STRETCH,
    Button,
    Label,
    box,
    column,
    icon_button,
    row,
)
from cmig_studio.gui.widgets.choices import Segments, Stars
from cmig_studio.gui.widgets.note import NoteEditor
from cmig_studio.gui.widgets.notice import Notice
from cmig_studio.gui.widgets.side import SidePanel
from cmig_studio.studio import browsing, pins
from cmig_studio.studio.orders import dollars

WIDTH = 328


class PinRow(QWidget):
    def __init__(self, session: Session, index: int) -> None:
        super().__init__()
        self._session, self._index = session, index
        self.note = NoteEditor(tr("Note on pin {number}").format(number=index + 1), "quiet")
        self.note.edited.connect(self._write)
        self.remove = icon_button(
            "close-line",
            tr("Remove the pin"),
            lambda: pins.remove_pin(session.document, session.selection[0], index),
            "link",
        )
        self.setLayout(row(Label(str(index + 1), "heading"), self.note, self.remove, gap=4))

    def _write(self, note: Note) -> None:
        picture = self._session.selected[0]
        pins.change_pin(
            self._session.document,
            picture.id,
            self._index,
            replace(picture.marks.pins[self._index], note=note),
        )


class Inspector(SidePanel):
    def __init__(self, session: Session) -> None:
        super().__init__(WIDTH)
        self._session, document = session, session.document
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self.title, self.facts = Label(role="heading", wrap=True), Label(role="hint", wrap=True)
        self.problem = Notice()
        self.stars = Stars()
        self.flags = Segments(tr("Flag"), {"pick": tr("Pick"), "none": tr("None"), "reject": tr("Reject")})
        self.note = NoteEditor(tr("Note on this picture"), "quiet", lines=(1, 8))
        self.pins: list[PinRow] = []
        self.add_pin = Button(
            tr("Add a pin"), self._add_pin, "link", tip=tr("Or click, or drag a box, on the large picture")
        )
        self.scores = ScoreCard(session)
        self.prompt = Label(role="hint", wrap=True)
        self.prompt.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.branch = Button(
            tr("Branch from this picture"), lambda: culling.branch(session, session.selected[0])
        )
        self._pin_rows = column(gap=4)
        self._marks = box(row(self.stars, STRETCH, self.flags))
        self._details = box(
            column(self.note, self._pin_rows, self.add_pin, self.scores, self.branch, self.prompt, gap=10)
        )
        content = column(
            self.title,
            self.facts,
            self.problem,
            self._marks,
            self._details,
            STRETCH,
            gap=10,
            margins=(16, 16),
        )
        self.hold(box(content))

        self.stars.rated.connect(lambda stars: culling.rate(session, stars))
        self.flags.chosen.connect(lambda flag: culling.flag(session, flag))
        self.note.edited.connect(
            lambda note: document.mark(session.selection[:1], tr("Edit the note"), "note", note=note)
        )
        session.thumbnails.ready.connect(self._show_problem)
        session.watch(self, self._refresh, "picture", "focus", "metaphor", "settings")

    def _refresh(self) -> None:
        pictures = self._session.selected
        self._marks.setVisible(bool(pictures))
        self._details.setVisible(len(pictures) == 1)
        self._show_problem()
        self.stars.show_stars(min((each.marks.stars for each in pictures), default=0))
        flags = {each.marks.flag for each in pictures}
        self.flags.show_choice(flags.pop() if len(flags) == 1 else None)
        if len(pictures) == 1:
            self._show_one(pictures[0])
        else:
            count = trn("{count} picture selected", "{count} pictures selected", len(pictures))
            self.title.setText(count.format(count=len(pictures)) if pictures else tr("Select a picture"))
            self.facts.setText(
                tr("0–5 rate, P picks, X rejects, U unflags.\nE views one, C compares two, N surveys nine.")
            )

    def _show_one(self, picture: Picture) -> None:
        document, recipe = self._session.document, picture.recipe
        self.title.setText((recipe.text or document.reasoning_of(picture).text or tr("Imported"))[:300])
        facts = (
            strategy_title(recipe.strategy),
            recipe.model or recipe.generator,
            f"{picture.width} × {picture.height}",
            "" if recipe.seed is None else tr("seed {seed}").format(seed=recipe.seed),
            style_name(recipe.style),
            dollars(recipe.cost) if recipe.cost else "",
        )
        self.facts.setText(" · ".join(filter(None, facts)))
        self.note.show_note(picture.marks.note)
        self.scores.show_picture(picture)
        self.prompt.setText(recipe.prompt[:2000])
        self.branch.setVisible(document.version(picture.version) is not None)
        self._show_pins(picture.marks.pins)

    def _show_pins(self, shown: tuple[Pin, ...]) -> None:
        while len(self.pins) < len(shown):
            self.pins.append(PinRow(self._session, len(self.pins)))
            self._pin_rows.addWidget(self.pins[-1])
        for index, pin_row in enumerate(self.pins):
            pin_row.setVisible(index < len(shown))
            if index < len(shown):
                pin_row.note.show_note(shown[index].note)

    def focus_last_pin(self) -> None:
        self._refresh()
        self.pins[len(self._session.selected[0].marks.pins) - 1].note.text.setFocus()

    def _show_problem(self) -> None:
        session = self._session
        first = session.document.picture(session.selection[0]) if session.selection else None
        if first and session.document.is_trashed(first):
            self.problem.say(
                tr("In the trash."),
                {tr("Restore"): lambda: browsing.restore(session.document, session.selection)},
            )
        elif first and first.id in session.thumbnails.faults:
            self.problem.say(
                session.thumbnails.faults[first.id],
                {tr("Locate…"): lambda: transfer.locate(self, session, first)},
                failure=True,
            )
        else:
            self.problem.say("")

    def _add_pin(self) -> None:
        pins.add_pin(self._session.document, self._session.selection[0], Pin(0.5, 0.5))
        if self._session.view == "compare":
            self.focus_last_pin()
        else:
            self._session.look_closer("single")
