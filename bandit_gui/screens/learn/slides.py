"""A moment of a game as a whole slide, and a range of rounds as a run of them."""

from functools import partial

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter

from bandit_core.explain.formulas import formula, worked
from bandit_core.explain.narration import narrate
from bandit_core.explain.pseudocode import pseudocode
from bandit_core.explain.round_trace import Phase, RoundTrace
from bandit_core.game.game import Game
from bandit_core.game.player import Player
from bandit_gui import theme
from bandit_gui.screens.learn.names import with_names
from bandit_gui.screens.learn.pictures import DecisionPicture
from bandit_gui.screens.learn.pictures.weights import true_weights
from bandit_gui.screens.learn.pseudocode_view import PseudocodeView
from bandit_gui.screens.learn.round_machines import dress, show_round
from bandit_gui.screens.learn.worked_lines import WorkedLines, lit_machines
from bandit_gui.widgets.formula import draw_formula, typeset
from bandit_gui.widgets.machines import MachineRow
from bandit_gui.widgets.painting import LEFT, grown, panel, write
from bandit_gui.widgets.slides import Part, Picture, draw_widget

_WIDTH, _HEIGHT = 960, 540  # so a pixel at scale 1 is a point on the slide
_WRAPPED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignVCenter


class Slides:
    """Draws with widgets of its own, which no window shows."""

    def __init__(self, game: Game, player: Player, revealed: bool, working: bool) -> None:
        self._game, self._player = game, player
        self._revealed, self._working = revealed, working

    def slide(self, trace: RoundTrace, phase: Phase) -> Picture:
        title = f"{self._player.label}, round {trace.decision.round:,}"
        whole = Part(_HEIGHT, partial(self._draw, title, trace, phase))
        latex = formula(trace, phase) if self._working else ""
        return Picture(title, _WIDTH, [whole], partial(typeset, latex) if latex else None)

    def _draw(
        self, title: str, trace: RoundTrace, phase: Phase, painter: QPainter, box: QRect
    ) -> None:
        px = theme.px
        box = box.adjusted(px(8), 0, -px(8), 0)
        _draw_heading(painter, QRectF(_cut_top(box, px(38))), title, phase)
        foot = QRect(box.left(), box.bottom() - px(56), box.width(), px(56))
        _draw_words(painter, foot, with_names(narrate(trace, phase), self._game), 19, "text")
        box.setBottom(foot.top() - px(6))
        box.setTop(box.top() + px(4))
        if self._working:
            _draw_working(painter, box.adjusted(px(556), px(4), 0, 0), trace, phase)
            box.setWidth(px(542))
        row = MachineRow()
        dress(row, self._game, self._player, trace.decision.round, self._revealed)
        show_round(row, self._game, self._player, trace, phase)
        room = row.areas(QRectF(box)).machines
        legible = not row.compact and room.width() >= px(60) * len(row.faces)
        if legible:
            row.resize(
                box.width(),
                px(180 if self._revealed else 138) + round(box.height() - room.height()),
            )
            row.grab(QRect(0, 0, 1, 1))  # delivers the resize
            draw_widget(row, painter, _cut_top(box, row.height()))
            box.setTop(box.top() + px(4))
        picture = DecisionPicture(row if legible else None)
        picture.truth = true_weights(self._game, trace.decision.round) if self._revealed else []
        picture.show_trace(trace, phase)
        draw_widget(picture, painter, box)


def _cut_top(box: QRect, height: int) -> QRect:
    top = QRect(box.left(), box.top(), box.width(), height)
    box.setTop(box.top() + height)
    return top


def _draw_heading(painter: QPainter, box: QRectF, title: str, phase: Phase) -> None:
    px = theme.px
    left = box.right() - px(88) * len(Phase)
    words = box.adjusted(0, 0, left - box.right(), 0)
    write(painter, words, title, px(26), theme.colour("text"), LEFT, bold=True)
    for each in Phase:
        chip = grown(QRectF(left + px(88) * each, box.top(), px(88), box.height()), -px(4))
        if lit := each is phase:
            panel(painter, chip, px(7), theme.colour("primary"))
        ink = theme.colour("on_primary" if lit else "muted")
        write(painter, chip, each.name.title(), px(14), ink, bold=lit)


def _draw_words(painter: QPainter, box: QRect, text: str, largest: int, ink: str) -> None:
    for size in range(largest, 8, -1):
        painter.setFont(font := theme.font(size))
        if QFontMetrics(font).boundingRect(box, _WRAPPED, text).height() <= box.height():
            break
    painter.setPen(theme.colour(ink))
    painter.drawText(box, _WRAPPED, text)


def _draw_working(painter: QPainter, box: QRect, trace: RoundTrace, phase: Phase) -> None:
    px, teaching = theme.px, trace.policy.teaching
    if not trace.teaching.own_code:
        code, listing = PseudocodeView(), pseudocode(trace)
        code.show_listing(listing, listing.lit(phase, trace.decision.explored))
        code.fit(box.width(), 0.44 * box.height())
        draw_widget(code, painter, _cut_top(box, code.height()))
    if latex := formula(trace, phase):
        draw_formula(painter, QRectF(_cut_top(box, px(64))), latex, px(20))
    else:
        _cut_top(box, px(10))
    if teaching.legend and phase is Phase.SCORE:
        _draw_words(painter, _cut_top(box, px(30)), teaching.legend, 12, "muted")
    lines = WorkedLines()
    lines.set_lines(worked(trace, phase), lit_machines(trace, phase), trace.decision.scores)
    draw_widget(lines, painter, box)
