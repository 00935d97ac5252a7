"""The compare view: which pictures it shows, how they are laid out, and what tells them apart."""

from functools import partial

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QMenu, QStackedLayout, QWidget

from cmig_studio.core.aspect import ASPECTS
from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import Picture
from cmig_studio.gui.compare.canvas import Canvas
from cmig_studio.gui.compare.viewpoint import Viewpoint
from cmig_studio.gui.gallery.inspector import Inspector
from cmig_studio.gui.session import Session
from cmig_studio.gui.widgets.basics import (
    STRETCH,
    Button,
    ElidedLabel,
    add_item,
    as_tip,
    box,
    column,
    menu_button,
    row,
)
from cmig_studio.gui.widgets.choices import Segments
from cmig_studio.gui.widgets.differences import DifferencesText
from cmig_studio.gui.widgets.empty import Empty
from cmig_studio.studio.differences import between_recipes, telling_apart

HOLDS = {"single": 1, "pair": 2, "wipe": 2, "survey": 9}


class Cell(QWidget):
    def __init__(self, session: Session, viewpoint: Viewpoint) -> None:
        super().__init__()
        self.canvas, self.caption = Canvas(session, viewpoint), ElidedLabel(role="hint")
        self.caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
        layout = column(self.canvas, self.caption, gap=2)
        layout.setStretch(0, 1)
        self.setLayout(layout)


