"""The check's verdicts on right versions of the course's policies, and on late mistakes."""

import tempfile
from collections import Counter
from pathlib import Path
from time import perf_counter

from bandit_core.custom import check_policy, load_policy, reference_for

TOP = """
import math, random
import numpy as np
def best(s):
    return {ties}
"""
TIES = (
    "random.choice([a for a in range(len(s)) if s[a] == max(s)])",
    "np.random.choice(np.flatnonzero(np.isclose(s, np.max(s))))",
)
# How the estimates are kept: in the engine's arrays, or as an object's lists of rewards.
ARRAYS = """
def start(q): q[:] = {initial}
def choose(q, n, t, k): return {choice}
def update(q, n, a, r):
    n[a] += 1
    q[a] += {step} * (r - q[a])
"""
LISTS = """
class Agent:
    def __init__(self, k):
        self.seen, self.sums, self.t = [[] for _ in range(k)], np.zeros(k), 1
def start(k):
    global agent
    agent = Agent(k)
def choose(k):
    n, t = np.array([len(each) for each in agent.seen]), agent.t
    q = agent.sums / np.maximum(n, 1)
    return {choice}
def update(a, r):
    agent.seen[a].append(r)
    agent.sums[a] += r
    agent.t += 1
"""
MEAN = "1 / n[a]"
EXPLORING = "random.randrange(k) if {} else best(q)".format
BONUS = "best([q[a] + math.sqrt({} / n[a]) if n[a] else math.inf for a in range(k)])".format
COURSE = {
    "uniform": "random.randrange(k)",
    "greedy": "best(q)",
    "epsilon-greedy": EXPLORING("random.random() < 0.1"),
    "epsilon-first": EXPLORING("t <= 100"),
    "epsilon-decreasing": EXPLORING("random.random() < max(0.1, 0.999 ** (t - 1))"),
    "softmax": "random.choices(range(k), np.exp(q))[0]",
    "ucb1": "t - 1 if t <= k else " + BONUS("2 * math.log(t - 1)"),
    "ucb": BONUS("math.log(t)"),
    "thompson": "np.argmax([random.betavariate(1 + w, 1 + m - w) for w, m in zip(q * n, n)])",
    "optimistic": "best(q)",
}


def source(name, choice=None, step=None, ties=TIES[0], keeping=ARRAYS):
    initial, usual = (5, "0.1") if name == "optimistic" else (0, MEAN)
    body = keeping.format(choice=choice or COURSE[name], step=step or usual, initial=initial)
    return TOP.format(ties=ties) + body


def right_versions():
    for name in COURSE:
        yield name, "arrays", source(name)
        keeping = ARRAYS if name == "optimistic" else LISTS
        yield name, "lists, isclose", source(name, ties=TIES[1], keeping=keeping)


def wrong_versions():
    for name in list(COURSE)[1:]:
        yield name, "never learns", source(name, COURSE["uniform"])
        late = f"{COURSE['uniform']} if t > 9000 else ({COURSE[name]})"
        yield name, "random after 9,000", source(name, late)
        if name != "optimistic":
            yield name, "stops learning", source(name, step=f"(n[a] <= 300) * {MEAN}")
    for chance in ("0.1 if t < 900 else 0.07", "0.1 + (t % 100 == 0)", "0.1 * (not 600 < t < 700)"):
        choice = EXPLORING(f"random.random() < ({chance})")
        yield "epsilon-greedy", chance, source("epsilon-greedy", choice, keeping=LISTS)
    yield "epsilon-first", "one round more", source("epsilon-first", EXPLORING("t <= 101"))


def tally(path, versions, expected):
    outcomes = Counter()
    for name, about, text in versions:
        path.write_text(text)
        policy, started = load_policy(path).build(), perf_counter()
        settings = {"initial": 5.0} if name == "optimistic" else {}
        verdict = check_policy(policy, reference_for(policy, name, settings))
        outcomes[verdict.outcome] += 1
        remark = "" if verdict.outcome == expected else f"MISSED {verdict.doubt}"
        seconds = perf_counter() - started
        print(f"{name:20}{about:28}{verdict.outcome:9}{seconds:5.1f} s  {remark}", flush=True)
    return dict(outcomes)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print("Right:", tally(Path(folder, "mine.py"), right_versions(), "agrees"))
        print("Wrong:", tally(Path(folder, "mine.py"), wrong_versions(), "differs"))
