"""Tables as tools export them are read rightly or questioned, and the keys on offer work."""

import re
import tomllib

import pytest

from bandit_core.config.setup import Setup
from bandit_core.config.toml import load_setup, save_setup, setup_table
from bandit_core.environment.machines import DataMachines
from bandit_core.game.game import Game
from bandit_core.game.saved import load_game, save_game
from bandit_core.tables import read_table
from bandit_core.tables.estimates import estimates

AB = {"A": 0.04, "B": 0.07}
TRIAL = {"A": 0.8, "B": 0.6}
TWO_BY_TWO = "arm,Recovered,Not recovered\nA,40,10\nB,30,20"
SIDEWAYS = "Metric,A,B\nVisitors,1200,1000\nConversions,48,70"
BLANKS = "Ad set,Impressions,Link clicks\nA,40,\nA,160,8\nB,100,2\nB,100,"


def means(path, **keys):
    return {each.name: round(each.mean, 4) for each in estimates(read_table(path, **keys))}


@pytest.fixture
def offers(refusal):
    """The sets of keys in the message that a table gets."""

    def keys(path, **given):
        lines = re.findall(r"^  (\w.*)", refusal(path, **given), re.MULTILINE)
        return [tomllib.loads(f"keys = {{{line}}}")["keys"] for line in lines]

    return keys


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (TWO_BY_TWO, TRIAL),
        (",Yes,No,Total\nA,40,10,50\nB,30,20,50\nTotal,70,30,100", TRIAL),
        ("group,False,True\nA,1152,48\nB,930,70", AB),
        (",A,B\nRecovered,40,30\nNot recovered,10,20", TRIAL),
        (SIDEWAYS, AB),
        ('Metric,A,B,Lift\nUsers,"1,200","1,000",\nOrders,48,70,46%\nOrder rate,4%,7%,75%', AB),
        ("Day,Metric,A,B\n1,Views,50,50\n1,Clicks,1,3\n2,Views,50,50\n2,Clicks,3,4", AB),
        ("Variant,Users,Converted users\nA,1200,48\nB,1000,70", AB),
        ("Ad name,Reach,Impr.,No. of clicks,Cost\nA,900,1200,48,20.5\nB,800,1000,70,18", AB),
        ("subject,trial,choice,reward\n1,1,1,0\n1,2,2,1\n2,1,1,1\n2,2,2,1", {"1": 0.5, "2": 1}),
        ("subject,group,arm,win\ns1,x,1,0\ns1,x,2,1\ns2,y,1,1\ns2,y,2,1", {"1": 0.5, "2": 1}),
    ],
)
def test_the_one_reading_on_offer_is_right(table, offers, text, expected):
    (keys,) = offers(table(text))
    assert means(table(text), **keys) == expected


@pytest.mark.parametrize(
    ("text", "one", "other"),
    [
        ("arm,Better,Same\nA,40,10\nB,30,20", TRIAL, {"A": 0.25, "B": 0.6667}),
        (
            "Campaign,# of Impressions,# of Clicks,# of Purchases\n"
            "A,50,1,0\nA,50,3,1\nB,50,3,1\nB,50,4,1",
            AB,
            {"A": 0.01, "B": 0.02},
        ),
        ("Kennzahl;A;B\nBesucher;1200;1000\nKäufe;48;70", AB, {"A": 624, "B": 535}),
        (BLANKS + "\nTotal,400,10", {"A": 0.04, "B": 0.01}, {"A": 0.05, "B": 0.02}),
        (BLANKS, {"A": 0.04, "B": 0.01}, {"A": 0.05, "B": 0.02}),
        ("button,clicked\nA,1\nA,\nB,1\nB,1", {"A": 0.5, "B": 1}, {"A": 1, "B": 1}),
        ("day,A,B\n1,1,\n2,,\n3,1,1\n4,,", {"A": 0.5, "B": 0.25}, {"A": 1, "B": 1}),
        ("A,B\n1,\n,\n\n1,1\n,1\n,\n", {"A": 0.5, "B": 0.5}, {"A": 1, "B": 1}),
        ("ad,revenue\nA,\nA,8\nB,\nB,\nB,9", {"A": 4, "B": 3}, {"A": 8, "B": 9}),
        ("A;B\n1.250;7", {"A": 1250, "B": 7}, {"A": 1.25, "B": 7}),
    ],
)
def test_where_two_readings_fit_both_are_offered(table, offers, text, one, other):
    found = [means(table(text), **keys) for keys in offers(table(text))]
    assert one in found and other in found


