"""The conventional metaphor that the sentence belongs to, and other ways to picture the same target."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from cmig_studio.core.i18n import tr
from cmig_studio.core.reasoning import Reasoning
from cmig_studio.core.task import Task
from cmig_studio.gui.session import Session
from cmig_studio.gui.widgets.basics import (
    Button,
    ElidedLabel,
    Label,
    add_item,
    as_tip,
    column,
    live_menu,
    row,
)
from cmig_studio.gui.widgets.flow import FlowLayout
from cmig_studio.metcl.catalogue import Family
from cmig_studio.metcl.families.classifier import Classification
from cmig_studio.metcl.families.query import Method, Query, method_title
from cmig_studio.studio.families import SIBLINGS, has_metanet


class FamilyStrip(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._siblings: list[Family] = []
        self._shown: Query | None = None
        self.name, self.remark = Label(role="small"), ElidedLabel(role="hint")
        self.opinion = Label(role="hint", wrap=True)
        self.ask = Button(tr("Second opinion"), self._offer_methods, "link")
        self._menu = live_menu(QMenu(self), self._fill_menu)
        self.lead = Label(role="hint")
        self.lead.setFixedHeight(27)
        self.chips = [Button("", partial(self._open, place), "new-chip") for place in range(SIBLINGS)]
        flow = FlowLayout()
        for widget in (self.lead, *self.chips):
            flow.addWidget(widget)
        top = row(Label(tr("Family"), "heading"), self.name, self.remark, self.ask)
        top.setStretch(2, 1)
        self.setLayout(column(top, self.opinion, flow, gap=6))
        session.watch(self, self._refresh, "metaphor", "focus")

    def _refresh(self) -> None:
        reasoning = self._session.reasoning
        if not reasoning.figurative or _query(reasoning) == self._shown:
            return
        self._shown, families = _query(reasoning), self._session.studio.families
        self.opinion.hide()
        family = families.at_once(reasoning).family
        self.name.setText(family.name if family else tr("New"))
        self.remark.setText(
            tr("A familiar metaphor: quick to read, and easy to overlook.")
            if family
            else tr("It is none of the well-known metaphors in the catalogue.")
        )
        self._siblings = families.siblings(reasoning)
        self.lead.say(tr("Others picture it as") if self._siblings else "")
        for place, chip in enumerate(self.chips):
            chip.setVisible(place < len(self._siblings))
            if place < len(self._siblings):
                sibling = self._siblings[place]
                chip.set_text(sibling.image)
                chip.setToolTip(as_tip(f"{sibling.name}\n{tr('Click to open it as another metaphor.')}"))
                chip.setAccessibleDescription(sibling.name)

    def _open(self, place: int) -> None:
        session, studio = self._session, self._session.studio
        idea = studio.families.sibling_idea(session.reasoning, self._siblings[place])
        if metaphor := session.attempt(lambda: studio.adopt(idea)):
            session.open_metaphor(metaphor.id)
            session.update_steps(second_opinion=False)

    def _offer_methods(self) -> None:
        self._menu.popup(self.ask.mapToGlobal(self.ask.rect().bottomLeft()))

    def _fill_menu(self, menu: QMenu) -> None:
        self._list_methods(menu, "builtin")
        menu.addSeparator()
        if has_metanet():
            self._list_methods(menu.addMenu(tr("Among MetaNet's classes")), "metanet")
        else:
            add_item(menu, tr("Download MetaNet"), lambda: self._load_metanet(()))
        add_item(menu, tr("Load MetaNet from files…"), self._pick_metanet)

    def _list_methods(self, menu: QMenu, taxonomy: str) -> None:
        studio = self._session.studio
        methods: list[Method] = ["local", "nli", "llm", "llm-few-shot"]
        for method in methods if taxonomy == "builtin" else ["instant", "frames", *methods]:
            title = method_title(method)
            if size := studio.families.download_size(method):
                title = tr("{method} (downloads {size} MB)").format(method=title, size=round(size / 1e6))
            item = add_item(menu, title, partial(self._classify, taxonomy, method))
            item.setEnabled(not method.startswith("llm") or studio.settings.reasoner != "builtin")

    def _classify(self, taxonomy: str, method: Method) -> None:
        studio, query = self._session.studio, _query(self._session.reasoning)

        def work(task: Task) -> Classification:
            studio.families.download_models(method, task)
            text = query.text.strip() or f"{query.target} is {query.source}"
            return studio.families.classify(
                text, query.target, query.source, taxonomy=taxonomy, method=method, task=task
            )

        studio.jobs.dismiss_all("families")
        self._session.run(tr("Finding the family"), work, partial(self._show_opinion, query), "families")

    def _show_opinion(self, asked: Query, found: Classification) -> None:
        if asked == self._shown:
            ranked = " · ".join(
                f"{match.name} {match.score:.2f}" for match in found.matches[:3] if match.score
            )
            verdict = (
                tr("{method}: {families}")
                if found.family
                else tr("{method} finds it new. Nearest: {families}")
            )
            text = verdict.format(method=method_title(found.method), families=ranked or "–")
            self.opinion.say(f"{text}\n{found.note}".strip())

    def _pick_metanet(self) -> None:
        if names := QFileDialog.getOpenFileNames(self, tr("MetaNet's classes and frames"), "", "*.jsonl")[0]:
            self._load_metanet([Path(name) for name in names])

    def _load_metanet(self, files: Sequence[Path]) -> None:
        families = self._session.studio.families
        self._session.run(
            "MetaNet",
            lambda task: families.load_metanet(files, task),
            lambda _: self._classify("metanet", "instant"),
        )


def _query(reasoning: Reasoning) -> Query:
    return Query(reasoning.text, reasoning.target, reasoning.source)
