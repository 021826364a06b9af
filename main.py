"""Open Bandit Arcade, or run one of its commands."""

from bandit_gui.__main__ import main

if __name__ == "__main__":
    raise SystemExit(main())
