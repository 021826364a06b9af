import json
import zlib
from zipfile import ZipFile

import numpy as np
import pytest

from bandit_core.config.setup import Setup
from bandit_core.duel.codes import encode
from bandit_core.environment.machines import DataMachines
from bandit_core.errors import InputError
from bandit_core.game.game import Game
from bandit_core.game.saved import load_game, save_game
from bandit_core.lab import run_experiment
from bandit_core.lab.table_setups import comparison_setup
from bandit_core.policies import make_policy
from bandit_core.tables import read_table
from bandit_core.tables.gain import gains

PATIENTS = """id,Sex,Weight,Fee,Site,Dose
P1,male,60,$5,A,20.9
P2,Female,?,$5,A,21
P3,female,80,$8,A,NA
P4,NA,100,$8,A,49

P5,Female,80,$8,A,49.1
"""
CUT = {"label": "dose", "edges": [21, 49]}


def csv(**columns):
    rows = zip(*columns.values(), strict=True)
    return "\n".join(",".join(map(str, row)) for row in [columns, *rows])


@pytest.fixture
def machines(table):
    return lambda text, **keys: DataMachines.build(file=str(table(text)), **keys)


@pytest.fixture
def shoppers(machines):
    """The label follows from two columns together."""
    rng = np.random.default_rng(0)
    age, device = rng.integers(18, 80, 300), rng.choice(["phone", "laptop"], 300)
    ad = np.where(device == "phone", "Video", np.where(age > 50, "Text", "Banner"))
    return machines(csv(age=["", *age[1:]], device=device, ad=ad), label="ad")


def test_a_table_becomes_features_and_says_what_was_done(machines):
    found = machines(PATIENTS, **CUT)
    assert found.labels == ["Below 21", "21 to 49", "Above 49"]
    assert found.feature_names == ["constant", "Sex: Female", "Sex: male", "Weight", "Fee"]
    z, contexts = 1.5**0.5, found.context_arrays()
    rows = [[1, 0, 1, -z, -1], [1, 1, 0, 0, -1], [1, 0, 0, z, 1], [1, 1, 0, 0, 1]]
    np.testing.assert_allclose(contexts.rows, rows)
    assert contexts.labels.tolist() == [0, 1, 1, 2]
    assert found.describe_visitor(1) == [("Sex", "Female"), ("Weight", "missing"), ("Fee", "$5")]
    assert found.observed.labelled.notes == (
        'Row 4 has no label (empty or "NA") and is left out.',
        'Left out for looking like an ID, a date or free text: "id".',
        'Left out for being the same in every row: "Site".',
        'Missing numbers count as the column\'s mean: 1 in "Weight".',
        'Missing words set no feature: 1 in "Sex".',
    )


def test_other_spellings_give_the_same_machines(machines):
    european = "Trial 4\n\n" + PATIENTS.replace(",", ";").replace(".", ",").replace("?", "-")
    european = european.replace("P5;Female", "P5; Female.")
    assert (
        machines(european + "Total;;320;;;140", **CUT).observed
        == machines(PATIENTS, **CUT).observed
    )


def test_a_table_of_words_alone_and_signs_as_labels(machines):
    found = machines("sky,wind,y\nsun,no,+\nrain,yes,-\nsun,yes,-\nrain,?,+\n", label="y")
    assert (found.labels, found.feature_names[3:]) == (["+", "-"], ["wind: no", "wind: yes"])


LABELS = np.arange(60) % 3
NOISE = np.random.default_rng(1).normal(size=60).round(2)


@pytest.mark.parametrize(
    ("column", "reason"),
    [
        (np.random.default_rng(2).permutation(60) + 100, "ID"),
        ([f"2024-05-{n % 25 + 1}" for n in range(60)], "date"),
        ([f"{n % 25}-{n % 25 + 1}" for n in range(60)], None),
        (np.array(["low", "mid", "high"])[LABELS], "giving"),
        (["NA", *LABELS[1:]], "giving"),
        (np.array(["", "moved", "price"])[LABELS], "giving"),
        (LABELS * 10 + NOISE, "giving"),
        (LABELS + NOISE, None),
        (np.array(["a", "a", "b"])[LABELS], None),
    ],
)
def test_ids_and_giveaways_are_left_out_unless_chosen(table, column, reason):
    path = table(csv(x=NOISE, suspect=column, y=LABELS))
    found = read_table(path, label="y").labelled
    assert [column.name for column in found.columns] == (["x"] if reason else ["x", "suspect"])
    chosen = read_table(path, label="y", features=["suspect"]).labelled
    assert chosen.columns[0].name == "suspect"
    if reason:
        assert reason in found.notes[0] and reason in chosen.notes[0]


def test_a_footnote_is_no_label_and_a_lone_label_is_reported(table):
    text = csv(y=["ct", *np.array(["cat", "dog", "eel"])[LABELS[1:]]], a=NOISE, b=-NOISE)
    observed = read_table(table(f"{text}\nSource: survey"), label="y")
    assert observed.names == ("cat", "ct", "dog", "eel")
    assert observed.labelled.notes == (
        "Row 62 is a total or a footnote, and is left out.",
        'In one row only, so perhaps misspelt: "ct".',
    )


@pytest.mark.parametrize("rows", [6, 12, 40])
def test_unrelated_columns_are_not_taken_for_giveaways(table, rows):
    rng = np.random.default_rng(rows)
    columns = {f"n{i}": rng.normal(size=rows).round(2) for i in range(60)}
    columns |= {f"w{i}": rng.choice(["a", "b"], rows) for i in range(60)}
    found = read_table(table(csv(**columns, y=np.arange(rows) % 2)), label="y").labelled
    assert not any("giving" in note for note in found.notes)


