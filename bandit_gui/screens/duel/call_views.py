"""The two views of a duel that ends in a call: who called when, and what each machine paid."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPen

from bandit_core.duel import match
from bandit_core.game.game import Game
from bandit_core.game.known import known_rounds
from bandit_core.numerics.formatting import counted, number
from bandit_gui import theme
from bandit_gui.screens.duel.drawing import (
    Painted,
    columns,
    draw_gauge,
    draw_icon,
    draw_name,
    rows,
    slim,
    text_size,
)
from bandit_gui.widgets.painting import LEFT, NO_BRUSH, RIGHT, write

_LEAST_TRACK = 50  # pulls that the track stands for, so that the first few do not fill it


class Caller(NamedTuple):
    label: str
    seat: int
    human: bool
    pulls: int
    words: str
    icon: tuple[str, str] | None = None  # its name and colour, once the player has called


class CallRace(Painted):
    """A bar of pulls for each player, which ends where it called."""

    def __init__(self) -> None:
        super().__init__("Pulls before each call")
        self.callers: list[Caller] = []

    def set_callers(self, callers: list[Caller]) -> None:
        self.callers = callers
        lines = (f"{c.label}: {counted(c.pulls, 'pull')}. {c.words}" for c in callers)
        self.setAccessibleDescription("\n".join(lines))
        self.refresh()

    def least_height(self) -> float:
        return (40 if len(self.callers) < 4 else 13) * len(self.callers)

    def draw(self, painter: QPainter, box: QRectF) -> None:
        px, count = theme.px, len(self.callers)
        most = max([_LEAST_TRACK, *(caller.pulls for caller in self.callers)])
        for lane, caller in zip(
            rows(slim(box, px(58) * count), count, 58), self.callers, strict=True
        ):
            if lane.height() >= px(38):
                words, track = rows(slim(lane, px(42)), 2, 21)
                name, remark = columns(words, 2, 3)
                (bar, figure), pulls = columns(track, 84, 16), counted(caller.pulls, "pull")
            else:
                name, bar, figure, remark = columns(lane, 28, 18, 10, 44)
                pulls = f"{caller.pulls:,}"
                remark.adjust(px(10), 0, 0, 0)
            draw_name(painter, name, caller.label, caller.seat, caller.human)
            size = text_size(remark)
            if caller.icon:
                mark = QRectF(remark.right() - 1.3 * size, 0, 1.3 * size, 1.3 * size)
                mark.moveTop(remark.center().y() - mark.height() / 2)
                draw_icon(painter, mark, *caller.icon)
                remark.setRight(mark.left() - px(5))
            ink = theme.colour("text" if caller.icon else "muted")
            write(painter, remark, caller.words, size, ink, RIGHT)
            colour = theme.player_colour(caller.seat)
            draw_gauge(painter, slim(bar, px(12)), caller.pulls / most, colour, px(4))
            write(painter, figure, pulls, size, theme.colour("text"), RIGHT, True)


class Tally(Painted):
    """The person's known rewards by machine: a full dot for a win, and a ring for a loss."""

    def __init__(self) -> None:
        super().__init__("What each machine has paid you")
        self._lines: list[tuple[str, list[bool], str]] = []

    def show_game(self, game: Game) -> None:
        assert game.person is not None
        call, ledger, self._lines = match.call_of(game, game.person), game.person.ledger, []
        known = known_rounds(game, call.pulls if call and call.pulls < game.limit else None)
        for machine, name in enumerate(game.setup.machines.labels):
            paid = ledger.rewards[:known][ledger.choices[:known] == machine]
            wins = (paid > game.spec.low).tolist() if game.spec.binary else []
            words = f"{sum(wins):,} won, {len(paid) - sum(wins):,} lost"
            if not wins:
                words = f"mean {number(paid.mean(), 2)} in {len(paid):,}" if len(paid) else ""
            self._lines.append((name, wins, words))
        self.setAccessibleDescription("\n".join(f"{n}: {words}" for n, _, words in self._lines))
        self.update()

    def draw(self, painter: QPainter, box: QRectF) -> None:
        px, count, ink = theme.px, len(self._lines), theme.colour("text")
        across = -(-count // max(int(box.height() // px(14)), 1))
        down = -(-count // max(across, 1))
        parts = columns(slim(box, px(44) * down), *[1] * across)
        cells = (cell for part in parts for cell in rows(part, down, 44))
        for line, (name, wins, words) in zip(cells, self._lines, strict=False):
            left, dots, right = columns(line.adjusted(0, 0, -px(28) * (across > 1), 0), 18, 58, 24)
            if across > 1:
                left, right = columns(left.united(right), 2, 3)
                right.adjust(px(10), 0, 0, 0)
            write(painter, left, name, text_size(line), ink, LEFT)
            write(painter, right, words, text_size(line), ink, RIGHT, True)
            if across == 1:
                _draw_dots(painter, dots, wins)


def _draw_dots(painter: QPainter, box: QRectF, wins: list[bool]) -> None:
    """The latest that fit."""
    pitch = max(min(theme.px(20), box.height(), box.width() / max(len(wins), 1)), theme.px(7))
    for place, won in enumerate(wins[-int(box.width() / pitch + 1e-6) :]):
        painter.setPen(QPen(theme.colour("gold" if won else "muted"), 1.5))
        painter.setBrush(theme.colour("gold") if won else NO_BRUSH)
        middle = QPointF(box.left() + (place + 0.5) * pitch, box.center().y())
        painter.drawEllipse(middle, 0.34 * pitch, 0.34 * pitch)
