"""Export: what to make, of which pictures, with its progress in place."""

from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QFileDialog, QRadioButton, QWidget
from shiboken6 import isValid

from cmig_studio.core.errors import Cancelled
from cmig_studio.core.i18n import tr, trn
from cmig_studio.core.picture import Picture
from cmig_studio.export.copies import Form
from cmig_studio.export.names import numbered, slug
from cmig_studio.gui.delivery.concepts import Concepts
from cmig_studio.gui.projects import start_folder
from cmig_studio.gui.session import Message, Session
from cmig_studio.gui.widgets.basics import STRETCH, Button, Label, box, column, literal, row, scrolling
from cmig_studio.gui.widgets.choices import Segments
from cmig_studio.gui.widgets.meters import Progress
from cmig_studio.gui.widgets.notice import Notice
from cmig_studio.studio.delivery import Delivered, Kind
from cmig_studio.studio.jobs import Job

Key = TypeVar("Key", Kind, Form)
PROBLEMS_SHOWN = 3


class Offer(NamedTuple):
    title: str
    hint: str
    about: str = ""
    # What follows the project's name in the file's.
    ending: str = ""


_DECK = tr("A cover, a page for each concept, its strategies side by side, and what was AI-generated.")
KINDS: dict[Kind, Offer] = {
    "pdf": Offer(tr("PDF deck"), tr("Typeset, ready to send"), _DECK, ".pdf"),
    "pptx": Offer(tr("PowerPoint deck"), tr("The same pages, editable"), _DECK, ".pptx"),
    "sheet": Offer(
        tr("Contact sheet"),
        tr("Many pictures to a page"),
        tr("An A4 PDF of small pictures, by concept, numbered and with their stars."),
        "_contact-sheet.pdf",
    ),
    "pictures": Offer(
        tr("Pictures"),
        tr("Full-size files in a folder"),
        tr("Each is named after its metaphor and strategy, and none replaces a file that is already there."),
    ),
    "csv": Offer(
        tr("Spreadsheet"),
        tr("Recipes, scores and ratings"),
        tr("A CSV file with a row for each picture: its reasoning, recipe, scores and stars."),
        ".csv",
    ),
    "zip": Offer(
        tr("Project backup"),
        tr("One zip, for another computer"),
        tr("The whole project, with its history, rejected pictures and trash. File > Open opens it again."),
        "_backup.zip",
    ),
}
FORMS: dict[Form, Offer] = {
    "client": Offer(tr("Client copy"), tr("Only the picture, with IPTC's AI label where it applies.")),
    "working": Offer(
        tr("Working copy"), tr("With its recipe and stars. Drop it into a project to get its reasoning back.")
    ),
    "original": Offer(tr("Original"), tr("The same bytes that came in, Content Credentials included.")),
}


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self._session, self._delivery = session, session.studio.delivery
        self.kind: Kind = "pdf"
        self.form: Form = "client"
        self.scope = (
            "picks"
            if self._pictures("picks")
            else "selection"
            if len(self._pictures("selection")) > 1
            else "all"
        )
        self._job: Job[None] | None = None
        self._ready = False
        self._folder = start_folder(session.document)
        self.setWindowTitle(tr("Export"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(920, 640)

        self.kinds, kinds = self._choices(KINDS, "kind")
        self.forms, self._forms = self._choices(FORMS, "form")
        self._scope_titles = {"picks": tr("Picks"), "selection": tr("Selection"), "all": tr("Everything")}
        self.scopes = Segments(tr("Which pictures"), self._scope_titles)
        self.scopes.chosen.connect(partial(self._choose, "scope"))
        self.heading, self.about = Label(role="title"), Label(role="muted", wrap=True)
        self.concepts = Concepts(session)
        self.privacy = Label(role="hint", wrap=True)
        self.notice, self.progress = Notice(), Progress()
        self.progress.setFixedWidth(120)
        self.cancel = Button(tr("Cancel"), lambda: session.studio.jobs.dismiss_all("export"))
        self._close = Button(tr("Close"), self.close)
        self.export = Button(tr("Export…"), self._ask_where, "primary")
        self.export.setDefault(True)
        keys = {"Ctrl+Return": self.export.click, "Ctrl+Z": session.undo, "Ctrl+Shift+Z": session.redo}
        for key, act in keys.items():
            QShortcut(QKeySequence(key), self, act)

        side = box(column(kinds, STRETCH, margins=(20, 24)), "panel")
        side.setFixedWidth(248)
        head = row(self.heading, STRETCH, self.scopes)
        head.addStrut(self.scopes.sizeHint().height())
        details = scrolling(box(column(self.concepts, self._forms, STRETCH, margins=(24, 8))))
        foot = row(self.privacy, self.progress, self.cancel, self._close, self.export)
        foot.setStretch(0, 1)
        main = column(
            16,
            column(head, self.about, margins=(24, 0)),
            details,
            column(self.notice, foot, margins=(24, 0)),
            16,
        )
        self.setLayout(row(side, main, gap=0))
        self.kinds[self.kind].setFocus()
        session.watch(self, self._refresh, "picture", "metaphor", "focus")
        session.watch(self, self._show_work, "job")

    def _choices(self, offers: dict[Key, Offer], field: str) -> tuple[dict[Key, QRadioButton], QWidget]:
        buttons, layout = {}, column(gap=16)
        for key, offer in offers.items():
            buttons[key] = button = QRadioButton(literal(offer.title))
            button.setAccessibleDescription(offer.hint)
            button.setChecked(key == getattr(self, field))
            button.toggled.connect(partial(self._toggled, field, key))
            layout.addLayout(column(button, row(24, Label(offer.hint, "hint", wrap=True), gap=0), gap=2))
        return buttons, box(layout)

    def _toggled(self, field: str, value: str, on: bool) -> None:
        if on:
            self._choose(field, value)

    def _choose(self, field: str, value: str) -> None:
        setattr(self, field, value)
        self.notice.say("")
        self._refresh()

    def _pictures(self, scope: str) -> list[Picture]:
        return self._delivery.choose(
            self._session.selection if scope == "selection" else None, picks=scope == "picks"
        )

    def _refresh(self) -> None:
        offer, is_deck = KINDS[self.kind], self.kind in ("pdf", "pptx")
        chosen = {scope: self._pictures(scope) for scope in self._scope_titles}
        self.scope = self.scope if chosen[self.scope] else "all"
        for scope, pictures in chosen.items():
            self.scopes.buttons[scope].set_text(f"{self._scope_titles[scope]} · {len(pictures):,}")
            self.scopes.buttons[scope].setEnabled(bool(pictures))
        self.scopes.show_choice(self.scope)
        self.scopes.setVisible(self.kind != "zip")
        self._ready = bool(chosen[self.scope]) or self.kind == "zip"
        self.heading.setText(offer.title)
        self.about.setText(
            offer.about if self._ready else tr("Nothing to export yet. Generate or import a picture first.")
        )
        self.concepts.setVisible(is_deck and self._ready)
        if is_deck:
            self.concepts.show_concepts(self._delivery.concepts(chosen[self.scope]))
        self._forms.setVisible(self.kind == "pictures")
        self.privacy.setText(self._privacy())
        self._show_work()

    def _privacy(self) -> str:
        if self.kind == "zip":
            return tr("It holds your private notes, so it is not for a client.")
        if self.kind == "pictures" and self.form != "client":
            return tr("These files may hold prompts and other metadata, so they are not for a client.")
        return tr("Private notes, rejected pictures and the trash stay out.")

    def _show_work(self) -> None:
        job = self._job
        running = bool(job and job.running)
        self.export.setEnabled(self._ready and not running)
        self.progress.setVisible(running)
        self.cancel.setVisible(running)
        self._close.setVisible(not running)
        self.progress.show_fraction(job.fraction if job else None)
        if job and job.error:
            self._job = None
            self._session.studio.jobs.dismiss(job)
            if not isinstance(job.error, Cancelled):
                self.notice.say(str(job.error), {tr("Retry"): self._retry}, failure=True)

    def _ask_where(self) -> None:
        project, ending = self._session.document.project, KINDS[self.kind].ending
        if ending:
            start = self._folder / (slug(project.title or project.brief, "concepts") + ending)
            suffix = start.suffix
            name, _ = QFileDialog.getSaveFileName(
                self, tr("Export"), str(start), f"{KINDS[self.kind].title} (*{suffix})"
            )
            # The file dialog has asked about replacing only the name as it was typed.
            if name and Path(name).suffix.lower() != suffix:
                name = str(next(each for each in numbered(Path(name + suffix)) if not each.exists()))
        else:
            name = QFileDialog.getExistingDirectory(self, tr("Export pictures to"), str(self._folder))
        if name:
            self._folder = Path(name).parent if ending else Path(name)
            self._start(Path(name))

    def _start(self, out: Path) -> None:
        session, delivery = self._session, self._delivery
        export = partial(delivery.export, out, self._pictures(self.scope), kind=self.kind, form=self.form)

        def report(delivered: Delivered) -> None:
            text, answers, failure = _outcome(out, delivered)
            # The export goes on if the dialog is closed, and the window then tells how it ended.
            (self.notice.say if isValid(self) else session.tell)(text, answers, failure=failure)

        self._retry = partial(self._start, out)
        self.notice.say("")
        self._job = session.run(tr("Exporting"), lambda task: export(task=task), report, "export")
        self._show_work()


def _outcome(out: Path, delivered: Delivered) -> Message:
    def opener(path: Path) -> partial[bool]:
        return partial(QDesktopServices.openUrl, QUrl.fromLocalFile(path))

    count = len(delivered.files)
    if delivered.files == [out]:
        text = tr("Exported {name}.").format(name=out.name)
        answers = {tr("Open"): opener(out), tr("Show folder"): opener(out.parent)}
    else:
        text = trn("Exported {count} picture.", "Exported {count} pictures.", count).format(count=count)
        answers = {tr("Show folder"): opener(out)}
    problems = delivered.problems[:PROBLEMS_SHOWN]
    if (more := len(delivered.problems) - PROBLEMS_SHOWN) > 0:
        problems.append(tr("And {count} more.").format(count=more))
    return Message("\n".join([text, *problems]), answers, bool(problems))