def test_an_offer_shows_its_machines(refusal):
    assert "A: 80% of 50; B: 60% of 50" in refusal(TWO_BY_TWO)


@pytest.mark.parametrize(
    "text",
    [
        "variant,metric,value\nA,visitors,1200\nA,orders,48\nB,visitors,1000\nB,orders,70",
        "variant,visitors,conversion rate\nA,1200,4%\nB,1000,7%",
        "group,n,mean,sd\nA,30,5.2,1.1\nB,30,6.1,1.4",
        "arm,outcome,Freq\nA,0,10\nB,0,20\nA,1,40\nB,1,30",
        "Date,Pageviews,Clicks\n2025-01-01,100,4\n2025-01-02,120,5",
    ],
)
def test_measures_are_not_taken_for_machines(refusal, text):
    assert "look like measures, not machines" in refusal(text)


@pytest.mark.parametrize(
    "names",
    [
        "clicks_A,clicks_B",
        "Discount,No discount",
        "Sales page,Landing page",
        "Win-back,Standard",
        "Option 1,Option 2",
    ],
)
def test_a_plain_wide_table_is_not_questioned(read, names):
    assert list(read(f"{names}\n5,3\n7,2\n9,1")) == names.split(",")


@pytest.mark.parametrize(
    "sheet",
    [
        lambda n: [["Day", "Visitors", "Orders"], [1, 50, 1], [2, 50, n - 1], ["Total", 100, n]],
        lambda n: [["Metric", "Value"], ["Visitors", 100], ["Orders", n]],
        lambda n: [["user", "converted"], *([i, int(i < n)] for i in range(100))],
    ],
)
def test_a_sheet_per_group(workbook, offers, sheet):
    path = workbook(A=sheet(4), B=sheet(7))
    (keys,) = offers(path)
    assert means(path, **keys) == AB


def test_one_group_s_sheet_is_not_read_as_wide(workbook, refusal):
    rows = [["Visitors", "Orders"], [50, 1], [60, 3]]
    assert "look like measures" in refusal(workbook(A=rows, B=rows), sheet="A")


def test_na_is_no_blank(table):
    path = table("ad,paid\nA,NA\nA,\nA,6\nB,1")
    assert means(path, machine="ad", reward="paid", blank=0) == {"A": 3, "B": 1}


def test_a_bad_sideways_count_is_named(refusal):
    keys = {"trials": "Visitors", "successes": "Conversions"}
    assert "row 3, column C (B): 7,000 successes" in refusal(SIDEWAYS + "00", **keys)
    assert 'Did you mean "Visitors"?' in refusal(SIDEWAYS, **keys | {"trials": "Vistors"})


def test_the_keys_survive_a_set_up_and_a_game(table, workbook, offers, tmp_path):
    rows = [["Visitors", "Orders"], [50, 1]]
    for source in (TWO_BY_TWO, TWO_BY_TWO[3:], SIDEWAYS, BLANKS, workbook(A=rows, B=rows)):
        path = table(source) if isinstance(source, str) else source
        machines = DataMachines.build(file=str(path), **offers(path)[0])
        save_setup(setup := Setup.build(machines=machines), tmp_path / "a.toml")
        assert load_setup(tmp_path / "a.toml").machines == machines
        save_game(Game(setup), tmp_path / "a.bandit")
        assert load_game(tmp_path / "a.bandit").setup.machines.changed(file=str(path)) == machines


def test_keys_that_are_not_set_are_not_saved(table):
    setup = Setup.build(machines={"kind": "data", "file": str(table("a,b\n1,2"))})
    assert set(setup_table(setup)["machines"]) == {"kind", "file", "replay"}
