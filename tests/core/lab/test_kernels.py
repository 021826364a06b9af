import pytest

from bandit_core.environment.machines import MACHINE_KINDS
from bandit_core.lab import kernels
from bandit_core.policies import Policy
from bandit_core.policies.registry import BUILT_IN


def descendants(kind):
    return {kind}.union(*map(descendants, kind.__subclasses__()))


@pytest.mark.slow
def test_every_form_of_policy_and_kind_of_machine_is_prepared():
    needs = list(kernels.built_in())
    forms = {kind for kind in descendants(Policy) if issubclass(kind, BUILT_IN)}
    ours = {kind for kind in forms if kind.__module__.startswith("bandit_core.policies")}
    assert {type(policy.variant(setup.spec)) for setup, policy in needs} == ours
    assert {setup.machines.kind for setup, _ in needs} == set(MACHINE_KINDS)
    assert {bool(setup.spec.late) for setup, _ in needs} == {False, True}
