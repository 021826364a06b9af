import pytest

from bandit_core.config.toml import load_preset
from bandit_core.duel import match
from bandit_core.game.saved import load_game


def autosaved(window):
    window.context.autosaver.flush()
    return [load_game(each.path) for each in window.context.autosaver.games()]


def test_a_what_if_is_autosaved_but_mere_stepping_is_not(window, open_policy, press):
    open_policy("ucb1")
    press("Shift+Right", "Shift+Right")
    assert not autosaved(window)
    press("5")
    (game,) = autosaved(window)
    assert [player.label for player in game.players] == ["UCB1", "UCB1, what if"]
    assert game.players[1].forced == {3: 4}


def test_a_study_of_a_duel_is_not_saved_as_that_duel(window, learn, press):
    duel = match.start_duel(load_preset("miller-comparison").changed(rounds=3))
    for machine in range(3):
        match.pull(duel, machine)
    learn.open_game(duel, 2, 1)
    press("5")
    assert "duel" not in autosaved(window)[0].meta and match.is_scored(duel)


@pytest.mark.parametrize("lesson_open", [False, True])
def test_a_typed_history_outlasts_a_lesson_and_the_window(
    window, learn, make_window, tmp_path, lesson_open
):
    text = learn.tabs.stage.history.text
    text.setPlainText("1:5, 2:0")
    (path := tmp_path / "history.toml").write_text(
        'title = "H"\nsetup = { machines = { kind = "bernoulli", p = [0.2, 0.8] } }\n'
        '[[steps]]\nshow = { view = "history", history = "1:0 2:1" }'
    )
    window.context.open_files([path])
    assert text.toPlainText() == "1:0 2:1 "  # ready for the next pull
    if not lesson_open:
        learn.lessons.leave()
        assert text.toPlainText() == "1:5, 2:0"
    window.close()
    assert make_window("learn").current.tabs.stage.history.text.toPlainText() == "1:5, 2:0"
