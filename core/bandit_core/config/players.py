"""The `[[players]]` tables of a set-up, and the players that their sweeps make."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Annotated, Any

from pydantic import Field, model_serializer, model_validator

from bandit_core.errors import InputError
from bandit_core.policies import Policy, policy_class
from bandit_core.schema import Model, match_keys, values_of

Label = Annotated[str, Field(max_length=200)]


@dataclass(frozen=True)
class Entrant:
    """One player of a set-up, after sweeps are expanded."""

    label: str
    policy: Policy
    entry: int = 0  # which `[[players]]` table it came from, from 0
    swept: tuple[str, ...] = ()  # what that table sweeps, unless by values for each machine


class PlayerEntry(Model):
    """A `[[players]]` table. Parameters stand beside `policy`, and a list sweeps one.

    `{ each = [...] }` is one value, with a number for each machine.
    """

    cosmetic = ("label",)

    policy: str
    label: Label | None = None
    params: dict[str, Any] = Field(default={})

    @model_validator(mode="wrap")
    @classmethod
    def _gather_params(cls, data: Any, validate: Any) -> Any:
        if not isinstance(data, Mapping):
            return validate(data)
        data = dict(data)
        if isinstance(data.get("params"), Mapping):
            data |= data.pop("params")
        name = next(iter(values_of(data, "policy")), None)
        if not isinstance(name, str):
            raise InputError('name a policy, as in policy = "ucb1"')
        policy = policy_class(name)
        params = match_keys(data, ["policy", "label", *policy.model_fields])
        own = {"policy": policy.name, "label": params.pop("label", None)}
        del params["policy"]
        params = {name: value for name, value in params.items() if value is not None}
        return validate(own | {"params": params | policy.implied(params)})

    @model_serializer
    def _flatten(self) -> dict[str, Any]:
        return {"policy": self.policy} | ({"label": self.label} if self.label else {}) | self.params

    def as_table(self, always: Collection[str] = ()) -> dict[str, Any]:
        return self.model_dump()

    @classmethod
    def of(cls, policy: Policy, label: str | None = None) -> "PlayerEntry":
        named = label if label and not policy.is_own_label(label) else None
        return cls.build(policy=policy.name, label=named, params=policy.params)

    def sweeps(self) -> dict[str, list[Any]]:
        """The swept parameters, in file order."""
        lists = {p.name for p in policy_class(self.policy).parameters() if p.kind == "list"}
        return {
            name: value
            for name, value in self.params.items()
            if isinstance(value, list)
            and (name not in lists or any(isinstance(item, list) for item in value))
        }

    def expand(self, entry: int = 0) -> list[Entrant]:
        """A player for each combination of the swept values, the last key varying fastest."""
        sweeps = self.sweeps()
        for name, values in sweeps.items():
            if not values:
                raise InputError(f"{name}: the list is empty; give at least one value")
        build, swept = policy_class(self.policy).build, tuple(sweeps)
        policies = [
            build(**self.params | dict(zip(swept, values, strict=True)))
            for values in product(*sweeps.values())
        ]
        plain = tuple(n for n in swept if not any(isinstance(v, Mapping) for v in sweeps[n]))
        return [Entrant(self._label(policy, swept), policy, entry, plain) for policy in policies]

    def _label(self, policy: Policy, swept: tuple[str, ...]) -> str:
        label = policy.label(always=swept)
        if not self.label:
            return label
        return self.label + label.removeprefix(policy.title) if swept else self.label
