"""The widget that holds a picture of a decision."""

from collections.abc import Callable
from copy import copy

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from bandit_core.explain.reasons import has_stopped
from bandit_core.explain.round_trace import Phase, RoundTrace
from bandit_core.numerics.formatting import fixed, probability
from bandit_gui import theme
from bandit_gui.screens.learn.growth import growth
from bandit_gui.screens.learn.pictures.bars import draw_estimates, draw_scores
from bandit_gui.screens.learn.pictures.beliefs import draw_beliefs
from bandit_gui.screens.learn.pictures.intervals import draw_intervals
from bandit_gui.screens.learn.pictures.sketch import Sketch
from bandit_gui.screens.learn.pictures.strips import draw_chances, draw_toss
from bandit_gui.screens.learn.pictures.weights import Weights, draw_weights, has_plane
from bandit_gui.widgets.machines import MachineRow
from bandit_gui.widgets.machines.face import Face
from bandit_gui.widgets.painting import LEFT, RIGHT, SMOOTH, grown, panel
from bandit_gui.widgets.slides import Part, Picture, draw_widget, offer

_WRAPPED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignCenter
_FULL_HEIGHT = 230  # below this, the whole drawing shrinks


class DecisionPicture(QWidget):
    """Lined up under `row`, which must be as wide, or else numbering its own columns."""

    def __init__(self, row: MachineRow | None = None, toss: bool = True) -> None:
        """Without `toss`, it leaves out the strip on which a draw is held against ε."""
        super().__init__()
        self._row, self._toss = row, toss
        self.trace: RoundTrace | None = None
        self.phase, self.hiding, self.title = Phase.SCORE, False, ""
        self.masked = False  # a lesson asks for the chances, which a prediction is given
        self.framed = True
        self.truth: Weights = []  # the true weights, once they are revealed
        self.faces: list[Face] = []  # for each machine's name and N, where no cabinet has them
        self.setAccessibleName("Picture of the decision")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        if row:
            row.arranged.connect(self.update)
        theme.on_change(self.update)
        offer(self, self._alone)

    def show_trace(
        self, trace: RoundTrace | None, phase: Phase, hiding: bool = False, title: str = ""
    ) -> None:
        self.trace, self.phase, self.hiding, self.title = trace, phase, hiding, title
        scores = trace.decision.scores if trace and not hiding else []
        self.setAccessibleDescription(
            ", ".join(f"{a}: {fixed(s)}" for a, s in enumerate(scores, 1))
        )
        self.update()

    def _alone(self) -> Picture | None:
        """As it is now, with its own numbers for the machines."""
        if (trace := self.trace) is None:
            return None
        shown, masked = (trace, self.phase, self.hiding, self.title), self.masked
        faces = [copy(face) for face in self._row.faces] if self._row else []

        def draw(painter: QPainter, box: QRect) -> None:
            twin = DecisionPicture(toss=self._toss)
            twin.masked, twin.faces, twin.framed = masked, faces, False
            twin.show_trace(*shown)
            draw_widget(twin, painter, box)

        title = (
            f"{self.title or trace.policy.title}: the decision in round {trace.decision.round:,}"
        )
        width = 720 if trace.spec.size <= 6 else 960
        return Picture(title, width, [Part(width * 9 // 16, draw)])

    def minimumSizeHint(self) -> QSize:
        return QSize(200, 150)

    def columns(self) -> list[tuple[float, float]]:
        """Each machine's left and right edge."""
        size = self.trace.spec.size if self.trace else 1
        if self._under_cabinets() and self._row:
            return self._row.extents()
        margin = theme.px(12)
        pitch = (self.width() - 2 * margin) / size
        return [(margin + a * pitch, margin + (a + 1) * pitch) for a in range(size)]

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(SMOOTH)
            card = grown(QRectF(self.rect()), -0.5)
            if self.framed:
                panel(painter, card, theme.px(10), theme.colour("card"), theme.colour("border"))
            if trace := self.trace:
                unit = min(theme.scale() * growth(self), self.height() / _FULL_HEIGHT)
                area = card.adjusted(12 * unit, 4 * unit, -12 * unit, -5 * unit)
                self._draw(
                    Sketch(painter, area, self.columns(), trace, self.phase, self.hiding, unit)
                )

    def _under_cabinets(self) -> bool:
        return self._row is not None and not self._row.compact

    def _draw(self, sketch: Sketch) -> None:
        trace = sketch.trace
        draw, subject = _kind(trace, sketch.phase, self.masked)
        if trace.visit:
            subject = f"{_whose(trace)}, {subject}"
        subject, heading = subject[0].upper() + subject[1:], sketch.cut_top(20)
        if sketch.chosen is not None:
            tie = "a tie" if trace.decision.fit else "a tie in Q"
            verdict = tie if trace.tied else f"{sketch.motive}s"
            sketch.text(heading, verdict, 14, sketch.motive, RIGHT, bold=True)
            heading.setRight(heading.right() - 84 * sketch.unit)
        if self.title:  # It shares the width with another, so the subject needs a line of its own.
            sketch.text(heading, self.title, 15, "text", LEFT, bold=True)
            sketch.text(sketch.cut_top(17), subject, 13, "muted", LEFT)
        else:
            sketch.text(heading, subject, 13, "muted", LEFT, bold=True)
        if trace.visit and self._under_cabinets():
            self._draw_under_visitor(sketch)
        deciding = draw is not draw_estimates and not (trace.later and self.phase is Phase.UPDATE)
        if deciding and self._toss and trace.decision.exploration:
            draw_toss(sketch)
        if deciding and trace.chooses and draw not in (draw_chances, draw_intervals):
            _probabilities(sketch)
        if self.faces and sketch.pitch > 60 * sketch.unit and draw is not draw_chances:
            y = sketch.cut_bottom(20).center().y()
            for face in self.faces:
                sketch.label(face.index, y, f"N = {face.n}", 14, "muted")
        if not self._under_cabinets() and not (draw is draw_chances and sketch.crowded):
            row = sketch.cut_top(20) if draw is draw_chances else sketch.cut_bottom(20)
            _numbers(sketch, row, self.faces)
        if sketch.chosen is not None:
            left, right = sketch.columns[sketch.chosen]
            band = QRectF(left + 1, sketch.area.top(), right - left - 2, sketch.area.height())
            if draw is not draw_chances:
                panel(sketch.painter, band, 6 * sketch.unit, theme.colour(sketch.motive, 0.12))
        draw(sketch)

    def _draw_under_visitor(self, sketch: Sketch) -> None:
        """The columns start right of the visitor's card, which leaves this room."""
        box, trace = QRectF(sketch.area), sketch.trace
        box.setRight(sketch.columns[0][0] - 10 * sketch.unit)
        if has_plane(trace):
            words = "Weights θ; ×, the true ones" if self.truth else "Each machine's weights θ"
            foot = QRectF(
                box.left(), box.bottom() - 18 * sketch.unit, box.width(), 18 * sketch.unit
            )
            sketch.text(foot, words, 12, "muted")
            draw_weights(sketch, box.adjusted(0, 0, 0, -foot.height()), self.truth)
        else:
            sketch.painter.setFont(theme.exact_font(round(14 * sketch.unit)))
            sketch.painter.setPen(theme.colour("muted"))
            sketch.painter.drawText(box, _WRAPPED, _use_of_context(trace))
        sketch.area.setLeft(sketch.columns[0][0])


def _whose(trace: RoundTrace) -> str:
    assert trace.visit
    if trace.own_t or trace.decision.fit or trace.policy.sees_means:
        return f"for {trace.visit.name}"
    return "for everyone" if trace.visit.blind else "its own"


def _use_of_context(trace: RoundTrace) -> str:
    assert trace.visit
    if trace.own_t:
        return f"Each visitor has their own Q and N.\n\nThis is visit t = {trace.own_t:,}."
    if trace.decision.fit:
        each = "named visitor" if trace.spec.named_contexts else "feature"
        return f"Each machine has a weight for each {each}: {trace.spec.features} in θ."
    if trace.visit.blind and trace.chooses:
        return "It is blind to the visitor: one Q and one N serve everyone."
    return ""


def _kind(trace: RoundTrace, phase: Phase, masked: bool) -> tuple[Callable[[Sketch], None], str]:
    """How to draw a phase, and the picture's title."""
    policy = trace.policy
    if policy.teaching.picture == "posterior":
        if trace.later and phase is Phase.UPDATE:
            news = "this reward" if trace.update else "these rewards"
            return draw_beliefs, f"belief about each mean; dashed, as it was before {news}"
        return draw_beliefs, f"belief about each mean, and its {policy.teaching.score_name}"
    if trace.standings and trace.standings[0].interval and not has_stopped(trace.decision):
        return draw_intervals, "Q ± w; the dashed line is the highest lower end"
    linear = trace.decision.fit is not None
    if phase >= Phase.OBSERVE and trace.learning and (policy.teaching.goes_by_q or linear):
        moved = "; dashed, as it was" if phase is Phase.UPDATE else ""
        if linear:
            shown = "the prediction" if trace.arrivals else "the prediction, and the reward"
        else:
            shown = "Q, and the reward" if trace.update else "Q, and the rewards that arrive"
        return draw_estimates, shown + moved
    if trace.ruled and policy.rule.by_chance and not masked:
        unless = " if it exploits" if trace.decision.exploration else ""
        return draw_chances, f"each machine's chance{unless}, laid end to end"
    if policy.teaching.picture == "bonus":
        if linear:
            return draw_scores, "the prediction θ·x, with α widths stacked on top"
        return draw_scores, "Q, with its bonus stacked on top"
    name = policy.teaching.score_name
    return draw_scores, "each machine's estimate, Q" if name == "Q" else f"each machine's {name}"


def _probabilities(sketch: Sketch) -> None:
    if sketch.crowded:
        return
    y, trace = sketch.cut_bottom(22).center().y(), sketch.trace
    sign = "=" if trace.ruled else "≈"
    for machine, chance in enumerate(() if sketch.hiding else trace.decision.probabilities):
        text = probability(chance)
        if sketch.pitch > 90 * sketch.unit:
            text = f"P {sign} {text}" if text[0].isdigit() else f"P {text[0]} {text[1:]}"
        sketch.label(machine, y, text, min(16, sketch.figures), "text" if chance else "muted")


def _numbers(sketch: Sketch, row: QRectF, faces: list[Face]) -> None:
    every = next((n for n in (1, 5, 10) if n * sketch.pitch >= 24 * sketch.unit), 20)
    reach = 60 * sketch.unit
    for machine in range(every - 1, len(sketch.columns), every):
        box = QRectF(sketch.centre(machine) - reach, row.top(), 2 * reach, row.height())
        if sketch.pitch <= 100 * sketch.unit:
            sketch.text(box, str(machine + 1), 14, "muted", bold=True)
        else:
            named = faces and faces[machine].named
            name = f"{machine + 1}: {faces[machine].name}" if named else f"Machine {machine + 1}"
            sketch.label(machine, row.center().y(), name, 14, "muted", bold=True)
