"""Players of known quality on the ladder, for the grader's tests and its benchmark."""

import numpy as np

from bandit_core.duel.grading import challenge_grader
from bandit_core.duel.records import stars_for
from bandit_core.game.game import Game


class Deal:
    """One deal, with every payout looked up beforehand. Each player returns its choices."""

    def __init__(self, challenge, seed):
        self.setup, self.grader = challenge.deal(seed), challenge_grader(challenge.key)
        self.random = np.random.default_rng([challenge.number, seed])
        self.rounds, self.size = self.setup.rounds, self.setup.machines.size
        environment = Game(self.setup.changed(players=[]), person=None).environment
        self.means = np.concatenate([p.means for _, p in environment.pages(0, self.rounds)])
        each = (self.one_machine(machine) for machine in range(self.size))
        self.payouts = np.array([environment.pay_all(choices) for choices in each]).T

    def rewards(self, choices):
        return self.payouts[np.arange(len(choices)), choices]

    def grade(self, choices):
        return self.grader.grade(choices, self.rewards(choices))

    def regret(self, choices):
        return self.means.max(axis=1).sum() - self.means[np.arange(self.rounds), choices].sum()

    def one_machine(self, machine=0):
        return np.full(self.rounds, machine, np.int16)

    def at_random(self):
        return self.random.integers(self.size, size=self.rounds).astype(np.int16)

    def in_turn(self):
        return np.arange(self.rounds, dtype=np.int16) % self.size

    def reference(self, slips=0.0):
        """The pull that costs least, or with chance `slips` a random one."""
        return self.follow(self.grader.next_costs, slips)

    def opponents(self):
        game = Game(self.setup, person=None)
        game.advance(self.rounds)
        return {player.label: player.ledger.choices for player in game.players}

    def follow(self, costs, slips=0.0):
        choices, slipped = self.at_random(), self.random.random(self.rounds) < slips
        for t in np.flatnonzero(~slipped):
            choices[t] = costs(choices[:t], self.rewards(choices[:t])).argmin()
        return choices


def ignoring_rewards(challenge, seeds):
    """The accuracies of each player who never looks at a reward.

    Sticking to each machine in turn on one deal gives a steadier sample than sticking to the first.
    """
    found = {"One machine": [], "Random": [], "In turn": []}
    for deal in (Deal(challenge, seed) for seed in seeds):
        for machine in range(min(deal.size, 5)):
            found["One machine"].append(deal.grade(deal.one_machine(machine)).accuracy)
        found["Random"].append(deal.grade(deal.at_random()).accuracy)
        found["In turn"].append(deal.grade(deal.in_turn()).accuracy)
    return found


def three_star_share(challenge, accuracies, attempts=50_000):
    """Deals are independent, so runs are drawn from them with replacement."""
    runs = np.random.default_rng(0).choice(accuracies, (attempts, challenge.deals)).mean(axis=1)
    means, counts = np.unique(runs.round(2), return_counts=True)
    return counts[[stars_for(mean) == 3 for mean in means]].sum() / attempts
