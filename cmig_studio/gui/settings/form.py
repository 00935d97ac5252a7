"""The one form for a reasoner or a generator, built from its description."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from cmig_studio.core.errors import StudioError
from cmig_studio.core.i18n import tr
from cmig_studio.core.settings import Service
from cmig_studio.core.task import Task
from cmig_studio.gui.session import Session
from cmig_studio.gui.settings.errand import Errand
from cmig_studio.gui.settings.fields import OptionField, Suggesting, labelled, line
from cmig_studio.gui.settings.key import KeyField
from cmig_studio.gui.widgets.basics import STRETCH, Button, Item, Label, column, row
from cmig_studio.gui.widgets.notice import Answers, Notice
from cmig_studio.studio.connections import Connection


class ConnectionForm(QWidget):
    def __init__(
        self, session: Session, connection: Connection, use: Callable[[], object], more: Answers
    ) -> None:
        """`more` are the buttons that only this one has."""
        super().__init__()
        self.connection, service = connection, connection.service
        self._errand = Errand(self, session, self._fail)
        self.address = line(tr("Address"), service.url, connection.default_url or "http://localhost:8000/v1")
        self.key = KeyField(session, connection)
        self.model = Suggesting(tr("Model"), connection.suggested_models, service.model)
        self.options = [OptionField(each, service.options.get(each.name, "")) for each in connection.options]
        self.use = Button(tr("Use this"), lambda: self.apply() and use(), "primary")
        self.in_use = Label(tr("In use"), "accent")
        self.warning, self.outcome = Notice(), Notice()

        heading = row(Label(connection.title, "title"), STRETCH, self.in_use, self.use)
        heading.addStrut(self.use.sizeHint().height() + 4)
        hint = [Label(connection.hint, "muted", wrap=True)] if connection.hint else []
        items: list[Item] = [column(heading, *hint, gap=4), self.warning]
        if connection.is_service:
            items += [labelled(tr("Address"), self.address), *([self.key] if connection.takes_key else [])]
            items += [labelled(tr("Model"), self.model)]
        test = {tr("Test Connection"): self._test} if connection.can_check else {}
        buttons = row(*(Button(title, act) for title, act in {**test, **more}.items()), STRETCH)
        items += [buttons, self.outcome, *([self._option_grid()] if self.options else [])]
        self.setLayout(column(*items, STRETCH, gap=16, margins=(24, 16)))

        for finished in (self.address.editingFinished, self.key.field.editingFinished, self.model.finished):
            finished.connect(self.apply)
        self.address.textEdited.connect(self._stop)
        session.watch(self, self._refresh, "settings")

    def apply(self) -> bool:
        """Also called by each button, since a click leaves the caret in its field."""
        connection, before = self.connection, self.connection.service
        typed = {each.option.name: each.field.text().strip() for each in self.options}
        options = {name: value for name, value in {**before.options, **typed}.items() if value}
        service = Service(self.address.text().strip(), self.model.currentText().strip(), options)
        try:
            connection.change(service)
        except StudioError as error:
            self._fail(str(error))
            return False
        if service != before or self.key.field.text():
            self._stop()
        if service.url != before.url and connection.takes_key:
            self.key.look_up()
        self.key.save()
        return True

    def showEvent(self, event: QShowEvent) -> None:
        if self.connection.takes_key:
            self.key.look_up()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.apply()
            self._stop()

    def _option_grid(self) -> QGridLayout:
        grid = QGridLayout()
        grid.setSpacing(16)
        for index, each in enumerate(self.options):
            grid.addWidget(each, *divmod(index, 2), Qt.AlignmentFlag.AlignTop)
            grid.setColumnStretch(index % 2, 1)
            each.finished.connect(self.apply)
        return grid

    def _refresh(self) -> None:
        connection = self.connection
        self.use.setVisible(not connection.in_use)
        self.in_use.setVisible(connection.in_use)
        self.warning.say(connection.notice())
        if connection.is_service and not connection.service.model:
            self.model.field.setPlaceholderText(connection.model or tr("The server's choice"))

    def _test(self) -> None:
        if not self.apply():
            return
        saving, label = self.key.errand.job, tr("Testing {service}").format(service=self.connection.title)

        def list_models(task: Task) -> list[str]:
            if saving:
                saving.join()
            return self.connection.listed_models(task)

        # The list comes first, so that it is there to choose from when the model is what is wrong.
        def check(listed: list[str]) -> None:
            self.model.suggest(listed or self.connection.suggested_models)
            self._errand.start(label, self.connection.check, self.outcome.say)

        self.outcome.say(f"{label}…", {tr("Cancel"): self._stop})
        self._errand.start(label, list_models, check)

    def _stop(self) -> None:
        self._errand.stop()
        self.outcome.say("")

    def _fail(self, text: str) -> None:
        self.outcome.say(text, {tr("Retry"): self._test}, failure=True)
