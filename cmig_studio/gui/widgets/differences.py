"""Differences as text: what went is struck through, and what came is underlined."""

from collections.abc import Sequence

from PySide6.QtGui import QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit

from cmig_studio.core.i18n import tr
from cmig_studio.gui.theme import colour
from cmig_studio.studio.differences import Difference, Fate


class DifferencesText(QTextEdit):
    def __init__(self, paragraph_gap: int = 12) -> None:
        super().__init__()
        self._shown: object = None
        self._paragraph = QTextBlockFormat()
        self._paragraph.setBottomMargin(paragraph_gap)
        self._paragraph.setLineHeight(3, QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value)
        self.setReadOnly(True)
        self.setAccessibleName(tr("Differences"))
        self.setPlaceholderText(tr("Nothing differs."))
        self.document().setDocumentMargin(12)

    def show_differences(self, differences: Sequence[Difference]) -> None:
        if self._shown == (wanted := (differences, colour("text"))):
            return
        self._shown = wanted
        self.clear()
        cursor, heading = QTextCursor(self.document()), QTextCharFormat()
        heading.setForeground(colour("muted"))
        for index, (title, pieces) in enumerate(differences):
            cursor.insertBlock(self._paragraph) if index else cursor.setBlockFormat(self._paragraph)
            cursor.insertText(f"{title} ", heading)
            for text, fate in pieces:
                cursor.insertText(" ", heading)
                cursor.insertText(text, _look(fate))


def _look(fate: Fate) -> QTextCharFormat:
    look = QTextCharFormat()
    look.setForeground(colour("danger" if fate == "removed" else "text"))
    look.setFontStrikeOut(fate == "removed")
    look.setFontUnderline(fate == "added")
    if fate == "added":
        look.setBackground(colour("mark"))
    return look
