"""A linear policy's weights for two features, as large as the stage allows."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from bandit_core.explain.narration import narrate
from bandit_core.explain.ridge import vector
from bandit_gui import theme
from bandit_gui.screens.learn.caption import Caption
from bandit_gui.screens.learn.growth import growth
from bandit_gui.screens.learn.model import LearnModel
from bandit_gui.screens.learn.names import with_names
from bandit_gui.screens.learn.pictures.sketch import Sketch
from bandit_gui.screens.learn.pictures.weights import draw_weights, has_plane, true_weights
from bandit_gui.widgets.painting import LEFT, SMOOTH, grown, panel

_NONE = "Weights are drawn for LinUCB or linear Thompson, on machines with two features."


class _Plane(QWidget):
    def __init__(self, model: LearnModel) -> None:
        super().__init__()
        self._model = model
        self.setAccessibleName("Fitted weights")
        theme.on_change(self.update)

    def paintEvent(self, _event: QPaintEvent) -> None:
        model, replay, unit = self._model, self._model.replay, theme.scale() * growth(self)
        with QPainter(self) as painter:
            painter.setRenderHint(SMOOTH)
            card = grown(QRectF(self.rect()), -0.5)
            panel(painter, card, theme.px(10), theme.colour("card"), theme.colour("border"))
            if model.trace is None or not has_plane(model.trace):
                return
            area = grown(card, -10 * unit)
            sketch = Sketch(painter, area, [], model.trace, replay.phase, model.hiding, unit)
            truth = true_weights(replay.game, replay.round) if model.revealed else []
            key = "Dot: the fit. Ellipse: one width around it. x: the visitor's direction."
            sketch.text(sketch.cut_top(20), key + " ×: the truth." * bool(truth), 13, "muted", LEFT)
            draw_weights(sketch, sketch.area, truth)


class WeightsView(QWidget):
    def __init__(self, model: LearnModel) -> None:
        super().__init__()
        self._model = model
        self.plane, self.caption = _Plane(model), Caption()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.plane, 1)
        column.addWidget(self.caption)

    def refresh(self) -> None:
        model, trace, phase = self._model, self._model.trace, self._model.replay.phase
        fit = trace.decision_in(phase).fit if trace and has_plane(trace) else None
        listed = (f"{a}: {vector(theta)}" for a, theta in enumerate(fit.theta if fit else (), 1))
        self.plane.setAccessibleDescription(", ".join(listed))
        self.plane.update()
        if trace and not fit:
            self.caption.say(_NONE, "muted")
        else:
            told = narrate(trace, phase) if trace and not model.withholding else ""
            self.caption.say(with_names(told, model.replay.game))
