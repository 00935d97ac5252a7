"""New, Open, Recent and Save As."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pathvalidate import sanitize_filename
from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QFileDialog, QMenu

from cmig_studio.core.i18n import tr
from cmig_studio.core.project import new_id
from cmig_studio.gui.widgets.basics import add_item
from cmig_studio.storage import archive
from cmig_studio.storage.layout import PROJECT_FILE
from cmig_studio.studio.document import Document, drafts_dir
from cmig_studio.studio.recent import recent_projects

if TYPE_CHECKING:
    from cmig_studio.gui.window import Window


def open_project(window: "Window") -> None:
    kinds = tr("CMIG Studio project ({file})").format(file=f"{PROJECT_FILE} *.zip")
    name, _ = QFileDialog.getOpenFileName(
        window, tr("Open a project"), str(start_folder(window.session.document)), kinds
    )
    if name:
        window.open(Path(name))


def open_backup(window: "Window", backup: Path) -> None:
    """A zip opens as a draft, and stays as it is."""
    draft = drafts_dir() / new_id()

    def show(problems: list[str]) -> None:
        window.open(draft)
        if window.session.document.path == draft:
            text = tr("This is a copy of the project in {name}. Save it to give it a folder of its own.")
            lines = [text.format(name=backup.name), *problems[:3]]
            window.session.tell("\n".join(lines), {tr("Save As…"): partial(save_as, window)})

    window.session.run(tr("Unpacking"), partial(archive.unpack, backup, draft), show)


def save_as(window: "Window") -> None:
    session = window.session
    title = sanitize_filename(session.document.project.title or session.reasoning.text[:40]) or tr(
        "Untitled project"
    )
    name, _ = QFileDialog.getSaveFileName(
        window,
        tr("Save the project as a folder"),
        str(start_folder(window.session.document) / title),
        options=QFileDialog.Option.DontConfirmOverwrite,
    )
    if name:
        session.run(tr("Saving the project"), lambda _: session.document.save_as(Path(name)))


def save(window: "Window") -> None:
    """All is saved already, so the only thing left for Save to do is to give a draft its name."""
    if window.session.document.is_draft:
        save_as(window)


def list_recent(window: "Window", menu: QMenu) -> None:
    for path, title in recent_projects(window.session.studio.settings):
        if path != window.session.document.path:
            add_item(menu, title, partial(window.open, path))
    if menu.isEmpty():
        menu.addAction(tr("No other projects yet")).setEnabled(False)


def start_folder(document: Document) -> Path:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return Path(documents) if document.is_draft else document.path.parent
