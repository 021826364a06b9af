"""A puzzle's pulls, a cell for each."""

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from bandit_core.game.ledger import Ledger
from bandit_core.numerics.formatting import number, signed
from bandit_gui import theme
from bandit_gui.screens.play.goals import PUZZLE_PULLS
from bandit_gui.widgets.painting import SMOOTH, grown, panel, write
from bandit_gui.widgets.slides import offer

_COLUMNS = 6
_ROWS = PUZZLE_PULLS // _COLUMNS


class PullGrid(QWidget):
    """Each cell has the machine, and beneath it the reward or, once it is counted, the regret."""

    def __init__(self) -> None:
        super().__init__(accessibleName="Your pulls")
        self.cells: list[tuple[str, str, str]] = []  # the machine, a figure and its colour
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        theme.on_change(self.updateGeometry)
        offer(self, (400, 225))

    def show_pulls(self, ledger: Ledger, counted: int | None) -> None:
        """`counted` is how many pulls show their regret, or None for the rewards of all."""
        self.cells = []
        for t, (machine, reward) in enumerate(ledger.since(0)):
            if counted is None:
                figure = signed(reward), "good" if reward > 0 else "muted"
            elif t < counted:
                cost = float(ledger.regret[t + 1] - ledger.regret[t])
                figure = number(cost), "bad" if cost else "good"
            else:
                figure = "", "muted"
            self.cells.append((str(machine + 1), *figure))
        self.setAccessibleDescription(", ".join(f"machine {m}: {x}" for m, x, _ in self.cells))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(theme.px(200), theme.px(46) * _ROWS)

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.px(150), theme.px(30) * _ROWS)

    def paintEvent(self, _event: QPaintEvent) -> None:
        width, height = self.width() / _COLUMNS, self.height() / _ROWS
        with QPainter(self) as painter:
            painter.setRenderHint(SMOOTH)
            for place in range(PUZZLE_PULLS):
                row, column = divmod(place, _COLUMNS)
                box = grown(QRectF(column * width, row * height, width, height), -1.5)
                if place >= len(self.cells):
                    edge = theme.colour("focus" if place == len(self.cells) else "border")
                    panel(painter, box, theme.px(5), None, edge)
                    continue
                machine, figure, ink = self.cells[place]
                panel(painter, box, theme.px(5), theme.colour(ink, 0.14))
                box.adjust(0, 2, 0, -box.height() / 2 + 1)
                write(painter, box, machine, theme.px(15), theme.colour("text"), bold=True)
                box.translate(0, box.height())
                write(painter, box, figure, theme.px(13), theme.colour(ink))
