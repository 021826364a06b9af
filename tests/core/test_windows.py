"""What differs on Windows. Elsewhere its ways are imitated, as far as they can be."""

import io
import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from threading import Timer
from zipfile import ZipFile

import pytest

from bandit_core import Game, InputError, files, load_setup
from bandit_core.cli import command_line
from bandit_core.cli.program import run
from bandit_core.game.saved import save_game
from bandit_core.report.spreadsheet import write_csv

SETUP = "rounds = 10\nruns = 2\n[machines]\nkind = 'bernoulli'\np = [0.2, 0.8]\n"
CODE = "# Zoë’s\r\ndef choose(t):\r\n    print('ε')\r\n    return 0\r\n"
EXPLAIN = ["explain", "miller-comparison", "--history", "1:1 2:0"]
windows_only = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")


@pytest.fixture(autouse=True)
def as_on_windows(monkeypatch, tmp_path):
    monkeypatch.setattr(files, "ON_WINDOWS", True)
    (folder := tmp_path / "Zoë's 班 [1]").mkdir()
    monkeypatch.chdir(folder)


def test_a_save_waits_for_a_scanner(held_open):
    write_csv(path := Path("a.csv"), [[1]])
    with held_open(path) as release:
        Timer(0.05, release).start()
        write_csv(path, [[2]])
    assert path.read_text("utf-8-sig") == "2\n"


@pytest.mark.slow
def test_a_file_that_stays_open_is_named_and_kept(held_open):
    write_csv(path := Path("a.csv"), [[1]])
    with held_open(path), pytest.raises(InputError, match=r"a\.csv.*open in another program"):
        write_csv(path, [[2]])
    assert path.read_text("utf-8-sig") == "1\n" and [*Path().iterdir()] == [path]


@contextmanager
def open_in_excel(path):
    import _winapi

    only_readers = 1
    handle = _winapi.CreateFile(
        str(path), _winapi.GENERIC_READ, only_readers, 0, _winapi.OPEN_EXISTING, 0, 0
    )
    yield
    _winapi.CloseHandle(handle)


@windows_only
@pytest.mark.slow
def test_an_open_gradebook_is_noticed_before_the_marking(capsys):
    Path("al.py").write_text(CODE, "utf-8")
    Path("marks.csv").touch()
    with open_in_excel("marks.csv"):
        assert run(["mark", "al.py", "--csv", "marks.csv"], None) == 2
    out, err = capsys.readouterr()
    assert not out and "open in another program" in err


@pytest.mark.parametrize(
    ("name", "stored"),
    [
        ("D:ucb?.py", "D_ucb_.py"),
        ("Con", "_Con"),
        ("aux.final.py", "_aux.final.py"),
        ("Smith Jr.", "Smith Jr_"),
        ("..", "._"),
        ("Conor 李.py", "Conor 李.py"),
    ],
)
def test_names_that_windows_refuses(name, stored):
    assert files.storable(name) == stored


@pytest.mark.slow
def test_a_class_from_other_systems_is_marked(capsys):
    Path("s.toml").write_text(SETUP)
    with ZipFile("class 1.zip", "w") as archive:
        archive.writestr("Con/aux.py", CODE.encode("cp1252", "replace"))
        archive.writestr("Zoë 李/week 1./is it ucb?.py", CODE.encode("utf-8-sig"))
        archive.writestr("Bo/try 2: final.py", "import matplotlib.pyplot\r\n" + CODE)
    words = ["mark", "class 1.zip", "--setup", "s.toml", "--feedback", "out", "--json"]
    assert run(words, None) == 0
    rows = json.loads(capsys.readouterr().out)["submissions"]
    assert [row["detail"] for row in rows if row["result"] != "pass"] == []
    assert [row["regret"]["mean"] for row in rows] == pytest.approx([6, 6, 6])
    assert rows[0]["file"] == "Bo/try 2: final.py"
    assert {path.name for path in Path("out").iterdir()} == {"Bo.txt", "_Con.txt", "Zoë_李.txt"}


def test_redirected_output_is_utf_8(monkeypatch):
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written := io.BytesIO(), "cp1252"))
    assert run(EXPLAIN, None) == 0
    assert "ε-greedy" in written.getvalue().decode()


def test_a_command_needs_no_console(monkeypatch):
    save_game(Game(load_setup("miller-epsilon")), Path("a.bandit"))
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    assert run(["score", "a.bandit", "--csv", "marks.csv"], None) == 0
    assert Path("marks.csv").exists()
    assert run([], lambda launch: 0) == 0
    assert run(["score", "missing.bandit"], None) == 2


def test_score_expands_a_pattern(capsys):
    for name in ("al.bandit", "bo.bandit"):
        save_game(Game(load_setup("miller-epsilon")), Path(name))
    assert run(["score", "al.bandit", "bo.bandit"], None) == 0
    listed = capsys.readouterr()
    assert run(["score", "*.bandit"], None) == 0
    assert capsys.readouterr() == listed
    assert run(["score", str(Path("*.bandit").absolute())], None) == 0


def test_a_suggested_command_suits_command_prompt(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        line = command_line("check", r"C:\a\b.py", "my R&D.py", "x=[1,2]")
    assert line == r'bandit-arcade check C:\a\b.py "my R&D.py" "x=[1,2]"'


@windows_only
@pytest.mark.slow
def test_numba_finds_the_visual_cpp_runtime_in_qts_wheel():
    code = "import bandit_core, ctypes; ctypes.CDLL('shiboken6.abi3.dll'); import numba"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
