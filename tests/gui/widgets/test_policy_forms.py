from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from bandit_core.config.players import PlayerEntry
from bandit_core.config.setup import Setup
from bandit_core.environment.drift.recipes import MILLER_MACHINES
from bandit_core.errors import InputError
from bandit_core.policies import POLICIES, Policy, make_policy, parameter
from bandit_gui.widgets.controls import Card, button
from bandit_gui.widgets.parameter_form import ParameterForm, SweepForm
from bandit_gui.widgets.policy_picker import PolicyMenu, PolicyPicker, default_policy

FACTS = Setup(machines=MILLER_MACHINES).spec
LEFT = Qt.MouseButton.LeftButton


class Novel(Policy):
    """A policy that no GUI file has heard of."""

    name = "novel"
    title = "R&D"
    group = "Your own"
    eager: bool = parameter(True, "eager", "Whether it is eager.")
    patience: int = parameter(3, "k", "How long it waits.", ge=1)

    def check(self, spec):
        if spec.size > 5:
            raise InputError("too many machines")


def control(form, name):
    return form.fields[name].single.widget


def test_every_policy_passes_through_both_forms_unchanged(show):
    plain, sweep = show(ParameterForm()), show(SweepForm())
    for kind in POLICIES.values():
        policy = default_policy(kind, FACTS)
        plain.set_policy(policy)
        assert plain.policy() == policy
        sweep.set_entry(PlayerEntry.of(policy))
        assert sweep.entry() == PlayerEntry.of(policy)


def test_every_parameter_starts_a_valid_sweep(show):
    form = show(SweepForm())
    for kind in POLICIES.values():
        for each in (p for p in kind.parameters() if p.kind != "list"):
            form.set_entry(PlayerEntry.of(default_policy(kind, FACTS)))
            field = form.fields[each.name]
            if field.given and not field.given.isChecked():
                field.given.click()
            field.sweep.click()
            assert len(form.entry().expand()) > 1, (kind.name, each.name)
            field.sweep.click()
            assert len(form.entry().expand()) == 1


def test_a_slider_gives_a_new_policy(qtbot, show):
    form = show(ParameterForm(make_policy("epsilon-greedy")))
    with qtbot.waitSignal(form.changed) as change:
        qtbot.keyClick(control(form, "epsilon").slider, Qt.Key.Key_Right)
    assert change.args[0].params == {"epsilon": 0.11}


def test_an_optional_parameter_is_ticked_on_and_off(qtbot, show):
    form = show(ParameterForm(make_policy("greedy")))
    for expected in (0.1, None):
        with qtbot.waitSignal(form.changed) as change:
            qtbot.mouseClick(form.fields["step_size"].given, LEFT, pos=QPoint(8, 14))
        assert change.args[0].step_size == expected


def test_a_bad_value_is_explained_and_not_passed_on(qtbot, show, type_into):
    form = show(ParameterForm(make_policy("softmax")))
    with qtbot.assertNotEmitted(form.changed):
        type_into(control(form, "tau").box, "0")
    assert "tau" in form.problem and "above 0" in form.problem
    type_into(control(form, "tau").box, "0,5")
    assert (form.problem, form.policy().tau) == ("", 0.5)


def test_the_engine_judges_a_list(show, type_into):
    form = show(ParameterForm(default_policy(POLICIES["explicit"], FACTS), FACTS))
    type_into(control(form, "probabilities"), "0.5, 0.5")
    assert "5 machines" in form.problem


def test_a_sweep_keeps_its_order_and_label(qtbot, show, type_into):
    entry = PlayerEntry.build(policy="epsilon-greedy", label="Mine", initial=[0, 5], epsilon=[0.1])
    form = show(SweepForm(entry))
    with qtbot.waitSignal(form.changed) as change:
        type_into(form.fields["epsilon"].many.widget, "0,1 0,2")
    assert list(change.args[0].params.items()) == [("initial", [0, 5]), ("epsilon", [0.1, 0.2])]
    assert change.args[0].label == "Mine"


