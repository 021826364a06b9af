import threading

import pytest
from PySide6.QtCore import QObject

from bandit_core.config.setup import Setup
from bandit_core.environment.drift.recipes import MILLER_MACHINES
from bandit_core.game.game import Game
from bandit_core.policies import make_policy
from bandit_gui.jobs import driver as driving
from bandit_gui.jobs.driver import FLAT_OUT, GameDriver
from bandit_gui.jobs.threads import finish_background_work, in_background

SETUP = Setup.build(machines=MILLER_MACHINES, players=[{"policy": "ucb1"}])


@pytest.fixture
def owner(qapp):
    return QObject()


@pytest.fixture
def driver(owner):
    driver = GameDriver(owner)
    driver.set_game(Game(SETUP, limit=5000))
    yield driver
    driver.stop()


@pytest.mark.parametrize(("speed", "rounds"), [(1, 3), (20, 41)])
def test_two_seconds_at_a_speed(driver, monkeypatch, speed, rounds):
    now = 0.0
    monkeypatch.setattr(driving, "perf_counter", lambda: now)
    driver.speed = speed
    driver.run()
    for _ in range(128):
        now += 1 / 64
        driver.tick()
    assert driver.game.rounds == rounds


def test_it_stops_exactly_where_asked_and_at_the_end(driver, qtbot):
    driver.speed = FLAT_OUT
    driver.run(until=777)
    qtbot.waitUntil(lambda: not driver.running)
    assert driver.game.rounds == 777
    with qtbot.waitSignal(driver.ended):
        driver.run()
    assert (driver.game.rounds, driver.running) == (5000, False)


def test_a_late_player_catches_up_over_several_frames(driver, qtbot):
    driver.game.advance(5000)
    late = driver.game.add_player(make_policy("softmax"))
    driver.catch_up()
    driver.tick()
    assert 0 < late.rounds < 5000
    qtbot.waitUntil(lambda: late.rounds == 5000)


def test_background_work_runs_elsewhere_and_reports_here(owner, qtbot):
    threads = []
    in_background(
        owner, threading.get_ident, lambda there: threads.extend([there, threading.get_ident()])
    )
    qtbot.waitUntil(lambda: bool(threads))
    assert threads[0] != threads[1] == threading.get_ident()


def test_background_failures_are_reported_and_cancelled_work_is_not(owner):
    reports = []
    in_background(owner, lambda: 1 / 0, failed=reports.append)
    in_background(owner, lambda: "stale", reports.append).cancel()
    finish_background_work()
    assert [type(report) for report in reports] == [ZeroDivisionError]
