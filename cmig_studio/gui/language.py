"""Has Qt follow the studio's language, and lets the designer choose another."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QLibraryInfo, QLocale, QTranslator
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication, QMenu

from cmig_studio.core.i18n import LANGUAGES, language, tr
from cmig_studio.gui.widgets.basics import add_item

if TYPE_CHECKING:
    from cmig_studio.gui.window import Window

# Inter has no Han characters, and a system set to another language falls back on their Japanese shapes.
_FALLBACK_FONTS = {"zh_CN": ["PingFang SC", "Microsoft YaHei UI", "Noto Sans CJK SC", "Source Han Sans SC"]}


def follow_language(app: QApplication) -> None:
    """Qt's own dialogs and menus, its dates, and the fonts."""
    if language() == "en":
        return
    locale, translator = QLocale(language()), QTranslator(app)
    if locale.language() != QLocale.system().language():
        QLocale.setDefault(locale)
    translator.load(locale, "qtbase", "_", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
    app.installTranslator(translator)
    QFont.insertSubstitutions("Inter", _FALLBACK_FONTS.get(language(), []))


def list_languages(window: "Window", menu: QMenu) -> None:
    session = window.session

    def choose(code: str) -> None:
        session.studio.configure(language=code)
        session.tell(tr("The language changes the next time you start the studio."))

    titles = {"system": tr("Follow the system")}
    for code, name in LANGUAGES.items():
        titles[code] = name if code == "en" else tr("{language} (model-translated)").format(language=name)
    for code, title in titles.items():
        add_item(menu, title, partial(choose, code), session.studio.settings.language == code)
