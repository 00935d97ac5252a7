"""The main window, which holds one project at a time."""

from pathlib import Path
from typing import cast

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow, QMessageBox

from cmig_studio.core.errors import StudioError
from cmig_studio.core.i18n import tr, trn
from cmig_studio.core.paths import config_dir
from cmig_studio.gui import projects
from cmig_studio.gui.commands import build_menus
from cmig_studio.gui.garbage import Collector
from cmig_studio.gui.session import Session
from cmig_studio.gui.theme import apply_theme
from cmig_studio.gui.widgets.basics import literal
from cmig_studio.gui.workspace import Workspace
from cmig_studio.storage.archive import is_archive
from cmig_studio.studio.recent import with_most_recent
from cmig_studio.studio.studio import Studio

NAME = "CMIG Studio"
PREFERRED_SIZE = QSize(1440, 900)
# Room for a title bar and borders, whose size is unknown until the window is shown.
FRAME = QSize(16, 48)


class Window(QMainWindow):
    session: Session
    workspace: Workspace

    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self._app = cast(QApplication, QApplication.instance())
        self._layout_file = QSettings(str(config_dir() / "window.ini"), QSettings.Format.IniFormat)
        if not self.restoreGeometry(cast(QByteArray, self._layout_file.value("geometry", QByteArray()))):
            self.resize((self.screen().availableSize() - FRAME).boundedTo(PREFERRED_SIZE))
        # As a change of setting, so that the panels colour their text again too.
        self._app.styleHints().colorSchemeChanged.connect(self._announce_theme)
        self._collector = Collector(self)
        self._show_project(studio)

    def open(self, path: Path | None) -> None:
        """Replaces the project with another, or with a new one."""
        document = self.session.document
        if path and document.path in (path.resolve(), path.resolve().parent):
            return
        if path and is_archive(path):
            projects.open_backup(self, path)
            return
        try:
            studio = Studio(path, self.session.studio.settings, create=False)
        except StudioError as error:
            self.session.tell(str(error), failure=True)
            return
        if self._leave_project():
            self._collector.sweep()
            self._show_project(studio)
        else:
            studio.close()

    def show_settings(self, page: str) -> None:
        from cmig_studio.gui.settings.dialog import SettingsDialog

        SettingsDialog(self, self.session, page).show()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.session.is_closed or self._leave_project())
        self._layout_file.setValue("geometry", self.saveGeometry())
        if event.isAccepted():
            self._collector.finish()

    def _show_project(self, studio: Studio) -> None:
        self.session = session = Session(studio)
        for metaphor in studio.document.metaphors():
            if metaphor.id == self._layout_file.value("metaphor"):
                session.open_metaphor(metaphor.id)
        session.watch(self, self._follow_theme, "settings")
        self.workspace = Workspace(session, lambda: projects.save_as(self))
        session.setParent(self.workspace)
        self.commands = build_menus(self, self.workspace.menus)
        self.setCentralWidget(self.workspace)
        self.workspace.strategies.restoreState(
            cast(QByteArray, self._layout_file.value("split", QByteArray()))
        )
        self.workspace.sentence.text.setFocus()
        session.settings_wanted.connect(self.show_settings)
        session.watch(self, self._name_things, "project", "metaphor", "picture", "version", "saving")
        session.post(studio.start_background_work)

    def _announce_theme(self) -> None:
        self.session.touch("settings")

    def _follow_theme(self) -> None:
        apply_theme(self._app, self.session.studio.settings.theme)

    def _name_things(self) -> None:
        studio, document = self.session.studio, self.session.document
        self.setWindowTitle(f"{document.project.title or tr('Untitled project')} – {NAME}")
        history = document.history
        for name, stack, title in (("undo", history.done, tr("Undo")), ("redo", history.undone, tr("Redo"))):
            self.commands[name].setText(literal(f"{title}: {stack[-1].label[:60]}" if stack else title))
        if document.is_started and studio.settings.recent[:1] != (str(document.path),):
            studio.configure(recent=with_most_recent(studio.settings, document.path))

    def _leave_project(self) -> bool:
        """Asks only where leaving would lose something that Undo could not bring back."""
        session = self.session
        paid = sum(job.paid for job in session.studio.jobs.running("draw")) - len(session.document.tickets())
        warnings = [] if session.document.saver.flush() else [session.document.saver.failure]
        if paid > 0:
            warnings.append(
                trn(
                    "{count} paid picture is still on its way, and would be lost.",
                    "{count} paid pictures are still on their way, and would be lost.",
                    paid,
                ).format(count=paid)
            )
        if warnings and not self._confirm_leaving("\n".join(warnings)):
            return False
        self._name_things()
        self._layout_file.setValue("split", self.workspace.strategies.saveState())
        self._layout_file.setValue("metaphor", session.metaphor.id)
        for dialog in self.findChildren(QDialog):
            dialog.close()
        session.close()
        return True

    def _confirm_leaving(self, warning: str) -> bool:
        question = QMessageBox(QMessageBox.Icon.Warning, NAME, warning, parent=self)
        question.setTextFormat(Qt.TextFormat.PlainText)
        question.setDefaultButton(question.addButton(tr("Stay"), QMessageBox.ButtonRole.RejectRole))
        leave = question.addButton(tr("Leave anyway"), QMessageBox.ButtonRole.DestructiveRole)
        question.exec()
        return question.clickedButton() is leave
