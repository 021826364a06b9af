"""Compares how often a user's policy picks each machine with a built-in's exact probabilities.

Only choices count, so a version that keeps other numbers or draws otherwise still passes. The
user's policy makes every pull itself, so it may rely on its own conventions. A *reading* is the
built-in under one set of conventions, and a *look* is the user's choices after one history. Each
look may refute some readings. The rest are *living*; if none is, the user has made a mistake.
"""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from time import perf_counter
from typing import NamedTuple

from bandit_core.custom import conventions, hints
from bandit_core.custom.child import modules, script_random
from bandit_core.custom.child.faults import quiet
from bandit_core.custom.child.long_games import LongGame, long_games, play
from bandit_core.custom.child.sampling import Resampler, Sampler, other_key
from bandit_core.custom.child.script_agent import Saved, ScriptAgent
from bandit_core.custom.comparison import (
    ROUNDS,
    SECONDS,
    Answer,
    CheckResult,
    Comparison,
    describe_history,
)
from bandit_core.custom.conventions import Expected, Order, Reading
from bandit_core.custom.errors import PolicyFault
from bandit_core.custom.evidence import DOUBT, MOST_SAMPLES, PROOF, SUSPICION, Look
from bandit_core.custom.histories import HORIZON, Case, agent_after, problems, telling_rewards
from bandit_core.custom.policy import OwnPolicy
from bandit_core.game.agent import PolicyAgent
from bandit_core.game.rounds import Feedback, after
from bandit_core.policies import Policy

LEANING = 0.05  # a close look tells a chance this far above an even share from a coin
_FIRST_CLOSE_LOOKS, _CLOSE_EVERY, _SURPRISE_SAMPLES, _REWINDINGS, _SUSPECTS = 6, 25, 12, 4, 2


class Effort(NamedTuple):
    width: int  # pulls followed up in each of a problem's early rounds
    depth: int  # rounds of the short histories
    games: int  # besides the longest
    surprises: int  # looked at in each game
    samples: int  # of an ordinary look
    checkpoint: int
    close: int
    shown: int  # behind the figures in a report


FULL = Effort(5, HORIZON, 6, 50, 60, 300, 4000, 10_000)
QUICK = Effort(2, 12, 3, 6, 12, 24, 400, 2000)
_DEARER = 3  # a choice costs so many times more where every machine's score is drawn


class Moment(NamedTuple):
    """A history, and an agent that has made its last pull but not yet seen the reward."""

    case: Case
    agent: ScriptAgent
    saved: Saved
    keys: Sequence[int]  # of its luck in each choice so far, and in the update before it

    def resume(self, key: int) -> None:
        """Bring the agent to the next choice."""
        self.agent.restore(self.saved)
        self.agent.key = key
        if self.case.history:
            self.agent.observe(Feedback(self.case.t - 1, *self.case.history[-1]))


class _Unrepeatable(Exception):
    """An agent that has been asked many times no longer answers as a new one does."""


