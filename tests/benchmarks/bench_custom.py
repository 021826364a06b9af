"""A user's own policy: loading, playing, looking back, batches and the check."""

import logging
import tempfile
import time
from pathlib import Path

from measuring import ACTION, FRAME, report_time, timed

from bandit_core.config.players import PlayerEntry
from bandit_core.config.toml import load_preset
from bandit_core.custom import check_policy, hosts, load_policy, reference_for, write_template
from bandit_core.explain.round_trace import RoundTrace
from bandit_core.game.game import Game
from bandit_core.lab import run_experiment

# By style: the source, with a number c to change, and the target.
STYLES = {
    "A UCB in NumPy": (
        """
def choose(q, n, t):
    if t <= len(q):
        return t - 1
    scores = q + c * np.sqrt(np.log(t) / n)
    return np.random.choice(np.flatnonzero(scores == scores.max()))
""",
        0.1,
    ),
    "A UCB in lists": (
        """
def choose(q, n, t, k):
    if t <= k:
        return t - 1
    scores = [q[a] + c * math.sqrt(math.log(t) / n[a]) for a in range(k)]
    return random.choice([a for a in range(k) if scores[a] == max(scores)])
""",
        0.1,
    ),
    "A softmax in NumPy": (
        """
def choose(q, k):
    weights = np.exp((q - q.max()) / c)
    return np.random.choice(k, p=weights / weights.sum())
""",
        0.1,
    ),
    "Thompson sampling in NumPy": (
        """
def choose(q, n, high):
    wins = n * q / high
    return np.argmax(np.random.beta(c + wins, c + n - wins))
""",
        None,
    ),
}
MILLER = load_preset("miller-epsilon").changed(players=[], runs=2000, rounds=1000)


def batch(policy, **params):
    setup = MILLER.changed(players=[PlayerEntry.of(policy.build(**params))])
    return timed(lambda: run_experiment(setup))


def live(policy):
    game = Game(MILLER)
    player = game.add_player(policy.build())
    report_time("First answer, with the host's start", timed(game.catch_up), 1)
    report_time("A pull beside it", timed(lambda: [game.pull(0) for _ in range(200)]) / 200, 0.002)
    report_time("100,000 rounds of a game", timed(lambda: game.advance(100_000)), 3)
    jumps = (timed(lambda t=t: RoundTrace.of(player, t)) for t in (99_000, 7, 51_234, 255))
    report_time("Slowest jump to a round's working", max(jumps), ACTION)


def stuck(path):
    path.write_text("def choose():\n    while True:\n        pass\n")
    game = Game(MILLER)
    game.add_player(load_policy(path).build())
    hosts.set_blocking(False)
    frames = [timed(lambda: (game.pull(0), game.catch_up(0.006))) for _ in range(100)]
    hosts.set_blocking(True)
    report_time("Slowest frame's work beside an endless loop", max(frames), FRAME)


def main(folder):
    logging.disable()
    write_template(path := folder / "mine.py")
    report_time("Loading the template", timed(lambda: load_policy(path)), ACTION)
    live(policy := load_policy(path))
    template, own = path.read_text(), policy.build()
    reference = reference_for(own, "epsilon-greedy")
    report_time("Check against epsilon-greedy", timed(lambda: check_policy(own, reference)), 3)
    batch(policy)
    batch(policy)
    report_time(
        "2,000 x 1,000 compiled, a new parameter",
        min(batch(policy, epsilon=e) for e in (0.2, 0.3)),
        0.1,
    )
    path.write_text(template.replace("top = max(q)", f"top = max(q) + 0 * {time.time_ns()}"))
    report_time("The same after an edit, with compiling", batch(load_policy(path)), 10)
    path.write_text(template + "choose = [choose][0]\n")
    report_time("The same interpreted", batch(load_policy(path)), 30)
    for style, (source, limit) in STYLES.items():
        path.write_text(f"import math, random\nimport numpy as np\nc = 1.0\n{source}")
        policy = load_policy(path)
        best = min(batch(policy, c=c) for c in (1.0, 2.0, 3.0))
        report_time(f"{style}, compiled, a new parameter", best, limit)
    stuck(folder / "stuck.py")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
