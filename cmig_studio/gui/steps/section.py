"""What the sections of the side panel share: a heading, and who wrote the step."""

from PySide6.QtWidgets import QBoxLayout

from cmig_studio.core.i18n import tr
from cmig_studio.core.reasoning import DESIGNER, Reasoning, StepName
from cmig_studio.gui.session import Session
from cmig_studio.gui.widgets.basics import (
    STRETCH,
    Button,
    Item,
    Label,
    add_item,
    as_tip,
    popup_menu,
    row,
    set_role,
)
from cmig_studio.reasoning import steps
from cmig_studio.studio import edits


class Byline(Button):
    """Says who wrote some steps, or that they are out of date, and offers to have them written again."""

    def __init__(self, session: Session, *names: StepName) -> None:
        super().__init__("", self._offer, "link")
        self._session = session
        self.names = names
        session.watch(self, self.refresh, "metaphor", "focus", "job", "settings")

    def refresh(self) -> None:
        reasoning = self._session.reasoning
        due = steps.out_of_date(reasoning).intersection(self.names)
        authors = _authors(reasoning, self.names)
        if due and self._session.studio.jobs.running("reason", self._session.metaphor.id):
            text = tr("writing…")
        elif due and authors:
            text = tr("out of date")
        elif self._outgrown():
            text = tr("yours, out of date")
        else:
            text = (
                tr("edited by you") if DESIGNER in authors else ", ".join(map(_shown, filter(None, authors)))
            )
        self.set_text(text, 150)
        self.setToolTip(as_tip(tr("Who wrote this step. Click to have it written again.")))
        self.setEnabled(bool(text))
        set_role(self, "alert" if due or self._outgrown() else "link")

    def _outgrown(self) -> bool:
        return any(name in steps.outgrown(self._session.reasoning) for name in self.names)

    def _offer(self) -> None:
        session, menu = self._session, popup_menu(self)
        reasoner = session.attempt(lambda: session.studio.reasoner)
        if reasoner:
            title = tr("Rewrite from here with {reasoner}").format(reasoner=_shown(reasoner.label))
            add_item(menu, title, lambda: session.studio.rewrite(session.metaphor.id, *self.names))
        if self._outgrown():
            add_item(menu, tr("Keep mine as it is"), lambda: session.edit(edits.keep_own_steps()))
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))


def heading(number: int, title: str, *trailing: Item) -> QBoxLayout:
    name = Label(title, "heading")
    name.setMinimumHeight(22)
    return row(Label(str(number), "muted"), name, STRETCH, *trailing, gap=6)


def _shown(author: str) -> str:
    """A project names the built-in reasoner in English, so that it is the same author everywhere."""
    return tr("Built-in") if author == "Built-in" else author


def _authors(reasoning: Reasoning, names: tuple[StepName, ...]) -> list[str]:
    return list(dict.fromkeys(step.author for name in names if (step := steps.step_of(reasoning, name))))
