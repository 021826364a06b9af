"""Which policy the person plays most like, and how sure that is."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from bandit_core.duel.likeness import Fit, Likeness
from bandit_core.numerics.formatting import number, percent, significant
from bandit_gui import theme
from bandit_gui.screens.duel.drawing import Painted, columns, draw_gauge, rows, slim
from bandit_gui.widgets.controls import Card
from bandit_gui.widgets.painting import LEFT, RIGHT, write
from bandit_gui.widgets.slides import offer
from bandit_gui.widgets.text import label

_METHOD = (
    "A bar is a policy's share of the evidence among these few, by BIC: lower is a better fit. "
    "You may have been doing something else."
)


class LikenessCard(Card):
    def __init__(self) -> None:
        super().__init__()
        self.body.addWidget(label("YOUR STYLE", "caption"))
        self.setAccessibleName("The policy that you play most like")
        self.likeness: Likeness | None = None
        self.headline, self.sentence = label(role="title", wrap=True), label(wrap=True)
        self.bars, self.method = _Bars(), label(role="muted", wrap=True)
        self.body.addWidget(self.headline)
        self.body.addWidget(self.sentence)
        self.body.addWidget(self.bars, 1)
        self.body.addWidget(self.method)
        offer(self, (720, 405))

    def set_likeness(self, likeness: Likeness | None) -> None:
        self.likeness = likeness
        self.headline.setText(likeness.headline if likeness else "You play most like…")
        self.sentence.setText(likeness.sentence if likeness else "Fitting policies to your pulls…")
        self.method.setText(_METHOD if likeness and likeness.fits else "")
        self.bars.set_fits(likeness.fits if likeness else [], bool(likeness and likeness.clear))


class _Bars(Painted):
    def __init__(self) -> None:
        super().__init__("Evidence for each policy")
        self.set_fits([], clear=False)

    def set_fits(self, fits: list[Fit], clear: bool) -> None:
        self._fits, self._clear = fits, clear
        lines = (f"{fit.name}: {percent(fit.weight)}, {_details(fit)}" for fit in fits)
        self.setAccessibleDescription("\n".join(lines))
        self.update()

    def least_height(self) -> float:
        return 180

    def draw(self, painter: QPainter, box: QRectF) -> None:
        px = theme.px
        for row, fit in zip(rows(slim(box, px(310)), len(self._fits), 62), self._fits, strict=True):
            words, track = rows(slim(row, px(44)), 2, 22)
            name, details = columns(words, 2, 3)
            leads = self._clear and fit is self._fits[0]
            write(painter, name, fit.name, px(13), theme.colour("text"), LEFT, leads)
            write(painter, details, _details(fit), px(11.5), theme.colour("muted"), RIGHT)
            bar, share = columns(track, 88, 12)
            colour = theme.colour("accent" if leads else "primary")
            draw_gauge(painter, slim(bar, px(12)), fit.weight, colour, px(4))
            write(painter, share, percent(fit.weight), px(13), theme.colour("text"), RIGHT, leads)


def _details(fit: Fit) -> str:
    values = [
        f"{symbol} = {number(significant(value, 2))}" for symbol, value in fit.parameters.items()
    ]
    return " · ".join(filter(None, [", ".join(values), f"BIC {number(fit.bic, 1)}"]))
