"""Help > Check This Computer."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QDialog, QWidget
from shiboken6 import isValid

from cmig_studio.core.i18n import tr, trn
from cmig_studio.core.task import Task
from cmig_studio.gui.session import Session
from cmig_studio.gui.settings.errand import Errand
from cmig_studio.gui.widgets.basics import STRETCH, Button, Label, box, clear, column, row, scrolling
from cmig_studio.studio.doctor import Finding, area_title, examine, report, state_title

_STATE_ROLES = {"ok": "hint", "note": "accent", "problem": "error"}


class DoctorDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        for earlier in parent.findChildren(DoctorDialog):
            earlier.close()
        super().__init__(parent)
        self.setWindowTitle(tr("Check This Computer"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(760, 620)
        self._session = session
        self.findings: list[Finding] = []
        self._shown: dict[Finding, QWidget] = {}
        self.verdict = Label(role="title", wrap=True)
        self.again = Button(tr("Check again"), self._check)
        self.copy = Button(tr("Copy"), self._copy, tip=tr("The report holds no key and no note."))
        self._errand = Errand(self, session, self._finish)
        self.finished.connect(lambda: self._errand.stop())
        self._rows = column()
        self._area = area = scrolling(box(column(self._rows, STRETCH, margins=(24, 16))))
        area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        area.setAccessibleName(tr("Findings"))
        buttons = row(self.again, self.copy, STRETCH, Button(tr("Close"), self.close), margins=(16, 8))
        top = box(row(self.verdict, margins=(24, 16)), "chrome")
        self.setLayout(column(top, box(column(area), "panel"), buttons, gap=0))
        self._check()

    def _check(self) -> None:
        def work(task: Task) -> None:
            for finding in examine(self._session.studio, task):
                found.append(finding)
                self._session.post(lambda: self._show() if isValid(self) else None)

        # A check that was abandoned may still add to its own list.
        found: list[Finding] = []
        self.findings, self._shown = found, {}
        clear(self._rows)
        self.verdict.setText(tr("Checking this computer") + "…")
        self.copy.setEnabled(False)
        self._errand.start(tr("Checking this computer"), work, lambda _: self._conclude())

    def _show(self) -> None:
        for finding in [each for each in self.findings if each not in self._shown]:
            if finding.area not in (each.area for each in self._shown):
                self._rows.addWidget(Label(area_title(finding.area), "heading"))
            self._shown[finding] = _row(finding)
            self._rows.addWidget(self._shown[finding])

    def _conclude(self) -> None:
        problems = [widget for finding, widget in self._shown.items() if finding.state == "problem"]
        verdict = trn("{count} problem to put right", "{count} problems to put right", len(problems))
        self._finish(verdict.format(count=len(problems)) if problems else tr("All is in order"))
        if problems:
            # Once the last row has been laid out.
            QTimer.singleShot(30, problems[0], lambda: self._area.ensureWidgetVisible(problems[0]))

    def _finish(self, verdict: str) -> None:
        self.verdict.setText(verdict)
        self.copy.setEnabled(True)

    def _copy(self) -> None:
        QApplication.clipboard().setText(report(self.findings))


def _row(finding: Finding) -> QWidget:
    state = Label(state_title(finding.state), _STATE_ROLES[finding.state], wrap=True)
    name = Label(finding.name, wrap=True)
    details = [
        Label(finding.detail, "muted", wrap=True),
        *([Label(finding.fix, wrap=True)] if finding.fix else []),
    ]
    for label, width in ((state, 72), (name, 152)):
        label.setFixedWidth(width)
        label.setAlignment(Qt.AlignmentFlag.AlignTop)
    for label in details:
        label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        label.setAlignment(Qt.AlignmentFlag.AlignTop)
    layout = row(state, name, column(*details, gap=2))
    layout.setContentsMargins(0, 0, 0, 8)
    return box(layout)
