"""Marking, with real processes."""

import csv
import json
import os
import signal
import subprocess
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import psutil
import pytest

from bandit_core.cli.program import run
from bandit_core.config.toml import parse_setup
from bandit_core.custom import host
from bandit_core.errors import InputError
from bandit_core.homework.marking import Assignment, Mark, Regret, Thresholds, mark_class
from bandit_core.homework.messages import Finding
from bandit_core.homework.report import Gradebook
from bandit_core.homework.sites import Student
from bandit_core.homework.submissions import Handed, Submission, find_submissions
from bandit_core.lab import run_experiment

pytestmark = pytest.mark.slow

MAIN = Path(__file__).parents[3] / "main.py"
SETUP = "rounds = 40\nruns = 3\n{}\n[machines]\nkind = 'bernoulli'\np = [0.2, 0.8, 0.5]\n"
FIRST = "def choose(t):\n    return 0\n"
RANDOM = "import random\ndef choose(k):\n    return random.randrange(k)\n"
UCB1 = """
import math, random
def choose(q, n, t):
    if t <= len(q):
        return t - 1
    scores = [q[a] + math.sqrt(2 * math.log(t - 1) / n[a]) for a in range(len(q))]
    return random.choice([a for a, score in enumerate(scores) if score > max(scores) - 1e-12])
"""


def in_round_30(code):
    return f"import os, subprocess, sys, time\ndef choose(t):\n    if t == 30:\n        {code}\n    return 0"  # noqa: E501


def write(folder, files):
    for name, code in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(code, "utf-8")
    return folder


@pytest.fixture
def mark(tmp_path):
    def marks(files, setup=SETUP.format(""), **options):  # noqa: B008
        found = find_submissions(write(tmp_path / "class", files)).submissions
        batches = mark_class(found, Assignment(parse_setup(setup), **options))
        return {each.student.name: each for batch in batches for each in batch.values()}

    return marks


def test_regret_is_worked_out_from_the_pulls_on_each_problem(mark):
    setup = SETUP.format("window = [11, 40]") + "[vary]\ngap = [0.1, 0.5]"
    found = mark({"al.py": FIRST}, setup, runs=51)["al"]
    assert [regret.mean for regret in found.regrets] == pytest.approx([3, 15])


def test_a_fault_in_the_check_itself_fails_no_student(mark):
    code = "from bandit_core.custom.child import requests\n"
    code += "def choose(t):\n    requests.check = None\n    return 0"
    found = mark({"al.py": code}, against="ucb1")["al"]
    assert found.finding.verdict == "unsure"
    assert "check broke down" in found.detail
    assert found.regrets[0].mean == pytest.approx(40 * 0.6)


def test_a_policy_that_stops_gets_its_error_and_its_rounds(mark):
    stops = FIRST + "def stop(t):\n    return {} if t == 7 else None\n"
    marks = mark({"al.py": stops.format(1), "bo.py": stops.format(2), "cy.py": FIRST})
    assert [marks[name].stops for name in ("al", "bo", "cy")] == [{"": (0, 7)}, {"": (1, 7)}, {}]
    assert marks["al"].regrets[0].mean == pytest.approx(7 * 0.6)
    book = Gradebook(
        Handed(Path(), [], []), Assignment(parse_setup(SETUP.format(""))), Thresholds()
    )
    book.marks = {0: marks["bo"], 1: marks["cy"]}
    header, *rows = book._csv_rows()
    assert [row[header.index("error")] for row in rows] == [1, None]
    assert "after 7 rounds on average" in book.feedback(marks["bo"])


def test_a_policy_that_reads_the_context_is_marked_against_each_visitors_best(mark):
    setup = SETUP.format("delay = 2").replace("[0.2, 0.8, 0.5]", "[[1, 0], [0, 1]]")
    files = {"al.py": "def choose(context):\n    return context.argmax()\n", "bo.py": FIRST}
    marks = mark(files, setup + "contexts = ['a', 'b']")
    assert marks["al"].regrets[0].mean == 0 < marks["bo"].regrets[0].mean


def test_a_policy_meets_the_same_luck_as_in_the_lab(mark):
    setup = SETUP.format("").replace("'bernoulli'\np", "'gaussian'\nmean")
    setup += "[[players]]\npolicy = 'ucb1'"
    [regret] = mark({"al.py": UCB1}, setup)["al"].regrets
    expected = run_experiment(parse_setup(setup))[0].totals["regret"]
    assert regret == pytest.approx((expected.mean, expected.se))


