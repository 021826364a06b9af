from concurrent.futures import CancelledError
from dataclasses import replace

import pytest

from bandit_core.config.toml import load_setup, save_setup
from bandit_core.errors import InputError
from bandit_core.lab.table_setups import comparison_setup, game_setup
from bandit_core.tables.layout import Layout
from bandit_gui.features.table_import.preview import preview, scan_file


def guessed(path):
    (found,) = scan_file(path)
    return found.table, found.layouts[found.shape]


@pytest.mark.parametrize(
    ("text", "layout"),
    [
        ("day,Ad 1,Ad 2\n1,0,1\n2,1,1\n3,0,0", Layout(columns=["Ad 1", "Ad 2"])),
        (
            ",timestamp,item_id,position,click,score\n0,2019-11-24 00:03,14,3,0,0.2\n"
            "1,2019-11-24 00:04,10,3,1,0.2",
            Layout(machine="item_id", reward="click"),
        ),
        ("trial,choice,points\n1,2,40\n2,1,55\n3,2,41", Layout(machine="choice", reward="points")),
        ("Farbe;Umsatz\nrot;1,5\nblau;2\nrot;0\nrot;1", Layout(machine="Farbe", reward="Umsatz")),
        (
            "Clicks,Title,Impressions,CTR\n4,One,100,4%\n9,Two,90,10%",
            Layout(machine="Title", trials="Impressions", successes="Clicks"),
        ),
        (
            "Titel;Klicks;Aufrufe\nEins;4;100\nZwei;9;90",
            Layout(machine="Titel", trials="Aufrufe", successes="Klicks"),
        ),
    ],
)
def test_the_shape_and_columns_are_guessed(table, text, layout):
    assert guessed(table(text))[1] == layout


def test_notes_say_what_was_left_out(table):
    found = preview(*guessed(table("round,a,b\n1,5,3\n2,,3\nTotal,5,6\n")))
    assert found.notes == [
        'Not used as machines: "round".',
        "Row 4 sums up the others and is left out.",
        "1 empty cell is left out, not counted as zero.",
    ]


def test_a_saved_set_up_reads_the_same_machines_again(workbook, tmp_path):
    rows = [["Spring"], ["day", "a", "b"], [3, 1.5, 2], [1, 0, 4]]
    found = scan_file(workbook(March=[["x", "y"], [5, 7]], April=rows))[1]
    machines = preview(found.table, Layout(columns=["a", "b"], replay=True)).machines
    save_setup(game_setup(machines), tmp_path / "mine.toml")
    assert load_setup(tmp_path / "mine.toml").machines == machines


def test_more_machines_than_the_window_holds(table):
    text = "ad,paid\n" + "".join(f"m{i},1\n" for i in range(101))
    with pytest.raises(InputError, match="101 machines and the window holds 100"):
        preview(*guessed(table(text)))


def test_a_reading_can_be_abandoned(table):
    opened, layout = guessed(table("a,b\n1,2\n"))

    def stop():
        raise CancelledError

    with pytest.raises(CancelledError):
        preview(replace(opened, pause=stop), layout)


def test_the_comparison_lasts_as_long_as_the_test_did(table):
    machines = preview(*guessed(table("ad,views,clicks\nA,1500,4\nB,1700,9\n"))).machines
    setup = comparison_setup(machines)
    assert setup.rounds == 3200
    assert setup.players[-1].policy == "uniform"
