"""Step 5: a strategy's prompt, with the phrases of the kept attributes lit."""

from collections.abc import Callable, Iterator

from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication, QTextCharFormat
from PySide6.QtWidgets import QWidget

from cmig_studio.core.errors import StudioError
from cmig_studio.core.i18n import tr, trn
from cmig_studio.core.reasoning import Prompt
from cmig_studio.core.strategy import Strategy, strategy_title
from cmig_studio.core.styles import styled_prompt
from cmig_studio.gui.session import Session
from cmig_studio.gui.steps.section import Byline, heading
from cmig_studio.gui.theme import colour
from cmig_studio.gui.widgets.basics import STRETCH, Button, Label, column, row
from cmig_studio.gui.widgets.text import Span, TextBox
from cmig_studio.reasoning import steps
from cmig_studio.studio import edits

COPIED_MILLISECONDS = 1500


def copy_prompt(session: Session, strategy: Strategy) -> None:
    copy_styled(session, session.reasoning.prompt(strategy).text)


def copy_styled(session: Session, prompt: str) -> None:
    QGuiApplication.clipboard().setText(styled_prompt(prompt, session.document.project.style))


class PromptEditor(QWidget):
    def __init__(self, session: Session, strategy: Callable[[], Strategy]) -> None:
        super().__init__()
        self._session, self._strategy = session, strategy
        self.text = TextBox(tr("Prompt"), tr("What the picture shows"), lines=(3, 16))
        self.text.edited.connect(lambda text: session.edit(edits.set_prompt(strategy(), text)))
        self.count = Label(role="hint")
        self.copy = Button(
            tr("Copy"), self._copy, "link", tip=tr("Copy the prompt, with the project's style")
        )
        self.byline = Byline(session, strategy())
        self.faults = Label(role="accent", wrap=True)
        self.footer = row(self.count, self.copy, STRETCH, gap=4)
        self.setLayout(column(self.text, self.footer, self.faults, gap=4))
        session.watch(self, self._refresh, "metaphor", "focus", "settings")

    def _refresh(self) -> None:
        reasoning, strategy = self._session.reasoning, self._strategy()
        prompt = reasoning.prompt(strategy)
        self.byline.names = (strategy,)
        self.byline.refresh()
        self.text.show_text(prompt.text)
        words = len(prompt.text.split())
        self.count.setText(trn("{count} word", "{count} words", words).format(count=words))
        self.copy.setEnabled(bool(words))
        cut, warnings = self._cut(prompt.text)
        self.text.mark(self._spans(prompt, cut))
        if words and reasoning.figurative and strategy not in steps.out_of_date(reasoning):
            from cmig_studio.reasoning.checks import prompt_faults

            warnings += prompt_faults(prompt, reasoning, strategy)
        self.faults.say(" ".join(warnings))

    def _cut(self, text: str) -> tuple[int | None, list[str]]:
        try:
            generators = self._session.studio.queue.generators(self._session.order) if text else []
        except StudioError:
            return None, []
        styled = styled_prompt(text, self._session.document.project.style)
        cuts = [(cut, each.label) for each in generators if (cut := each.prompt_cut(styled)) is not None]
        if not cuts:
            return None, []
        cut, label = min(cuts)
        if cut >= len(text):
            return None, [
                tr("{generator} stops reading before the end of the style.").format(generator=label)
            ]
        return cut, [
            tr("{generator} stops reading where the text is struck through.").format(generator=label)
        ]

    def _spans(self, prompt: Prompt, cut: int | None) -> Iterator[Span]:
        for phrase in prompt.phrases:
            if phrase.text and (start := prompt.text.find(phrase.text)) >= 0:
                look = QTextCharFormat()
                look.setBackground(
                    colour("mark_strong" if phrase.attribute == self._session.lit_attribute else "mark")
                )
                yield Span(start, start + len(phrase.text), look)
        if cut is not None:
            look = QTextCharFormat()
            look.setForeground(colour("muted"))
            look.setFontStrikeOut(True)
            yield Span(cut, len(prompt.text), look)

    def _copy(self) -> None:
        copy_prompt(self._session, self._strategy())
        self.copy.set_text(tr("Copied"))
        QTimer.singleShot(COPIED_MILLISECONDS, self.copy, lambda: self.copy.set_text(tr("Copy")))


class PromptSection(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.editor = PromptEditor(session, lambda: session.strategy)
        self.which = Label(role="muted")
        self.take = Button(tr("Another take"), self._another_take, "link", tip=tr("Write different scenes"))
        self.together = Button(
            tr("Show all three"), lambda: session.set(all_prompts=not session.all_prompts), "link"
        )
        self.together.setCheckable(True)
        self.editor.footer.addWidget(self.take)
        self.editor.footer.addWidget(self.together)
        title = heading(5, tr("Prompt"), self.editor.byline)
        title.insertWidget(2, self.which)
        self.setLayout(column(title, self.editor, gap=4))
        session.watch(self, self._refresh, "metaphor", "focus")

    def _refresh(self) -> None:
        self.which.setText(strategy_title(self._session.strategy))
        self.together.setChecked(self._session.all_prompts)

    def _another_take(self) -> None:
        self._session.edit(edits.another_take())
        self._session.update_steps(second_opinion=False)
