"""Whether the work is saved, what is running, what has been spent and what may leave the computer."""

from PySide6.QtWidgets import QFrame

from cmig_studio.core.i18n import tr, trn
from cmig_studio.gui.icons import icon
from cmig_studio.gui.session import Session
from cmig_studio.gui.widgets.basics import STRETCH, Button, ElidedLabel, Label, as_tip, box, row, set_role
from cmig_studio.gui.widgets.meters import Progress
from cmig_studio.studio.orders import dollars


class StatusBar(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, studio = session, session.studio
        set_role(self, "panel")
        self.saved = Label(role="hint")
        self.doing = ElidedLabel(role="hint")
        self.progress = Progress()
        self.progress.setFixedWidth(120)
        self.cancel = Button("", self._cancel, "link")
        self.work = box(row(self.doing, self.progress, self.cancel))
        self.spent = Label(role="hint")
        self.privacy = Button(
            "",
            lambda: studio.configure(local_only=not studio.settings.local_only),
            "link",
            tip=tr("Click to block, or allow, every service that is not on this computer."),
        )
        self.setLayout(
            row(self.saved, STRETCH, self.work, STRETCH, self.spent, self.privacy, gap=16, margins=(16, 0))
        )
        self.setFixedHeight(28)
        session.watch(self, self._show_saving, "saving", "metaphor", "project", "picture")
        session.watch(self, self._show_work, "job")
        session.watch(self, self._show_spending, "picture", "settings")

    def _show_saving(self) -> None:
        document = self._session.document
        if document.saver.failure:
            text = tr("Not saved")
        elif not document.is_started:
            text = tr("Saves itself as you type")
        elif not document.saver.is_saved:
            text = tr("Saving…")
        else:
            text = tr("Saved as a draft") if document.is_draft else tr("Saved")
        self.saved.setText(text)
        self.saved.setToolTip(as_tip(str(document.path)))
        set_role(self.saved, "error" if document.saver.failure else "hint")

    def _show_work(self) -> None:
        jobs = self._session.studio.jobs.running()
        self.work.setVisible(bool(jobs))
        drawing = [job for job in jobs if job.kind == "draw"]
        if drawing:
            self.doing.setText(
                trn("Drawing {count} picture", "Drawing {count} pictures", len(drawing)).format(
                    count=len(drawing)
                )
            )
            self.progress.show_fraction(drawing[0].fraction if len(drawing) == 1 else None)
        elif jobs:
            job = jobs[-1]
            self.doing.setText(
                job.message
                if job.message.startswith(job.label)
                else " · ".join(filter(None, (job.label, job.message)))
            )
            self.progress.show_fraction(job.fraction)
        self.cancel.set_text(tr("Cancel all") if len(jobs) > 1 else tr("Cancel"))

    def _show_spending(self) -> None:
        spent, local_only = self._session.studio.queue.spent(), self._session.studio.settings.local_only
        self.spent.say(
            tr("{amount} on pictures in this project").format(amount=dollars(spent)) if spent else ""
        )
        self.privacy.set_text(
            tr("Nothing leaves this computer") if local_only else tr("Online services allowed")
        )
        self.privacy.setIcon(icon("lock-line" if local_only else "global-line"))

    def _cancel(self) -> None:
        for job in reversed(self._session.studio.jobs.running()):
            job.cancel()
