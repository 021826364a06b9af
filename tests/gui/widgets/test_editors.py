import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemDelegate, QApplication

from bandit_core.environment.drift.recipes import MILLER_DRIFTED, MILLER_MACHINES
from bandit_core.environment.drift.spec import Ramp, Shuffle, Switch, Walk, scheduled
from bandit_core.environment.machines import MACHINE_KINDS, DataMachines
from bandit_core.errors import InputError
from bandit_core.tables.observed import Observed
from bandit_gui import theme
from bandit_gui.features.table_import import ask_for_table
from bandit_gui.features.table_import.dialog import TableImportDialog
from bandit_gui.widgets.drift_editor import DriftEditor, DriftSchedule
from bandit_gui.widgets.editor import Choice, EditorDialog
from bandit_gui.widgets.late_rewards import LateRewards
from bandit_gui.widgets.machine_editor import MachineEditor

TWO = (np.array([0.0, 1.0]),) * 2
DATA = DataMachines.build(file="ads.csv", observed=Observed(("A", "B"), TWO, TWO))
VISITED = MACHINE_KINDS["bernoulli"].build(
    p=[[0.7, 0.2, 0.1], [0.1, 0.8, 0.3]], contexts=["Morning", "Night"], shares=[3, 1]
)
PRIZES = MACHINE_KINDS["discrete"].build(values=[0, 5], weights=[[1, 2], [3, 4]])
MACHINES = [
    MILLER_MACHINES,
    MACHINE_KINDS["bernoulli"].build(p={"uniform": [0.0, 1.0]}, count=10),
    MACHINE_KINDS["bernoulli"].build(p=[1 / 3, 0.5], payout=[1, 2], names=["<b>Al", "李雷"]),
    MACHINE_KINDS["gaussian"].build(mean=0.0, count=3),
    MACHINE_KINDS["gaussian"].build(mean={"normal": [0.0, 1.0]}, count=10, sd=2.0),
    MACHINE_KINDS["poisson"].build(mean=[1, 2]),
    MACHINE_KINDS["exponential"].build(mean=[1, 2]),
    MACHINE_KINDS["discrete"].build(values=[-1, 10], weights=[[1, 2], [0.5, 0]]),
    MACHINE_KINDS["bernoulli"].build(p={"beta": [1.0, 8.0]}, count=4),
    MACHINE_KINDS["bernoulli"].build(p={"spaced": [0.1, 0.9]}, count=5),
    MACHINE_KINDS["poisson"].build(mean={"uniform": [1, 2]}, count=3, contexts=["a, b", "c"]),
    VISITED,
    MACHINE_KINDS["linear"].build(count=5, features=4, sd=0.1),
    MACHINE_KINDS["linear"].build(theta=[[1, -1 / 3, 1e-9], [0, 2, 1e9]], sd=[1, 2]),
    MACHINE_KINDS["mixed"].build(
        each=[
            {"kind": "bernoulli", "p": {"beta": [1, 2]}, "payout": 2},
            {"kind": "gaussian", "mean": -1e-7, "sd": 1 / 3},
            {"kind": "discrete", "values": [0, 5], "weights": [3, 1]},
        ]
    ),
    DATA,
]


@pytest.fixture
def editor(show):
    return show(MachineEditor(MILLER_MACHINES, ask_for_table), 400, 500)


def type_cell(qtbot, table, row, column, text, finish=True):
    table.setFocus()
    table.setCurrentCell(row, column)
    qtbot.keyClick(table, text[0])
    qtbot.keyClicks(QApplication.focusWidget(), text[1:])
    if finish:
        qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
        QApplication.processEvents()


@pytest.mark.parametrize("machines", MACHINES)
def test_machines_survive_the_editor(qtbot, editor, machines):
    with qtbot.assertNotEmitted(editor.changed):
        editor.set_machines(machines)
    assert editor.machines() is machines
    if machines is not DATA:
        typed = editor.typed.machines()
        assert (typed.labels, typed.feature_names) == (machines.labels, machines.feature_names)
        for arrays in ("arrays", "context_arrays"):
            np.testing.assert_equal(getattr(typed, arrays)(), getattr(machines, arrays)())


def pick(choice, value):
    choice.choose(value)
    choice.activated.emit(choice.currentIndex())


def test_plain_machines_gain_contexts_and_lose_them_again(qtbot, editor, type_into):
    page = editor.typed
    assert not page.has_contexts.isVisible() and not page.contexts.isVisible()
    pick(page.deal.choice, "contexts")
    type_into(page.context_count, "3")
    type_cell(qtbot, page.contexts, 2, 0, "Night")
    type_cell(qtbot, page.table, 4, 5, "0.99")
    type_into(page.context_count, "2")
    type_into(page.count, "6")
    type_into(page.context_count, "3")
    machines = editor.machines()
    assert machines.contexts == ["Context 1", "Context 2", "Night"]
    assert (np.shape(machines.p), machines.p[2][4], machines.shares) == ((3, 6), 0.99, None)
    type_into(page.count, "5")
    pick(page.deal.choice, "fixed")
    assert editor.machines() is MILLER_MACHINES


