"""The stated limits. Input past one is refused at once, by name."""

MIN_MACHINES = 2
MAX_MACHINES = 1_000
MAX_WINDOW_MACHINES = 100
MAX_CONTEXTS = 100
MAX_FEATURES = 200
MAX_BATCH_ROUNDS = 10**7
MAX_GAME_ROUNDS = 10**6
MAX_RUNS = 10**6
MAX_PLAYERS = 500
MAX_PROBLEMS = 200
# Sixteen players of 10^6 rounds, at ten bytes a pull, keep a saved game within MAX_FILE_BYTES.
MAX_GAME_PLAYERS = 16
MAX_REPEATING_DRIFTS = 10
MAX_PILED_DRIFTS = 10**5  # the drifts that share a round with an earlier one, times the machines
MAX_SEED = 2**63 - 1
MAX_SETUP_BYTES = 10**6
MAX_POLICY_BYTES = 10**6
MAX_SUBMISSIONS = 2_000
MAX_SUBMISSION_FILES = 200  # of code
MAX_MARKED_PULLS = 10**7  # of one submission, over all runs and problems
MAX_FILE_BYTES = 200 * 10**6
MAX_NESTING = 50
MAX_DIGITS = 1_000
# A saved game. The app does not compress the zip itself, but someone may have zipped it again.
MAX_HEADER_BYTES = 20 * 10**6
MAX_EXPANSION = 50  # of a zip's members, past their first megabyte
MAX_TABLE_CELLS = MAX_FILE_BYTES // 2  # a cell takes at least two bytes of text
MAX_LABELLED_CELLS = 2 * 10**7  # rows times columns, and rows times features
MAX_DISTINCT_REWARDS = MAX_FILE_BYTES // 5
MAX_DRIFT_CELLS = 5 * 10**7  # drifts times machines
# In the steps of work.py. Opening admits 100 machines shuffled twice in each of 10^6 rounds.
MAX_OPENING_WORK = 3 * 10**9
MAX_UNPLAYED_WORK = 2 * 10**8  # on rounds of which the file holds no player's record
MAX_PROMPT_WORK = 10**7  # for a lesson's step, or one hand-in of a class
# Sums of squares over 10^13 pulls stay far from overflow.
MAX_REWARD = 1e12
MIN_SCALE = 1e-100  # of a payout or a range of rewards, which policies divide by
MAX_POISSON_MEAN = 1e6
