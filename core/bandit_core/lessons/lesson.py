"""What a lesson file holds. docs/lessons.md describes it for lecturers."""

import os
from collections.abc import Mapping
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationInfo, model_validator

from bandit_core.config import figure_spec
from bandit_core.config.players import Label
from bandit_core.config.setup import Setup, named_files
from bandit_core.config.work import environment_work
from bandit_core.errors import InputError, suggest
from bandit_core.lessons.placeholders import check_placeholders
from bandit_core.lessons.sliders import StepSlider, slid
from bandit_core.limits import (
    MAX_FILE_BYTES,
    MAX_GAME_PLAYERS,
    MAX_GAME_ROUNDS,
    MAX_PROMPT_WORK,
    MAX_WINDOW_MACHINES,
)
from bandit_core.schema import Model, match_keys, values_of

Text = Annotated[str, Field(max_length=5000)]
Round = Annotated[int, Field(ge=1, le=MAX_GAME_ROUNDS)]
Count = Annotated[int, Field(ge=1)]
View = Literal[
    "machines",
    "decision",
    "regret",
    "estimates",
    "weights",
    "what-if",
    "history",
    "python",
    "figure",
]
Control = Literal[
    "pull", "step", "timeline", "drift", "reveal", "players", "luck", "predict", "what-if", "tabs"
]
Mask = Literal["q", "n", "scores", "sentence", "totals", "view", "also", "figure"]
MOST_SLIDERS = 3
MOST_PULLS = 1000
MOST_CHOICES = 12
MOST_STEPS = 100
MOST_INHERITED = 20_000
_VIEW_KEYS = ("plot", "smoothing", "log_x", "log_y")


class Show(Model):
    """Where the screen is put as a step opens. Whatever is left out is as in the step before."""

    player: Count | None = None
    round: Round | None = None
    phase: Literal["score", "select", "observe", "update"] = "score"
    view: View = "decision"
    also: Literal["working", "regret", "estimates", "figure"] | None = None
    reveal: bool | None = None
    history: Text | None = None
    pulls: Annotated[list[Count], Field(max_length=MOST_PULLS)] | None = None  # the person's

    def names(self, key: str) -> bool:
        return key in self.model_fields_set

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.names("view") and self.also == self.view:
            raise InputError("also: name something other than the view")
        return self


class Goal(Model):
    """A measure to reach: the figure's if the step has one, or else the game's so far."""

    measure: Literal[
        "regret", "reward", "late", "best", "stuck", "error", "stopped", "winnings"
    ] = "regret"
    player: Count = 1  # of the figure
    below: float | None = None
    above: float | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.below is None and self.above is None:
            raise InputError("give below, above or both")
        return self


class StepTask(Model):
    """Something to do on the screen. It is done once all its conditions hold together."""

    text: Text
    round: Round | None = None  # the round on show is this one or later
    player: Count | None = None
    view: View | None = None
    set: dict[str, float | str | bool] = Field(default={})  # the player's parameters
    predictions: Count | None = None  # right ones
    pulls: Count | None = None  # in a typed history
    action: (
        Literal["reveal", "drift", "what-if", "find-exploring", "try-all", "slide", "luck"] | None
    ) = None
    machine: Count | None = None  # the pull on show is of this one
    goal: Goal | None = None
    why: Text = ""  # shown once it is done


class Question(Model):
    """Answered by a choice, a number, or with neither by picking a player of the figure."""

    ask: Text
    choices: Annotated[list[Text], Field(max_length=MOST_CHOICES)] = Field(default=[])
    answer: Count | None = None
    number: float | None = None
    within: Annotated[float, Field(ge=0)] = 0.005
    hint: Text = ""
    why: Text = ""
    mask: list[Mask] = Field(default=[])  # hidden until it is settled
    then: Show | None = None  # where the screen goes once it is settled

    @property
    def picks(self) -> bool:
        return not self.choices and self.number is None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.choices and self.number is not None:
            raise InputError("give either choices or a number, not both")
        if self.choices and (self.answer is None or self.answer > len(self.choices)):
            raise InputError(f"answer: name the right choice, from 1 to {len(self.choices)}")
        if self.answer and not self.choices:
            raise InputError("answer: it counts along choices; for a typed answer use number")
        return self


class StepFigure(Model):
    view: figure_spec.FigureSpec
    setup: Setup

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not 1 <= len(self.setup.entrants()) <= MOST_CHOICES:
            raise InputError(f"players: a figure compares 1 to {MOST_CHOICES}")
        return self


