"""What the raters said: the means, their agreement, and the pictures to adjudicate."""

from datetime import datetime

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QComboBox, QGridLayout, QListWidget, QListWidgetItem, QWidget

from cmig_studio.core.i18n import tr
from cmig_studio.gui.session import Session
from cmig_studio.gui.widgets.basics import (
    STRETCH,
    ElidedLabel,
    Label,
    as_tip,
    box,
    clear,
    column,
    row,
    scrolling,
)
from cmig_studio.research.agreement import Findings, figure
from cmig_studio.research.study import SCALES, scale_title

THUMBNAIL = 64
# The rest are in the CSV file.
MOST_LISTED = 200
_PICTURE_ID = Qt.ItemDataRole.UserRole


class FindingsView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._studies: list[Findings] = []
        self.which = QComboBox()
        self.which.setAccessibleName(tr("Study"))
        self.which.activated.connect(self._refresh)
        self.progress = Label(role="muted", wrap=True)
        self.means = QGridLayout()
        self.means.setContentsMargins(16, 12, 16, 12)
        self.means.setHorizontalSpacing(20)
        self.means.setColumnStretch(0, 1)
        self._card = box(self.means, "card")
        self.notes, self.heading = Label(role="hint", wrap=True), Label(role="heading")
        self.prototypes = Label(wrap=True)
        self.disputes = QListWidget()
        self.disputes.setAccessibleName(tr("Pictures to adjudicate"))
        self.disputes.setIconSize(QSize(THUMBNAIL, THUMBNAIL))
        self.disputes.setUniformItemSizes(True)
        self.disputes.setMinimumHeight(2 * THUMBNAIL + 32)
        self.disputes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.disputes.itemActivated.connect(self._open)
        body = column(self._card, self.notes, self.prototypes, 4, self.heading, self.disputes, STRETCH)
        body.setStretchFactor(self.disputes, 1)
        top = row(Label(tr("Answers"), "title"), STRETCH, self.which)
        self.setLayout(column(top, self.progress, scrolling(box(body))))
        session.thumbnails.ready.connect(self._show_thumbnails)
        self._refresh()

    @property
    def shown(self) -> Findings | None:
        return self._studies[self.which.currentIndex()] if self._studies else None

    def show_studies(self, studies: list[Findings], study_id: str) -> None:
        """With no id, the latest."""
        self._studies = studies
        self.which.clear()
        for number, each in enumerate(studies, 1):
            day = datetime.fromtimestamp(each.study.created).date().isoformat()
            self.which.addItem(tr("Study {number} · {day}").format(number=number, day=day), each.study.id)
        self.which.setCurrentIndex(self.which.findData(study_id) if study_id else len(studies) - 1)
        self._refresh()

    def _refresh(self) -> None:
        found = self.shown
        self.which.setVisible(len(self._studies) > 1)
        nothing = tr(
            "Nobody has been asked yet. Write the pages, send them out, and import the answers here."
        )
        self.progress.setText(found.progress() if found else nothing)
        self._card.setVisible(bool(found and found.pictures))
        self.disputes.setVisible(bool(found and found.to_adjudicate))
        for label in (self.notes, self.prototypes, self.heading):
            label.say("")
        if found and found.pictures:
            self._show_means(found)
            self._show_disputes(found)
        if found and found.prototypes:
            mean = tr("The combined prototypes: {mean} of 10.")
            self.prototypes.say(mean.format(mean=figure(found.prototype_mean())))

    def _show_means(self, found: Findings) -> None:
        clear(self.means)
        rows = [
            ("hint", [tr("Mean, from 1 to 4"), tr("Pictures"), *map(scale_title, SCALES)]),
            *(
                ("", [each.title, str(each.pictures), *map(figure, each.means.values())])
                for each in found.groups()
            ),
            ("muted", [tr("Agreement (kappa)"), "", *map(figure, found.kappa.values())]),
        ]
        for line, (role, (title, *cells)) in enumerate(rows):
            name = ElidedLabel(title, role)
            name.setToolTip(as_tip(title))
            self.means.addWidget(name, line, 0)
            for place, cell in enumerate(cells, 1):
                self.means.addWidget(Label(cell, role), line, place, Qt.AlignmentFlag.AlignRight)
        kappa = tr("Kappa is 1 where raters always agree, and 0 where they agree only by chance.")
        self.notes.say(" ".join([kappa, *found.caveats()]))

    def _show_disputes(self, found: Findings) -> None:
        count = len(found.to_adjudicate)
        some = tr("To adjudicate: {count}, where raters are more than a point apart").format(count=count)
        self.heading.say(some if count else tr("Nothing to adjudicate"))
        self.disputes.clear()
        for each in found.to_adjudicate[:MOST_LISTED]:
            lines = (each.subject.sentence, each.dispute(), " / ".join(each.comments))
            item = QListWidgetItem("\n".join(" ".join(line.split())[:200] for line in lines if line))
            item.setData(_PICTURE_ID, each.subject.picture)
            item.setToolTip(as_tip("\n".join([*each.subject.groups, *each.comments])[:2000]))
            item.setSizeHint(QSize(0, THUMBNAIL + 14))
            self.disputes.addItem(item)
        self._show_thumbnails()

    def _show_thumbnails(self, only: str = "") -> None:
        document = self._session.document
        for item in map(self.disputes.item, range(self.disputes.count())):
            id = item.data(_PICTURE_ID)
            wanted = only in ("", id) and document.has_picture(id)
            if wanted and (image := self._session.thumbnails.get(document.picture(id))):
                item.setIcon(
                    QPixmap.fromImage(
                        image.scaledToHeight(2 * THUMBNAIL, Qt.TransformationMode.SmoothTransformation)
                    )
                )

    def _open(self, item: QListWidgetItem) -> None:
        if self._session.document.has_picture(id := item.data(_PICTURE_ID)):
            self._session.set(selection=(id,))
            self._session.look_closer("single")
