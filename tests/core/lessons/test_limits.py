"""What a lesson from someone else may read, and may ask for."""

import os
import sys

import pytest

from bandit_core.lessons import catalogue

TABLE = "A,B\n1,0\n0,0\n1,1\n"
COINS = 'machines = { kind = "bernoulli", p = [0.2, 0.8] }'
PLACES = {
    "setup": "[setup]\n{data}\n[[steps]]",
    "problem": "[setup]\n{coins}\n[[setup.Problems]]\n{data}\n[[steps]]",
    "step": "[setup]\n{coins}\n[[steps]]\n[steps.SETUP]\n{data}",
    "figure": "[setup]\n{coins}\nplayers=[{{policy='ucb1'}}]\n[[steps]]\n[steps.figure]\n{data}",
}
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links and pipes")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "lessons" / "data").mkdir(parents=True)
    for name in ("private.csv", "lessons/data/own.csv"):
        (tmp_path / name).write_text(TABLE)
    return tmp_path / "lessons"


def read(folder, text):
    (folder / "mine.toml").write_text(f"title = 'Mine'\n{text}\n")
    return catalogue.read_lesson(folder / "mine.toml")


def naming(file, place="setup"):
    return PLACES[place].format(coins=COINS, data=f"machines = {{kind = 'data', File = '{file}'}}")


@pytest.mark.parametrize("place", PLACES)
def test_only_a_table_in_its_own_folder_is_read(folder, place):
    assert read(folder, naming("data/own.csv", place)).problem == ""
    for file in ("../private.csv", folder.parent / "private.csv", "data", "absent.csv"):
        assert "in the lesson's own folder" in read(folder, naming(file, place)).problem


@posix
def test_a_link_to_elsewhere_and_a_pipe_are_not_read(folder):
    (folder / "link.csv").symlink_to("../private.csv")
    (folder / "up").symlink_to("..")
    os.mkfifo(folder / "pipe.csv")
    for file in ("link.csv", "up/private.csv", "pipe.csv"):
        assert "not an ordinary file" in read(folder, naming(file)).problem


@posix
def test_a_pipe_or_a_looping_link_in_the_folder_stops_no_other_lesson(folder):
    read(folder, naming("data/own.csv"))
    os.mkfifo(folder / "pipe.toml")
    (folder / "loop.toml").symlink_to("loop.toml")
    assert [bool(entry.problem) for entry in catalogue.own(folder)] == [True, False, True]


def test_steps_share_the_lessons_table_and_other_readings_add_up(folder, monkeypatch):
    monkeypatch.setattr("bandit_core.lessons.lesson.MAX_FILE_BYTES", 2 * len(TABLE) + 10)
    lesson = read(folder, naming("data/own.csv") + "\n[[steps]]\nsetup = {seed = 2}" * 9).lesson
    assert lesson.setup_at(9).machines.observed is lesson.setup.machines.observed
    again = "\n[[steps]]\nsetup.machines = {kind = 'data', file = 'data/own.csv'}"
    assert "MB in all" in read(folder, naming("data/own.csv") + again * 2).problem


@pytest.mark.parametrize(
    ("drift", "steps", "message"),
    [
        ("{kind = 'shuffle', every = 1}", "[[steps]]\nshow.round = 1000000", "show.round"),
        ("{kind = 'walk', sd = 0}," * 300, "[[steps]]\nsetup = {}\n" * 100, "inherit 30,000"),
        ("", "[[steps]]\nsetup = {}\n" * 101, "at most 100"),
    ],
    ids=["late round", "inherited drifts", "steps"],
)
def test_a_costly_lesson_is_refused(folder, drift, steps, message):
    assert message in read(folder, f"[setup]\n{COINS}\ndrift = [{drift}]\n{steps}").problem