class Step(Model):
    title: Label = ""
    text: Text = ""
    formula: Text = ""
    setup: Setup | None = None  # starts a new game
    show: Show | None = None
    controls: list[Control] | None = None
    sliders: Annotated[list[StepSlider], Field(max_length=MOST_SLIDERS)] = Field(default=[])
    task: StepTask | None = None
    predict: Question | None = None
    check: Question | None = None
    figure: StepFigure | None = None

    @property
    def question(self) -> Question | None:
        return self.predict or self.check

    @property
    def shows(self) -> list[Show]:
        """As it opens, and once its question is settled."""
        return [show for show in (self.show, self.question and self.question.then) if show]

    @property
    def words(self) -> list[str]:
        """All that may hold placeholders."""
        task, question = self.task, self.question
        asked = [question.ask, question.hint, question.why] if question else []
        return [self.text, *([task.text, task.why] if task else []), *asked]

    def setups(self, game: Setup) -> list[Setup]:
        """What its sliders move: its figure, and the game on show."""
        return [self.figure.setup, game] if self.figure else [game]

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.predict and self.check:
            raise InputError("a step has either predict or check; make two steps")
        if self.question and self.question.picks and not self.figure:
            raise InputError("the question needs choices, a number, or a figure to pick from")
        if not self.figure and any("figure" in (show.view, show.also) for show in self.shows):
            raise InputError("show: the step has no figure to show; add one")
        return self


class Lesson(Model):
    title: Label
    summary: Text = ""
    recap: Text = ""
    controls: list[Control] | None = None  # of the steps that name none
    setup: Setup
    steps: Annotated[list[Step], Field(min_length=1)]

    def game_step(self, step: int) -> int:
        """The step, from 0, that started the game on show in this one."""
        return max((n for n in range(step + 1) if self.steps[n].setup), default=0)

    def setup_at(self, step: int) -> Setup:
        return self.steps[self.game_step(step)].setup or self.setup

    @model_validator(mode="before")
    @classmethod
    def _inherit(cls, data: Any, info: ValidationInfo) -> Any:
        """A step's set-up and its figure give only what differs from the lesson's."""
        if not isinstance(data, Mapping):
            return data
        data = match_keys(data, cls.model_fields)
        steps = data["steps"] if isinstance(data.get("steps"), list) else []
        if len(steps) > MOST_STEPS:
            raise InputError(f"steps: may have at most {MOST_STEPS} entries")
        parts = [
            part for step in steps for key in ("setup", "figure") for part in values_of(step, key)
        ]
        parts += [setup for part in parts for setup in values_of(part, "setup")]
        _check_data_files([data.get("setup"), *parts], (info.context or {}).get("folder", Path()))
        if isinstance(base := data.get("setup"), Mapping) and steps:
            with suppress(ValueError):  # The fault is then reported under `setup`, by its field.
                data["setup"] = Setup.model_validate(base, context=info.context)
            data["steps"] = _inheriting(steps, len(parts), data["setup"], base)
        return data

    @model_validator(mode="after")
    def _check(self) -> Self:
        for number, step in enumerate(self.steps):
            try:
                _check_step(step, self.setup_at(number))
            except InputError as error:
                raise InputError(f"steps[{number + 1}]: {error}") from None
        return self


def _lowered(table: Mapping[str, Any]) -> dict[str, Any]:
    return {key.strip().casefold(): value for key, value in table.items()}


def _inheriting(steps: list[Any], copies: int, setup: Any, base: Mapping[str, Any]) -> list[Any]:
    if not isinstance(setup, Setup):
        return [{}]  # The steps would each repeat its fault.
    if (inherited := copies * (len(setup.drift) + len(setup.entrants()))) > MOST_INHERITED:
        raise InputError(
            f"its steps' set-ups and figures inherit {inherited:,} drifts and players in all, and "
            f"the limit is {MOST_INHERITED:,}; split the lesson"
        )
    # The machines are shared, or every step would read their table again.
    shared = _lowered(base) | {"machines": setup.machines}
    return [_completed(step, shared) for step in steps]


