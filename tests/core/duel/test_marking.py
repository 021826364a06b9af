import csv
import shutil

import pytest

from bandit_core.config.toml import load_setup
from bandit_core.duel import match
from bandit_core.duel.marking import mark_games
from bandit_core.duel.report import marks_json, save_class_figure, save_marks
from bandit_core.game.game import Game
from bandit_core.game.saved import load_game, save_game
from bandit_core.policies import make_policy

NAMES = ["=1+1", "<b>Al", "$x$", "李雷"]


@pytest.fixture
def hand_in(tmp_path, duel):
    def save(file, game_or_pulls, **keys):
        game = game_or_pulls if isinstance(game_or_pulls, Game) else duel(game_or_pulls, **keys)
        save_game(game, tmp_path / f"{file}.bandit")
        return tmp_path / f"{file}.bandit"

    return save


def flags(marks):
    return {game.path.stem: [flag.reason for flag in game.flags] for game in marks.flagged}


def test_the_least_regret_ranks_first_and_equals_share_a_rank(hand_in):
    pulls = {"a": [0, 2, 2, 2], "b": [2, 2, 2, 2], "c": [2, 2, 0, 2], "d": [1, 1, 1, 1]}
    marks = mark_games([hand_in(name, pulls[name]) for name in pulls])
    ranks = [(game.rank, game.name, game.person.regret) for game in marks.ranked]
    assert ranks == [(1, "b", 0), (2, "a", 4), (2, "c", 4), (4, "d", 12)]
    assert marks.curve.mean.tolist() == [0, 1.75, 2.5, 4.25, 5]
    assert [(a.label, a.curve.tolist()) for a in marks.algorithms] == [("UCB1", [0, 4, 7, 7, 7])]


def test_each_kind_of_fault_is_flagged_by_name_and_the_rest_are_scored(hand_in, duel, tmp_path):
    good = [hand_in(name, [0, 1, 2, 2]) for name in ("good", "honest twin")]
    edited = duel([0, 0, 0, 0])
    edited.person.ledger.rewards[1] = 100
    hand_in("edited", edited)
    hand_in("other", [2] * 4, seed=2)
    hand_in("longer", [2] * 5)
    hand_in("unfinished", [2, 2], rounds=4)
    hand_in("practice", [2] * 4, practice=True)
    renamed = load_game(good[0])
    renamed.person.label = "Someone else"
    hand_in("renamed", renamed)
    shutil.copy(good[0], tmp_path / "the copy.bandit")
    (tmp_path / "cut.bandit").write_bytes(good[0].read_bytes()[:300])
    marks = mark_games([tmp_path, tmp_path / "absent.bandit"])
    assert [game.path for game in marks.ranked] == good[1:]
    assert flags(marks) == {
        "edited": ["edited"],
        "other": ["other challenge"],
        "longer": ["other challenge"],
        "unfinished": ["unfinished"],
        "practice": ["practice"],
        "good": ["duplicate"],
        "renamed": ["duplicate"],
        "the copy": ["duplicate"],
        "cut": ["damaged"],
        "absent": ["damaged"],
    }
    assert {g.path.stem for g in marks.games if not g.verified} == {"edited", "cut", "absent"}


def test_an_edited_reward_is_scored_as_it_really_paid(hand_in, duel):
    game = duel([0, 0, 0, 0])
    game.person.ledger.rewards[1] = 100
    (found,) = mark_games([hand_in("a", game)]).games
    assert (found.person.reward, found.person.q) == (4, [1, 0, 0])
    assert "round 2 is 100, but that pull pays 1" in found.remarks


def test_a_rival_made_to_look_bad_is_caught_even_after_an_honest_file(hand_in, duel):
    game = duel([2] * 4)
    game.players[1].ledger.choices[3], game.players[1].ledger.rewards[3] = 0, 1
    marks = mark_games([hand_in("honest", [2] * 4), hand_in("sly", game)])
    assert flags(marks) == {"sly": ["edited"]}


