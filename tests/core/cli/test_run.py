import json
import signal
import subprocess
import sys

import pytest

from bandit_core import preset_names, run_experiment
from bandit_core.report.latex import latex_table
from bandit_gui.__main__ import main

SETUP = '[machines]\nkind = "bernoulli"\np = [0.2, 0.7]\n\n[[players]]\npolicy = "ucb1"\n'


@pytest.fixture
def run(capsys):
    def call(*words):
        status = main(["run", *map(str, words)])
        return status, *capsys.readouterr()

    return call


def test_presets_are_listed_name_first(capsys):
    assert main(["presets"]) == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == preset_names()


def test_json_is_the_engines_result_in_file_order(run):
    status, out, _ = run("miller-softmax", "--runs", 20, "--rounds", 50, "--seed", 3, "--json")
    players = json.loads(out)["players"]
    first = run_experiment("miller-softmax", runs=20, rounds=50, seed=3)[0]
    assert status == 0
    assert [player["params"] for player in players] == [{"tau": t} for t in (1, 1.1, 1.5, 2)]
    assert players[0] == {
        "label": "Softmax (τ = 1)",
        "policy": "softmax",
        "params": {"tau": 1},
        **{name: vars(getattr(first, name)) for name in ("reward", "regret", "best_share")},
    }


def test_json_has_error_and_stopped_for_an_error_figure(run, tmp_path):
    (file := tmp_path / "a.toml").write_text(f'{SETUP}[[figures]]\nplot = "error"\n')
    [player] = json.loads(run(file, "--runs", 20, "--json")[1])["players"]
    assert (player["error"]["mean"], player["stopped"]["mean"]) == (0, 1000)
    assert player["error"]["high"] == pytest.approx(3.8415 / 23.8415, rel=1e-4)


def test_json_says_what_was_left_out_of_a_labelled_table(run, tmp_path):
    rows = (f"{n % 3},7,{'ab'[n % 2]}\n" for n in range(30))
    (tmp_path / "a.csv").write_text("".join(["size,year,kind\n", *rows]))
    (file := tmp_path / "a.toml").write_text(
        '[machines]\nkind = "data"\nfile = "a.csv"\nlabel = "kind"\n[[players]]\npolicy = "ucb1"'
    )
    [note] = json.loads(run(file, "--runs", 2, "--json")[1])["notes"]
    assert note.startswith("Left out for being the same") and "year" in note


@pytest.mark.parametrize(
    ("vary", "note"),
    [("delay", "rounds 11 to 20 are scored"), ("rounds", "the scored rounds differ")],
)
def test_the_table_of_all_problems_says_which_rounds_are_scored(run, tmp_path, vary, note):
    keys = f"rounds = 20\nruns = 2\nwindow = [11, 20]\nvary.{vary} = [10, 40]\n"
    (file := tmp_path / "a.toml").write_text(keys + SETUP)
    assert note in run(file)[1].splitlines()[-1]
    assert note in latex_table(run_experiment(file)).splitlines()[0]


def test_a_single_run_prints_no_nan(run):
    assert json.loads(run("leiden", "--runs", 1, "--json")[1])["players"][0]["reward"]["se"] is None
    assert "nan" not in run("miller-comparison-drift", "--runs", 1)[1].lower()


def test_the_table_keeps_users_text_and_gives_recovery(run, tmp_path):
    drift = '[[drift]]\nkind = "switch"\nafter = 990\np = [0.7, 0.2]\n'
    (file := tmp_path / "a.toml").write_text(f'{SETUP}label = "[bold]:smile:"\n{drift}')
    out = run(file, "--runs", 50)[1]
    assert "[bold]:smile:" in out
    assert "never" in out


def test_a_setup_from_notepad_opens(run, tmp_path):
    (clean := tmp_path / "a.toml").write_text(SETUP)
    (saved := tmp_path / "b.toml").write_bytes(SETUP.replace("\n", "\r\n").encode("utf-8-sig"))
    assert run(saved, "--runs", 5, "--json") == run(clean, "--runs", 5, "--json")


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (SETUP.replace("ucb1", "ubc1"), 'Did you mean "ucb1"'),
        ("ronds = 5\n" + SETUP, 'Did you mean "rounds"'),
        (SETUP.replace("0.7", "70"), "machines.p[2]: a chance lies between 0 and 1"),
        (SETUP.replace("0.7", "nan"), "machines.p[2]"),
        (SETUP.replace('"ucb1"', '"softmax"\ntau = []'), "tau: the list is empty"),
        (SETUP + '[[drift]]\nkind = "switch"\nafter = 5\np = [0, 0, 1]', "drift[1]: p has 3"),
        (SETUP.replace('"ucb1"', "“ucb1”"), "straight quotes"),
        (SETUP.replace('"ucb1"', "ucb1"), "policy = ucb1\nPut text in double quotes"),
        (SETUP + "initial = 0,5", "decimal point"),
        (SETUP.replace("= [", "=\u00a0["), "no-break space"),
        (SETUP.replace("\n", "\r"), "carriage return"),
        (SETUP.partition("[[")[0], "players: there are none"),
    ],
)
def test_bad_input_names_the_file_and_the_field(run, tmp_path, text, told):
    (file := tmp_path / "bad.toml").write_text(text, "utf-8")
    status, out, err = run(file, "--json")
    assert (status, out) == (2, "")
    assert "bad.toml" in err
    assert told in err


