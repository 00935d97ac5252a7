"""Walks through the window in one language, and prints each text that lacks room, as JSON.

    python -m tests.support.tour LANGUAGE [FOLDER]

LANGUAGE is a code, or "pseudo" for English made longer. FOLDER gets a screenshot of each stop.
The language is settled once a process, which is why this is a program.
"""

import gettext
import json
import os
import re
import sys
from pathlib import Path

from cmig_studio.core import i18n

SCREEN = 1366, 768


class Pseudo(gettext.NullTranslations):
    """Accented and longer, as translations are: short texts by half, long ones by a third."""

    ACCENTS = str.maketrans("aeiouAEIOU", "áéíóúÁÉÍÓÚ")

    def gettext(self, message):
        parts = re.split(r"(\{[^}]*\})", message)
        letters = sum(map(len, parts[::2]))
        parts[::2] = [part.translate(self.ACCENTS) for part in parts[::2]]
        padding = (" uno due tre" * 40)[: round(letters * (0.5 if letters < 20 else 0.33))]
        return f"[{''.join(parts)}{padding[:-1]}]"

    def ngettext(self, one, many, n):
        return self.gettext(one if n == 1 else many)


def clipped(top):
    from PySide6.QtWidgets import QAbstractButton, QAbstractScrollArea, QComboBox, QLabel, QMenuBar, QWidget

    from cmig_studio.gui.widgets.basics import ElidedLabel

    def lacks_room(widget):
        if isinstance(widget, QLabel) and widget.wordWrap():
            return widget.heightForWidth(widget.width()) > widget.height() + 1
        return not isinstance(widget, ElidedLabel) and widget.sizeHint().width() > widget.width() + 1

    def sticks_out(widget):
        """Sideways only: panels scroll up and down."""
        outer = widget
        while outer is not top:
            outer = outer.parentWidget()
            left = widget.mapTo(outer, widget.rect().topLeft()).x()
            if left < 0 or left + widget.width() > outer.width() + 1:
                area = outer.parentWidget()
                return not (isinstance(area, QAbstractScrollArea) and area.horizontalScrollBar().isVisible())
        return False

    if top.width() > SCREEN[0] or top.height() > SCREEN[1]:
        yield f"the window needs {top.width()}x{top.height()}"
    for widget in top.findChildren(QWidget):
        if not widget.isVisible() or widget.window() is not top:
            continue
        match widget:
            case QLabel() | QAbstractButton():
                text = widget.text()
            case QComboBox():
                text = "" if widget.isEditable() else widget.currentText()
            case QMenuBar():
                text = "the menus"
            case _:
                continue
        if text and (lacks_room(widget) or sticks_out(widget)):
            yield text


def stops(window):
    """Each stop's name, with the window or dialog that shows it."""
    from PySide6.QtWidgets import QDialog, QListWidget, QScrollArea

    from cmig_studio.gui.workspace import VIEWS
    from cmig_studio.studio.sample import make_sample

    def dialog():
        [shown] = [each for each in window.findChildren(QDialog) if each.isVisible()]
        return shown

    for view in VIEWS:
        window.session.set(view=view)
        yield f"empty-{view}", window
    window.open(make_sample())
    session = window.session
    session.set(selection=tuple(picture.id for picture in session.studio.pictures()[-3:-1]))
    for view in VIEWS:
        session.set(view=view)
        yield view, window
    session.set(view="gallery", selection=session.selection[:1])
    yield "inspector", window
    session.set(view="ideas")
    window.workspace.view("ideas").propose.click()
    for job in session.studio.jobs.running():
        job.join()
    yield "proposed", window
    session.set(view="strategies", all_prompts=True, by_hand=True)
    yield "prompts", window
    strategies = window.workspace.strategies
    for folding in (strategies.steps.look, strategies.steps.pictograms, strategies.steps.notes):
        folding.toggle.click()
    for area in strategies.findChildren(QScrollArea):
        area.verticalScrollBar().setValue(area.verticalScrollBar().maximum())
    yield "further-down", window
    for page in ("reasoners", "generators", "models", "privacy"):
        window.show_settings(page)
        yield f"settings-{page}", dialog()
        for services in dialog().findChildren(QListWidget):
            for row in range(1, services.count()):
                services.setCurrentRow(row)
                yield f"settings-{page}-{row}", dialog()
        dialog().close()
    for command in ("export", "study", "doctor"):
        window.commands[command].trigger()
        yield command, dialog()
        dialog().close()


def main(language, folder=None):
    os.environ[i18n.LANGUAGE_VARIABLE] = "en" if language == "pseudo" else language
    if language == "pseudo":
        i18n._catalogue = Pseudo
    from PySide6.QtCore import QEvent, QEventLoop, QTimer

    from cmig_studio.gui.app import Application, first_studio
    from cmig_studio.gui.language import follow_language
    from cmig_studio.gui.window import Window

    follow_language(Application([]))
    window = Window(first_studio(None))
    window.resize(*SCREEN)
    window.show()
    faults = {}
    for name, top in stops(window):
        pause = QEventLoop()
        QTimer.singleShot(500 if folder else 60, pause.quit)
        pause.exec()
        # A text that has just changed has yet to be given its room, one parent at a time.
        for _ in range(12):
            Application.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        faults[name] = list(clipped(top))
        if folder:
            Path(folder).mkdir(parents=True, exist_ok=True)
            top.grab().save(str(Path(folder, f"{language}-{name}.png")))
    window.close()
    print(json.dumps(faults))


if __name__ == "__main__":
    main(*sys.argv[1:])
