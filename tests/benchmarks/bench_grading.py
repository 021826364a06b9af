"""The grader against players of known quality, and who earns three stars, for docs/grading.md.

`bench_grading.py 50` plays 50 deals of each challenge in place of 400, and
`bench_grading.py 200 beyond` those beyond the ladder.
"""

import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from measuring import report

from bandit_core.duel.costs import approximate_costs
from bandit_core.duel.ladder import challenges, find_challenge

DEALS = int(sys.argv[1]) if sys.argv[1:] else 400
BEYOND = "beyond" in sys.argv[2:]
FOR_WINNINGS = [each for each in challenges() if each.beyond == BEYOND and not each.setup.call]
FIRST_SEED = 10_000  # past the deals on which the grader was tuned
known = SimpleNamespace(
    **runpy.run_path(f"{Path(__file__).parents[1]}/core/duel/ladder_players.py")
)


def deals(challenge, count=DEALS):
    return (known.Deal(challenge, FIRST_SEED + number) for number in range(count))


def play(challenge):
    """For each player, rows of accuracy, cost and regret, with a column for each deal."""
    found = {}
    for deal in deals(challenge):
        players = {
            "Reference": deal.reference(),
            "Slips 1 in 5": deal.reference(slips=0.2),
            **dict(zip(("Opponent 1", "Opponent 2"), deal.opponents().values(), strict=True)),
            "One machine": deal.one_machine(),
            "Random": deal.at_random(),
        }
        for name, choices in players.items():
            grade = deal.grade(choices)
            found.setdefault(name, []).append((grade.accuracy, grade.cost, deal.regret(choices)))
    return {name: np.array(rows).T for name, rows in found.items()}


def print_table(heading, rows):
    print(f"\n| Challenge | {' | '.join(heading)} |\n|---|{'--:|' * len(heading)}")
    for key, cells in rows.items():
        print(f"| `{key}` | {' | '.join(cells)} |")
    print()


def stars(played):
    rows, blind, reference = {}, [], []
    for challenge in FOR_WINNINGS:
        seeds = range(FIRST_SEED, FIRST_SEED + 3 * DEALS)
        accuracies = known.ignoring_rewards(challenge, seeds)
        for name in ("Opponent 1", "Opponent 2", "Reference"):
            accuracies[name] = played[challenge.key][name][0]
        shares = [100 * known.three_star_share(challenge, each) for each in accuracies.values()]
        rows[challenge.key] = [str(challenge.deals), *(f"{share:.1f}" for share in shares)]
        blind += shares[:3]
        reference.append(shares[-1])
    print_table(["Deals", *accuracies], rows)
    report("Three stars, ignoring rewards: the most", f"{max(blind):.1f}%", "< 3%", max(blind) < 3)
    least = min(reference)
    report("Three stars, reference player: the least", f"{least:.1f}%", "> 90%", least > 90)


def calibration(played):
    """A cell is accuracy, then mean cost / mean regret beyond the reference player's."""
    rows = {}
    for key, players in played.items():
        (_, _, least), *others = players.values()
        error = max((r - least).std() for _, _, r in others[:3]) / DEALS**0.5
        cells = (f"{a.mean():.0f}: {c.mean():.0f} / {(r - least).mean():.0f}" for a, c, r in others)
        rows[key] = [f"{least.mean():.0f}", *cells, f"±{error:.0f}"]
    print_table(["Reference's regret", *list(players)[1:], "Error"], rows)


def pars(played):
    """The best possible expectation varies most between deals, and is cheap to sample."""
    for challenge in FOR_WINNINGS:
        best = np.mean([deal.means.max(axis=1).sum() for deal in deals(challenge, 5 * DEALS)])
        measured = best - played[challenge.key]["Reference"][2].mean()
        stated = known.Deal(challenge, 0).grader.par
        report(f"Par of {challenge.key}", f"{measured:.0f}", f"{stated:.0f} in use")


def approximation_against_exact(key):
    """Where both can be had: the exact grade of the pulls that the approximation would choose."""
    grades = []
    for deal in deals(find_challenge(key)):

        def costs(*seen, deal=deal):
            return approximate_costs(deal.grader.prior.beliefs(*seen).rows(slice(-1, None)))[0]

        grade = deal.grade(deal.follow(costs))
        grades.append((grade.accuracy, grade.cost))
    accuracy, cost = np.mean(grades, axis=0)
    report(f"The approximation on {key}: exact accuracy, cost", f"{accuracy:.1f}, {cost:.2f}")


def calls(challenge):
    found = {}
    for number in range(DEALS):
        deal = known.CallDeal(challenge, FIRST_SEED + number)
        for name, play in deal.callers().items():
            call = deal.judge(*play)
            found.setdefault(name, []).append((call.pulls, call.sure, call.right, call.accuracy))
    print("\n| Player | Pulls | Sure | Right | Accuracy | Three stars |\n|---|" + "--:|" * 5)
    for name, rows in found.items():
        pulls, sure, right, accuracy = np.mean(rows, axis=0)
        three = known.three_star_share(challenge, np.array(rows)[:, -1])
        print(f"| {name} | {pulls:.0f} | {sure:.0%} | {right:.0%} | {accuracy:.0f} | {three:.1%} |")


if __name__ == "__main__":
    played = {challenge.key: play(challenge) for challenge in FOR_WINNINGS}
    calibration(played)
    stars(played)
    pars(played)
    if BEYOND:
        calls(find_challenge("call-it"))
    else:
        for key in ("warm-up", "perfect-play"):
            approximation_against_exact(key)
