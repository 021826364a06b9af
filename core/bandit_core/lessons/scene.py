"""The scene that a step sets: its game, the moment on show, and the controls that go with it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Self, get_args

from bandit_core.config.setup import Setup
from bandit_core.errors import InputError
from bandit_core.explain.replay import Replay, game_of
from bandit_core.explain.round_trace import Phase
from bandit_core.game.rounds import SAT_OUT
from bandit_core.lessons.lesson import MOST_PULLS, Control, Lesson, Show, Step, StepTask

ALL_CONTROLS: frozenset[Control] = frozenset(get_args(Control))
_NEEDED_FOR: dict[str | None, set[Control]] = {
    "reveal": {"reveal"},
    "drift": {"drift"},
    "what-if": {"what-if"},
    "luck": {"luck"},
}


@dataclass(frozen=True)
class Scene:
    """Players and machines count from 0."""

    setup: Setup
    player: int = 0
    round: int = 1
    phase: Phase = Phase.SCORE
    revealed: bool = False
    pulls: tuple[int, ...] = ()  # the person's
    drifts: tuple[int, ...] = ()  # the rounds after which Drift was pressed
    retuned: Mapping[int, Mapping[str, float | str | bool]] = field(default_factory=dict)
    view: str = "decision"
    also: str | None = None
    history: str | None = None

    def replay(self) -> Replay:
        game = game_of(self.setup)
        for place, wanted in self.retuned.items():
            player = game.players[place]
            with suppress(InputError):  # A task may ask for what this player cannot have.
                game.replace_player(player, player.policy.changed(**wanted))
        pulls = self.pulls[: game.limit]
        for after in (*self.drifts, None):
            for machine in pulls[game.rounds : after]:
                game.pull(machine)
            if after is not None and after < game.limit:
                game.extend_to(after)
                game.drift()
        replay = Replay(game, player=self.player)
        replay.go(self.round, self.phase)
        return replay

    @property
    def reachable_round(self) -> int:
        """A person's game has no round beyond their next pull, nor a table beyond its rows."""
        last = self.setup.machines.last_round or self.round
        return min(self.round, last, self.round if self.setup.players else len(self.pulls) + 1)

    def as_left(self, replay: Replay, revealed: bool) -> Self:
        """With what the student has since done to the game."""
        seated = [player for player in replay.players if player is not replay.branch]
        followed = replay.original if replay.player is replay.branch else replay.player
        assert followed
        return replace(
            self,
            player=min(seated.index(followed), max(len(self.setup.entrants()) - 1, 0)),
            round=replay.round,
            phase=replay.phase,
            revealed=revealed,
            pulls=_own_pulls(replay),
            drifts=tuple(drift.first for drift in replay.game.added_drifts),
        )

    def showing(self, show: Show) -> Self:
        scene = self
        if show.pulls is not None:
            scene = replace(scene, drifts=())._pulled(tuple(pull - 1 for pull in show.pulls))
        if show.round:
            scene = replace(scene, round=show.round, phase=Phase[show.phase.upper()])
        return replace(
            scene,
            player=show.player - 1 if show.player else scene.player,
            revealed=scene.revealed if show.reveal is None else show.reveal,
            history=scene.history if show.history is None else show.history,
            view=show.view if show.names("view") else scene.view,
            also=show.also if show.names("view") or show.names("also") else scene.also,
        )

    def opening(self, step: Step) -> Self:
        """As the step opens, if this is how the one before it ended."""
        scene = replace(
            self,
            view="decision" if step.show or self.view == "figure" else self.view,
            also=None if step.show or self.also == "figure" else self.also,
        )
        if step.figure and not (step.show and (step.predict or step.show.also == "figure")):
            scene = replace(scene, view="figure", also=None)
        return scene.showing(step.show) if step.show else scene

    def settled(self, step: Step) -> Self:
        """Once the step's question is."""
        scene = self
        if step.predict and step.figure and self.also != "figure":
            scene = replace(scene, view="figure", also=None)
        then = step.question.then if step.question else None
        return scene.showing(then) if then else scene

    def _after(self, task: StepTask | None, left: "Scene | None") -> Self:
        """As if the task had been done. `left` is how the student left the step, if they saw it."""
        scene, action = self, task.action if task else None
        if (
            left
            and len(left.pulls) > len(self.pulls)
            and left.pulls[: len(self.pulls)] == self.pulls
        ):
            scene = scene._pulled(left.pulls)
        if task is None:
            return scene
        if action == "drift":
            now = scene.round - (scene.phase < Phase.OBSERVE)
            own = left.drifts[len(scene.drifts) :] if left and not self.setup.players else ()
            after = min(own[0], len(scene.pulls)) if own else max(now, len(scene.pulls))
            scene = replace(scene, drifts=(*scene.drifts, max((after, *scene.drifts))))
        if task.player:
            scene = replace(scene, player=task.player - 1)
        if task.set and self.setup.players:
            wanted = {**scene.retuned.get(scene.player, {}), **task.set}
            scene = replace(scene, retuned={**scene.retuned, scene.player: wanted})
        if self.setup.players:
            scene = replace(scene, round=max(scene.round, task.round or 0))
        elif not scene.pulls:  # It was skipped, so the machines are pulled in turn.
            size = self.setup.machines.size
            count = min(max(task.round or 0, size * (action == "try-all")), MOST_PULLS)
            scene = scene._pulled(tuple(t % size for t in range(count)))
        return replace(scene, revealed=scene.revealed or action == "reveal")

    def _pulled(self, pulls: tuple[int, ...]) -> Self:
        phase = Phase.UPDATE if pulls else Phase.SCORE
        return replace(self, pulls=pulls, round=max(len(pulls), 1), phase=phase)