@pytest.mark.parametrize(
    ("keys", "known"),
    [("", "t - 1"), ("delay = 3", "max(t - 4, 0)"), ("batch = 7", "(t - 1) // 7 * 7")],
)
def test_a_reward_reaches_the_process_only_when_it_is_due(mark, keys, known):
    code = f"def choose(n, t):\n    return 1 if sum(n) == {known} else 0"
    assert mark({"al.py": code}, SETUP.format(keys))["al"].regrets[0].mean == 0


@pytest.fixture
def sent(monkeypatch):
    calls, submit = [], host.Host.submit
    monkeypatch.setattr(
        host.Host, "submit", lambda self, call: calls.append(call) or submit(self, call)
    )
    return calls


def test_each_run_is_sent_its_own_contexts(mark, sent):
    setup = "rounds = 9\nruns = 2\n[machines]\nkind = 'linear'\ncount = 3\nfeatures = 2"
    assert mark({"al.py": FIRST}, setup)["al"].regrets
    runs = [parse_setup(setup).environment(run) for run in range(2)]
    expected = [[run.context(t).tolist() for run in runs] for t in range(1, 10)]
    assert [arguments[2] for name, arguments in sent if name == "choose"] == expected


def test_the_process_is_sent_neither_means_nor_seed(mark, sent):
    mark({"al.py": FIRST}, SETUP.format("seed = 918273").replace("0.8", "0.8642"))
    assert len(sent) > 40 and "918273" not in repr(sent) and "8642" not in repr(sent)


def test_a_process_that_cannot_start_fails_no_student(mark):
    with pytest.raises(OSError, match="cannot start: stopped for using over 5 MB"):
        mark({"al.py": FIRST}, megabytes=5)


def test_equal_code_gets_an_equal_mark(mark):
    code = RANDOM + "    \n" + "def start(k):\n    global first\n    first = hash('a') % k\n"
    code = code.replace("random.randrange(k)", "random.choice([first, random.randrange(k)])")
    marks = mark({"al/ucb.py": code, "bo/other name.py": code})
    assert marks["al"].regrets == marks["bo"].regrets and marks["al"].regrets[0].se > 0


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("def choose(:", "al.py, line 1: SyntaxError"),
        (in_round_30("1 / 0"), "al.py, line 4, round 30 of run 1: ZeroDivisionError"),
        (in_round_30("while True: pass"), "endless loop"),
        (in_round_30("sys.exit()"), "SystemExit"),
        (in_round_30("os._exit(0)"), "ended its process"),
        (in_round_30("input('Machine? ')"), "EOFError|input"),
        (in_round_30("hog = [b'x' * 10**6 for _ in range(400)]; time.sleep(9)"), "over 300 MB"),
        (in_round_30("return 3"), "no such machine"),
        ("#" * 10**6 + "\n" + FIRST, "al.py: too large"),
    ],
    ids=range(9),
)
def test_a_failure_costs_only_its_author(mark, monkeypatch, code, cause):
    monkeypatch.setattr(host, "LIMIT_SECONDS", 1 if "loop" in cause else 20)
    marks = mark({"al.py": code, "bo.py": FIRST}, megabytes=300)
    assert marks["al"].finding.verdict == "fails"
    assert any(words in marks["al"].detail for words in cause.split("|"))
    assert marks["bo"].regrets[0].mean == pytest.approx(24)


def test_code_that_is_slow_in_every_call_is_stopped(mark):
    busy = "def choose(t):\n    sum(range(10**6))\n    return 0"
    idle = "import time\ndef choose(t):\n    time.sleep(0.2)\n    return 0"
    marks = mark({"al.py": busy, "bo.py": idle}, seconds=0.2)
    assert "stopped after" in marks["al"].detail and "waiting" in marks["bo"].detail


@pytest.mark.parametrize("reply", ["[7, 7, 7]", "[0]", "'text'", "[-1, 0, 0]", "'x' * 10**6"])
def test_an_answer_that_is_no_pull_is_refused(mark, reply):
    code = in_round_30(f"sys.modules['__main__'].Work.choose = lambda *given: {reply}")
    assert "no answer" in mark({"al.py": code})["al"].detail