def test_each_way_to_deal_starts_valid_and_keeps_its_numbers(editor, type_into):
    deal = editor.typed.deal
    pick(deal.choice, "beta")
    type_into(deal.ends[1], "8")
    pick(deal.choice, "spaced")
    assert editor.machines().levels == [0.1, 0.3, 0.5, 0.7, 0.9]
    pick(deal.choice, "beta")
    assert editor.machines().p.beta == [2, 8]


def test_one_mixed_machine_changes_its_kind(qtbot, editor):
    editor.kind.choose("mixed")
    pick(editor.typed.table.cellWidget(0, 2), "poisson")
    type_cell(qtbot, editor.typed.table, 0, 3, "mean 4")
    assert editor.problem.startswith("Numbers of machine 1: write")
    type_cell(qtbot, editor.typed.table, 0, 3, "mean = 4")
    assert editor.machines().each[0] == {"kind": "poisson", "mean": 4}


def test_linear_machines_keep_their_weights_when_a_feature_is_added(editor, type_into):
    editor.set_machines(MACHINE_KINDS["linear"].build(theta=[[5, 6], [7, 8]]))
    type_into(editor.typed.features, "3")
    assert [(row[:2], len(row)) for row in editor.machines().theta] == [([5, 6], 3), ([7, 8], 3)]


def test_late_rewards_are_folded_away_unless_in_use(qtbot, show, type_into):
    late = show(LateRewards())
    assert not late.delay.isVisible()
    qtbot.mouseClick(late.fold, Qt.MouseButton.LeftButton)
    with qtbot.waitSignal(late.changed) as change:
        type_into(late.delay, "5")
    assert change.args[0] == {"delay": 5, "batch": 1}
    late.fold.click()
    assert late.fold.text() == "Rewards 5 rounds late"
    assert show(LateRewards(0, 10)).batch.isVisible()


def test_a_typed_chance_arrives(qtbot, editor):
    with qtbot.waitSignal(editor.changed) as change:
        type_cell(qtbot, editor.typed.table, 1, 1, "0,999")
    assert change.args[0] == MILLER_MACHINES.changed(p=[0.1, 0.999, 0.7, 0.2, 0.1])


def test_a_half_typed_cell_is_not_lost(qtbot, editor):
    type_cell(qtbot, editor.typed.table, 0, 1, "0.9", finish=False)
    assert editor.machines().p[0] == 0.9


def test_a_chance_of_70_is_refused_by_machine(qtbot, editor):
    with qtbot.assertNotEmitted(editor.changed):
        type_cell(qtbot, editor.typed.table, 2, 1, "70")
    assert editor.problem.startswith("Chance of machine 3: 70")


def test_fewer_machines_for_a_while_lose_nothing(editor, type_into):
    type_into(editor.typed.count, "2")
    assert editor.machines().p == [0.1, 0.3]
    type_into(editor.typed.count, "100")
    assert (editor.machines().size, editor.machines().p[:5]) == (100, MILLER_MACHINES.p)
    type_into(editor.typed.count, "101")
    assert "2 to 100" in editor.problem


def test_another_kind_for_a_while_loses_nothing(editor):
    for kind in ("gaussian", "poisson", "exponential", "discrete", "mixed", "linear"):
        editor.kind.choose(kind)
        assert (editor.machines().kind, editor.machines().size) == (kind, 5)
    editor.kind.choose("data")
    assert editor.problem == "Choose a table first."
    editor.kind.choose("bernoulli")
    assert editor.machines() == MILLER_MACHINES


