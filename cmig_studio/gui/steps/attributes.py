"""Step 3: the attributes, as chips that are struck through when removed."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget
from shiboken6 import isValid

from cmig_studio.core.i18n import tr
from cmig_studio.core.reasoning import Attribute
from cmig_studio.gui.session import Session
from cmig_studio.gui.steps.section import Byline, heading
from cmig_studio.gui.widgets.basics import (
    Button,
    Label,
    add_item,
    as_tip,
    column,
    popup_menu,
    restyle,
    set_role,
)
from cmig_studio.gui.widgets.flow import FlowLayout
from cmig_studio.studio import edits
from cmig_studio.studio.edits import Edit

MAX_ENTRY = 200


class Chip(Button):
    pointed = Signal(bool)
    rename_wanted = Signal()
    menu_wanted = Signal()

    def __init__(self) -> None:
        super().__init__(role="chip")
        self.attribute = Attribute("")
        self.setCheckable(True)

    def show_attribute(self, attribute: Attribute) -> None:
        self.attribute = attribute
        self.set_text(attribute.name, 200)
        self.setChecked(attribute.kept)
        self.setToolTip(as_tip(attribute.reason))
        self.setAccessibleDescription(attribute.reason)
        restyle(self, "removed", not attribute.kept)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Enter, QEvent.Type.FocusIn, QEvent.Type.Leave, QEvent.Type.FocusOut):
            self.pointed.emit(event.type() in (QEvent.Type.Enter, QEvent.Type.FocusIn))
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_F2:
            self.rename_wanted.emit()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_wanted.emit()


class ChipEntry(QLineEdit):
    """Asks for a few words. Enter or a click elsewhere keeps them; Escape does not."""

    def __init__(self) -> None:
        super().__init__()
        self._then: Callable[[str], object] | None = None
        self._came_from: QWidget | None = None
        set_role(self, "chip")
        self.setMaxLength(MAX_ENTRY)
        self.returnPressed.connect(self._finish)
        self.hide()

    def ask(self, question: str, text: str, then: Callable[[str], object]) -> None:
        self._finish()
        self._then, self._came_from = then, self.window().focusWidget()
        self.setPlaceholderText(question)
        self.setAccessibleName(question)
        self.setText(text)
        self.selectAll()
        self.show()
        self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.clear()
            self._finish()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self._finish()

    def _finish(self) -> None:
        then, self._then = self._then, None
        if then:
            if self.hasFocus() and self._came_from and isValid(self._came_from):
                self._came_from.setFocus()
            self.hide()
            if self.text().strip():
                then(self.text())


class AttributesSection(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.chips: list[Chip] = []
        self.add = Button(tr("+ add"), self._add, "new-chip")
        self.add.setAccessibleName(tr("Add an attribute"))
        self.entry = ChipEntry()
        self.reason = Label(role="hint", wrap=True)
        self.reason.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.reason.setFixedHeight(32)
        self._flow = FlowLayout()
        self._flow.addWidget(self.add)
        title = heading(3, tr("Attributes"), Byline(session, "attributes"))
        self.setLayout(column(title, self._flow, self.entry, self.reason, gap=6))
        session.watch(self, self._refresh, "metaphor", "focus")

    def _refresh(self) -> None:
        # The chips keep their order, kept or not, so that none moves under the pointer.
        attributes = self._session.reasoning.chips
        while len(self.chips) < len(attributes):
            self._make_chip()
        for index, chip in enumerate(self.chips):
            chip.setVisible(index < len(attributes))
            if index < len(attributes):
                chip.show_attribute(attributes[index])
        self.reason.setText(self._explanation(attributes))

    def _explanation(self, attributes: tuple[Attribute, ...]) -> str:
        if not attributes:
            return tr("Add a few words for what the source is like.")
        if lit := next((each for each in attributes if each.name == self._session.lit_attribute), None):
            return f"{lit.name}: {lit.reason}"
        return tr("Click to keep or remove, right-click to rename. Point at one for its reason.")

    def _make_chip(self) -> None:
        session, chip = self._session, Chip()
        chip.clicked.connect(lambda kept: session.edit(edits.keep_attribute(chip.attribute.name, kept)))
        chip.pointed.connect(lambda on: session.set(lit_attribute=chip.attribute.name if on else ""))
        chip.rename_wanted.connect(lambda: self._rename(chip.attribute))
        chip.menu_wanted.connect(lambda: self._offer(chip))
        self._flow.removeWidget(self.add)
        self._flow.addWidget(chip)
        self._flow.addWidget(self.add)
        self.chips.append(chip)

    def _offer(self, chip: Chip) -> None:
        attribute, menu = chip.attribute, popup_menu(self)
        add_item(menu, tr("Rename"), lambda: self._rename(attribute))
        add_item(menu, tr("Edit the reason"), lambda: self._explain(attribute))
        if attribute.edited:
            title = tr("Reset to the reasoner's") if attribute.proposed else tr("Delete")
            add_item(menu, title, lambda: self._session.edit(edits.reset_attribute(attribute.name)))
        menu.popup(chip.mapToGlobal(chip.rect().bottomLeft()))

    def _add(self) -> None:
        self._ask(tr("A quality, such as “restless”"), "", edits.keep_attribute)

    def _rename(self, attribute: Attribute) -> None:
        self._ask(tr("New name"), attribute.name, lambda name: edits.rename_attribute(attribute.name, name))

    def _explain(self, attribute: Attribute) -> None:
        self._ask(tr("Reason"), attribute.reason, lambda reason: edits.set_reason(attribute.name, reason))

    def _ask(self, question: str, text: str, edit: Callable[[str], Edit]) -> None:
        self.entry.ask(
            question, text, lambda answer: self._session.edit(edit(answer)) if answer != text else None
        )
