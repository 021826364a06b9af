import numpy as np
import pytest

from bandit_core.config.setup import Setup
from bandit_core.environment.drift.recipes import MILLER_MACHINES
from bandit_core.explain.exploration import MOST_SAMPLES, ExplorationScan
from bandit_core.explain.narration import narrate
from bandit_core.explain.predict import WhichEstimate, WhichMachine
from bandit_core.explain.replay import Replay, compare
from bandit_core.explain.round_trace import Phase, RoundTrace, highest
from bandit_core.explain.trace_table import trace_rows
from bandit_core.game.agent import agent_for
from bandit_core.game.game import Game
from bandit_core.game.rounds import Feedback, after
from bandit_core.policies import make_policy


def game_of(*names, rounds=0, person=None, **params):
    game = Game(Setup.build(machines=MILLER_MACHINES, rounds=100, seed=6), person=person)
    for name in names:
        game.add_player(make_policy(name, params))
    game.advance(rounds)
    return game


def seen(replay):
    replay.game.catch_up()
    return replay.trace()


def test_stepping_there_and_back_gives_the_same_game():
    replay, there = Replay(game_of("thompson")), []
    for _ in range(40):
        there.append((replay.round, replay.phase, seen(replay).decision))
        replay.step()
    for moment in reversed(there):
        replay.step(-1)
        assert (replay.round, replay.phase, seen(replay).decision) == moment
    replay.step(-1)
    assert (replay.round, replay.phase) == (1, Phase.SCORE)


def test_a_waiting_player_catches_up_to_the_game_it_would_have_played():
    replay = Replay(game_of("ucb1", "softmax"))
    replay.go(700, Phase.UPDATE)
    replay.follow(replay.players[1])
    assert not replay.ready()
    replay.game.catch_up()
    alone = game_of("softmax", rounds=700).players[0]
    assert replay.ready()
    assert replay.player.ledger.choices.tolist() == alone.ledger.choices.tolist()


def test_nothing_done_in_a_study_reaches_its_game():
    game = game_of("epsilon-greedy", rounds=50)
    before = game.players[0].ledger.choices.tolist()
    replay = Replay(game, 20)
    replay.what_if(machine=0)
    replay.drift()
    replay.replace(make_policy("ucb1"))
    replay.go(80)
    replay.game.catch_up()
    assert (game.rounds, game.drifts, len(game.players)) == (50, [], 1)
    assert game.players[0].ledger.choices.tolist() == before


def test_a_what_if_shares_the_past_and_the_luck():
    replay = Replay(game_of("greedy", rounds=60), 10)
    branch = replay.what_if(machine=0)
    replay.game.catch_up()
    original = replay.player.ledger
    assert branch.ledger.choices[:10].tolist() == [*original.choices[:9], 0]
    assert (
        branch.ledger.rewards.tolist()
        == replay.game.environment.pay_all(branch.ledger.choices).tolist()
    )
    assert narrate(replay.trace(branch), Phase.SELECT).startswith("What if it pulls machine 1?")
    assert f"{branch.regret:.1f}, against the original's {original.regret[-1]:.1f}" in compare(
        replay
    )
    replay.what_if(policy=make_policy("greedy", {"step_size": 0.5}))
    assert len(replay.players) == 2
    assert replay.branch.policy_at(9).step_size is None
    assert replay.branch.policy_at(10).step_size == 0.5


def test_a_full_table_still_has_room_for_a_what_if():
    replay = Replay(game_of(*["ucb1"] * 16, rounds=10), 8, 15)
    assert replay.what_if(machine=0).seat != replay.player.seat


def test_drift_lands_in_the_round_on_show():
    replay = Replay(game_of("ucb1", rounds=100), 30)
    assert replay.drift() == 29
    replay.go(100, Phase.UPDATE)
    replay.game.catch_up()
    live = game_of("ucb1", rounds=29)
    live.drift()
    live.advance(71)
    assert replay.player.ledger.regret.tolist() == live.players[0].ledger.regret.tolist()


