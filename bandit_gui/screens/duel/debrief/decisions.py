"""The costliest decisions, each a button that opens it in Learn."""

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QSizePolicy

from bandit_core.duel.debrief import Debrief
from bandit_core.duel.grading import Grade
from bandit_core.duel.review import MOST_MISTAKES, Mistake
from bandit_gui import theme
from bandit_gui.screens.duel.debrief.cost_chart import CostChart, cost_text, draw_rank
from bandit_gui.screens.duel.drawing import Painted, draw_icon, rows, slim
from bandit_gui.widgets.controls import Card
from bandit_gui.widgets.painting import SMOOTH, grown, panel, write
from bandit_gui.widgets.slides import offer
from bandit_gui.widgets.text import label, tooltip

_ARRIVALS = QEvent.Type.Enter, QEvent.Type.FocusIn
_DEPARTURES = QEvent.Type.Leave, QEvent.Type.FocusOut
_NO_MISTAKES = "No mistakes", "Going by what you had seen, no pull gave up anything to speak of."


class DecisionsCard(Card):
    picked = Signal(int)  # a round

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Your decisions")
        self.chart, self.basis = CostChart(), label(role="note", wrap=True)
        self.heading = label(role="heading")
        self.flawless = _Flawless()
        self.buttons = [MistakeButton(rank) for rank in range(1, MOST_MISTAKES + 1)]
        self.chart.picked.connect(self.picked)
        self.body.addWidget(self.chart, 1)
        self.body.addWidget(self.flawless, 1)
        self.body.addWidget(self.heading)
        for each in self.buttons:
            each.clicked.connect(lambda _=False, each=each: self.picked.emit(each.round))
            each.pointed.connect(self.chart.point_at)
            self.body.addWidget(each)
        self.body.addWidget(self.basis)
        offer(self, (880, 495))

    def show_debrief(self, debrief: Debrief, grade: Grade) -> None:
        mistakes = debrief.mistakes
        self.chart.show_grade(grade, [mistake.round for mistake in mistakes])
        plural = "s" * (len(mistakes) > 1)
        self.heading.setText(f"Your costliest decision{plural}")
        self.heading.setVisible(bool(mistakes))
        self.flawless.setVisible(not mistakes)
        for place, each in enumerate(self.buttons):
            each.setVisible(place < len(mistakes))
            if place < len(mistakes):
                each.show_mistake(mistakes[place])
        costs = "exact" if debrief.exact else "estimated"
        self.basis.setText(
            "A pull is judged by what you had seen and been told, not by how it turned out. "
            f"Costs are {costs}."
            + " This set-up has no known par."
            * (debrief.splits[0].par is None)
        )
        self.basis.setToolTip(tooltip(f"The grades assume this much: {debrief.basis}"))


class _Flawless(Painted):
    def __init__(self) -> None:
        super().__init__(". ".join(_NO_MISTAKES))

    def draw(self, painter: QPainter, box: QRectF) -> None:
        icon, words = rows(slim(box, theme.px(128)), 2, 64)
        icon.setLeft(icon.center().x() - icon.height() / 2)
        draw_icon(painter, icon, "check-decagram", "good")
        for row, text, size in zip(rows(words, 2, 32), _NO_MISTAKES, (22, 14), strict=True):
            write(painter, row, text, theme.px(size), theme.colour("text"), bold=size > 14)


class MistakeButton(QAbstractButton):
    pointed = Signal(object)  # its round, or None

    def __init__(self, rank: int) -> None:
        super().__init__()
        self._rank, self.round = rank, 1
        self.setAccessibleName("Costly decision")
        self.title, self.cost = label(role="heading", wrap=True), label(role="error")
        self.reason = label(wrap=True)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.setToolTip(tooltip("See this round in Learn"))
        self._grid = grid = QGridLayout(self)
        grid.setVerticalSpacing(2)
        grid.addWidget(self.title, 0, 0)
        grid.addWidget(self.cost, 0, 1)
        grid.addWidget(self.reason, 1, 0, 1, 2)
        grid.setColumnStretch(0, 1)
        theme.on_change(self._make_room)
        self._make_room()

    def show_mistake(self, mistake: Mistake) -> None:
        self.round, cost = mistake.round, f"gave up {cost_text(mistake.cost)}"
        self.title.setText(mistake.title)
        self.cost.setText(cost)
        self.reason.setText(mistake.text)
        self.setAccessibleName(f"{mistake.title}. You {cost}. {mistake.text}")

    def _make_room(self) -> None:
        self._grid.setContentsMargins(*map(theme.px, (48, 9, 40, 9)))

    def event(self, event: QEvent) -> bool:
        if event.type() in _ARRIVALS + _DEPARTURES:
            self.pointed.emit(self.round if event.type() in _ARRIVALS else None)
        return super().event(event)

    def paintEvent(self, _event: QPaintEvent) -> None:
        px, box, focused = theme.px, grown(QRectF(self.rect()), -1), self.hasFocus()
        live = not theme.exporting()
        focused &= live
        fill = theme.colour("hover" if live and self.underMouse() else "raised")
        with QPainter(self) as painter:
            painter.setRenderHint(SMOOTH)
            edge = theme.colour("focus" if focused else "border")
            panel(painter, box, px(8), fill, edge, 1 + focused)
            draw_rank(painter, slim(QRectF(px(12), 0, px(24), self.height()), px(24)), self._rank)
            if live:
                arrow = slim(QRectF(box.right() - px(32), 0, px(24), self.height()), px(24))
                draw_icon(painter, arrow, "chevron-right", "muted")
