"""Read-only Python, with lines that can be lit."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QShowEvent, QTextCharFormat, QTextCursor, QTextFormat
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from bandit_gui import theme


class CodeView(QPlainTextEdit):
    """Lines count from 0."""

    def __init__(self, code: str = "", size: float = 13) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True, undoRedoEnabled=False)
        self._code, self._size = "", size
        self.lit: list[int] = []
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setAccessibleName("Code")
        flags = Qt.TextInteractionFlag
        self.setTextInteractionFlags(flags.TextSelectableByMouse | flags.TextSelectableByKeyboard)
        theme.on_change(self._restyle)
        self.set_code(code)

    def set_code(self, code: str) -> None:
        if code != self._code or not code:
            self._code, self.lit = code, []
            self._restyle()

    def set_lit(self, lines: Iterable[int]) -> None:
        """Light these lines and scroll to the first."""
        self.lit = [line for line in lines if 0 <= line < self.blockCount()]
        self.setExtraSelections([self._light(line) for line in self.lit])
        if self.lit:
            self.setTextCursor(self._cursor_at(self.lit[0]))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.ensureCursorVisible()

    def _cursor_at(self, line: int) -> QTextCursor:
        return QTextCursor(self.document().findBlockByNumber(line))

    def _light(self, line: int) -> QTextEdit.ExtraSelection:
        look = QTextCharFormat()
        look.setBackground(theme.colour("accent", 0.22 if theme.name() == "dark" else 0.4))
        look.setProperty(QTextFormat.Property.FullWidthSelection, True)
        selection = QTextEdit.ExtraSelection()
        selection.cursor, selection.format = self._cursor_at(line), look
        return selection

    def _restyle(self) -> None:
        self.setFont(theme.font(self._size, mono=True))
        self.clear()
        if self._code:
            self._write()
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self.set_lit(self.lit)

    def _write(self) -> None:
        from pygments.lexers.python import PythonLexer
        from pygments.styles import get_style_by_name

        style = get_style_by_name(theme.colours().code_style)
        lexer = PythonLexer(stripnl=False, ensurenl=False, tabsize=4)
        cursor = self.textCursor()
        cursor.beginEditBlock()
        for token, text in lexer.get_tokens(self._code):
            rule, look = style.style_for_token(token), QTextCharFormat()
            look.setForeground(
                QColor(f"#{rule['color']}") if rule["color"] else theme.colour("text")
            )
            look.setFontWeight(QFont.Weight.Bold if rule["bold"] else QFont.Weight.Normal)
            cursor.insertText(text, look)
        cursor.endEditBlock()