class Check:
    """Short histories first, so that a difference is easy to follow, and then whole games."""

    def __init__(
        self,
        policy: OwnPolicy,
        reference: Policy,
        rounds: int = ROUNDS,
        seconds: float = SECONDS,
        quick: bool = False,
    ):
        self._policy, self._reference, self._rounds = policy, reference, rounds
        self._quick, self._effort = quick, QUICK if quick else FULL
        self._seconds, self._started = seconds, perf_counter()
        if reference.samples:
            checkpoint = max(self._effort.checkpoint // _DEARER, self._effort.samples)
            close = self._effort.close // _DEARER
            self._effort = self._effort._replace(checkpoint=checkpoint, close=close)
        self._deadline = self._started + seconds / 2  # for the short histories
        self._readings = conventions.readings(reference)
        self._living = list(self._readings)
        self._looks: list[Look] = []
        self._uneven: set[bool] = set()  # whether ties among the untried, and the tried, are so
        self._luck = random.Random(0)
        self._drew_early = self._late = self._proved = False
        self._doubt = ""

    def verdict(self, explaining: bool = True) -> CheckResult:
        games = long_games(self._reference, self._rounds, self._effort.games, self._wins_only)
        with quiet(), modules.ignoring_seeds():
            try:
                self._short_histories()
                self._deadline = self._started + self._seconds
                for game in games:
                    if self._living and self._in_time():
                        self._long_game(game)
            except _Unrepeatable:
                return self._result(
                    doubt="Your choose cannot be asked twice about one history: it keeps something "
                    "that cannot be copied, such as a closure or a generator, or has luck of its "
                    "own. Keep its state in arrays, globals or objects."
                )
        if not self._living:
            return self._mistake(explaining)
        reading, doubt = self._living[0], self._remaining_doubt(games[-1].spec.horizon)
        known = reading._replace(rough=0.0) if doubt else reading
        names = (*self._orders(reading), *known.names(self._reference))
        if doubt:
            return self._result(doubt=doubt, names=names)
        telling = (look for look in self._looks if len(look.expected[reading].tied) < 2)
        look = next((look for look in telling if self._leans(look)), self._looks[0])
        return self._result(example=self._comparison(look, reading), names=names)

    @property
    def _wins_only(self) -> bool:
        script = self._policy.script
        return bool(script.class_name) and script.classes[script.class_name].wins_only

    def _short_histories(self) -> None:
        """Round by round, so that the first to show a mistake is the shortest."""
        specs, leaning = problems(self._reference, HORIZON, self._wins_only), 0
        frontiers = [[self._beginning(Case(spec, ()))] for spec in specs]
        for _ in range(self._effort.depth):
            for frontier in frontiers:
                pulls = []
                for moment in frontier:
                    if not self._in_time() and self._looks:
                        return
                    built_in = agent_after(self._reference, moment.case)
                    # Even chances hide most mistakes, so the close looks go to uneven ones.
                    leans = len(set(Reading().expected(built_in, moment.case.t).chances)) > 1
                    leaning += leans
                    close = leans and (leaning <= _FIRST_CLOSE_LOOKS or not leaning % _CLOSE_EVERY)
                    samples = self._effort.close if close else self._effort.samples
                    keys = self._look(moment, built_in, samples)
                    pulls += [(moment, *pull) for pull in keys.items()]
                frontier[:] = self._followed(pulls)

    def _beginning(self, case: Case) -> Moment:
        agent = ScriptAgent(self._policy, case.spec, 0)
        self._drew_early |= agent.drew_early
        return Moment(case, agent, agent.snapshot(), ())

    def _followed(self, pulls: list[tuple[Moment, int, int]]) -> list[Moment]:
        """Some of these pulls, each made with the luck that led to it, and paid in two ways."""
        case, found = pulls[0][0].case, []
        early = case.t <= case.spec.size + 4
        width = min(len(pulls), self._effort.width if early else 1)
        for moment, machine, key in self._luck.sample(pulls, width):
            (spec, history), agent = moment.case, moment.agent
            with self._naming(moment):
                moment.resume(key)
                agent.choose(case.t)
            saved, reading = agent.snapshot(), (self._living or self._readings)[0]
            for reward in telling_rewards(
                self._reference, reading, moment.case, machine, self._luck
            ):
                longer = Case(spec, (*history, (machine, reward)))
                found.append(Moment(longer, agent, saved, (*moment.keys, key)))
        return found if early else [self._luck.choice(found)]

    def _long_game(self, game: LongGame) -> None:
        spec, key, effort = game.spec, other_key(0, game.number + 1), self._effort
        try:
            agent = ScriptAgent(self._policy, spec, key)
            played = play(game, agent, self._reference, self._living, self._in_time)
        except PolicyFault as fault:
            where = f"with {spec.size} machines, in a game of {spec.horizon:,} rounds"
            raise PolicyFault(f"{fault}\nThat was {where}.") from None
        looks = dict.fromkeys(played.surprises[: effort.surprises], _SURPRISE_SAMPLES)
        looks |= dict.fromkeys(played.checkpoints, effort.checkpoint)
        looks |= dict.fromkeys(played.checkpoints[-1:] + played.impossible, effort.close)
        agent, built_in = ScriptAgent(self._policy, spec, key), PolicyAgent(self._reference, spec)
        seen = 0
        for done, samples in sorted(looks.items()):
            if not (self._living and self._in_time()):
                return
            case = Case(spec, tuple(played.history[:done]))
            after(built_in, case.history[seen:], seen + 1)
            with self._naming(Moment(case, agent, (agent.arrays, None), [key] * done)):
                if done:
                    after(agent, case.history[seen:-1], seen + 1).choose(done)
            made = played.history[done][0] if done in played.impossible else None
            self._look(Moment(case, agent, agent.snapshot(), [key] * done), built_in, samples, made)
            seen = done

    def _look(
        self, moment: Moment, built_in: PolicyAgent, samples: int, made: int | None = None
    ) -> dict[int, int]:
        """Ask until the leading reading is cleared or ruled out. Returns luck for each answer."""
        case, agent = moment.case, moment.agent
        expected = {reading: reading.expected(built_in, case.t) for reading in self._readings}
        with self._naming(moment):
            moment.resume(moment.keys[-1] if moment.keys else agent.key)
            redraws = case.history and agent.drew(script_random.UPDATING)
            sampler = Resampler(agent, case.t, moment.resume) if redraws else Sampler(agent, case.t)
            look = Look(case, expected, built_in.policy.samples, *agent.own_numbers())
            if made is not None:
                sampler.counts[made] += 1
            samples = samples if self._living else min(samples, 4 * self._effort.samples)
            self._sample(look, sampler, samples)
            if self._cannot_tell(look):
                return sampler.keys
            while self._is_suspect(look) and sampler.wants(MOST_SAMPLES) and self._in_time():
                self._sample(look, sampler, 3 * sampler.total)
            living = [reading for reading in self._living if not look.refutes(reading)]
            if not self._proved and all(map(look.refutes, self._readings)):
                self._proved = True  # This is the one that a report shows.
                self._sample(look, sampler, self._effort.shown)
            if living[:1] != self._living[:1] and not self._rewinds(moment, sampler):
                raise _Unrepeatable
        self._living = living
        self._looks.append(look)
        if living and look.against(leading := expected[living[0]]) > DOUBT:
            self._note(f"After {describe_history(case.history)}, they may differ slightly.")
        elif living and case.history and look.unevenness(leading) > PROOF:
            self._uneven.add(leading.untried)
        return sampler.keys

    def _sample(self, look: Look, sampler: Sampler, samples: int) -> None:
        while not sampler.keys or (sampler.wants(samples) and perf_counter() < self._deadline):
            sampler.sample(max(1, min(samples - sampler.total, max(60, sampler.total // 4))))
        look.counts, look.certain = sampler.counts.tolist(), sampler.certain

    def _is_suspect(self, look: Look) -> bool:
        for reading in self._living:
            expected = look.expected[reading]
            if (evidence := look.against(expected)) <= PROOF:
                uneven = 0.0 if expected.untried in self._uneven else look.unevenness(expected)
                return evidence > SUSPICION or SUSPICION < uneven <= PROOF
        return False

    def _cannot_tell(self, look: Look) -> bool:
        """Whether a choice that looks certain may rest on numbers drawn before round 1."""
        if not (self._drew_early and look.certain and self._living):
            return False
        leading = self._living[0]
        chance = look.expected[leading].chances[look.shares.index(max(look.shares))]
        hidden = chance > 0 and look.refutes(leading)
        if hidden and look.case.history:
            self._note(
                "It seems to draw its random numbers before round 1, which hides its chances."
            )
        return hidden

    def _replayed(self, moment: Moment, key: int) -> ScriptAgent:
        """A new agent that has lived through the history once, up to the next choice."""
        agent = ScriptAgent(self._policy, moment.case.spec, moment.agent.first_key)
        keys = [*moment.keys, key]
        for t, pull in enumerate(moment.case.history, 1):
            agent.key = keys[t - 1]
            agent.choose(t)
            agent.key = keys[t]
            agent.observe(Feedback(t, *pull))
        agent.key = key
        return agent

    def _rewinds(self, moment: Moment, sampler: Sampler) -> bool:
        agent, own = moment.agent, moment.agent.key
        for key in () if agent.plain else (other_key(own, n) for n in range(_REWINDINGS)):
            fresh, agent.key = self._replayed(moment, key).choose(moment.case.t), key
            if fresh.machine != sampler.choose():
                return False
        agent.key = own
        return True

    @contextmanager
    def _naming(self, moment: Moment) -> Iterator[None]:
        """A fault counts only if a new agent meets it too."""
        try:
            yield
        except PolicyFault as fault:
            case, agent = moment.case, moment.agent
            if not agent.plain:
                with suppress(PolicyFault):
                    self._replayed(moment, agent.faulty_key).choose(case.t)
                    raise _Unrepeatable from None
            where = f"with {case.spec.size} machines, after {describe_history(case.history)}"
            raise PolicyFault(f"{fault}\nThat was {where}.") from None

    def _mistake(self, explaining: bool) -> CheckResult:
        """Shown where no reading agrees with it, or else where the nearest does not."""
        refuted = [set(filter(look.refutes, self._readings)) for look in self._looks]
        nearest = min(self._readings, key=lambda reading: sum(reading in each for each in refuted))
        against = [pair for pair in zip(self._looks, refuted, strict=True) if nearest in pair[1]]
        shown, out = min(against, key=lambda p: (len(p[1]) < len(self._readings), p[0].case.t))
        reading = Reading() if Reading() in out else nearest
        vague = conventions.TIES["other"], conventions.FIXED_START  # It was seen too little.
        names = [name for name in self._orders(nearest) if name not in vague]
        hint = ""
        if explaining:
            looks = [shown, *self._looks] if shown.case.t <= HORIZON else [*self._looks[:-1], shown]
            for suspect in hints.likeliest(self._policy, self._reference, looks)[:_SUSPECTS]:
                left = self._started + self._seconds - perf_counter()
                with suppress(PolicyFault):
                    check = Check(self._policy, suspect.policy, self._rounds, left, self._quick)
                    if check._confirms():
                        hint = suspect.hint
                        names = check._conventions_beside(self._reference)
                        break
            hint = hint or hints.observation(self._reference, nearest, self._looks, shown)
        return self._result(self._comparison(shown, reading, hint), names=tuple(names))

    def _confirms(self) -> bool:
        """A coarse solver's margin is wide enough to fit the wrong suspect too."""
        self._readings = self._living = [each for each in self._readings if not each.rough]
        return self.verdict(explaining=False).verdict(lenient=True) == "agrees"

    def _conventions_beside(self, reference: Policy) -> list[str]:
        """Those found against a suspect, as far as they are conventions of the built-in too."""
        reading = self._living[0]
        same = reference.name == self._reference.name
        return [*self._orders(reading, reference), *(reading.names(reference) if same else ())]

    def _orders(self, reading: Reading, reference: Policy | None = None) -> list[str]:
        """How it orders its first pulls and breaks ties, where that is not as the built-in does."""
        seen: dict[bool, dict[Case, Order]] = {True: {}, False: {}}
        for look in self._looks:
            expected = look.expected[reading]
            pulled = (machine in expected.tied for machine, _ in look.case.history)
            if not self._living and any(pulled):  # A mistake may be what told them apart.
                continue
            if look.can_tell_order(expected) and not look.refutes(reading):
                seen[expected.untried][look.case] = look.order(expected)
        first, ties = (_overall(seen[untried]) for untried in (True, False))
        usual = partial(conventions.usual_order, reference or self._reference)
        names = []
        if seen[True] and not (reading.untried or reading.in_turn) and first != usual(True):
            names.append(conventions.FIRST_PULLS[first])
        if seen[False] and ties != usual(False):
            later = {order for case, order in seen[False].items() if case.history}
            only_at_first = later == {"random"} != {ties}
            names.append(conventions.FIXED_START if only_at_first else conventions.TIES[ties])
        return names

    def _comparison(self, look: Look, reading: Reading, hint: str = "") -> Comparison:
        built_in = agent_after(self._reference, look.case)
        chances, t = look.expected[reading].chances, look.case.t
        if reading == Reading():  # with its own way of breaking ties
            chances = built_in.probabilities(t)
        has_bonus = self._reference.teaching.picture == "bonus"
        scores = built_in.scores(t + reading.shift) if has_bonus else ()
        theirs = Answer(chances, built_in.q, built_in.n, scores)
        samples = 1 if look.certain else sum(look.counts)
        allowed = tuple(reading.names(self._reference))
        yours = Answer(look.shares, look.q, look.n)
        return Comparison(*look.case, yours, theirs, samples, hint, allowed)

    def _result(
        self,
        difference: Comparison | None = None,
        example: Comparison | None = None,
        doubt: str = "",
        names: tuple[str, ...] = (),
    ) -> CheckResult:
        longest = max((len(look.case.history) for look in self._looks), default=0)
        return CheckResult(len(self._looks), longest, difference, example, doubt, names)

    def _leans(self, look: Look) -> bool:
        expected: Expected = look.expected[self._living[0]]
        tied = sum(expected.chances[machine] for machine in expected.tied)
        even = max(len(expected.tied), 1) / look.case.spec.size
        return max(tied, *expected.chances) >= even + LEANING

    def _in_time(self) -> bool:
        self._late |= (overdue := perf_counter() > self._deadline)
        return not overdue

    def _note(self, doubt: str) -> None:
        self._doubt = self._doubt or doubt

    def _remaining_doubt(self, horizon: int) -> str:
        if self._doubt:
            return self._doubt
        if self._late:
            return "Time ran out before every history was tried."
        last = (look for look in self._looks if look.case.t > 0.7 * horizon)
        leans, rough = any(map(self._leans, last)), self._living[0].rough
        if rough == conventions.ROUGHEST and not (leans and hints.looks_coarse(self._policy)):
            return (
                f"Its scores are off by up to {rough}. A coarse solver would explain that, and so "
                "would a slightly wrong formula. Solve more finely to tell which."
            )
        if not leans and self._reference.name != "uniform":
            return (
                "With these parameters the built-in chooses almost at random to the end, so code "
                "that never learns would look the same."
            )
        return ""


def _overall(orders: dict[Case, Order]) -> Order:
    proved = set(orders.values()) - {"random"}
    return "random" if not proved else proved.pop() if len(proved) == 1 else "other"
