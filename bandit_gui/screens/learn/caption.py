"""The round's sentence, or in predict mode its question."""

from PySide6.QtCore import QEvent, QObject, QRect, Qt, Signal
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLineEdit, QSizePolicy

from bandit_core.numerics.parsing import parse_number
from bandit_gui import theme
from bandit_gui.screens.learn.growth import growth
from bandit_gui.widgets.controls import button
from bandit_gui.widgets.text import label

_SIZES = range(19, 10, -1)


class Caption(QFrame):
    """Always as high, so that the picture holds still. A long sentence is set smaller."""

    answered = Signal(float)

    def __init__(self, height: int = 58) -> None:
        super().__init__()
        self._height = height
        theme.set_role(self, "card")
        self.sentence = label(wrap=True)
        self.sentence.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.sentence.installEventFilter(self)
        self.entry = QLineEdit()
        self.entry.returnPressed.connect(self._answer)
        self.check = button("Check", role="accent", on_click=self._answer)
        row = QHBoxLayout(self)
        row.setContentsMargins(14, 2, 10, 2)
        row.addWidget(self.sentence, 1)
        row.addWidget(self.entry)
        row.addWidget(self.check)
        self.say("")
        theme.on_change(self._restyle)
        self._restyle()

    def say(self, text: str, role: str | None = None, asking: str = "") -> None:
        """`asking` names what to type in answer, if anything."""
        news = text != self.sentence.text()
        self.sentence.setText(text)
        theme.set_role(self.sentence, role)
        if news:
            self.entry.clear()
        self.entry.setPlaceholderText(asking)
        self.entry.setAccessibleName(asking or "Your answer")
        self.entry.setVisible(bool(asking))
        self.check.setVisible(bool(asking))
        self._fit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._restyle()
        return False

    def _answer(self) -> None:
        self.answered.emit(parse_number(self.entry.text()))

    def _restyle(self) -> None:
        self.setFixedHeight(theme.px(self._height * growth(self)))
        self.entry.setFixedWidth(theme.px(84))
        self._fit()

    def _fit(self) -> None:
        room = QRect(0, 0, self.sentence.width(), 10_000)
        for size in _SIZES:
            font = theme.font(size * growth(self))
            box = QFontMetrics(font).boundingRect(
                room, Qt.TextFlag.TextWordWrap, self.sentence.text()
            )
            if box.height() <= self.height() - 6:
                break
        self.sentence.setFont(font)
