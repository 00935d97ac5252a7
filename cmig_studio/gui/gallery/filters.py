"""The bar that filters, groups and sorts the gallery."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from cmig_studio.core.i18n import tr
from cmig_studio.core.strategy import strategy_title
from cmig_studio.gui.bars.tabs import metaphor_title
from cmig_studio.gui.session import Session
from cmig_studio.gui.widgets.basics import Button, add_item, menu_button, row
from cmig_studio.studio.browsing import Sieve, flag_title, stars_title

Choices = dict[object, str]


class Filters(QWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.sieve = Sieve()
        self.search = QLineEdit(placeholderText=tr("Search prompts and notes"), clearButtonEnabled=True)
        self.search.setAccessibleName(self.search.placeholderText())
        self.search.setMinimumWidth(120)
        self.search.textChanged.connect(lambda text: self.change(text=text))
        # The choices for each field of the sieve. The first one's title stands for no filter.
        self._choices: dict[str, Callable[[], Choices]] = {
            "metaphor": self._metaphors,
            "strategy": lambda: {
                None: tr("Any strategy"),
                **{each: strategy_title(each) for each in self._used("strategy")},
            },
            "generator": lambda: {
                None: tr("Any generator"),
                **{each: each for each in self._used("generator")},
            },
            "least_stars": lambda: {0: tr("Any stars"), **{n: f"≥ {stars_title(n)}" for n in range(1, 6)}},
            "flags": _flags,
            "group_by": _groupings,
            "sort_by": self._sortings,
        }
        self.menus = {field: menu_button("", partial(self._fill, field)) for field in self._choices}
        self.trash = Button(tr("Trash"), lambda: self.change(trash=not self.sieve.trash))
        self.trash.setCheckable(True)
        self.trash.setMinimumHeight(self.menus["flags"].sizeHint().height())
        layout = row(self.search, *self.menus.values(), self.trash, margins=(16, 10))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._show()

    def change(self, **fields: object) -> None:
        self.sieve = replace(self.sieve, **fields)
        self._show()
        self.changed.emit()

    def reset(self) -> None:
        self.sieve = Sieve(group_by=self.sieve.group_by, sort_by=self.sieve.sort_by)
        self.search.clear()
        self.change()

    def _show(self) -> None:
        self.trash.setChecked(self.sieve.trash)
        for field, button in self.menus.items():
            button.set_text(self._choices[field]().get(getattr(self.sieve, field), ""), 130)

    def _fill(self, field: str, menu: QMenu) -> None:
        for value, title in self._choices[field]().items():
            add_item(menu, title, partial(self.change, **{field: value}), getattr(self.sieve, field) == value)

    def _used(self, field: str) -> list[str]:
        return list({getattr(each.recipe, field): None for each in self._session.document.pictures()})

    def _metaphors(self) -> Choices:
        return {
            None: tr("Any metaphor"),
            **{each.id: metaphor_title(each) for each in self._session.document.metaphors()},
        }

    def _sortings(self) -> Choices:
        sortings: Choices = {
            "oldest": tr("Oldest first"),
            "newest": tr("Newest first"),
            "stars": tr("Most stars first"),
        }
        return (
            sortings
            if self._session.studio.settings.hide_scores
            else {**sortings, "score": tr("Best score first")}
        )


def _flags() -> Choices:
    each: Choices = {(flag,): flag_title(flag) for flag in ("pick", "none", "reject")}
    return {None: tr("Any flag"), ("pick", "none"): tr("Not rejected"), **each}


def _groupings() -> Choices:
    return {
        "metaphor": tr("By metaphor"),
        "strategy": tr("By strategy"),
        "generator": tr("By generator"),
        "stars": tr("By stars"),
        "flag": tr("By flag"),
        "none": tr("Ungrouped"),
    }
