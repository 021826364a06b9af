"""What holds of any set-up. `setups` draws every kind of machine, drift, timing and policy."""

from contextlib import suppress
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given, note, settings
from hypothesis import strategies as st

from bandit_core.config.setup import Setup
from bandit_core.config.toml import load_setup, parse_setup, save_setup, setup_text, table_files
from bandit_core.duel.codes import decode, encode, shareable
from bandit_core.environment.machines import DataMachines
from bandit_core.errors import InputError
from bandit_core.explain.formulas import worked
from bandit_core.explain.narration import narrate
from bandit_core.explain.round_trace import Phase, RoundTrace
from bandit_core.game.agent import agent_for, estimates
from bandit_core.game.game import Game
from bandit_core.game.known import known_rounds, outlook
from bandit_core.game.player import policy_key
from bandit_core.game.rounds import rounds
from bandit_core.game.saved import audit, load_game, save_game
from bandit_core.lab import run_experiment
from bandit_core.policies.registry import BUILT_IN, POLICIES

pytestmark = pytest.mark.slow

FIXTURES = Path(__file__).parents[1] / "fixtures"
TABLES = [
    DataMachines.build(file=str(FIXTURES / "table.csv")),
    DataMachines.build(file=str(FIXTURES / "table.csv"), replay=True),
    DataMachines.build(file=str(FIXTURES / "labelled.csv"), label="Plan"),
]
# Each policy plays on one of these.
SUITING_ALL = [
    {"kind": "bernoulli", "count": 2, "p": {"beta": [1, 1]}},
    {"kind": "linear", "count": 3, "features": 2},
]


def numbers(low, high):
    """Round ones make ties, and the others have all their digits."""
    return st.integers(0, 1000).map(lambda n: low + (high - low) * n / 1000) | st.sampled_from(
        [low, (low + high) / 2, high]
    )


def row(values, size):
    return st.lists(values, min_size=size, max_size=size)


def table(optional=None, **keys):
    keys = {k: v if isinstance(v, st.SearchStrategy) else st.just(v) for k, v in keys.items()}
    return st.fixed_dictionaries(keys, optional=optional)


CHANCE, MEAN, SIZE = numbers(0, 1), numbers(-3, 5), numbers(0, 20)
PAYOUT, NAME = st.sampled_from([1, 5, 0.1]), st.text(min_size=1, max_size=9)
# Each kind's level, and its other key.
KINDS = {
    "bernoulli": ("p", CHANCE, {"payout": PAYOUT}),
    "gaussian": ("mean", MEAN, {"sd": numbers(0, 2)}),
    "poisson": ("mean", SIZE, {}),
    "exponential": ("mean", SIZE, {}),
}


def drawn(kind):
    ways = table(uniform=row(KINDS[kind][1], 2).map(sorted)) | table(beta=row(numbers(0.5, 4), 2))
    return ways | table(normal=[0, 1]) if kind == "gaussian" else ways


def levels(kind, size):
    level = KINDS[kind][1]
    return row(level, size) | drawn(kind) | table(spaced=row(level, 2))


def weights(size):
    return row(row(st.integers(0, 3), 3).filter(any), size)


@st.composite
def machines(draw):
    size, kind = draw(st.integers(2, 6)), draw(st.sampled_from(["bernoulli", *KINDS]))
    key, level, others = KINDS[kind]
    optional = {name: values | row(values, size) for name, values in others.items()}
    plain = table(optional | {"names": row(NAME, size)}, kind=kind, count=size)
    contexts = draw(st.lists(NAME, min_size=2, max_size=3, unique=True))
    shares = {"shares": row(st.integers(0, 3), len(contexts)).filter(any)}
    by_context = row(row(level, size), len(contexts)) | drawn(kind)
    singles = [table(more, kind=name, **{k: one}) for name, (k, one, more) in KINDS.items()]
    singles.append(table(kind="discrete", values=[0, 1, 4], weights=[2, 0, 1]))
    match draw(st.sampled_from(["plain"] * 4 + ["named"] * 2 + ["linear", "other", "table"])):
        case "plain":
            return draw(plain) | {key: draw(levels(kind, size))}
        case "named":
            return draw(plain) | draw(table(shares, contexts=contexts, **{key: by_context}))
        case "linear":
            theta = {"theta": row(row(MEAN, 3), size), "sd": numbers(0, 2)}
            return draw(table(theta, kind="linear", count=size, features=3))
        case "other":
            mixed = table(kind="mixed", each=row(st.one_of(singles), size))
            return draw(mixed | table(kind="discrete", values=row(MEAN, 3), weights=weights(size)))
    return draw(st.sampled_from(TABLES))


