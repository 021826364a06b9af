"""Random numbers for users' code, looked up by (player, round, how many were drawn before).

The interpreter and the compiler run these same functions. Only `bits`, `three`, `put_back`,
`each` and `items` have separate compiled versions.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from bandit_core.numerics import rng

KEY, ROUND, SLOT = range(3)
CHOOSING, UPDATING = 0, 2**23  # the first slot of each half of a round
cursor = [0, 0, 0]


def bits() -> int:
    cursor[SLOT] += 1
    value: int = rng.draw(cursor[KEY], cursor[ROUND], cursor[SLOT])
    return value


class _Block:
    """The uniform numbers of some rounds and slots, which NumPy finds far faster all together."""

    ROUNDS, SLOTS = 16, 32

    def __init__(self, key: int, row: int, column: int):
        self._key = (key + 2**63) % 2**64 - 2**63
        self._round, self._slot = row * self.ROUNDS, column * self.SLOTS
        self._asked = 0
        self.rows: list[list[float]] = []

    def fill_if_due(self) -> bool:
        """Not within one round: the check asks under each key just once."""
        self._asked += 3
        if self._asked > self.SLOTS + 3:
            t = self._round + np.arange(self.ROUNDS)[:, None]
            slots = self._slot + np.arange(1, self.SLOTS + 3)
            self.rows = rng.uniform(rng.draw(self._key, t, slots)).tolist()
        return bool(self.rows)


_block = lru_cache(maxsize=1024)(_Block)


def three() -> Any:
    """What three calls of `random` give. A Gamma draw takes them, and Thompson sampling many."""
    key, t, slot = cursor
    block = _block(key, t // _Block.ROUNDS, slot // _Block.SLOTS)
    if not (block.rows or block.fill_if_due()):
        return random(), random(), random()
    cursor[SLOT] = slot + 3
    slot %= _Block.SLOTS
    return block.rows[t % _Block.ROUNDS][slot : slot + 3]


def put_back() -> None:
    """The last number was not used, and is the next again."""
    cursor[SLOT] -= 1


def each(sample: Callable[[float, float], Any], first: Any, second: Any, size: Any) -> Any:
    """One sample, or an array of them, as NumPy's functions give."""
    if size is None and np.isscalar(first) and np.isscalar(second):
        return sample(first, second)  # type: ignore[arg-type]
    are_rows = type(first) is type(second) is np.ndarray and first.ndim == 1
    if size is None and are_rows and first.shape == second.shape:  # broadcasting is slow
        return np.array(list(map(sample, first.tolist(), second.tolist())))
    shape = np.broadcast(first, second).shape if size is None else size
    firsts, seconds = np.broadcast_to(first, shape), np.broadcast_to(second, shape)
    pairs = zip(firsts.ravel().tolist(), seconds.ravel().tolist(), strict=True)
    return np.array([sample(*pair) for pair in pairs]).reshape(shape)


def items(a: Any) -> Any:
    """Something to index. For NumPy's `choice`, a number stands for a range."""
    return range(a) if isinstance(a, int | np.integer) else a


# As in the `random` module.


def random() -> float:
    value: float = rng.uniform(bits())
    return value


def uniform(a: float, b: float) -> float:
    return a + (b - a) * random()


def between(low: int, high: int) -> int:
    if high <= low:
        raise ValueError("there is nothing to choose from: the range is empty")
    if low != int(low) or high != int(high):
        raise ValueError("the ends of the range must be whole numbers")
    return int(low) + int(random() * (high - low))


def randrange(start: int, stop: int | None = None, step: int = 1) -> int:
    if stop is None:
        return between(0, start)
    return start + step * between(0, -((start - stop) // step))


def randint(a: int, b: int) -> int:
    return between(a, b + 1)


def choice(seq: Any) -> Any:
    if len(seq) == 0:
        raise IndexError("there is nothing to choose from: the list is empty")
    return items(seq)[int(random() * len(seq))]


def weighted(weights: Any, count: int) -> int:
    total = 0.0
    for weight in weights:
        if not weight >= 0:
            raise ValueError("a weight or a probability is negative or NaN")
        total += weight
    if len(weights) != count or not 0 < total < math.inf:
        raise ValueError("give one finite weight for each choice, and not all of them 0")
    mark, running = random() * total, 0.0
    for index in range(count - 1):
        running += weights[index]
        if mark < running:
            return index
    return count - 1


def choices(population: Any, weights: Any = None, k: int = 1) -> list[Any]:
    if weights is None:
        return [choice(population) for _ in range(k)]
    return [items(population)[weighted(weights, len(population))] for _ in range(k)]


def shuffle(x: Any) -> None:
    for last in range(len(x) - 1, 0, -1):
        other = between(0, last + 1)
        x[last], x[other] = x[other], x[last]


def gauss(mu: float = 0.0, sigma: float = 1.0) -> float:
    """Box and Muller's method."""
    radius = math.sqrt(-2.0 * math.log(1.0 - random()))
    return mu + sigma * radius * math.cos(2.0 * math.pi * random())


def gammavariate(alpha: float, beta: float) -> float:
    """Marsaglia and Tsang's method."""
    if not (0 < alpha < math.inf and beta > 0):
        raise ValueError("the parameters of a Beta or Gamma distribution must be above 0")
    scale = beta * math.pow(1.0 - random(), 1.0 / alpha) if alpha < 1 else beta * 1.0
    d = alpha - 1 / 3 + (1.0 if alpha < 1 else 0.0)
    while True:
        far, around, u = three()
        x = math.sqrt(-2.0 * math.log(1.0 - far)) * math.cos(2.0 * math.pi * around)  # as `gauss`
        root = 1.0 + x / math.sqrt(9.0 * d)
        v = root * root * root
        if v <= 0:
            put_back()
        elif u > squeeze(x, d) or math.log(1.0 - u) < 0.5 * x * x + d - d * v + d * math.log(v):
            return d * v * scale


def squeeze(x: float, d: float) -> float:
    """A `u` above this is sure to pass the test by logarithms, even as that is rounded."""
    return 0.0331 * x * x * x * x + 1e-12 * d


def betavariate(alpha: float, beta: float) -> float:
    wins = gammavariate(alpha, 1.0)
    losses = gammavariate(beta, 1.0)
    return wins / (wins + losses) if wins else 0.0


# As in `numpy.random`.


def np_random(size: Any = None) -> Any:
    return each(uniform, 0.0, 1.0, size)


def np_uniform(low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
    return each(uniform, low, high, size)


def np_integers(low: Any, high: Any = None, size: Any = None) -> Any:
    if high is None:
        return each(between, 0, low, size)  # type: ignore[arg-type]
    return each(between, low, high, size)  # type: ignore[arg-type]


def np_normal(loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
    return each(gauss, loc, scale, size)


def np_standard_normal(size: Any = None) -> Any:
    return each(gauss, 0.0, 1.0, size)


def np_beta(a: Any, b: Any, size: Any = None) -> Any:
    return each(betavariate, a, b, size)


def np_gamma(shape: Any, scale: Any = 1.0, size: Any = None) -> Any:
    return each(gammavariate, shape, scale, size)


def np_choice(a: Any, p: Any = None) -> Any:
    pool = items(a)
    if p is None:
        return choice(pool)
    index = weighted(p, len(pool))
    if abs(sum(p) - 1.0) > 1e-6:
        raise ValueError("the probabilities do not add up to 1")
    return pool[index]
