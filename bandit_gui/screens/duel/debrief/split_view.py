"""Winnings as a sum: the person's as a waterfall, and everyone's as a table."""

from itertools import accumulate
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from bandit_core.duel.skill_luck import Split
from bandit_core.numerics.formatting import brief, number, signed
from bandit_gui import theme
from bandit_gui.screens.duel.drawing import Painted, columns, draw_name, rows, slim, text_size
from bandit_gui.widgets.painting import LEFT, RIGHT, panel, write
from bandit_gui.widgets.text import tooltip


class Term(NamedTuple):
    name: str
    heading: str
    colour: str  # Luck is never green or red: it is neither to be praised nor blamed.
    meaning: str


_PAR = Term("Par", "Par", "primary", "what the best play wins on average")
_DECISIONS = Term("Your decisions", "Decisions", "bad", "what your pulls gave up, in all")
_DEAL = Term(
    "Luck of the deal", "Deal", "muted", "how good the machines were, and how soon that showed"
)
_OPTIMAL = Term("Optimal", "Optimal", "primary", "what the best machine pays on average")
_REGRET = Term("Regret", "Regret", "muted", "from pulling others, whether or not you could know")
_PAYOUTS = Term(
    "Luck of the payouts", "Payouts", "muted", "what the machines paid, against their true means"
)
_WON = Term("Your winnings", "Winnings", "accent", "")


class _Sums(Painted):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.splits: list[Split] = []
        self._decimals = 0

    def set_splits(self, splits: list[Split], decimals: int) -> None:
        self.splits, self._decimals = splits, decimals
        lines = (
            f"{split.label}: "
            + ", ".join(f"{term.heading} {text}" for term, text in self._figures(split).items())
            for split in splits
        )
        self.setAccessibleDescription("\n".join(lines))
        meanings = (f"{term.name}: {term.meaning}." for term in list(self._amounts(splits[0]))[:-1])
        self.setToolTip(tooltip("\n".join(meanings)))
        self.refresh()

    def _amounts(self, split: Split) -> dict[Term, float]:
        if any(each.par is None for each in self.splits):
            parts = {_OPTIMAL: split.optimal, _REGRET: -split.regret}
        else:
            parts = {_PAR: split.par or 0, _DECISIONS: split.decisions or 0, _DEAL: split.deal or 0}
        return parts | {_PAYOUTS: split.luck, _WON: split.winnings}

    def _figures(self, split: Split) -> dict[Term, str]:
        amounts = self._amounts(split)
        if max(map(abs, amounts.values())) >= 1e7:  # or the columns would collide
            return {term: brief(amount) for term, amount in amounts.items()}
        return {
            term: (number if term in (_PAR, _OPTIMAL, _WON) else signed)(amount, self._decimals)
            for term, amount in amounts.items()
        }


class Waterfall(_Sums):
    """One player's sum. Each bar starts where the one above it ends."""

    def __init__(self) -> None:
        super().__init__("Where your winnings came from")

    def least_height(self) -> float:
        return 105

    def draw(self, painter: QPainter, box: QRectF) -> None:
        if not self.splits:
            return
        amounts, figures = self._amounts(self.splits[0]), self._figures(self.splits[0])
        ends = list(accumulate(amounts.values()))[:-1]
        spans = [*zip([0.0, *ends], ends, strict=False), (0.0, ends[-1])]
        low = min(0, *ends)
        reach, ink = max(0, *ends) - low or 1, theme.colour("text")
        for line, term, span in zip(rows(box, len(amounts), 100), amounts, spans, strict=True):
            row = line
            if term.meaning and row.height() >= theme.px(36):
                row, under = rows(slim(row, theme.px(36)), 2, 18)
                write(painter, under, term.meaning, theme.px(11), theme.colour("muted"), LEFT)
            name, track, figure = columns(row, 36, 47, 17)
            bold = term in (_DECISIONS, _WON)
            write(painter, name, term.name, theme.px(13), ink, LEFT, bold)
            write(painter, figure, figures[term], theme.px(14), ink, RIGHT, bold)
            left, right = (track.width() * (end - low) / reach for end in sorted(span))
            bar = QRectF(track.left() + left, row.top(), max(right - left, 1), row.height())
            panel(painter, slim(bar, theme.px(12)), 2, theme.colour(term.colour))


class SplitTable(_Sums):
    def __init__(self) -> None:
        super().__init__("Where everyone's winnings came from")

    def least_height(self) -> float:
        return 22 + 12 * len(self.splits)

    def draw(self, painter: QPainter, box: QRectF) -> None:
        if not self.splits:
            return
        head, terms = rows(box, 1, 22)[0], self._amounts(self.splits[0])
        shares = 1.9, *[1] * len(terms)
        for cell, term in zip(columns(head, *shares)[1:], terms, strict=True):
            write(painter, cell, term.heading, theme.px(12), theme.colour("muted"), RIGHT)
        lines = rows(box.adjusted(0, head.height(), 0, 0), len(self.splits), 56)
        for line, split in zip(lines, self.splits, strict=True):
            painter.fillRect(QRectF(line.left(), line.top(), line.width(), 1), theme.colour("grid"))
            name, *cells = columns(line, *shares)
            draw_name(painter, name, split.label, split.seat, split.human)
            for cell, (term, figure) in zip(cells, self._figures(split).items(), strict=True):
                size = text_size(line, 14)
                write(painter, cell, figure, size, theme.colour("text"), RIGHT, term is _WON)
