"""The machines, the picture of the decision under them, and the sentence."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from bandit_core.errors import InputError
from bandit_core.explain.narration import narrate
from bandit_core.explain.predict import WhichMachine
from bandit_core.explain.round_trace import Phase, RoundTrace
from bandit_gui import theme
from bandit_gui.screens.learn.caption import Caption
from bandit_gui.screens.learn.growth import growth
from bandit_gui.screens.learn.model import LearnModel
from bandit_gui.screens.learn.names import with_names
from bandit_gui.screens.learn.pictures import DecisionPicture
from bandit_gui.screens.learn.pictures.weights import true_weights
from bandit_gui.screens.learn.round_machines import dress, show_round
from bandit_gui.screens.learn.slides import Slides
from bandit_gui.widgets.game_view import spin_last
from bandit_gui.widgets.machines import MachineRow
from bandit_gui.widgets.slides import Picture, offer

_KEYED_MACHINES = 10
_ANY_HEIGHT = 2**24 - 1  # Qt's own


class DecisionView(QWidget):
    def __init__(self, model: LearnModel, bare: bool = False) -> None:
        """If `bare`, the machines have it to themselves."""
        super().__init__()
        self._model, self._bare = model, bare
        self._dressed: object = None
        self._spun: RoundTrace | None = None
        self._round, self._replay = 0, model.replay
        self._served = 0  # the rounds that the player had played when it was last shown
        self.machines = MachineRow()
        self.machines.pulled.connect(model.pull)
        self.picture = DecisionPicture(self.machines)
        self.caption = Caption()
        self.caption.answered.connect(self._answer)
        self._column = column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.machines, 2)
        column.addWidget(self.picture, 3)
        column.addWidget(self.caption)
        theme.on_change(self._limit_machines)
        offer(self, self._slide)

    def refresh(self) -> None:
        model, replay = self._model, self._model.replay
        self._dress()
        self.machines.set_pullable(model.pullable)
        self.picture.setVisible(not self._bare)
        self.picture.masked = "scores" in model.masks
        self.picture.truth = (
            true_weights(replay.game, replay.round) if model.revealed and model.trace else []
        )
        self.picture.show_trace(model.trace, replay.phase, model.hiding)
        self._show_round(model.trace, replay.phase)
        self.caption.setVisible(not self._bare and "sentence" not in model.masks)
        self._say()

    def _slide(self) -> Picture | None:
        model, replay = self._model, self._model.replay
        if self._bare or model.withholding or model.trace is None:
            return None
        slides = Slides(replay.game, replay.player, model.revealed, working=True)
        slide = slides.slide(model.trace, replay.phase)
        return slide._replace(title=f"Whole slide: {slide.title}")

    def _limit_machines(self) -> None:
        """Cabinets give way to the picture, unless they have their distributions to show."""
        if self._bare:  # A visitor's card and a belt would stretch far from the cabinets.
            parts = self.machines.visitor.visit or self.machines.belt.transit
            fits = (
                theme.px(360 * growth(self)) if parts and not self.machines.compact else _ANY_HEIGHT
            )
            self.machines.setMaximumHeight(fits)
            return
        roomy = self._model.revealed or self.machines.compact
        crowded = len(self.machines.faces) > 40
        self._column.setStretchFactor(self.machines, 3 if crowded else 2)
        share = self.height() * (0.5 if crowded else 0.42 if roomy else 0.31)
        if self.machines.belt.transit or self.machines.note or self.machines.scope:
            self._column.setStretchFactor(self.machines, 4)
            share += theme.px(30 * bool(self.machines.belt.transit) + 16)
        self.machines.setMaximumHeight(max(round(share), self.machines.minimumSizeHint().height()))

    def resizeEvent(self, _event: object) -> None:
        self._limit_machines()

    def _dress(self) -> None:
        model, replay = self._model, self._model.replay
        game, t = replay.game, replay.round
        # The truth about a round that has not been reached may be a long calculation away.
        reveal = model.revealed and model.trace is not None
        player = replay.player if model.trace else None
        if (look := (game, player, t, reveal, len(game.drifts), model.masks)) != self._dressed:
            self._dressed = look
            dress(self.machines, game, player, t, reveal)
            self._limit_machines()
        if t == self._round + 1 and any(t - 1 in d.rounds_up_to(t) for d in game.drifts):
            self.machines.jolt()
        served = replay is self._replay and replay.player.rounds == self._served + 1
        if served and replay.awaits_pull and game.spec.features:
            spin_last(self.machines, replay.player)
        self._round, self._served = t, replay.player.rounds

    def _show_round(self, trace: RoundTrace | None, phase: Phase) -> None:
        row, replay = self.machines, self._model.replay
        show_round(row, replay.game, replay.player, trace, phase, self._model.masks)
        if trace is None:
            return
        made = trace.made if phase >= Phase.OBSERVE else None
        # A new game that opens on a pull, as under a lesson's slider, has not just made it.
        known, self._replay = self._replay is replay, replay
        if made is not None and self._spun is not trace and known:
            if trace.arrivals:
                row.pull_lever(made)
            elif trace.update:
                row.spin(made, trace.update.reward)
        self._spun = None if made is None else trace

    def _say(self) -> None:
        model, replay, caption = self._model, self._model.replay, self.caption
        typing, said = caption.entry.hasFocus(), caption.sentence.text()
        if model.trace is None:
            reached = f"Replaying the game: round {replay.player.recalled:,} of {replay.round:,}…"
            caption.say(model.problem or reached, "error" if model.problem else "muted")
        elif verdict := model.verdict:
            caption.say(with_names(verdict.text, replay.game), "good" if verdict.right else "error")
        elif isinstance(asked := model.question, WhichMachine):
            keyed = replay.game.spec.size <= _KEYED_MACHINES
            how = " Click it, or press its number." if keyed else ""
            caption.say(asked.prompt + how, asking="" if keyed else "Machine")
        elif asked:
            caption.say(with_names(asked.prompt, replay.game), asking="New Q")
        else:
            caption.say(with_names(narrate(model.trace, replay.phase), replay.game))
        if caption.entry.isVisible():
            if caption.sentence.text() != said:
                caption.entry.setFocus()
        elif typing:
            self.setFocus()

    def _answer(self, answer: float) -> None:
        if isinstance(self._model.question, WhichMachine):
            size = self._model.replay.game.spec.size
            if answer not in range(1, size + 1):
                raise InputError(f"Type a machine's number, from 1 to {size}.")
            answer -= 1
        self._model.answer(answer)
