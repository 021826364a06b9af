"""Saving a range of rounds as an animation, or as a PDF with a page for each phase."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QProgressDialog

from bandit_core.errors import InputError
from bandit_core.explain.round_trace import Phase, RoundTrace
from bandit_core.report.file_names import file_stem
from bandit_gui.screens.learn.model import LearnModel
from bandit_gui.screens.learn.slides import Slides
from bandit_gui.services.context import AppContext
from bandit_gui.services.pictures import STYLES, choose_style, chosen_style, write
from bandit_gui.widgets.controls import open_once
from bandit_gui.widgets.editor import Choice, Editor, EditorDialog
from bandit_gui.widgets.numbers import NumberBox
from bandit_gui.widgets.slides import Picture
from bandit_gui.widgets.slides.formats import Steps, gif, pdf
from bandit_gui.widgets.text import label

MAX_SLIDES = 400
_FORMATS = {".pdf": "PDF, a page for each", ".gif": "Animation (GIF)"}
_PHASES = {"all": "All four", **{phase.name: f"{phase.name.title()} only" for phase in Phase}}


class Order(NamedTuple):
    rounds: range
    phases: list[Phase]
    suffix: str
    style: str
    working: bool
    seconds: float

    @property
    def slides(self) -> int:
        return len(self.rounds) * len(self.phases)


class OrderEditor(Editor):
    def __init__(self, first: int, end: int, style: str) -> None:
        super().__init__()
        self.first = NumberBox(first, 1, end, whole=True, name="First round")
        self.last = NumberBox(min(first + 4, end), 1, end, whole=True, name="Last round")
        self.phases, self.format = Choice(_PHASES, "Phases"), Choice(_FORMATS, "Format")
        self.look = Choice({each: each.title() for each in STYLES}, "Style")
        self.look.choose(style)
        self.seconds = NumberBox(2, 0.1, 60, name="Seconds a frame")
        self.working = QCheckBox("Show the pseudocode and the working")
        self.working.setChecked(True)
        self.count = label(role="muted")
        rounds, form = QHBoxLayout(), self._form()
        for widget in (self.first, label("to"), self.last):
            rounds.addWidget(widget, isinstance(widget, NumberBox))
        form.addRow("Rounds", rounds)
        for field in (self.phases, self.look, self.format, self.seconds):
            form.addRow(field.accessibleName(), field)
        form.addRow("", self.working)
        form.addRow("", self.count)
        self._watch(self.first, self.last, self.seconds)
        for choice in (self.phases, self.look, self.format):
            choice.currentIndexChanged.connect(self._edited)
        self._edited()

    def _build(self) -> Order:
        first, last = int(self.first.checked()), int(self.last.checked())
        phase, suffix = self.phases.currentData(), self.format.currentData()
        self.seconds.setEnabled(suffix == ".gif")
        order = Order(
            range(first, last + 1),
            list(Phase) if phase == "all" else [Phase[phase]],
            suffix,
            self.look.currentData(),
            self.working.isChecked(),
            self.seconds.checked() if suffix == ".gif" else 0,
        )
        self.count.setText(f"Slides: {order.slides:,}, of at most {MAX_SLIDES}")
        if last < first:
            raise InputError("The last round comes before the first.")
        if order.slides > MAX_SLIDES:
            raise InputError(
                f"That is {order.slides:,} slides, and the limit is {MAX_SLIDES}. "
                "Take fewer rounds, or one phase of each."
            )
        return order


def ask_for_slides(context: AppContext, model: LearnModel) -> None:
    replay = model.replay
    if model.withholding:
        raise InputError("Slides would give away the answer. Answer first, or leave Predict mode.")
    if not model.controls & {"step", "timeline"}:
        raise InputError("This step of the lesson does not show other rounds.")
    player = replay.player
    end = replay.last_round if player.automatic and not player.fault else player.rounds
    if not end:
        raise InputError("No round has been played yet. Pull a machine first.")

    def ask_for_file(order: Order) -> None:
        choose_style(context, order.style)
        title = f"{player.label} rounds {order.rounds[0]} to {order.rounds[-1]}"
        save = partial(save_slides, context, model, order)
        name = file_stem(title, "slides") + order.suffix
        context.files.ask_to_save("Save the slides", name, save)

    model.set_running(False)
    editor = OrderEditor(min(replay.round, end), end, chosen_style(context))
    dialog = EditorDialog(editor, "Save rounds as slides", context.window, "Save…")
    dialog.chosen.connect(ask_for_file)
    open_once(dialog)


def save_slides(context: AppContext, model: LearnModel, order: Order, path: Path) -> None:
    """From a copy of the game, which is played on as far as the range needs."""
    if path.suffix.lower() != order.suffix:
        raise InputError(f"{path.name}: end the name in {order.suffix}, or choose another format.")
    game = model.replay.game.copy([model.replay.player])
    game.extend_to(order.rounds[-1])
    player = game.players[0]
    slides = Slides(game, player, model.revealed, order.working)
    progress = QProgressDialog("Drawing the slides…", "Cancel", 0, order.slides, context.window)
    progress.setWindowTitle("Save rounds as slides")

    def pictures(traces: list[RoundTrace]) -> Iterator[Picture]:
        moments = ((trace, phase) for trace in traces for phase in order.phases)
        for done, moment in enumerate(moments):
            progress.setValue(done)
            yield slides.slide(*moment)

    def steps() -> Steps[bytes]:
        while not (yield partial(game.catch_up, 0.05)):
            pass
        if player.rounds < order.rounds[-1]:
            raise InputError(
                f"{player.label} stopped after round {player.rounds:,}. {player.fault}"
            )
        traces = []
        for t in order.rounds:
            traces.append((yield partial(RoundTrace.of, player, t)))
        if order.suffix == ".gif":
            return (yield from gif(pictures(traces), order.style, order.seconds))
        return (yield from pdf(pictures(traces), order.style))

    export = write(context, steps(), path)
    progress.canceled.connect(export.cancel)
    export.ended.connect(progress.deleteLater)
    progress.show()  # not modal: `setValue` would then run the event loop inside a step
