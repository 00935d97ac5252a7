"""One strategy: its picture, its earlier pictures, its scores and, if asked, its prompt."""

from contextlib import suppress
from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from cmig_studio.core.aspect import ratio
from cmig_studio.core.errors import ServiceError, StudioError
from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import Picture
from cmig_studio.core.strategy import Strategy, strategy_title
from cmig_studio.gui import transfer
from cmig_studio.gui.board.live import LiveSketches
from cmig_studio.gui.board.scores import ScoreCard
from cmig_studio.gui.board.stage import RING, Stage
from cmig_studio.gui.board.strip import SIDE, Strip
from cmig_studio.gui.board.tiles import LIVE, Tile, selected_baseline, staged_tile, tiles_of
from cmig_studio.gui.generating import generate, generate_in_place_of
from cmig_studio.gui.picture_menu import show_picture_menu
from cmig_studio.gui.session import Session, Watched
from cmig_studio.gui.steps.prompt import PromptEditor
from cmig_studio.gui.thumbnails import STAGE
from cmig_studio.gui.widgets.basics import (
    STRETCH,
    ElidedLabel,
    Label,
    as_tip,
    column,
    icon_button,
    keeps_its_room,
    row,
)
from cmig_studio.gui.widgets.choices import Stars
from cmig_studio.gui.widgets.note import NoteEditor
from cmig_studio.gui.widgets.notice import Answers
from cmig_studio.studio.jobs import Job

# Below this width, as with a fourth column on a laptop, words need the room more than bars do.
NARROW = 280
# The same prompt or model would only fail again.
_FAULTS_OF_THE_RECIPE = ("refused", "model")
TOPICS: tuple[Watched, ...] = ("metaphor", "project", "picture", "job", "focus", "fit", "settings")


class PictureColumn(QWidget):
    """What the column of a strategy and that of a baseline share."""

    def __init__(self, session: Session, live: LiveSketches, strategy: str) -> None:
        super().__init__()
        self._session, self._live, self.strategy = session, live, strategy
        self.tile: Tile = LIVE
        self.stage = Stage()
        self.stage.setAccessibleName(strategy_title(strategy))
        self.strip = Strip(session, live, strategy)
        self.stars = Stars()
        self.scores = ScoreCard(session)
        self.note = NoteEditor(tr("Note on this picture"), "quiet", lines=(1, 4))
        keeps_its_room(self.stars)

        self.stage.pressed.connect(self._select)
        self.stage.reached.connect(lambda: None if self._is_selected else self._select())
        self.stage.opened.connect(lambda: session.look_closer("single") if self.picture else None)
        self.stage.dragged.connect(lambda: transfer.drag_out(self, session, session.selected))
        self.stage.menu_wanted.connect(self._show_menu)
        self.strip.chosen.connect(self._put_on_stage)
        self.stars.rated.connect(lambda stars: self._mark(tr("Rate the picture"), "", stars=stars))
        self.note.edited.connect(lambda note: self._mark(tr("Edit the note"), "note", note=note))
        transfer.accept_drops(self, session, lambda: strategy)
        session.thumbnails.ready.connect(self._repaint)

    @property
    def picture(self) -> Picture | None:
        return self.tile if isinstance(self.tile, Picture) else None

    @property
    def _is_selected(self) -> bool:
        return selected_baseline(self._session)

    def resizeEvent(self, event: QResizeEvent) -> None:
        for score_row in self.scores.rows.values():
            score_row.bar.setHidden(self.width() < NARROW)

    def _refresh(self) -> None:
        tiles = tiles_of(self._session, self.strategy)
        self.tile = staged_tile(self._session, self.strategy, tiles)
        self.strip.show_tiles(tiles, self.tile)
        picture = self.picture
        self.stars.setVisible(bool(picture))
        self.note.setVisible(bool(picture))
        if picture:
            self.stars.show_stars(picture.marks.stars)
            self.note.show_note(picture.marks.note)
            self.scores.show_picture(picture)

    def _ring(self) -> str:
        raise NotImplementedError

    def _repaint(self) -> None:
        session, picture, ring = self._session, self.picture, self._ring()
        image = session.thumbnails.get(picture, STAGE) if picture else self._live.images.get(self.strategy)
        self.stage.show_picture(image, ratio(session.document.project.aspect), self._badges(), ring)
        self.strip.viewport().update()
        if isinstance(self.tile, Job):
            self._show_job(self.tile)
        elif picture and (fault := session.thumbnails.faults.get(picture.id)):
            self.stage.show_status(fault, {tr("Locate…"): lambda: transfer.locate(self, session, picture)})
        else:
            self.stage.show_status("")

    def _badges(self) -> list[tuple[str, bool]]:
        picture = self.picture
        if picture is None:
            return [(tr("Live sketch"), False)]
        recipe = picture.recipe
        maker = {"sketch": tr("Sketch"), "import": tr("Imported")}.get(recipe.generator)
        badges = [(maker or (recipe.model or recipe.generator)[-28:], False)]
        studio = self._session.studio
        if picture.marks.flag != "none":
            badges.append((tr("Pick") if picture.marks.flag == "pick" else tr("Rejected"), False))
        if studio.opinions.is_out_of_date(picture):
            badges.append((tr("Out of date"), True))
        elif (
            not studio.settings.hide_scores
            and studio.opinions.best(picture.metaphor, self.strategy) == picture
        ):
            badges.append((tr("Scores best"), False))
        return badges

    def _show_job(self, job: Job[Any]) -> None:
        dismiss = partial(self._session.studio.jobs.dismiss, job)
        if job.cancelling:
            waiting = (
                tr("Cancelling. A picture that is already paid for is kept.")
                if job.paid
                else tr("Cancelling")
            )
            self.stage.show_status(waiting, progress=None)
        elif job.running:
            self.stage.show_status(f"{job.label}: {job.message}", {tr("Cancel"): dismiss}, job.fraction)
        else:
            self.stage.show_status(str(job.error), self._answers_to(job))

    def _answers_to(self, failed: Job[Any]) -> Answers:
        return self._session.answers_to(failed, "generators")

    def _select(self) -> None:
        self._session.set(selection=(self.picture.id,) if self.picture else ())

    def _show_menu(self, at: QPoint) -> None:
        self._select()
        show_picture_menu(self, self._session, at)

    def _put_on_stage(self, tile_id: str) -> None:
        session = self._session
        session.set(staged={**session.staged, (session.metaphor.id, self.strategy): tile_id})
        self._refresh()
        self._select()

    def _mark(self, label: str, merge: str, **fields: object) -> None:
        if self.picture:
            self._session.document.mark([self.picture.id], label, merge, **fields)


