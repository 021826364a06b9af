import json
from functools import partial

import pytest

from bandit_core.config.toml import save_setup
from bandit_core.duel import match
from bandit_core.duel.codes import decode
from bandit_core.duel.sharing import load_challenge
from bandit_core.game.game import Game
from bandit_core.game.hiding import set_hidden
from bandit_core.game.saved import save_game
from bandit_core.policies import POLICIES
from bandit_gui.__main__ import main


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def command(*words):
        return main(words), *capsys.readouterr()

    return command


@pytest.fixture
def saved(short, tmp_path):
    game = match.start_duel(short(rounds=2), name="[bold]Al\x1b[2J")
    for machine in (0, 2):
        match.pull(game, machine)
    save_game(game, tmp_path / "al.bandit")
    return game


def test_score_prints_json_alone_and_names_the_damaged_file(run, saved, tmp_path):
    (tmp_path / "bad.bandit").write_text("")
    status, out, err = run("score", "al.bandit", "bad.bandit", "--json", "--csv", "marks.csv")
    good, bad = json.loads(out)["games"]
    assert (status, good["file"], good["verified"], good["rank"]) == (0, "al.bandit", True, 1)
    assert (good["players"][0]["regret"], good["players"][0]["n"]) == (
        pytest.approx(3.8),
        [1, 0, 1],
    )
    assert not bad["verified"] and "bad.bandit" in err and (tmp_path / "marks.csv").exists()


def test_score_replaces_its_own_leaderboard_and_no_other_table(run, saved, tmp_path):
    for _ in range(2):
        assert run("score", ".", "--csv", "marks.csv")[0] == 0
    assert "marks.csv" not in (tmp_path / "marks.csv").read_text("utf-8")
    (tmp_path / "grades.csv").write_text("name,grade\nAl,9\n")
    status, _, err = run("score", "al.bandit", "--csv", "grades.csv")
    assert status == 2 and "holds something other" in err
    assert (tmp_path / "grades.csv").read_text() == "name,grade\nAl,9\n"


@pytest.mark.parametrize("hidden", [False, True])
def test_a_hidden_games_regret_is_in_scores_json_but_not_its_table(run, short, tmp_path, hidden):
    game = Game(short())
    game.pull(0)
    set_hidden(game, hidden)
    save_game(game, tmp_path / "a.bandit")
    status, table, _ = run("score", "a.bandit")
    assert status == 0 and "Winnings" in table and ("Regret" in table) != hidden
    assert ("Luck" in table, "UCB1" in table) == (not hidden, not hidden)
    assert '"regret"' in run("score", "a.bandit", "--json")[1]


def test_score_prints_names_as_text(run, saved):
    status, out, _ = run("score", "al.bandit")
    assert status == 0 and "[bold]Al" in out and "\x1b" not in out and "Class mean" in out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("score", "absent.bandit"), "absent.bandit"),
        (("score", "--csv", "al.bandit", "al.bandit"), "that is a saved game"),
        (("score", "al.bandit", "--csv", "no/such/folder.csv"), "cannot be saved"),
        (("score", "al.bandit", "--csv", "long.toml"), "is not a .csv file"),
        (("score", "al.bandit", "long.toml", "--csv", "long.toml"), "is an input"),
        (("score", "al.bandit", "--csv", "a.png", "--figure", "a.png"), "both name it"),
        (("duel", "jackpit"), 'Did you mean "jackpot"'),
        (("duel", "0XSY-E5YE-0000"), "mistyped"),
        (("duel", "jackpot", "--save", "al.bandit"), "ends in .duel"),
        (("duel", "--code"), "name a set-up"),
        (("duel", "jackpot", "--policy", "absent.py"), "absent.py"),
        (("duel", "jackpot", "--code", "--policy", "mine.py"), "cannot carry"),
        (("duel", "long.toml"), "long.toml: rounds"),
    ],
)
def test_bad_input_exits_2(run, saved, short, words, message):
    save_setup(short(rounds=10**6 + 1), "long.toml")
    status, out, err = run(*words)
    assert (status, out) == (2, "") and message in err


def test_duel_makes_a_challenge_and_will_not_replace_one(run, tmp_path):
    status, out, err = run("duel", "surprise", "--save", "week1.duel")
    assert status == 0 and "not proof against cheating" in err
    assert run("duel", "surprise", "--save", "week1.duel")[0] == 2
    assert decode(out) == load_challenge(tmp_path / "week1.duel")


def launch_in(window, file, policies, screen, document):
    window.show_screen(screen)
    window.opener.show(document)
    for policy in policies:
        window.context.policy_requested.emit(policy)
    return 0


def test_duel_opens_the_set_up_ready_for_a_key(run, short, window, press, monkeypatch):
    save_setup(short(seed=7), "mine.toml")
    monkeypatch.setattr("bandit_gui.app.launch.open_window", partial(launch_in, window))
    assert run("duel", "mine.toml")[0] == 0
    press("3")
    game = window.current.game
    assert (game.setup.seed, game.limit, game.rounds, match.is_blind(game)) == (7, 12, 1, True)


def test_duel_seats_a_policy_of_your_own(run, window, monkeypatch):
    monkeypatch.setattr("bandit_gui.app.launch.open_window", partial(launch_in, window))
    run("new-policy", "rival.py")
    assert run("duel", "warm-up", "--policy", "rival.py")[0] == 0
    names = [player.policy.name for player in window.current.game.players[1:]]
    POLICIES.pop("rival")
    assert names == ["rival", "epsilon-first", "epsilon-greedy"]


def test_score_keeps_an_unfinished_duel_blind(run, short):
    game = match.start_duel(short())
    match.pull(game, 0)
    save_game(game, "open.bandit")
    out = run("score", "open.bandit")[1]
    assert "Winnings" in out and not any(word in out for word in ("Regret", "Luck", "UCB1"))


def test_score_shows_progress_on_a_terminal_and_keeps_it_out_of_the_json(run, saved, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    _, out, err = run("score", "al.bandit", "--json")
    assert "Replaying" in err and json.loads(out)["games"][0]["verified"]
