"""new-policy, check and --policy on the command line."""

import json
import secrets
import subprocess
import sys
import time

import psutil
import pytest

from bandit_core.custom.hosts import close_hosts
from bandit_gui.__main__ import main


@pytest.fixture
def file(tmp_path, unloading, capfd):
    path = tmp_path / "mine.py"
    assert main(["new-policy", str(path)]) == 0
    capfd.readouterr()
    yield path
    close_hosts()


def test_new_policy_never_replaces_a_file(file, capfd):
    file.write_text("my homework")
    assert main(["new-policy", str(file)]) == 2
    assert "exists already" in capfd.readouterr().err
    assert file.read_text() == "my homework"


@pytest.mark.slow
def test_check_exits_0_on_agreement_and_1_on_a_difference(file, capfd):
    check = ["check", str(file), "--against", "epsilon-greedy"]
    assert main(check) == 0
    assert "agrees" in capfd.readouterr().out
    assert main([*check, "--set", "explore=others"]) == 1
    out = capfd.readouterr().out
    assert all(text in out for text in ("after the history", "Your chance", "90.0%"))


@pytest.mark.slow
def test_check_forgives_conventions_only_if_lenient(file, capfd):
    file.write_text("def choose(q): return q.argmax()")
    check = ["check", str(file), "--against", "greedy", "--rounds", "200"]
    assert main(check) == 1
    assert "only by convention" in capfd.readouterr().out
    assert main([*check, "--lenient", "--json"]) == 0
    found = json.loads(capfd.readouterr().out)
    assert (found["verdict"], found["conventions"]) == ("agrees", ["ties go to the first machine"])
    file.write_text("def choose(q): return q.argmin()")
    assert main([*check, "--lenient", "--json"]) == 1
    # After "1:1" alone, pulling machine 2 could be the convention of trying each once.
    assert json.loads(capfd.readouterr().out)["difference"]["history"] == "1:1 2:0"
    file.write_text("def choose(:")
    assert main([*check, "--json"]) == 2
    assert json.loads(capfd.readouterr().out)["verdict"] == "fails"


@pytest.mark.slow
def test_check_exits_3_when_unsure(file, capfd):
    file.write_text("import random\ndef choose(k): return random.randrange(k)")
    check = ["check", str(file), "--against", "epsilon-first", "--set", "explore_rounds=500"]
    assert main([*check, "--rounds", "400"]) == 3
    assert "unsure" in capfd.readouterr().out
    assert main(check) == 1


@pytest.mark.parametrize(
    ("source", "against", "message"),
    [
        ("def choose(:", ["ucb1"], "line 1: SyntaxError"),
        ("def choose(q): return len(q)", ["ucb1"], "line 1, round 1: choose returned 3"),
        ("def choose(): return 0", ["thomson"], 'Did you mean "thompson"'),
        ("def choose(): return 0", ["ucb", "--set", "c=-1"], "c: must be at least 0"),
        ("def choose(): return 0", ["ucb", "--rounds", "0"], "1 to 100,000 rounds"),
    ],
)
def test_check_exits_2_on_bad_input(file, capfd, source, against, message):
    file.write_text(source)
    assert main(["check", str(file), "--against", *against]) == 2
    assert message in capfd.readouterr().err


@pytest.mark.slow
def test_a_broken_file_is_refused_before_any_window(file):
    file.write_text("def choose(:")
    code = "import sys; from bandit_gui.__main__ import main; sys.exit(main())"
    words = [sys.executable, "-c", code, "--policy", str(file)]
    ended = subprocess.run(words, capture_output=True, text=True, timeout=30)
    assert ended.returncode == 2
    assert "line 1: SyntaxError" in ended.stderr


@pytest.mark.slow
def test_prints_stay_out_of_json(file, capfd):
    label = f"{secrets.token_hex(4)} in round"  # so that no kernel of it is in the cache at first
    file.write_text(f"print('loading')\ndef choose(t):\n    print({label!r}, t)\n    return 2\n")
    words = ["run", "miller-epsilon", "--runs", "2", "--rounds", "3", "--json"]
    for _ in ("compiled", "loaded"):
        assert main([*words, "--policy", str(file)]) == 0
        out, err = capfd.readouterr()
        assert json.loads(out)["players"][-1]["regret"]["mean"] == 0
        assert f"{label} 3" in err
        close_hosts()


@pytest.mark.slow
def test_a_host_in_an_endless_loop_dies_with_its_owner(file, tmp_path):
    note = tmp_path / "pid"
    source = f"    with open({str(note)!r}, 'w') as f: f.write(str(os.getpid()))\n"
    file.write_text(f"import os\ndef choose():\n{source}    while True: pass")
    code = (
        f"from bandit_gui.__main__ import main; main(['check', {str(file)!r}, '--against', 'ucb1'])"
    )
    with subprocess.Popen([sys.executable, "-c", code]) as owner:
        while owner.poll() is None and not (note.exists() and note.read_text()):
            time.sleep(0.05)
        host = psutil.Process(int(note.read_text()))
        owner.kill()
    psutil.wait_procs([host], timeout=3)
    assert not host.is_running() or host.status() == psutil.STATUS_ZOMBIE