def drifts(setup):
    kind, size, after = setup.machines.kind, setup.spec.size, st.integers(0, setup.rounds)
    found = [table(kind="shuffle", after=after), table(kind="shuffle", every=st.integers(1, 30))]
    if kind == "discrete":
        found.append(table(kind="switch", after=after, weights=weights(size)))
    if kind in KINDS and not setup.spec.features:
        new = {KINDS[kind][0]: levels(kind, size)}
        payout = {"payout": row(PAYOUT, size)} if kind == "bernoulli" else {}
        found += [
            table(payout, kind="switch", after=after, **new),
            table(kind="ramp", after=after, over=st.integers(1, 40), **new),
            table({"after": after}, kind="walk", sd=numbers(0, 0.2)),
        ]
    return st.one_of(found)


def values(parameter, size):
    if parameter.kind in ("flag", "choice"):
        return st.sampled_from(parameter.choices or (False, True))
    low, high = parameter.slider
    one = st.integers(low, low + 30) if parameter.kind == "whole" else numbers(low, high)
    sweep = row(one, 2)
    return one | table(each=row(one, size)) if parameter.each else st.one_of(one, one, sweep)


def players(policy, spec):
    if policy.name == "explicit":
        return table(policy="explicit", probabilities=[0.25, 0.75] + [0] * (spec.size - 2))
    optional = {each.name: values(each, spec.size) for each in policy.parameters()}
    optional |= {"per_context": st.just(True)} if spec.named_contexts else {}
    return table(optional | {"label": NAME}, policy=policy.name)


def with_any(setup, **keys):
    """With these keys if they suit it, and otherwise as it was."""
    with suppress(InputError):
        return setup.changed(**keys)
    return setup


@st.composite
def setups(draw, policy=None, varied=True):
    """With this policy alone, or else with any one or two."""
    first = policy or draw(st.sampled_from(BUILT_IN))
    length = draw(st.sampled_from([40, 100, 9, 64, 270, 1, 33]))
    for each in (draw(machines()), *SUITING_ALL):
        setup = Setup.build(machines=each)
        setup = setup.changed(rounds=min(length, setup.machines.last_round or length))
        if (setup := with_any(setup, players=[draw(players(first, setup.spec))])).players:
            break
    assume(setup.players)
    setup = setup.changed(
        title=draw(st.text(max_size=9)),
        seed=draw(st.integers(0, 2**63 - 1)),
        runs=draw(st.sampled_from([70, 1, 2, 7, 33, 131])),
        regret=draw(st.sampled_from([None, "fixed", "dynamic"])),
    )
    timing = {"delay": st.integers(1, 12), "batch": st.integers(2, 12)}
    setup = with_any(setup, **draw(table(timing)))
    setup = with_any(setup, drift=draw(st.lists(drifts(setup), max_size=3)))
    setup = with_any(setup, **draw(table({"window": row(st.integers(1, length), 2).map(sorted)})))
    if not policy:
        other = draw(players(draw(st.sampled_from(BUILT_IN)), setup.spec))
        setup = with_any(setup, players=[*setup.players, other])
    if not varied:
        return setup
    lists = {"gap": [0.05, 0.2], "count": [2, 9], "rounds": [5, 30], "sd": [0.5, 2]}
    lists |= {"delay": [0, 4], "batch": [1, 6]}
    vary = st.sampled_from([{key: each} for key, each in lists.items()])
    problem = table(timing | {"label": NAME, "value": MEAN, "machines": machines()})
    return with_any(setup, **draw(st.just({}) | table(vary=vary) | table(problems=row(problem, 2))))