class Column(PictureColumn):
    def __init__(self, session: Session, live: LiveSketches, strategy: Strategy) -> None:
        super().__init__(session, live, strategy)
        self._own = strategy
        terms = {"dominant": tr("Dominant"), "weakening": tr("Weakening"), "omission": tr("Omission")}
        self.term = Label(terms[strategy], "muted")
        self.chosen = ElidedLabel(role="accent")
        self.chosen.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.more = icon_button("add-line", "", lambda: generate(session, strategy), "tile")
        self.more.setFixedSize(SIDE - 6, SIDE - 6)
        self.prompt = PromptEditor(session, lambda: strategy)
        self.prompt.footer.addWidget(self.prompt.byline)

        header = row(
            Label(strategy_title(strategy), "title"),
            self.term,
            self.chosen,
            margins=(RING, 0),
        )
        header.setStretch(2, 1)
        tiles = row(self.strip, 3, self.more, STRETCH, 4, self.stars, gap=0, margins=(1, 0))
        below = column(self.scores, self.note, self.prompt, gap=4, margins=(RING, 0))
        self.setLayout(column(header, self.stage, tiles, below, STRETCH, gap=4))
        live.drawn.connect(self._repaint)
        session.watch(self, self._refresh, *TOPICS)
        session.watch(self, self._show_price, "project", "focus", "settings")

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.term.setHidden(self.width() < NARROW)

    @property
    def _is_selected(self) -> bool:
        return self._session.strategy == self.strategy and not selected_baseline(self._session)

    def _refresh(self) -> None:
        super()._refresh()
        session, picture = self._session, self.picture
        self.chosen.setText(
            tr("Your tests choose this") if session.reasoning.strategy == self.strategy else ""
        )
        self.prompt.setVisible(session.all_prompts)
        if not picture:
            self.scores.show_live(self.strategy)
        # Here the culling keys apply to the picture of the selected column.
        if session.view == "strategies" and self._is_selected:
            session.set(selection=(picture.id,) if picture else ())
        self._repaint()

    def _show_price(self) -> None:
        session, title = self._session, tr("Generate for this strategy only")
        if session.by_hand:
            title = tr("Copy prompt")
        else:
            with suppress(StudioError):
                quote = session.studio.queue.quote(replace(session.order, strategies=(self._own,)))
                title += f" · {quote.price_text}"
        self.more.setAccessibleName(title)
        self.more.setToolTip(as_tip(title))

    def _ring(self) -> str:
        if self._session.reasoning.strategy == self.strategy:
            return "ring"
        return "muted" if self._is_selected else ""

    def _answers_to(self, failed: Job[Any]) -> Answers:
        answers = super()._answers_to(failed)
        if isinstance(failed.error, ServiceError) and failed.error.fault in _FAULTS_OF_THE_RECIPE:
            return {**answers, tr("Retry"): partial(generate_in_place_of, self._session, failed, self._own)}
        return answers

    def _select(self) -> None:
        self._session.select_strategy(self._own)
        super()._select()
