"""Pictures in by drop, paste or dialog, and out by drag or copy."""

import atexit
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QEvent, QMimeData, QObject, Qt, QUrl
from PySide6.QtGui import QDrag, QDropEvent, QImage, QImageWriter, QPixmap
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QFileDialog, QWidget
from shiboken6 import isValid

from cmig_studio.core.i18n import tr, trn
from cmig_studio.core.picture import Picture
from cmig_studio.core.task import Task
from cmig_studio.gui.session import Session

FAILURES_SHOWN = 5
DRAG_SIDE = 128
_ENCODED = ("image/png", "image/jpeg", "image/webp", "image/tiff", "image/avif", "image/heic")
_DRAG_EVENTS = (QEvent.Type.DragEnter, QEvent.Type.DragMove, QEvent.Type.Drop)

Offered = Path | bytes | QImage


def accept_drops(widget: QWidget, session: Session, strategy: Callable[[], str]) -> None:
    """`strategy` names the column that a drop lands in, or is empty for none."""
    target = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
    target.setAcceptDrops(True)
    target.installEventFilter(_Drops(target, session, strategy))


def paste(session: Session, strategy: str) -> None:
    if offered := _offered(QApplication.clipboard().mimeData()):
        _import(session, offered, strategy)
    else:
        session.tell(tr("There is no picture on the clipboard. Copy the picture itself, or its file."))


def choose_and_import(parent: QWidget, session: Session) -> None:
    names, _ = QFileDialog.getOpenFileNames(parent, tr("Import pictures"), "", _picture_kinds())
    if names:
        _import(session, [Path(name) for name in names], "")


def locate(parent: QWidget, session: Session, picture: Picture) -> None:
    name, _ = QFileDialog.getOpenFileName(parent, tr("Locate the picture"), "", _picture_kinds())
    if name:
        session.run(
            tr("Putting the picture back"),
            lambda _: session.studio.importer.locate(picture, Path(name)),
            lambda _: session.thumbnails.forget_fault(picture.id),
        )


def drag_out(widget: QWidget, session: Session, pictures: Sequence[Picture]) -> None:
    """Starts the drag as soon as the copies are written. Further calls until it ends do nothing."""
    if not pictures or widget.property("dragging"):
        return
    widget.setProperty("dragging", True)
    buttons = QApplication.mouseButtons()

    def drag(files: list[Path]) -> None:
        if files and isValid(widget) and QApplication.mouseButtons() == buttons:
            carrier = QDrag(widget)
            carrier.setMimeData(_as_files(files))
            if tile := session.thumbnails.get(pictures[0]):
                small = tile.scaledToWidth(DRAG_SIDE, Qt.TransformationMode.SmoothTransformation)
                carrier.setPixmap(QPixmap.fromImage(small))
            carrier.exec(Qt.DropAction.CopyAction)
        if isValid(widget):
            widget.setProperty("dragging", False)

    def write(task: Task) -> None:
        files: list[Path] = []
        try:
            files = session.studio.delivery.hand_over(pictures, task)
        finally:
            session.post(lambda: drag(files))

    session.studio.jobs.dismiss_all("drag")
    session.run(tr("Preparing the pictures"), write, kind="drag")


def copy_pictures(session: Session, pictures: Sequence[Picture]) -> None:
    """As files, and a single one as pixels too, for programs that paste only those."""

    def write(task: Task) -> tuple[list[Path], QImage | None]:
        from cmig_studio.core import imaging

        files = session.studio.delivery.hand_over(pictures, task)
        if len(files) > 1:
            return files, None
        pixels = imaging.decode_with_alpha(files[0]).convert("RGBA")
        return files, QImage(pixels.tobytes(), *pixels.size, QImage.Format.Format_RGBA8888).copy()

    def offer(copies: tuple[list[Path], QImage | None]) -> None:
        files, image = copies
        contents = _as_files(files)
        if image:
            contents.setImageData(image)
        QApplication.clipboard().setMimeData(contents)
        # With no display, Qt would free the contents after Python has ended, and crash.
        if QApplication.platformName() == "offscreen":
            atexit.register(QApplication.clipboard().clear)

    if pictures:
        session.run(tr("Copying"), write, offer)


class _Drops(QObject):
    def __init__(self, widget: QWidget, session: Session, strategy: Callable[[], str]) -> None:
        super().__init__(widget)
        self._session, self._strategy = session, strategy

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() not in _DRAG_EVENTS or not isinstance(event, QDropEvent):
            return False
        contents = event.mimeData()
        # A drag with a source began in this window, and letting go of it here must not import it.
        if event.source() or not (_local_files(contents) or contents.hasImage() or _encoding(contents)):
            return False
        if event.type() == QEvent.Type.Drop:
            _import(self._session, _offered(contents), self._strategy())
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        return True


def _local_files(contents: QMimeData) -> list[Offered]:
    return [Path(url.toLocalFile()) for url in contents.urls() if url.isLocalFile()]


def _encoding(contents: QMimeData) -> str:
    return next((kind for kind in _ENCODED if contents.hasFormat(kind)), "")


def _offered(contents: QMimeData | None) -> list[Offered]:
    """Files before encoded bytes before bare pixels, since each carries more than the next."""
    if contents is None:
        return []
    if files := _local_files(contents):
        return files
    if (kind := _encoding(contents)) and (data := bytes(contents.data(kind).data())):
        return [data]
    return [QImage(contents.imageData())] if contents.hasImage() else []


def _as_files(files: list[Path]) -> QMimeData:
    contents = QMimeData()
    contents.setUrls([QUrl.fromLocalFile(file) for file in files])
    return contents


def _as_png(image: QImage) -> bytes:
    file = QBuffer()
    QImageWriter(file, b"png").write(image)
    return bytes(file.data().data())


def _picture_kinds() -> str:
    from cmig_studio.studio.importing import PICTURE_SUFFIXES

    patterns = " ".join(f"*{suffix}" for suffix in PICTURE_SUFFIXES)
    return f"{tr('Pictures')} ({patterns});;{tr('All files')} (*)"


def _import(session: Session, offered: list[Offered], strategy: str) -> None:
    from cmig_studio.studio.importing import Imported

    metaphor_id = session.metaphor.id

    def work(task: Task) -> Imported:
        sources = [_as_png(each) if isinstance(each, QImage) else each for each in offered]
        return session.studio.importer.add(sources, metaphor_id, strategy, task)

    def show(imported: Imported) -> None:
        pictures, failures = imported.pictures, imported.failures
        if pictures and session.metaphor.id == metaphor_id != pictures[-1].metaphor:
            session.open_metaphor(pictures[-1].metaphor)
        staged = {(each.metaphor, each.recipe.strategy): each.id for each in pictures}
        session.set(staged={**session.staged, **staged}, selection=tuple(each.id for each in pictures))
        count = len(pictures)
        lines = [trn("Imported {count} picture.", "Imported {count} pictures.", count).format(count=count)]
        if imported.restored:
            lines[0] += " " + tr("The reasoning came back as a version in the history; your edits stand.")
        lines += map(str, failures[:FAILURES_SHOWN])
        if (more := len(failures) - FAILURES_SHOWN) > 0:
            lines.append(
                trn("{count} more file failed.", "{count} more files failed.", more).format(count=more)
            )
        # A picture that appears where it was dropped needs no announcement.
        in_sight = session.view != "strategies" or all(each.recipe.strategy for each in pictures)
        quiet = in_sight and not (failures or imported.restored)
        session.tell("" if quiet else "\n".join(lines[not count :]), failure=bool(failures))

    if offered:
        session.run(tr("Importing"), work, show, "import")