class CompareView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.viewpoint = Viewpoint(self)
        # The pictures that were asked for, of which the layout shows the first few.
        self._asked: list[str] = []
        self._returning = True
        # Whether the designer chose fewer than two, and the rest are only company.
        self._lone = True
        self.shown: list[Picture] = []
        self.cells: list[Cell] = []
        self._grid = QGridLayout()
        self.inspector, self.empty, self.differences = Inspector(session), Empty(), DifferencesText(4)
        self.differences.setFixedHeight(148)
        self.empty.say(
            tr("There is nothing to compare yet."),
            tr("Back to the strategies"),
            lambda: session.set(view="strategies"),
        )
        pictures = column(self._grid, self.differences, margins=(12, 12))
        pictures.setStretch(0, 1)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self.empty)
        self._pages.addWidget(box(column(self._toolbar(), row(box(pictures), self.inspector, gap=0), gap=1)))
        session.watch(self, self._refresh, "picture", "focus", "metaphor", "settings")

    def hideEvent(self, event: QHideEvent) -> None:
        self._returning = not event.spontaneous()

    def _toolbar(self) -> QWidget:
        titles = {"single": tr("Single"), "pair": tr("Two-up"), "wipe": tr("Wipe"), "survey": tr("Survey")}
        self.layouts = Segments(tr("Layout"), titles)
        self.layouts.chosen.connect(self._session.look_closer)
        self.pinning = Button(tr("Annotate"), self._refresh, tip=tr("Click for a pin, drag for a box"))
        self.greyscale = Button(
            tr("Greyscale"), lambda: self.viewpoint.set(greyscale=self.greyscale.isChecked())
        )
        self.thumbnail = Button(
            tr("Thumbnail size"), lambda: self.viewpoint.set(thumbnail=self.thumbnail.isChecked())
        )
        for switch in (self.pinning, self.greyscale, self.thumbnail):
            switch.setCheckable(True)
        self.crop = menu_button(tr("Headline"), self._list_crops)
        self.headline = QLineEdit(placeholderText=tr("The headline"))
        self.headline.setAccessibleName(tr("The headline"))
        self.headline.textChanged.connect(lambda text: self.viewpoint.set(headline=text))
        self.headline.hide()
        self.fit = Button(
            tr("Fit"),
            lambda: self.viewpoint.set(zoom=1.0, centre=QPointF(0.5, 0.5)),
            tip=tr("Scroll to zoom and drag to pan. All the pictures move together."),
        )
        checks = self.greyscale, self.thumbnail, self.crop, self.headline
        return box(
            row(self.layouts, 16, self.pinning, 16, *checks, STRETCH, self.fit, margins=(16, 10)), "panel"
        )

    def _list_crops(self, menu: QMenu) -> None:
        add_item(menu, tr("No headline"), partial(self.set_crop, ""), not self.viewpoint.crop)
        for aspect in ASPECTS:
            add_item(
                menu,
                tr("Over a {aspect} crop").format(aspect=aspect),
                partial(self.set_crop, aspect),
                self.viewpoint.crop == aspect,
            )

    def set_crop(self, aspect: str) -> None:
        brief = self._session.document.project.brief.strip().partition("\n")[0]
        self.headline.setText(self.headline.text() or (brief or self.shown[0].recipe.text)[:100])
        self.headline.setVisible(bool(aspect))
        self.viewpoint.set(crop=aspect)

    def _refresh(self) -> None:
        session, layout = self._session, self._session.comparing
        self.shown = self._pictures_to_show(HOLDS[layout])
        self._pages.setCurrentIndex(bool(self.shown))
        if not self.shown:
            return
        ids = [picture.id for picture in self.shown]
        # The keys apply to one picture here: the one with the ring.
        session.set(selection=(next((id for id in session.selection if id in ids), ids[0]),))
        self.layouts.show_choice(layout)
        self.pinning.setEnabled(layout != "wipe")
        lines = [
            _with_marks(picture, line)
            for picture, line in zip(
                self.shown, telling_apart([each.recipe for each in self.shown]), strict=True
            )
        ]
        if layout == "wipe":
            self._lay_out([self.shown], ["    |    ".join(lines)])
        else:
            self._lay_out([[picture] for picture in self.shown], lines)
        self._show_differences(ids.index(session.selection[0]))

    def _pictures_to_show(self, count: int) -> list[Picture]:
        session, document = self._session, self._session.document
        if len(session.selection) > 1 or self._returning or not set(session.selection) <= set(self._asked):
            self._asked, self._lone = list(session.selection), len(session.selection) < 2
        self._returning = False
        asked = [
            picture for picture in map(document.picture, self._asked) if not document.is_trashed(picture)
        ]
        if len(asked) < 2 or (self._lone and len(asked) < count):
            # A lone picture gets the company of its metaphor's newest.
            others = (
                document.pictures(asked[0].metaphor if asked else session.metaphor.id) or document.pictures()
            )
            asked += [each for each in others[: -count - 2 : -1] if each not in asked][: count - len(asked)]
            self._asked = [picture.id for picture in asked] if count > 1 else [each.id for each in asked[:1]]
        active = next((place for place, each in enumerate(asked) if each.id in session.selection), 0)
        start = max(0, active - count + 1)
        return asked[start : start + count]

    def _lay_out(self, contents: list[list[Picture]], captions: list[str]) -> None:
        across = 2 if len(contents) == 4 else min(len(contents), 3)
        while len(self.cells) < len(contents):
            cell = Cell(self._session, self.viewpoint)
            cell.canvas.pinned.connect(self.inspector.focus_last_pin)
            cell.canvas.stepped.connect(self._step)
            self.cells.append(cell)
        for place, cell in enumerate(self.cells):
            if place < len(contents):
                self._grid.addWidget(cell, *divmod(place, across))
                cell.canvas.pinning, cell.canvas.full_size = self.pinning.isChecked(), len(self.shown) <= 2
                cell.canvas.show_pictures(contents[place])
                cell.caption.setText(captions[place])
                cell.caption.setToolTip(as_tip(captions[place]))
            cell.setVisible(place < len(contents))
        for line in range(3):
            self._grid.setColumnStretch(line, line < across)
            self._grid.setRowStretch(line, line * across < len(contents))
        self.setFocusProxy(self.cells[0].canvas)

    def _show_differences(self, active: int) -> None:
        """Between the first picture and the one with the ring, or else the second."""
        self.differences.setVisible(len(self.shown) > 1)
        if len(self.shown) > 1:
            self.differences.show_differences(
                between_recipes(self.shown[0].recipe, self.shown[active or 1].recipe)
            )

    def _step(self, by: int) -> None:
        """In a survey the ring moves. Otherwise the picture under the ring gives way to its neighbour."""
        session, active = self._session, self._session.selection[0]
        if session.comparing == "survey":
            ids = self._asked
        else:
            live = [each.id for each in session.document.pictures()]
            known = set(live)
            order = [id for id in session.sequence if id in known] if active in session.sequence else live
            ids = [id for id in order if id == active or all(id != each.id for each in self.shown)]
        following = ids[(ids.index(active) + by) % len(ids)]
        if following not in self._asked:
            self._asked[self._asked.index(active)] = following
        session.set(selection=(following,))


def _with_marks(picture: Picture, line: str) -> str:
    flag = (
        "" if picture.marks.flag == "none" else tr("Pick") if picture.marks.flag == "pick" else tr("Rejected")
    )
    return " · ".join(filter(None, ("★" * picture.marks.stars, flag, line)))