def test_an_option_past_its_limit_is_refused(run):
    status, _, err = run("leiden", "--runs", 10**6 + 1)
    assert status == 2
    assert "runs: must be at most 1,000,000" in err


def test_out_writes_figures_and_refuses_other_results_before_playing(run, tmp_path):
    small = "miller-epsilon", "--rounds", 20, "--out", tmp_path
    status, out, _ = run(*small, "--runs", 5, "--json")
    assert status == 0
    assert json.loads(out)
    names = {path.name for path in tmp_path.iterdir()}
    assert {"1-reward.png", "parameter.png", "totals.csv", "curves.csv", "setup.toml"} <= names
    status, out, err = run(*small, "--runs", 6)
    assert (status, out) == (2, "")
    assert "--force" in err


def test_a_table_gives_sample_sizes_and_the_gain(run, tmp_path):
    (tmp_path / "ads.csv").write_text("ad,views,clicks\nA,1000,100\nB,2000,600\n")
    machines = (
        'kind = "data"\nfile = "ads.csv"\nmachine = "ad"\ntrials = "views"\nsuccesses = "clicks"'
    )
    (file := tmp_path / "a.toml").write_text(
        f'[machines]\n{machines}\n[[players]]\npolicy = "oracle"'
    )
    out = run(file)[1]
    assert "8.29% to 12.02%" in out
    assert float(out.partition("would have gained ")[2].split()[0]) == pytest.approx(100, abs=1.5)
    gain = json.loads(run(file, "--json")[1])["players"][0]["gain"]
    assert 80 < gain["low"] < 90 < gain["mean"] < 110 < gain["high"] < 120


@pytest.mark.slow
def test_an_own_policy_joins_the_players(run, tmp_path, capsys):
    main(["new-policy", str(file := tmp_path / "joiner.py")])
    capsys.readouterr()
    out = run("miller-comparison", "--runs", 4, "--rounds", 20, "--policy", file, "--json")[1]
    assert json.loads(out)["players"][-1]["policy"] == "joiner"


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_is_clean(tmp_path):
    words = ["run", "miller-comparison", "--rounds", "10000000", "--out", str(tmp_path / "out")]
    code = f"""
import threading, time
from bandit_core.report.latex import latex_table
from bandit_gui.__main__ import main

def announce():
    while threading.active_count() < 3:  # until the batch has a thread
        time.sleep(0.01)
    print(flush=True)

threading.Thread(target=announce, daemon=True).start()
raise SystemExit(main({words}))
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], text=True, **pipes) as child:
        child.stdout.readline()
        child.send_signal(signal.SIGINT)
        assert child.communicate(timeout=60)[1].strip() == "bandit-arcade: interrupted"
    assert child.returncode == 130
    assert not list((tmp_path / "out").iterdir())


@pytest.mark.parametrize(("name", "advice"), [("ab.CSV", 'kind = "data"'), ("mine.py", "--policy")])
def test_a_table_or_a_policy_in_place_of_a_setup_is_shown_the_way(run, tmp_path, name, advice):
    (file := tmp_path / name).write_text("A,B\n1,0\n")
    status, _, err = run(file)
    assert status == 2
    assert advice in err


def test_force_never_replaces_the_setup_that_is_being_run(run, tmp_path, monkeypatch):
    monkeypatch.setattr("bandit_core.report.export.USUAL_PLOTS", [])
    text = 'runs = 2 # few\nrounds = 5\n[machines]\nkind = "bernoulli"\np = [0.1, 0.2]\n'
    (file := tmp_path / "setup.toml").write_text(text := text + '[[players]]\npolicy = "ucb1"\n')
    assert run(file, "--out", tmp_path, "--force")[0] == 0
    status, _, err = run(file, "--out", tmp_path, "--force", "--seed", 2)
    assert status == 2 and "is an input" in err
    assert file.read_text() == text and (tmp_path / "totals.csv").exists()
