"""Code that means something else to Numba. Each line acts only after the trial's rounds."""

from textwrap import dedent

import pytest

from bandit_core.compiled.plan import Plan
from bandit_core.config.players import PlayerEntry
from bandit_core.config.setup import Setup
from bandit_core.custom import PolicyFault
from bandit_core.custom.batch import HostedPlayer
from bandit_core.environment.machines import BernoulliMachines
from bandit_core.lab import run_experiment

pytestmark = pytest.mark.slow

SETUP = Setup(machines=BernoulliMachines(p=[a / 12 for a in range(1, 11)]), rounds=260, runs=3)
LATE = """
import math, random
import numpy as np

def harmonic(m):
    return {recursive}

def choose(q, n, t, k):
    if t < 240:
        return t % k
    {body}
"""
TRAPS = {
    "power": "return int(2 ** (t // 3) > 1000)",
    "power of a float": "return int(0.999**t * 2**52) % k",
    "negative power": "return int(2 ** (245 - t) > 0)",
    "power overflows": "return int(100.0**t > 1)",
    "root of a negative": "return int((250 - t) ** 0.5 > 1)",
    "product": "return t * t * t * t * t * t * t * t * t % k",
    "shift": "return (1 << t) % 7",
    "shift right": "return t >> (t - 180)",
    "accumulator": "x = 1\nfor _ in range(t):\n    x += x\nreturn x % 7",
    "accumulator in a list": "x = [1]\nfor _ in range(t):\n    x[0] *= 3\nreturn x[0] % 7",
    "whole or float": "x = 1 if t else 0.5\nfor _ in range(t):\n    x *= 3\nreturn int(x % 7)",
    "sum": "return sum([2**52 + a for a in range(20 * t)]) % 7",
    "large literal": "return (t + 18446744073709551615) % 7",
    "int": "return int(math.exp(t)) % 7",
    "floor of infinity": "return math.floor(t * math.inf) % 7",
    "division by zero": "return int(1 / (250 - t) > 0)",
    "remainder by zero": "return 5 % (250 - t) % k",
    "NumPy's division by zero": "return int(q[9] / (n[0] - n[0]) > 0)",
    "exp": "return int(math.exp(3 * t) > 0)",
    "pow": "return int(math.pow(t, t) > 0)",
    "log to base 0": "return int(math.log(t, t - t) > 0)",
    "index": "return int(q[230 - t] > 0)",
    "index by an array": "return np.argmax(q[np.arange(t - 235)])",
    "short mask": "return np.argmax(q[q[1:] >= 0])",
    "short mask of a result": "return np.arange(k)[q[1:] >= 0][0]",
    "index of a list": "return [1, 2, 3][t - 240]",
    "empty max": "return max([a for a in range(k) if q[a] > 2])",
    "empty choice": "return random.choice([a for a in range(k) if q[a] > 2])",
    "error after a filter": "s = [a for a in range(k) if a]\nreturn int(math.log(250 - t) > s[0])",
    "power after a filter": "s = [a for a in range(k) if a]\nreturn s[3**t % 7]",
    "max with NaN": "return int(max(math.nan * t, 1.0) == 1) + 2 * int(min(q * math.nan) == 1)",
    "never set": "for a in range(k):\n    if q[a] > 2:\n        best = a\nreturn best",
    "list of zeros": "s = [0] * k\nfor a in range(k):\n    s[a] = q[a]\nreturn s.index(max(s))",
    "appended": "s = [0]\ns.append(0.5)\nreturn int(s[1] > 0)",
    "in": "return int(t / 100 in [1, 2]) + 2 * [2, 3].count(t / 100)",
    "range of a float": "return len(range(n[0])) % k",
    "NumPy's booleans": "return int((n[0] > 0) + (n[1] > 0))",
    "inverted": "return int(~(t > 0)) % k",
    "ties in argsort": "return np.argsort(np.arange(40) % 2)[t % 20] % k",
    "order of a set": "return list({t % k, 9, 8, 1})[0]",
    "order of a sum": "x = q / 7 + t / 3\nreturn int(x.sum() * 2**42 + x.std() * 2**54) % k",
    "rounding": "return int(round(t / 200 + 1.45, 2) * 100 + 0.5) % k",
    "small type": "return int((np.ones(2, 'int8') * 100 + 100)[0] > 0)",
    "overlap": "x = np.ones(k)\nx[1:] += x[:-1]\nx[:] = x[::-1]\nreturn int(x[0]) % k",
    "infinite spread": "return np.argmax(np.random.normal(q, q + math.inf))",
    "caught": "try:\n    return 3**t % k\nexcept Exception:\n    return 0",
    "recursion": "return int(harmonic(10 * t))",
}
EVERYDAY = """
import math, random
import numpy as np

STEPS = (1, 2, 4)

def bonus(t, pulls, c=2):
    return math.sqrt(c * math.log(t, 2) / max(pulls, 1, 10**-6)) + pulls**-0.5

def choose(q, n, t, k):
    untried = [a for a in range(k) if n[a] == 0]
    if untried:
        return untried[0]
    scores = [0.0] * k
    counts = np.zeros(k, dtype=int)
    for a in range(k):
        scores[a] = q[a] + bonus(t, n[a])
        counts[a] += int(n[a]) // 2
        if scores[a] >= max(scores):
            best = a
    if t in STEPS or random.random() < 0.99**t:
        weights = np.exp((q - q.mean()) ** 2 / (np.std(q) + 1))
        weights /= weights.sum()
        return np.random.choice(k, p=weights)
    others = list(range(k))
    others.remove(best)
    return best if sum(counts) % 5 else sorted(others)[round(t / 3) % (1 << 2)]
"""


