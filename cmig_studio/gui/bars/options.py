"""The options of the next Generate. Only those that a chosen generator supports are shown."""

from msgspec.structs import replace
from PySide6.QtCore import QRegularExpression
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from cmig_studio.core.aspect import ASPECTS
from cmig_studio.core.i18n import tr
from cmig_studio.generators.base import Capabilities
from cmig_studio.gui.session import Session
from cmig_studio.gui.widgets.basics import Label
from cmig_studio.gui.widgets.choices import Segments
from cmig_studio.gui.widgets.popover import Popover
from cmig_studio.studio.orders import LAYOUT

COUNTS = (1, 2, 3, 4, 6)
# A service lists its default first; a person expects these in rising order.
_RISING = {"low": -2, "medium": -1}


class Options(Popover):
    def __init__(self, anchor: QWidget, session: Session, able: list[Capabilities]) -> None:
        super().__init__(anchor)
        self._session, order = session, session.order
        self._form = QFormLayout()
        self._form.setContentsMargins(16, 16, 16, 16)
        self._form.setSpacing(8)

        aspects = {each: each for each in ASPECTS if all(each in can.aspects for can in able)}
        self.aspect = self._segments(tr("Aspect ratio"), aspects, session.document.project.aspect)
        self.aspect.chosen.connect(lambda aspect: session.studio.set_look(aspect=aspect))
        self.count = self._segments(
            tr("For each strategy"), {str(n): str(n) for n in COUNTS}, str(order.count)
        )
        self.count.chosen.connect(lambda count: self._change(count=int(count)))
        self._form.addRow("", Label(tr("With several, the one that scores best is marked."), "hint"))

        if qualities := [quality for can in able for quality in can.qualities]:
            current = order.quality if order.quality in qualities else qualities[0]
            qualities.sort(key=lambda each: _RISING.get(each, 0))
            self.quality = self._segments(tr("Quality"), {each: each for each in qualities}, current)
            self.quality.chosen.connect(lambda quality: self._change(quality=quality))
        if any(can.max_seed is not None for can in able):
            self._add_seed()
        if any(can.reference for can in able):
            self._add_reference()
        self.open(self._form)

    def _segments(self, name: str, titles: dict[str, str], current: str) -> Segments:
        segments = Segments(name, titles)
        segments.show_choice(current)
        self._form.addRow(Label(name, "muted"), segments)
        return segments

    def _add_seed(self) -> None:
        # A spin box would stop at 31 bits.
        seed = self._session.order.seed
        self.seed = QLineEdit("" if seed is None else str(seed), placeholderText=tr("A new one each time"))
        self.seed.setAccessibleName(tr("Seed"))
        self.seed.setValidator(QRegularExpressionValidator(QRegularExpression("[0-9]{0,20}"), self))
        self.seed.textEdited.connect(lambda text: self._change(seed=int(text) if text else None))
        self._form.addRow(Label(tr("Seed"), "muted"), self.seed)

    def _add_reference(self) -> None:
        session = self._session
        self.reference = QComboBox()
        self.reference.setAccessibleName(tr("Reference image"))
        self.reference.addItem(tr("None"), "")
        self.reference.addItem(tr("Each strategy's sketch, as the layout"), LAYOUT)
        if session.order.reference not in ("", LAYOUT, *session.selection[:1]):
            self.reference.addItem(tr("The picture chosen earlier"), session.order.reference)
        if session.selection:
            self.reference.addItem(tr("The selected picture"), session.selection[0])
        self.reference.setCurrentIndex(self.reference.findData(session.order.reference))
        self.reference.activated.connect(lambda: self._change(reference=self.reference.currentData()))
        self._form.addRow(Label(tr("Reference image"), "muted"), self.reference)

    def _change(self, **fields: object) -> None:
        session = self._session
        session.attempt(lambda: session.set(order=replace(session.order, **fields)))
