"""Ask people: writes the raters' pages, and takes in what they send back."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox, QDialog, QFileDialog, QSpinBox, QWidget
from shiboken6 import isValid

from cmig_studio.core.errors import BadInput, Cancelled
from cmig_studio.core.i18n import tr, trn
from cmig_studio.core.picture import Picture
from cmig_studio.core.task import Task
from cmig_studio.gui.projects import start_folder
from cmig_studio.gui.session import Message, Session
from cmig_studio.gui.study.findings import FindingsView
from cmig_studio.gui.widgets.basics import STRETCH, Button, Label, box, column, row
from cmig_studio.gui.widgets.choices import Segments
from cmig_studio.gui.widgets.meters import Progress
from cmig_studio.gui.widgets.notice import Notice
from cmig_studio.research.agreement import Findings
from cmig_studio.research.study import MAX_RATERS, RATERS_A_PICTURE, Studies, pictures_each
from cmig_studio.studio.jobs import Job

# What to tell the designer, and the id of the study to show.
Outcome = tuple[Message, str]
PROBLEMS_SHOWN = 3


class StudyDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self._session, self._studies = session, Studies(session.studio)
        self._job: Job[None] | None = None
        self._folder = start_folder(session.document)
        self.scope = "picks" if len(self._pictures("picks")) > 1 else "all"
        self.setWindowTitle(tr("Ask people"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(1000, 640)

        self._scope_titles = {"picks": tr("Picks"), "selection": tr("Selection"), "all": tr("All")}
        self.scopes = Segments(tr("Which pictures"), self._scope_titles)
        self.scopes.chosen.connect(self._choose)
        self.raters = QSpinBox(minimum=1, maximum=MAX_RATERS, value=RATERS_A_PICTURE)
        self.raters.setAccessibleName(tr("Raters"))
        self.raters.setFixedWidth(56)
        self.raters.valueChanged.connect(self._refresh)
        self.share = Label(role="hint", wrap=True)
        self.prototypes = QCheckBox(tr("Ask about the combined prototypes"))
        self.prototypes.toggled.connect(self._refresh)
        self.write = Button(tr("Write the pages…"), self._ask_where, "primary")
        self.findings = FindingsView(session)
        self.add = Button(tr("Import answers…"), self._ask_which)
        self.save = Button(tr("Save as CSV…"), self._save)
        self.notice, self.progress = Notice(), Progress()
        self.progress.setFixedWidth(120)
        self.cancel = Button(tr("Cancel"), lambda: session.studio.jobs.dismiss_all("study"))

        about = tr("Each rater gets one file, which opens in any browser. They send back a small CSV file.")
        privacy = tr("A page holds the sentences and the pictures: no method, prompt, score or note.")
        metcl = tr("METCL's question: from 1 to 10, do its properties convey the meaning?")
        side = column(
            column(Label(tr("Ask people"), "title"), Label(about, "muted", wrap=True)),
            column(Label(tr("Which pictures"), "heading"), self.scopes),
            column(Label(tr("Raters"), "heading"), self.raters, self.share),
            column(self.prototypes, row(24, Label(metcl, "hint", wrap=True), gap=0), gap=2),
            STRETCH,
            column(Label(privacy, "hint", wrap=True), self.write, gap=12),
            gap=24,
            margins=(20, 20),
        )
        panel = box(side, "panel")
        panel.setFixedWidth(max(340, panel.minimumSizeHint().width()))
        foot = row(self.add, self.save, STRETCH, self.progress, self.cancel, Button(tr("Close"), self.close))
        self.setLayout(row(panel, column(self.findings, self.notice, foot, margins=(24, 20)), gap=0))
        self.raters.setFocus()
        session.watch(self, self._refresh, "picture", "focus", "job")
        self._start(tr("Reading the studies"), lambda _: (Message(), ""))

    def _pictures(self, scope: str) -> list[Picture]:
        ids = self._session.selection if scope == "selection" else None
        return self._session.studio.delivery.choose(ids, picks=scope == "picks")

    def _choose(self, scope: str) -> None:
        self.scope = scope
        self._refresh()

    def _refresh(self) -> None:
        counts = {scope: len(self._pictures(scope)) for scope in self._scope_titles}
        self.scope = self.scope if counts[self.scope] else "all"
        for scope, count in counts.items():
            self.scopes.buttons[scope].set_text(f"{self._scope_titles[scope]} · {count:,}")
            self.scopes.buttons[scope].setEnabled(bool(count))
        self.scopes.show_choice(self.scope)
        each = pictures_each(counts[self.scope], self.raters.value())
        share = trn(
            "{count} picture for each, on three scales. No picture has more than three raters.",
            "{count} pictures for each, on three scales. No picture has more than three raters.",
            each,
        )
        self.share.setText(share.format(count=each) if each else tr("Generate or import a picture first."))
        self._show_work(ready=bool(each) or self.prototypes.isChecked())

    def _show_work(self, ready: bool) -> None:
        job = self._job
        running = bool(job and job.running)
        self.write.setEnabled(ready and not running)
        self.add.setEnabled(self.findings.shown is not None and not running)
        self.save.setEnabled(bool(self.findings.shown and self.findings.shown.raters) and not running)
        self.progress.setVisible(running)
        self.cancel.setVisible(running)
        self.progress.show_fraction(job.fraction if job else None)
        if job and job.error:
            self._job = None
            self._session.studio.jobs.dismiss(job)
            if not isinstance(job.error, Cancelled):
                self.notice.say(str(job.error), {tr("Retry"): self._retry}, failure=True)

    def _start(self, label: str, work: Callable[[Task], Outcome]) -> None:
        session, studies = self._session, self._studies

        def work_then_read(task: Task) -> tuple[Outcome, list[Findings]]:
            return work(task), [Findings(each, studies.answers(each)) for each in studies.all()]

        def show(result: tuple[Outcome, list[Findings]]) -> None:
            ((text, answers, failure), study_id), findings = result
            if isValid(self):
                self.notice.say(text, answers, failure=failure)
                self.findings.show_studies(findings, study_id)
                self._refresh()
            elif text:
                session.tell(text, answers, failure=failure)

        self._retry = partial(self._start, label, work)
        self.notice.say("")
        self._job = session.run(label, work_then_read, show, "study")
        self._refresh()

    def _ask_where(self) -> None:
        if not (name := QFileDialog.getExistingDirectory(self, tr("Write the pages to"), str(self._folder))):
            return
        folder = self._folder = Path(name)
        create = partial(self._studies.create, folder, self._pictures(self.scope), self.raters.value())
        prototypes = self.prototypes.isChecked()

        def work(task: Task) -> Outcome:
            delivered = create(prototypes=prototypes, task=task)
            count = len(delivered.files)
            done = trn(
                "Wrote {count} page. Send it to your rater.",
                "Wrote {count} pages. Send a different one to each rater.",
                count,
            )
            return _told(done.format(count=count), delivered.problems, folder), ""

        self._start(tr("Writing the pages"), work)

    def _ask_which(self) -> None:
        kinds = f"{tr('Answers')} (*.csv *.tsv *.txt);;{tr('All files')} (*)"
        names, _ = QFileDialog.getOpenFileNames(self, tr("Import answers"), str(self._folder), kinds)
        studies = self._studies

        def work(task: Task) -> Outcome:
            total, problems, study_id = 0, [], ""
            for name in names:
                task.check()
                try:
                    study, count = studies.import_answers(Path(name))
                    total, study_id = total + count, study.id
                except BadInput as error:
                    problems.append(str(error))
            done = trn("Imported {count} answer.", "Imported {count} answers.", total).format(count=total)
            return _told(done if total else "", problems), study_id

        if names:
            self._folder = Path(names[0]).parent
            self._start(tr("Importing"), work)

    def _save(self) -> None:
        start, shown = str(self._folder / "ratings.csv"), self.findings.shown
        if shown and (name := QFileDialog.getSaveFileName(self, tr("Save as CSV"), start, "*.csv")[0]):

            def work(_: Task) -> Outcome:
                path = shown.write(Path(name))
                return _told(tr("Exported {name}.").format(name=path.name), [], path.parent), shown.study.id

            self._start(tr("Exporting"), work)


def _told(done: str, problems: list[str], folder: Path | None = None) -> Message:
    lines = [done, *problems[:PROBLEMS_SHOWN]]
    if (more := len(problems) - PROBLEMS_SHOWN) > 0:
        lines.append(tr("And {count} more.").format(count=more))
    show = (
        {tr("Show folder"): partial(QDesktopServices.openUrl, QUrl.fromLocalFile(folder))} if folder else {}
    )
    return Message("\n".join(filter(None, lines)), show, bool(problems))
