"""The light and dark themes, from one set of tokens."""

from functools import cache
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

from cmig_studio.core.paths import package_folder, resource

GRID = 8

# Each token's dark value, then its light one.
TOKENS = {
    "chrome": ("#151515", "#e3e3e3"),
    "canvas": ("#1b1b1b", "#ededed"),
    "panel": ("#232323", "#f8f8f8"),
    "field": ("#2f2f2f", "#ffffff"),
    "field_edge": ("#2f2f2f", "#d6d6d6"),
    "track": ("#2f2f2f", "#dadada"),
    "raised": ("#3a3a3a", "#e0e0e0"),
    "selected": ("#525252", "#ffffff"),
    "line": ("#333333", "#dadada"),
    "outline": ("#484848", "#c2c2c2"),
    "text": ("#ececec", "#1b1b1b"),
    "muted": ("#a8a8a8", "#595959"),
    "faint": ("#787878", "#8c8c8c"),
    "accent": ("#f3b44e", "#f3b44e"),
    "accent_hover": ("#f8c671", "#eda62f"),
    "accent_text": ("#f3b44e", "#855200"),
    "ring": ("#f3b44e", "#b87400"),
    "on_accent": ("#1b1b1b", "#1b1b1b"),
    "mark": ("#4d3f24", "#fcecc8"),
    "mark_strong": ("#7a5b1f", "#f8d288"),
    "target": ("#6cb4f8", "#1765b3"),
    "source": ("#f3b44e", "#c27d06"),
    "danger": ("#ff9187", "#b3261e"),
}
_PALETTE = {
    QPalette.ColorRole.Window: "canvas",
    QPalette.ColorRole.WindowText: "text",
    QPalette.ColorRole.Base: "field",
    QPalette.ColorRole.AlternateBase: "panel",
    QPalette.ColorRole.Text: "text",
    QPalette.ColorRole.PlaceholderText: "muted",
    QPalette.ColorRole.Button: "raised",
    QPalette.ColorRole.ButtonText: "text",
    QPalette.ColorRole.Highlight: "accent",
    QPalette.ColorRole.HighlightedText: "on_accent",
    QPalette.ColorRole.Link: "accent_text",
}

_current = {name: dark for name, (dark, _) in TOKENS.items()}


def colour(token: str) -> QColor:
    return QColor(_current[token])


def strong(font: QFont) -> QFont:
    """Inter is a variable font, whose weight Qt takes from its axis and not from `setWeight`."""
    heavier = QFont(font)
    heavier.setVariableAxis(QFont.Tag("wght"), 600)
    return heavier


def apply_theme(app: QApplication, choice: str) -> None:
    """`choice` is "dark", "light" or "system". A system that has no preference gets the dark one."""
    system_is_light = app.styleHints().colorScheme() == Qt.ColorScheme.Light
    light = choice == "light" or (choice == "system" and system_is_light)
    _current.update({name: values[light] for name, values in TOKENS.items()})
    folder = resource("theme")
    template = Template((folder / "studio.qss").read_text(encoding="utf-8"))
    sheet = template.substitute(_current, folder=folder.as_posix())
    if sheet == app.styleSheet():
        return
    if not app.styleSheet():
        app.setStyle("Fusion")
        app.setFont(_typeface())
    palette = QPalette(colour("raised"), colour("canvas"))
    for role, token in _PALETTE.items():
        palette.setColor(role, colour(token))
    app.setPalette(palette)
    app.setStyleSheet(sheet)


@cache
def _typeface() -> QFont:
    file = package_folder("fontpkg_inter") / "files" / "Inter[opsz,wght].ttf"
    font = QFont(QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(file)))[0])
    font.setPixelSize(13)
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return font