def scene_at(lesson: Lesson, number: int, left: Mapping[int, Scene] | None = None) -> Scene:
    """As step `number`, from 0, opens. `left` has the steps seen so far, as they were left."""
    scene = Scene(lesson.setup_at(number))
    for earlier in range(lesson.game_step(number), number):
        step = lesson.steps[earlier]
        scene = scene.opening(step).settled(step)._after(step.task, (left or {}).get(earlier))
    return scene.opening(lesson.steps[number])


def offered(lesson: Lesson, step: Step, scene: Scene) -> frozenset[Control]:
    if step.controls is None and lesson.controls is None:
        return ALL_CONTROLS - {"luck"} | intended(lesson, step, scene)
    return intended(lesson, step, scene)


def intended(lesson: Lesson, step: Step, scene: Scene) -> frozenset[Control]:
    """The controls that the step's words allow for: those listed, and those its task needs."""
    controls = set((lesson.controls or []) if step.controls is None else step.controls)
    if task := step.task:
        controls |= _NEEDED_FOR.get(task.action, set())
        seeks = task.machine or task.action in ("try-all", "find-exploring")
        by_other_means = step.sliders or task.action in ("what-if", "luck")
        if task.round or ((seeks or (task.goal and not step.figure)) and not by_other_means):
            controls |= {"step", "timeline"} if scene.setup.players else {"pull"}
        if task.predictions:
            controls |= {"predict", "step"}
        if task.player not in (None, scene.player + 1):
            controls.add("players")
        unslid = task.set.keys() - {slider.parameter for slider in step.sliders}
        if unslid or task.view not in (None, scene.view):
            controls.add("tabs")
    return frozenset(controls)


def departure(scene: Scene, now: Scene, allowed: frozenset[Control]) -> str:
    """How `now` differs from the scene in a way that the step's words do not allow for, if so."""
    if len(now.drifts) - len(scene.drifts) > ("drift" in allowed):
        return "The machines have drifted in a way that this step does not expect."
    if now.player != scene.player and "players" not in allowed:
        return "This step is about another player."
    if now.round != scene.reachable_round and not allowed & {"step", "timeline", "pull", "predict"}:
        return f"This step is about round {scene.reachable_round:,}."
    if scene.revealed and not now.revealed and "reveal" not in allowed:
        return "This step is about the revealed machines."
    return ""


def _own_pulls(replay: Replay) -> tuple[int, ...]:
    person = next((player for player in replay.players if player.human), None)
    choices = person.ledger.choices.tolist() if person else []
    return tuple(machine for machine in choices if machine != SAT_OUT)
