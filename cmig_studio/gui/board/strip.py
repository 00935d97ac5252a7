"""The row of small tiles under a column's picture."""

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import Picture
from cmig_studio.gui.board.live import LiveSketches
from cmig_studio.gui.board.tiles import Tile, tile_id
from cmig_studio.gui.icons import paint_icon
from cmig_studio.gui.session import Session
from cmig_studio.gui.theme import colour
from cmig_studio.gui.widgets.basics import as_tip
from cmig_studio.gui.widgets.painting import paint_picture, paint_plate, paint_ring
from cmig_studio.studio.jobs import Job

SIDE = 48
Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


class _Tiles(QAbstractListModel):
    def __init__(self, parent: QListView) -> None:
        super().__init__(parent)
        self.tiles: list[Tile] = []

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.tiles)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return _title(self.tiles[index.row()])
        return as_tip(_title(self.tiles[index.row()])) if role == Qt.ItemDataRole.ToolTipRole else None


class _TilePainter(QStyledItemDelegate):
    def __init__(self, strip: "Strip") -> None:
        super().__init__(strip)
        self._strip = strip

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(SIDE, SIDE)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        strip, whole = self._strip, QRectF(option.rect)
        tile, inside = strip.tiles[index.row()], whole.adjusted(3, 3, -3, -3)
        corner = QRectF(inside.right() - 15, inside.bottom() - 15, 15, 15)
        painter.save()
        paint_plate(painter, inside, colour("field"))
        mark = ""
        if isinstance(tile, Job):
            _paint_job(painter, tile, inside)
        elif isinstance(tile, Picture):
            if image := strip.session.thumbnails.get(tile):
                paint_picture(painter, image, inside)
            marks = {
                "pick": "flag-fill",
                "reject": "close-line",
                "none": "star-fill" if tile.marks.stars else "",
            }
            mark = (
                "error-warning-line" if tile.id in strip.session.thumbnails.faults else marks[tile.marks.flag]
            )
        else:
            if image := strip.live.images.get(strip.strategy):
                paint_picture(painter, image, inside)
            mark = "pencil-fill"
        if mark:
            paint_plate(painter, corner, colour("panel"))
            paint_icon(painter, mark, corner.adjusted(2, 2, -2, -2), colour("text"))
        if option.state & QStyle.StateFlag.State_Selected:
            paint_ring(painter, whole, "accent_text" if strip.hasFocus() else "muted", 1.5)
        painter.restore()


class Strip(QListView):
    # The id of the tile that the designer chose.
    chosen = Signal(str)

    def __init__(self, session: Session, live: LiveSketches, strategy: str) -> None:
        super().__init__()
        self.session, self.live, self.strategy = session, live, strategy
        self._model = _Tiles(self)
        self._showing = False
        self.setModel(self._model)
        self.setItemDelegate(_TilePainter(self))
        self.setAccessibleName(tr("Pictures"))
        self.setFlow(QListView.Flow.LeftToRight)
        self.setUniformItemSizes(True)
        self.setHorizontalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(SIDE)
        self.setMinimumWidth(SIDE)
        self.selectionModel().currentChanged.connect(self._choose)
        self.pressed.connect(self._choose)

    @property
    def tiles(self) -> list[Tile]:
        return self._model.tiles

    def show_tiles(self, tiles: list[Tile], staged: Tile) -> None:
        self._showing = True
        ids = [tile_id(tile) for tile in tiles]
        if ids == [tile_id(tile) for tile in self.tiles]:
            self._model.tiles = tiles
        else:
            self._model.beginResetModel()
            self._model.tiles = tiles
            self._model.endResetModel()
            self.setMaximumWidth(SIDE * max(1, len(tiles)) + 1)
        if tile_id(staged) in ids:
            self.setCurrentIndex(self._model.index(ids.index(tile_id(staged))))
        self._showing = False
        self.viewport().update()

    def sizeHint(self) -> QSize:
        return QSize(self.maximumWidth(), SIDE)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.scrollTo(self.currentIndex())

    def wheelEvent(self, event: QWheelEvent) -> None:
        bar = self.horizontalScrollBar()
        bar.setValue(bar.value() - (event.angleDelta().y() or event.angleDelta().x()) // 2)
        event.setAccepted(bar.maximum() > 0)

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid() and not self._showing:
            self.chosen.emit(tile_id(self.tiles[index.row()]))


def _title(tile: Tile) -> str:
    if isinstance(tile, Job):
        return f"{tile.label}: {tile.error or tile.message}"
    if isinstance(tile, Picture):
        seed = "" if tile.recipe.seed is None else tr("seed {seed}").format(seed=tile.recipe.seed)
        return " · ".join(filter(None, (tile.recipe.model or tile.recipe.generator, seed)))
    return tr("Live sketch: it follows your edits, and Generate keeps it")


def _paint_job(painter: QPainter, job: Job[object], box: QRectF) -> None:
    if job.running and job.fraction is not None:
        painter.setPen(colour("muted"))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, f"{job.fraction:.0%}")
    else:
        name, token = ("time-line", "muted") if job.running else ("error-warning-line", "danger")
        paint_icon(painter, name, box.adjusted(12, 12, -12, -12), colour(token))
