"""The gallery: filters above, the grid, and the inspector beside it."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from cmig_studio.core.i18n import tr
from cmig_studio.gui import transfer
from cmig_studio.gui.gallery.filters import Filters
from cmig_studio.gui.gallery.grid import Grid
from cmig_studio.gui.gallery.inspector import Inspector
from cmig_studio.gui.session import Session
from cmig_studio.gui.widgets.basics import box, column, row
from cmig_studio.gui.widgets.empty import Empty
from cmig_studio.studio.browsing import sift


class GalleryView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.filters, self.grid, self.empty = Filters(session), Grid(session), Empty()
        self.inspector = Inspector(session)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.empty)
        self._pages.addWidget(box(row(10, self.grid, gap=0)))
        self.setLayout(
            column(box(row(self.filters), "panel"), row(self._pages, self.inspector, gap=0), gap=1)
        )
        self.setFocusProxy(self.grid)
        transfer.accept_drops(self, session, lambda: "")
        self.filters.changed.connect(lambda: self._sift(keep_order=False))
        session.watch(self, lambda: self._sift(keep_order=True), "picture", "metaphor")
        session.watch(self, self._follow_selection, "focus")

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_selection()
        self.grid.scrollTo(self.grid.currentIndex())

    def _sift(self, *, keep_order: bool) -> None:
        session = self._session
        groups = sift(session.document, self.filters.sieve)
        self.grid.show_groups(groups, keep_order=keep_order)
        session.sequence = [id for id in self.grid.ids if id]
        self._pages.setCurrentIndex(bool(groups))
        if self.filters.sieve.trash:
            self.empty.say(
                tr("Nothing like that is in the trash."), tr("Show all pictures"), self.filters.reset
            )
        elif session.document.pictures():
            self.empty.say(tr("No picture matches."), tr("Show all pictures"), self.filters.reset)
        else:
            text = tr("What you generate gathers here. You can also drop or paste pictures in.")
            self.empty.say(text, tr("Import pictures…"), lambda: transfer.choose_and_import(self, session))

    def _follow_selection(self) -> None:
        if self.grid.selected_ids() != self._session.selection:
            self.grid.show_selection(set(self._session.selection))
            # The keys must not act on a picture that the filters hide.
            self._session.set(selection=self.grid.selected_ids())
