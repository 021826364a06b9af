"""Each player's winnings as a sum: the optimal expectation, less regret, plus luck."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from bandit_core.duel.skill_luck import Split
from bandit_core.numerics.formatting import brief, number, signed
from bandit_gui import theme
from bandit_gui.screens.duel.drawing import Painted, columns, draw_name, rows, slim, text_size
from bandit_gui.widgets.painting import RIGHT, grown, panel, write

_SHARES = (26, 14, 22, 22, 16)
_HEADINGS = ("Optimal", "− Regret", "+ Luck", "= Winnings")
_SPOKEN = ("optimal", "regret", "luck", "winnings")


class SplitView(Painted):
    def __init__(self) -> None:
        super().__init__("Where the winnings came from")
        self.splits: list[Split] = []
        self._decimals = 0

    def set_splits(self, splits: list[Split], decimals: int) -> None:
        self.splits, self._decimals = splits, decimals
        lines = (
            f"{split.label}: "
            + ", ".join(map(" ".join, zip(_SPOKEN, self._figures(split), strict=True)))
            for split in splits
        )
        self.setAccessibleDescription("\n".join(lines))
        self.refresh()

    def least_height(self) -> float:
        return 22 + 12 * len(self.splits)

    def draw(self, painter: QPainter, box: QRectF) -> None:
        head = rows(box, 1, 22)[0]
        for cell, heading in zip(columns(head, *_SHARES)[1:], _HEADINGS, strict=True):
            write(painter, cell, heading, theme.px(12), theme.colour("muted"), RIGHT)
        longest = max((max(s.regret, abs(s.luck)) for s in self.splits), default=0) or 1
        lines = rows(box.adjusted(0, head.height(), 0, 0), len(self.splits), 56)
        for line, split in zip(lines, self.splits, strict=True):
            painter.fillRect(QRectF(line.left(), line.top(), line.width(), 1), theme.colour("grid"))
            name, *cells = columns(line, *_SHARES)
            draw_name(painter, name, split.label, split.seat, split.human)
            _draw_bar(painter, cells[1], split.regret / longest, "bad")
            _draw_bar(
                painter, cells[2], abs(split.luck) / longest, "good" if split.luck > 0 else "bad"
            )
            for cell, figure in zip(cells, self._figures(split), strict=True):
                last = cell is cells[-1]
                size, words = text_size(line, 16 if last else 14), cell.adjusted(0, 0, -4, 0)
                write(painter, words, figure, size, theme.colour("text"), RIGHT, last)

    def _figures(self, split: Split) -> tuple[str, ...]:
        places, amounts = self._decimals, (split.optimal, split.regret, split.luck, split.winnings)
        if max(map(abs, amounts)) >= 1e7:  # or the columns would collide
            return tuple(map(brief, amounts))
        optimal, winnings = number(split.optimal, places), number(split.winnings, places)
        return optimal, number(split.regret, places), signed(split.luck, places), winnings


def _draw_bar(painter: QPainter, cell: QRectF, share: float, role: str) -> None:
    """Beneath the figure, or behind it in a crowd."""
    roomy = cell.height() > theme.px(32)
    bar = slim(cell, theme.px(5)).translated(-4, theme.px(13)) if roomy else grown(cell, -1)
    bar.setLeft(bar.right() - share * (bar.width() - theme.px(14)))
    panel(painter, bar, 2, theme.colour(role, 0.9 if roomy else 0.25))
