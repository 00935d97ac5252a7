"""Edits one property of a prototype. Each change takes effect at once."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLineEdit, QSlider

from cmig_studio.core.errors import StudioError
from cmig_studio.core.i18n import tr
from cmig_studio.core.prototypes import Role
from cmig_studio.gui.metcl.rows import PropertyButton
from cmig_studio.gui.session import Session
from cmig_studio.gui.widgets.basics import STRETCH, Button, Label, column, row
from cmig_studio.gui.widgets.popover import Popover
from cmig_studio.metcl.combination import spoken
from cmig_studio.metcl.sources import MAX_NAME_LENGTH, property_name
from cmig_studio.studio import blend_edits
from cmig_studio.studio.edits import Edit


class PropertyEditor(Popover):
    def __init__(self, session: Session, role: Role, anchor: PropertyButton) -> None:
        super().__init__(anchor)
        self._session, self._role, self._name = session, role, anchor.line.name
        self.words = QLineEdit(spoken(self._name))
        self.words.setAccessibleName(tr("Property"))
        self.words.setMaxLength(MAX_NAME_LENGTH)
        self.words.setMinimumWidth(240)
        self.words.editingFinished.connect(self._rename)
        self.words.returnPressed.connect(lambda: self._rename() and self.close())
        self.percent, self.figure = QSlider(Qt.Orientation.Horizontal), Label(role="hint")
        self.percent.setAccessibleName(tr("Probability"))
        self.percent.setRange(51, 99)
        self.rigid = QCheckBox(tr("Rigid: it always holds"))
        self.problem = Label(role="error", wrap=True)
        self.problem.hide()
        session.watch(self, self._refresh, "metaphor")
        self.percent.valueChanged.connect(
            lambda percent: self._apply(lambda: blend_edits.set_probability(role, self._name, percent / 100))
        )
        self.rigid.clicked.connect(
            lambda on: self._apply(lambda: blend_edits.set_rigid(role, self._name, on))
        )
        self.remove = Button(tr("Remove"), self._remove, "link")
        typicality = row(Label(tr("How typical"), "hint"), self.percent, self.figure)
        self.open(
            column(
                self.words, typicality, row(self.rigid, STRETCH, self.remove), self.problem, margins=(12, 12)
            )
        )

    def _refresh(self) -> None:
        pair = self._session.studio.blender.blended(self._session.reasoning).pair
        probability = pair.side(self._role).typical.get(self._name)
        self.rigid.setChecked(probability is None)
        self.percent.setEnabled(probability is not None)
        self.figure.setText(f"{probability or 1:.2f}")
        self.percent.blockSignals(True)
        self.percent.setValue(round(100 * (probability or 1)))
        self.percent.blockSignals(False)

    def _rename(self) -> bool:
        words = self.words.text()
        if words == spoken(self._name):
            return True
        if renamed := self._apply(lambda: blend_edits.rename_property(self._role, self._name, words)):
            self._name = property_name(words)
            self.words.setText(spoken(self._name))
        return renamed

    def _remove(self) -> None:
        self._apply(lambda: blend_edits.remove_property(self._role, self._name))
        self.close()

    def _apply(self, make: Callable[[], Edit]) -> bool:
        try:
            edit = make()
            edit.apply(self._session.reasoning)
        except StudioError as error:
            self.problem.say(str(error))
            return False
        self.problem.hide()
        self._session.edit(edit)
        return True
