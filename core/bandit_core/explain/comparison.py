"""What a what-if came to, in a sentence."""

import numpy as np

from bandit_core.explain.replay import Replay
from bandit_core.numerics.formatting import fixed


def compare(replay: Replay) -> str:
    original, branch = replay.original, replay.branch
    if original is None or branch is None:
        return (
            f"Force another pull in round {replay.round:,}, or change a parameter from there on. "
            "Both games then play on with the same luck."
        )
    rounds = min(original.rounds, branch.rounds)
    if replay.game.backlog:
        return f"Playing the what-if on: round {rounds:,} of {replay.game.rounds:,}…"
    changed = np.count_nonzero(original.ledger.choices[:rounds] != branch.ledger.choices[:rounds])
    if not changed:
        return f"The what-if in round {replay.fork:,} changes no pull up to round {rounds:,}."
    was, now = (fixed(float(p.ledger.regret[rounds]), 1) for p in (original, branch))
    pulls = "1 pull" if changed == 1 else f"{changed:,} pulls"
    return (
        f"The what-if in round {replay.fork:,} changes {pulls}. After round {rounds:,} "
        f"its regret is {now}, against the original's {was}."
    )
