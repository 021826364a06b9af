"""Strips from 0 to 1 on which a random draw lands."""

from itertools import accumulate

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPolygonF

from bandit_core.explain.notation import decimals_apart
from bandit_core.explain.round_trace import Phase
from bandit_core.numerics.formatting import fixed, probability
from bandit_gui import theme
from bandit_gui.screens.learn.pictures.sketch import Axis, Sketch
from bandit_gui.widgets.painting import LEFT, NO_PEN, RIGHT, grown, text_width

_TALLY = 24  # the row under a strip, for its ends and the draw


def draw_chances(sketch: Sketch) -> None:
    """A bar for each machine, poured into its piece of the strip."""
    decision = sketch.trace.decision
    total = sum(decision.weights)
    shares = [weight / total for weight in decision.weights]
    tally, strip = sketch.cut_bottom(_TALLY), sketch.cut_bottom(32)
    funnel = sketch.cut_bottom(min(34, sketch.area.height() / sketch.unit / 4))
    top = sketch.area.top() + 28 * sketch.unit
    axis = Axis(0, max(*shares, 2 / len(shares)), top, funnel.top())
    edges = [strip.left() + strip.width() * end for end in accumulate(shares, initial=0.0)]
    for machine, share in enumerate(shares):
        role = sketch.motive if machine == sketch.chosen else "primary"
        bar = sketch.bar(machine, axis(0), axis(share))
        piece = QRectF(QPointF(edges[machine], strip.top()), QPointF(edges[machine + 1], 0))
        piece.setHeight(strip.height())
        sketch.painter.setPen(NO_PEN)
        sketch.painter.setBrush(theme.colour(role, 0.3))
        corners = [bar.bottomLeft(), bar.bottomRight(), piece.topRight(), piece.topLeft()]
        sketch.painter.drawPolygon(QPolygonF(corners))
        sketch.block(bar, role)
        _piece(sketch, piece, role, str(machine + 1))
    for machine in sketch.singled_out():
        y, text = axis(shares[machine]) - 15 * sketch.unit, probability(shares[machine])
        if sketch.crowded:
            sketch.tag(sketch.centre(machine), y, f"{machine + 1}: {text}", 15)
        else:
            sketch.label(machine, y, text, sketch.figures, bold=True)
    _ends(sketch, tally)
    if sketch.phase >= Phase.SELECT and not decision.explored:
        _pointer(sketch, strip, tally, decision.draw, fixed(decision.draw), sketch.motive)


def draw_toss(sketch: Sketch) -> None:
    """Explore or exploit."""
    decision, tossed = sketch.trace.decision, sketch.phase >= Phase.SELECT
    tally, strip = sketch.cut_bottom(_TALLY), sketch.cut_bottom(26)
    sketch.cut_bottom(4)
    explore, exploit = QRectF(strip), QRectF(strip)
    explore.setWidth(strip.width() * min(decision.exploration, 1))
    exploit.setLeft(explore.right())
    decimals = decimals_apart([decision.coin, decision.exploration])
    chance = fixed(decision.exploration, decimals)
    named = text_width("explore", 12 * sketch.unit, True) < explore.width() - 4
    _piece(sketch, explore, "explore", "explore")
    _piece(sketch, exploit, "exploit", "exploit")
    x, drawn = explore.right(), strip.left() + strip.width() * decision.coin
    near = (110 if named else 260) * sketch.unit
    _ends(sketch, tally, x if named else tally.left())
    if not tossed or abs(x - drawn) > near:
        sketch.tag(
            x,
            tally.center().y() + sketch.unit,
            f"ε = {chance}" if named else f"explore below ε = {chance}",
            15,
        )
    if tossed:
        text = fixed(decision.coin, decimals)
        if abs(x - drawn) <= near:
            text += f" {'<' if decision.explored else '≥'} ε = {chance}"
        _pointer(
            sketch, strip, tally, decision.coin, text, "explore" if decision.explored else "exploit"
        )


def _piece(sketch: Sketch, box: QRectF, role: str, text: str) -> None:
    if box.width() > 0:
        sketch.block(grown(box, -1) if box.width() > 4 else box, role, text)


def _ends(sketch: Sketch, tally: QRectF, mark: float | None = None) -> None:
    for text, align, x in (("0", LEFT, tally.left()), ("1", RIGHT, tally.right())):
        if mark is None or abs(mark - x) > 56 * sketch.unit:
            sketch.text(tally, text, 14, "muted", align)


def _pointer(
    sketch: Sketch, strip: QRectF, tally: QRectF, draw: float, text: str, role: str
) -> None:
    """A wedge from below, which leaves the strip's own words readable."""
    x, unit = strip.left() + strip.width() * draw, sketch.unit
    tip, base = strip.bottom() - 9 * unit, strip.bottom() + 3 * unit
    wedge = [QPointF(x, tip), QPointF(x - 8 * unit, base), QPointF(x + 8 * unit, base)]
    sketch.painter.setPen(theme.colour("card"))
    sketch.painter.setBrush(theme.colour("text"))
    sketch.painter.drawPolygon(QPolygonF(wedge))
    sketch.tag(x, tally.center().y() + 2 * unit, f"drew {text}", 16, role)
