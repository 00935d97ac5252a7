"""The project's style: a preset or the designer's own, and the sketch's two pictograms."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QColorDialog, QFormLayout, QMenu, QWidget

from cmig_studio.core.i18n import tr
from cmig_studio.core.project import Style
from cmig_studio.core.styles import style_name
from cmig_studio.gui.session import Session
from cmig_studio.gui.widgets.basics import (
    STRETCH,
    Button,
    Label,
    add_item,
    clear,
    column,
    icon_button,
    menu_button,
    popup_menu,
    row,
)
from cmig_studio.gui.widgets.text import TextBox

MAX_COLOURS = 6
SWATCH = 20


def style_title(style: Style) -> str:
    return style_name(style) or (tr("None") if style == Style() else tr("Your own"))


class StyleEditor(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.presets = menu_button("", self._list_styles)
        self.presets.setAccessibleName(tr("Style"))
        self.keep = Button(tr("Save to my styles"), self._keep, "link")
        self.fields = {
            "name": TextBox(tr("Name"), tr("To save it for other projects"), lines=(1, 1)),
            "medium": TextBox(tr("Medium"), tr("Linocut, gouache, 35 mm photograph")),
            "mood": TextBox(tr("Mood"), tr("Quiet, urgent, wry")),
            "avoid": TextBox(tr("Avoid"), tr("Lettering, logos")),
        }
        self._swatches = row(gap=4)
        self._shown: tuple[str, ...] | None = None
        self.add_colour = icon_button("add-line", tr("Add a colour"), lambda: self._pick(MAX_COLOURS))
        form = QFormLayout()
        form.addRow(Label(tr("Palette"), "hint"), row(self._swatches, self.add_colour, STRETCH, gap=4))
        for name, field in self.fields.items():
            field.edited.connect(partial(self._type, name))
            form.addRow(Label(field.accessibleName(), "hint"), field)
        self.setLayout(column(row(self.presets, STRETCH, self.keep), form))
        session.watch(self, self._refresh, "project", "settings")

    @property
    def _style(self) -> Style:
        return self._session.document.project.style

    def _refresh(self) -> None:
        style = self._style
        self.presets.set_text(style_title(style), 160)
        self.keep.setEnabled(bool(style.name.strip()) and style not in self._session.studio.styles())
        self.add_colour.setVisible(len(style.palette) < MAX_COLOURS)
        for name, field in self.fields.items():
            field.show_text(getattr(style, name))
        if style.palette != self._shown:
            self._shown = style.palette
            clear(self._swatches)
            for index, value in enumerate(style.palette):
                self._swatches.addWidget(self._swatch(index, value))

    def _swatch(self, index: int, value: str) -> Button:
        def offer() -> None:
            menu, palette = popup_menu(self), self._style.palette
            add_item(menu, tr("Change…"), lambda: self._pick(index))
            add_item(menu, tr("Remove"), lambda: self._set(palette=palette[:index] + palette[index + 1 :]))
            menu.popup(button.mapToGlobal(button.rect().bottomLeft()))

        name = (tr("Ground {colour}") if index == 0 else tr("Colour {colour}")).format(colour=value)
        button = Button("", offer, "tile", tip=name)
        button.setAccessibleName(name)
        button.setIcon(_stripes((value,)))
        button.setIconSize(QSize(SWATCH, SWATCH))
        button.setFixedSize(SWATCH + 8, SWATCH + 8)
        return button

    def _list_styles(self, menu: QMenu) -> None:
        studio = self._session.studio
        for style in (Style(), *studio.styles()):
            action = add_item(menu, style_title(style), partial(studio.set_look, style=style))
            action.setIcon(_stripes(style.palette))
        if self._style in studio.settings.styles:
            menu.addSeparator()
            others = tuple(style for style in studio.settings.styles if style != self._style)
            title = tr("Remove “{name}” from my styles").format(name=self._style.name)
            add_item(menu, title, lambda: studio.configure(styles=others))

    def _type(self, name: str, text: str) -> None:
        self._set(**{name: text})

    def _set(self, **fields: object) -> None:
        style = self._style
        # An edited preset is no longer that preset.
        name = "" if style in self._session.studio.styles() else style.name
        self._session.studio.set_look(style=replace(style, **{"name": name, **fields}))

    def _pick(self, index: int) -> None:
        palette = self._style.palette
        chosen = QColorDialog.getColor(QColor(palette[index] if index < len(palette) else "white"), self)
        if chosen.isValid():
            self._set(palette=(*palette[:index], chosen.name(), *palette[index + 1 :]))

    def _keep(self) -> None:
        studio = self._session.studio
        others = (style for style in studio.settings.styles if style.name != self._style.name)
        studio.configure(styles=(*others, self._style))


def _stripes(palette: tuple[str, ...]) -> QIcon:
    pixmap = QPixmap(60, 60)
    pixmap.fill(QColor(0, 0, 0, 0))
    with QPainter(pixmap) as painter:
        for index, value in enumerate(palette):
            painter.fillRect(60 * index // len(palette), 0, 60, 60, QColor(value))
    return QIcon(pixmap)
