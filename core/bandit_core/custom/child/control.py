"""The slots of the control block: whole numbers that a batch's steps share with the host's threads.

The simulator is given the same array as its signals, which are the first two.
"""

CANCELLED, PULLS = 0, 1
FIRST_RUN, LIVE, RUNS_LEFT = 2, 3, 4  # the block's first run, its runs, and the runs after it
LAST_ROUND = 5  # after which to stop early, or 0
RUN, ROUND, FAILED = 6, 7, 8  # where compiled code is, and whether it failed there
SIZE = 9
