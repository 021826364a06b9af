"""Players whose rule is known, written apart from the engine and from the fitted models."""

import numpy as np

from bandit_core.duel.models import History


def play(game, rule, random, tries=0, step=None, repeat=0.0):
    """The History of a rule on a game's machines, after `tries` pulls of each in any order.

    `repeat` is the chance of pulling the last machine again without asking the rule.
    """
    size = game.spec.size
    opening = random.permutation(np.repeat(np.arange(size), tries)).tolist()
    q, n, choices, rewards = np.zeros(size), np.zeros(size), [], []
    for t in range(1, game.setup.rounds + 1):
        if opening:
            machine = opening.pop()
        elif choices and random.random() < repeat:
            machine = choices[-1]
        else:
            machine = int(rule(random, q, n, choices, rewards))
        choices.append(machine)
        rewards.append(game.environment.pay(t, machine))
        n[machine] += 1
        q[machine] += (step or 1 / n[machine]) * (rewards[-1] - q[machine])
    return History(game.spec, np.array(choices), np.array(rewards), bool(game.setup.drift))


def highest(random, scores):
    return random.choice(np.flatnonzero(np.isclose(scores, scores.max(), rtol=1e-12, atol=0)))


def at_random(random, q, *_):
    return random.integers(len(q))


def epsilon_greedy(epsilon):
    def rule(random, q, *_):
        return at_random(random, q) if random.random() < epsilon else highest(random, q)

    return rule


def softmax(tau, bonus=0.0):
    def rule(random, q, n, choices, _):
        last = np.isin(np.arange(len(q)), choices[-1:])
        return np.argmax(q / tau + bonus * last + random.gumbel(size=len(q)))

    return rule


def ucb(c, epsilon):
    def rule(random, q, n, choices, _):
        if random.random() < epsilon:
            return at_random(random, q)
        bonus = c * np.sqrt(np.log(len(choices) + 1) / n.clip(1))
        return highest(random, q + bonus if n.all() else -n.clip(0, 1))

    return rule


def win_stay(stay, shift):
    def rule(random, q, n, choices, rewards):
        if not choices:
            return at_random(random, q)
        stays = random.random() < (stay if rewards[-1] > 0 else 1 - shift)
        return choices[-1] if stays else (choices[-1] + random.integers(1, len(q))) % len(q)

    return rule