def test_it_runs_apart_and_leaves_nothing_behind(mark, tmp_path, monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "private")
    seen = tmp_path / "seen.json"
    sleeper = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)'], start_new_session=True)"  # noqa: E501
    facts = f"[{sleeper}.pid, os.getcwd(), os.listdir(), list(os.environ)]"
    code = in_round_30(f"import json; open({str(seen)!r}, 'w').write(json.dumps({facts}))")
    assert mark({"al.py": code}, runs=1)["al"].regrets[0].se is None
    pid, folder, files, environment = json.loads(seen.read_text())
    assert files == ["al.py"] and not Path(folder).exists() and "COURSE_TOKEN" not in environment
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


def test_the_file_to_mark_is_the_students_own(mark, tmp_path):
    helped = (
        "from tools import BEST\nfrom course import ZERO\ndef choose(t):\n    return BEST + ZERO"
    )
    files = {f"{name}/example.py": RANDOM for name in ("al", "bo", "cy")}
    files |= {"al/policy.py": helped, "al/tools.py": "BEST = 1", "al/plot.py": "print(1)"}
    files |= {"bo/policy.py": "def choose(:", "cy/one.py": FIRST, "cy/other.py": RANDOM + "#"}
    write(tmp_path, {"course.py": "ZERO = 0"})
    marks = mark(files | {"di/essay.pdf": ""}, provided=[tmp_path / "course.py"])
    assert (marks["al"].file, marks["al"].regrets[0].mean) == ("al/policy.py", 0)
    assert "SyntaxError" in marks["bo"].detail
    assert marks["cy"].note == "one.py was marked as a guess, not other.py."
    assert marks["di"].detail == "No .py or .ipynb file was handed in, only essay.pdf."
    assert mark({}, pattern="OTH*")["cy"].file == "cy/other.py"


def test_a_class_is_marked_with_the_lecturers_parameters_and_leniently(mark):
    code = """
import numpy as np
class Other:
    def select_arm(self): return 0
    def update(self, arm, reward): pass
class EpsilonGreedy:
    def __init__(self, n_arms, epsilon=0.0):
        self.epsilon, self.q, self.n = epsilon, np.zeros(n_arms), np.zeros(n_arms)
    def select_arm(self):
        explores = np.random.rand() < self.epsilon
        return np.random.randint(len(self.q)) if explores else np.argmax(self.q)
    def update(self, arm, reward):
        self.n[arm] += 1
        self.q[arm] += (reward - self.q[arm]) / self.n[arm]
"""
    asked = {"against": "epsilon-greedy", "params": {"epsilon": 0.5}}
    found = mark({"al.py": code}, **asked)["al"]
    assert found.finding.verdict == "agrees" and "first" in found.finding.conventions[0]
    assert found.regrets[0].mean < 20  # With its own ε it would never leave the first machine.
    assert mark({}, strict=True, **asked)["al"].finding.verdict == "differs"
    assert mark({}, class_name="Other")["al"].regrets[0].mean == pytest.approx(24)


def test_the_command_writes_the_gradebook_and_feedback(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, {"c/=al/a.py": UCB1, "c/bo/a.py": RANDOM, "s.toml": SETUP.format("")})
    words = "mark c --against ucb1 --setup s.toml --max-regret 11 --csv m.csv --feedback f --json"
    assert run(words.split(), None) == 0
    al, bo = json.loads(capsys.readouterr().out)["submissions"]
    assert (al["file"], al["verdict"], al["result"]) == ("=al/a.py", "agrees", "pass")
    assert (bo["verdict"], bo["result"]) == ("differs", "fail")
    rows = list(csv.DictReader(Path("m.csv").read_text("utf-8-sig").splitlines()))
    assert rows[0]["name"] == "'=al" and float(rows[0]["regret"]) == pytest.approx(
        al["regret"]["mean"]
    )
    assert "Result: fail, because it differs" in Path("f/bo.txt").read_text("utf-8")


