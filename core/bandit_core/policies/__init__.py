"""The policies, each written once for the live game, the explanation and the compiled batch."""

from bandit_core.policies.base import ArrayPolicy, ByEstimate, Policy
from bandit_core.policies.parameters import Parameter, parameter
from bandit_core.policies.registry import POLICIES, grouped, make_policy, policy_class
from bandit_core.policies.state import ProblemSpec, State
from bandit_core.policies.teaching import Teaching

__all__ = [
    "POLICIES",
    "ArrayPolicy",
    "ByEstimate",
    "Parameter",
    "Policy",
    "ProblemSpec",
    "State",
    "Teaching",
    "grouped",
    "make_policy",
    "parameter",
    "policy_class",
]
