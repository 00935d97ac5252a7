"""The dialog and its pages. It has no OK button: a change applies as it is made."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QStackedWidget, QTabBar, QWidget

from cmig_studio.core.i18n import tr
from cmig_studio.gui.session import Session
from cmig_studio.gui.settings.models import ModelsPage
from cmig_studio.gui.settings.privacy import PrivacyPage
from cmig_studio.gui.settings.services import GeneratorsPage, ReasonersPage
from cmig_studio.gui.widgets.basics import STRETCH, Button, Label, box, column, literal, row, set_role
from cmig_studio.gui.widgets.tab_order import move_focus


class SettingsDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, page: str) -> None:
        for earlier in parent.findChildren(SettingsDialog):
            earlier.close()
        super().__init__(parent)
        self.setWindowTitle(tr("Settings"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumSize(720, 440)
        self.resize(860, 620)
        self._makers: dict[str, tuple[str, Callable[[], QWidget]]] = {
            "reasoners": (tr("Reasoners"), lambda: ReasonersPage(session, lambda: self.show_page("models"))),
            "generators": (
                tr("Generators"),
                lambda: GeneratorsPage(session, lambda: self.show_page("models")),
            ),
            "models": (tr("Models"), lambda: ModelsPage(session)),
            "privacy": (tr("Privacy"), lambda: PrivacyPage(session)),
        }
        # Each is built when it is first shown.
        self.pages: dict[str, QWidget] = {}
        self.tabs = QTabBar()
        self.tabs.setAccessibleName(tr("Pages"))
        self.tabs.setExpanding(False)
        for title, _ in self._makers.values():
            self.tabs.addTab(literal(title))
        self._stack = QStackedWidget()
        set_role(self._stack, "panel")
        top = row(self.tabs, STRETCH)
        top.setContentsMargins(16, 8, 16, 0)
        applies = Label(tr("Changes apply as you make them."), "hint")
        bottom = row(applies, STRETCH, Button(tr("Close"), self.close), margins=(16, 8))
        self.setLayout(column(box(top, "chrome"), self._stack, box(bottom, "canvas"), gap=0))
        self.show_page(page)
        self.tabs.currentChanged.connect(lambda index: self.show_page(list(self._makers)[index]))

    def focusNextPrevChild(self, forward: bool) -> bool:
        return move_focus(self, forward) or super().focusNextPrevChild(forward)

    def show_page(self, name: str) -> None:
        if name not in self.pages:
            self.pages[name] = self._makers[name][1]()
            self._stack.addWidget(self.pages[name])
        self._stack.setCurrentWidget(self.pages[name])
        self.tabs.setCurrentIndex(list(self._makers).index(name))
