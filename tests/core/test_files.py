import os

import pytest

from bandit_core import Game, InputError, load_setup, save_setup
from bandit_core.custom import write_template
from bandit_core.duel.sharing import save_challenge
from bandit_core.game.saved import save_game
from bandit_core.report.figure import PaperFigure
from bandit_core.report.spreadsheet import write_csv

WRITERS = {
    ".csv": lambda path: write_csv(path, [[1]]),
    ".toml": lambda path: save_setup(load_setup("leiden"), path),
    ".bandit": lambda path: save_game(Game(load_setup("miller-epsilon")), path),
    ".duel": lambda path: save_challenge(load_setup("miller-epsilon"), path),
    ".py": write_template,
    ".svg": lambda path: PaperFigure().save(path),
}


@pytest.mark.skipif(os.name == "nt", reason="needs links and FIFOs")
@pytest.mark.parametrize("suffix", WRITERS)
def test_nothing_replaces_a_file_of_another_kind(tmp_path, suffix):
    (book := tmp_path / "grades.xlsx").write_text("mine")
    (tmp_path / f"link{suffix}").symlink_to(book)
    (tmp_path / f"loop{suffix}").symlink_to(f"loop{suffix}")
    (tmp_path / f"folder{suffix}").mkdir()
    (tmp_path / f"locked{suffix}").write_text("mine")
    (tmp_path / f"locked{suffix}").chmod(0o444)
    os.mkfifo(tmp_path / f"pipe{suffix}")
    before = {path: path.lstat().st_ino for path in tmp_path.iterdir()}
    for path in before:
        with pytest.raises(InputError, match=path.name):
            WRITERS[suffix](path)
    assert {path: path.lstat().st_ino for path in tmp_path.iterdir()} == before
    assert book.read_text() == "mine"


@pytest.mark.skipif(os.name == "nt", reason="needs links")
def test_a_file_of_the_same_kind_is_replaced_through_its_link(tmp_path):
    (real := tmp_path / "real.CSV").write_text("old")
    (link := tmp_path / "link.csv").symlink_to(real)
    write_csv(link, [[1]])
    assert link.is_symlink() and real.read_text("utf-8-sig") == "1\n"
    with pytest.raises(InputError, match="is an input"):
        write_csv(link, [[2]], inputs=[real])


def test_an_empty_file_is_of_any_kind(tmp_path):
    (path := tmp_path / "tmp.x7Yq").touch()
    write_csv(path, [[1]])
    assert path.read_text("utf-8-sig") == "1\n"
