from dataclasses import replace
from pathlib import Path

import pytest

from bandit_core.config.toml import parse_toml
from bandit_core.errors import InputError
from bandit_core.lessons.lesson import Lesson
from bandit_core.lessons.scene import ALL_CONTROLS, departure, intended, offered, scene_at
from bandit_core.lessons.sliders import slid

MACHINES = 'machines = { kind = "bernoulli", p = [0.1, 0.3, 0.7, 0.2, 0.1], payout = 5 }'
PLAYERS = """players = [
    { policy = "epsilon-greedy", epsilon = [0.1, 0.2] },
    { policy = "sliding-window-ucb", window = 50, label = "Short" },
]"""


def lesson_of(*steps, players=PLAYERS, controls="controls = []"):
    text = f'title = "T"\n{controls}\n[setup]\n{MACHINES}\n{players}\n'
    text += "".join(f"[[steps]]\n{step}\n" for step in steps)
    return parse_toml(Lesson, text, "mine.toml", Path(), "lesson")


def test_a_step_opens_as_if_the_earlier_tasks_had_been_done():
    lesson = lesson_of(
        'show = { round = 20, phase = "update" }\n'
        'task = { text = "", action = "drift", round = 30, player = 2, set = { epsilon = 0.5 } }',
        "",
        "setup = {}",
    )
    replay = scene_at(lesson, 1).replay()
    assert (replay.round, replay.player.policy.epsilon) == (30, 0.5)
    assert [replay.game.environment.means(t)[2] for t in (20, 21)] == [3.5, 0]
    assert not scene_at(lesson, 2).replay().game.added_drifts


def test_a_task_that_asks_the_impossible_does_not_break_the_next_step():
    lesson = lesson_of('task = { text = "", set = { epsilon = 5 } }', "")
    assert scene_at(lesson, 1).replay().player.policy.epsilon == 0.1


def test_a_students_pulls_are_kept_or_else_made_for_them():
    lesson = lesson_of('task = { text = "", round = 7 }', "", "show.pulls = [2]", players="")
    left = {0: replace(scene_at(lesson, 0), pulls=(2, 2), drifts=(1,))}
    assert (scene_at(lesson, 1, left).pulls, scene_at(lesson, 1, left).drifts) == ((2, 2), ())
    assert scene_at(lesson, 1).pulls == (0, 1, 2, 3, 4, 0, 1)
    assert scene_at(lesson, 2, left).replay().player.ledger.regret[-1] == 2


@pytest.mark.parametrize(
    ("step", "before", "after"),
    [
        ("figure = {}", ("figure", None), ("figure", None)),
        ("figure = {}\nshow.round = 3\npredict.ask = '?'", ("decision", None), ("figure", None)),
        ("figure = {}\nshow.also = 'figure'", ("decision", "figure"), ("decision", "figure")),
        (
            "show.view = 'machines'\ncheck = { ask = '?', number = 1, then.also = 'regret' }",
            ("machines", None),
            ("machines", "regret"),
        ),
    ],
)
def test_what_takes_the_stage_before_and_after_a_question(step, before, after):
    lesson = lesson_of(step)
    opened = scene_at(lesson, 0)
    settled = opened.settled(lesson.steps[0])
    assert [(opened.view, opened.also), (settled.view, settled.also)] == [before, after]


@pytest.mark.parametrize(
    ("step", "controls"),
    [
        ("", set()),
        ("task = { text = '', round = 5, action = 'drift' }", {"step", "timeline", "drift"}),
        ("task = { text = '', action = 'luck', goal.below = 5 }", {"luck"}),
        ("task = { text = '', set.epsilon = 0.5 }", {"tabs"}),
        (
            "task = { text = '', action = 'find-exploring', set.epsilon = 0.5 }\n"
            "sliders = [{ parameter = 'epsilon', range = [0, 1] }]",
            set(),
        ),
    ],
)
def test_a_task_brings_the_controls_that_it_needs(step, controls):
    lesson = lesson_of(step)
    assert offered(lesson, lesson.steps[0], scene_at(lesson, 0)) == controls


def test_a_lesson_that_names_no_controls_has_them_all_but_notices_their_use():
    lesson = lesson_of("show.round = 9", controls="")
    step, scene = lesson.steps[0], scene_at(lesson, 0)
    allowed = intended(lesson, step, scene)
    assert offered(lesson, step, scene) == ALL_CONTROLS - {"luck"}
    assert departure(scene, scene, allowed) == ""
    assert departure(scene, replace(scene, round=10), allowed) == "This step is about round 9."
    assert "drifted" in departure(scene, replace(scene, drifts=(8,)), allowed)


def test_sliders_move_only_what_they_name():
    lesson = lesson_of(
        """sliders = [
            { parameter = "epsilon", player = 2, range = [0, 1] },
            { parameter = "window", player = 3, range = [5, 100] },
            { parameter = "payout", machine = [1, 2], range = [1, 9] },
        ]"""
    )
    sliders = lesson.steps[0].sliders
    assert [slider.first_value([lesson.setup]) for slider in sliders] == [0.2, 50, 5]
    moved = slid(lesson.setup, sliders, [0.7, 20.0, 9.0])
    first, second, third = moved.entrants()
    assert (first.policy.epsilon, second.label) == (0.1, "ε-greedy (ε = 0.7)")
    assert (third.label, third.policy.window) == ("Short", 20)
    assert moved.machines.payout == [9, 9, 5, 5, 5]


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("sliders = [{ parameter = 'epsilom', range = [0, 1] }]", 'Did you mean "epsilon"?'),
        (
            "sliders = [{ parameter = 'window', range = [5, 99] }]",
            'player 1 has no number "window"',
        ),
        ("sliders = [{ parameter = 'epsilon', range = [0, 2] }]", "sliders[1]: epsilon"),
        ("sliders = [{ parameter = 'epsilon', range = [0.5, 1] }]", "start that lies within"),
        ("sliders = [{ parameter = 'p', machine = 6, range = [0, 1] }]", "machine 6 has no"),
        ("sliders = [{ parameter = 'p', machine = [1, 6], range = [0, 1] }]", "machine 6 has no"),
        ("task = { text = '', goal = { measure = 'best', above = 0.5 } }", "read from a figure"),
        ("task = { text = '', goal = {} }", "give below, above or both"),
        ("text = '{q 6}'", "{q 6}: the machines count from 1 to 5"),
        ("text = '{slider 1}'", "{slider 1}: this step has no such slider"),
        ("show.view = 'figure'", "no figure to show"),
        ("show.pulls = [1]", "give the set-up no players"),
    ],
)
def test_a_faulty_step_is_named_with_its_mend(step, message):
    with pytest.raises(InputError) as raised:
        lesson_of(step)
    assert "steps[1]" in str(raised.value) and message in str(raised.value)