@pytest.mark.parametrize(
    ("text", "keys", "cause"),
    [
        (csv(x=LABELS, y=NOISE), {}, "different numbers, and each would be a machine. Cut"),
        (csv(x=NOISE, y=[f"P{n}" for n in range(60)]), {}, "like an ID"),
        (csv(x=NOISE, y=LABELS), {"edges": [1, 5]}, 'no row falls in the band "Above 5"'),
        (csv(x=NOISE, y=LABELS), {"edges": [2, 1]}, "each above the one before"),
        (csv(x=NOISE, y=["a"] * 60), {}, '"a" is the only machine'),
        (csv(x=NOISE, y=LABELS), {"features": ["y"]}, "cannot be a feature too"),
        (csv(x=NOISE, y=LABELS), {"replay": True}, "replay: a table with a label"),
        (csv(x=LABELS, y=LABELS), {}, 'giving the label away: "x"'),
        (csv(x=[*NOISE[1:], "12 kg"], y=LABELS), {}, 'row 61, column A (x): "12 kg" is not'),
        (csv(**{f"x{n}": NOISE for n in range(200)}, y=LABELS), {}, "201 features, and the limit"),
    ],
    ids=range(10),
)
def test_a_refusal_names_its_cause(refusal, text, keys, cause):
    assert cause in refusal(text, label="y", **keys)


def test_without_keys_the_label_is_offered_unless_the_table_is_plainly_wide(refusal, read):
    species = np.array(["cat", "dog", "eel"])[LABELS]
    assert 'label = "species"' in refusal(csv(length=NOISE, width=-NOISE, species=species))
    assert list(read(csv(w=NOISE, x=-NOISE, y=LABELS))) == ["w", "x", "y"]


def test_each_run_meets_every_row_once_and_the_right_label_pays(shoppers):
    setup, orders = Setup(machines=shoppers), []
    contexts = shoppers.context_arrays()
    for environment in map(setup.environment, range(2)):
        orders.append([environment.visitors.visitor(t) for t in range(1, setup.rounds + 1)])
        for t, row in enumerate(orders[-1], 1):
            assert environment.context(t).tolist() == contexts.rows[row].tolist()
            paid = [environment.pay(t, machine) for machine in range(3)]
            assert paid == np.eye(3)[contexts.labels[row]].tolist()
    assert orders[0] != orders[1] and sorted(orders[0]) == sorted(orders[1]) == list(range(300))


@pytest.mark.parametrize("keys", [{}, {"delay": 3, "drift": [{"kind": "shuffle", "after": 99}]}])
def test_a_batch_plays_as_games_do(shoppers, keys):
    setup = comparison_setup(shoppers).changed(runs=2, **keys)
    for result in run_experiment(setup):
        pulls = []
        for run in range(2):
            game = Game(setup.changed(players=[]), person=None, run=run)
            player = game.add_player(result.policy)
            game.extend_to(setup.rounds)
            game.catch_up()
            pulls.append(np.bincount(player.ledger.choices, minlength=3))
            assert result.per_run["reward"][run] == player.ledger.rewards.sum()
        assert result.pulls.mean.tolist() == np.mean(pulls, axis=0).tolist()


def test_features_beat_a_blind_player(shoppers):
    results = run_experiment(comparison_setup(shoppers).changed(runs=20))
    linucb, thompson, blind = (result.totals["reward"].mean / 300 for result in results)
    assert min(linucb, thompson) > 0.85 and blind < 0.55
    assert gains(results) == []


@pytest.fixture
def saved(shoppers, tmp_path):
    game = Game(Setup(machines=shoppers), person=None)
    game.add_player(make_policy("linucb", {}))
    game.extend_to(50)
    game.catch_up()
    save_game(game, path := tmp_path / "game.bandit")
    (tmp_path / "table.csv").unlink()
    return game, path


def test_a_saved_game_goes_on_without_the_table(saved):
    games = saved[0], load_game(saved[1])
    for game in games:
        game.extend_to(300)
        game.catch_up()
    seen = [
        (
            game.setup.digest(),
            game.players[0].ledger.choices.tolist(),
            list(map(game.setup.machines.describe_visitor, range(300))),
            game.setup.machines.observed.labelled.notes,
        )
        for game in games
    ]
    assert seen[0] == seen[1]


@pytest.mark.parametrize(("place", "value"), [(0, 4), (1, np.inf), (2, 2), (None, 10**9)])
def test_a_damaged_table_is_refused(saved, place, value):
    with ZipFile(path := saved[1]) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    if place is None:
        header = json.loads(members["game.json"])
        header["table"]["visitors"]["rows"] = value
        members["game.json"] = json.dumps(header)
    else:
        numbers = np.frombuffer(zlib.decompress(members["visitors.bin"])).copy()
        numbers[place] = value
        members["visitors.bin"] = zlib.compress(numbers.tobytes())
    with ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    with pytest.raises(InputError, match=r"impossible numbers|cells of a labelled table"):
        load_game(path)


def test_a_challenge_code_does_not_drop_the_visitors(shoppers):
    with pytest.raises(InputError, match="labelled table"):
        encode(Setup(machines=shoppers))


def test_an_infinite_feature_is_refused_by_its_cell(refusal):
    text = PATIENTS.replace("P3,female,80,$8,A,NA", "P3,female,1e999,$8,A,30")
    assert 'row 4, column C (Weight): "1e999" is beyond' in refusal(text, **CUT)
