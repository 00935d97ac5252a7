"""Asks once before the scoring models are downloaded, and says why a score is empty."""

from cmig_studio.core.i18n import tr
from cmig_studio.gui.session import Session
from cmig_studio.gui.widgets.notice import Notice


class ScoreNotice(Notice):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._dismissed = ""
        session.watch(self, self._refresh, "picture", "job", "settings", "focus", now=False)
        session.touch("focus")

    def _refresh(self) -> None:
        session, studio = self._session, self._session.studio
        pictures = session.document.pictures(session.metaphor.id)
        if not pictures or studio.settings.hide_scores:
            self.say("")
        elif studio.settings.download_scorers is None and (absent := studio.measurer.absent_models()):
            size = sum(info.size_bytes or 0 for info in absent) / 1e9
            question = tr(
                "Score the pictures against the meaning? "
                "It takes one download of {size:.1f} GB, and then runs on this computer."
            )
            answers = {
                tr("Download"): self._retry,
                tr("Not now"): lambda: studio.configure(download_scorers=False),
            }
            self.say(question.format(size=size), answers)
        elif studio.jobs.running("score") and not self.label.text().startswith(self._lead()):
            self.say("")
        else:
            reasons = " ".join(studio.measurer.why_missing(pictures)[:2])
            text = f"{self._lead()} {reasons}" if reasons and reasons != self._dismissed else ""
            again = tr("Download") if studio.settings.download_scorers is False else tr("Retry")
            self.say(text, {again: self._retry, tr("Dismiss"): lambda: self._dismiss(reasons)})

    @staticmethod
    def _lead() -> str:
        return tr("Some scores are empty.")

    def _retry(self) -> None:
        self._session.studio.configure(download_scorers=True)
        self._session.studio.measurer.retry()

    def _dismiss(self, reasons: str) -> None:
        self._dismissed = reasons
        self._refresh()