def test_drift_never_undoes_a_persons_pulls():
    game = game_of("ucb1", person="You")
    for machine in (0, 1, 2, 3):
        game.pull(machine)
    replay = Replay(game, 2, 1)
    assert replay.drift() == 4
    assert replay.players[0].ledger.choices.tolist() == [0, 1, 2, 3]


def test_an_oracle_of_fixed_regret_is_not_said_to_stray_before_a_pressed_drift():
    players = [{"policy": "oracle"}]
    game = Game(Setup.build(machines=MILLER_MACHINES, regret="fixed", players=players), person=None)
    game.advance(2)
    game.drift()
    game.advance(2)
    said = narrate(seen(Replay(game, 2)), Phase.SELECT)
    assert said == "It pulled machine 3. Knowing every drift, it picks 1."


def test_a_person_goes_no_further_than_their_next_pull():
    replay = Replay(game_of(person="You"), 50)
    assert (replay.round, replay.awaits_pull) == (1, True)
    replay.pull(2)
    assert (replay.round, replay.phase, replay.trace().pulled) == (1, Phase.UPDATE, 2)


@pytest.mark.parametrize("name", ["epsilon-decreasing", "ucb1", "exp3"])
def test_the_scan_agrees_with_each_rounds_working(name):
    player = game_of(name, rounds=120).players[0]
    scan = ExplorationScan(player)
    assert scan.work()
    rounds = [RoundTrace.of(player, t) for t in range(1, 121)]
    explored = [w.decision.explored or w.pulled not in highest(w.decision.q) for w in rounds]
    assert scan.explored.tolist() == explored
    assert scan.curves()[1][:-1].tolist() == [trace.decision.q for trace in rounds]


def test_a_long_scan_thins_its_curves():
    player = game_of("ucb1", rounds=5000).players[0]
    scan = ExplorationScan(player)
    scan.work()
    rounds, q, _ = scan.curves()
    assert len(rounds) <= MOST_SAMPLES
    assert q[7].tolist() == player.agent_at(int(rounds[7])).q


def test_every_tied_prediction_is_accepted():
    asked = WhichMachine(RoundTrace.of(game_of("greedy").players[0], 1))
    assert all(asked.mark(machine).right for machine in range(5))
    asked = WhichMachine(RoundTrace.of(game_of("ucb1", rounds=1).players[0], 2))
    assert [asked.mark(machine).right for machine in range(5)] == [False, True, False, False, False]


def test_exploring_among_the_others_rules_out_only_the_greedy_machine():
    player = game_of("epsilon-greedy", rounds=40, epsilon=1.0, explore="others").players[0]
    trace = RoundTrace.of(player, 40)
    assert set(WhichMachine(trace).answers) == set(range(5)) - set(trace.leaders)


def test_a_predicted_q_is_marked_to_its_decimals():
    agent = after(agent_for(make_policy("greedy"), game_of().spec), [(0, 5.0), (0, 0.0)])
    asked = WhichEstimate(
        RoundTrace(
            agent.policy, agent.spec, agent.decide(3), agent.observe_traced(Feedback(3, 0, 5.0))
        )
    )
    assert [asked.mark(q).right for q in (3.33, 10 / 3, 3.3, 2.5)] == [True, True, False, False]
    assert asked.mark(3).text == "Not 3. Q ← 2.50 + 1/3 (5 − 2.50) = 3.33"


def test_the_trace_holds_each_rounds_own_numbers():
    player = game_of("epsilon-greedy", rounds=30).players[0]
    player.retune(make_policy("epsilon-greedy", {"epsilon": 0.5}))
    player.play(40)
    headings, *rows = trace_rows(player)
    for t, cells in enumerate(rows, 1):
        row, trace = dict(zip(headings, cells, strict=True)), RoundTrace.of(player, t)
        decision, update = trace.decision, trace.update
        assert (row["round"], row["machine"]) == (t, decision.choice + 1)
        assert (row["epsilon"], row["epsilon_draw"]) == (0.1 if t <= 30 else 0.5, decision.coin)
        assert row["probability_3"] == decision.probabilities[2]
        assert row["new_q"] == update.after[update.machine]["q"]
    assert np.isclose(row["total_regret"], player.regret)