def test_a_block_pasted_from_a_spreadsheet_adds_machines(qtbot, editor):
    QApplication.clipboard().setText("".join(f"Ad {n}\t0,{n}\r\n" for n in range(1, 8)))
    editor.typed.table.setCurrentCell(0, 0)
    qtbot.keyClick(editor.typed.table, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    assert editor.machines().p == [n / 10 for n in range(1, 8)]
    assert editor.machines().names[-1] == "Ad 7"


def test_enter_moves_down_a_column_of_chances(qtbot, editor):
    table = editor.typed.table
    table.setCurrentCell(2, 1)
    for chance in ("0.55", "0.45", "0.25"):
        qtbot.keyClick(table, chance[0])
        cell = table.indexWidget(table.currentIndex())
        qtbot.keyClicks(cell, chance[1:])
        qtbot.keyClick(cell, Qt.Key.Key_Return)
        qtbot.waitUntil(lambda: table.state() != table.State.EditingState)
    assert editor.machines().p == [*MILLER_MACHINES.p[:2], 0.55, 0.45, 0.25]
    assert table.currentRow() == 4


def test_a_table_becomes_machines(qtbot, editor, tmp_path):
    path = tmp_path / "ads.csv"
    path.write_text("Red,Blue\n1,0\n0,0\n1,1\n")
    editor.kind.choose("data")
    editor.data.choose.click()
    dialog = editor.findChild(TableImportDialog)
    dialog.open_file(path)
    qtbot.waitUntil(dialog.use.isEnabled)
    with qtbot.waitSignal(editor.changed) as change:
        dialog.use.click()
    assert change.args[0].labels == ["Red", "Blue"]
    assert "6 observed" in editor.data.summary.text()


def test_a_dialog_stays_open_until_the_value_is_good(qtbot, show):
    dialog = EditorDialog(
        MachineEditor(MILLER_MACHINES, ask_for_table),
        "Machines",
        show(MachineEditor(DATA, ask_for_table)),
    )
    dialog.editor.typed.parameters[0].box.setText("-5")
    with qtbot.assertNotEmitted(dialog.finished):
        dialog.confirm.click()
    assert "payout" in dialog.editor.problem
    dialog.editor.typed.parameters[0].box.setText("2")
    with qtbot.waitSignal(dialog.chosen) as choice:
        dialog.confirm.click()
    assert choice.args[0].payout == 2


@pytest.mark.parametrize(
    "drift",
    [
        Switch(after=500, p=MILLER_DRIFTED),
        Ramp(after=3, over=7, p=[1 / 3] * 5),
        Switch(after=5, p={"beta": [1, 2]}),
        Switch(after=5, payout=2),
        Switch(after=5, p=0.5, payout=[1, 2, 3, 4, 5]),
        Ramp(after=3, over=7, p={"spaced": [0.9, 0.1]}),
        Walk(sd=0.02, after=9),
        Shuffle(after=5),
        Shuffle(after=5, every=10),
        Shuffle(every=10),
    ],
)
def test_a_drift_survives_the_editor(show, drift):
    schedule = show(DriftSchedule(MILLER_MACHINES, [drift]), 400, 500)
    assert schedule.drifts() == [drift]
    schedule.editor.after.setText("77")
    edited = drift.changed(after=77)
    np.testing.assert_equal(
        *(scheduled(MILLER_MACHINES, d, 0) for d in (schedule.drifts(), [edited]))
    )


def test_a_switch_gives_prizes_new_weights(qtbot, show):
    schedule = show(DriftSchedule(PRIZES), 400, 600)
    schedule.add.click()
    type_cell(qtbot, schedule.editor.table, 1, 0, "9, 1")
    assert schedule.drifts() == [Switch(after=500, weights=[[3, 4], [9, 1]])]
    schedule.set_machines(PRIZES.changed(values=[0, 5, 6], weights=[[1, 2, 3]] * 2))
    assert schedule.drifts()[0].weights == [[3, 4, 3], [9, 1, 3]]


def test_only_a_scheduled_switch_may_change_the_payouts(show):
    assert show(DriftEditor(MILLER_MACHINES)).payouts.isVisible()
    assert not show(DriftEditor(MILLER_MACHINES, timed=False)).payouts.isVisible()


@pytest.mark.parametrize("machines", [DATA, VISITED, *MACHINES[-3:-1]])
def test_machines_without_levels_of_their_own_can_only_shuffle(show, machines):
    editor = show(DriftEditor(machines))
    assert (editor.kind.count(), editor.drift().kind) == (1, "shuffle")


def test_drifts_are_added_edited_and_removed(qtbot, show, type_into):
    schedule = show(DriftSchedule(MILLER_MACHINES), 400, 600)
    schedule.add.click()
    schedule.add.click()
    with qtbot.waitSignal(schedule.changed) as change:
        type_into(schedule.editor.after, "800")
    assert change.args[0] == [Switch(after=500, p=MILLER_DRIFTED), Shuffle(after=800)]
    schedule.listing.setCurrentRow(0)
    schedule.remove.click()
    assert schedule.drifts() == [Shuffle(after=800)]
    schedule.remove.click()
    assert schedule.drifts() == []


def test_a_half_typed_drift_is_not_lost(show):
    schedule = show(DriftSchedule(MILLER_MACHINES, [Shuffle(after=5)]), 400, 600)
    schedule.editor.after.setText("77")
    assert schedule.drifts() == [Shuffle(after=77)]


def test_a_schedule_follows_its_machines(show):
    switch = Switch(after=500, p=MILLER_DRIFTED)
    schedule = show(DriftSchedule(MILLER_MACHINES, [switch]), 400, 600)
    schedule.set_machines(MILLER_MACHINES.changed(p=[0.1, 0.2]))
    assert schedule.drifts()[0].p == [0.5, 0.2]
    schedule.set_machines(DATA)
    with pytest.raises(InputError, match=r"Drift 1.*shuffle"):
        schedule.drifts()
    schedule.set_machines(MILLER_MACHINES)
    assert schedule.drifts() == [switch]


def test_a_change_of_theme_leaves_nothing_behind_in_a_list(show):
    choice = show(Choice({1: "One", 2: "Two"}, "Number"))
    before = len(choice.findChildren(QAbstractItemDelegate))
    for name in ("light", "dark"):
        theme.apply(name)
    assert len(choice.findChildren(QAbstractItemDelegate)) == before
