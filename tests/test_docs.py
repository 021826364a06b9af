"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from bandit_core.duel import match
from bandit_core.duel.ladder import find_challenge
from bandit_core.game.saved import save_game
from bandit_core.lab import run_experiment

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PROGRAM = [sys.executable, str(ROOT / "main.py")]
AS_A_SCRIPT = [sys.executable, "-X", "utf8", "block.py"]  # A pipe on Windows would refuse ε.
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.M | re.S)
NAMED_CODE = re.compile(r"`(\w+\.py)`:\n\n```python\n(.*?)^```", re.M | re.S)


def examples(page):
    blocks = BLOCK.findall(page.read_text("utf-8"))
    # A lesson is no set-up; the tests of lesson files load that one.
    return [(kind, code) for kind, code in blocks if kind != "text" and "[[steps]]" not in code]


def run(command):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"


def opens_the_window(words):
    sets_a_challenge = {"--code", "--save"} & set(words)
    return not words or words[0].startswith("-") or (words[0] == "duel" and not sets_a_challenge)


def hand_in_a_game(folder):
    game = match.start_duel(find_challenge("warm-up").deal(seed=1))
    while not game.finished:
        match.pull(game, 0)
    folder.mkdir()
    save_game(game, folder / "student.bandit")


@pytest.mark.parametrize("page", [*filter(examples, PAGES)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, blocks = page.read_text("utf-8"), examples(page)
    hand_in_a_game(tmp_path / "returns")
    Path("submissions").mkdir()
    Path("submissions/student.py").write_text("def choose(t):\n    return 0\n", "utf-8")
    for name, code in NAMED_CODE.findall(text):
        Path(name).write_text(code, "utf-8")
    for kind, code in blocks:
        if kind in ("csv", "toml"):  # under whichever name the page gives it
            for name in {f"example.{kind}", *re.findall(rf"[` ](\w+\.{kind})\b", text)}:
                Path(name).write_text(code, "utf-8")
        if kind == "toml":
            assert run_experiment("example.toml", runs=10)[0].runs == 10
    for kind, code in blocks:
        if kind == "python":
            Path("block.py").write_text(code, "utf-8")
            as_a_policy = [*PROGRAM, "run", "miller-softmax", "--runs=10", "--policy=block.py"]
            run(as_a_policy if "def choose(" in code else AS_A_SCRIPT)
        for line in code.splitlines() if kind == "sh" else ():
            program, *words = shlex.split(line, comments=True)
            if program.endswith("bandit-arcade") and not opens_the_window(words):
                run([*PROGRAM, *words])


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = BLOCK.sub("", page.read_text("utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            slugs = [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
            assert anchor in slugs, f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    linked = set(re.findall(r"\]\(docs/([\w-]+\.md)", PAGES[0].read_text("utf-8")))
    assert linked == {page.name for page in PAGES[1:]}
