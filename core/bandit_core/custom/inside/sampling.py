"""How often a user's `choose` picks each machine, found by asking it again and again."""

import pickle
from collections.abc import Callable
from io import BytesIO
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from bandit_core.custom.inside import dice
from bandit_core.custom.inside.brain import Brain
from bandit_core.payouts import Floats

_KEY_STEP = 0x2545F4914F6CDD1D
_WATCHED = 20  # askings, each of which must leave the state as it was


class Sampler:
    """Each asking has other random numbers, and leaves the brain as it was."""

    def __init__(self, brain: Brain):
        self.brain = brain
        self.counts = np.zeros(brain.facts.size, np.int64)
        self.certain = False  # it draws no random number, so one answer is all of them
        self._saved, self._asked = brain.save(), 0
        self._state = None if brain.plain else _contents(brain)  # None once choose changes it

    @property
    def total(self) -> int:
        return int(self.counts.sum())

    @property
    def shares(self) -> Floats:
        return self.counts / self.total

    def wants(self, samples: int) -> bool:
        return not self.certain and self.total < samples

    def choose(self) -> int:
        """With the brain's own random numbers."""
        try:
            return self.brain.choose()
        finally:
            self.brain.restore(self._saved)

    def sample(self, samples: int) -> None:
        answers: list[int] = []
        while self._state and self._asked < _WATCHED and len(answers) < samples:
            answers += self._ask_without_rewinding(1)
        if self._state and len(answers) < samples:
            answers += self._ask_without_rewinding(samples - len(answers))
        answers += self._ask(samples - len(answers), self.choose)
        self.counts += np.bincount(answers, minlength=len(self.counts))

    def _ask_without_rewinding(self, samples: int) -> list[int]:
        """Copying a long history costs far more than `choose`, which seldom changes anything."""
        try:
            answers = self._ask(samples, self.brain.choose)
        finally:
            if _contents(self.brain) != self._state:
                self.brain.restore(self._saved)
                self._state = None
        return answers if self._state or samples == 1 else []

    def _ask(self, samples: int, choose: Callable[[], int]) -> list[int]:
        brain, key, answers = self.brain, self.brain.key, []
        try:
            for _ in range(samples):
                self._asked += 1
                brain.key = other_key(key, self._asked)
                answers.append(choose())
                if dice.cursor[dice.SLOT] == dice.CHOOSING and brain.plain:
                    self.certain = True
                    break
        finally:
            brain.key = key
        return answers


class _Contents(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, ModuleType | FunctionType | type) and value is not int:
            return int, (id(value),)
        return NotImplemented


def _contents(brain: Brain) -> bytes | None:
    """Equal only while its state is. None if that cannot be told."""
    spaces = brain.namespaces().values()
    state = [{k: v for k, v in names.items() if not k.startswith("__")} for names in spaces]
    try:
        _Contents(buffer := BytesIO(), protocol=4).dump((brain.arrays.tobytes(), state))
    except Exception:  # a user's object may raise anything
        return None
    return buffer.getvalue()


def other_key(key: int, number: int) -> int:
    return (key + number * _KEY_STEP) % 2**64
