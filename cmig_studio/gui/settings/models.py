"""The Models page: each local model, the device, and who writes the captions."""

import sys

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFileDialog, QLayout, QWidget

from cmig_studio.core.errors import StudioError
from cmig_studio.core.i18n import tr
from cmig_studio.gui.session import Session
from cmig_studio.gui.settings.errand import Errand
from cmig_studio.gui.settings.fields import Suggesting
from cmig_studio.gui.widgets.basics import (
    STRETCH,
    Button,
    ElidedLabel,
    Label,
    box,
    column,
    icon_button,
    row,
    scrolling,
    set_role,
)
from cmig_studio.gui.widgets.choices import Segments
from cmig_studio.gui.widgets.meters import Progress
from cmig_studio.gui.widgets.notice import Notice
from cmig_studio.local import catalogue
from cmig_studio.local.catalogue import ModelInfo, Role
from cmig_studio.studio.models import role_title, size_of, summary

ACTION_WIDTH = 104


class ModelsPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._studio = session, session.studio
        gpu = {"mps": tr("Apple GPU")} if sys.platform == "darwin" else {"cuda": tr("NVIDIA GPU")}
        self.device = Segments(tr("Run the models on"), {"auto": tr("Automatic"), **gpu, "cpu": tr("CPU")})
        self.device.chosen.connect(self._choose_device)
        self.device_note = Label(tr("Automatic takes the GPU where there is one."), "hint", wrap=True)
        writers = {"local": tr("Local captioner"), "reasoner": tr("The reasoner")}
        self.captioner = Segments(tr("Who writes “What a viewer sees”"), writers)
        self.captioner.chosen.connect(lambda captioner: self._studio.configure(captioner=captioner))
        self.captioner_note = Label(role="hint", wrap=True)
        self.rows: dict[Role, ModelRow] = {}
        self._row_place = column(gap=20)
        self.trouble = Notice()
        self._probe = Errand(self, session, lambda text: self._say_device(text, "error"))
        self._survey = Errand(self, session, lambda text: self.trouble.say(text, failure=True))

        rule = box(column(), "rule")
        rule.setFixedHeight(1)
        choices = (_question(self.device, self.device_note), _question(self.captioner, self.captioner_note))
        content = column(*choices, rule, self.trouble, self._row_place, STRETCH, gap=20, margins=(24, 20))
        self.setLayout(column(scrolling(box(content))))
        session.watch(self, self._refresh, "settings")

    def _refresh(self) -> None:
        settings = self._studio.settings
        self.device.show_choice(settings.device.partition(":")[0])
        self.captioner.show_choice(settings.captioner)
        if settings.captioner == "local":
            note = tr("Free, and no picture leaves this computer.")
        elif settings.reasoner in ("builtin", "local"):
            note = tr("This reasoner can't see pictures, so the local captioner still writes them.")
        else:
            note = tr(
                "Each picture is sent to the reasoner, which must be able to see and may charge for it."
            )
        self.captioner_note.setText(note)
        self._survey.start(tr("Looking at the models"), lambda _: self._studio.models.all(), self._show)

    def _show(self, models: list[ModelInfo]) -> None:
        for info in models:
            if info.role not in self.rows:
                self.rows[info.role] = ModelRow(self._session, info)
                self._row_place.addWidget(self.rows[info.role])
            self.rows[info.role].show_model(info)

    def _choose_device(self, device: str) -> None:
        self._studio.models.use_device(device)
        label, found = tr("Looking at the hardware"), tr("The models run on {device}.")
        self._say_device(f"{label}…")
        self._probe.start(
            label, self._studio.models.device, lambda name: self._say_device(found.format(device=name))
        )

    def _say_device(self, text: str, role: str = "hint") -> None:
        self.device_note.setText(text)
        set_role(self.device_note, role)


class ModelRow(QWidget):
    def __init__(self, session: Session, info: ModelInfo) -> None:
        super().__init__()
        self._models, self.info = session.studio.models, info
        self._role = role = info.role
        title = role_title(role)
        self.model = Suggesting(title, [each.id for each in catalogue.choices(role)])
        self.model.finished.connect(self._use_typed)
        browse = icon_button("folder-open-line", tr("{role}: use a folder").format(role=title), self._browse)
        self.action = Button("", self._act)
        self.action.setMinimumWidth(ACTION_WIDTH)
        self.state, self.progress, self.notice = ElidedLabel(), Progress(), Notice()
        self.progress.setFixedWidth(ACTION_WIDTH)
        self._removal = Errand(self, session, self._fail)
        self._failure_shown: object = None
        heading = row(Label(title, "heading"), ElidedLabel(catalogue.purpose(role), "muted"))
        heading.setStretch(1, 1)
        controls = row(self.model, browse, self.action)
        self.setLayout(column(heading, controls, row(self.state, self.progress), self.notice, gap=6))
        session.watch(self, self._refresh, "job", now=False)

    def show_model(self, info: ModelInfo) -> None:
        if not self.model.field.isModified():
            self.model.setEditText(info.id)
        self.info = info
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._use_typed()

    def _refresh(self) -> None:
        job, info = self._models.downloads.get(self._role), self.info
        running = job if job and job.running else None
        self.progress.setVisible(bool(running))
        if job and job.state == "failed" and job.error is not self._failure_shown:
            self._failure_shown = job.error
            self.notice.say(str(job.error), {tr("Retry"): self._act}, failure=True)
        if running:
            self.progress.show_fraction(running.fraction)
        titles = {"missing": tr("Download"), "partial": tr("Resume"), "ready": tr("Remove")}
        title = tr("Cancel") if running else titles[info.state]
        self.action.set_text(title)
        self.action.setAccessibleName(f"{role_title(self._role)}: {title}")
        self.action.setEnabled(catalogue.is_hub_id(info.id))
        self.state.setText(running.message or running.label if running else summary(info))
        set_role(self.state, "small" if info.state == "ready" else "hint")

    def _act(self) -> None:
        self.notice.say("")
        job = self._models.downloads.get(self._role)
        if job and job.running:
            self._models.cancel(self._role)
        elif self._use_typed():
            return
        elif self.info.state == "ready":
            self._confirm_removal(self.info)
        else:
            self._models.start_download(self._role)

    def _confirm_removal(self, info: ModelInfo) -> None:
        """The one question in Settings: a download of gigabytes has no Undo."""
        question = tr("Delete {size}? Other programs that use this model will have to download it again too.")
        answers = {tr("Delete"): self._remove, tr("Keep"): lambda: self.notice.say("")}
        self.notice.say(question.format(size=size_of(info)), answers)

    def _remove(self) -> None:
        self.notice.say("")
        self._removal.start(tr("Removing a model"), lambda _: self._models.remove(self._role), lambda _: None)

    def _browse(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, role_title(self._role)):
            self.model.setEditText(folder)
            self._use_typed()

    def _use_typed(self) -> bool:
        """Whether the field names another model than the one on show."""
        typed = self.model.currentText().strip()
        self.model.field.setModified(False)
        if typed == self.info.id:
            return False
        self.notice.say("")
        try:
            self._models.use(self._role, typed)
        except StudioError as error:
            self._fail(str(error))
        if not typed:
            self.model.setEditText(self.info.id)
        return True

    def _fail(self, text: str) -> None:
        self.notice.say(text, failure=True)


def _question(choice: Segments, note: Label) -> QLayout:
    layout = row(column(Label(choice.accessibleName(), "heading"), note, gap=2), choice, gap=24)
    layout.setStretch(0, 1)
    return layout
