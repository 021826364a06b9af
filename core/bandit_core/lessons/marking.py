"""Whether a task has been done, and whether an answer is right."""

from dataclasses import dataclass
from math import isclose

from bandit_core.explain.replay import Replay
from bandit_core.explain.round_trace import Phase, RoundTrace, highest
from bandit_core.lab import Results
from bandit_core.lab.ranking import gap
from bandit_core.lessons.lesson import Question, StepTask


@dataclass(frozen=True)
class ScreenState:
    """The state of the screen, as far as a task can ask about it."""

    replay: Replay
    trace: RoundTrace | None = None
    view: str = "decision"
    revealed: bool = False
    predictions: int = 0
    typed_pulls: int = 0


def is_done(task: StepTask, now: ScreenState) -> bool:
    replay = now.replay
    policy = replay.player.policy_at(replay.round)
    return (
        replay.round >= (task.round or 0)
        and task.player in (None, replay.players.index(replay.player) + 1)
        and task.view in (None, now.view)
        and now.predictions >= (task.predictions or 0)
        and now.typed_pulls >= (task.pulls or 0)
        and all(_same(getattr(policy, name, None), value) for name, value in task.set.items())
        and _acted(task.action, now)
    )


def is_right(question: Question, answer: float, results: Results | None = None) -> bool | None:
    """`answer` is the number typed, or a choice from 1. None while it depends on `results`."""
    if question.number is not None:
        return abs(answer - question.number) <= question.within * (1 + 1e-9)
    if not question.picks:
        return answer == question.answer
    return None if results is None else int(answer) - 1 in winners(results)


def winners(results: Results) -> list[int]:
    """The player with the least regret, and any that cannot be told from it."""
    best = min(results, key=lambda player: player.regret.mean)
    return [index for index, player in enumerate(results) if not gap(player, best).clear]


def _same(actual: object, wanted: float | str | bool) -> bool:
    """A slider need only come close."""
    if isinstance(actual, int | float) and isinstance(wanted, float):
        return isclose(actual, wanted, rel_tol=0.1 if wanted < 0.8 or wanted > 1 else 0.005)
    return actual == wanted


def _acted(action: str | None, now: ScreenState) -> bool:
    replay, trace = now.replay, now.trace
    match action:
        case "reveal":
            return now.revealed
        case "drift":
            return bool(replay.game.added_drifts)
        case "what-if":
            return replay.branch is not None
        case "find-exploring" if trace:
            greedy = trace.pulled in highest(trace.decision.q) and not trace.decision.explored
            return replay.phase >= Phase.SELECT and trace.pulled is not None and not greedy
    return action is None
