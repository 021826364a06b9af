"""One player of a live game, as the host holds it: playing on, and looking back."""

import re
from array import array
from contextlib import suppress
from math import nan
from time import perf_counter
from typing import Any

import numpy as np

from bandit_core.custom.child.faults import quiet
from bandit_core.custom.child.sampling import Sampler
from bandit_core.custom.child.script_agent import Saved, ScriptAgent
from bandit_core.custom.errors import Forgotten, PolicyFault
from bandit_core.custom.messages import HistoryDelta, PlayResult
from bandit_core.environment.environment import Environment
from bandit_core.game.player import BOOKMARK_EVERY
from bandit_core.game.trace import Decision, Terms, Update, numbers
from bandit_core.numerics.types import Floats

STRETCH_SECONDS = 0.04  # of play before the owner hears of it
CHARTING_SECONDS = 0.002
SAMPLES, FEWEST_SAMPLES, SAMPLING_SECONDS = 1000, 20, 0.5
_KEPT_SESSIONS = 64
_SCORES = re.compile("score|ucb", re.IGNORECASE)  # in the name of what a choice maximises
_sessions: dict[int, "Session"] = {}


def session_of(history: HistoryDelta) -> "Session":
    session = _sessions.pop(history.id, None) or Session(history)
    _sessions[history.id] = session
    if len(_sessions) > _KEPT_SESSIONS:
        del _sessions[next(iter(_sessions))]
    if history.known > len(session.choices):
        raise Forgotten
    new = slice(len(session.choices) - history.known, None)
    session.choices.frombytes(history.choices[new].tobytes())
    session.rewards.frombytes(history.rewards[new].tobytes())
    return session


class Session:
    def __init__(self, history: HistoryDelta):
        self.history = history
        self.choices, self.rewards = array("h"), array("d")
        self.environment: Environment | None = None
        self._playing: ScriptAgent | None = None
        self._viewing: ScriptAgent | None = None
        self._charting: ScriptAgent | None = None
        self._bookmarks: list[Saved] = []  # after 1, 2, ... times BOOKMARK_EVERY rounds

    def play(self, forced: dict[int, int], rounds: int) -> PlayResult:
        if (environment := self.environment) is None:
            raise Forgotten
        start, fault = len(self.choices), None
        agent, self._playing = self._after(start, self._playing), None
        deadline = perf_counter() + STRETCH_SECONDS
        known = agent.arrays[:2].copy()
        try:
            for t in range(start + 1, rounds + 1):
                machine = forced.get(t, agent.choose())
                agent.observe(machine, reward := environment.pay(t, machine))
                self.choices.append(machine)
                self.rewards.append(reward)
                self._close_round(agent)
                known[:] = agent.arrays[:2]
                if perf_counter() > deadline:
                    break
            self._playing = agent
        except PolicyFault as error:
            fault = str(error)
        q, n = known.tolist()
        return PlayResult(self.choices[start:].tolist(), self.rewards[start:].tolist(), q, n, fault)

    def view(self, rounds: int) -> ScriptAgent:
        """A brain that has seen that many rounds. Whoever changes it must put it back as it was."""
        agent, self._viewing = self._viewing, None
        self._viewing = self._after(rounds, agent)
        return self._viewing

    def estimates(self, rounds: int) -> Floats:
        """Q and N after that many rounds, and after as many more as come quickly."""
        agent, self._charting = self._charting, None
        agent = self._after(rounds, agent)
        found, deadline = [agent.arrays[:2].copy()], perf_counter() + CHARTING_SECONDS
        with quiet(), suppress(PolicyFault):  # it is met again if that round is asked for
            while agent.t <= len(self.choices) and perf_counter() < deadline:
                self._replay(agent)
                found.append(agent.arrays[:2].copy())
            self._charting = agent
        return np.array(found)

    def choice(self, rounds: int) -> int:
        with quiet():
            return Sampler(self.view(rounds)).choose()

    def decision(self, rounds: int) -> Decision:
        sampler = Sampler(agent := self.view(rounds))
        with quiet():
            with agent.watching("choose") as seen:
                choice = sampler.choose()
            deadline = perf_counter() + SAMPLING_SECONDS
            while sampler.wants(SAMPLES) and perf_counter() < deadline:
                sampler.sample(FEWEST_SAMPLES)
        sampler.counts[choice] = max(sampler.counts[choice], 1)
        q, n = agent.arrays[:2].tolist()
        named = (value for name, value in seen.variables.items() if _SCORES.search(name))
        scores = next(filter(None, (_per_machine(value, len(q)) for value in named)), q)
        chances, shared = sampler.shares.tolist(), _terms(agent, seen.variables)
        return Decision(
            round=rounds + 1,
            q=q,
            n=n,
            scores=scores,
            weights=chances,
            probabilities=chances,
            terms=[
                shared | machine | {"score": score}
                for machine, score in zip(_machines(agent), scores, strict=True)
            ],
            exploration=0.0,
            coin=1.0,
            draw=nan,
            exploring_draw=nan,
            favourite=choice,
            choice=choice,
        )

    def update(self, rounds: int, machine: int, reward: float) -> Update:
        agent, self._viewing = self.view(rounds), None
        before = _machines(agent)
        with quiet(), agent.watching("update") as seen:
            agent.replay(machine, reward)
        recorded = self.choices[rounds : rounds + 1], self.rewards[rounds : rounds + 1]
        terms = _terms(agent, {"t": rounds + 1} | seen.variables)
        update = Update(machine, reward, before, _machines(agent), terms)
        if [column.tolist() for column in recorded] == [[machine], [reward]]:
            self._close_round(agent)
            self._viewing = agent
        return update

    def _after(self, rounds: int, agent: ScriptAgent | None) -> ScriptAgent:
        """Bring a brain forward, from a bookmark or from the start if that is needed or nearer."""
        passed = min(rounds // BOOKMARK_EVERY, len(self._bookmarks))
        if agent is None or not passed * BOOKMARK_EVERY < agent.t <= rounds + 1:
            history = self.history
            agent = ScriptAgent(history.policy, history.spec, history.key)
            if passed:
                agent.restore(self._bookmarks[passed - 1])
            if started := [first for first in history.retunes if first <= agent.t]:
                agent.retune(history.retunes[max(started)])
        with quiet():
            while agent.t <= rounds:
                self._replay(agent)
        return agent

    def _replay(self, agent: ScriptAgent) -> None:
        agent.replay(self.choices[agent.t - 1], self.rewards[agent.t - 1])
        self._close_round(agent)

    def _close_round(self, agent: ScriptAgent) -> None:
        if agent.t == (len(self._bookmarks) + 1) * BOOKMARK_EVERY + 1 and agent.plain:
            self._bookmarks.append(agent.save())
        if agent.t in self.history.retunes:
            agent.retune(self.history.retunes[agent.t])


def _machines(agent: ScriptAgent) -> list[Terms]:
    return [dict(zip(agent.script.arrays, row, strict=True)) for row in agent.arrays.T.tolist()]


def _terms(agent: ScriptAgent, variables: dict[str, Any]) -> Terms:
    found = numbers(agent.policy.model_dump() | {"t": agent.t} | variables)
    return {k: v if isinstance(v, int) else float(v) for k, v in found.items()}


def _per_machine(values: Any, size: int) -> list[float]:
    if not isinstance(values, list | tuple | np.ndarray) or len(values) != size:
        return []
    return list(map(float, values)) if all(isinstance(v, int | float) for v in values) else []