def played(setup, pulls=()):
    """A person makes these pulls, and sits out the rest."""
    game = Game(setup, limit=setup.rounds)
    for machine in pulls[: setup.rounds]:
        game.pull(machine % setup.spec.size)
    game.advance(setup.rounds)
    return game


def close(expected):
    return pytest.approx(expected, rel=1e-9, abs=1e-9)


def for_each_policy(test):
    fewer = settings(max_examples=settings.default.max_examples // 5)
    return pytest.mark.parametrize("policy", BUILT_IN, ids=lambda p: p.name)(fewer(test))


PULLS = st.lists(st.integers(0, 5), max_size=20)


@for_each_policy
@given(data=st.data(), run=st.integers(0, 130))
def test_a_run_of_a_batch_is_the_live_game(policy, data, run):
    note(setup_text(setup := data.draw(setups(policy))))
    results, alone = run_experiment(setup), run_experiment(setup, runs=1)
    for part, single in zip(results.parts, alone.parts, strict=True):
        (first, last), length = part.setup.scored, part.setup.rounds
        for result, one in zip(part, single, strict=True):
            for number in {run % setup.runs, setup.runs - 1}:
                game = results.game(result, number)
                player, totals = game.players[0], {k: v[number] for k, v in result.per_run.items()}
                ledger, ends = player.ledger, [first - 1, last]
                assert totals["reward"] == close(np.diff(ledger.winnings[ends])[0])
                assert totals["regret"] == close(np.diff(ledger.regret[ends])[0])
                share = np.diff(ledger.best_pulls[ends])[0] / (last - first + 1)
                assert totals["best_share"] == close(share)
                if player.policy.stops and not player.policy.per_context:
                    best = game.environment.best(length)[player.agent.recommend()]
                    stopped = min(player.stop[0], length) if player.stop else length
                    assert (totals["error"], totals["stopped"]) == (not best, stopped)
            # In a batch of one, the curves tell every single pull.
            ledger = alone.game(one, 0).players[0].ledger
            assert one.reward_curve.mean == close(ledger.rewards)
            assert one.regret_curve.mean == close(ledger.regret[1:])
            assert one.pulls.mean.tolist() == ledger.counts.tolist()


@for_each_policy
@given(data=st.data(), pulls=PULLS, place=st.integers(0, 269))
def test_learn_tells_a_round_as_it_was_played(policy, data, pulls, place):
    note(setup_text(setup := data.draw(setups(policy, varied=False))))
    game, t = played(setup, pulls), place % setup.rounds + 1
    for player in game.players:
        trace, before = RoundTrace.of(player, t), player.agent_at(t - 1)
        assert (-1 if trace.pulled is None else trace.pulled) == player.ledger.choices[t - 1]
        assert not trace.overruled
        assert sum(trace.decision.probabilities) == pytest.approx(1, abs=1e-3)
        assert trace.known(Phase.SCORE) == (before.q, before.n)
        assert trace.estimates(Phase.SCORE) == close(estimates(before, t))
        seen = outlook(game, player, t - 1)
        assert trace.estimates(Phase.SCORE) == close(seen.predictions or seen.q)
        (after := player.agent_at(t)).policy_at(t)
        assert trace.known(Phase.UPDATE) == (after.q, after.n)
        for phase in Phase:
            assert narrate(trace, phase) and all(line.text for line in worked(trace, phase))


@given(setups(varied=False), st.integers(0, 269))
def test_no_choice_depends_on_a_reward_that_has_not_arrived(setup, place):
    game, t = played(setup), place % setup.rounds + 1
    known = known_rounds(game, t - 1)
    for player in game.algorithms:
        pulls = list(islice(player.ledger.since(0), t))
        swapped = [(machine, float(not reward)) for machine, reward in pulls[known:]]
        key = policy_key(player.policy, setup.seed)
        agent = agent_for(player.policy, setup.spec, key, environment=game.environment)
        steps = rounds(game.environment, agent, pulls[:known] + swapped, checking=True)
        assert [s.choice.machine for s in islice(steps, t)] == player.ledger.choices[:t].tolist()


def contents(game):
    players = [
        (p.label, p.ledger.choices.tolist(), p.ledger.rewards.tolist(), p.regret, outlook(game, p))
        for p in game.players
    ]
    return game.rounds, game.drift_rounds, game.means.tolist(), game.meta, players


ACTIONS = [
    lambda game: game.pull(1),
    lambda game: game.advance(7),
    lambda game: game.advance(130),
    lambda game: game.drift(),
    lambda game: game.add_player(game.players[1].policy),
    lambda game: game.players[1].retune(type(game.players[1].policy).build()),
    lambda game: game.what_if(game.players[1], game.rounds // 2 + 1, machine=1),
    lambda game: game.what_if(game.person, 1, machine=0),
    lambda game: game.rewind(game.rounds // 2),
    lambda game: game.meta.update(note="=1+1"),
]


@given(setups(), st.lists(st.sampled_from(ACTIONS), max_size=8))
def test_a_game_is_saved_opened_and_verified_and_plays_on_the_same(tmp_path, setup, actions):
    game = Game(setup)
    for action in actions:
        with suppress(InputError):  # as when a table has no more rows
            action(game)
        game.catch_up()
    save_game(game, tmp_path / "game.bandit")
    opened = load_game(tmp_path / "game.bandit")
    assert contents(opened) == contents(game)
    game.advance(20)
    opened.advance(20)
    assert contents(opened) == contents(game)
    assert audit(opened) == []


@given(setups(varied=False) | setups(POLICIES["linear-thompson"], varied=False))
def test_looking_at_a_player_changes_none_of_its_pulls(setup):
    game = Game(setup, limit=setup.rounds)
    while game.advance(3):
        for player in game.algorithms:
            outlook(game, player)
    for player, undisturbed in zip(game.algorithms, played(setup).algorithms, strict=True):
        assert player.ledger.choices.tolist() == undisturbed.ledger.choices.tolist()


@given(setups())
def test_a_setup_survives_a_file(tmp_path_factory, setup):
    path = tmp_path_factory.mktemp("setup") / "setup.toml"
    save_setup(setup, path)
    again = load_setup(path)
    assert setup_text(again, path.parent) == setup_text(setup, path.parent)
    assert again.digest() == setup.digest()
    assert again == setup or table_files(setup)  # which are now reached from another folder


@given(setups())
def test_a_setup_survives_a_challenge_code(setup):
    setup = setup.first_problem()
    if setup.machines.last_round:
        with pytest.raises(InputError, match="does not fit in a challenge code"):
            encode(setup)
        return
    shared = decode(encode(setup))
    assert shared == shareable(setup)
    for theirs, ours in zip(played(shared).players, played(setup).players, strict=True):
        assert theirs.ledger.rewards.tolist() == ours.ledger.rewards.tolist()


@given(setups(), st.data())
def test_a_damaged_setup_is_read_or_refused_but_never_crashes(setup, data):
    text = setup_text(setup)
    at = data.draw(st.integers(0, len(text)))
    scrap = data.draw(
        st.sampled_from(["", "[", '"', "-", "nan", "\n", "{}", "1e999", "[[1]]", "."])
    )
    with suppress(InputError):
        assert parse_setup(text[:at] + scrap + text[at + data.draw(st.integers(0, 9)) :]).rounds
