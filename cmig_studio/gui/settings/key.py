"""A service's key. Once saved it is never shown again, only where it is kept."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QWidget

from cmig_studio.core.i18n import tr
from cmig_studio.core.task import Task
from cmig_studio.gui.session import Session
from cmig_studio.gui.settings.errand import Errand
from cmig_studio.gui.settings.fields import labelled, line
from cmig_studio.gui.widgets.basics import Button, Label, row, set_role
from cmig_studio.services.keys import KeyPlace, describe_place
from cmig_studio.studio.connections import Connection


class KeyField(QWidget):
    def __init__(self, session: Session, connection: Connection) -> None:
        super().__init__()
        self._connection = connection
        self.errand = Errand(self, session, lambda text: self._say(text, "error"))
        self.field = line(tr("Key"))
        self.field.setEchoMode(QLineEdit.EchoMode.Password)
        self.place = Label(" ", "hint", wrap=True)
        self.forget = Button(tr("Forget"), lambda: self._ask(connection.forget_key))
        self.setLayout(labelled(tr("Key"), row(self.field, self.forget), self.place))
        self.forget.hide()

    def save(self) -> None:
        if key := self.field.text().strip():
            self.field.clear()
            self._ask(lambda task: self._connection.save_key(key, task))

    def look_up(self) -> None:
        self._ask(self._connection.key_place)

    def _ask(self, work: Callable[[Task], KeyPlace]) -> None:
        earlier = self.errand.job

        def in_turn(task: Task) -> KeyPlace:
            if earlier:
                earlier.join()
            return work(task)

        self.errand.start(tr("Asking the keyring"), in_turn, self._show)

    def _show(self, place: KeyPlace) -> None:
        self._say(describe_place(self._connection.name, place), "accent" if place == "memory" else "hint")
        self.field.setPlaceholderText(
            tr("Paste a key, if the service needs one") if place == "nowhere" else "•" * 16
        )
        self.field.setEnabled(place != "environment")
        self.forget.setVisible(place in ("keyring", "memory"))

    def _say(self, text: str, role: str) -> None:
        self.place.setText(text)
        set_role(self.place, role)
