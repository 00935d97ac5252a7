"""The combined prototype: what a target that is the source is typically like."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QFileDialog, QFrame, QMenu, QSpinBox, QWidget

from cmig_studio.core.errors import StudioError
from cmig_studio.core.i18n import tr
from cmig_studio.core.prototypes import LEAST_LIMIT, Knowledge
from cmig_studio.gui.metcl.columns import CombinedColumn, SideColumn
from cmig_studio.gui.metcl.family import FamilyStrip
from cmig_studio.gui.session import Session
from cmig_studio.gui.widgets.basics import (
    ElidedLabel,
    Label,
    add_item,
    box,
    column,
    icon_button,
    live_menu,
    row,
    set_role,
)
from cmig_studio.gui.widgets.choices import Segments
from cmig_studio.gui.widgets.notice import Notice
from cmig_studio.metcl.combination import explain
from cmig_studio.studio import blend_edits
from cmig_studio.studio.blending import Blended, has_conceptnet, unknown

MOST_LIMIT = 2 * blend_edits.MAX_PROPERTIES


class _Limit(QSpinBox):
    def __init__(self) -> None:
        super().__init__(minimum=LEAST_LIMIT, maximum=MOST_LIMIT)
        self.setKeyboardTracking(False)
        self.setAccessibleName(tr("The most properties to combine"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setFixedSize(44, 30)

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling the board past it must not edit the project.
        super().wheelEvent(event) if self.hasFocus() else event.ignore()


class MetclPanel(QFrame):
    def __init__(self, session: Session, parent: QWidget) -> None:
        # It shows itself as soon as there is a metaphor, and without a parent would do so as a window.
        super().__init__(parent)
        self._session = session
        set_role(self, "card")
        titles = {"builtin": tr("Lexicon"), "conceptnet": "ConceptNet", "llm": tr("Model")}
        self.knowledge = Segments(tr("Prototypes from"), titles)
        self.knowledge.chosen.connect(self._choose)
        self.limit = _Limit()
        self.limit.valueChanged.connect(lambda limit: session.edit(blend_edits.set_limit(limit)))
        self.more = icon_button("more-line", tr("More for the combined prototype"), self._offer_more)
        self._menu = live_menu(QMenu(self), self._fill_menu)
        hint = ElidedLabel(tr("METCL: what the two are like as one. Click a property to keep it."), "hint")
        self.notice, self.note = Notice(), Label(role="hint", wrap=True)
        self.head, self.combined = SideColumn(session, "head"), CombinedColumn(session)
        self.modifier, self.family = SideColumn(session, "modifier"), FamilyStrip(session)
        top = row(
            Label(tr("Combined prototype"), "heading"),
            hint,
            self.knowledge,
            4,
            Label(tr("Limit"), "hint"),
            self.limit,
            self.more,
        )
        top.setStretch(1, 1)
        across = row(gap=4)
        for each in (self.head, self.combined, self.modifier):
            across.addWidget(each, 1)
        self._columns = box(across)
        rule = box(row(), "rule")
        rule.setFixedHeight(1)
        above, below = (
            column(top, self.notice, margins=(12, 0)),
            column(self.note, rule, self.family, margins=(12, 0)),
        )
        self.setLayout(column(above, self._columns, below, gap=4, margins=(4, 10)))
        session.watch(self, self._refresh, "metaphor", "focus", "settings", "job")

    def _refresh(self) -> None:
        reasoning = self._session.reasoning
        self.setHidden(not reasoning.figurative)
        if not reasoning.figurative:
            return
        self.knowledge.show_choice(reasoning.blend.knowledge)
        self.limit.blockSignals(True)
        self.limit.setValue(min(max(reasoning.blend.limit, LEAST_LIMIT), MOST_LIMIT))
        self.limit.blockSignals(False)
        try:
            blended = self._session.studio.blender.blended(reasoning)
        except StudioError as error:
            self.notice.say(str(error), self._ways_to_conceptnet(), failure=True)
            self._columns.hide()
            return
        self._columns.show()
        pair = blended.pair
        verdicts = explain(pair, self.combined.show_pair(pair, is_whole=not blended.missing))
        self.head.show_side(pair, verdicts)
        self.modifier.show_side(pair, verdicts)
        self.note.say(" ".join(self._session.studio.blender.notes_on(pair)))
        self.notice.say(*self._advice(blended))

    def _advice(self, blended: Blended) -> tuple[str, dict[str, Callable[[], object]]]:
        """What is lacking, and the ways to get it."""
        session, studio, knowledge = (
            self._session,
            self._session.studio,
            self._session.reasoning.blend.knowledge,
        )
        if not blended.missing:
            return "", {}
        side = self.head if blended.missing[0] == blended.pair.head.concept else self.modifier
        answers: dict[str, Callable[[], object]] = {tr("Type its properties"): side.ask}
        kind = "conceptnet" if knowledge == "conceptnet" else "prototypes"
        for job in studio.jobs.running(kind):
            if job.metaphor in ("", session.metaphor.id):
                doing = job.message if kind == "conceptnet" and job.message else job.label
                return f"{doing}…" + (f" {job.fraction:.0%}" if job.fraction else ""), {
                    tr("Cancel"): job.cancel
                }
        if knowledge == "conceptnet" and not has_conceptnet():
            text = tr("ConceptNet is not on this computer. Getting it takes 800 MB and a few minutes.")
            return text, self._ways_to_conceptnet()
        if knowledge == "llm" and studio.settings.reasoner == "builtin":
            connect = {tr("Connect a model"): lambda: session.settings_wanted.emit("reasoners")}
            return tr(
                "Choose a language model as the reasoner, and it can write the prototypes."
            ), connect | answers
        if knowledge != "builtin":
            answers[tr("Use the lexicon")] = lambda: self._choose("builtin")
        if knowledge != "conceptnet":
            answers[tr("Try ConceptNet")] = lambda: self._choose("conceptnet")
        if studio.settings.reasoner != "builtin":
            answers = {tr("Ask the model"): lambda: self._choose("llm"), **answers}
        return " ".join(unknown(concept, knowledge) for concept in blended.missing), answers

    def _choose(self, knowledge: Knowledge) -> None:
        session = self._session
        session.edit(blend_edits.set_knowledge(knowledge))
        if knowledge == "llm" and session.studio.settings.reasoner != "builtin":
            session.studio.blender.ask_model(session.metaphor.id)

    def _ways_to_conceptnet(self) -> dict[str, Callable[[], object]]:
        return {
            tr("Download"): lambda: self._load_conceptnet(()),
            tr("Choose the files…"): self._pick_conceptnet,
        }

    def _pick_conceptnet(self) -> None:
        if names := QFileDialog.getOpenFileNames(self, tr("ConceptNet's assertions and Numberbatch"))[0]:
            self._load_conceptnet([Path(name) for name in names])

    def _load_conceptnet(self, files: Sequence[Path]) -> None:
        studio = self._session.studio
        if not studio.jobs.running("conceptnet"):
            studio.jobs.dismiss_all("conceptnet")
            self._session.run(
                "ConceptNet", lambda task: studio.blender.load_conceptnet(files, task), kind="conceptnet"
            )

    def _offer_more(self) -> None:
        self._menu.popup(self.more.mapToGlobal(self.more.rect().bottomLeft()))

    def _fill_menu(self, menu: QMenu) -> None:
        add_item(menu, tr("Save as a CoCoS file…"), self._save_cocos)
        add_item(menu, tr("Load ConceptNet from files…"), self._pick_conceptnet)

    def _save_cocos(self) -> None:
        blender, reasoning = self._session.studio.blender, self._session.reasoning
        if name := QFileDialog.getSaveFileName(self, tr("Save as a CoCoS file"), "prototype.txt", "*.txt")[0]:
            self._session.attempt(lambda: blender.save_cocos(blender.blended(reasoning).pair, Path(name)))