def outcome(policy):
    try:
        results = run_experiment(SETUP.changed(players=[PlayerEntry.of(policy.build())]))
    except PolicyFault as fault:
        return str(fault)
    return results[0].per_run["regret"].tolist(), results[0].pulls.mean.tolist()


def interpreted(source):
    return source + "\nchoose = [choose][0]\n"


def test_that_line_does_keep_a_file_from_compiling(own):
    assert HostedPlayer(own(interpreted(EVERYDAY)).build(), Plan(SETUP)).obstacle


@pytest.mark.parametrize("name", TRAPS)
def test_a_late_line_gives_the_interpreters_result_or_its_fault(own, name):
    source = LATE.format(
        body=TRAPS[name].replace("\n", "\n    "),
        recursive="1 / m + harmonic(m - 1) if m else 0.0" if name == "recursion" else "m",
    )
    assert outcome(own(source)) == outcome(own(interpreted(source)))


def test_everyday_code_still_compiles(own, caplog):
    assert HostedPlayer(own(EVERYDAY).build(), Plan(SETUP)).obstacle is None
    compiled = outcome(own(EVERYDAY))
    assert not caplog.text
    assert compiled == outcome(own(interpreted(EVERYDAY)))


def test_a_chance_that_halves_keeps_halving_past_64_bits(own, miller, caplog):
    source = """
        import random
        import numpy as np
        def choose(q, t, k):
            if random.random() * 2 ** (t // 10) < 1:
                return random.randrange(k)
            return int(np.argmax(q))
    """
    setup = miller.changed(rounds=1000, runs=10, players=[PlayerEntry.of(own(source).build())])
    results = run_experiment(setup)
    assert "in round 530" in caplog.text
    live = [results.game(results[0], run).players[0].regret for run in range(10)]
    assert results[0].per_run["regret"].tolist() == pytest.approx(live)


def test_arrays_and_lists_of_any_size_may_live_at_once(own, caplog):
    source = """
        import numpy as np
        def choose(q, t, k):
            rows = [q + a for a in range(t % 7 + 1)]
            grown = [a * t for a in range(t)]
            while len(grown) > t % 50 + 1:
                grown.pop()
            wide, total = np.arange(t) * 0.5, 0.0
            for row in rows:
                total += (row * 2)[t % k] + (wide + 1)[-1]
            return int(total + sum(grown) + rows[0][0]) % k
    """
    compiled = outcome(own(source))
    assert not caplog.text
    assert compiled == outcome(own(interpreted(dedent(source))))


def test_an_edit_to_a_helpers_helper_is_compiled(own):
    source = """
        def inner():
            return {}
        def outer():
            return inner()
        def choose():
            return outer()
    """
    assert [outcome(own(source.format(a)))[1].index(260) for a in (1, 2)] == [1, 2]
