"""What a right-click on a picture offers."""

from pathlib import Path

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QFileDialog, QWidget

from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import Picture
from cmig_studio.core.strategy import Strategy
from cmig_studio.gui.session import Session
from cmig_studio.gui.widgets.basics import add_item, popup_menu


def show_picture_menu(
    parent: QWidget, session: Session, picture: Picture | None, strategy: Strategy, at: QPoint
) -> None:
    """With no picture, it is the menu of the strategy's live sketch."""
    menu = popup_menu(parent)
    if picture is None or picture.recipe.generator == "sketch":
        add_item(menu, tr("Save as SVG…"), lambda: _save_svg(parent, session, picture, strategy))
    if picture:
        add_item(
            menu,
            tr("Move to the trash"),
            lambda: session.document.mark([picture.id], tr("Move to the trash"), trashed=True),
        )
    menu.popup(at)


def _save_svg(parent: QWidget, session: Session, picture: Picture | None, strategy: Strategy) -> None:
    brief = session.studio.sketch_of(picture) if picture else session.sketch_brief(strategy)
    name, _ = QFileDialog.getSaveFileName(parent, tr("Save as SVG"), f"sketch-{strategy}.svg", "SVG (*.svg)")
    if name:
        session.run(tr("Saving the sketch"), lambda _: session.studio.save_svg(brief, Path(name)))
