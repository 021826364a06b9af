"""Hints for a practice match: what an opponent would do in the person's place."""

from bandit_core.explain.reasons import hint
from bandit_core.game.game import Game
from bandit_core.game.player import Player, policy_key


class Adviser:
    """An opponent's policy, told the person's pulls and not its own, so its Q is theirs."""

    def __init__(self, game: Game, rival: Player):
        self._game, self._rival = game, rival
        key = policy_key(rival.policy, game.setup.seed, game.run)
        self._agent, self._told = rival.policy.agent(game.spec, key), 0

    def advise(self) -> tuple[int, str]:
        """The machine for the coming round, and a sentence that says why."""
        game, agent = self._game, self._agent
        assert game.person is not None
        ledger = game.person.ledger
        while self._told < ledger.rounds:
            agent.observe(int(ledger.choices[self._told]), float(ledger.rewards[self._told]))
            self._told += 1
        if agent.policy.sees_means:
            agent.show_means(game.environment.oracle_means(game.rounds + 1).tolist())
        decision = agent.decide()
        return decision.choice, hint(self._rival.label, agent.policy, decision)
