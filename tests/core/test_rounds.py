from itertools import islice

import pytest

from bandit_core import Game, InputError, Setup
from bandit_core.game.agent import agent_for
from bandit_core.game.rounds import NO_CONTEXT, SAT_OUT, Choice, Cursor, rounds
from bandit_core.policies import make_policy

SETUP = Setup.build(machines={"kind": "gaussian", "mean": [1, 2, 3], "sd": 0})


def agent(name="ucb1"):
    return agent_for(make_policy(name), SETUP.spec)


class Late:
    """Machine a pays a, two rounds late."""

    def context(self, t):
        return NO_CONTEXT

    def pay(self, t, machine):
        return float(machine)

    def arrives(self, t):
        return t + 2


def test_it_replays_a_ledger_and_then_plays_on():
    player, ledger = agent(), [(1, 7.0), (SAT_OUT, 0.0)]
    steps = list(islice(rounds(SETUP.environment(), player, ledger, forced={4: 1}), 5))
    assert [(step.machine, step.reward) for step in steps] == [*ledger, (0, 1), (1, 2), (2, 3)]
    assert [step.choice for step in steps] == [None, None, *(Choice(a, 1) for a in (0, 2, 2))]
    assert (player.q, player.n, player.recommend()) == ([1, 4.5, 3], [1, 2, 1], 1)


def test_a_reward_is_observed_when_it_arrives_even_across_a_bookmark():
    bookmarks = []
    cursor = Cursor(agent("epsilon-greedy"), Late(), bookmarks)
    pulls = [(step.machine, step.reward) for step in cursor.steps(300)]
    assert sum(cursor.agent.n) == 298
    again = Cursor(agent("epsilon-greedy"), Late(), bookmarks, near=300)
    assert again.rounds == 256
    again.replay(300, pulls[256:])
    assert again.agent.snapshot() == cursor.agent.snapshot()


def test_a_game_guards_its_state():
    game = Game(SETUP)
    for name in ("rounds", "players", "added_drifts"):
        with pytest.raises(AttributeError):
            setattr(game, name, getattr(game, name))
    game.players.clear()
    assert game.person
    with pytest.raises(ValueError, match="another game"):
        game.seat_only(Game(SETUP).players)


def test_a_change_of_parameters_that_alters_the_state_is_refused_midway():
    game = Game(SETUP.changed(players=[{"policy": "thompson", "noise": 1}]), person=None)
    game.advance(5)
    game.what_if(game.players[0], 3, policy=make_policy("thompson", {"noise": 2}))
    with pytest.raises(InputError, match="start from round 1"):
        game.what_if(game.players[0], 3, policy=make_policy("thompson"))
