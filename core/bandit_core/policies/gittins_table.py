"""Gittins indices of Beta posteriors, worked out in advance because a long view takes seconds.

For each of DISCOUNTS, the table has the index of every Beta(a, b) with a + b <= NEAR, and then a
grid for all the others. `python -m bandit_core.policies.gittins_solver` writes it again.
"""

from functools import lru_cache
from importlib.resources import files
from math import log, prod

import numpy as np

from bandit_core.numerics.types import Floats

_THOUSANDTHS = (*range(0, 400, 100), *range(400, 700, 50), *range(700, 850, 25))
DISCOUNTS = [n / 1000 for n in (*_THOUSANDTHS, *range(850, 930, 10), *range(930, 995, 5))]
NEAR = 64
GRID_START = NEAR * (NEAR - 1) // 2
# Rows are even in NEAR / (a + b), and columns in √mean - √(1 - mean), which is finer at the ends.
ROWS, COLUMNS = 9, 129
FILE = files("bandit_resources") / "gittins.npy"


@lru_cache(maxsize=8)
def table_for(discount: float) -> Floats:
    """A cubic in ln(1 - discount) through the four nearest tabled discounts."""
    with FILE.open("rb") as file:
        tables = np.load(file)
    nodes, x = [log(1 - tabled) for tabled in DISCOUNTS], log(1 - discount)
    nearest = sorted(range(len(nodes)), key=lambda i: abs(nodes[i] - x))[:4]
    weights = [
        prod((x - nodes[j]) / (nodes[i] - nodes[j]) for j in nearest if j != i) for i in nearest
    ]
    table: Floats = (np.array(weights)[:, None] * tables[nearest]).sum(axis=0)
    table.flags.writeable = False
    return table
