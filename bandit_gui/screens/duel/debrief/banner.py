"""The result, at a glance."""

from PySide6.QtCore import QRectF, QVariantAnimation
from PySide6.QtGui import QPainter

from bandit_core.duel.debrief import Debrief
from bandit_core.duel.records import STARS
from bandit_core.numerics.formatting import number
from bandit_gui import theme
from bandit_gui.screens.duel.drawing import Painted, draw_icon, draw_stars, rows, slim
from bandit_gui.widgets.painting import LEFT, RIGHT, grown, panel, text_width, write
from bandit_gui.widgets.text import tooltip

_LOOKS = {"won": ("trophy", "gold"), "lost": ("robot", "focus"), "drew": ("handshake", "good")}
_SCORE = "The score is 0 for the regret expected of random pulls and 100 for none."
_HEIGHT = 78


class Banner(Painted):
    def __init__(self) -> None:
        super().__init__("The result")
        self.debrief: Debrief | None = None
        self.title = self.note = ""
        self._count = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=700)
        self._count.valueChanged.connect(lambda _: self.update())

    def show_debrief(self, debrief: Debrief, title: str, note: str) -> None:
        """`note` stands under the score."""
        self.debrief, self.title, self.note, verdict = debrief, title, note, debrief.verdict
        stars = "" if debrief.stars is None else f" {debrief.stars} of {len(STARS)} stars."
        score = f"Score {number(debrief.score, 0)}.{stars} {note}"
        self.setAccessibleDescription(f"{verdict.headline}. {verdict.sentence} {score}")
        rules = [
            f"{'★' * count}  Accuracy {least} over a run"
            for count, least in enumerate(STARS, 1)
            if stars
        ]
        self.setToolTip(tooltip("\n".join([_SCORE, *rules])))
        if theme.motion():
            self._count.start()
        self.refresh()

    def settle(self) -> None:
        self._count.stop()

    def least_height(self) -> float:
        return _HEIGHT

    def draw(self, painter: QPainter, box: QRectF) -> None:
        if self.debrief is None:
            return
        verdict, px = self.debrief.verdict, theme.px
        icon, role = _LOOKS[verdict.result]
        panel(painter, grown(box, -1), px(10), theme.colour("card"))
        panel(painter, grown(box, -1), px(10), theme.colour(role, 0.1), theme.colour(role), 1.5)
        inner = slim(box.adjusted(px(14), 0, -px(18), 0), px(56))
        draw_icon(painter, QRectF(inner.left(), inner.top(), px(56), px(56)), icon, role)
        aside = px(170 if self.debrief.stars is None else 290)
        words = inner.adjusted(px(70), 0, -aside, 0)
        top, bottom = words.adjusted(0, 0, 0, -px(24)), words.adjusted(0, px(32), 0, 0)
        write(painter, top, verdict.headline, px(25), theme.colour("text"), LEFT, bold=True)
        beside = top.adjusted(text_width(verdict.headline, px(25), True) + px(14), px(6), 0, 0)
        if beside.width() > px(60):
            write(painter, beside, self.title, px(14), theme.colour("muted"), LEFT)
        write(painter, bottom, verdict.sentence, px(15), theme.colour("text"), LEFT)
        self._draw_score(painter, inner.adjusted(inner.width() - aside, 0, 0, 0), self.debrief)

    def _draw_score(self, painter: QPainter, box: QRectF, debrief: Debrief) -> None:
        counting = self._count.state() == QVariantAnimation.State.Running
        share, px = float(self._count.currentValue()) if counting else 1.0, theme.px
        top = box.adjusted(0, 0, 0, -px(20))
        if debrief.stars is not None:
            stars = QRectF(top.left() + px(16), top.top(), 3 * top.height(), top.height())
            draw_stars(painter, stars, int(debrief.stars * share))
        score = f"Score {number(debrief.score * share, 0)}"
        write(painter, top, score, px(25), theme.colour("text"), RIGHT, bold=True)
        under = rows(box.adjusted(0, px(36), 0, 0), 1, 20)[0]
        write(painter, under, self.note, px(12), theme.colour("muted"), RIGHT)
