"""The grid of tiles. Only those in sight are painted, or decoded."""

from itertools import groupby

from PySide6.QtCore import (
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    QSize,
    QStringListModel,
    Qt,
)
from PySide6.QtGui import QContextMenuEvent, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import Picture
from cmig_studio.core.strategy import strategy_title
from cmig_studio.gui import transfer
from cmig_studio.gui.icons import paint_icon
from cmig_studio.gui.picture_menu import show_picture_menu
from cmig_studio.gui.session import Session
from cmig_studio.gui.theme import colour, strong
from cmig_studio.gui.widgets.painting import paint_badge, paint_line, paint_picture, paint_plate, paint_ring

SMALLEST_TILE = 168
FOOTER = 22
HEADING = 36
Index = QModelIndex | QPersistentModelIndex
_SELECT = QItemSelectionModel.SelectionFlag


class _TilePainter(QStyledItemDelegate):
    def __init__(self, grid: "Grid") -> None:
        super().__init__(grid)
        self._grid = grid

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        grid = self._grid
        return grid.tile_size if grid.ids[index.row()] else grid.heading_size

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        whole, picture_id = QRectF(option.rect), self._grid.ids[index.row()]
        painter.save()
        if picture_id:
            self._paint_tile(painter, whole.adjusted(2, 2, -2, -2), picture_id, option.state)
        else:
            painter.setFont(strong(option.font))
            paint_line(painter, whole.adjusted(6, 8, 0, 0), index.data(), "text")
        painter.restore()

    def _paint_tile(self, painter: QPainter, box: QRectF, picture_id: str, state: QStyle.StateFlag) -> None:
        session = self._grid.session
        picture = session.document.picture(picture_id)
        frame = box.adjusted(4, 4, -4, -4 - FOOTER)
        if state & QStyle.StateFlag.State_Selected:
            paint_plate(painter, box, colour("field"))
            paint_ring(painter, box, "ring")
        elif state & QStyle.StateFlag.State_HasFocus:
            paint_ring(painter, box, "faint", 1)
        if image := session.thumbnails.get(picture):
            painter.setOpacity(0.3 if picture.marks.flag == "reject" else 1)
            paint_picture(painter, image, frame)
            painter.setOpacity(1)
        else:
            paint_plate(painter, frame, colour("panel"))
            if picture_id in session.thumbnails.faults:
                paint_badge(painter, tr("File missing or damaged"), frame.bottomLeft())
        _paint_footer(
            painter, QRectF(frame.left() + 2, frame.bottom() + 2, frame.width() - 4, FOOTER), picture
        )


def _paint_footer(painter: QPainter, box: QRectF, picture: Picture) -> None:
    marks = picture.marks
    icons = [("star-fill", "source")] * marks.stars
    icons += {"pick": [("flag-fill", "text")], "reject": [("close-circle-fill", "danger")], "none": []}[
        marks.flag
    ]
    icons += [("chat-1-fill", "muted")] if marks.note.text or marks.pins else []
    for place, (name, token) in enumerate(icons, 1):
        paint_icon(
            painter, name, QRectF(box.right() - 13 * place, box.top(), 13, box.height()), colour(token)
        )
    font = painter.font()
    font.setPixelSize(12)
    painter.setFont(font)
    paint_line(painter, box.adjusted(0, 0, -13 * len(icons) - 4, 0), _title(picture), "muted")


def _title(picture: Picture) -> str:
    recipe = picture.recipe
    maker = {"sketch": tr("sketch"), "import": ""}.get(recipe.generator, recipe.generator)
    return " · ".join(filter(None, (strategy_title(recipe.strategy), maker)))


class Grid(QListView):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        # A picture's id for each row, and "" for a heading.
        self.ids: list[str] = []
        self.tile_size = self.heading_size = QSize(SMALLEST_TILE, SMALLEST_TILE)
        self._model = QStringListModel(self)
        self._showing = False
        self.setModel(self._model)
        self.setItemDelegate(_TilePainter(self))
        self.setAccessibleName(tr("Pictures"))
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setDragEnabled(True)
        self.selectionModel().selectionChanged.connect(self._tell_selection)
        self.activated.connect(lambda: session.look_closer("single"))
        session.thumbnails.ready.connect(self.viewport().update)

    def show_groups(self, groups: list[tuple[str, list[Picture]]], *, keep_order: bool) -> None:
        """With `keep_order`, the same pictures stay where they are, so that a rating moves nothing."""
        ids = [id for _, pictures in groups for id in ("", *(picture.id for picture in pictures))]
        if ids == self.ids or (keep_order and set(ids) == set(self.ids)):
            self.viewport().update()
            return
        row, scrolled = self.currentIndex().row(), self.verticalScrollBar().value()
        labels = []
        for title, pictures in groups:
            labels.append(f"{' '.join(title[:120].split())}  ·  {len(pictures)}")
            labels += [picture.recipe.text for picture in pictures]
        self._showing = True
        self.ids = ids
        self._model.setStringList(labels)
        self._showing = False
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled if keep_order else 0)
        kept = set(ids).intersection(self.session.selection)
        if self.session.selection and not kept and keep_order:
            # What was culled makes way for its neighbour, so that the keys carry on.
            kept = set([id for id in (*ids[row:], *ids[::-1]) if id][:1])
        self.show_selection(kept)
        self._tell_selection()

    def show_selection(self, ids: set[str]) -> None:
        rows = [row for row, id in enumerate(self.ids) if id in ids]
        selection = QItemSelection()
        for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0]):
            adjacent = [row for _, row in run]
            selection.select(self._model.index(adjacent[0]), self._model.index(adjacent[-1]))
        self._showing = True
        self.selectionModel().select(selection, _SELECT.ClearAndSelect)
        if rows:
            self.selectionModel().setCurrentIndex(self._model.index(rows[0]), _SELECT.NoUpdate)
        self._showing = False

    def selected_ids(self) -> tuple[str, ...]:
        selection = self.selectionModel().selection()
        ranges = sorted((each.top(), each.bottom()) for each in map(selection.at, range(selection.count())))
        return tuple(id for top, bottom in ranges for id in self.ids[top : bottom + 1] if id)

    def doItemsLayout(self) -> None:
        width = max(SMALLEST_TILE, self.viewport().width() - 16)
        side = width // (width // SMALLEST_TILE)
        self.tile_size, self.heading_size = QSize(side, side + FOOTER), QSize(width, HEADING)
        super().doItemsLayout()
        self.verticalScrollBar().setSingleStep(32)

    def moveCursor(self, action: QListView.CursorAction, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        """Steps over the headings, and from the end of one row to the start of the next."""
        steps = {QListView.CursorAction.MoveLeft: -1, QListView.CursorAction.MoveRight: 1}
        now = self.currentIndex().row()
        row = now + steps[action] if action in steps else super().moveCursor(action, modifiers).row()
        if 0 <= row < len(self.ids) and not self.ids[row]:
            row += -1 if 0 < row < now else 1
        return self._model.index(row if 0 <= row < len(self.ids) else now)

    def keyboardSearch(self, search: str) -> None:
        """Letters are for culling."""

    def startDrag(self, actions: Qt.DropAction) -> None:
        transfer.drag_out(self, self.session, self.session.selected)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.session.selection:
            show_picture_menu(self, self.session, event.globalPos())

    def _tell_selection(self) -> None:
        if not self._showing:
            self.session.set(selection=self.selected_ids())
