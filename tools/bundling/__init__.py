"""The parts of `tools/bundle.py`."""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD, DIST = ROOT / "build" / f"bundle-{sys.platform}", ROOT / "dist"
NAME, PROGRAM = "Bandit Arcade", "bandit-arcade"