def test_tab_goes_through_a_late_form_in_reading_order(show, press):
    card, form, first, last = Card(), ParameterForm(), button("First"), button("Last")
    for part in (first, form, last):
        card.body.addWidget(part)
    show(card)
    form.set_policy(make_policy("greedy", {"step_size": 0.5}))
    QApplication.processEvents()
    first.setFocus()
    initial, step = control(form, "initial"), control(form, "step_size")
    for stop in (
        initial.slider,
        initial.box,
        form.fields["initial"].per_machine,
        form.fields["step_size"].given,
        step.slider,
        step.box,
        last,
    ):
        press("Tab")
        assert stop.hasFocus()


def test_a_vast_sweep_is_refused(show, type_into):
    form = show(SweepForm(PlayerEntry.build(policy="greedy", initial=[0])))
    type_into(form.fields["initial"].many.widget, " ".join(map(str, range(501))))
    assert "limit is 500" in form.problem


def test_a_new_policy_needs_no_gui_code(qtbot, show, type_into, monkeypatch):
    monkeypatch.setitem(POLICIES, "novel", Novel)
    menu = PolicyMenu(show(PolicyPicker()), FACTS)
    menu.refresh()
    with qtbot.waitSignal(menu.picked) as pick:
        menu.actions()[-1].menu().actions()[-1].trigger()
    form = show(ParameterForm(pick.args[0]))
    control(form, "eager").click()
    type_into(control(form, "patience"), "7")
    assert form.policy() == Novel(eager=False, patience=7)


def test_the_picker_starts_with_the_course_and_greys_out_misfits(qtbot, show, monkeypatch):
    monkeypatch.setitem(POLICIES, "novel", Novel)
    ten = Setup(machines=MILLER_MACHINES.changed(p=[0.5] * 10)).spec
    picker = show(PolicyPicker(ten))
    assert (picker.itemText(0), picker.policy().name) == ("The course", "epsilon-greedy")
    novel = picker.model().item(picker.findData("novel"))
    assert not novel.isEnabled() and "too many machines" in novel.toolTip()
    with qtbot.waitSignal(picker.picked) as pick:
        qtbot.keyClick(picker, Qt.Key.Key_Down)
    assert pick.args[0].name == "ucb1"


def test_a_start_can_be_typed_for_each_machine_and_taken_back(show, qtbot):
    form = show(ParameterForm(make_policy("greedy", {"initial": 2}), FACTS))
    field = form.fields["initial"]
    qtbot.mouseClick(field.per_machine, LEFT)
    assert form.policy().params == {"initial": {"each": [2] * 5}}
    for text, expected in (("1, 2", None), ("5, 4, 3, 2, 0.5", [5, 4, 3, 2, 0.5])):
        with qtbot.waitSignal(form.changed, timeout=50, raising=False) as change:
            field.each.widget.selectAll()
            qtbot.keyClicks(field.each.widget, text)
            qtbot.keyClick(field.each.widget, Qt.Key.Key_Return)
        assert (change.args and change.args[0].initial["each"]) == expected
    qtbot.mouseClick(field.per_machine, LEFT)
    assert form.policy().params == {"initial": 5}


def test_a_sweep_of_values_for_each_machine_passes_through_the_form(show, qtbot):
    rows = [{"each": [1, 2, 3, 4, 5]}, 2]
    entry = PlayerEntry.build(policy="thompson", prior_wins=rows)
    form = show(SweepForm(entry, FACTS))
    assert form.entry() == entry
    qtbot.mouseClick(form.fields["prior_wins"].sweep, LEFT)
    assert form.entry().params == {"prior_wins": rows[0]}


def test_a_picker_with_no_policy_shows_its_placeholder(show):
    picker = show(PolicyPicker())
    picker.set_policy("person")
    blank = picker.grab().toImage()
    picker.setPlaceholderText("Choose a policy")
    assert picker.currentIndex() == -1 and picker.grab().toImage() != blank
