"""The messages above the views: what failed, what needs a decision, and what to do about it."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from cmig_studio.core.errors import StudioError
from cmig_studio.core.i18n import tr
from cmig_studio.gui.session import Message, Session
from cmig_studio.gui.widgets.basics import column
from cmig_studio.gui.widgets.notice import Notice
from cmig_studio.reasoning import steps
from cmig_studio.studio import edits, thinking

NOTICES_SHOWN = 3


class Notices(QWidget):
    def __init__(self, session: Session, save_as: Callable[[], object], parent: QWidget) -> None:
        super().__init__(parent)
        self._session, self._save_as = session, save_as
        self.storage, self.current = Notice(), Notice()
        layout = column(self.storage, self.current)
        layout.setContentsMargins(16, 12, 16, 0)
        self.setLayout(layout)
        session.watch(self, self._refresh, "metaphor", "focus", "job", "saving", "notice", "settings")

    def _refresh(self) -> None:
        storage = self._about_storage()
        current = self._told() or self._about_a_failed_job() or self._about_the_steps()
        for notice, message in ((self.storage, storage), (self.current, current)):
            text, answers, failure = message or Message()
            notice.say(text, answers, failure=failure)
        self.setVisible(bool(storage or current))

    def _about_storage(self) -> Message | None:
        document = self._session.document
        if failure := document.saver.failure:
            text = tr("{failure} Your work is still here, and saving is tried again every few seconds.")
            return Message(
                text.format(failure=failure.rstrip(".") + "."), {tr("Save As…"): self._save_as}, True
            )
        if document.notices:

            def acknowledge() -> None:
                del document.notices[:NOTICES_SHOWN]
                self._refresh()

            return Message("\n".join(document.notices[:NOTICES_SHOWN]), {tr("OK"): acknowledge})
        return None

    def _told(self) -> Message | None:
        text, answers, failure = self._session.message
        dismiss = {tr("Dismiss"): lambda: self._session.tell("")}
        return Message(text, {**(answers or {}), **dismiss}, failure) if text else None

    def _about_a_failed_job(self) -> Message | None:
        session = self._session
        for job in reversed(session.studio.jobs.find()):
            # A picture's failure is shown on its tile.
            if job.error and job.kind not in ("draw", "quiet") and job.metaphor in ("", session.metaphor.id):
                return Message(str(job.error), session.answers_to(job, "reasoners"), True)
        return None

    def _about_the_steps(self) -> Message | None:
        session, reasoning = self._session, self._session.reasoning
        if session.view != "strategies" or session.studio.jobs.running("reason", session.metaphor.id):
            return None
        if steps.out_of_date(reasoning):
            return self._offer_update()
        if "domains" in (outgrown := steps.outgrown(reasoning)) or "meaning" in outgrown:
            answers = {
                tr("Rewrite them"): lambda: session.attempt(
                    lambda: session.studio.rewrite(session.metaphor.id, *outgrown)
                ),
                tr("Keep mine"): lambda: session.edit(edits.keep_own_steps()),
            }
            return Message(
                tr("The metaphor has changed since you edited its steps. Your edits still stand."), answers
            )
        return None

    def _offer_update(self) -> Message:
        session = self._session
        connect = {tr("Settings"): lambda: session.settings_wanted.emit("reasoners")}
        try:
            reasoner = session.studio.reasoner
        except StudioError as error:
            return Message(str(error), connect, True)
        if obstacle := thinking.obstacle(session.reasoning, reasoner):
            return Message(obstacle, None, True)
        text = (
            tr("Some steps are out of date.")
            if session.reasoning.domains
            else tr("Press Enter when the sentence is ready.")
        )
        title = tr("Reason with {name}").format(name=reasoner.label)
        return Message(text, {title: lambda: session.update_steps(second_opinion=False)})