def _completed(step: Any, base: dict[str, Any]) -> Any:
    if not isinstance(step, Mapping):
        return step
    step = _lowered(step)
    if isinstance(step.get("setup"), Mapping):
        step["setup"] = base | _lowered(step["setup"])
    if isinstance(step.get("figure"), Mapping):
        keys = _lowered(step["figure"])
        view = {key: keys.pop(key) for key in _VIEW_KEYS if key in keys}
        step["figure"] = {"view": {"plot": "regret"} | view, "setup": base | keys}
    return step


def _check_step(step: Step, setup: Setup) -> None:
    entrants = setup.entrants()
    if setup.machines.size > MAX_WINDOW_MACHINES or len(entrants) > MAX_GAME_PLAYERS:
        raise InputError(
            f"its game may have {MAX_WINDOW_MACHINES} machines and {MAX_GAME_PLAYERS} players"
        )
    for key, part in (*(("show", show) for show in step.shows), ("task", step.task)):
        if part and part.player and part.player > max(len(entrants), 1):
            raise InputError(f"{key}.player: choose from 1 to {max(len(entrants), 1)}")
    players = len(step.figure.setup.entrants()) if step.figure else 0
    check_placeholders("\n".join(step.words), players, setup.machines.size, len(step.sliders))
    _check_pulls(step, setup)
    _check_sliders(step, setup)
    if goal := step.task and step.task.goal:
        _check_goal(goal, players)
    last = max((show.round or 0 for show in step.shows), default=0)
    if last and (work := environment_work(setup.machines, setup.drift, last)) > MAX_PROMPT_WORK:
        raise InputError(
            f"show.round: the drift up to it takes {work:,.0f} steps of work, and the limit is "
            f"{MAX_PROMPT_WORK:,}; show an earlier round"
        )
    known = {p.name for entrant in entrants for p in entrant.policy.parameters()}
    for name in step.task.set if step.task else ():
        if name not in known:
            raise InputError(f'task.set: no player has "{name}". {suggest(name, sorted(known))}')


def _check_pulls(step: Step, setup: Setup) -> None:
    size = setup.machines.size
    for show in step.shows:
        if show.pulls is not None and setup.players:
            raise InputError("show.pulls: these are the student's, so give the set-up no players")
        if max(show.pulls or [1]) > size:
            raise InputError(f"show.pulls: the machines count from 1 to {size}")
    if step.task and (step.task.machine or 1) > size:
        raise InputError(f"task.machine: choose from 1 to {size}")


def _check_sliders(step: Step, game: Setup) -> None:
    setups = step.setups(game)
    for number, slider in enumerate(step.sliders, 1):
        try:
            slider.first_value(setups)
            for setup, end in product(setups, slider.range):
                slid(setup, [slider], [end])
        except InputError as error:
            raise InputError(f"sliders[{number}]: {error}") from None
    if step.task and step.task.action == "slide" and not step.sliders:
        raise InputError("task.action: there is nothing to slide; add sliders")


def _check_goal(goal: Goal, players: int) -> None:
    if players and goal.measure == "winnings":
        raise InputError("task.goal: a figure measures reward, per round, and not winnings")
    if not players and goal.measure not in ("regret", "winnings"):
        raise InputError(f"task.goal: {goal.measure} is read from a figure; add one to this step")
    if players and goal.player > players:
        raise InputError(f"task.goal: the figure's players count from 1 to {players}")


def _check_data_files(setups: list[Any], folder: Path) -> None:
    """Refuse data files that are too large together, or outside the lesson's folder, unread.

    `setups` are as written in the lesson. Each reads its file anew.
    """
    names = [name for setup in setups for name in named_files(setup) if isinstance(name, str)]
    if sum(_file_size(name, folder) for name in names) > MAX_FILE_BYTES:
        raise InputError(
            f"its tables take more than {MAX_FILE_BYTES // 10**6} MB in all, which is the limit. "
            "Name a table once, in [setup], and the steps share it."
        )


def _file_size(name: str, folder: Path) -> int:
    folder = folder.resolve()
    path = Path(os.path.normpath(folder / name))
    # The name is judged before the disk is asked, for on Windows it may name another computer.
    if "\0" not in name and path.is_relative_to(folder):
        path = Path(os.path.realpath(folder / name))
        if path.is_relative_to(folder) and os.path.isfile(path):  # noqa: PTH113 (overlong names)
            return path.stat().st_size
    raise InputError(
        f"machines.file: {name[:200]!r} is not an ordinary file in the lesson's own folder, and a "
        "lesson may read no other. Put the table beside it."
    )
