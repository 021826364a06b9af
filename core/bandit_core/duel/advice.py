"""Hints for a practice match: what an opponent would do in the person's place."""

from bandit_core.explain.reasons import hint
from bandit_core.game import Game
from bandit_core.player import Player, policy_key


class Adviser:
    """An opponent's policy, told the person's pulls and not its own, so its Q is theirs."""

    def __init__(self, game: Game, rival: Player):
        self._game, self._rival = game, rival
        key = policy_key(rival.policy, game.setup.seed, game.run)
        self._mind, self._told = rival.policy.mind(game.facts, key), 0

    def advise(self) -> tuple[int, str]:
        """The machine for the coming round, and a sentence that says why."""
        game, mind = self._game, self._mind
        assert game.person is not None
        ledger = game.person.ledger
        while self._told < ledger.rounds:
            mind.observe(int(ledger.choices[self._told]), float(ledger.rewards[self._told]))
            self._told += 1
        if mind.policy.sees_means:
            mind.show_means(game.world.oracle_means(game.rounds + 1).tolist())
        decision = mind.decide()
        return decision.choice, hint(self._rival.label, mind.policy, decision)
