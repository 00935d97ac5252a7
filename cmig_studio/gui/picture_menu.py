"""What a right-click on a picture offers."""

from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QFileDialog, QWidget

from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import Picture
from cmig_studio.gui import culling, transfer
from cmig_studio.gui.session import Session
from cmig_studio.gui.widgets.basics import add_item, popup_menu
from cmig_studio.studio import browsing


def show_picture_menu(parent: QWidget, session: Session, at: QPoint) -> None:
    """For the selection, or with none for the selected column's live sketch."""
    menu, pictures = popup_menu(parent), session.selected
    first = pictures[0] if pictures else None
    if first:
        add_item(menu, tr("View and Annotate"), lambda: session.look_closer("single"))
        add_item(menu, tr("Branch from This Picture"), lambda: culling.branch(session, first)).setEnabled(
            session.document.version(first.version) is not None
        )
        add_item(menu, tr("Use as Reference Image"), lambda: _refer_to(session, first))
        menu.addSeparator()
        add_item(menu, tr("Pick"), lambda: culling.flag(session, "pick"))
        add_item(menu, tr("Reject"), lambda: culling.flag(session, "reject"))
        add_item(menu, tr("Remove Flag"), lambda: culling.flag(session, "none"))
        menu.addSeparator()
        add_item(menu, tr("Copy"), lambda: transfer.copy_pictures(session, pictures))
    if first is None or first.recipe.generator == "sketch":
        add_item(menu, tr("Save as SVG…"), lambda: session.attempt(lambda: save_svg(parent, session)))
    if first and first.id in session.thumbnails.faults:
        add_item(menu, tr("Locate…"), lambda: transfer.locate(parent, session, first))
    if first and session.document.is_trashed(first):
        add_item(menu, tr("Restore"), lambda: browsing.restore(session.document, session.selection))
    elif first:
        add_item(menu, tr("Move to the Trash"), lambda: culling.trash(session))
    menu.popup(at)


def save_svg(parent: QWidget, session: Session) -> None:
    from cmig_studio.studio.thinking import check_drawable

    if session.selected:
        sketch = session.studio.sketches.kept(session.selected[0])
    else:
        check_drawable(session.reasoning)
        sketch = session.sketch_brief(session.strategy)
    name, _ = QFileDialog.getSaveFileName(
        parent, tr("Save as SVG"), f"sketch-{sketch.strategy}.svg", "SVG (*.svg)"
    )
    if name:
        session.run(tr("Saving the sketch"), lambda _: session.studio.sketches.save_svg(sketch, Path(name)))


def _refer_to(session: Session, picture: Picture) -> None:
    session.set(order=replace(session.order, reference=picture.id))
    session.tell(tr("It goes along with the next pictures, to each generator that takes a reference image."))
