"""Step 4: the two tests, asked as plain questions, and the strategy that they give."""

from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from cmig_studio.core.i18n import tr
from cmig_studio.core.reasoning import Judgement, Step, Test
from cmig_studio.core.strategy import Level, strategy_title
from cmig_studio.gui.session import Session
from cmig_studio.gui.steps.section import Byline, heading
from cmig_studio.gui.widgets.basics import STRETCH, Label, as_tip, column, row
from cmig_studio.gui.widgets.choices import Segments
from cmig_studio.lexicon.english import head_of
from cmig_studio.studio import edits


class Question(QWidget):
    def __init__(self, session: Session, test: Test, term: str) -> None:
        super().__init__()
        self._session, self._test, self._term = session, test, term
        self.question = Label(wrap=True)
        self.reason = Label(role="hint", wrap=True)
        self.levels = Segments(term, {"low": tr("Low"), "high": tr("High")})
        self.levels.chosen.connect(self._choose)
        top = row(self.question, self.levels)
        top.setStretch(0, 1)
        self.reason.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.reason.setMinimumHeight(34)
        self.setLayout(column(top, self.reason, gap=2))

    def show_step(self, question: str, step: Step[Judgement] | None) -> None:
        self.question.setText(question)
        self.levels.show_choice(step.value.level if step else None)
        self.reason.setText(f"{self._term}: {step.value.reason}" if step else self._term)
        self.setToolTip(as_tip(f"{question}\n{step.value.reason}" if step else question))

    def _choose(self, level: str) -> None:
        # The next toggle must not move when this reason gives way to a shorter one.
        self.reason.setMinimumHeight(self.reason.height())
        self._session.edit(edits.set_test(self._test, cast(Level, level)))
        self._session.select_strategy(None)


class StrategySection(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.dependency = Question(session, "dependency", tr("Dependency"))
        self.interference = Question(session, "interference", tr("Interference"))
        self.rule, self.outcome = Label(role="muted"), Label(role="heading")
        self.aside = Label(role="hint", wrap=True)
        title = heading(4, tr("Strategy"), Byline(session, "dependency", "interference"))
        verdict = row(self.rule, self.outcome, STRETCH, gap=4)
        self.setLayout(column(title, self.dependency, self.interference, verdict, self.aside, gap=4))
        session.watch(self, self._refresh, "metaphor", "focus")

    def _refresh(self) -> None:
        reasoning = self._session.reasoning
        # Quoted, the word needs no article, so the questions suit verbs, adjectives, plurals and mass nouns.
        source = head_of(reasoning.source)[:40] or tr("source")
        self.dependency.show_step(
            tr("Does the idea need “{source}”?").format(source=source), reasoning.dependency
        )
        self.interference.show_step(
            tr("Would “{source}” mislead if shown?").format(source=source), reasoning.interference
        )
        rules = {
            "dominant": tr("High and low gives"),
            "weakening": tr("Low and low gives"),
            "omission": tr("High interference gives"),
        }
        self.rule.setText(rules.get(reasoning.strategy or "", ""))
        self.outcome.setText(strategy_title(reasoning.strategy) if reasoning.strategy else "")
        self.aside.say(tr("Dependency no longer decides.") if reasoning.strategy == "omission" else "")
