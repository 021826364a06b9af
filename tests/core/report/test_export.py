import csv

import matplotlib.image
import pytest

from bandit_core import InputError, Setup, load_setup, run_experiment, save_figure, save_results
from bandit_core.report.export import SHEETS, USUAL_PLOTS, figure_files, save_sheet
from bandit_core.report.figure import add_legend, styled_figure
from bandit_core.report.manifest import MANIFEST_FILE
from bandit_core.report.spreadsheet import write_csv


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_text_stays_text_and_numbers_stay_numbers(tmp_path):
    cells = ["=1+1", "\t@x", "-2", -2.5, "李雷", 'a,"b"\n', None, float("nan")]
    write_csv(path := tmp_path / "a.csv", [cells, [1]])
    assert path.read_bytes().count(b"\xef\xbb\xbf") == 1
    assert rows(path)[0] == ["'=1+1", "'\t@x", "'-2", "-2.5", "李雷", 'a,"b"\n', "", ""]


@pytest.mark.slow
def test_a_legend_keeps_users_text():
    with styled_figure((7, 5)) as figure:
        add_legend(figure, figure.subplots().plot([1, 2]), ["_$x$"])
    [text] = figure.legends[0].get_texts()
    assert (text.get_text(), text.get_parse_math()) == ("_$x$", False)


@pytest.mark.parametrize(
    ("suffix", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("PDF", b"%PDF")]
)
def test_each_format(fixed, tmp_path, suffix, start):
    save_figure(fixed, path := tmp_path / f"a.{suffix}", plot="pulls")
    assert path.read_bytes().startswith(start)


@pytest.mark.slow
@pytest.mark.parametrize("plot", USUAL_PLOTS)
def test_log_axes_survive_zeros_and_a_single_run(fixed, tmp_path, plot):
    results = run_experiment(fixed.setup, runs=1)
    save_figure(results, path := tmp_path / "a.png", plot=plot, log_x=True, log_y=True)
    assert matplotlib.image.imread(path).std() > 0.02


def test_sheets_by_hand(fixed, tmp_path):
    for name in ("totals.csv", "curves.csv", "machines.csv"):
        save_sheet(fixed, name, tmp_path / name)
    totals = dict(zip(*rows(tmp_path / "totals.csv")[:2], strict=True))
    keys = "player", "place", "reward", "regret", "best_share", "recovery_rounds"
    assert [totals[key] for key in keys] == ["'=1+1", "2", "18", "12", "0.4", "0"]
    assert rows(tmp_path / "curves.csv")[7][:8] == ["7", "3", "3", "0", "12", "0", "1", "0"]
    assert rows(tmp_path / "machines.csv")[1] == ["1", "'=1+1", "10", "0", "4", "0"]


def test_the_exported_setup_reproduces_the_results(tmp_path):
    results = run_experiment("leiden", runs=5, rounds=40, seed=9)
    save_results(results, tmp_path, formats=())
    again = run_experiment(tmp_path / "setup.toml")
    assert again.setup == results.setup
    assert [player.reward for player in again] == [player.reward for player in results]


def test_other_results_are_never_replaced_silently(fixed, tmp_path):
    save_results(fixed, tmp_path, formats=())
    save_results(fixed, tmp_path, formats=())
    before, other = (tmp_path / "totals.csv").read_bytes(), run_experiment(fixed.setup, rounds=8)
    with pytest.raises(InputError, match=r"setup\.toml: belongs to other results"):
        save_results(other, tmp_path, formats=())
    assert (tmp_path / "totals.csv").read_bytes() == before
    save_results(other, tmp_path, formats=(), replace=True)
    (tmp_path / "totals.csv").write_bytes(before)  # as after a change to an own policy
    with pytest.raises(InputError, match=r"totals\.csv"):
        save_results(other, tmp_path, formats=())


def test_a_strangers_figure_is_left_alone(fixed, tmp_path):
    (tmp_path / "regret.png").write_text("mine")
    with pytest.raises(InputError, match=r"regret\.png"):
        save_results(fixed, tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["regret.png"]


def test_the_courses_figures_come_first():
    names = list(figure_files(load_setup("sutton-barto-2-3"), ["svg"]))
    assert names == ["1-best-share.svg", "reward.svg", "regret.svg", "pulls.svg", "spread.svg"]


def listing(folder):
    return {path.name for path in folder.iterdir()} - {MANIFEST_FILE}


@pytest.fixture
def one_figure(monkeypatch):
    """Drawing is slow, so only the regret is drawn unasked."""
    monkeypatch.setattr("bandit_core.report.export.USUAL_PLOTS", ["regret"])


@pytest.mark.slow
@pytest.mark.usefixtures("one_figure")
@pytest.mark.parametrize("manifest", [True, False], ids=["today's", "from 0.1.0"])
def test_replacing_deletes_our_stale_figures_and_nothing_else(fixed, tmp_path, manifest):
    titled = run_experiment(fixed.setup.changed(figures=[{"plot": "pulls", "title": "Old"}]))
    save_results(titled, tmp_path, formats=["svg", "pdf", "png"])
    if not manifest:
        (tmp_path / MANIFEST_FILE).unlink()
    (tmp_path / "2-kept.svg").write_bytes((tmp_path / "regret.svg").read_bytes())
    (tmp_path / "regret.pdf").write_text("annotated")
    save_results(run_experiment(fixed.setup, rounds=8), tmp_path, replace=True)
    assert listing(tmp_path) == {*SHEETS, "setup.toml", "regret.png", "regret.pdf", "2-kept.svg"}


@pytest.mark.parametrize("name", ["machines.csv", "setup.toml"])
def test_replacing_never_overwrites_what_the_user_wrote(fixed, tmp_path, name):
    save_results(fixed, tmp_path, formats=())
    (tmp_path / name).write_text("# mine")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(InputError, match=f"{name}: it is not as Bandit Arcade wrote it"):
        save_results(run_experiment(fixed.setup, rounds=8), tmp_path, formats=(), replace=True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_no_export_replaces_the_table_that_it_came_from(tmp_path):
    (table := tmp_path / "machines.csv").write_text("a,b\n1,2\n3,5\n")
    machines = {"kind": "data", "file": str(table)}
    setup = Setup.build(machines=machines, players=[{"policy": "oracle"}], runs=2, rounds=5)
    results = run_experiment(setup)
    with pytest.raises(InputError, match="is an input"):
        save_results(results, tmp_path, replace=True)
    with pytest.raises(InputError, match="is an input"):
        save_sheet(results, "totals.csv", table)
    assert (listing(tmp_path), table.read_text()) == ({"machines.csv"}, "a,b\n1,2\n3,5\n")
