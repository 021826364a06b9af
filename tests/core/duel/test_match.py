import pytest

from bandit_core.config.toml import load_setup
from bandit_core.duel import match
from bandit_core.duel.ladder import find_challenge
from bandit_core.game.saved import load_game, save_game


def test_a_duel_keeps_the_set_ups_seed_rounds_and_players():
    setup = load_setup("miller-comparison")
    game = match.start_duel(setup)
    assert (game.limit, game.setup.environment_digest()) == (1000, setup.environment_digest())
    assert [p.label for p in game.players] == ["You", *(e.label for e in setup.entrants())]


def test_the_same_machine_in_the_same_round_pays_everyone_the_same(duel):
    machines = {"kind": "gaussian", "mean": [0, 0]}
    person, rival = duel([0, 1] * 30, machines=machines).players
    same = person.ledger.choices == rival.ledger.choices
    assert 0 < same.sum() < 60
    assert ((person.ledger.rewards == rival.ledger.rewards) == same).all()


def test_it_is_blind_until_the_last_pull_even_after_saving(duel, tmp_path):
    save_game(duel([0, 1], rounds=3), tmp_path / "a.bandit")
    game = load_game(tmp_path / "a.bandit")
    assert match.is_blind(game)
    match.pull(game, 0)
    assert match.is_scored(game) and not match.is_blind(game)


def test_giving_up_ends_the_blindness_and_the_score(duel):
    game = duel([0], rounds=3)
    match.give_up(game)
    assert not match.is_blind(game) and not match.is_scored(game)


@pytest.mark.parametrize(
    ("keys", "posted"),
    [
        ({}, 5),
        ({"practice": True}, 7),
        ({"machines": {"kind": "bernoulli", "p": [0.5, 0.5]}}, 7),
        ({"rounds": 7}, 7),
    ],
)
def test_totals_that_would_betray_a_rivals_pull_are_posted_late(duel, keys, posted):
    assert match.posted_rounds(duel([0] * 7, **{"rounds": 20} | keys))[-1] == posted


def test_a_set_up_with_no_players_or_too_many_still_makes_a_duel(duel):
    assert len(duel([0], players=[]).players) == 3
    crowd = [{"policy": "ucb", "c": [float(c) for c in range(20)]}]
    assert len(duel([0], players=crowd).players) == 16


def test_a_rematch_keeps_the_opponents_and_moves_the_machines(duel):
    game = duel([0], players=[{"policy": "ucb", "c": 3, "label": "Al"}])
    again = [match.rematch(game) for _ in range(40)]
    assert {int(each.means.argmax()) for each in again} == {0, 1, 2}
    rival = again[0].players[1]
    assert (rival.label, rival.policy.c, sorted(again[0].means)) == ("Al", 3, [1, 2, 5])
    assert match.can_hand_in(game) and not match.can_hand_in(again[0])


def test_the_next_challenge_brings_its_own_opponents(duel):
    game = match.rematch(duel([0], practice=True), find_challenge("perfect-play"))
    assert [p.policy.name for p in game.players] == ["person", "bayes-optimal", "gittins"]
    assert match.challenge_key(game) == "perfect-play" and not match.is_scored(game)


@pytest.mark.parametrize("note", [None, 3, "x", [], {"scored": "yes", "id": 4, "challenge": []}])
def test_a_mangled_note_is_not_a_scored_duel(duel, note):
    game = duel([0])
    game.meta["duel"] = note
    assert not (match.is_scored(game) or match.match_id(game) or match.challenge_key(game))
