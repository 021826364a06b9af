"""Duels with the user's own policy and the user's own data."""

import pytest

from bandit_core.config.toml import parse_setup
from bandit_core.custom import write_template
from bandit_core.duel import match
from bandit_core.game.saved import load_game, save_game
from bandit_core.policies import POLICIES


@pytest.fixture
def own_policy(window, screen, tmp_path, qtbot):
    write_template(path := tmp_path / "mine.py")
    window.context.policy_requested.emit(path)
    qtbot.waitUntil(lambda: screen.lobby.opponents.entries[-1].policy == "mine", timeout=60000)
    yield
    POLICIES.pop("mine", None)


@pytest.mark.slow
def test_an_own_policy_duels_gives_hints_and_is_debriefed(screen, own_policy, finish, qtbot):
    screen.lobby.practice.click()
    screen.lobby.start.click()
    hints = screen.match_page.hints
    hints.whose.setCurrentIndex(2)
    hints.whose.activated.emit(2)
    screen.pull(0)
    qtbot.waitUntil(lambda: "its own code" in hints.text.text(), timeout=30000)
    screen.drift()  # It is then not graded, so the opponents are run again.
    page = finish(whole=True)
    assert len(page.machines.split.splits) == 4
    assert [len(standing.regrets) for standing in page.review.standing.standings] == [2000] * 3


@pytest.mark.slow
def test_a_duel_goes_on_without_an_opponent_whose_code_is_gone(
    screen, own_policy, finish, qtbot, tmp_path
):
    screen.lobby.start.click()
    screen.pull(0)
    qtbot.waitUntil(lambda: not screen.game.backlog, timeout=30000)
    save_game(screen.game, tmp_path / "a.bandit")
    del POLICIES["mine"]
    screen.open_game(load_game(tmp_path / "a.bandit"))
    assert "has stopped" in screen.match_page.race_note.text()
    assert len(finish().machines.split.splits) == 3


@pytest.mark.slow
def test_a_replayed_table_can_be_duelled_and_rematched(screen, finish, tmp_path):
    (tmp_path / "t.csv").write_text("A,B\n" + "1,4\n7,2\n" * 6)
    text = '[machines]\nkind = "data"\nfile = "t.csv"\nreplay = true'
    screen.open_setup(parse_setup(text, folder=tmp_path))
    page = finish(whole=True)
    person = next(split for split in page.machines.split.splits if split.human)
    assert (person.winnings, person.regret, person.luck) == (48, 0, 0)
    assert len(page.review.standing.standings) == 2
    page.rematch.click()
    assert match.is_blind(screen.game)
