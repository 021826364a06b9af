"""The files that the walker finds in its folder: one of each kind that the window opens."""

import json
import random
import shutil
from functools import partial
from pathlib import Path
from zipfile import ZipFile

TESTS = Path(__file__).parents[1]
CASES = ("batches", "count", "delay", "gap", "instances", "linear", "mixed", "visitors")
# The default copies through CopyFile2, which Wine 8 lacks.
copy_folder = partial(shutil.copytree, copy_function=shutil.copyfile)
LABELLED = """
runs = 20
machines = { kind = "data", file = "flowers.csv", label = "kind" }
players = [{ policy = "linucb" }, { policy = "ucb1" }]
"""
CLASSES = """
import random

class Greedy:
    def __init__(self, n_arms, epsilon=0.1):
        self.epsilon, self.values, self.counts = epsilon, [0.0] * n_arms, [0] * n_arms

    def select_arm(self):
        if random.random() < self.epsilon:
            return random.randrange(len(self.values))
        return self.values.index(max(self.values))

    def update(self, chosen_arm, reward):
        self.counts[chosen_arm] += 1
        self.values[chosen_arm] += (reward - self.values[chosen_arm]) / self.counts[chosen_arm]

class Tires:
    def __init__(self, num_arms, horizon):
        self.left = 20

    def give_pull(self):
        return 0 // self.left

    def get_reward(self, arm_index, reward):
        self.left -= 1
"""


def lay_out(folder):
    copy_folder(TESTS / "fixtures", folder, ignore=shutil.ignore_patterns("*.json"))
    for name in CASES:
        shutil.copy(TESTS / "cases" / f"{name}.toml", folder)
    mine, dice = (folder / "mine.py").read_text("utf-8"), random.Random(1)
    notebook = {"nbformat": 4, "cells": [{"cell_type": "code", "source": mine}]}
    flowers = (
        f"{dice.gauss(row % 3, 1):.2f},{dice.choice('NS')},{'abc'[row % 3]}" for row in range(120)
    )
    clicks = (f"{dice.choice('ABC')},{dice.randrange(2)}" for _ in range(300))
    texts = {
        "classes.py": CLASSES,
        "notebook.ipynb": json.dumps(notebook),
        "flowers.toml": LABELLED,
        "flowers.csv": "\n".join(["length,side,kind", *flowers]),
        "clicks.csv": "\n".join(["variant,clicked", *clicks]),
    }
    for name, text in texts.items():
        (folder / name).write_text(text, "utf-8")
    with ZipFile(folder / "code.zip", "w") as archive:
        for student, code in {"al": mine, "<b>bo": CLASSES, "李雷": "def choose(:"}.items():
            archive.writestr(f"{student}/policy.py", code)
    with ZipFile(folder / "hand-ins.zip", "w") as archive:
        for name in ("class-challenge", "duel", "duel-call"):
            archive.write(folder / f"{name}.bandit", f"{name}.bandit")
    return folder
