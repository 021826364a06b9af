"""Brings each run of a block its visitor, as `environment.visitors` does for one run."""

from typing import Any

from bandit_core.compiled.block import Job, Visiting
from bandit_core.compiled.lanes import ROW, lane_of
from bandit_core.compiled.payouts import environment_of
from bandit_core.compiled.primitives import pointer_to
from bandit_core.environment.machines.arrays import LINEAR, NAMED, dealt_level
from bandit_core.environment.visitors import linear_feature, named_visitor, row_visitor
from bandit_core.numerics.rng import draw


def _deal_weights(visiting: Visiting, environment: Any, width: int) -> None:
    dealing = visiting.contexts.dealing
    for feature in range(dealing.shape[0]):
        for index in range(dealing.shape[1]):
            way, level = dealing[feature, index, 0], dealing[feature, index, 1]
            spread = dealing[feature, index, 2]
            for lane in range(width):
                bits = draw(lane_of(environment, lane).deal_key, feature, index)
                visiting.weights[feature, index, lane] = dealt_level(way, level, spread, bits)


def visit(job: Job, t: int, width: int) -> int:
    """Give the machines their levels in round t, and show the player the context."""
    visiting, environment, notes = job.visiting, environment_of(job), pointer_to(job.notes)
    if t == 1:
        _deal_weights(visiting, environment, width)
    contexts, size, levels = visiting.contexts, len(visiting.levels), pointer_to(visiting.levels)
    if contexts.source == LINEAR:
        _weigh_features(visiting, environment, t, width)
    for lane in range(width):
        run, own = lane_of(environment, lane), lane * visiting.notes_size
        if contexts.source == LINEAR:
            for feature in range(visiting.shown):
                notes[own + feature] = visiting.features[feature, lane]
        elif contexts.source == NAMED:
            run.visitor = visitor = named_visitor(contexts.shares, run.context_key, t)
            for index in range(size):
                levels[index * ROW + lane] = visiting.weights[visitor, index, lane]
            for feature in range(visiting.shown):
                notes[own + feature] = 1.0 if feature == visitor else 0.0
        else:
            visitor = row_visitor(len(contexts.labels), run.context_key, t)
            for index in range(size):
                levels[index * ROW + lane] = 1.0 if index == contexts.labels[visitor] else 0.0
            for feature in range(visiting.shown):
                notes[own + feature] = contexts.rows[visitor, feature]
    for index in range(size):
        for lane in range(width):
            machine = lane_of(environment, lane).machines[index]
            machine.level = levels[int(machine.origin) * ROW + lane]
    return 0


def _weigh_features(visiting: Visiting, environment: Any, t: int, width: int) -> None:
    count, size = len(visiting.features), len(visiting.levels)
    features, weights = pointer_to(visiting.features), pointer_to(visiting.weights)
    levels = pointer_to(visiting.levels)
    for feature in range(count):
        for lane in range(width):
            key = lane_of(environment, lane).context_key
            features[feature * ROW + lane] = linear_feature(key, t, feature, count)
    for index in range(size):
        for lane in range(width):
            levels[index * ROW + lane] = 0.0
        for feature in range(count):
            for lane in range(width):
                weight = weights[(feature * size + index) * ROW + lane]
                levels[index * ROW + lane] += features[feature * ROW + lane] * weight
