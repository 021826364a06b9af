"""A user's policy at work in the interpreter: one copy of the file, and its arrays."""

import operator
import random
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

import numpy as np

from bandit_core.custom.child import faults, script_random
from bandit_core.custom.child.activity import now
from bandit_core.custom.child.copying import Copy, Namespaces
from bandit_core.custom.child.driver import Driver
from bandit_core.custom.child.imports import Imports
from bandit_core.custom.child.modules import BUILTINS, fresh_seed
from bandit_core.custom.child.source import GIVEN, MISSING, prepare
from bandit_core.custom.policy import OwnPolicy
from bandit_core.custom.script import STOP, Script
from bandit_core.environment.arrival import arrival
from bandit_core.game.agent import Tuning
from bandit_core.game.rounds import NO_CONTEXT, Choice, Feedback
from bandit_core.numerics.ties import TOLERANCE
from bandit_core.numerics.types import Floats
from bandit_core.policies import Policy, ProblemSpec
from bandit_core.policies.stopping import leader

MODULE = "your_policy"
DRIVER = "_driver_"  # of a class, in the module's namespace
_SEEDS = 2  # draws that a call sets aside, if the file imports more
Saved = tuple[Floats, Copy | None]


class ScriptAgent:
    """Every round calls the file's `choose` and then its `update`. Machines count from 0."""

    chooses_in_replay = True
    _imports: Imports  # of the copy that was last executed

    def __init__(
        self,
        policy: OwnPolicy,
        spec: ProblemSpec,
        key: int,
        run: int | None = None,
        retunes: Mapping[int, Policy] = {},
    ):
        self.policy, self.script, self.spec = policy, policy.script, spec
        self.key = self.first_key = self.faulty_key = key
        self.run, self.t = run, 0
        self._tuning = Tuning(policy, retunes) if retunes else None
        self.source = prepare(self.script, tuple(type(policy).model_fields))
        # The last row has, at the machine that it stopped on, the rounds before it did.
        self._kept = np.zeros((len(self.script.arrays) + 1, spec.size))
        self.arrays, self._stops = self._kept[:-1], policy.stops
        self.context = np.zeros(spec.features)
        self._flat = self.arrays.ravel()
        self.names = self._execute(policy)
        self.drew_early = self.drew(script_random.CHOOSING)  # a random number, before round 1
        self.calls = self._class_calls() if self.script.class_name else self._function_calls()
        if "start" in self.calls:
            self._call("start", script_random.UPDATING)
            self._check_arrays("start")
            self.drew_early |= self.drew(script_random.UPDATING)
        self.t = 1

    @property
    def plain(self) -> bool:
        """Whether its arrays are all that it knows."""
        return self.source.state is None

    def drew(self, slot: int) -> bool:
        """Whether the last call was in that half of a round, and may have drawn a random number."""
        drawn = script_random.cursor[script_random.SLOT] - slot - _SEEDS * self.source.imports_more
        return drawn > 0 or (drawn == 0 and self.source.reseeds)

    def own_numbers(self) -> tuple[list[float], list[float]]:
        """Q and N, each only if it is what the user's code goes by."""
        if self.script.class_name:
            return self.q if self.names[DRIVER].estimates else [], []
        kept = self.script.arguments("update" if "update" in self.calls else "choose").values()
        return self.q if "q" in kept else [], self.n if "n" in kept else []

    @property
    def q(self) -> list[float]:
        return list(self.arrays[0].tolist())

    @property
    def n(self) -> list[float]:
        return list(self.arrays[1].tolist())

    @property
    def stopped(self) -> int:
        """The rounds before it stopped, or 0 if it has not."""
        return int(self._kept[-1].max()) if self._stops else 0

    def enter(self, t: int, context: Floats | None = None) -> None:
        """Take that round, its context, and the parameters in force in it."""
        self.t = t
        if self.spec.features and context is not None:
            self.context = context
        if self._tuning and (policy := self._tuning.at(t)) is not self.policy:
            assert isinstance(policy, OwnPolicy)
            self._retune(policy)

    def choose(self, t: int, context: Floats = NO_CONTEXT) -> Choice:
        self.enter(t, context)
        return Choice(self.pick())

    def recommend(self) -> int:
        if self.stopped:
            return int(self._kept[-1].argmax())
        return leader(self.arrays[0], self._kept[-1], self.key, self.spec.tolerance)

    def pick(self) -> int:
        """The file's choice in the round that it has entered."""
        if self._stops and self.stopped:
            return self.recommend()
        answer = self._call("choose", script_random.CHOOSING)
        try:
            if 0 <= (machine := operator.index(answer)) < self.spec.size:
                return machine
        except TypeError:
            pass
        self.faulty_key = self.key
        with self.watching("choose") as seen, suppress(Exception), faults.quiet():
            self._call("choose", script_random.CHOOSING)  # again, to see which `return` it was
        problem = faults.bad_answer(self._name("choose"), answer, self.spec.size)
        raise now.place(seen.line).fault(problem)

    def observe(self, feedback: Feedback) -> None:
        self.enter(feedback.t, feedback.context)
        if self._stops and self.stopped:
            return
        if "update" in self.calls:
            self._call("update", script_random.UPDATING, feedback.machine, feedback.reward)
            self._check_arrays("update")
        else:
            average(self.arrays, feedback.machine, feedback.reward)
        if self._stops:
            self._ask_to_stop()

    def _ask_to_stop(self) -> None:
        """`stop` goes on with the random numbers of this round's update."""
        drawn = (
            script_random.cursor[script_random.SLOT]
            if "update" in self.calls
            else script_random.UPDATING
        )
        answer = self._call(STOP, drawn)
        if answer is None or isinstance(answer, bool | np.bool_):
            if not answer:
                return
            answer = self.recommend()
        if not isinstance(answer, int | np.integer) or not 0 <= answer < self.spec.size:
            problem = faults.bad_answer(STOP, answer, self.spec.size)
            raise now.place(self._line(STOP)).fault(problem)
        self._kept[-1, answer] = arrival(self.t, self.spec.delay, self.spec.batch)

    def _function_calls(self) -> dict[str, Callable[..., Any]]:
        spec, script = self.spec, self.script
        told = {"k": spec.size, "horizon": spec.horizon, "low": spec.low, "high": spec.high}
        scope = {"_": self.names, "_visitor": spec.visitor, **told}
        scope |= zip(script.arrays, self.arrays, strict=True)
        return {name: eval(_caller(script, name), scope) for name in script.functions}

    def _class_calls(self) -> dict[str, Callable[..., Any]]:
        names, arrays, script, spec = self.names, self.arrays, self.script, self.spec

        def start(*_: Any) -> None:
            names[DRIVER] = Driver(names[script.class_name], script, spec, names[GIVEN])
            names[DRIVER].show(arrays[0])

        def choose(t: int, context: Floats, *_: float) -> Any:
            return names[DRIVER].choose(t, context)

        def update(t: int, context: Floats, machine: int, reward: float) -> None:
            names[DRIVER].update(t, context, machine, reward)
            average(arrays, machine, reward)
            names[DRIVER].show(arrays[0])

        return {"start": start, "choose": choose, "update": update}

    def _name(self, job: str) -> str:
        return getattr(self.script.functions.get(job), "name", job)

    def _line(self, job: str) -> int | None:
        return getattr(self.script.functions.get(job), "lineno", None)

    def _retune(self, policy: OwnPolicy) -> None:
        """Take over whatever differs between fresh copies under the old and the new parameters."""
        if self.script.class_name:  # whose parameters never change
            return
        t, self.t, imports = self.t, 0, self._imports
        with faults.quiet():
            old, new = self._execute(self.policy), self._execute(policy)
        for name, value in new.items():
            if isinstance(value, int | float) and value != old.get(name):
                self.names[name] = value
        for name in self.calls:
            self.names[name].__defaults__ = _retuned(*(n[name] for n in (self.names, old, new)))
            self.names[name].__kwdefaults__ = new[name].__kwdefaults__
        self.policy, self.t, self._imports = policy, t, imports

    def snapshot(self) -> Saved:
        """Exact if it is `plain`. Otherwise what cannot be copied is left as it is."""
        return self._kept.copy(), None if self.plain else Copy.of(self.namespaces())

    def restore(self, saved: Saved) -> None:
        self._kept[: len(saved[0])] = saved[0]
        if saved[1]:
            saved[1].put_back(self.namespaces())

    @contextmanager
    def watching(self, function: str) -> Iterator["Seen"]:
        """Note the line and the local variables with which that function returns."""
        seen = Seen(self._line(function))
        name = self._name(function)

        def note(frame: FrameType, event: str, result: object) -> None:
            code = frame.f_code
            if event == "return" and frame.f_globals is self.names and code.co_name == name:
                seen.line, seen.variables = frame.f_lineno, dict(frame.f_locals)

        sys.setprofile(note)
        try:
            yield seen
        finally:
            sys.setprofile(None)

    def namespaces(self) -> Namespaces:
        return {MODULE: self.names} | self._imports.namespaces()

    def _execute(self, policy: OwnPolicy) -> dict[str, Any]:
        self._imports = Imports(self.script)
        module = sys.modules[MODULE] = ModuleType(MODULE)
        names = vars(module)
        names.update({"__builtins__": BUILTINS, "__file__": str(self.script.path)})
        names[GIVEN], names[MISSING] = policy.model_dump(), {}
        self._guarded(exec, script_random.CHOOSING, self.source.code, names)
        return names

    def _call(self, name: str, slot: int, machine: int = 0, reward: float = 0.0) -> Any:
        context = self.context.copy() if self.spec.features else self.context
        return self._guarded(self.calls[name], slot, self.t, context, machine, reward)

    def _guarded(self, function: Callable[..., Any], slot: int, *arguments: Any) -> Any:
        script_random.cursor[:] = self.key, self.t, slot
        now.script, now.round, now.run = self.script, self.t, self.run
        now.calls += 1
        if self.source.imports_more:
            self._imports.activate()
            if self.source.reseeds:
                random.seed(fresh_seed())
                np.random.seed(fresh_seed())
            script_random.cursor[script_random.SLOT] = slot + _SEEDS
        try:
            return function(*arguments)
        except BaseException as error:  # exit() too
            self.faulty_key = self.key
            raise faults.from_exception(error) from None

    def _check_arrays(self, function: str) -> None:
        if (square := self._flat.dot(self._flat)) != square:
            row, machine = np.argwhere(np.isnan(self.arrays))[0]
            problem = faults.nan_in(function, self.script.arrays[row], machine)
            raise now.place(self._line(function)).fault(problem)


class Seen:
    def __init__(self, line: int | None):
        self.line = line
        self.variables: dict[str, Any] = {}


def average(arrays: Floats, machine: int, reward: float) -> None:
    """What a file without `update` gets: the engine's sample average."""
    arrays[1, machine] += 1.0
    old = arrays[0, machine]
    new = reward if arrays[1, machine] == 1.0 else old + (reward - old) / arrays[1, machine]
    arrays[0, machine] = new if abs(new) > TOLERANCE * abs(old) else 0.0


@lru_cache(maxsize=96)
def _caller(script: Script, function: str) -> CodeType:
    asked, made = script.arguments(function).items(), {"visitor": "_visitor(context)"}
    given = ", ".join(f"{name}={made.get(meaning, meaning)}" for name, meaning in asked)
    return compile(
        f"lambda t, context, machine, reward: _[{function!r}]({given})", "<engine>", "eval"
    )


def _retuned(live: FunctionType, old: FunctionType, new: FunctionType) -> tuple[Any, ...]:
    defaults = zip(*(function.__defaults__ or () for function in (live, old, new)), strict=True)
    return tuple(
        fresh if isinstance(fresh, int | float) and fresh != stale else kept
        for kept, stale, fresh in defaults
    )
