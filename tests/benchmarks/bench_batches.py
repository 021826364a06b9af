"""The compiled batches beside a textbook loop and tuned NumPy, all in one run."""

import subprocess
import sys
from statistics import geometric_mean

import baseline
from measuring import report, report_time, timed

from bandit_core.config.setup import Setup
from bandit_core.config.toml import load_preset, preset_names
from bandit_core.lab import run_experiment

COURSE = ("epsilon-greedy", "softmax", "ucb1")
PEAK_MEMORY = """
import psutil, sys
from bandit_core.lab import run_experiment
sizes, process = [], psutil.Process()
run_experiment("miller-softmax", runs=int(sys.argv[1]), rounds=int(sys.argv[2]),
               progress=lambda _: sizes.append(process.memory_info().rss))
print(max(sizes) / 1e6)
"""


def seconds(setup, repeats=7, **options):
    return min(timed(lambda: run_experiment(setup, **options)) for _ in range(repeats))


def ns_per_pull(policy, size, runs=2000, rounds=1000, **options):
    machines = {"kind": "bernoulli", "p": baseline.chances(size), "payout": baseline.PAYOUT}
    setup = Setup.build(machines=machines, players=[{"policy": policy}], runs=runs, rounds=rounds)
    return seconds(setup, **options) / (runs * rounds) * 1e9


def against_the_baselines():
    print("2,000 runs of 1,000 rounds, in ns per pull, and against NumPy. The goal is 10x.")
    for size in (7, 2, 10, 50):
        ratios, p = {}, baseline.chances(size)
        print(f"{f'{size} machines':22}{'loop':>9}{'NumPy':>9}{'1 thread':>10}{'ours':>8}")
        for policy in baseline.POLICIES:
            loop = baseline.ns_per_pull(baseline.loop, policy, p, 5, 1000)
            numpy = baseline.ns_per_pull(baseline.vectorised, policy, p, 2000, 1000)
            one, ours = ns_per_pull(policy, size, threads=1), ns_per_pull(policy, size)
            ratios[policy] = ratio = numpy / ours
            figures = f"{loop:9.0f}{numpy:9.1f}{one:10.1f}{ours:8.1f}"
            report(f"  {policy:20}{figures}", f"{ratio:.1f}x", ">= 2x", ratio >= 2)
        mean = geometric_mean(ratios[policy] for policy in COURSE)
        if size == 7:
            report("  geometric mean of the first three", f"{mean:.1f}x", ">= 8x", mean >= 8)
            report("  thompson", f"{ratios['thompson']:.1f}x", ">= 7x", ratios["thompson"] >= 7)
        else:
            report("  geometric mean of the first three", f"{mean:.1f}x", ">= 4x", mean >= 4)


def other_shapes():
    for runs, rounds in ((2000, 1000), (50, 2**18), (10**6, 10), (20_000, 1000), (1, 10**6)):
        for policy in COURSE:
            figure = f"{ns_per_pull(policy, 5, runs, rounds, repeats=2):.1f} ns"
            report(f"A pull of {policy}, {runs:,} x {rounds:,}, five machines", figure)


def millers_figures():
    names = [path for path in preset_names() if path.startswith("miller-")]
    total = sum(seconds(load_preset(name), repeats=3) for name in names)
    report_time(f"Miller's {len(names)} figures, warm", total, 1)


def memory():
    for runs, rounds in ((10**5, 10), (10**6, 10), (8, 10**7)):
        command = [sys.executable, "-c", PEAK_MEMORY, str(runs), str(rounds)]
        peak = float(subprocess.check_output(command))
        what = f"Peak memory, four players, {runs:,} x {rounds:,}"
        report(what, f"{peak:.0f} MB", "< 500 MB", peak < 500)


if __name__ == "__main__":
    against_the_baselines()
    other_shapes()
    millers_figures()
    memory()
