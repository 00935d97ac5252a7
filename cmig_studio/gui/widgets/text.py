"""The one text field: plain text, as tall as its content, with undo left to the project."""

from collections.abc import Iterable
from typing import NamedTuple

from PySide6.QtCore import QEvent, QMimeData, Qt, Signal
from PySide6.QtGui import (
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QResizeEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QSizePolicy, QTextEdit, QToolTip

from cmig_studio.core.i18n import tr
from cmig_studio.gui.widgets.basics import set_role

MAX_PASTE = 100_000
LEADING = 3
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class Span(NamedTuple):
    start: int
    end: int
    look: QTextCharFormat


class TextBox(QTextEdit):
    # Only for the designer's own typing.
    edited = Signal(str)
    entered = Signal()

    def __init__(
        self,
        name: str,
        placeholder: str = "",
        role: str = "",
        *,
        lines: tuple[int, int] = (1, 6),
        paragraphs: bool = False,
    ) -> None:
        """`lines` is the least and the greatest height. Without `paragraphs`, Enter is a signal."""
        super().__init__()
        self._lines, self._paragraphs = lines, paragraphs
        self._text = ""
        set_role(self, role)
        self.setAccessibleName(name)
        self.setPlaceholderText(placeholder)
        self.setAcceptRichText(False)
        self.setUndoRedoEnabled(False)
        self.setTabChangesFocus(True)
        self.setMinimumWidth(1)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(4 if role == "quiet" else 7)
        self._space_lines()
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.textChanged.connect(self._typed)
        self._fit()

    def show_text(self, text: str) -> None:
        """Shows the project's text, leaving the caret alone if it is what was typed."""
        if text == self._text or (self.hasFocus() and text == self._text.strip()):
            return
        self.blockSignals(True)
        self.setPlainText(text)
        self._space_lines()
        if self.hasFocus():
            self.moveCursor(QTextCursor.MoveOperation.End)
        self.blockSignals(False)
        self._text = text
        self._fit()

    def mark(self, spans: Iterable[Span]) -> None:
        text, selections = self.toPlainText(), []
        for start, end, look in spans:
            cursor = QTextCursor(self.document())
            cursor.setPosition(_utf16_length(text[:start]))
            cursor.setPosition(_utf16_length(text[:end]), QTextCursor.MoveMode.KeepAnchor)
            selection = QTextEdit.ExtraSelection()
            selection.cursor, selection.format = cursor, look
            selections.append(selection)
        self.setExtraSelections(selections)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and _belongs_to_window(event):
            event.ignore()
            return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ENTER and not self._paragraphs:
            self.entered.emit()
        else:
            super().keyPressEvent(event)

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return _is_text(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        text = source.text()
        if len(text) + len(self._text) > MAX_PASTE:
            message = tr("A field holds {limit:,} characters at most.").format(limit=MAX_PASTE)
            QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), message, self)
        else:
            self.insertPlainText(text if self._paragraphs else " ".join(text.splitlines()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _space_lines(self) -> None:
        """Running text, such as a prompt, is easier to read with a little air."""
        if self._lines[0] > 1:
            cursor, spacing = QTextCursor(self.document()), QTextBlockFormat()
            spacing.setLineHeight(LEADING, QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value)
            cursor.select(QTextCursor.SelectionType.Document)
            cursor.mergeBlockFormat(spacing)

    def _typed(self) -> None:
        if (text := self.toPlainText()) != self._text:
            self._text = text
            self.edited.emit(text)

    def _fit(self) -> None:
        least, most = (self.fontMetrics().lineSpacing() * count for count in self._lines)
        margins = 2 * round(self.document().documentMargin())
        needed = round(self.document().size().height()) - margins if self._text else 0
        scrolls = needed > most + 2 and self._lines[1] > 1
        bar = Qt.ScrollBarPolicy.ScrollBarAsNeeded if scrolls else Qt.ScrollBarPolicy.ScrollBarAlwaysOff
        self.setVerticalScrollBarPolicy(bar)
        self.setFixedHeight(min(max(needed, least), most + 2) + margins + 2)


def _belongs_to_window(event: QEvent) -> bool:
    if not isinstance(event, QKeyEvent):
        return False
    with_control = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
    is_undo = event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo)
    if event.matches(QKeySequence.StandardKey.Paste):
        return not _is_text(QGuiApplication.clipboard().mimeData())
    return is_undo or (with_control and event.key() in (*_ENTER, Qt.Key.Key_K))


def _is_text(data: QMimeData | None) -> bool:
    """A copied picture or file often carries its name as text too."""
    return bool(data and data.hasText() and not any(url.isLocalFile() for url in data.urls()))


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
