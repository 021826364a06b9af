"""Random numbers, ties, intervals and other arithmetic that knows nothing of bandits."""
