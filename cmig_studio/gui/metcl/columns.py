"""The three columns: the head, the combination and the modifier."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from cmig_studio.core.i18n import tr
from cmig_studio.core.prototypes import ROLES, Role
from cmig_studio.gui.metcl.editor import PropertyEditor
from cmig_studio.gui.metcl.rows import HEIGHT, TICK, Line, PropertyList
from cmig_studio.gui.session import Session
from cmig_studio.gui.steps.attributes import ChipEntry
from cmig_studio.gui.widgets.basics import (
    STRETCH,
    Button,
    ElidedLabel,
    Label,
    as_tip,
    column,
    icon_button,
    row,
)
from cmig_studio.metcl.combination import (
    READINGS_SHOWN,
    Inherited,
    Pair,
    Reading,
    Verdict,
    obstacle,
    readings,
)
from cmig_studio.studio import blend_edits


class _Column(QWidget):
    def __init__(self, session: Session, *, editable: bool) -> None:
        super().__init__()
        self._session = session
        self.title = ElidedLabel(role="hint")
        self.title.setFixedHeight(HEIGHT)
        self._heading = row(TICK, self.title, gap=0)
        self._heading.setStretch(1, 1)
        self.list = PropertyList(editable=editable)
        self.list.toggled.connect(lambda name, kept: session.edit(blend_edits.keep_property(name, kept)))
        self._foot = column(gap=4, margins=(TICK - 4, 0))
        self.setLayout(column(self._heading, self.list, self._foot, STRETCH, gap=0))

    def _is_kept(self, name: str) -> bool:
        return blend_edits.as_attribute(name).casefold() in map(str.casefold, self._session.reasoning.kept)


class SideColumn(_Column):
    def __init__(self, session: Session, role: Role) -> None:
        super().__init__(session, editable=True)
        self._role = role
        self.list.edit_wanted.connect(lambda button: PropertyEditor(session, role, button))
        self.reset = Button(
            tr("edited by you · Reset"), lambda: session.edit(blend_edits.reset_prototype(role)), "link"
        )
        self._heading.addWidget(self.reset)
        self._heading.addSpacing(HEIGHT)
        self.add, self.entry = Button(tr("+ add"), self.ask, "link"), ChipEntry()
        self._foot.addWidget(self.add)
        self._foot.addWidget(self.entry)

    def show_side(self, pair: Pair, verdicts: Sequence[Verdict]) -> None:
        prototype = pair.side(self._role)
        title = tr("{concept} · head") if self._role == "head" else tr("{concept} · modifier")
        self.title.setText(title.format(concept=prototype.concept))
        self.add.setAccessibleName(tr("Add a property of {concept}").format(concept=prototype.concept))
        self.reset.setVisible(prototype.edited)
        self.list.show_lines(
            [
                Line(
                    each.name,
                    each.probability,
                    each.role,
                    each.reason,
                    self._is_kept(each.name),
                    dimmed=each.fate in ("dropped", "blocked"),
                    blocked=each.fate == "blocked",
                )
                for each in verdicts
                if each.role == self._role
            ]
        )

    def ask(self) -> None:
        self.entry.ask(tr("Such as: restless, not tame"), "", self._add)

    def _add(self, words: str) -> None:
        if edit := self._session.attempt(lambda: blend_edits.add_properties(self._role, words)):
            self._session.edit(edit)


class CombinedColumn(_Column):
    """The best reading, with the tied and the next-best ones a click away."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, editable=False)
        self._pair: Pair | None = None
        self._place = 0
        self.rank = Label(role="hint")
        self.previous = icon_button(
            "arrow-left-s-line", tr("Previous reading"), lambda: self._turn(-1), "link"
        )
        self.next = icon_button("arrow-right-s-line", tr("Next-best reading"), lambda: self._turn(1), "link")
        self._heading.addSpacing(8)
        for widget in (self.rank, self.previous, self.next):
            self._heading.addWidget(widget)
        self._heading.addSpacing(HEIGHT - 4)
        self.why_none = Label(role="hint", wrap=True)
        self.why_none.setIndent(4)
        self._foot.addWidget(self.why_none)

    def show_pair(self, pair: Pair, *, is_whole: bool) -> Reading | None:
        """Returns the reading that is on show."""
        self._place, self._pair = self._place if pair == self._pair else 0, pair
        found = readings(pair, READINGS_SHOWN)
        reading = found[self._place] if found else None
        self.title.setText(pair.title)
        self._show_rank(found)
        if reading is None:
            self.why_none.say(obstacle(pair) if is_whole else tr("Both concepts need properties first."))
            self.list.show_lines([])
            return None
        self.why_none.hide()
        marked = [Inherited(name, 1, role) for role in ROLES for name in pair.side(role).marked]
        self.list.show_lines(
            [
                Line(
                    each.name,
                    each.probability,
                    each.origin,
                    pair.provenance(each.origin),
                    self._is_kept(each.name),
                )
                for each in (*marked, *reading.properties)
            ]
        )
        return reading

    def _show_rank(self, found: list[Reading]) -> None:
        for widget in (self.rank, self.previous, self.next):
            widget.setVisible(len(found) > 1)
        if len(found) > 1:
            best, shown = found[0].scenario, found[self._place]
            if shown.tied:
                self.rank.setText(tr("tied for best") if found[1].tied else tr("best reading"))
            else:
                self.rank.setText(tr("{share:.0%} as likely").format(share=shown.scenario.share_of(best)))
            tip = tr("Scenario probability: {probability:.3g}").format(probability=shown.scenario.probability)
            self.rank.setToolTip(as_tip(tip))
            self.previous.setEnabled(self._place > 0)
            self.next.setEnabled(self._place < len(found) - 1)

    def _turn(self, step: int) -> None:
        self._place = min(max(self._place + step, 0), READINGS_SHOWN - 1)
        self._session.touch("focus")