def test_an_early_save_does_not_push_out_the_finished_game(hand_in, duel):
    game = duel([2], rounds=2)
    early = hand_in("early", game)
    match.pull(game, 2)
    assert flags(mark_games([early, hand_in("late", game)])) == {
        "early": ["unfinished", "duplicate"]
    }


def test_copies_of_an_unplayed_duel_become_different_matches(hand_in):
    blank = hand_in("blank", [], rounds=1)
    games = [load_game(blank), load_game(blank)]
    for game in games:
        match.pull(game, 2)
    assert len(mark_games([hand_in("a", games[0]), hand_in("b", games[1])]).ranked) == 2


def test_a_named_challenge_overrules_the_majority(hand_in, duel):
    paths = [hand_in("a", [2]), hand_in("b", [2]), hand_in("c", [2], seed=9)]
    marks = mark_games(paths, duel([2], seed=9).setup)
    assert [game.name for game in marks.ranked] == ["c"]


def test_an_ordinary_play_game_is_verified(hand_in):
    game = Game(load_setup("miller-comparison"))
    reward = game.pull(1)
    game.drift()
    game.advance(5)
    game.players[1].retune(make_policy("epsilon-greedy", {"epsilon": 0.9}))
    game.advance(20)
    (found,) = marks_json(mark_games([hand_in("play", game)]))["games"]
    assert (found["verified"], found["rounds"], found["drifts"]) == (True, 26, [1])
    expected = {"label": "You", "human": True, "reward": reward, "regret": 2, "n": [0, 1, 0, 0, 0]}
    assert found["players"][0].items() >= expected.items()
    assert [player["q"] for player in found["players"]] == [player.q for player in game.players]


def test_names_stay_text_in_the_spreadsheet_and_the_figure(hand_in, tmp_path):
    rivals = [{"policy": "ucb1", "label": "$\\frac$ 李雷"}]
    paths = [hand_in(i, [2, 0], name=n, title="$\\", players=rivals) for i, n in enumerate(NAMES)]
    marks = mark_games([*paths, hand_in("half", [2], rounds=2)])
    save_marks(marks, tmp_path / "marks.csv")
    rows = list(csv.DictReader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines()))
    assert [row["name"] for row in rows[:4]] == ["'=1+1", *NAMES[1:]]
    assert [(row["status"], row["regret"]) for row in rows[3:]] == [
        ("ranked", "4"),
        ("algorithm", "7"),
        ("unfinished", ""),
    ]
    save_class_figure(marks, tmp_path / "class.svg")
    assert "$\\frac$ 李雷" in (tmp_path / "class.svg").read_text("utf-8")


@pytest.mark.parametrize("copy", ["a copy", "z copy"])
def test_both_of_two_duplicates_are_flagged_whatever_their_names(hand_in, tmp_path, copy):
    shutil.copy(hand_in("mine", [2, 2]), tmp_path / f"{copy}.bandit")
    marks = mark_games([tmp_path])
    assert {game.name: game.remarks for game in marks.flagged} == {
        "mine": f"Duplicate. The same match as {copy}.bandit.",
        copy: "Duplicate. The same match as mine.bandit.",
    }


def test_a_file_that_is_named_twice_is_one_hand_in(hand_in, tmp_path):
    assert [game.rank for game in mark_games([hand_in("a", [2]), tmp_path]).games] == [1]


def test_accuracy_stands_beside_regret_and_is_null_where_not_graded(hand_in, duel, tmp_path):
    machines = {"kind": "bernoulli", "p": [1, 0]}
    games = [
        hand_in("stays", [0, 0], machines=machines),
        hand_in("leaves", [0, 1], machines=machines),
        hand_in("unfinished", [0], machines=machines, rounds=2),
        hand_in("gaussian", [0, 1]),
    ]
    marks = mark_games(games)
    found = [[p["accuracy"] for p in game["players"]] for game in marks_json(marks)["games"]]
    assert found == [[100, 0], [0, 0], [None, None], [None, None]]
    save_marks(marks, tmp_path / "marks.csv")
    rows = list(csv.reader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines()))
    assert [row[3:5] for row in rows[:3]] == [
        ["regret", "accuracy"],
        ["0", "100"],
        ["1", "0"],
    ]
