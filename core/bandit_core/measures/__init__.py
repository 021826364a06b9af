"""What a batch measures. The simulator, the statistics and every report follow this list."""

from bandit_core.measures import standard
from bandit_core.measures.base import Measure

MEASURES: dict[str, Measure] = {
    "reward": standard.REWARD,
    "regret": standard.REGRET,
    "best_share": standard.BEST_SHARE,
}
