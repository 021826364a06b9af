"""Hints for a practice match: what an opponent would do in the person's place."""

from bandit_core.explain.reasons import hint
from bandit_core.game.agent import agent_for
from bandit_core.game.game import Game
from bandit_core.game.player import Player, policy_key
from bandit_core.game.rounds import Cursor


class Adviser:
    """An opponent's policy, told the person's pulls and not its own, so its Q is theirs."""

    def __init__(self, game: Game, rival: Player):
        self._game, self._rival = game, rival
        key = policy_key(rival.policy, game.setup.seed, game.run)
        agent = agent_for(rival.policy, game.spec, key, environment=game.environment)
        self._cursor = Cursor(agent, game.environment)

    def advise(self) -> tuple[int, str]:
        """The machine for the coming round, and a sentence that says why."""
        person, cursor = self._game.person, self._cursor
        assert person is not None
        cursor.replay(person.rounds, person.ledger.since(cursor.rounds))
        decision = cursor.agent.decide(t := person.rounds + 1)
        return decision.choice, hint(self._rival.label, cursor.agent.policy_at(t), decision)