@pytest.mark.skipif(os.name == "nt", reason="needs signals")
@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_keeps_the_rows_so_far(tmp_path):
    write(tmp_path, {"c/al.py": "", "c/bo.py": in_round_30("time.sleep(4)")})
    command = [sys.executable, MAIN, "mark", "c", "--csv", "m.csv", "--json"]
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job ignores it
    options = {"stdout": -1, "stderr": -1, "text": True, "preexec_fn": heed}
    with subprocess.Popen(command, cwd=tmp_path, **options) as marker:
        assert "1 of 2" in marker.stderr.readline()
        hosts = psutil.Process(marker.pid).children()
        marker.send_signal(signal.SIGINT)
        found = json.loads(marker.stdout.read())
    assert marker.returncode == 130 and not any(each.is_running() for each in hosts)
    assert [row["name"] for row in found["submissions"]] == ["al"] and found["unmarked"] == 1
    assert len((tmp_path / "m.csv").read_text("utf-8").splitlines()) == 2


def test_thresholds():
    assignment = Assignment(parse_setup(SETUP.format("") + "[vary]\ngap = [0.1, 0.5]"), 1, "ucb1")
    good = Mark(Student("al"), "", Finding("agrees", ""), (Regret(3, 0), Regret(8, 0)), {}, 20)
    unsure = replace(good, finding=Finding("unsure", ""))
    assert Thresholds([3, 8], 20).judge(good, assignment) == ("pass", [])
    assert Thresholds([5], 19).judge(good, assignment) == (
        "fail",
        ["its regret on gap = 0.5, 8.00, is over 5", "a pull takes 20.0 µs, over 19"],
    )
    barely = replace(good, regrets=(Regret(1234567.001, 0),), microseconds=60.04)
    assert Thresholds([1234567], 60).judge(barely, assignment)[1] == [
        "its regret on gap = 0.1, 1,234,567.001, is over 1234567",
        "a pull takes 60.04 µs, over 60",
    ]
    assert Thresholds().judge(unsure, assignment)[0] == "unsure"
    assert Thresholds([5]).judge(unsure, assignment)[0] == "fail"
    with pytest.raises(InputError, match="3 thresholds of regret for 2 problems"):
        Thresholds([1, 2, 3]).check(assignment)


def test_feedback_overwrites_only_feedback(tmp_path):
    students = [Student(name) for name in ("../Al", "al", "Bo")]
    handed = Handed(tmp_path / "class", [Submission(each, "") for each in students], [])
    marks = {n: Mark(each, "", Finding("fails", "")) for n, each in enumerate(students)}
    book = Gradebook(handed, Assignment(parse_setup(SETUP.format(""))), Thresholds(), marks)
    for _ in range(2):
        book.save_feedback(tmp_path / "out")
    assert sorted(os.listdir(tmp_path / "out")) == ["Al.txt", "Bo.txt", "al (2).txt"]  # noqa: PTH208
    write(tmp_path, {"out/Bo.txt": "My essay", "list.csv": "name,email"})
    with pytest.raises(InputError, match="holds something other"):
        book.save_feedback(tmp_path / "out")
    with pytest.raises(InputError, match="holds something other"):
        book.save_csv(tmp_path / "list.csv")
    with pytest.raises(InputError, match="there is no folder"):
        book.check_csv(tmp_path / "missing" / "marks.csv")
    with pytest.raises(InputError, match="among the submissions"):
        book.save_feedback(tmp_path / "class" / "Bo")


def test_the_gradebook_tells_namesakes_apart_and_says_what_happened(tmp_path):
    files = {
        "Jo Ng_1_assignsubmission_file_/a.py": UCB1.replace("log(t - 1)", "log(t)"),
        "Jo Ng_2_assignsubmission_file_/a.tar.xz": "",
        "Al_3_assignsubmission_file_/a.py": FIRST + "def stop():\n    return False",
    }
    handed = find_submissions(write(tmp_path, files))
    assignment = Assignment(parse_setup(SETUP.format("")), against="ucb1")
    book = Gradebook(handed, assignment, Thresholds())
    for marks in mark_class(handed.submissions, assignment):
        book.marks |= marks
    al, right, packed = book.rows
    assert [book.name(each.student) for each in book.rows] == ["Al", "Jo Ng (1)", "Jo Ng (2)"]
    assert al.regrets == (Regret(24, 0),) and "It never stops" in book.feedback(al)
    assert "a.py agrees with UCB1." in book.feedback(right)
    assert "If a.tar.xz holds code, unpack" in packed.detail
